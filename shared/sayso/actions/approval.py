"""The wait for people: who may vote, who has, and when to remind, escalate or give up."""

from datetime import datetime, timedelta
from typing import Self

from pydantic import BaseModel, ConfigDict

from sayso.core import clock
from sayso.core.context import User
from sayso.core.policies import Ask

MOST_REMINDERS = 10  # for each stage


class Vote(BaseModel):
    model_config = ConfigDict(defer_build=True)

    user: str
    roles: frozenset[str]
    """As they were when the vote was cast."""
    channel: str


class Approval(BaseModel):
    """It belongs to one revision: an edit starts a new one."""

    model_config = ConfigDict(defer_build=True)

    ask: Ask
    requester: str
    since: datetime
    asked_at: datetime
    stage: int = 0
    reminders: int = 0
    votes: list[Vote] = []

    @classmethod
    def begin(cls, ask: Ask, requester: str) -> Self:
        now = clock.now()
        return cls(ask=ask, requester=requester, since=now, asked_at=now)

    def anew(self, ask: Ask) -> Self:
        """For the next revision, with no votes. Under the same policy, an escalation stands."""
        fresh = self.begin(ask, self.requester)
        if ask == self.ask:
            fresh.stage = self.stage
            fresh.since -= sum((stage.expires for stage in self.reached[:-1]), timedelta(0))
        return fresh

    @property
    def reached(self) -> list[Ask]:
        """Escalating adds approvers. Those who were asked before can still decide."""
        return self.ask.stages[: self.stage + 1]

    @property
    def expires_at(self) -> datetime:
        return self._end_of(self.ask.stages)

    @property
    def next_moment(self) -> datetime:
        remind, end = self.reached[-1].remind, self._end_of(self.reached)
        return min(self.asked_at + remind, end) if remind and self.reminders < MOST_REMINDERS else end

    def ask_again(self) -> str:
        """Call at `next_moment`, short of expiry. Returns the event for the audit trail."""
        self.asked_at = clock.now()
        if self.asked_at < self._end_of(self.reached):
            self.reminders += 1
            return "reminded"
        self.stage, self.reminders = self.stage + 1, 0
        return "escalated"

    def admits(self, user: User, channel: str = "link") -> bool:
        return self.counts(Vote(user=user.id, roles=user.roles, channel=channel))

    def counts(self, vote: Vote) -> bool:
        return any(self._counts_for(stage, vote) for stage in self.reached)

    def has_voted(self, user: str) -> bool:
        return any(vote.user == user and self.counts(vote) for vote in self.votes)

    def vote(self, user: User, channel: str) -> None:
        others = [vote for vote in self.votes if vote.user != user.id]
        self.votes = [*others, Vote(user=user.id, roles=user.roles, channel=channel)]

    def meets(self, ask: Ask) -> bool:
        """Whether the votes are enough for this policy, which may be newer than the one that was asked."""
        stages = ask.stages[: self.stage + 1]
        return any(
            sum(self._counts_for(stage, vote) for vote in self.votes) >= stage.quorum for stage in stages
        )

    def _counts_for(self, ask: Ask, vote: Vote) -> bool:
        by_allowed_means = vote.channel == "link" or not ask.link_only
        return by_allowed_means and ask.admits(vote.user, vote.roles, requester=self.requester)

    def _end_of(self, stages: list[Ask]) -> datetime:
        return self.since + sum((stage.expires for stage in stages), timedelta(0))

"""What people do with a pending action: approve, edit, reject or withdraw. Decide by commit, then signal."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from sayso.actions.action import Action, Status, Vote
from sayso.actions.asking import Question
from sayso.actions.ledger import Ledger
from sayso.actions.toolbox import Toolbox
from sayso.actions.workbench import Draft, for_people
from sayso.actions.workflow import Workflow
from sayso.core import clock
from sayso.core.clock import Deadline
from sayso.core.context import Caller
from sayso.core.errors import Forbidden, Invalid, OutOfTime, Problem, ToolError, Unavailable
from sayso.core.signature import Arguments
from sayso.core.tools import WriteTool
from sayso.identity.directory import Directory
from sayso.jobs import Jobs
from sayso.store import Put, retrying

MOST_REVISIONS = 10
LONGEST_REASON = 2000
HEAD_START = timedelta(seconds=5)  # for the workflow, before the sweeper steps in


class Stale(Problem):
    """The decision did nothing, because the action is no longer the one that it was made about."""

    status = 409

    def __init__(self, message: str, action: Action) -> None:
        super().__init__(message)
        self.action = action


@dataclass(frozen=True, kw_only=True)
class Decision:
    verdict: Literal["approve", "reject"]
    revision: int
    channel: str
    arguments: Arguments | None = None
    """Changes to lay over the action's arguments."""
    reason: str | None = None


@dataclass(frozen=True)
class Decisions:
    ledger: Ledger
    workflow: Workflow
    toolbox: Callable[[], Toolbox]
    """Only an edit needs it, and making it imports the assistants."""
    directory: Directory
    jobs: Jobs

    def decide(self, caller: Caller, action_id: str, decision: Decision) -> Action:
        if decision.verdict == "reject" and decision.arguments:
            raise Invalid("`arguments` go with an approval. To refuse, leave them out.")
        return self._act(caller, action_id, lambda action: self._decide(caller, action, decision))

    def withdraw(self, caller: Caller, action_id: str, *, channel: str) -> Action:
        def apply(action: Action) -> list[Question] | None:
            if caller.user.id != action.requester:
                raise Forbidden("Only the person who asked for an action can withdraw it.")
            if action.status is Status.WITHDRAWN:
                return None
            _require_pending(action)
            action.move(Status.WITHDRAWN, by=caller.user.id, channel=channel)
            return []

        return self._act(caller, action_id, apply)

    def _act(
        self, caller: Caller, action_id: str, apply: Callable[[Action], list[Question] | None]
    ) -> Action:
        """`apply` returns the questions to send, or None if it had already been done."""

        def attempt() -> Action:
            action = self.ledger.get(caller, action_id)
            if (questions := apply(action)) is not None:
                self.ledger.save(action, *map(Put, questions))
                for question in questions:
                    self.jobs.send(question.job)
                if action.status is not Status.PENDING or questions:  # an edit moves the workflow's timeout
                    self.workflow.signal(action)
            return action

        return retrying(attempt)

    def _decide(self, caller: Caller, action: Action, decision: Decision) -> list[Question] | None:
        user = caller.user
        who: dict[str, Any] = {"by": user.id, "channel": decision.channel}
        if decision.revision != action.revision:
            raise Stale(
                f"Nothing was changed: the action is at revision {action.revision}. Look at it again.", action
            )
        if action.ask is None:
            raise Stale(f"Nothing was changed: the action is {action.status}, and waits for nobody.", action)
        if not action.approver(user):
            yours = " As its requester you can withdraw it." if user.id == action.requester else ""
            raise Forbidden(f"You are not one of this action's approvers.{yours}")
        changed = action.arguments | (decision.arguments or {})
        if changed == action.arguments and _already(action, user.id, decision):
            return None
        _require_pending(action)
        if decision.verdict == "reject":
            action.reason = for_people(decision.reason or "") or None
            action.move(Status.REJECTED, note=action.reason, **who)
            return []
        if action.ask.link_only and decision.channel != "link":
            raise Forbidden("This action can only be approved by the link that was sent to you.")

        draft = self._redraft(action, changed) if changed != action.arguments else None
        edited = draft is not None and draft.arguments != action.arguments
        if draft and edited:
            _revise(action, draft, who)
        action.votes = [vote for vote in action.votes if vote.user != user.id]
        action.votes.append(Vote(user=user.id, roles=user.roles, channel=decision.channel))
        if action.satisfies(action.ask):
            action.move(Status.APPROVED, due=clock.now() + HEAD_START, **who)
            return []
        if action.approver(user):
            action.note("voted", **who)
        return [Question.about(action)] if edited else []

    def _redraft(self, action: Action, arguments: Arguments) -> Draft:
        """An edit faces all that a proposal faces, but for `prepare`."""
        if action.revision >= MOST_REVISIONS:
            raise Invalid(f"An action takes {MOST_REVISIONS - 1} edits at most. Reject it, and ask anew.")
        tool = self.toolbox().workbench.tool(action.assistant, action.tool)
        requester = self.directory.caller(action.thread.tenant, action.requester)
        if not isinstance(tool, WriteTool) or tool.fingerprint != action.fingerprint or requester is None:
            raise Invalid(
                "The action cannot be edited: its tool has changed, or its requester has no access."
            )
        try:
            draft = self.toolbox().draft(
                requester,
                action.assistant,
                tool,
                arguments,
                Deadline.after(21),
                action_id=action.id,
                prepare=False,
            )
        except ToolError as error:
            raise Invalid(f"The edit was not accepted. {for_people(error)}") from None
        except OutOfTime:
            raise Unavailable(
                "Checking the edit took too long, and nothing was changed. Try again."
            ) from None
        if draft.denied:
            raise Invalid(f"The edit is not allowed. {draft.denied}")
        return draft


def _already(action: Action, user: str, decision: Decision) -> bool:
    """Whether this decision only repeats what is settled."""
    if decision.verdict == "reject":
        return action.status is Status.REJECTED
    if action.shown_status is Status.PENDING:
        return any(vote.user == user and vote.channel == decision.channel for vote in action.votes)
    return any(event.event == Status.APPROVED for event in action.history)


def _require_pending(action: Action) -> None:
    if (status := action.shown_status) is not Status.PENDING:
        raise Stale(f"Nothing was changed: the action is already {status}.", action)


def _revise(action: Action, draft: Draft, who: dict[str, str]) -> None:
    action.revision += 1
    action.note("edited", before=action.arguments, after=draft.arguments, **who)
    action.arguments, action.summary, action.votes = draft.arguments, draft.summary, []
    if draft.ask:  # otherwise the new arguments need nobody, but those who were asked still are
        action.ask = draft.ask
        action.due = action.expires_at = clock.now() + draft.ask.expires

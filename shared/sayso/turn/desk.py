"""A turn's working copy of the conversation, and the fenced commits that store it."""

from dataclasses import dataclass, field

from sayso.actions.action import UNDER_WAY, Action, Status
from sayso.actions.asking import Question
from sayso.actions.ledger import Ledger
from sayso.actions.workflow import Workflow
from sayso.conversations.entries import Entry
from sayso.conversations.inbox import Lease
from sayso.conversations.log import Log
from sayso.core.errors import SaysoError
from sayso.jobs import Jobs
from sayso.store import Conflict, Put, Store, Write
from sayso.turn import prompt

MOST_WRITES = 96  # of a transaction's 100


class Fenced(SaysoError):
    """Another worker has taken the turn over, or the conversation was deleted. Store nothing more."""


@dataclass(frozen=True)
class Storage:
    store: Store
    log: Log
    ledger: Ledger
    workflow: Workflow
    jobs: Jobs


@dataclass
class _Unsaved:
    actions: list[Action] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)


class Desk:
    def __init__(self, storage: Storage, lease: Lease) -> None:
        self._storage = storage
        self.entry, self.state = lease.entry, lease.state
        if self.state.deleted_at:
            raise Fenced
        self.request = self._trace_request(lease)
        """The entries since the user's message that this one carries on from, and this one."""
        self.window = prompt.window(lease.earlier, self.request)
        self.unsaved = _Unsaved()
        self.actions: dict[str, Action] = {}
        self._load_actions()

    def actions_of(self, ids: list[str]) -> list[Action]:
        return [self.actions[id] for id in ids]

    def stage(self, action: Action) -> bool:
        """Hold a new action for the next commit. False if that commit has no room for it."""
        questions = [Question.about(action)] if action.status is Status.PENDING else []
        writes = [*self._storage.ledger.writes(action), *map(Put, questions)]
        if len(self.unsaved.writes) + len(writes) > MOST_WRITES:
            return False
        self.unsaved.actions.append(action)
        self.unsaved.questions += questions
        self.unsaved.writes += writes
        self.actions[action.id] = action
        return True

    def unstage(self) -> None:
        """Forget the actions of a step that was not completed."""
        for action in self.unsaved.actions:
            del self.actions[action.id]
        self.unsaved = _Unsaved()

    def refresh(self) -> None:
        # The state first: if it is unchanged at our commit, no action has ended since it was read here.
        self.state = self._storage.log.state(self.entry.thread)
        if self.state.deleted_at:
            raise Fenced
        self._load_actions()

    def commit(self) -> None:
        """Store the entry with its new actions. After a Conflict the desk is up to date for another try."""
        writes: list[Write] = [Put(self.entry), *self.unsaved.writes]
        if self.entry.action_ids:
            self.state.open_actions += [new.id for new in self.unsaved.actions if new.status in UNDER_WAY]
            writes.append(Put(self.state))
        try:
            self._storage.store.commit(*writes)
        except Conflict:
            stored = self._storage.log.entry(self.entry.thread, self.entry.number)
            if not stored or stored.stamp != self.entry.stamp:
                raise Fenced from None
            self.refresh()
            raise
        saved, self.unsaved = self.unsaved, _Unsaved()
        for question in saved.questions:
            self._storage.jobs.send(question.job)
        for action in saved.actions:
            if action.status is Status.PENDING:
                self._storage.workflow.start(action)

    def _load_actions(self) -> None:
        ids = [id for entry in self.window for id in (*entry.action_ids, entry.receipt_of) if id]
        unsaved = {action.id: action for action in self.unsaved.actions}
        stored = (id for id in (*self.state.open_actions, *ids) if id not in unsaved)
        self.actions = self._storage.ledger.get_many(self.entry.thread.tenant, stored) | unsaved

    def _trace_request(self, lease: Lease) -> list[Entry]:
        near = {entry.number: entry for entry in lease.earlier}
        chain = [self.entry]
        while follows := chain[0].follows:
            origin = near.get(follows[0]) or self._storage.log.entry(self.entry.thread, follows[0])
            if origin is None:
                raise Fenced
            chain.insert(0, origin)
        return chain

"""Loading actions, and committing each transition together with all that it implies."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from sayso.actions import lists
from sayso.actions.action import ADVANCE_JOB, UNDER_WAY, Action, Status, action_key
from sayso.actions.receipts import status_line
from sayso.conversations.entries import Entry
from sayso.conversations.log import Log
from sayso.core.context import Caller
from sayso.core.errors import NotFound, Unavailable
from sayso.jobs import Jobs
from sayso.store import Key, Put, Store, Write, retrying

PAGE_BYTES = 1_500_000  # well within a Lambda answer
PAGES_SEARCHED = 8


class Ledger:
    def __init__(self, store: Store, log: Log, jobs: Jobs) -> None:
        self._store = store
        self._log = log
        self._jobs = jobs

    def at(self, key: Key) -> Action:
        if action := self._store.get(Action, key):
            return action
        raise NotFound("There is no such action.")

    def get(self, caller: Caller, action_id: str) -> Action:
        """To someone who may not see it, an action does not exist."""
        if len(action_id) <= 80 and (action := self.at(action_key(caller.tenant.id, action_id))).visible_to(
            caller.user
        ):
            return action
        raise NotFound("There is no such action.")

    def get_many(self, tenant: str, ids: Iterable[str]) -> dict[str, Action]:
        """In the order given."""
        keys = [action_key(tenant, id) for id in ids]
        found = self._store.get_many(dict.fromkeys(keys, Action))
        return {found[key].id: found[key] for key in keys if key in found}

    def page(
        self, caller: Caller, *, status: Status | None, limit: int, after: str | None
    ) -> tuple[list[Action], str | None]:
        """Newest first. The work is bounded, so a page may be short, or empty, and still have a next."""
        chosen: list[Action] = []
        size = 0
        for _ in range(PAGES_SEARCHED):
            nominated, more = lists.nominate(self._store, caller, status=status, limit=limit, after=after)
            actions = self.get_many(caller.tenant.id, (id for id, _ in nominated))
            for id, place in nominated:
                if len(chosen) == limit or size > PAGE_BYTES:
                    return chosen, after
                after, action = place, actions.get(id)
                if action and action.visible_to(caller.user) and status in (None, action.shown_status):
                    chosen.append(action)
                    size += len(action.model_dump_json())
            if not more:
                return chosen, None
        return chosen, after

    def writes(self, action: Action) -> list[Write]:
        return [*lists.relist(action), Put(action)]

    def save(self, action: Action, *along: Write) -> None:
        """Raises Conflict, after which the action must be loaded again."""
        if action.status in UNDER_WAY or action.announced is action.status:
            self._store.commit(*self.writes(action), *along)
        else:
            self._conclude(action, along)

    def change(self, action: Action, apply: Callable[[Action], bool]) -> Action:
        """Apply a change to the newest version of an action, unless `apply` finds that it is too late."""
        versions = iter([action])

        def attempt() -> Action:
            current = next(versions, None) or self.at(action.key)
            if apply(current):
                self.save(current)
            return current

        return retrying(attempt)

    def _conclude(self, action: Action, along: Iterable[Write]) -> None:
        """Store an outcome and its receipt in one commit: neither is ever seen without the other."""
        first_outcome, action.announced = action.announced is None, action.status
        tail = self._log.tail(action.thread)
        state = tail.state
        state.open_actions = [id for id in state.open_actions if id != action.id]
        if action.status is Status.UNKNOWN:
            state.open_actions.append(action.id)
        writes = [*self.writes(action), *along, Put(state)]

        origin = self._log.entry(action.thread, action.turn, tail) if tail.exists else None
        if origin and origin.open and action.ask is None:
            self._store.commit(*writes)  # the turn that runs it reports it
            return
        receipt = None
        if origin:
            others = self.get_many(action.thread.tenant, set(action.group) - {action.id}).values()
            all_ended = not any(other.status in UNDER_WAY for other in others)
            goes_on = all_ended and first_outcome and any(each.wants_model for each in (action, *others))
            receipt = self._log.next_entry(
                tail,
                assistant=action.assistant,
                receipt=status_line(action),
                receipt_of=action.id,
                follows=(action.turn, action.step) if goes_on else None,
                status="queued" if goes_on else "done",
            )
        self._store.commit(*writes, *([Put(receipt)] if receipt else []))
        self._wake(action, receipt)

    def _wake(self, action: Action, receipt: Entry | None) -> None:
        if receipt and receipt.job:
            self._jobs.wake(receipt.job.kind, receipt.key)
        # Read after the commit: a later action that is approved after this will find its way clear.
        with suppress(Unavailable):
            later = self.get_many(action.thread.tenant, action.group[action.group.index(action.id) + 1 :])
            for waiting in later.values():
                if waiting.status is Status.APPROVED:
                    self._jobs.wake(ADVANCE_JOB, waiting.key)

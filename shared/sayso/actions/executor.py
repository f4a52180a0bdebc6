"""`advance`: the one function that moves an action on, whoever calls it and however often."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from sayso.actions.action import UNDER_WAY, Action, Status
from sayso.actions.ledger import Ledger
from sayso.actions.outcomes import Outcomes, Task
from sayso.actions.workbench import Workbench, as_json, contained, for_people
from sayso.core import clock
from sayso.core.errors import ToolError
from sayso.core.policies import Ask, Deny
from sayso.core.tools import WriteTool
from sayso.identity.directory import Directory
from sayso.records import Mode, RecordSession
from sayso.store import Key, retrying

log = logging.getLogger(__name__)

QUEUE_CHECK = timedelta(minutes=5)  # the action ahead wakes this one; this is only the safety net
READ_BACK = timedelta(seconds=10)


@dataclass(frozen=True)
class Executor:
    ledger: Ledger
    workbench: Workbench
    outcomes: Outcomes
    directory: Directory
    claim: timedelta
    """Longer than the `tools` function can live, so that when a claim ends its holder is dead."""

    def advance(self, key: Key) -> Action:
        return retrying(lambda: self._advance(self.ledger.at(key)))

    def _advance(self, action: Action) -> Action:
        if action.lapsed:
            action.move(Status.EXPIRED)
            self.ledger.save(action)
        elif action.status is Status.APPROVED:
            return self._start(action)
        elif action.status in (Status.RUNNING, Status.UNKNOWN) and action.due and action.due <= clock.now():
            return self._recover(action)
        return action

    def _start(self, action: Action) -> Action:
        try:
            if self._must_wait(action):
                action.due = clock.now() + QUEUE_CHECK
                self.ledger.save(action)
                return action
            task = self._task(action)
            records = self.workbench.records(task.caller, Mode.CHECK)
            with contained(task.tool):
                self._permit(action, task, records)
            if task.tool.records_only:
                return self._commit_records(action, task, records)
        except ToolError as error:
            action.error = for_people(error)
            action.move(Status.FAILED, note="Nothing was written.")
            self.ledger.save(action)
            return action
        return self._send(action, task)

    def _must_wait(self, action: Action) -> bool:
        earlier = self.ledger.get_many(
            action.thread.tenant, action.group[: action.group.index(action.id)]
        ).values()
        for other in earlier:
            if other.status in (Status.FAILED, Status.UNKNOWN):
                how = "failed" if other.status is Status.FAILED else "could not be confirmed"
                raise ToolError(f"It was not tried, because the step before it {how}: {other.summary}")
        return any(other.status in UNDER_WAY for other in earlier)

    def _task(self, action: Action) -> Task:
        tool = self.workbench.tool(action.assistant, action.tool)
        if not isinstance(tool, WriteTool):
            raise ToolError("The tool was removed after this was proposed.")
        caller = self.directory.caller(action.thread.tenant, action.requester)
        if caller is None:
            raise ToolError("The user who asked for this no longer has access.")
        if tool.fingerprint == action.fingerprint:
            with contained(tool):
                tool.run.parse(action.arguments)
            return Task(tool, caller, action.arguments)
        raise ToolError("The tool was changed after this was proposed. Please ask again.")

    def _permit(self, action: Action, task: Task, records: RecordSession) -> None:
        """The world may have changed since the proposal, and the rules with it."""
        ctx = self.workbench.context(task.caller, records, action_id=action.id)
        match self.workbench.policy(task.tool, ctx, task.values()):
            case Deny(reason):
                raise ToolError(reason)
            case Ask() as ask if not action.satisfies(ask):
                raise ToolError("It now needs an approval that it does not have. Please ask again.")
        self.workbench.check(task.tool, ctx, task.values())

    def _commit_records(self, action: Action, task: Task, records: RecordSession) -> Action:
        """The records and the transition are one commit, so this happens once however many try."""
        records.mode = Mode.BUFFER  # the same session, so the commit also depends on what `check` read
        with contained(task.tool):
            result = task.tool.run(
                self.workbench.context(task.caller, records, action_id=action.id), task.values()
            )
            writes = records.changes.writes()
        action.claims += 1
        action.move(Status.RUNNING, due=clock.now() + READ_BACK)
        action.returned, action.result = True, as_json(result)
        if "verify" not in task.tool.hooks:
            self.outcomes.succeed(action, task, result, verified=False)
        self.ledger.save(action, *writes)
        return self.outcomes.look(action, task, result) if action.status is Status.RUNNING else action

    def _send(self, action: Action, task: Task) -> Action:
        """Claim, then write. Of all who try, only the one whose claim is stored goes on."""
        action.claims += 1
        action.looks = 0
        action.move(Status.RUNNING, due=clock.now() + self.claim, note=f"Attempt {action.claims}.")
        self.ledger.save(action)
        ctx = self.workbench.context(
            task.caller, self.workbench.records(task.caller, Mode.DIRECT), action_id=action.id
        )
        try:
            result = task.tool.run(ctx, task.values())
        except ToolError as error:
            if action.claims == 1:
                return self.outcomes.fail(action, error)
            # "Already refunded", said to a second attempt, is no proof that the first one failed.
            return self.outcomes.look(action, task, None, last=True)
        except (Exception, SystemExit):
            log.exception("A write raised", extra={"tool": action.tool, "action": action.id})
            return self.outcomes.look(action, task, None)
        return self.outcomes.returned(action, task, result)

    def _recover(self, action: Action) -> Action:
        """The claim has run out, or an earlier look could not tell."""
        try:
            task = self._task(action)
        except ToolError as error:
            return self.outcomes.give_up(action, f"It cannot be checked. {error}")
        if action.rerun:
            action.rerun = False
            return self._send(action, task)
        return self.outcomes.look(action, task, task.restore(action.result) if action.returned else None)

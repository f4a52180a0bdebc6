"""The Step Functions execution that waits with each gated action. It carries ids, and decides nothing."""

import json
import logging
import math
from dataclasses import dataclass
from typing import Any

from sayso.actions.action import ADVANCE_JOB, Action
from sayso.actions.ledger import Ledger
from sayso.actions.status import Status
from sayso.aws import Clients, reaching
from sayso.core import clock
from sayso.core.errors import Unavailable
from sayso.jobs import Jobs
from sayso.store import Key

log = logging.getLogger(__name__)


def position(action: Action) -> dict[str, Any]:
    """The workflow's input, and its state after each `advance`."""
    wait = (action.waiting.next_moment - clock.now()).total_seconds() if action.waiting else 0
    return {
        "tenant": action.thread.tenant,
        "action_id": action.id,
        "status": action.status.value,
        "wait": max(math.ceil(wait), 1),
    }


@dataclass(frozen=True)
class Workflow:
    ledger: Ledger
    jobs: Jobs
    clients: Clients
    arn: str

    def start(self, action: Action) -> None:
        """Never raises. Any error, ExecutionAlreadyExists included, leaves the action to its own job."""
        self._call(
            "start_execution", stateMachineArn=self.arn, name=action.id, input=json.dumps(position(action))
        )

    def wait(self, key: Key, token: str) -> None:
        """Store the task token, or answer it at once if the decision came first."""

        if self._rest(self.ledger.at(key), token).status is not Status.PENDING:
            self._call("send_task_success", taskToken=token, output="{}")

    def ensure(self, action: Action) -> None:
        """For a pending action whose workflow has not reported in."""
        if action.status is Status.PENDING and not action.task_token:
            self.start(action)
            self._rest(action, None)

    def signal(self, action: Action) -> None:
        """Wake the workflow after a decision. Failing that, a job does its work."""
        woken = action.task_token and self._call(
            "send_task_success", taskToken=action.task_token, output="{}"
        )
        if not woken and action.status is Status.APPROVED:
            self.jobs.wake(ADVANCE_JOB, action.key)

    def _rest(self, action: Action, token: str | None) -> Action:
        """With a workflow or without one, the action's job comes back at its next reminder or its expiry."""

        def apply(current: Action) -> bool:
            if current.status is not Status.PENDING or not current.approval:
                return False
            current.task_token, current.due = token or current.task_token, current.approval.next_moment
            return True

        return self.ledger.change(action, apply)

    def _call(self, operation: str, **request: str) -> bool:
        try:
            with reaching("The workflow"):
                getattr(self.clients("stepfunctions", attempts=2, timeout=2), operation)(**request)
        except Unavailable as error:
            log.info("%s", error, extra={"operation": operation})
            return False
        return True

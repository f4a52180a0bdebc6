"""The Step Functions execution that waits with each gated action. It carries ids, and decides nothing."""

import json
import logging
import math
from dataclasses import dataclass
from typing import Any

from sayso.actions.action import ADVANCE_JOB, Action, Status
from sayso.actions.ledger import Ledger
from sayso.aws import Clients, reaching
from sayso.core import clock
from sayso.core.errors import Unavailable
from sayso.jobs import Jobs
from sayso.store import Key

log = logging.getLogger(__name__)


def position(action: Action) -> dict[str, Any]:
    """The workflow's input, and its state after each `advance`."""
    wait = (action.expires_at - clock.now()).total_seconds() if action.expires_at else 0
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

        def keep(action: Action) -> bool:
            if pending := action.status is Status.PENDING:
                action.task_token, action.due = token, action.expires_at
            return pending

        if self.ledger.change(self.ledger.at(key), keep).status is not Status.PENDING:
            self._call("send_task_success", taskToken=token, output="{}")

    def ensure(self, action: Action) -> None:
        """For a pending action whose workflow has not reported in."""
        if action.status is Status.PENDING and not action.task_token:
            self.start(action)

            def rest(current: Action) -> bool:
                if pending := current.status is Status.PENDING:
                    current.due = current.expires_at  # with or without a workflow, it will expire
                return pending

            self.ledger.change(action, rest)

    def signal(self, action: Action) -> None:
        """Wake the workflow after a decision. Failing that, a job does its work."""
        woken = action.task_token and self._call(
            "send_task_success", taskToken=action.task_token, output="{}"
        )
        if not woken and action.status is Status.APPROVED:
            self.jobs.wake(ADVANCE_JOB, action.key)

    def _call(self, operation: str, **request: str) -> bool:
        try:
            with reaching("The workflow"):
                getattr(self.clients("stepfunctions", attempts=2, timeout=2), operation)(**request)
        except Unavailable as error:
            log.info("%s", error, extra={"operation": operation})
            return False
        return True

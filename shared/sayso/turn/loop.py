"""The loop of one turn, bounded in steps, tokens and time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from sayso.actions.action import UNDER_WAY, Status
from sayso.actions.receipts import status_line
from sayso.core import clock
from sayso.core.errors import ModelError, OutOfTime, Unavailable
from sayso.core.result import UNEXPECTED
from sayso.core.text import clip
from sayso.models.base import Model, ModelRequest
from sayso.store import retrying
from sayso.turn import prompt
from sayso.turn.desk import Desk, Fenced
from sayso.turn.events import Calling
from sayso.turn.steps import Stepper

log = logging.getLogger(__name__)

MOST_STEPS = 20
MOST_TOKENS = 400_000
MOST_MISTAKES = 3
MOST_FOLLOW_UPS = 25
MOST_ATTEMPTS = 5
LONGEST_ANSWER = 32_000

KEPT = "Your message is saved; please try again in a moment."


class GiveUp(Exception):
    """End the turn as failed, with these words for the user."""


@dataclass(frozen=True)
class Loop:
    desk: Desk
    stepper: Stepper
    model: Model

    def run(self) -> Iterator[Calling]:
        """Work until the entry has ended, or has been put back in the queue."""
        entry = self.desk.entry
        try:
            if entry.attempts > MOST_ATTEMPTS:
                raise GiveUp(f"{UNEXPECTED} {KEPT}")
            self._run_approved()  # a retried turn goes on from its last stored step
            while not retrying(self._finish):
                if self.desk.unsaved.actions:
                    retrying(self.desk.commit)
                yield from self._ask_model()
                self._run_approved()
        except OutOfTime:
            if entry.attempts > 1:
                return self._fail(f"That took too long, and I stopped. {KEPT}")
            entry.status, entry.due = "queued", clock.now()
            retrying(self.desk.commit)
        except ModelError as error:
            log.warning("No answer from the model: %s", error, extra={"turn": entry.id})
            self._fail(f"I cannot answer right now, because {error}. {KEPT}")
        except GiveUp as words:
            self._fail(str(words))
        except (Fenced, Unavailable):
            raise
        except Exception:
            log.exception("A turn broke", extra={"turn": entry.id})
            self._fail(f"{UNEXPECTED} {KEPT}")

    def _ask_model(self) -> Iterator[Calling]:
        desk, entry, stepper = self.desk, self.desk.entry, self.stepper
        if sum(step.mistaken for step in entry.steps) >= MOST_MISTAKES:
            raise GiveUp("I could not work out how to do that. Could you put it another way?")
        if (
            len(entry.steps) >= MOST_STEPS
            or entry.tokens >= MOST_TOKENS
            or len(desk.request) > MOST_FOLLOW_UPS
        ):
            raise GiveUp("That takes more steps than I may make at once, so I stopped. Tell me how to go on.")
        now = clock.now().astimezone(stepper.caller.user.zone)
        reply = self.model.complete(
            ModelRequest(
                assistant=stepper.assistant,
                messages=prompt.build(stepper.assistant, stepper.caller, now, desk.window, desk.actions),
                tools=list(stepper.assistant.tools.values()),
                now=now,
                deadline=stepper.deadline,
            )
        )
        entry.tokens += reply.tokens
        if reply.calls:
            try:
                entry.steps.append((yield from stepper.take(reply)))
            except Exception:
                desk.unstage()
                raise
        elif reply.text or entry.follows or entry.action_ids:  # after a receipt there may be nothing to add
            entry.answer = clip(reply.text + ("…" if reply.cut_off else ""), LONGEST_ANSWER)
        else:
            raise ModelError("the model's answer was empty")

    def _run_approved(self) -> None:
        """Run what needs nobody's approval. The step is stored first, so no retry can propose it anew."""
        ours = self.desk.actions_of(self.desk.entry.action_ids)
        approved = [action for action in ours if action.ask is None and action.status is Status.APPROVED]
        if approved:
            if self.desk.unsaved.actions:
                retrying(self.desk.commit)
            for action in approved:
                self.stepper.toolbox.advance(action, self.stepper.deadline)
            self.desk.refresh()

    def _finish(self) -> bool:
        """End the turn, if the model has answered or has nothing to add to its last step."""
        entry = self.desk.entry
        if entry.answer is None:
            if not entry.steps or any(call.action_id is None for call in entry.steps[-1].calls):
                return False
            actions = self.desk.actions_of(entry.steps[-1].action_ids)
            waiting = any(action.status in UNDER_WAY for action in actions)
            # The receipt of a gated action brings its own follow-up.
            if not waiting and any(action.wants_model for action in actions if action.ask is None):
                return False
        self._close(failed=False)
        return True

    def _fail(self, words: str) -> None:
        self.desk.entry.answer = words
        retrying(lambda: self._close(failed=True))

    def _close(self, *, failed: bool) -> None:
        entry = self.desk.entry
        actions = self.desk.actions_of(entry.action_ids)
        entry.reports = [
            status_line(each) for each in actions if each.status not in UNDER_WAY and each.ask is None
        ]
        entry.asks = [status_line(each) for each in actions if each.status in UNDER_WAY]
        lease = entry.due
        entry.status, entry.due = "failed" if failed else "done", None
        try:
            self.desk.commit()
        except Exception:
            entry.status, entry.due = "running", lease
            raise

"""Answering the model's tool calls: reads run, writes become actions, mistakes go back to it."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from datetime import timedelta

from pydantic_core import from_json

from sayso.actions.action import DECLINED, UNDER_WAY, Action, Status
from sayso.actions.toolbox import Toolbox
from sayso.actions.workbench import Draft, contained, for_people
from sayso.conversations.entries import Call, Step
from sayso.core import clock
from sayso.core.assistant import Assistant
from sayso.core.clock import Deadline
from sayso.core.context import Caller
from sayso.core.errors import ToolError
from sayso.core.policies import Ask
from sayso.core.result import ToolResult
from sayso.core.signature import Arguments, BadArguments
from sayso.core.tools import AnyWrite, WriteTool
from sayso.models.base import ModelReply, ToolCall
from sayso.turn.desk import Desk
from sayso.turn.events import Calling
from sayso.turn.prompt import bounded

MOST_CALLS = 20
MOST_OPEN_ACTIONS = 40
LONGEST_CALL = 100_000
HEAD_START = timedelta(seconds=15)  # for the turn to run an action, or for its workflow to report in


@dataclass(frozen=True)
class Stepper:
    desk: Desk
    toolbox: Toolbox
    caller: Caller
    assistant: Assistant
    deadline: Deadline
    always_ask: bool

    def take(self, reply: ModelReply) -> Generator[Calling, None, Step]:
        step = Step(text=reply.text, calls=[], opaque=reply.opaque)
        group: list[str] = []
        write_refused = False
        for position, asked in enumerate(reply.calls[: MOST_CALLS + 1]):
            # Providers refuse a history that holds a broken name or broken JSON.
            name = re.sub(r"[^\w-]", "_", asked.name, flags=re.ASCII)[:64] or "_"
            call = Call(id=asked.id[:200], name=name, arguments="{}", opaque=asked.opaque)
            step.calls.append(call)
            tool = self.assistant.tools.get(asked.name)
            try:
                arguments = _arguments(asked, cut_off=reply.cut_off)
                call.arguments = asked.arguments if arguments else "{}"
                if tool is None:
                    raise BadArguments(
                        f"There is no such tool. Choose among: {', '.join(self.assistant.tools)}."
                    )
                if position == MOST_CALLS:
                    raise ToolError(
                        f"This call and any after it were not made: the limit is {MOST_CALLS} at once."
                    )
                more = (
                    arguments.pop("more", None) not in (False, "false")
                    if isinstance(tool, WriteTool)
                    else True
                )
                with contained(tool):
                    tool.input.parse(arguments)
                yield Calling(tool.name)
                if not isinstance(tool, WriteTool):
                    data = self.toolbox.read(self.caller, self.assistant.name, tool, arguments, self.deadline)
                    call.result = bounded(ToolResult.ok(tool.name, data).for_model())
                elif write_refused:
                    raise ToolError("Not proposed, because a change before it in this step was refused.")
                else:
                    call.action_id = self._propose(tool, arguments, position, group, more=more)
            except ToolError as error:
                call.result = ToolResult.failed(name, for_people(error)).for_model()
                step.mistaken |= isinstance(error, BadArguments)
                write_refused |= tool is None or isinstance(tool, WriteTool)
        for action in self.desk.actions_of(group):
            action.group = group
        return step

    def _propose(
        self, tool: AnyWrite, arguments: Arguments, position: int, group: list[str], *, more: bool
    ) -> str:
        entry = self.desk.entry
        id = f"{entry.id}-{len(entry.steps)}-{position}"
        draft = self.toolbox.draft(
            self.caller, self.assistant.name, tool, arguments, self.deadline, action_id=id, prepare=True
        )
        twins = [
            each
            for each in self.desk.actions.values()
            if each.tool == tool.name and each.proposes(draft.arguments)
        ]
        for twin in twins:
            if twin.arguments == draft.arguments and twin.shown_status in UNDER_WAY and twin.id not in group:
                return twin.id  # saying it again changes nothing
        repeat = self._is_repeat(twins, draft, group)
        if len(self.desk.state.open_actions) + len(group) >= MOST_OPEN_ACTIONS:
            raise ToolError(
                f"{MOST_OPEN_ACTIONS} actions are open in this conversation. Some must be decided first."
            )

        now = clock.now()
        ask = None if draft.denied else draft.ask or (Ask() if self.always_ask or repeat else None)
        status = Status.DENIED if draft.denied else Status.PENDING if ask else Status.APPROVED
        action = Action(
            id=id,
            thread=entry.thread,
            turn=entry.number,
            step=len(entry.steps),
            group=[],
            assistant=self.assistant.name,
            tool=tool.name,
            fingerprint=draft.fingerprint,
            more=more,
            created_at=now,
            arguments=draft.arguments,
            summary=draft.summary,
            ask=ask,
            expires_at=now + ask.expires if ask else None,
            status=status,
            error=draft.denied,
            due=None if draft.denied else now + min(HEAD_START, ask.expires if ask else HEAD_START),
        )
        action.note("proposed", by=action.requester)
        if not ask:
            action.note(status.value, note=draft.denied or "The policy asks nobody.")
        if not self.desk.stage(action):
            raise ToolError("Not proposed: that is too many changes at once. Propose the rest afterwards.")
        group.append(id)
        return id

    def _is_repeat(self, twins: list[Action], draft: Draft, group: list[str]) -> bool:
        """Whether this could do the same thing twice, so that a person must decide.

        Raises if the model is, of its own accord, proposing again what a person just turned down.
        """
        in_request = {*group, *(id for entry in self.desk.request for id in entry.action_ids)}
        for twin in (twin for twin in twins if twin.id in in_request):
            if twin.shown_status in DECLINED or twin.arguments != draft.arguments:
                raise BadArguments("A person just turned this down or changed it. Do not propose it again.")
            if twin.status is Status.UNKNOWN:
                raise BadArguments(
                    "This may already have happened. Someone must check before it is tried again."
                )
        landed = (Status.SUCCEEDED, *UNDER_WAY)
        return any(
            twin.status is Status.UNKNOWN or (twin.id in in_request and twin.status in landed)
            for twin in twins
        )


def _arguments(call: ToolCall, *, cut_off: bool) -> Arguments:
    if cut_off:
        raise BadArguments("Your answer was cut off by its length limit, so the call was not made.")
    if len(call.arguments) > LONGEST_CALL:
        raise BadArguments(f"The arguments are too long: the limit is {LONGEST_CALL:,} characters.")
    try:
        arguments = from_json(call.arguments.strip() or "{}", allow_inf_nan=False)
    except ValueError as error:
        raise BadArguments(f"The arguments are not valid JSON: {error}") from None
    if not isinstance(arguments, dict | None):
        raise BadArguments("The arguments must be a JSON object.")
    return arguments or {}

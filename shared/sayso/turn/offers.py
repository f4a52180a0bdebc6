"""Which tools the model is offered in one step, given the rollouts and the conversation's actions."""

from dataclasses import dataclass

from sayso.actions.action import Action
from sayso.actions.status import Status
from sayso.core.assistant import Assistant
from sayso.core.tools import AnyTool, AnyWrite, WriteTool
from sayso.identity.caller import Caller
from sayso.turn.desk import Desk

NOTHING = "nothing"
REPLACES = f"The waiting action that this corrects, or `{NOTHING}` if the user wants both."


def undo_action() -> None:
    """Undo something that was just done."""


UNDO = WriteTool(undo_action, examples=["Undo that", "Take that back", "Revert the last change"])


@dataclass(frozen=True)
class Offer:
    tools: dict[str, AnyTool]
    correctable: list[Action]
    undoable: list[Action]

    @classmethod
    def make(cls, assistant: Assistant, caller: Caller, desk: Desk) -> "Offer":
        actions = sorted(desk.actions.values(), key=lambda action: action.created_at)
        # Only a new message can be a correction: what this request proposed, the model cannot take back.
        correctable = [
            a
            for a in actions
            if (a.waiting or a.scheduled) and not a.undoes and a.id not in desk.request_action_ids
        ]
        undoable = [
            a for a in actions if a.status is Status.SUCCEEDED and not a.undoes and _reversible(assistant, a)
        ]
        tools: dict[str, AnyTool] = {}
        for name, tool in assistant.tools.items():
            mode = caller.rollout(assistant.name, name).mode
            if mode == "off" or (mode == "shadow" and not isinstance(tool, WriteTool)):
                continue
            # Schemas change only while something waits, so that providers' prompt caches mostly still hit.
            ids = [action.id for action in correctable if action.tool == name]
            tools[name] = (
                _with_choice(tool, "replaces", [*ids, NOTHING], REPLACES)
                if ids and isinstance(tool, WriteTool)
                else tool
            )
        if undoable:
            tools[UNDO.name] = _with_choice(
                UNDO, "action_id", [action.id for action in undoable], "Which one."
            )
        return cls(tools, correctable, undoable)


def _reversible(assistant: Assistant, action: Action) -> bool:
    tool = assistant.tools.get(action.tool)
    return isinstance(tool, WriteTool) and tool.reverse is not None and not action.undo_id


def _with_choice(tool: AnyWrite, name: str, choices: list[str], description: str) -> AnyWrite:
    return tool.asking_also({name: {"type": "string", "enum": choices, "description": description}})

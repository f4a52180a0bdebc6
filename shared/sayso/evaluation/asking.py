"""Putting a case to the model, with a real turn's prompt. No tool runs: the case answers for the reads."""

from collections.abc import Sequence

from sayso.conversations.entries import Call, Entry, Step, Thread, new_id
from sayso.core.assistant import Assistant
from sayso.core.clock import Deadline
from sayso.core.result import ToolResult
from sayso.core.tools import WriteTool
from sayso.evaluation.cases import Case
from sayso.identity.people import StoredTenant, StoredUser
from sayso.models.base import Model, ModelReply, ModelRequest, ToolCall
from sayso.turn import prompt
from sayso.turn.loop import MOST_STEPS

PATIENCE = 600  # seconds: the embedded model first reads all of an assistant's prompts
TENANT, USER = "test", "Sam"


def ask(model: Model, assistant: Assistant, case: Case) -> tuple[ModelReply, ToolCall | None]:
    """The model's last reply, and the call in it that is judged."""
    now = case.present()
    caller = StoredUser(tenant=TENANT, id=USER).within(StoredTenant(id=TENANT, zone=case.zone))
    *earlier, entry = _entries(assistant, case)
    while True:
        messages = prompt.build(assistant, caller, now, prompt.window(earlier, [entry]), {})
        tools, deadline = list(assistant.tools.values()), Deadline.after(PATIENCE)
        reply = model.complete(
            ModelRequest(assistant=assistant, messages=messages, tools=tools, now=now, deadline=deadline)
        )
        if not reply.calls:
            return reply, None
        if call := _decisive(reply.calls, assistant, case):
            return reply, call
        if len(entry.steps) + 1 == MOST_STEPS:
            return reply, reply.calls[0]
        entry.steps.append(
            Step(text=reply.text, calls=[_answered(call, case) for call in reply.calls], opaque=reply.opaque)
        )


def _decisive(calls: Sequence[ToolCall], assistant: Assistant, case: Case) -> ToolCall | None:
    """A write, else the expected read, else one that the case cannot answer. None lets the model go on."""
    writes = [call for call in calls if isinstance(assistant.tools.get(call.name), WriteTool)]
    expected = [call for call in calls if call.name == case.tool]
    unanswered = [call for call in calls if call.name not in case.reads]
    return next(iter(writes + expected + unanswered), None)


def _answered(call: ToolCall, case: Case) -> Call:
    result = ToolResult(success=True, data=case.reads[call.name], timestamp=case.present(), source=call.name)
    text = prompt.bounded(result.for_model())
    return Call(id=call.id, name=call.name, arguments=call.arguments, opaque=call.opaque, result=text)


def _entries(assistant: Assistant, case: Case) -> list[Entry]:
    thread, entries = Thread(tenant=TENANT, user=USER, id=new_id()), list[Entry]()
    for role, content in [*((said.role, said.content) for said in case.earlier), ("user", case.message)]:
        if role == "user" or not entries or entries[-1].answer:
            entries.append(
                Entry(thread=thread, number=len(entries), assistant=assistant.name, created_at=case.present())
            )
        if role == "user":
            entries[-1].message = content
        else:
            entries[-1].answer, entries[-1].status = content, "done"
    return entries

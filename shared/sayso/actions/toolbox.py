"""Reaching tools from a function that holds none of their rights.

A `records_only` tool runs where it is needed. Any other runs in the `tools` function, by direct invoke.
"""

import json
import logging
import math
from dataclasses import dataclass
from typing import Any, cast

from botocore.exceptions import ReadTimeoutError
from pydantic import JsonValue

from sayso.actions.action import Action
from sayso.actions.executor import Executor
from sayso.actions.workbench import Draft, Workbench, for_people
from sayso.aws import Clients, reaching
from sayso.core.clock import Deadline
from sayso.core.context import Caller
from sayso.core.errors import OutOfTime, ToolError
from sayso.core.result import UNEXPECTED
from sayso.core.signature import Arguments
from sayso.core.tools import AnyTool, AnyWrite, WriteTool
from sayso.identity.directory import Directory

log = logging.getLogger(__name__)

Json = dict[str, Any]


@dataclass(frozen=True)
class Toolbox:
    workbench: Workbench
    executor: Executor
    directory: Directory
    clients: Clients
    function: str

    def read(
        self, caller: Caller, assistant: str, tool: AnyTool, arguments: Arguments, deadline: Deadline
    ) -> JsonValue:
        if tool.records_only:
            return self.workbench.read(caller, tool, arguments)
        return cast(
            JsonValue, self._invoke(_request("read", caller, assistant, tool, arguments), deadline)["value"]
        )

    def draft(
        self,
        caller: Caller,
        assistant: str,
        tool: AnyWrite,
        arguments: Arguments,
        deadline: Deadline,
        *,
        action_id: str,
        prepare: bool,
    ) -> Draft:
        if tool.records_only:
            return self.workbench.draft(caller, tool, arguments, action_id=action_id, prepare=prepare)
        request = _request("draft", caller, assistant, tool, arguments) | {
            "action_id": action_id,
            "prepare": prepare,
        }
        return Draft.model_validate(self._invoke(request, deadline)["value"])

    def advance(self, action: Action, deadline: Deadline) -> None:
        """Run an approved action now, if it can be. Only the ledger says how it went."""
        tool = self.workbench.tool(action.assistant, action.tool)
        if tool and tool.records_only:
            self.executor.advance(action.key)
            return
        try:
            self._invoke({"op": "advance", "tenant": action.thread.tenant, "action_id": action.id}, deadline)
        except (ToolError, OutOfTime):
            log.warning("An action outlasts its turn", extra={"action": action.id})

    def serve(self, request: Json) -> Json:
        """The other end of `read` and `draft`, in the `tools` function."""
        caller = self.directory.caller(request["tenant"], request["user"])
        tool, arguments = self.workbench.tool(request["assistant"], request["tool"]), request["arguments"]
        try:
            if caller is None or tool is None or isinstance(tool, WriteTool) != (request["op"] == "draft"):
                raise ToolError("That is no longer available.")
            if not isinstance(tool, WriteTool):
                return {"value": self.workbench.read(caller, tool, arguments)}
            draft = self.workbench.draft(
                caller, tool, arguments, action_id=request["action_id"], prepare=request["prepare"]
            )
            return {"value": draft.model_dump(mode="json")}
        except ToolError as error:
            return {"refused": for_people(error)}

    def _invoke(self, request: Json, deadline: Deadline) -> Json:
        if (left := deadline.left) < 1:
            raise OutOfTime
        # A client's timeout is fixed and making one is slow, so there are few: 1, 2, 5, 10, 20... s.
        timeout = 5 * 2 ** int(math.log2(left / 5)) if left >= 5 else min(int(left), 2)
        with reaching("The tools function"):
            try:
                invoke = self.clients("lambda", attempts=1, timeout=timeout).invoke
                response = invoke(FunctionName=self.function, Payload=json.dumps(request))
            except ReadTimeoutError:
                raise OutOfTime from None
            payload = response["Payload"].read()
        if "FunctionError" in response:  # it crashed or timed out, and its own log says why
            raise ToolError(UNEXPECTED)
        answer: Json = json.loads(payload)
        if "refused" in answer:
            raise ToolError(answer["refused"])
        return answer


def _request(op: str, caller: Caller, assistant: str, tool: AnyTool, arguments: Arguments) -> Json:
    who = {"tenant": caller.tenant.id, "user": caller.user.id}
    return {"op": op, **who, "assistant": assistant, "tool": tool.name, "arguments": arguments}

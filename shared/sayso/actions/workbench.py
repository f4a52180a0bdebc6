"""Running an author's code in this process, with its context, and containing what it raises."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, JsonValue
from pydantic_core import from_json, to_json

from sayso.core import clock
from sayso.core.assistant import Assistant
from sayso.core.context import Caller, Context
from sayso.core.errors import DefinitionError, ToolError, Unavailable
from sayso.core.policies import Ask, Deny, Policy
from sayso.core.result import UNEXPECTED
from sayso.core.signature import Arguments
from sayso.core.text import clip, visible
from sayso.core.tools import AnyTool, AnyWrite
from sayso.records import Mode, RecordSession
from sayso.store import Store

log = logging.getLogger(__name__)

LARGEST_ARGUMENTS = 64_000
LARGEST_RESULT = 1_000_000
LONGEST_TEXT = 2000


class Draft(BaseModel):
    """A write that is ready to be decided: its complete arguments, their summary, and the policy's answer."""

    model_config = ConfigDict(defer_build=True)

    arguments: Arguments
    summary: str
    fingerprint: str
    ask: Ask | None
    denied: str | None


@contextmanager
def contained(tool: AnyTool) -> Iterator[None]:
    """For code that changes nothing, so that any exception in it is a definite failure."""
    try:
        yield
    except (ToolError, Unavailable):  # the second is our own storage, and the whole step can be tried again
        raise
    except (Exception, SystemExit):
        log.exception("A tool raised", extra={"tool": tool.name})
        raise ToolError(UNEXPECTED) from None


def as_json(value: object) -> JsonValue:
    """Never raises: a write that happened must be recorded, whatever it returned."""
    try:
        encoded = to_json(value, inf_nan_mode="strings")
        if len(encoded) > LARGEST_RESULT:
            return {"omitted": f"The result has {len(encoded):,} bytes; the limit is {LARGEST_RESULT:,}."}
        parsed: JsonValue = from_json(encoded)
        return parsed
    except Exception:
        log.exception("A tool's result cannot be stored")
        return {"omitted": f"The result, a {type(value).__name__}, cannot be written as JSON."}


def for_people(text: object) -> str:
    return clip(visible(str(text)).strip(), LONGEST_TEXT)


@dataclass(frozen=True)
class Workbench:
    store: Store
    assistants: Mapping[str, Assistant]
    secret: Callable[[str], str]

    def tool(self, assistant: str, name: str) -> AnyTool | None:
        return self.assistants[assistant].tools.get(name) if assistant in self.assistants else None

    def records(self, caller: Caller, mode: Mode = Mode.READ) -> RecordSession:
        return RecordSession(self.store, caller.tenant.id, caller.user.id, mode)

    def context(self, caller: Caller, records: RecordSession | None = None, **more: Any) -> Context:
        now = clock.now().astimezone(caller.user.zone)
        records = records or self.records(caller)
        return Context(
            tenant=caller.tenant, user=caller.user, now=now, records=records, secret=self.secret, **more
        )

    def read(self, caller: Caller, tool: AnyTool, arguments: Arguments) -> JsonValue:
        with contained(tool):
            return as_json(tool.run(self.context(caller), tool.run.parse(arguments)))

    def draft(
        self, caller: Caller, tool: AnyWrite, arguments: Arguments, *, action_id: str, prepare: bool
    ) -> Draft:
        ctx = self.context(caller, action_id=action_id)
        with contained(tool):
            given = arguments
            if prepare and "prepare" in tool.hooks:
                given = tool.input(ctx, tool.input.parse(arguments))
                if not isinstance(given, Mapping):
                    raise DefinitionError(
                        f"{tool.name}: `prepare` must return a dict of the write's arguments."
                    )
            values = tool.run.parse(given)
            resolved = tool.run.dump(values)
            if len(to_json(resolved)) > LARGEST_ARGUMENTS:
                raise ToolError(f"The arguments are too large: the limit is {LARGEST_ARGUMENTS:,} bytes.")
            if tool.run.parse(resolved) != values:
                raise DefinitionError(f"{tool.name}: its arguments change each time that they are validated.")
            policy = self.policy(tool, ctx, values)
            if not isinstance(policy, Deny):
                self.check(tool, ctx, values)
            return Draft(
                arguments=resolved,
                summary=" ".join(for_people(tool.summary(ctx, values)).split()),
                fingerprint=tool.fingerprint,
                ask=policy if isinstance(policy, Ask) else None,
                denied=for_people(policy.reason or "No reason was given")
                if isinstance(policy, Deny)
                else None,
            )

    def policy(self, tool: AnyWrite, ctx: Context, values: dict[str, Any]) -> Policy:
        policy = tool.policy(ctx, values)
        if not isinstance(policy, Policy):
            raise DefinitionError(
                f"{tool.name}: its approval function must return Ask(), Auto() or Deny(reason)."
            )
        return policy

    def check(self, tool: AnyWrite, ctx: Context, values: dict[str, Any]) -> None:
        if (check := tool.hooks.get("check")) and check(ctx, values) is False:
            raise ToolError("That is not possible.")  # an author who returns False does not mean yes

"""LangChain's tools. The author's module has imported LangChain already; nothing else here does."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from sayso.core.context import Context
from sayso.core.errors import DefinitionError, ToolError, explain
from sayso.core.schema import Schema
from sayso.core.signature import BadArguments
from sayso.mounts.forms import JsonForm
from sayso.mounts.schemas import arguments_of
from sayso.mounts.source import Injections, Mounted, Source, before_sending, require_extra, wait_for
from sayso.mounts.typed import TypedForm

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig
    from langchain_core.tools import BaseTool


class LangChain(Source):
    def __init__(
        self,
        *tools: "BaseTool",
        prefix: str = "",
        inject: Injections | None = None,
        config: "Callable[[Context], RunnableConfig] | None" = None,
    ) -> None:
        require_extra("langchain", "langchain_core", "jsonschema")
        from langchain_core.tools import BaseTool

        if not all(isinstance(tool, BaseTool) for tool in tools):
            raise DefinitionError("LangChain takes tools one by one: LangChain(*toolkit.get_tools()).")
        for name, uses in Counter(tool.name for tool in tools).items():
            if uses > 1:
                raise DefinitionError(f"Two LangChain tools are named {name}. Rename one of them.")
        # These would return an error's text as the result, and a failed write would pass for a success.
        unhandled = {"handle_tool_error": False, "handle_validation_error": False}
        self._tools = {tool.name: tool.model_copy(update=unhandled) for tool in tools}
        self._config = config
        super().__init__("LangChain", self._tools, prefix, inject or {})
        self._require_injectable([name for tool in tools for name in _arguments(tool)])

    def adapt(self, name: str) -> Mounted:
        tool = self._tools[name]
        if not (model := _model(tool)):
            return Mounted(self, name, tool.description, JsonForm(_schema(tool), self.inject))
        hidden = model.model_fields.keys() - getattr(tool.tool_call_schema, "model_fields", {}).keys()
        for argument in hidden - self.inject.keys() - set(_call_ids(model)):
            if model.model_fields[argument].is_required():
                raise DefinitionError(f"supply `{argument}` with inject={{{argument!r}: lambda ctx: ...}}")
        return Mounted(self, name, tool.description, TypedForm(model, self.inject, hidden))

    def send(self, ctx: Context, name: str, arguments: dict[str, Any]) -> Any:
        from langchain_core.messages import ToolMessage
        from langchain_core.runnables import ensure_config
        from langchain_core.tools import ToolException

        tool, call_id = self._tools[name], None
        with before_sending():
            config = ensure_config(self._config(ctx) if self._config else None)
            if model := _model(tool):
                # `note: str = None` is common, and pydantic lets that default in only if it is left out.
                unset = {it.alias or key for key, it in model.model_fields.items() if it.default is None}
                arguments = {key: it for key, it in arguments.items() if it is not None or key not in unset}
                # Only if the tool asks for an id: given one, LangChain turns the result into text.
                ids = dict.fromkeys(_call_ids(model), ctx.action_id or "read")
                call_id = next(iter(ids.values()), None)
                _validate(model, arguments | ids)
        # Not `invoke`, which takes arguments that have a `type` of "tool_call" for a call's envelope.
        options: dict[str, Any] = {key: config.get(key) for key in ("callbacks", "tags", "metadata")}
        options |= {"config": config, "tool_call_id": call_id}
        try:
            if getattr(tool, "coroutine", None) and not getattr(tool, "func", None):
                result = wait_for(tool.arun(arguments, **options))
            else:
                result = tool.run(arguments, **options)
        except ToolException as error:
            raise ToolError(str(error) or "The tool refused.") from None
        if isinstance(result, ToolMessage) and result.status == "error":
            raise ToolError(result.text)
        return result.content if isinstance(result, ToolMessage) else result


def _model(tool: "BaseTool") -> type[BaseModel] | None:
    from langchain_core.tools import Tool

    if isinstance(tool.args_schema, dict) or (isinstance(tool, Tool) and not tool.args_schema):
        return None
    model = tool.get_input_schema()
    return model if issubclass(model, BaseModel) else None


def _schema(tool: "BaseTool") -> Schema:
    """Of a tool with no pydantic 2 model: it has a JSON Schema, a pydantic 1 model, or one string."""
    if tool.args_schema is None:
        return {"properties": tool.args, "required": list(tool.args)}
    shown: Any = tool.tool_call_schema
    schema: Schema = shown if isinstance(shown, dict) else shown.schema()
    return schema


def _arguments(tool: "BaseTool") -> list[str]:
    if model := _model(tool):
        return [field.alias or name for name, field in model.model_fields.items()]
    return arguments_of(_schema(tool))


def _call_ids(model: type[BaseModel]) -> list[str]:
    from langchain_core.tools import InjectedToolCallId

    return [
        name
        for name, field in model.model_fields.items()
        if any(mark is InjectedToolCallId or isinstance(mark, InjectedToolCallId) for mark in field.metadata)
    ]


def _validate(model: type[BaseModel], arguments: dict[str, Any]) -> None:
    """LangChain does so too, but then its ValidationError cannot be told from one in the tool's body."""
    try:
        model.model_validate(arguments)
    except ValidationError as error:
        raise BadArguments(f"The arguments are not valid: {explain(error)}") from None

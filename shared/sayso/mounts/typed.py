"""The arguments of a mounted tool, when a pydantic model describes them. Hooks get its Python types."""

from collections.abc import Collection
from inspect import Parameter
from inspect import Signature as Parameters
from typing import Annotated, Any

from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from sayso.core.signature import Signature
from sayso.mounts.names import argument_names


class TypedForm(Signature):
    def __init__(self, model: type[BaseModel], injected: Collection[str], hidden: Collection[str]) -> None:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        self.injected = [name for name in fields if name in injected]
        ours = argument_names([name for name in fields if name not in injected and name not in hidden])
        self.theirs = {name: theirs for theirs, name in ours.items()}
        super().__init__(_function(model.__name__, {ours[name]: fields[name] for name in ours}))


def _function(name: str, fields: dict[str, FieldInfo]) -> Any:
    """The function that an author would have written with these arguments."""

    def function() -> None: ...

    parameters = [Parameter(key, Parameter.KEYWORD_ONLY, default=_default(it)) for key, it in fields.items()]
    function.__name__ = name
    function.__annotations__ = {key: _hint(field) for key, field in fields.items()}
    function.__signature__ = Parameters(parameters)  # type: ignore[attr-defined]
    return function


def _hint(field: FieldInfo) -> Any:
    return Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation


def _default(field: FieldInfo) -> Any:
    prose: dict[str, Any] = {"description": field.description, "examples": field.examples}
    if field.default_factory:
        return Field(default_factory=field.default_factory, **prose)
    return Field(field.default, **prose)

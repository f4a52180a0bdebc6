"""The one envelope in which every tool's outcome travels."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, JsonValue

from sayso.core import clock

# All that people and the model learn of an unexpected exception, whose text may hold anything.
UNEXPECTED = "Something went wrong on our side."


class ToolResult(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    success: bool
    data: JsonValue = None
    error: str | None = None
    timestamp: datetime
    source: str
    """The name of the tool."""

    @classmethod
    def ok(cls, source: str, data: JsonValue) -> Self:
        return cls(success=True, data=data, timestamp=clock.now().replace(microsecond=0), source=source)

    @classmethod
    def failed(cls, source: str, error: str) -> Self:
        return cls(success=False, error=error, timestamp=clock.now().replace(microsecond=0), source=source)

    def for_model(self) -> str:
        return self.model_dump_json(exclude={name for name, value in self if value is None})

"""The arguments of a mounted tool, when a JSON Schema describes them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json, to_json

from sayso.core.errors import describe
from sayso.core.schema import Schema, compact
from sayso.core.signature import Arguments, BadArguments
from sayso.core.text import clip
from sayso.mounts.names import argument_names
from sayso.mounts.schemas import flatten

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator


class JsonForm:
    def __init__(self, schema: Schema, injected: Collection[str]) -> None:
        flat = flatten(schema)
        own = {name: about for name, about in flat["properties"].items() if name not in injected}
        self.injected = [name for name in flat["properties"] if name in injected]
        self._ours = argument_names(own)
        self.theirs = {ours: theirs for theirs, ours in self._ours.items()}
        self._original, self._properties = schema, own
        self._open = "additionalProperties" in flat
        shown = flat | {
            "properties": {self._ours[name]: about for name, about in own.items()},
            "required": [self._ours[name] for name in flat["required"] if name in own],
        }
        self.schema = compact(shown)
        self.shape = to_json(compact(shown, prose=False))

    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Validate, and fill in defaults. A hook sees None for an argument that was left out."""
        for name in arguments.keys() - self.theirs.keys():
            # Under its first name, a renamed or injected argument could pose as a further one.
            if not self._open or name in self._ours or name in self.injected:
                raise BadArguments(f"The arguments are not valid: there is no argument {clip(name, 100)}.")
        given = {self.theirs.get(name, name): value for name, value in from_json(to_json(arguments)).items()}
        for name, about in self._properties.items():
            optional = self._ours[name] not in self.schema["required"]
            if optional and given.get(name, ...) is None and not self._fits(None, about):
                del given[name]  # models often send null for what they mean to leave out
            if name not in given and "default" in about and self._fits(about["default"], about):
                given[name] = from_json(to_json(about["default"]))
        if faults := [self._fault(e) for e in self._validator.iter_errors(given) if not self._supplied(e)]:
            raise BadArguments(f"The arguments are not valid: {describe(faults)}")
        in_order = {name: given[name] for name in self._properties if name in given} | given
        return defaultdict(lambda: None, {self._ours.get(name, name): it for name, it in in_order.items()})

    def dump(self, values: dict[str, Any]) -> Arguments:
        return dict(values)

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema import Draft202012Validator, validators  # slow to import
        from referencing import Registry

        kind = validators.validator_for(self._original, default=Draft202012Validator)
        # An empty registry, because the default one fetches any URL that a schema refers to.
        return kind(self._original, registry=Registry(), format_checker=kind.FORMAT_CHECKER)

    def _fits(self, value: Any, schema: Schema) -> bool:
        return self._validator.evolve(schema=schema).is_valid(value)

    def _supplied(self, error: "ValidationError") -> bool:
        """Whether all that it misses is an injected argument, which is added later."""
        return not error.path and error.message in [f"{n!r} is a required property" for n in self.injected]

    def _fault(self, error: "ValidationError") -> dict[str, Any]:
        place = list(error.path)
        place[:1] = [self._ours.get(str(name), name) for name in place[:1]]
        return {"loc": place, "msg": clip(error.message, 300)}

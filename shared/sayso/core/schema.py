"""JSON Schema as short as it can be, since every prompt pays for every tool."""

import inspect
import re
from typing import Any

Schema = dict[str, Any]

_SECTION = re.compile(r"^(?:(?:Args|Arguments|Parameters|Returns|Raises):\s*$|:(?:param|returns?)\b)", re.M)
_ARGUMENT = re.compile(
    r"^(?::param |[ \t]+)(\w+)(?: \([^)\n]*\))?: +(.+(?:\n[ \t]++(?!\w+(?: \(.*\))?:).+)*)", re.M
)


def read_docstring(docstring: str | None) -> tuple[str, dict[str, str]]:
    """Split a docstring, in Google's style or Sphinx's, into its description and its arguments'."""
    text = inspect.cleandoc(docstring or "")
    section = _SECTION.search(text)
    cut = section.start() if section else len(text)
    arguments = {name: " ".join(about.split()) for name, about in _ARGUMENT.findall(text[cut:])}
    return " ".join(text[:cut].split()), arguments


def compact(schema: Schema, *, prose: bool = True) -> Schema:
    """Inline references, which some providers refuse, and drop what tells a model nothing.

    Raises RecursionError for a type that contains itself.
    """
    definitions = schema.get("$defs", {})
    noise = {"$defs", "title", "discriminator"} | (set() if prose else {"description", "examples"})

    def shrink(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        node = {key: value for key, value in node.items() if key not in noise}
        if reference := node.pop("$ref", None):
            return shrink(definitions[reference.rpartition("/")[2]] | node)
        choices = node.get("anyOf", [])
        if node.get("default", ...) is None:  # optional: leaving it out says the same as null
            del node["default"]
            choices = [choice for choice in choices if choice != {"type": "null"}]
        if [choice.get("type") for choice in choices] == ["number", "string"] and "pattern" in choices[1]:
            choices = choices[:1]  # a Decimal
        if len(choices) == 1:
            del node["anyOf"]
            return shrink(choices[0] | node)
        if choices:
            node["anyOf"] = choices
        if node.get("additionalProperties") is False:
            del node["additionalProperties"]
        for key in node.keys() & {"items", "additionalProperties"}:
            node[key] = shrink(node[key])
        for key in node.keys() & {"anyOf", "oneOf", "allOf", "prefixItems"}:
            node[key] = [shrink(each) for each in node[key]]
        if "properties" in node:
            node["properties"] = {name: shrink(each) for name, each in node["properties"].items()}
        return node

    shrunk: Schema = shrink(schema)
    return shrunk

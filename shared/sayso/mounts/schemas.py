"""Someone else's JSON Schema, as providers accept it: one object, with no references."""

from typing import Any
from urllib.parse import unquote

from sayso.core.errors import DefinitionError
from sayso.core.schema import Schema

DEEPEST = 5  # references within references: inlining them all can take exponential room
_DROPPED = {"$schema", "$id", "$defs", "definitions"}
_BRANCHES = ("allOf", "anyOf", "oneOf")
_NESTED = ("items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else")


def flatten(schema: Schema) -> Schema:
    """For the model alone. It may allow more than the original, against which arguments are validated."""
    root = _inline(schema, schema, ())
    properties: Schema = {}
    for part in (*(branch for key in _BRANCHES for branch in root.get(key, ())), root):
        properties |= part.get("properties", {})
    required = [name for part in (root, *root.get("allOf", ())) for name in part.get("required", ())]
    flat = {
        "type": "object",
        "properties": properties | {name: {} for name in required if name not in properties},
        "required": list(dict.fromkeys(required)),
    }
    return flat | {key: root[key] for key in ["additionalProperties"] if root.get(key, False) is not False}


def _inline(node: Any, root: Schema, within: tuple[str, ...]) -> Schema:
    if not isinstance(node, dict):
        return {}  # `true` is a schema too
    node = {key: value for key, value in node.items() if key not in _DROPPED}
    if reference := node.pop("$ref", None):
        target = _follow(reference, root)
        if reference in within or len(within) == DEEPEST:
            target = {key: target[key] for key in ("type", "description") if key in target}
        return _inline(target | node, root, (*within, reference))
    if node.get("type") == "array":
        node.setdefault("items", {})  # OpenAI refuses an array without
    for key, value in node.items():
        if key in ("properties", "patternProperties"):
            node[key] = {name: _inline(each, root, within) for name, each in value.items()}
        elif key in (*_BRANCHES, "prefixItems", "items") and isinstance(value, list):
            node[key] = [_inline(each, root, within) for each in value]
        elif key in _NESTED and isinstance(value, dict):
            node[key] = _inline(value, root, within)
    inlined: Schema = node
    return inlined


def _follow(reference: str, root: Schema) -> Schema:
    start, *steps = unquote(reference).split("/")
    node: Any = {"#": root}
    try:
        for step in (start, *steps):
            node = node[int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        raise DefinitionError(f"its schema refers to {reference}, which is no path within it") from None
    return node if isinstance(node, dict) else {}

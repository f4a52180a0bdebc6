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
    try:
        root = _inline(schema, schema, ())
        properties = _alternatives([*root.get("anyOf", ()), *root.get("oneOf", ())])
        required: list[str] = []
        for part in (*root.get("allOf", ()), root):
            properties |= part.get("properties", {})
            required += part.get("required", ())
    except (AttributeError, TypeError) as error:
        raise DefinitionError(f"its schema is not JSON Schema ({error})") from None
    flat = {
        "type": "object",
        "properties": properties | {name: {} for name in required if name not in properties},
        "required": list(dict.fromkeys(required)),
    }
    return flat | {key: root[key] for key in ["additionalProperties"] if root.get(key, False) is not False}


def arguments_of(schema: Schema) -> list[str]:
    try:
        return list(flatten(schema)["properties"])
    except DefinitionError:  # reported if that tool is mounted
        return []


def _alternatives(branches: list[Schema]) -> Schema:
    """Each argument as any branch allows it. A default is dropped: it holds in its own branch alone."""
    choices: dict[str, list[Schema]] = {}
    for branch in branches:
        for name, about in branch.get("properties", {}).items():
            choice = {key: value for key, value in about.items() if key != "default"}
            if choice not in choices.setdefault(name, []):
                choices[name].append(choice)
    return {name: {"anyOf": each} for name, each in choices.items()}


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
    if isinstance(node.get("items"), list):  # the older drafts' tuple
        node["items"] = {"anyOf": node["items"]}
    for key, value in node.items():
        if key in ("properties", "patternProperties"):
            node[key] = {name: _inline(each, root, within) for name, each in value.items()}
        elif key in (*_BRANCHES, "prefixItems") and isinstance(value, list):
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

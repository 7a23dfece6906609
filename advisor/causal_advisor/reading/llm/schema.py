"""The schema of the LLM's reply: the spec classes themselves, in the form that OpenAI's strict mode accepts."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field

from causal_advisor.reading.replies import Decline, Draft, Reply
from causal_tools.spec.base import Spec

_OUTLINE = Field(default="", description="The problem's shape, in a sentence or two. The user never sees it.")
# Fields and sources that only code may fill.
_WITHHELD_FIELDS = {"Problem": "format", "Assumed": "accepted"}
_WITHHELD_CLASS = "Recorded"
_KEPT_KEYWORDS = ("type", "description", "enum", "$ref")


class FirstTurn(Spec):
    outline: str = _OUTLINE
    reply: Annotated[Draft | Decline, Field(discriminator="kind")]


class LaterTurn(Spec):
    outline: str = _OUTLINE
    reply: Annotated[Reply, Field(discriminator="kind")]


@cache
def strict_schema(turn: type[Spec]) -> dict[str, Any]:
    schema = turn.model_json_schema()
    classes = {name: _strict(body) for name, body in schema["$defs"].items() if name != _WITHHELD_CLASS}
    return {**_strict(schema), "$defs": classes}


def _strict(node: dict[str, Any]) -> dict[str, Any]:
    """Every field is required, unions are `anyOf`, and limits that only our own checks enforce are left out."""
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    strict = {keyword: node[keyword] for keyword in _KEPT_KEYWORDS if keyword in node}
    if "const" in node:
        strict["enum"] = [node["const"]]
    if "items" in node:
        strict["items"] = _strict(node["items"])
    if variants := [*node.get("oneOf", ()), *node.get("anyOf", ())]:
        flat = [inner for variant in map(_strict, variants) for inner in variant.get("anyOf", [variant])]
        strict["anyOf"] = [variant for variant in flat if variant.get("$ref") != f"#/$defs/{_WITHHELD_CLASS}"]
    if "properties" in node:
        # `kind` goes first, so that a model commits to a variant before it writes the variant's fields.
        names = sorted(
            node["properties"].keys() - {_WITHHELD_FIELDS.get(node["title"])}, key=list(node["properties"]).index
        )
        names.sort(key=lambda name: name != "kind")
        properties = {name: _strict(node["properties"][name]) for name in names}
        strict |= {"properties": properties, "required": names, "additionalProperties": False}
    return strict


def as_written(spec: Spec) -> Any:
    """A spec as plain data in the shape that the LLM should write, with states that are only names as strings."""
    return _shortened(spec.model_dump(mode="json"))


def _shortened(data: Any, field: str = "") -> Any:
    if isinstance(data, list):
        return [_shortened(item, field) for item in data]
    if not isinstance(data, dict):
        return int(data) if isinstance(data, float) and data.is_integer() and abs(data) < 1e15 else data
    if field in ("states", "options") and not any(value for key, value in data.items() if key != "name"):
        return data["name"]
    keys = sorted((key for key in data if key not in _WITHHELD_FIELDS.values()), key=lambda key: key != "kind")
    return {key: _shortened(data[key], key) for key in keys}

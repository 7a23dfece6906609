"""The schema of the LLM's reply: the spec classes themselves, in the form that OpenAI's strict mode accepts."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field

from causal_advisor.reading.llm.topics import Parts, TopicName
from causal_advisor.reading.replies import Decline, Draft, Reply
from causal_tools.spec.base import Spec

_OUTLINE = Field(default="", description="The problem's shape, in a sentence or two. The user never sees it.")
_ONLY_FOR_CODE = frozenset({"Problem.data"}) | frozenset({"Problem.format", "Assumed.accepted", "Recorded"})
_KEPT_KEYWORDS = ("type", "description", "enum")


class Redirect(Spec):
    """The question belongs to another topic."""

    kind: Literal["redirect"] = "redirect"
    topic: TopicName


class FirstTurn(Spec):
    outline: str = _OUTLINE
    reply: Annotated[Draft | Redirect | Decline, Field(discriminator="kind")]


class LaterTurn(Spec):
    outline: str = _OUTLINE
    reply: Annotated[Reply | Redirect, Field(discriminator="kind")]


@cache
def strict_schema(turn: type[Spec], withheld: Parts) -> dict[str, Any]:
    schema, withheld = turn.model_json_schema(), withheld | _ONLY_FOR_CODE
    root = _strict(schema, withheld)
    classes: dict[str, Any] = {}
    waiting = list(_classes_in(root))
    while waiting:
        if (name := waiting.pop()) not in classes:
            classes[name] = _strict(schema["$defs"][name], withheld)
            waiting += _classes_in(classes[name])
    return {**root, "$defs": dict(sorted(classes.items()))}


def _classes_in(node: dict[str, Any]) -> Iterator[str]:
    if "$ref" in node:
        yield _type_of(node)
    for inner in [*node.get("anyOf", ()), *node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
        yield from _classes_in(inner)


def _type_of(node: dict[str, Any]) -> str:
    return str(node.get("$ref", node.get("type", ""))).rpartition("/")[2]


def _strict(node: dict[str, Any], withheld: Parts, place: str = "") -> dict[str, Any]:
    """Every field is required, unions are `anyOf`, and limits that only our own checks enforce are left out."""
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    strict = {keyword: node[keyword] for keyword in _KEPT_KEYWORDS if keyword in node}
    if "const" in node:
        strict["enum"] = [node["const"]]
    if "items" in node:
        strict["items"] = _strict(node["items"], withheld)
    if variants := [_strict(variant, withheld) for variant in (*node.get("oneOf", ()), *node.get("anyOf", ()))]:
        flat = [inner for variant in variants for inner in variant.get("anyOf", [variant])]
        kept = [one for one in flat if withheld.isdisjoint({_type_of(one), f"{place}.{_type_of(one)}"})]
        if len(kept) == 1 and "$ref" in kept[0]:  # As it was before the others joined it.
            return dict(kept[0])
        strict["anyOf"] = kept
    if "properties" in node:
        places = {name: f"{node['title']}.{name}" for name in _kind_first(node["properties"])}
        properties = {
            name: _strict(node["properties"][name], withheld, at) for name, at in places.items() if at not in withheld
        }
        strict |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return strict


def _kind_first(fields: dict[str, Any]) -> list[str]:
    """So that a model commits to a variant before it writes the variant's fields."""
    return sorted(fields, key=lambda name: name != "kind")


def as_written(data: Any, withheld: Parts = frozenset()) -> Any:
    """A spec as plain data in the shape that the LLM should write. A withheld field is shown only if it is in use."""
    if isinstance(data, tuple):
        return [as_written(item, withheld) for item in data]
    if not isinstance(data, Spec):
        return int(data) if isinstance(data, float) and data.is_integer() and abs(data) < 1e15 else data
    name, fields = type(data).__name__, dict(data)
    if name in ("State", "Option") and not any(value for field, value in data if field != "name"):
        return fields["name"]
    return {
        field: as_written(fields[field], withheld)
        for field in _kind_first(fields)
        if f"{name}.{field}" not in _ONLY_FOR_CODE and (fields[field] or f"{name}.{field}" not in withheld)
    }

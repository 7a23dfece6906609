"""Problems as YAML. Each short form is written only where it reads back as the very same problem."""

import re
from typing import Any

from causal_tools.files import plain_yaml
from causal_tools.files.plain_yaml import Inline
from causal_tools.files.problem_data import problem_from
from causal_tools.language.formula import state_is
from causal_tools.network.spec import Case, Chance, Claim, Decision, Network, Quantity, Row, State, Utility
from causal_tools.problem import Data, Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.inputs import Distribution, Input, Range, Recorded

_STATE_TEST = re.compile(r"(\w+) == '([^']*)'")


def parse_problem(text: str) -> Problem:
    return problem_from(plain_yaml.load(text))


def problem_as_yaml(problem: Problem) -> str:
    fields = {"format": problem.format, **_fields(problem)}
    if problem.inputs:
        fields["inputs"] = _by_name(fields["inputs"], bare="value", inline=True)
    return plain_yaml.dump(fields)


def _fields(spec: Spec) -> dict[str, Any]:
    """The kind, and then whatever differs from its default."""
    declared = type(spec).model_fields
    given = {name: value for name, value in spec if name == "kind" or value != declared[name].default}
    return {name: _plain(given[name]) for name in sorted(given, key=lambda name: name != "kind")}


def _plain(value: Any) -> Any:
    match value:
        case Network():
            return _network(value)
        case Chance():
            return _chance(value)
        case Decision():
            return _fields(value) | {"options": _states(value.options)}
        case Quantity(value=str(formula)) | Utility(value=str(formula)):
            return _fields(value) | {"value": _formula(formula)}
        case Row():
            return Inline(_when(value.when) | {"chances": _chances(value)})
        case Case():
            return Inline(_when(value.when) | {"value": _formula(value.value)})
        case Claim(says=says, source=Recorded(kind="file", where=None)):
            return says
        case Claim():
            return Inline(_fields(value))
        case Data(file=str(file), sheet=None, digest=None):
            return file
        case Input():
            return _input(value)
        case Distribution():
            return f"{value.family}({', '.join(str(_plain(number)) for number in value.parameters)})"
        case Spec():
            return _fields(value)
        case tuple():
            items = [_plain(item) for item in value]
            return Inline(items) if all(isinstance(item, str) and "," not in item for item in items) else items
        case float() if value.is_integer() and abs(value) < 1e15:
            return int(value)
    return value


def _by_name(items: list[dict[str, Any]], bare: str | None = None, inline: bool = False) -> Any:
    """A list of named objects as a mapping, unless a repeated name would be lost."""
    if len({item["name"] for item in items}) < len(items):
        return items
    mapping = {}
    for item in items:
        body = {key: value for key, value in item.items() if key != "name"}
        mapping[item["name"]] = body.get(bare or "") if body.keys() <= {bare} else Inline(body) if inline else body
    return mapping


def _input(given: Input) -> dict[str, Any]:
    fields = _fields(given)
    if "source" in fields and len(fields["source"]) == 1:
        fields["source"] = given.source.kind
    if "value" not in fields:
        return fields
    value = fields.pop("value")
    return (value if isinstance(given.value, Range) else {"value": value}) | fields


def _network(network: Network) -> dict[str, Any]:
    fields = _fields(network)
    if objectives := [Inline(objective) for objective in fields.pop("objectives", ())]:
        fields["objectives"] = objectives[0] if len(objectives) == 1 else objectives
    if network.risk:
        fields["risk"] = Inline(fields["risk"])
    variables = fields.pop("variables", [])
    later = {name: fields.pop(name) for name in ("arrows", "assumptions", "facts") if name in fields}
    if network.facts and len({fact.of for fact in network.facts}) == len(network.facts):
        later["facts"] = {fact.of: _formula(fact.value) for fact in network.facts}
    return fields | ({"variables": _by_name(variables)} if variables else {}) | later


def _chance(variable: Chance) -> dict[str, Any]:
    fields = _fields(variable)
    rows = fields.pop("table", None)
    fields["states"] = _states(variable.states)
    match variable.table:
        case (Row(when=None) as row,) if isinstance(chances := _chances(row), dict):
            if list(chances) == fields["states"].content:
                del fields["states"]
            return fields | {"table": Inline(chances)}
    return fields | {"table": rows} if rows else fields


def _states(states: tuple[State, ...]) -> Inline:
    items = [_state(state) for state in states]
    if all(isinstance(item, dict) and item.keys() == {"name", "value"} for item in items):
        return Inline(_by_name(items, bare="value"))
    return Inline(items)


def _state(state: State) -> Any:
    fields = _fields(state)
    if state.value is None:
        return state.name if len(fields) == 1 else fields
    number = fields["value"] = _formula(state.value)
    return number if len(fields) == 2 and state.name == state.value and not isinstance(number, str) else fields


def _chances(row: Row) -> Any:
    chances = {entry.state: _formula(entry.p) for entry in row.chances}
    return chances if len(chances) == len(row.chances) else [_fields(entry) for entry in row.chances]


def _when(condition: str | None) -> dict[str, Any]:
    if condition is None:
        return {}
    states = dict(_STATE_TEST.findall(condition))
    is_same = " and ".join(state_is(*pair) for pair in states.items()) == condition
    return {"when": states if is_same else condition}


def _formula(text: str) -> str | int | float:
    """A formula that is only a number needs no quotes, if the number is spelt the same way when read."""
    number = plain_yaml.scalar(text)
    return number if isinstance(number, int | float) and str(number) == text else text

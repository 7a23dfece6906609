"""Build a problem from what every network format holds: variables with states, and a table for each."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import isfinite, prod
from typing import Any, Literal, TypeVar

from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.language.formula import state_is
from causal_tools.problem import Problem, validated

MAX_NUMBERS = 1_000_000

Kind = Literal["chance", "decision", "utility"]
Words = tuple[str, ...]
KeyedRows = Mapping[Words | None, Words]  # The parents' states -> numbers. None is for all other states.

_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_PLACEHOLDER_TITLES = {"unknown", "unnamed", "anonymousbn", "mynetwork", "network1"}


@dataclass(frozen=True)
class Node:
    name: str
    kind: Kind
    states: Words
    label: str | None = None
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Definition:
    """A node's parents, and its table in one of three forms."""

    name: str
    parents: Words = ()
    numbers: Words | None = None  # Flat: the node's own state changes fastest, then its last parent's.
    outcomes: Words | None = None  # The one state that results, in the same order of parents.
    rows: KeyedRows | None = None
    weight: float = 1.0  # Scales a utility.
    line: int | None = field(default=None, compare=False)


Part = TypeVar("Part", Node, Definition)


def build(nodes: Iterable[Node], definitions: Iterable[Definition], title: str | None = None) -> Problem:
    declared, defined = _by_name(nodes), _by_name(definitions)
    if not declared:
        raise ProblemError("the file declares no variables. Check that it is complete.")
    for node in declared.values():
        _check_node(node)
    for definition in defined.values():
        _check_names(definition, declared)
    if (size := sum(_size(definition, declared) for definition in defined.values())) > MAX_NUMBERS:
        raise TooLarge(f"the tables hold {size:,} numbers; the limit is {MAX_NUMBERS:,}. Use a smaller network.")
    variables = [
        _variable(node, defined.get(name, Definition(name, line=node.line)), declared)
        for name, node in declared.items()
    ]
    title = None if title is None or title.lower() in _PLACEHOLDER_TITLES else _tidy(title)
    return validated(Problem, {"title": title, "model": {"variables": variables}})


def fault(part: Node | Definition, message: str) -> ProblemError:
    return ProblemError(f"{f'line {part.line}: ' if part.line else ''}{part.name!r:.80}: {message}")


def number(text: str, definition: Definition) -> str:
    """A number as a formula spells it."""
    if (spelt := _respelt(text)) is None:
        raise fault(definition, f"got {text!r:.40}. Write a finite number, with a decimal point and no separators.")
    return spelt


@lru_cache(maxsize=4096)
def _respelt(text: str) -> str | None:
    if _NUMBER.fullmatch(text) and isfinite(value := float(text)):
        return repr(value + 0.0).removesuffix(".0")
    return None


def _by_name(parts: Iterable[Part]) -> dict[str, Part]:
    by_name: dict[str, Part] = {}
    for part in parts:
        if (first := by_name.setdefault(part.name, part)) != part:
            raise fault(part, f"it is defined again, and differently from line {first.line}. Remove or rename one.")
    return by_name


def _check_node(node: Node) -> None:
    # A formula could not quote these names, so no row could refer to them.
    if not node.name or "`" in node.name:
        raise fault(node, "a variable needs a name, and one without a backtick. Rename it.")
    if node.kind == "utility":
        return
    if not node.states:
        raise fault(node, "it has no states. List them.")
    for state in node.states:
        if not state or ("'" in state and '"' in state):
            raise fault(node, f"got the state {state!r:.80}. Give it a name, with at most one kind of quotation mark.")
    _check_distinct(node, "state", node.states)


def _check_names(definition: Definition, declared: Mapping[str, Node]) -> None:
    for name in (definition.name, *definition.parents):
        if name not in declared:
            raise fault(definition, unknown("variable", name, declared))
    for parent in definition.parents:
        if declared[parent].kind == "utility":
            raise fault(definition, f"its parent {parent!r} is a utility, which has no states. Remove that arrow.")
    _check_distinct(definition, "parent", definition.parents)


def _check_distinct(part: Node | Definition, what: str, names: Words) -> None:
    if len(set(names)) < len(names):
        raise fault(part, f"the {what} {Counter(names).most_common(1)[0][0]!r} is listed twice. Remove or rename one.")


def _size(definition: Definition, declared: Mapping[str, Node]) -> int:
    if definition.outcomes is not None:
        return len(definition.outcomes) * len(declared[definition.name].states)
    return len(definition.numbers or ()) + sum(map(len, (definition.rows or {}).values()))


def _variable(node: Node, definition: Definition, declared: Mapping[str, Node]) -> dict[str, Any]:
    label = _tidy(node.label or "")
    named = {"name": node.name, "kind": node.kind, "label": None if label == node.name else label}
    if node.kind == "decision":
        return named | {"options": node.states, "sees": definition.parents}
    parents = [declared[name] for name in definition.parents]
    tests = [{state: state_is(parent.name, state) for state in parent.states} for parent in parents]
    rows = [
        (" and ".join(map(dict.__getitem__, tests, states)) if states else None, [number(n, definition) for n in row])
        for states, row in _rows(node, definition, parents).items()
    ]
    if node.kind == "utility":
        scale = "" if definition.weight == 1 else f"{definition.weight!r} * "
        return named | {"value": [{"when": when, "value": scale + value} for when, [value] in rows]}
    table = [{"when": when, "chances": _chances(node.states, chances)} for when, chances in rows]
    return named | {"states": node.states, "parents": definition.parents, "table": table}


def _chances(states: Words, chances: Sequence[str]) -> list[dict[str, str]]:
    entries = [{"state": state, "p": p} for state, p in zip(states, chances, strict=True)]
    return [entry for entry in entries if entry["p"] != "0"] or entries


def _rows(node: Node, definition: Definition, parents: Sequence[Node]) -> KeyedRows:
    if definition.rows:
        return _keyed_rows(node, definition, definition.rows, parents)
    numbers = definition.numbers if definition.outcomes is None else _certainties(node, definition, definition.outcomes)
    if not numbers:
        raise fault(definition, "it has no table. Add one, or check whether the file was cut short.")
    shape = [len(parent.states) for parent in parents]
    width = 1 if node.kind == "utility" else len(node.states)
    if len(numbers) != prod(shape) * width:
        for text in numbers:
            number(text, definition)  # A stray word or separator is the likelier cause.
        each = width if definition.outcomes is None else 1
        raise fault(
            definition,
            f"its table has {len(numbers) * each // width} entries and needs {prod(shape, start=float(each)):g}: "
            f"{each} for each combination of its parents' states. Add or remove entries, and use decimal points.",
        )
    cases = product(*(parent.states for parent in parents))
    return {states: numbers[row * width : (row + 1) * width] for row, states in enumerate(cases)}


def _certainties(node: Node, definition: Definition, outcomes: Words) -> Words:
    for outcome in outcomes:
        if outcome not in node.states:
            raise fault(definition, unknown("state", outcome, node.states))
    return tuple("1" if state == outcome else "0" for outcome in outcomes for state in node.states)


def _keyed_rows(node: Node, definition: Definition, rows: KeyedRows, parents: Sequence[Node]) -> KeyedRows:
    known = [set(parent.states) for parent in parents]
    for states, numbers in rows.items():
        if len(numbers) != len(node.states):
            advice = "Give one for each state, with a decimal point and not a comma."
            raise fault(definition, f"{_row(states)} has {len(numbers)} numbers and needs {len(node.states)}. {advice}")
        if states is None:
            continue
        if len(states) != len(parents):
            raise fault(definition, f"{_row(states)} does not fit its {len(parents)} parents. Name one state of each.")
        for state, parent, allowed in zip(states, parents, known, strict=True):
            if state not in allowed:
                raise fault(definition, f"{_row(states)}: {unknown(f'{parent.name} state', state, parent.states)}")
    # The first row that holds applies, so the default goes last, and only if some case is left for it.
    ordered = dict(rows)
    if (default := ordered.pop(None, None)) and len(ordered) < prod(map(len, known)):
        ordered[None] = default
    return ordered


def _row(states: Words | None) -> str:
    return "the default row" if states is None else f"the row ({', '.join(states):.200})"


def _tidy(text: str) -> str | None:
    return " ".join(text.split())[:400] or None

"""Potential outcomes: `blind[treated=no]`, and formulas over them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from causal_tools.errors import Contradiction, ProblemError
from causal_tools.language.arguments import terms
from causal_tools.language.binding import Bound, Call, InState, Vocabulary, parts
from causal_tools.language.phrasing import in_words
from causal_tools.network.conditions import as_state, bound_term, named
from causal_tools.network.structure import Structure
from causal_tools.wording import listed

_OPENS = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|(`[^`]+`|(?<![\w.])(?!in\b)[\w.]++)\s*+\[|`[^`]*`""")
_DO = re.compile(r"do\s*\((.*)\)", re.DOTALL)
_MOST_NESTED = 20


@dataclass(frozen=True)
class Amount:
    """What a numeric variable is set to. The formula may name inputs, and variables in any world."""

    formula: Bound


class Potential(str):
    """A variable as it would be under some settings, or with none, as it is.

    It is a string, which spells it out, so that it can stand in a bound formula wherever a name can.
    """

    variable: str
    settings: Mapping[str, "Setting"]

    def __new__(cls, variable: str, settings: Mapping[str, "Setting"] | None = None) -> Self:
        settings = dict(sorted((settings or {}).items()))
        spelt = super().__new__(cls, f"{variable}{list(settings.items())}" if settings else variable)
        spelt.variable, spelt.settings = variable, settings
        return spelt


Setting = int | Potential | Amount  # A state's position, the variable's own value in another world, or a number.


@dataclass(frozen=True)
class Average:
    """The mean of a sum, among the cases in which every condition holds. Each variable in them is a Potential."""

    summands: tuple[Bound, ...]
    given: tuple[Bound, ...] = ()

    @property
    def potentials(self) -> list[Potential]:
        return potentials_in([*self.summands, *self.given])


def potentials_in(formulas: Iterable[Bound]) -> list[Potential]:
    leaves = (part.variable if isinstance(part, InState) else part for formula in formulas for part in parts(formula))
    return list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, Potential)))


def variables_in(potentials: Iterable[Potential]) -> set[str]:
    """Those that are looked at or set, in any world."""
    found: set[str] = set()
    for potential in potentials:
        inner = [s for s in potential.settings.values() if isinstance(s, Potential)]
        inner += potentials_in(s.formula for s in potential.settings.values() if isinstance(s, Amount))
        found |= {potential.variable, *potential.settings, *variables_in(inner)}
    return found


def with_leaves(formula: Bound, change: Callable[[str], Bound]) -> Bound:
    """Replace each name. One that a state test names must be replaced by another name."""
    match formula:
        case str():
            return change(formula)
        case InState(variable, state):
            renamed = change(variable)
            assert isinstance(renamed, str)
            return InState(renamed, state)
        case Call(operator, operands):
            return Call(operator, tuple(with_leaves(operand, change) for operand in operands))
    return formula


def under(formula: Bound, settings: Mapping[str, Setting]) -> Bound:
    """The formula in a world with these settings too. A potential's own settings prevail."""

    def moved(leaf: str) -> str:
        if not isinstance(leaf, Potential):
            return leaf
        own = {name: moved(to) if isinstance(to, Potential) else to for name, to in leaf.settings.items()}
        return Potential(leaf.variable, {**settings, **own})  # type: ignore[dict-item]

    return with_leaves(formula, moved) if settings else formula


def negative(formula: Bound) -> Bound:
    return Call("negative", (formula,))


def all_of(conditions: Sequence[Bound]) -> Bound:
    return conditions[0] if len(conditions) == 1 else Call("and", tuple(conditions)) if conditions else 1.0


def is_counterfactual(term: str) -> bool:
    return "[" in term and any(match[1] for match in _OPENS.finditer(term))


def bound_across_worlds(model: Structure, term: str, depth: int = 0) -> Bound:
    """A term of a query, in which any variable may carry settings in brackets."""
    if depth > _MOST_NESTED:
        raise ProblemError(f"the query nests its brackets over {_MOST_NESTED} deep.")
    meanings: dict[str, Potential] = {}
    position = 0
    while opening := _OPENS.search(term, position):
        position = opening.end()
        if opening[1]:
            end = _closing(term, position)
            name = named(model, opening[1])
            stand_in = f"{re.sub(r'[^A-Za-z0-9]', '_', name)}_in_world_{len(meanings) + 1}".lstrip("0123456789")
            meanings[stand_in] = Potential(name, settings_in(model, term[position:end], depth + 1))
            term, position = term[: opening.start()] + stand_in + term[end + 1 :], opening.start() + len(stand_in)
    try:
        formula = bound_term(_with_stand_ins(model, meanings) if meanings else model, term)
    except ProblemError as error:
        raise ProblemError(re.sub(r"_in_world_\d+", "", str(error))) from None
    return with_leaves(formula, lambda name: _meaning(model, meanings.get(name) or Potential(name)))


def _closing(term: str, start: int) -> int:
    depth = 1
    for at in range(start, len(term)):
        if (depth := depth + {"[": 1, "]": -1}.get(term[at], 0)) == 0:
            return at
    raise ProblemError(f"{term!r:.200} opens a square bracket that it does not close. Add the ].")


def _with_stand_ins(model: Structure, meanings: Mapping[str, Potential]) -> Structure:
    states = {name: model.states[meant.variable] for name, meant in meanings.items() if meant.variable in model.states}
    numbers = [name for name, meant in meanings.items() if meant.variable not in model.states]
    numbers += [name for name in states if meanings[name].variable in model.vocabulary.numbers]
    vocabulary = Vocabulary([*model.vocabulary.numbers, *numbers], {**model.states, **states})
    return replace(model, vocabulary=vocabulary, ids={**model.ids, **dict.fromkeys(meanings, -1)})


def _meaning(model: Structure, potential: Potential) -> Bound:
    if objective := model.totals().get(potential.variable):
        payoffs: list[Bound] = [Potential(payoff.name, potential.settings) for payoff in model.utilities(objective)]
        return reduce(lambda total, payoff: Call("+", (total, payoff)), payoffs) if payoffs else 0.0
    return potential if potential.variable in model.variables else potential.variable


def settings_in(model: Structure, text: str, depth: int = 0) -> dict[str, Setting]:
    """Read `a=yes, price=10, m=m[a=no]`. The last may be written `m[a=no]` alone."""
    if not text.strip():
        raise ProblemError("the brackets set nothing. Write a variable and a state in them, as in a=yes.")
    settings: dict[str, Setting] = {}
    for term in terms(text):
        left, _, right = term.partition("=")
        left, right = (left.partition("[")[0], term) if "[" in left else (left, right.removeprefix("="))
        name = named(model, left)
        if name not in model.variables or not right.strip():
            raise ProblemError(f"cannot set {term!r:.200}. Write a variable and its state or value, as in a=yes.")
        setting = _setting(model, name, term, right, depth)
        if settings.setdefault(name, setting) != setting:
            raise Contradiction(f"the query sets {name} in two different ways at once. Keep one.")
    return settings


def _setting(model: Structure, name: str, term: str, value: str, depth: int) -> Setting:
    if not is_counterfactual(value) and (test := as_state(model, term)):
        return test.state
    # The variable itself may stand here, even if its states carry no numbers.
    vocabulary = Vocabulary([*model.vocabulary.numbers, name], model.states)
    formula = bound_across_worlds(replace(model, vocabulary=vocabulary), value, depth)
    if isinstance(formula, Potential) and formula.variable == name:
        return formula
    if name in model.states:
        raise ProblemError(f"cannot set {term!r:.200}. Give {name} one of {listed(model.states[name], 'or')}.")
    return Amount(formula)


def conditions_in(
    model: Structure, conditions: Sequence[str], *, decisions_are_set: bool = True
) -> tuple[dict[str, Setting], tuple[Bound, ...]]:
    """What the terms after a query's bar set, and what they observe in the world so made."""
    interventions = [match[1] for condition in conditions if (match := _DO.fullmatch(condition))]
    settings = settings_in(model, ", ".join(interventions)) if interventions else {}
    observed = []
    for condition in conditions:
        for test in () if _DO.fullmatch(condition) else _conjuncts(condition_in(model, condition)):
            if not (decisions_are_set and isinstance(test, InState) and test.variable in model.knows):
                observed.append(test)
            elif settings.setdefault(str(test.variable), test.state) != test.state:
                raise Contradiction(f"the query gives {test.variable} two different states. Keep one.")
    return settings, tuple(under(test, settings) for test in observed)


def condition_in(model: Structure, term: str) -> Bound:
    condition = bound_across_worlds(model, term)
    if not is_a_condition(condition):
        raise ProblemError(f"{term!r:.200} is not a condition. Write one such as a=yes or cost > 100.")
    return condition


def is_a_condition(formula: Bound) -> bool:
    operators = ("==", "!=", "<", "<=", ">", ">=", "and", "or", "not")
    return isinstance(formula, InState) or (isinstance(formula, Call) and formula.operator in operators)


def _conjuncts(condition: Bound) -> list[Bound]:
    if isinstance(condition, Call) and condition.operator == "and":
        return [inner for operand in condition.operands for inner in _conjuncts(operand)]
    return [condition]


def across_worlds_in_words(model: Structure, formula: Bound) -> str:
    """As in "blind would be yes if treated were no"."""
    worlds = {tuple(potential.settings.items()) for potential in potentials_in([formula])}
    shared = dict(worlds.pop()) if len(worlds) == 1 else None

    def name(leaf: str) -> str:
        if not isinstance(leaf, Potential):
            return leaf.replace("_", " ")
        aside = f" (if {settings_in_words(model, leaf.settings)})" if leaf.settings and shared is None else ""
        return model.variables[leaf.variable].words + aside

    words = in_words(formula, name, lambda test: model.states[getattr(test.variable, "variable", "")][test.state])
    return f"{words.replace(' is ', ' would be ')} if {settings_in_words(model, shared)}" if shared else words


def settings_in_words(model: Structure, settings: Mapping[str, Setting]) -> str:
    def value(name: str, setting: Setting) -> str:
        if isinstance(setting, Potential):
            return (
                f"as with {settings_in_words(model, setting.settings)}".replace(" were ", " ")
                if setting.settings
                else "as it is"
            )
        return (
            across_worlds_in_words(model, setting.formula)
            if isinstance(setting, Amount)
            else model.states[name][setting]
        )

    return listed(f"{model.variables[name].words} were {value(name, setting)}" for name, setting in settings.items())

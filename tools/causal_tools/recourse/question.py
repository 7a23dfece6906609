"""What `recourse` and `nearest` are asked, and what that means in a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from causal_tools.equations.abduction import abduce, estimate, solving
from causal_tools.equations.prediction import settled
from causal_tools.errors import ProblemError, unknown
from causal_tools.language.arguments import split, terms
from causal_tools.language.arrows import items
from causal_tools.language.binding import Bound, Call, InState, Vocabulary, bind, parts
from causal_tools.language.distributions import FAMILIES, Draws
from causal_tools.language.evaluation import evaluate
from causal_tools.network.conditions import named
from causal_tools.network.potentials import Average, Potential, all_of, condition_in, potentials_in
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.tool import Batch

_OPTION = re.compile(r"(change|fixed|limits|cost)\s*=\s*([\[{].*)|(at_least)\s*=\s*(.+)", re.DOTALL)
_LIST = re.compile(r"(\w+)\s*=\s*\[.*", re.DOTALL)
_OPTIONS = ("change", "fixed", "limits", "cost", "at_least")


class Wish(Spec):
    goal: tuple[str, ...]
    given: tuple[str, ...] = ()
    change: tuple[str, ...] | None = None
    fixed: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    cost: tuple[str, ...] = ()
    at_least: str | None = None
    effects_follow: bool = True  # False holds the other features as they are.


@dataclass(frozen=True)
class Feature:
    name: str
    cost: float  # Of one unit, or of a change of state.
    states: int  # How many it can be set to. 0 for a number.


@dataclass(frozen=True)
class Task:
    problem: Problem
    inputs: Batch  # Values that stand in for the problem's own: one for each.
    draws: Draws
    goal: Bound
    given: tuple[Bound, ...]
    features: tuple[Feature, ...]  # Those that may be acted on, causes first.
    observed: tuple[str, ...]  # The goal's observed causes, whether or not they may be acted on.
    now: Mapping[str, float | None]  # For both: the number or the state's position, if the evidence fixes it.
    fixed: tuple[str, ...]
    limits: tuple[Bound, ...]
    at_least: float
    effects_follow: bool

    @property
    def model(self) -> Structure:
        return structure(self.problem)


def parse_wish(arguments: str, *, effects_follow: bool) -> Wish:
    sides = split(arguments, "|")
    if len(sides) > 2:
        raise ProblemError(f"cannot read {arguments!r:.200}. Use at most one |.")
    options: dict[str, str] = {}
    goal: list[str] = []
    given: list[str] = []
    for side, conditions in zip(sides, (goal, given), strict=False):
        for term in terms(side):
            if option := _OPTION.fullmatch(term):
                name, text = filter(None, option.groups())
                if options.setdefault(name, text) != text:
                    raise ProblemError(f"{name} is given twice. Keep one.")
            elif stray := _LIST.fullmatch(term):
                raise ProblemError(unknown("option", stray[1], _OPTIONS))
            else:
                conditions.append(term)
    if not goal:
        raise ProblemError("there is no goal. Write what should come about, then a | and what is so now.")
    lists = {name: items(text) for name, text in options.items() if name != "at_least"}
    return Wish(
        goal=tuple(goal), given=tuple(given), at_least=options.get("at_least"), effects_follow=effects_follow, **lists
    )


def conditions_of(model: Structure, texts: tuple[str, ...]) -> tuple[Bound, ...]:
    for text in texts:
        if re.match(r"do\s*\(", text):
            raise ProblemError(f"{text!r:.200} sets a variable. Say only what is so; the tool finds what to set.")
        if (name := text.partition("=")[0].strip()) in _OPTIONS and name not in model.ids:
            raise ProblemError(f"got {text!r:.200}. Put the items in brackets, as in {name}=[...].")
    conditions = tuple(condition_in(model, text) for text in texts)
    if any(potential.settings for potential in potentials_in(conditions)):
        raise ProblemError("a variable has settings in brackets. Name it alone; the tool finds what to set.")
    return conditions


def observed_causes(model: Structure, wish: Wish) -> list[str]:
    aims = {potential.variable for potential in potentials_in(conditions_of(model, wish.goal))}
    seen = {name for test in conditions_of(model, wish.given) for name in _pinned(test)}
    causes = seen & model.ancestors(aims) - aims
    return [name for name in model.variables if name in causes]


def _pinned(test: Bound) -> set[str]:
    match test:
        case InState(variable):
            return {str(variable)}
        case Call("and", tests):
            return {name for inner in tests for name in _pinned(inner)}
        case Call("==", sides) if len(leaves := potentials_in(sides)) == 1 and leaves[0] in sides:
            return {leaves[0].variable}
    return set()


def changeable(model: Structure, wish: Wish) -> list[str]:
    fixed = {_variable(model, text) for text in wish.fixed}
    if wish.change is None:
        names = {name for name in observed_causes(model, wish) if not getattr(model.variables[name], "hidden", False)}
    else:
        names = {_variable(model, text) for text in wish.change}
        for name in sorted(names & fixed):
            raise ProblemError(f"{name} is in both change and fixed. Keep it in one.")
    if not names - fixed:
        raise ProblemError(
            "there is nothing to change. After the |, give the present value of a cause of the goal that is not fixed, "
            "or list some in change=[...]."
        )
    return [name for name in model.variables if name in names - fixed]


def _variable(model: Structure, text: str) -> str:
    if (name := named(model, text)) not in model.variables:
        raise ProblemError(f"{name} is an input. Add a quantity with that value, and name it here.")
    return name


def task_of(problem: Problem, wish: Wish, inputs: Batch, draws: Draws) -> Task:
    model = structure(problem)
    given, names, observed = conditions_of(model, wish.given), changeable(model, wish), observed_causes(model, wish)
    if not inputs:
        estimate(problem, Average((0.0,), given), {}, draws)  # Raises if the evidence is impossible.
    now = values_of(problem, [Potential(name) for name in (*names, *observed)], given, inputs, draws)
    for name in names:
        if name in model.states and now[name] is None:
            raise ProblemError(f"{name} may be changed, but its present state is not known. Give it after the |.")
    costs = costs_of(problem, wish, inputs)
    at_least = _number(problem, wish.at_least or "1", inputs, "at_least")
    if not 0 < at_least <= 1:
        raise ProblemError(f"got at_least={at_least:g}. Write a chance above 0 and at most 1, such as 90%.")
    sizes = {
        name: len(model.states[name]) - bool(getattr(model.variables[name], "only_if", None))
        for name in names
        if name in model.states
    }
    return Task(
        problem=problem,
        inputs=inputs,
        draws=draws,
        goal=all_of(conditions_of(model, wish.goal)),
        given=given,
        features=tuple(Feature(name, costs.get(name, 1), sizes.get(name, 0)) for name in names),
        observed=tuple(observed),
        now=now,
        fixed=tuple(_variable(model, text) for text in wish.fixed),
        limits=conditions_of(model, wish.limits),
        at_least=at_least,
        effects_follow=wish.effects_follow,
    )


def values_of(
    problem: Problem, potentials: list[Potential], given: tuple[Bound, ...], inputs: Batch, draws: Draws
) -> dict[str, float | None]:
    """The number or the state's position of each variable, or None if the evidence leaves it uncertain."""
    states = structure(problem).states
    asked = tuple(InState(leaf, 0) if leaf.variable in states else leaf for leaf in potentials)
    with solving():
        found = abduce(problem, Average(asked, given), inputs, draws)
        forms = {leaf.variable: found.belief.value(found.circuit.value(leaf)) for leaf in potentials}
        return {name: settled(found.belief, form) for name, form in forms.items()}


def costs_of(problem: Problem, wish: Wish, inputs: Batch) -> dict[str, float]:
    model, costs = structure(problem), dict[str, float]()
    for item in wish.cost:
        if not (sides := re.fullmatch(r"(`[^`]+`|[^:=]+)\s*[:=](.+)", item, re.DOTALL)):
            raise ProblemError(f"cannot read the cost {item!r:.200}. Write a variable and a number, as in salary: 2.")
        name = _variable(model, sides[1])
        if name in costs:
            raise ProblemError(f"{name} has two costs. Keep one.")
        costs[name] = _number(problem, sides[2], inputs, f"the cost of {name}")
        if not 0 < costs[name] < np.inf:
            raise ProblemError(f"the cost of {name} is {costs[name]:g}. Give a number above 0, however small.")
    return costs


def _number(problem: Problem, text: str, inputs: Batch, place: str) -> float:
    """An input with a range counts at its mean."""
    values = {given.name: np.asarray(inputs.get(given.name, given.central), float) for given in problem.inputs}
    formula = bind(text.strip(), Vocabulary(values, {}), place)
    if any(isinstance(part, Call) and part.operator in FAMILIES for part in parts(formula)):
        raise ProblemError(f"{place}: a random draw cannot stand here. Write a number or an input.")
    return float(evaluate(formula, lambda name: values[str(name)]).item())

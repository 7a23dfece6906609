"""Read `x=a vs b -> y=good | z=old`: what is set against what, the outcome that is measured, and among whom."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from causal_tools.errors import ProblemError
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.binding import Bound, Call, InState
from causal_tools.network.beliefs import unit_of
from causal_tools.network.conditions import matching, named
from causal_tools.network.potentials import (
    Amount,
    Average,
    Potential,
    Setting,
    across_worlds_in_words,
    bound_across_worlds,
    conditions_in,
    is_a_condition,
    negative,
    potentials_in,
    settings_in,
    under,
)
from causal_tools.network.structure import Structure, state_values
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import listed

_VERSUS = re.compile(r"\s+(?:vs\.?|versus)\s+")


@dataclass(frozen=True)
class Outcome:
    formula: Bound
    words: str  # "the chance that recovery is yes", or "average pay".
    unit: str | None
    variables: tuple[str, ...]


@dataclass(frozen=True)
class Population:
    settings: Mapping[str, Setting]
    given: tuple[Bound, ...]
    words: str  # Ready to follow other words.

    def mean(self, *summands: Bound) -> Average:
        return Average(tuple(under(summand, self.settings) for summand in summands), self.given)


@dataclass(frozen=True)
class Contrast:
    treated: Mapping[str, Setting]
    control: Mapping[str, Setting]
    labels: tuple[str, str]
    words: str  # "treatment being open rather than needle".
    outcome: Outcome
    population: Population

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(self.treated)

    def arm(self, settings: Mapping[str, Setting]) -> Bound:
        return under(self.outcome.formula, settings)

    def change(self, after: Mapping[str, Setting], before: Mapping[str, Setting]) -> Average:
        return self.population.mean(self.arm(after), negative(self.arm(before)))


def population_of(model: Structure, conditions: tuple[str, ...]) -> Population:
    settings, given = conditions_in(model, conditions)
    seen = listed(across_worlds_in_words(model, test) for test in conditions_in(model, _observations(conditions))[1])
    set_ = listed(f"{model.variables[name].words} is set to {_label(model, name, to)}" for name, to in settings.items())
    return Population(settings, given, f", given that {listed(filter(None, [set_, seen]))}" * bool(set_ or seen))


def _observations(conditions: tuple[str, ...]) -> list[str]:
    return [condition for condition in conditions if not re.match(r"do\s*\(", condition)]


def _usual_state(model: Structure, name: str) -> int:
    """Of two states, the one that is meant when none is named: yes, the higher number, or else the first."""
    values = state_values(model.variables[name]) or ()  # type: ignore[arg-type]
    numbers = [model.bound(value, name) for value in values]
    return int(
        len(numbers) == 2
        and isinstance(numbers[0], float)
        and isinstance(numbers[1], float)
        and numbers[1] > numbers[0]
    )


def outcome_of(model: Structure, terms: tuple[str, ...]) -> Outcome:
    if len(terms) != 1:
        raise ProblemError(f"got {len(terms)} outcomes. Ask about one, or join conditions with 'and'.")
    name = matching(unquoted(terms[0]), model.states)
    values = name and sorted(state_values(model.variables[name]) or ())  # type: ignore[arg-type]
    formula: Bound
    if name and len(model.states[name]) == 2 and values in ([], ["0", "1"]):
        formula = InState(Potential(name), _usual_state(model, name))
    elif name and not values:
        raise ProblemError(f"say which state of {name} counts, as in {name}={model.states[name][0]}.")
    else:
        formula = bound_across_worlds(model, terms[0])
    variables = tuple(dict.fromkeys(potential.variable for potential in potentials_in([formula])))
    if not variables:
        raise ProblemError(f"{terms[0]!r:.200} is no outcome: it names no variable.")
    if is_a_condition(formula):
        return Outcome(formula, f"the chance that {across_worlds_in_words(model, formula)}", PROBABILITY, variables)
    total = matching(unquoted(terms[0]), model.totals())
    return Outcome(
        formula, f"average {total or across_worlds_in_words(model, formula)}", unit_of(model, terms[0]), variables
    )


def _one_more(name: str) -> Amount:
    return Amount(Call("+", (Potential(name), 1.0)))


def _label(model: Structure, name: str, setting: Setting) -> str:
    if isinstance(setting, int):
        return model.states[name][setting]
    if setting in (Amount(Potential(name)), _one_more(name)):
        return "1 higher" if setting == _one_more(name) else "as it is"
    return across_worlds_in_words(model, setting.formula if isinstance(setting, Amount) else setting)


def _sides(model: Structure, term: str) -> tuple[str, Setting, Setting]:
    left, _, right = term.partition("=")
    name = named(model, left)
    if name not in model.variables:
        raise ProblemError(f"{name} is an input. Ask about a variable, or see the input's flip points.")
    written = [settings_in(model, f"{left}={side}")[name] for side in _VERSUS.split(right.removeprefix("=")) if right]
    if len(written) == 2 and written[0] != written[1]:
        return name, written[0], written[1]
    if name not in model.states and len(written) < 2:
        return name, written[0] if written else _one_more(name), Amount(Potential(name))
    if len(written) < 2 and len(states := model.states[name]) == 2:
        treated = written[0] if written and isinstance(written[0], int) else _usual_state(model, name)
        return name, treated, 1 - treated
    states = model.states.get(name, ("2", "1"))
    raise ProblemError(f"say which two states of {name} to compare, as in {name}={states[0]} vs {states[-1]}.")


def contrast_of(model: Structure, question: ArrowQuestion) -> Contrast:
    sides = [_sides(model, term) for term in question.causes]
    outcome, population = outcome_of(model, question.outcomes), population_of(model, question.given)
    if len({name for name, _, _ in sides}) < len(sides):
        raise ProblemError("a cause is named twice. Name it once, as in x=new vs old.")
    for name, _, _ in sides:
        if outcome.variables == (name,) or name in population.settings:
            raise ProblemError(f"{name} is the cause, so it cannot be the outcome, or be set after the |, as well.")
    treated = [_label(model, name, to) for name, to, _ in sides]
    control = [_label(model, name, to) for name, _, to in sides]
    words = listed(
        f"{model.variables[side[0]].words} being {one}{f' rather than {other}' * (one != '1 higher')}"
        for side, one, other in zip(sides, treated, control, strict=True)
    )
    return Contrast(
        treated={name: to for name, to, _ in sides},
        control={name: to for name, _, to in sides},
        labels=(listed(treated), listed(control)),
        words=words,
        outcome=outcome,
        population=population,
    )

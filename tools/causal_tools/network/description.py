"""A network in words, for its author to check, and the facts that its disclosures need."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_tools.language.binding import Vocabulary, bind
from causal_tools.language.phrasing import in_words
from causal_tools.network.conditions import given_in_words
from causal_tools.network.setting import overall_objective
from causal_tools.network.spec import (
    REST,
    Chance,
    Decision,
    ExponentialUtility,
    Quantity,
    State,
    Utility,
    UtilityFunction,
    WorstTail,
)
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Arrow, Facts, Graph, Node
from causal_tools.wording import capitalised, input_value, listed, percent, quoted

_MAX_VARIABLES = 30
_MAX_ROWS = 8


@dataclass(frozen=True)
class _Speaker:
    """Puts formulas into words, with each input's value in its place."""

    model: Structure
    values: dict[str, str]

    def name(self, name: str) -> str:
        return self.values.get(name) or (self.model.variables[name].words if name in self.model.variables else name)

    def __call__(self, formula: str) -> str:
        bound = self.model.formulas.get(formula)
        if bound is None:  # A weight or a risk attitude, where x is the total payoff.
            bound = bind(formula, Vocabulary([*self.model.vocabulary.numbers, "x"], self.model.states), "preferences")
        return in_words(bound, self.name, lambda test: quoted(self.model.states[test.variable][test.state]))

    def chance(self, formula: str) -> str:
        if formula == REST:
            return "the rest"
        value = self.model.formulas[formula]
        return percent(value) if isinstance(value, float) else self(formula)

    def state(self, state: State) -> str:
        value = f" = {self(state.value)}" if state.value and state.value != state.name else ""
        condition = getattr(state, "only_if", None)
        return quoted(state.name) + value + (f" (only if {self(condition)})" if condition else "")


def _speaker(problem: Problem) -> _Speaker:
    values = {given.name: f"[{given.words}]" if given.is_missing else input_value(given) for given in problem.inputs}
    spans = {given.name: f"({values[given.name]})" for given in problem.inputs if given.distribution}
    return _Speaker(structure(problem), {**values, **spans})


def describe(problem: Problem) -> tuple[str, ...]:
    say, variables = _speaker(problem), problem.model.variables
    sentences = [capitalised(_sentence(say, variable)) for variable in variables[:_MAX_VARIABLES]]
    if len(variables) > _MAX_VARIABLES:
        sentences.append(f"There are {len(variables) - _MAX_VARIABLES} more variables.")
    if any(isinstance(variable, Utility) for variable in variables):
        sentences.append(_preferences(say))
    return tuple(sentences)


def _sentence(say: _Speaker, variable: Chance | Decision | Quantity | Utility) -> str:
    if isinstance(variable, Quantity | Utility):
        cases = [(case.when, say(case.value)) for case in variable.cases]
        return f"{variable.words} is {_guarded(say, cases)}."
    when = f"if {say(variable.only_if)}, " if variable.only_if else ""
    if isinstance(variable, Decision):
        sees = [say.name(name) for name in variable.sees]
        knowing = (
            f", knowing {'only ' * variable.forgets}{listed(sees)}" if sees else ", knowing nothing" * variable.forgets
        )
        return f"{when}you choose {listed(map(say.state, variable.options), 'or')} for {variable.words}{knowing}."
    rows = [
        (row.when, ", ".join(f"{quoted(entry.state)} {say.chance(entry.p)}" for entry in row.chances))
        for row in variable.table[: _MAX_ROWS + 1]
    ]
    carrying = [say.state(state) for state in variable.states if state.value and state.value != state.name]
    return f"{when}{variable.words} is {_guarded(say, rows)}." + (f" In sums, {listed(carrying)}." if carrying else "")


def _guarded(say: _Speaker, rows: Sequence[tuple[str | None, str]]) -> str:
    if len(rows) > _MAX_ROWS:
        return "given by a table of many rows"
    return "; ".join(
        f"{words} if {say(when)}" if when else words + " otherwise" * (len(rows) > 1) for when, words in rows
    )


def _preferences(say: _Speaker) -> str:
    aims = []
    for objective in say.model.objectives:
        parts = [payoff.words for payoff in say.model.utilities(objective)]
        aim = f"{objective.goal} {objective.name}" + (f" in {objective.unit}" if objective.unit else "")
        aim += f" (the sum of {listed(parts)})" if len(parts) > 1 else ""
        aims.append(aim + (f" with weight {say(objective.weight)}" if objective.weight else ""))
    return f"The aim is to {listed(aims)}."


def worth_in_words(problem: Problem) -> str:
    """What plans are ranked by."""
    name, risk = overall_objective(structure(problem)).name, problem.model.risk
    if isinstance(risk, WorstTail):
        return f"average {name} in the worst {_speaker(problem)(risk.tail)} of cases"
    return f"expected {name.removeprefix('expected ')}" if risk is None else f"certainty-equivalent {name}"


def _risk(say: _Speaker) -> str:
    match say.model.network.risk:
        case UtilityFunction(formula=formula):
            attitude = f"Utility {say(formula)} of the total x"
        case ExponentialUtility(tolerance=tolerance):
            attitude = f"Exponential utility with a risk tolerance of {say(tolerance)}"
        case WorstTail(tail=tail):
            attitude = f"Plans are judged by the average of their worst {say(tail)} of outcomes (CVaR)"
        case None:
            attitude = "Risk neutral"
    return f"{attitude}. No safety constraint was set."


def model_facts(problem: Problem, given: Sequence[str]) -> Facts:
    model = structure(problem)
    links = [
        f"{variable.words} depends on {listed(model.variables[parent].words for parent in sorted(model.parents[name]))}"
        for name, variable in model.variables.items()
        if model.parents[name] and not isinstance(variable, Decision)
    ]
    more = f"; and {len(links) - _MAX_ROWS} more" if len(links) > _MAX_ROWS else ""
    arrows = f"{capitalised('; '.join(links[:_MAX_ROWS]))}{more}. " if links else ""
    return Facts(
        causal_model=f"{arrows}Variables are otherwise taken as independent, with no hidden common cause.",
        scope=f"Holds for the model's states and numbers as they stand{given_in_words(model, given)}.",
    )


def decision_facts(problem: Problem, given: Sequence[str]) -> Facts:
    say, facts = _speaker(problem), model_facts(problem, given)
    model = say.model
    choices = [capitalised(_sentence(say, model.variables[name])) for name in list(model.knows)[:_MAX_ROWS]]
    if len(model.knows) > 1:
        order = listed(model.variables[name].words for name in model.knows)
        forgetful = any(getattr(model.variables[name], "forgets", False) for name in model.knows)
        memory = (
            "those marked to forget know only what they see" if forgetful else "each remembers all that came before"
        )
        choices.append(f"The order is {order}; {memory}.")
    controlled = {name for name in model.variables if not model.ancestors([name]).isdisjoint(model.knows)}
    beyond = [v.words for name, v in model.variables.items() if isinstance(v, Chance) and name not in controlled]
    reach = f" No option changes {listed(beyond)}." if beyond else ""
    return facts.model_copy(
        update={
            "choices": " ".join(choices) or None,
            "preferences": f"{_preferences(say)} No discounting or horizon is added to the amounts.",
            "risk": _risk(say),
            "scope": f"{facts.scope} Options that are not listed were not considered.{reach}",
        }
    )


def draw(problem: Problem) -> Graph:
    model = structure(problem)
    return Graph(
        title="The model",
        nodes=tuple(Node(name=name, label=v.words, role=v.kind) for name, v in model.variables.items()),
        arrows=tuple(
            Arrow(source=parent, target=name, informs=name in model.knows)
            for name in model.variables
            for parent in sorted(model.parents[name])
        ),
    )

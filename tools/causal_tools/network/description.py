"""A network in words, for its author to check, and the facts that its disclosures need."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_tools.language.arrows import Link
from causal_tools.language.binding import Bound, Vocabulary, as_assignment, bind
from causal_tools.language.phrasing import in_words
from causal_tools.network.conditions import given_in_words
from causal_tools.network.facts import COMPLETE, assumptions_of, statement_in_words, statements_of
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
from causal_tools.spec.findings import Arrow, Facts, Finding, Graph, Node
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, input_value, listed, number, percent, quoted

_MAX_VARIABLES = 30
_MAX_ROWS = 24
_MAX_CLAUSES = 8
_GUESS = " (a guess)"


@dataclass(frozen=True)
class _Speaker:
    """Puts formulas into words, with each input's value in its place."""

    model: Structure
    values: dict[str, str]

    def name(self, name: str) -> str:
        return self.values.get(name) or (self.model.variables[name].words if name in self.model.variables else name)

    def bound(self, formula: str) -> Bound:
        if formula in self.model.formulas:
            return self.model.formulas[formula]
        # A weight or a risk attitude, where x is the total payoff.
        return bind(formula, Vocabulary([*self.model.vocabulary.numbers, "x"], self.model.states), "preferences")

    def __call__(self, formula: str) -> str:
        bound = self.bound(formula)
        return in_words(bound, self.name, lambda test: quoted(self.model.states[test.variable][test.state]))

    def chance(self, formula: str) -> str:
        if formula == REST:
            return "the rest"
        value = self.bound(formula)
        return percent(value) if isinstance(value, float) else self(formula)

    def state(self, state: State) -> str:
        value = f" = {self(state.value)}" if state.value and state.value != state.name else ""
        condition = getattr(state, "only_if", None)
        return quoted(state.name) + value + (f" (only if {self(condition)})" if condition else "")


def _speaker(problem: Problem) -> _Speaker:
    values = {given.name: f"[{given.words}]" if given.is_missing else input_value(given) for given in problem.inputs}
    spans = {given.name: f"({values[given.name]})" for given in problem.inputs if given.distribution}
    negatives = {name: f"({text})" for name, text in values.items() if text.startswith("-")}
    return _Speaker(structure(problem), {**values, **negatives, **spans})


def describe(problem: Problem) -> tuple[str, ...]:
    say, variables = _speaker(problem), problem.model.variables
    shown = variables[:_MAX_VARIABLES]
    roots = [variable for variable in shown if _is_a_bare_root(say.model, variable)]
    together = roots if len(roots) > 1 else []
    names = listed(map(_with_whether_measured, together), most=_MAX_VARIABLES)
    sentences = [f"{capitalised(names)} have no cause in the model."] * bool(together)
    sentences += [capitalised(_sentence(say, variable)) for variable in shown if variable not in together]
    if len(variables) > _MAX_VARIABLES:
        sentences.append(f"There are {len(variables) - _MAX_VARIABLES} more variables.")
    sentences += _claims(problem, say)
    if any(isinstance(variable, Utility) for variable in variables):
        sentences.append(_preferences(say))
    if problem.model.risk:
        sentences.append(_attitude(say))
    return tuple(sentences)


def _is_a_bare_root(model: Structure, variable: Chance | Decision | Quantity | Utility) -> bool:
    name = variable.name
    return isinstance(variable, Chance | Quantity) and not (model.has_a_mechanism(name) or model.parents[name])


def _with_whether_measured(variable: Chance | Decision | Quantity | Utility) -> str:
    return variable.words + " (not measured)" * getattr(variable, "hidden", False)


def _claims(problem: Problem, say: _Speaker) -> list[str]:
    """The hidden causes, assumptions and facts."""
    model, facts = say.model, problem.model.facts
    sentences = [
        f"Something unmeasured drives both {say.name(link.source)} and {say.name(link.target)}"
        f"{_GUESS * model.links[link].is_a_guess}."
        for link in model.hidden_causes[:_MAX_VARIABLES]
    ]
    sentences += [f"{capitalised(said.words)}{_GUESS * said.claim.is_a_guess}." for said in assumptions_of(problem)]
    sentences += [
        f"The {statement_in_words(model, said)} is {(say.chance if said.kind == 'chance' else say)(fact.value)}."
        for fact, said in zip(facts[:_MAX_ROWS], statements_of(problem), strict=False)
    ]
    return sentences + [f"There are {len(facts) - _MAX_ROWS} more facts."] * (len(facts) > _MAX_ROWS)


def _causes(say: _Speaker, variable: Chance | Quantity) -> str:
    """For a variable with no mechanism."""
    model, name = say.model, variable.name
    guessed = {
        link.source
        for link, claim in model.links.items()
        if link.target == name and claim.is_a_guess and not link.is_hidden_cause
    }
    causes = listed(say.name(parent) + _GUESS * (parent in guessed) for parent in sorted(model.parents[name]))
    origin = f"depends on {causes}" if causes else "has no cause in the model"
    return f"{_with_whether_measured(variable)} {origin}."


def _sentence(say: _Speaker, variable: Chance | Decision | Quantity | Utility) -> str:
    if isinstance(variable, Chance | Quantity) and not say.model.has_a_mechanism(variable.name):
        return _causes(say, variable)
    if isinstance(variable, Chance) and variable.holds_if:
        return f"{variable.words} is {quoted(variable.states[0].name)} exactly when {say(variable.holds_if)}."
    if isinstance(variable, Quantity | Utility):
        cases = [(case.when, say(case.value)) for case in variable.cases]
        return f"{variable.words}{_guarded(say, cases)}."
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
    return f"{when}{variable.words}{_guarded(say, rows)}." + (f" In sums, {listed(carrying)}." if carrying else "")


def _guarded(say: _Speaker, rows: Sequence[tuple[str | None, str]]) -> str:
    """Ready to follow the variable's name."""
    if len(rows) > _MAX_ROWS:
        return f" is given by a table of over {_MAX_ROWS} rows"
    if len(rows) == 1 and rows[0][0] is None:
        return f" is {rows[0][1]}"
    # Rows that fix the same variables exclude each other. Any others apply only if those before them do not.
    fixed = [as_assignment(say.model.formulas[when]) for when, _ in rows if when]
    overlap = not all(states and states.keys() == (fixed[0] or {}).keys() for states in fixed)
    return ": " + "; ".join(
        f"{'else ' * (overlap and at > 0)}if {say(when)}, {words}" if when else f"otherwise {words}"
        for at, (when, words) in enumerate(rows)
    )


def _preferences(say: _Speaker) -> str:
    aims = []
    for objective in say.model.objectives:
        parts = [payoff.words for payoff in say.model.utilities(objective)]
        aim = f"{objective.goal} {objective.name}" + (
            f" in {objective.unit}" if objective.unit not in (None, PROBABILITY) else ""
        )
        aim += f" (the sum of {listed(parts)})" if len(parts) > 1 else ""
        aims.append(aim + (f" with weight {say(objective.weight)}" if objective.weight else ""))
    return f"The aim is to {listed(aims)}."


def worth_in_words(problem: Problem) -> str:
    """What plans are ranked by."""
    name, risk = overall_objective(structure(problem)).name, problem.model.risk
    if isinstance(risk, WorstTail):
        return f"average {name} in the worst {_speaker(problem).chance(risk.tail)} of cases"
    return f"expected {name.removeprefix('expected ')}" if risk is None else f"certainty-equivalent {name}"


def _attitude(say: _Speaker) -> str:
    match say.model.network.risk:
        case UtilityFunction(formula=formula):
            attitude = f"A total of x has the utility {say(formula)}"
        case ExponentialUtility(tolerance=tolerance):
            attitude = f"Utility is exponential, with a risk tolerance of {say(tolerance)}"
        case WorstTail(tail=tail):
            attitude = f"Plans are judged by the average of their worst {say.chance(tail)} of outcomes (CVaR)"
        case None:
            attitude = "Risk neutral"
    return f"{attitude}."


def with_error(finding: Finding) -> str:
    """The value, and its sampling error if it has any."""
    value, error = finding.value or 0.0, finding.guarantee.error or 0.0
    margin = f" (± {amount(float(f'{error:.2g}'), finding.unit)})" if error > 1e-9 * abs(value) else ""
    return amount(value, finding.unit) + margin


def difference(gap: float, unit: str | None) -> str:
    """75% is 20 points above 55%, and not 20% more."""
    return f"{number(100 * gap, 3)} percentage points" if unit in (PROBABILITY, "%") else amount(gap, unit)


def model_facts(problem: Problem, given: Sequence[str]) -> Facts:
    model = structure(problem)
    links = [
        f"{variable.words} depends on {listed(model.variables[parent].words for parent in sorted(model.parents[name]))}"
        for name, variable in model.variables.items()
        if model.parents[name] and not isinstance(variable, Decision)
    ]
    more = f"; and {len(links) - _MAX_CLAUSES} more" if len(links) > _MAX_CLAUSES else ""
    arrows = f"{capitalised('; '.join(links[:_MAX_CLAUSES]))}{more}. " if links else ""
    words = {name: variable.words for name, variable in model.variables.items()}
    pairs = [f"{words[link.source]} with {words[link.target]}" for link in model.hidden_causes]
    hidden = [variable.words for variable in model.variables.values() if getattr(variable, "hidden", False)]
    assumed = [said.words for said in assumptions_of(problem) if said.kind != COMPLETE]
    return Facts(
        causal_model=arrows
        + f"Hidden common causes join {listed(pairs)}. " * bool(pairs)
        + f"Not measured: {listed(hidden)}. " * bool(hidden)
        + f"It is assumed that {listed(assumed, 'and that')}. " * bool(assumed)
        + "Variables are otherwise taken as independent, with no hidden common cause.",
        scope=f"Holds for the model's states and numbers as they stand{given_in_words(model, given)}.",
    )


def decision_facts(problem: Problem, given: Sequence[str]) -> Facts:
    say, facts = _speaker(problem), model_facts(problem, given)
    model = say.model
    choices = [capitalised(_sentence(say, model.variables[name])) for name in list(model.knows)[:_MAX_CLAUSES]]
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
            "risk": f"{_attitude(say)} No safety constraint was set.",
            "scope": f"{facts.scope} Options that are not listed were not considered.{reach}",
        }
    )


def draw(problem: Problem) -> Graph:
    model = structure(problem)
    directed = [Link(parent, name) for name in model.variables for parent in sorted(model.parents[name])]
    return Graph(
        title="The model",
        nodes=tuple(
            Node(name=name, label=variable.words, role=variable.kind, hidden=getattr(variable, "hidden", False))
            for name, variable in model.variables.items()
        ),
        arrows=tuple(
            Arrow(
                source=link.source,
                target=link.target,
                informs=link.target in model.knows and not link.is_hidden_cause,
                is_hidden_cause=link.is_hidden_cause,
                is_a_guess=link in model.links and model.links[link].is_a_guess,
            )
            for link in (*directed, *model.hidden_causes)
        ),
    )

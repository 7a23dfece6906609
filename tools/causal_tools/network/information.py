"""The tools `value_of` and `control_of`: the most that knowing, or setting, a variable is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np

from causal_tools.errors import Contradiction, ProblemError, TooLarge
from causal_tools.factors.elimination import ancestors
from causal_tools.language.arguments import one_subject_and_given, subject_and_given
from causal_tools.language.distributions import Array, Draws
from causal_tools.language.formula import state_is
from causal_tools.network.conditions import given_by, given_in_words, named
from causal_tools.network.description import decision_facts, with_error, worth_in_words
from causal_tools.network.options import require_a_decision
from causal_tools.network.purchases import buyers, conditions_on, tests_of
from causal_tools.network.risk import Plan, bisect
from causal_tools.network.setting import (
    Knowledge,
    Setting,
    guarantee_of,
    notes_of,
    overall_objective,
    setting_of,
    sign_of,
)
from causal_tools.network.spec import NOT_APPLICABLE, Chance
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import sampling_error, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Column, Figure, Finding, Table
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import amount, capitalised, listed, quoted

_MOST_PURCHASES = 256


class Information(Spec):
    variables: tuple[str, ...]
    given: tuple[str, ...] = ()


class Control(Spec):
    variable: str
    given: tuple[str, ...] = ()


class _LearnedTooLate(ProblemError):
    pass


@dataclass(frozen=True)
class Gain:
    value: Array
    setting: Setting
    better: Plan
    baseline: Plan
    caveats: tuple[str, ...] = ()
    beyond_tests: Array | None = None  # The gain over the best plan that may buy the model's own tests.


def _price(better: Setting, with_it: Plan, without: Plan) -> Array:
    """The fee at which one would as soon do without."""
    lead = with_it.worth - without.worth
    if (utility_after := better.attitude.utility_after) and (lead > better.noise).any():
        most = with_it.worth_of(np.array([np.inf])) - without.worth  # Past this, even the best outcome is no gain.
        fee = bisect(lambda fee: utility_after(with_it.diagram, fee) > without.solution.value, 0 * most, most)
        lead = np.where(lead > better.noise, fee, 0)
    return np.where(lead > better.noise, lead, 0.0)


def _greatest(gains: Sequence[Gain]) -> Gain:
    """The details are those of the first batch member's winner."""
    values = np.array(np.broadcast_arrays(*(gain.value for gain in gains)))
    return replace(gains[int(values[:, 0].argmax())], value=values.max(axis=0))


def gain_from_knowing(tables: Tables, question: Information) -> Gain:
    model = tables.structure
    require_a_decision(model)
    names = frozenset(named(model, text) for text in question.variables)
    forced = given_by(tables, question.given).forced
    decisions = [decision for decision in model.knows if model.ids[decision] not in forced]
    for decision in decisions:
        for name in sorted(names & conditions_on(model, decision)):
            raise ProblemError(
                f"{name} settles which options of {decision} are open, so it is always known. Ask about another."
            )
    seen = frozenset(name for name in names if any(name in model.knows[decision] for decision in decisions))
    tests = tests_of(model, names - seen, decisions) - names
    knowing = _informed(model, names - seen, decisions)
    informed = setting_of(tables, question.given, {d: known - tests for d, known in knowing.items()})
    blind = setting_of(tables, question.given, {d: known - names - tests for d, known in model.knows.items()})
    gain = _greatest([_gain_with(informed, blind, taken) for taken in _purchases(model, seen, decisions)])
    if not tests:
        return gain
    with_tests = setting_of(tables, question.given, knowing)
    beyond = _price(with_tests, with_tests.best_plan(), setting_of(tables, question.given).best_plan())
    return replace(gain, beyond_tests=beyond)


def _purchases(model: Structure, results: frozenset[str], decisions: Sequence[str]) -> list[dict[str, int]]:
    """Each way to take the decisions that buy these results; one empty way if they come free."""
    gates = [decision for decision in decisions if any(decision in buyers(model, result) for result in results)]
    options = [range(len(model.states[gate])) for gate in gates]
    if prod(map(len, options)) > _MOST_PURCHASES:
        raise TooLarge(f"there are over {_MOST_PURCHASES} ways to buy those results. Ask about fewer at a time.")
    return [dict(zip(gates, picks, strict=True)) for picks in product(*options)]


def _gain_with(informed: Setting, blind: Setting, taken: dict[str, int]) -> Gain:
    """A result that an option buys is valued with that option taken on both sides, so its price cancels out."""
    model = informed.tables.structure
    with_it, without = (
        side.best_plan_with({model.ids[d]: at for d, at in taken.items()}) for side in (informed, blind)
    )
    value = _price(informed, with_it, without)
    options = listed(
        f"{quoted(model.states[d][at])} for {model.variables[d].words.rstrip('?')}" for d, at in taken.items()
    )
    caveat = "That leaves aside what the model charges for it" + f", and supposes {options}" * bool(value[0] > 0)
    return Gain(value, informed, with_it, without, (f"{caveat}.",) * bool(taken))


def _informed(model: Structure, names: frozenset[str], decisions: Sequence[str]) -> Knowledge:
    """Each is learned as early as it can be: after the last decision that affects it."""
    knows = dict(model.knows)
    for name in names:
        causes = model.ancestors([name])
        start = max((at + 1 for at, decision in enumerate(decisions) if decision in causes), default=0)
        if not decisions:
            raise ProblemError("no decision is left open by what is given, so there is nothing to inform.")
        if start == len(decisions):
            raise _LearnedTooLate(
                f"{model.variables[name].words} comes about only after {model.variables[decisions[-1]].words} is "
                "decided, and the model does not say how it would have gone under the other options. To value "
                "foresight, model the cause that is already settled, and ask about that."
            )
        knows.update({decision: knows[decision] | {name} for decision in decisions[start:]})
    return knows


def _gain_from_setting(tables: Tables, question: Control) -> Gain:
    model = tables.structure
    name = named(model, question.variable)
    if not isinstance(model.variables.get(name), Chance):
        raise ProblemError(f"{name} is not a chance variable with states, so there is nothing to take control of.")
    if not any(map(model.utilities, model.objectives)):
        raise ProblemError("the model has no utility, so no state is better than another. Add the payoffs.")
    for factor in given_by(tables, question.given).evidence(tables):
        if model.ids[name] in ancestors(tables.chances, factor.scope):
            raise ProblemError(f"what is given shows how {name} turned out, so it is too late to set it. Give less.")
    as_it_is = setting_of(tables, question.given)
    baseline = as_it_is.best_plan()
    gains = [Gain(np.zeros(1), as_it_is, baseline, baseline)]
    for state in model.states[name]:
        if state != NOT_APPLICABLE:
            try:
                setting = setting_of(tables, (*question.given, f"do({state_is(name, state)})"))
            except Contradiction:  # The variable never arises.
                continue
            plan = setting.best_plan()
            caveat = f"The best state to fix it at is {quoted(state)}."
            gains.append(Gain(_price(setting, plan, baseline), setting, plan, baseline, (caveat,)))
    return _greatest(gains)


def _gain(tables: Tables, question: Information | Control) -> Gain:
    return (
        gain_from_knowing(tables, question)
        if isinstance(question, Information)
        else _gain_from_setting(tables, question)
    )


def _deed(model: Structure, question: Information | Control) -> str:
    names = [
        named(model, text)
        for text in (question.variables if isinstance(question, Information) else [question.variable])
    ]
    words = listed(quoted(model.variables[name].words if name in model.variables else name) for name in names)
    deed = f"knowing {words} before deciding" if isinstance(question, Information) else f"being able to set {words}"
    return deed + given_in_words(model, question.given) + "," * bool(question.given)


def _require_uncertain(problem: Problem, question: Information | Control) -> None:
    model = structure(problem)
    unknowns = {
        given.name for given in problem.inputs if given.distribution
    } | model.variables.keys() - model.knows.keys()
    for text in question.variables if isinstance(question, Information) else ():
        if (name := named(model, text)) not in unknowns:
            raise ProblemError(
                f"{name} has no chances or range to learn about. Ask about a chance variable, or give an input a range."
            )


def _frame(problem: Problem, question: Information | Control) -> Frame:
    _require_uncertain(problem, question)
    model = structure(problem)
    subject = f"worth of {_deed(model, question).rstrip(',')}"
    return Frame(subject, overall_objective(model).unit, decision_facts(problem, question.given))


def _run(problem: Problem, question: Information | Control, draws: Draws, explain: bool) -> Finding:
    _require_uncertain(problem, question)
    tables = tables_for(problem, draws)
    try:
        gain = _gain(tables, question)
    except _LearnedTooLate as reason:
        headline = ("The worth of knowing that in advance cannot be known from this model.", capitalised(str(reason)))
        return Finding(is_knowable=False, headline=headline, facts=decision_facts(problem, question.given))
    value, unit = float(gain.value[0]), overall_objective(tables.structure).unit
    error = (
        float(sampling_error(problem, draws, lambda block: _gain(block, question).value)[0])
        if tables.is_sampled
        else None
    )
    caveats = gain.caveats
    figures: tuple[Figure, ...] = ()
    if gain.beyond_tests is not None:
        figures = (Figure(label="worth beyond the model's own tests", value=float(gain.beyond_tests[0]), unit=unit),)
        caveats += (
            "That is against deciding with no test. With the model's own test on offer, pay no more than "
            f"{amount(figures[0].value, unit)}.",
        )
    finding = Finding(
        value=value,
        unit=unit,
        interval=None if error is None else (max(value - error, 0), value + error),
        guarantee=guarantee_of(gain.setting, [gain.better, gain.baseline], error),
        figures=figures,
        notes=(*notes_of(gain.setting), *caveats * (not explain)),
    )
    return _explained(finding, problem, question, gain, caveats) if explain else finding


def _explained(
    finding: Finding, problem: Problem, question: Information | Control, gain: Gain, caveats: tuple[str, ...]
) -> Finding:
    model = structure(problem)
    deed, unit, sign = capitalised(_deed(model, question)), finding.unit, sign_of(overall_objective(model))
    worth = (
        f"{deed} is worth up to {with_error(finding)}."
        if finding.value
        else (f"{deed} is worth {amount(0, unit)}: it could not lead to a better plan.")
    )
    with_it, without = (sign * float(plan.worth[0]) + 0.0 for plan in (gain.better, gain.baseline))
    subject = worth_in_words(problem)
    table = Table(
        title="With and without",
        columns=(Column(label="Best plan"), Column(label=capitalised(subject), unit=unit)),
        rows=(("With it", with_it), ("Without it", without)),
    )
    comparison = f"The best plan's {subject} is {amount(with_it, unit)} with it, and {amount(without, unit)} without."
    facts = decision_facts(problem, question.given).model_copy(update={"comparison": comparison})
    return finding.model_copy(update={"headline": (worth, *caveats), "tables": (table,), "facts": facts})


def _respond(problem: Problem, question: Information | Control, batch: Batch, draws: Draws) -> Response:
    tables = tabulate(problem, batch, draws)
    value = _gain(tables, question).value
    return Response(np.where(tables.valid, value, np.nan))


def _parse_information(arguments: str) -> Information:
    variables, given = subject_and_given(arguments)
    return Information(variables=variables, given=given)


def _parse_control(arguments: str) -> Control:
    variable, given = one_subject_and_given(arguments)
    return Control(variable=variable, given=given)


VALUE_OF = Tool[Information](
    name="value_of",
    usage={
        "value_of(market)": "The most to pay to learn a variable that no decision sees: perfect information",
        "value_of(result)": "The most to pay for a test result that a decision sees, leaving its price aside",
    },
    parse=_parse_information,
    run=_run,
    respond=_respond,
    frame=_frame,
)
CONTROL_OF = Tool[Control](
    name="control_of",
    usage={"control_of(market)": "The most to pay to fix a chance variable at its best state"},
    parse=_parse_control,
    run=_run,
    respond=_respond,
    frame=_frame,
)

"""The tool `choose`: which state of a cause to bring about, from its causal effects, with or without bounds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.attribution import shortfall, with_monotony
from causal_tools.causal.tools.averaging import Posed, causal_tool, facts_of, finding_of, interval_of, reasons
from causal_tools.causal.tools.contrasts import Outcome, Population, outcome_of, population_of
from causal_tools.causal.tools.grounds import Lead, with_grounds
from causal_tools.causal.tools.ranking import Ranking, rank, ranked_response
from causal_tools.causal.tools.reversals import with_comparison
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.binding import Bound, Call
from causal_tools.network.conditions import matching, named
from causal_tools.network.description import difference
from causal_tools.network.potentials import Average, bound_across_worlds, potentials_in, settings_in, under
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed, quoted

MAX_OPTIONS = 12
_SIGNS = {"maximise": 1, "maximize": 1, "minimise": -1, "minimize": -1}


@dataclass(frozen=True)
class _Choice:
    cause: str
    options: Mapping[str, Average]
    sign: int
    outcome: Outcome
    population: Population
    worth: str  # What the options are ranked by.
    counts_harm: bool


def _sign(model: Structure, question: ArrowQuestion) -> int:
    total = matching(unquoted(question.outcomes[0]), model.totals())
    goal = question.option("goal") or (model.totals()[total].goal if total else "maximise")
    if goal not in _SIGNS:
        raise ProblemError(f"got goal={goal:.80}. Write maximise or minimise.")
    return _SIGNS[goal]


def _harm_penalty(
    model: Structure, question: ArrowQuestion, cause: str, outcome: Outcome, sign: int
) -> tuple[Bound, Bound] | None:
    """The weight on harm, and the outcome that it is measured from (Richens, Beard and Thompson 2022)."""
    aversion, default = question.option("harm_aversion"), question.option("default")
    if aversion is None:
        return None
    weight = bound_across_worlds(model, aversion)
    if default is None or potentials_in([weight]) or (isinstance(weight, float) and weight < 0):
        raise ProblemError(
            "harm_aversion is a number from 0 up, and needs the option that harm is measured from, as in "
            f"default={model.states[cause][0]}."
        )
    return Call("*", (float(-sign), weight)), under(outcome.formula, settings_in(model, f"`{cause}`={default}"))


def _pose(problem: Problem, question: ArrowQuestion) -> Posed:
    model = structure(problem)
    cause = named(model, question.causes[0])
    if len(question.causes) > 1 or cause not in model.states:
        raise ProblemError("the options are the states of one variable, as in choose(drug -> cured).")
    if len(model.states[cause]) > MAX_OPTIONS:
        raise TooLarge(f"{cause} has {len(model.states[cause])} states; choose compares at most {MAX_OPTIONS}.")
    if problem.model.risk:
        raise ProblemError(
            "choose ranks by averages, and the model has a risk attitude. Remove it, or give every table and ask "
            "for best."
        )
    outcome, population, sign = (
        outcome_of(model, question.outcomes),
        population_of(model, question.given),
        _sign(model, question),
    )
    penalty, options = _harm_penalty(model, question, cause, outcome, sign), {}
    for state, label in enumerate(model.states[cause]):
        own = under(outcome.formula, {cause: state})
        harm = [Call("*", (penalty[0], shortfall(*(penalty[1], own)[::sign])))] if penalty and penalty[1] != own else []
        options[label] = population.mean(own, *harm)
    worth = outcome.words + ", with a penalty for harm" * bool(penalty)
    choice = _Choice(cause, options, sign, outcome, population, worth, bool(penalty))
    harm_words = (
        f" Each unit of harm, against {question.option('default')}, counts as {question.option('harm_aversion')} more."
        * bool(penalty)
    )
    facts = {
        "choices": (
            f"You choose {listed(map(quoted, options), 'or')} for {model.variables[cause].words}, the same in "
            "every case."
        ),
        "preferences": (
            f"The aim is to {'maximise' if sign > 0 else 'minimise'} {outcome.words}.{harm_words} No discounting or "
            "horizon is added."
        ),
        "risk": "Risk neutral. No safety constraint was set.",
    }
    posed = Posed(
        f"{worth.removeprefix('the ')} under the best option{population.words}",
        outcome.unit,
        tuple(options.values()),
        respond=lambda values: ranked_response(list(options), values, sign),
        facts=facts,
    )
    return replace(posed, answer=lambda estimator, explain: _answer(estimator, posed, choice, explain))


def _answer(estimator: Estimator, posed: Posed, choice: _Choice, explain: bool) -> Finding:
    ranking = rank(estimator, choice.options, choice.sign)
    if not ranking.best:
        unknown = next((estimate for estimate in ranking.estimates.values() if estimate.ends is None), Estimate())
        return finding_of(estimator, replace(posed, subject="best option"), unknown, explain)
    best, estimates = ranking.best[0], ranking.estimates
    bounded = [estimate for estimate in estimates.values() if estimate.value is None]
    guarantee = estimates[best].guarantee
    if bounded and not (ranking.wins_throughout and estimates[best].value is not None):
        guarantee = Guarantee(is_sharp=all(e.guarantee.is_sharp for e in bounded), gap=ranking.regrets[best])
    finding = Finding(
        choice=best,
        ties=ranking.best[1:],
        value=estimates[best].value,
        bounds=estimates[best].bounds,
        unit=posed.unit,
        scores=tuple(
            Figure(label=label, value=e.value, unit=posed.unit) for label, e in estimates.items() if e.value is not None
        ),
        guarantee=guarantee,
        notes=tuple(dict.fromkeys(note for estimate in estimates.values() for note in estimate.notes)),
    )
    if bounded:
        return _under_bounds(finding, estimator, posed, choice, ranking) if explain else finding
    others = sorted(estimates.keys() - {best}, key=ranking.regrets.__getitem__)
    finding = _between_points(finding, estimator, posed, choice, ranking, others) if explain else finding
    if not others:
        return finding
    pair = estimates[best].value or 0.0, estimates[others[0]].value or 0.0
    lead = Lead(ranking.regrets[others[0]], pair if posed.unit == PROBABILITY and not choice.counts_harm else None)
    finding = with_grounds(finding, estimator.problem, posed, estimates[best], (choice.cause,), lead)
    if (
        explain
        and estimates[best].used
        and not (choice.counts_harm or choice.population.given or choice.population.settings)
    ):
        states = list(choice.options).index(best), list(choice.options).index(others[0])
        return with_comparison(finding, estimator, choice.cause, states, choice.outcome, pair)
    return finding


def _opening(estimator: Estimator, choice: _Choice, ranking: Ranking) -> str:
    options = listed(map(quoted, ranking.best), "or") + " (a tie)" * (len(ranking.best) > 1)
    return f"Choose {options} for {structure(estimator.problem).variables[choice.cause].words}{choice.population.words}"


def _between_points(
    finding: Finding, estimator: Estimator, posed: Posed, choice: _Choice, ranking: Ranking, others: list[str]
) -> Finding:
    best, values = (
        ranking.best[0],
        {label: amount(e.value or 0.0, posed.unit) for label, e in ranking.estimates.items()},
    )
    against = f", against {values[others[0]]} for {quoted(others[0])}" if others else ""
    lines = [f"{_opening(estimator, choice, ranking)}: {choice.worth} would be {values[best]}{against}."]
    figures = []
    draws = estimator.luck(list(choice.options.values())) if ranking.estimates[best].used else None
    if draws is not None and others:
        own = draws[list(choice.options).index(best)]
        chance = float((choice.sign * own >= (choice.sign * draws).max(axis=0)).mean())
        chance = min(round(chance, 2), 0.99)
        lines.append(
            "Allowing for luck in the counts, the chance that it is the best is "
            f"{'at least ' * (chance == 0.99)}{amount(chance, PROBABILITY)}."
        )
        figures.append(Figure(label="chance that it is best", value=chance, unit=PROBABILITY))
        finding = finding.model_copy(update={"interval": interval_of(own[None])})
    table = Table(
        title="Options",
        columns=(Column(label="Option"), Column(label=capitalised(choice.worth.removeprefix("the ")), unit=posed.unit)),
        rows=tuple((label, ranking.estimates[label].value) for label in (best, *others)),
        marked=(0,),
    )
    comparison = listed(
        f"{quoted(label)} is worse by {difference(ranking.regrets[label], posed.unit)}" for label in others
    )
    facts = facts_of(estimator.problem, posed).model_copy(
        update={
            "comparison": f"{capitalised(comparison) or 'There is no other option'}.",
            "uncertainty": lines[1] if figures else None,
        }
    )
    return finding.model_copy(
        update={"headline": tuple(lines), "tables": (table,), "figures": tuple(figures), "facts": facts}
    )


def _under_bounds(finding: Finding, estimator: Estimator, posed: Posed, choice: _Choice, ranking: Ranking) -> Finding:
    best = ranking.best[0]
    if ranking.wins_throughout:
        opening = (
            f"{_opening(estimator, choice, ranking)}: it is at least as good as the others in every model that fits "
            "your numbers."
        )
    else:
        opening = (
            f"No option wins in every model that fits your numbers. {_opening(estimator, choice, ranking)} to keep the "
            "worst regret smallest: it could fall short of the best by "
            f"{difference(ranking.regrets[best], posed.unit)}."
        )
    bounded = next(estimate for estimate in ranking.estimates.values() if estimate.value is None)
    order = sorted(ranking.regrets, key=ranking.regrets.__getitem__)
    table = Table(
        title=capitalised(choice.worth),
        columns=(
            Column(label="Option"),
            *(Column(label=label, unit=posed.unit) for label in ("At least", "At most", "Worst regret")),
        ),
        rows=tuple(
            (label, *(ranking.estimates[label].ends or (None, None)), ranking.regrets[label]) for label in order
        ),
        marked=(0,),
    )
    comparison = listed(
        f"{quoted(label)} could fall short of the best by {difference(ranking.regrets[label], posed.unit)}"
        for label in order[1:]
    )
    facts = facts_of(estimator.problem, posed, method="Exact minimax regret, over bounds from linear programming.")
    update = {
        "comparison": f"{capitalised(comparison)}.",
        "uncertainty": f"No chance can be put on the models that fit. {opening}",
    }
    finding = finding.model_copy(
        update={
            "headline": (opening, *reasons(estimator.problem, posed, bounded)),
            "tables": (table,),
            "facts": facts.model_copy(update=update),
        }
    )
    return with_monotony(finding, estimator.problem)


CHOOSE = causal_tool(
    "choose",
    {
        "choose(drug -> outcome=cured)": ("The best state to set. Under bounds, the least worst-case regret"),
        "choose(drug -> died=yes, goal=minimise)": "The same, where less is better",
        "choose(drug -> cured, harm_aversion=weight, default=none)": "The same, counting harm extra",
    },
    lambda arguments: arrow_question(arguments, ("goal", "harm_aversion", "default")),
    _pose,
)

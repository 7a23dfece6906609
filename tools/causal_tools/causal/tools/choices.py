"""Rank the options of a choice, and say why the best is best."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.causal.tools.attribution import with_monotony
from causal_tools.causal.tools.averaging import facts_of, finding_of, interval_of
from causal_tools.causal.tools.contrasts import Outcome, Population
from causal_tools.causal.tools.grounds import Lead, with_grounds
from causal_tools.causal.tools.posed import Posed
from causal_tools.causal.tools.ranking import Ranking, rank
from causal_tools.causal.tools.reasons import reasons
from causal_tools.causal.tools.reversals import with_comparison
from causal_tools.network.description import difference
from causal_tools.network.potentials import Average
from causal_tools.network.tabulation import structure
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed, quoted


@dataclass(frozen=True)
class Choice:
    cause: str
    options: Mapping[str, Average]
    sign: int
    outcome: Outcome
    population: Population
    worth: str  # What the options are ranked by.
    counts_harm: bool


def answer(estimator: Estimator, posed: Posed, choice: Choice, explain: bool) -> Finding:
    ranking = rank(estimator, choice.options, choice.sign)
    if not ranking.best:
        unknown = next((estimate for estimate in ranking.estimates.values() if estimate.ends is None), Estimate())
        return finding_of(estimator, replace(posed, subject="best option"), unknown, explain)
    finding = _bare(ranking, posed.unit)
    if finding.value is None:
        return _under_bounds(finding, estimator, posed, choice, ranking) if explain else finding
    others = sorted((label for label in ranking.estimates if label != finding.choice), key=ranking.regrets.__getitem__)
    finding = _between_points(finding, estimator, posed, choice, ranking, others) if explain else finding
    return _against(others[0], finding, estimator, posed, choice, ranking) if others else finding


def _bare(ranking: Ranking, unit: str | None) -> Finding:
    """If any option is only bounded, the best one's worth is given as bounds too, as the choice rests on bounds."""
    best, estimates = ranking.estimates[ranking.best[0]], ranking.estimates
    bounded = [estimate for estimate in estimates.values() if estimate.value is None]
    guarantee = best.guarantee
    if bounded and not (ranking.wins_throughout and best.value is not None):
        guarantee = Guarantee(is_sharp=all(e.guarantee.is_sharp for e in bounded), gap=ranking.regrets[ranking.best[0]])
    return Finding(
        choice=ranking.best[0],
        ties=ranking.best[1:],
        value=None if bounded else best.value,
        bounds=best.ends if bounded else None,
        unit=unit,
        scores=ranking.scores(unit),
        guarantee=guarantee,
        notes=tuple(dict.fromkeys(note for estimate in estimates.values() for note in estimate.notes)),
    )


def _against(
    rival: str, finding: Finding, estimator: Estimator, posed: Posed, choice: Choice, ranking: Ranking
) -> Finding:
    """Add what the lead over the runner-up rests on."""
    best, labels = ranking.estimates[ranking.best[0]], list(choice.options)
    pair = best.value or 0.0, ranking.estimates[rival].value or 0.0
    lead = Lead(ranking.regrets[rival], pair if posed.unit == PROBABILITY and not choice.counts_harm else None)
    finding = with_grounds(finding, estimator.problem, posed, best, (choice.cause,), lead)
    is_for_everybody = not (choice.population.given or choice.population.settings)
    if finding.headline and best.used and is_for_everybody and not choice.counts_harm:
        states = labels.index(ranking.best[0]), labels.index(rival)
        return with_comparison(finding, estimator, choice.cause, states, choice.outcome, pair)
    return finding


def _opening(estimator: Estimator, choice: Choice, ranking: Ranking) -> str:
    options = listed(map(quoted, ranking.best), "or") + " (a tie)" * (len(ranking.best) > 1)
    return f"Choose {options} for {structure(estimator.problem).variables[choice.cause].words}{choice.population.words}"


def _between_points(
    finding: Finding, estimator: Estimator, posed: Posed, choice: Choice, ranking: Ranking, others: list[str]
) -> Finding:
    best, values = (
        ranking.best[0],
        {label: amount(e.value or 0.0, posed.unit) for label, e in ranking.estimates.items()},
    )
    worse = [label for label in others if label not in ranking.best]
    against = f", against {values[worse[0]]} for {quoted(worse[0])}" if worse else ""
    worth = choice.worth + "," * choice.counts_harm
    lines = [f"{_opening(estimator, choice, ranking)}: {worth} would be {values[best]}{against}."]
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


def _under_bounds(finding: Finding, estimator: Estimator, posed: Posed, choice: Choice, ranking: Ranking) -> Finding:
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

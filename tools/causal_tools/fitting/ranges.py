"""How far the luck of the rows could move an answer from a fitted model."""

from dataclasses import replace
from functools import partial

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.work import SECOND, within
from causal_tools.fitting.fitted import Fitted
from causal_tools.language.distributions import Draws
from causal_tools.registry import Query
from causal_tools.spec.findings import NOT_CHECKED, Finding
from causal_tools.spec.inputs import Recorded
from causal_tools.stress.ranges import quantiles
from causal_tools.stress.responses import Probe
from causal_tools.wording import amount

# Draws in a block, with the work that they may take. Fewer are tried where more would take too long.
_TRIES = ((256, SECOND), (64, SECOND), (16, 4 * SECOND))
_LEAST_PROPER = 0.95
_NO_INTERVAL = f"{NOT_CHECKED}: how far luck in the rows could move this."
_MAY_BE_FAIR = "Whether it is fair cannot be known from these rows: luck could explain the effect that they show."


def with_luck(finding: Finding, fit: Fitted, query: Query, seed: int) -> Finding:
    """The finding from `fit.problem`, with the interval that the rows leave in place of that of the draws alone."""
    if fit.uncertain is None or finding.value is None:
        return finding
    error = finding.guarantee.error or 0
    found = interval_for(fit, replace(query, comparison=None, rival=None), seed)
    if found is None:
        return finding.model_copy(update={"interval": None, "notes": (*finding.notes, _NO_INTERVAL)})
    low, high = min(found[0], finding.value - error), max(found[1], finding.value + error)
    if high - low <= 1e-9 * abs(high):
        return finding
    span = f"{amount(low, finding.unit)} to {amount(high, finding.unit)}"
    sentence, verdict = f"Allowing for luck in the rows, the 95% interval is {span}.", finding.verdict
    headline = (*finding.headline, sentence)
    # A fitted effect is never exactly zero, so one that luck could explain shows no unfairness.
    if query.tool.name == "fair" and not query.comparison and low < 0 < high and verdict is query.is_negated:
        headline, verdict = (_MAY_BE_FAIR, *headline[1:]), None
    update = {"interval": (low, high), "verdict": verdict, "headline": headline if finding.headline else ()}
    facts = finding.facts and finding.facts.model_copy(update={"uncertainty": finding.facts.uncertainty or sentence})
    return finding.model_copy(update=update if finding.choice else {**update, "facts": facts})


def interval_for(fit: Fitted, query: Query, seed: int) -> tuple[float, float] | None:
    """The 95% interval of the query's value, over draws of the fitted numbers. None if it cannot be had."""
    if fit.uncertain is None:
        return None
    spreads = {
        given.name: given.distribution
        for given in fit.uncertain.inputs
        if given.distribution and given.source == Recorded(kind="data")
    }
    probe = Probe(fit.uncertain, query, Draws(seed))
    for size, work in _TRIES if spreads and not fit.uncertain.missing else ():
        draws = Draws(seed, size)
        batch = {name: quantiles(spread, draws.uniforms(name)) for name, spread in spreads.items()}
        try:
            response = within(work, partial(probe, batch))
        except ProblemError:
            return None
        if response is not None:
            values = response.value[~np.isnan(response.value)]
            if len(values) < _LEAST_PROPER * draws.count:
                return None
            low, high = np.quantile(values, [0.025, 0.975], method="hazen").tolist()
            return low, high
    return None

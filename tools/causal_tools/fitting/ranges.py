"""How far the luck of the rows could move an answer from a fitted model."""

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.work import SECOND, within
from causal_tools.fitting.fitted import Fitted
from causal_tools.language.distributions import Draws
from causal_tools.registry import Query
from causal_tools.spec.inputs import Recorded
from causal_tools.stress.ranges import quantiles
from causal_tools.stress.responses import Probe

_SIZES = (256, 64, 16)  # Draws in a block. Fewer are tried where more would take too long.
_WORK = 1.5 * SECOND
_LEAST_PROPER = 0.95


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
    for draws in (Draws(seed, size) for size in _SIZES if spreads and not fit.uncertain.missing):
        batch = {name: quantiles(spread, draws.uniforms(name)) for name, spread in spreads.items()}
        try:
            response = within(_WORK, lambda batch=batch: probe(batch))  # type: ignore[misc]
        except ProblemError:
            return None
        if response is not None:
            values = response.value[~np.isnan(response.value)]
            if len(values) < _LEAST_PROPER * draws.count:
                return None
            low, high = np.quantile(values, [0.025, 0.975]).tolist()
            return (low, high) if high - low > 1e-9 * abs(high) else None
    return None

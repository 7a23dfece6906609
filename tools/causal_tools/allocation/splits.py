"""The best split of a budget on the ensemble, what it would bring, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from causal_tools import progress
from causal_tools.allocation.region import Region, Support, Terms, anywhere, best_in, region_of, support_of
from causal_tools.allocation.response import REDRAWS, Response, response_of
from causal_tools.allocation.surfaces import Evidence, Surface, blend, ensemble_of, evidence_for
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.results import CannotEstimate
from causal_tools.wording import number

_NEARLY_NONE = 0.03  # A channel whose least amount is within this share of its most has been seen switched off.


@dataclass(frozen=True)
class Market:
    """Surfaces take every channel, idle or not, and higher is better on them."""

    response: Response
    evidence: list[Evidence]
    support: Support
    surfaces: Mapping[str, Surface]
    errors: Mapping[str, float]
    weights: Mapping[str, float]
    redrawn: list[Surface]
    sign: int

    @property
    def surface(self) -> Surface:
        return blend(self.surfaces, self.weights)


@dataclass(frozen=True)
class Split:
    region: Region
    amounts: Array
    value: float
    interval: tuple[float, float]
    rivals: Array  # The best split for each redrawing of the rows.
    regret: float  # How much better those are, on average, where they are right.

    @property
    def spend(self) -> float:
        return float(self.amounts @ self.region.terms.prices)


def market_of(response: Response, terms: Terms, sign: int, seed: int) -> Market:
    points, evidence = response.points, evidence_for(response)
    for column, least in zip(response.amounts, points.min(axis=0), strict=True):
        if least < 0:
            raise ProblemError(
                f"{column.name} has amounts below zero, which cannot be bought. Use a column of amounts."
            )
    is_active = np.array([not one.is_idle for one in evidence]) | all(one.is_idle for one in evidence)
    floors = points.min(axis=0) * (points.min(axis=0) > _NEARLY_NONE * points.max(axis=0))
    support = support_of(np.where(is_active, points, np.clip(terms.lows, floors, points.max(axis=0))))
    active = [column for column, is_kept in zip(response.amounts, is_active, strict=True) if is_kept]
    narrowed = (
        response if is_active.all() else response_of(active, response.covariates, response.outcome, response.clusters)
    )
    progress.report("Comparing response surfaces")
    ensemble = ensemble_of(narrowed, seed)

    def widened(surface: Surface) -> Surface:
        return lambda at: sign * surface(at[:, is_active])

    surfaces = {name: widened(learner(np.ones(len(points)))[0]) for name, learner in ensemble.learners.items()}
    redrawn = []
    for at, weights in enumerate(response.redraws(seed)):
        progress.report("Redrawing the rows", at / REDRAWS)
        redrawn.append(widened(ensemble.fitted(weights)))
    return Market(response, evidence, support, surfaces, ensemble.errors, ensemble.weights, redrawn, sign)


def split_for(market: Market, terms: Terms) -> Split | None:
    """The peak of a fitted surface is partly luck. The redrawn surfaces show how much, and that is taken off."""
    if (region := region_of(market.support, terms)) is None:
        return None
    best = best_in(region, market.surface)
    pool = np.vstack([best, region.pool])
    heights, redrawn = market.surface(pool), np.array([surface(pool) for surface in market.redrawn])
    peaks = redrawn.argmax(axis=1)
    luck = float((redrawn.max(axis=1) - redrawn.mean(axis=0)[peaks]).mean())
    disagreement = sum(
        share * (market.surfaces[name](best[None])[0] - heights[0]) ** 2 for name, share in market.weights.items()
    )
    value = market.sign * float(heights[0] - luck)
    interval = market.response.interval(value, redrawn[:, 0].var(ddof=1) + disagreement)
    return Split(region, best, value, interval, pool[peaks], float((redrawn.max(axis=1) - redrawn[:, 0]).mean()))


def required_split(market: Market, terms: Terms) -> Split:
    if split := split_for(market, terms):
        return split
    cheapest = float((market.support.corners @ terms.prices).min())
    if cheapest > terms.budget:
        raise CannotEstimate(
            "Every row of the table cost more than this budget, so it does not show what so little would do."
        )
    ranges = (
        f"{column.name} from {number(column.values.min(), 3)} to {number(column.values.max(), 3)}"
        for column in market.response.amounts
    )
    raise CannotEstimate(
        f"No split within the budget and the limits is like any row of the table, which has {'; '.join(ranges)}."
    )


def beyond_the_data(market: Market, split: Split) -> Array | None:
    """Where the surface would lead if the data set no bounds, if that is anywhere else."""
    terms = split.region.terms
    if (region := region_of(anywhere(market.support, terms), terms)) is None:
        return None
    free = best_in(replace(region, pool=np.vstack([split.amounts, region.pool])), market.surface)
    gain = float(np.subtract(*market.surface(np.vstack([free, split.amounts]))))
    is_elsewhere = np.abs((free - split.amounts) / market.support.scale).max() > 0.1
    return free if is_elsewhere and gain > 1e-3 * market.response.outcome.std() else None

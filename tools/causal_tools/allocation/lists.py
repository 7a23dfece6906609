"""Choose whom to treat, and value that very list by outcomes that had no part in choosing it."""

from dataclasses import dataclass

import numpy as np

from causal_tools.allocation.brief import Brief, Pool
from causal_tools.allocation.ranking import Ranking, Tested, Units, models_of, ranking_of, tested
from causal_tools.allocation.study import Study
from causal_tools.estimation.least_squares import Array, Numbers

_FEWEST_TO_TEST = 10  # In each arm.
_POINTS = 20


@dataclass(frozen=True)
class Shortlist:
    listed: Numbers  # Units, best first.
    ranking: Ranking
    gain: Tested
    at_random: Tested  # For the same number, or under a budget for the same spend.
    lead: Tested | None  # Over a random list. None if nobody or everybody is listed.
    most: int
    is_cut_short: bool  # There was room for more, but no more were expected to pay.


def shortlist_of(study: Study, units: Units, brief: Brief, pool: Pool, seed: int) -> Shortlist:
    hurdle = pool.cost / brief.worth if brief.worth else None
    per = np.maximum(pool.cost, 1e-6 * pool.cost.max()) if brief.budget else None
    ranking = ranking_of(models_of(study, units, seed), pool.candidates, seed, sign=brief.sign, hurdle=hurdle, per=per)
    standing, pays, count = ranking.own(ranking.standing), ranking.own(ranking.pays), int(pool.candidates.sum())
    most = count if brief.top is None else int(brief.top if brief.top >= 1 else max(1, round(brief.top * count)))
    queue = np.flatnonzero(pool.candidates & pays)
    queue = queue[np.argsort(standing[queue], kind="stable")]
    chosen, unbroken = _filled(queue, pool.cost, most, brief.budget or np.inf)
    # The rule behind the list also picks its like in the other arm, whose outcomes are needed to value it.
    cutoff = (
        np.inf if unbroken == len(queue) else (standing[queue[unbroken]] + standing[queue[max(unbroken - 1, 0)]]) / 2
    )
    would_be = (ranking.standing <= cutoff) & ranking.pays
    picked = ranking.own(would_be) & ~pool.candidates & pool.eligible & bool(len(chosen))
    picked[chosen] = True
    _warn_if_short(study, units, picked)

    def total(weights: Numbers, *, is_fixed: bool = False) -> Tested:
        return tested(ranking, weights, would_be & (not is_fixed), pool.score, ranking.gain * pool.candidates)

    sizes = pool.cost if brief.budget else np.ones(units.count)
    share = sizes[chosen].sum() / (sizes[pool.candidates].sum() or 1)
    merit = (ranking.gain - (0 if hurdle is None else hurdle)) / (1 if per is None else per)
    return Shortlist(
        listed=chosen[np.argsort(-merit[chosen], kind="stable")],
        ranking=ranking,
        gain=total(picked, is_fixed=not len(chosen)),
        at_random=total(np.full(units.count, share), is_fixed=True),
        lead=total(picked - share) if 0 < len(chosen) < count else None,
        most=most,
        is_cut_short=len(chosen) == len(queue) < min(most, count),
    )


def _filled(queue: Numbers, cost: Array, most: int, budget: float) -> tuple[Numbers, int]:
    """Take from the front while there is room, and then whoever still fits. Also gives the length of the first run."""
    runs, left = list[Numbers](), budget * (1 + 1e-12)
    while not runs or (len(queue) and most):
        fitting = min(most, int(np.searchsorted(np.cumsum(cost[queue]), left, side="right")))
        runs.append(queue[:fitting])
        left, most, queue = left - cost[runs[-1]].sum(), most - fitting, queue[fitting:]
        queue = queue[cost[queue] <= left]
    return np.concatenate(runs), len(runs[0])


def _warn_if_short(study: Study, units: Units, picked: Numbers) -> None:
    """A short list has few outcomes to be judged by."""
    share = units.mean(study.is_treated)[picked]
    fewer = min(np.count_nonzero(share > 0), np.count_nonzero(share < 1))
    if picked.any() and fewer < _FEWEST_TO_TEST:
        count = study.remarks.amount("Like the listed, in the smaller arm", fewer)
        study.remarks.warnings.append(
            f"Of the {units.noun} that are like those listed, one arm has only {count}, so the value and its interval "
            "are rough. A longer list can be tested better."
        )


def gain_curve(shortlist: Shortlist, brief: Brief, pool: Pool) -> list[tuple[float, Tested]]:
    """The gain of going ever further down the ranking, by the number treated or, under a budget, by the spend."""
    ranking, sizes = shortlist.ranking, pool.candidates * (pool.cost if brief.budget else 1.0)
    points = {0.0: Tested(0, 0, (0, 0))}
    for cutoff in np.linspace(0, 1, _POINTS + 1)[1:]:
        would_be = ranking.standing <= cutoff
        picked = ranking.own(would_be)
        points.setdefault(
            float(sizes @ picked), tested(ranking, picked, would_be, pool.score, ranking.gain * pool.candidates)
        )
    return list(points.items())

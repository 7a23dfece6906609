"""Rank options whose worths may only be bounded: one wins throughout, or else the least worst-case regret."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from causal_tools.causal.estimates import Estimate, Estimator
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Average, negative
from causal_tools.spec.findings import Figure
from causal_tools.tool import Response

_TIE = 1e-10


@dataclass(frozen=True)
class Ranking:
    estimates: Mapping[str, Estimate]
    regrets: Mapping[str, float]  # The most that each could fall short of the best. Empty if that is not known.
    best: tuple[str, ...]  # Those with the least.

    @property
    def wins_throughout(self) -> bool:
        return bool(self.best) and self.regrets[self.best[0]] == 0

    def scores(self, unit: str | None) -> tuple[Figure, ...]:
        values = {label: estimate.value for label, estimate in self.estimates.items()}
        return tuple(
            Figure(label=label, value=value, unit=unit) for label, value in values.items() if value is not None
        )


def lead_of(one: Average, other: Average, sign: int = 1) -> Average:
    first, second = (one, other)[::sign]
    return Average((*first.summands, *map(negative, second.summands)), one.given)


def rank(estimator: Estimator, options: Mapping[str, Average], sign: int) -> Ranking:
    estimates = {label: estimator.estimate(average) for label, average in options.items()}
    leads = {label: [0.0] for label in options}  # The most that each rival could be ahead by.
    for one, other in combinations(options, 2):
        if (first := estimates[one].value) is not None and (second := estimates[other].value) is not None:
            ends: tuple[float, float] | None = (sign * (first - second),) * 2
        else:  # Two worths seldom reach their bounds together, so it is their difference that is bounded.
            ends = estimator.estimate(lead_of(options[one], options[other], sign)).ends
        if ends is None:
            return Ranking(estimates, {}, ())
        leads[one].append(-ends[0])
        leads[other].append(ends[1])
    scale = max((abs(end) for estimate in estimates.values() for end in estimate.ends or ()), default=0)
    regrets = {label: max(own) if max(own) > _TIE * scale else 0.0 for label, own in leads.items()}
    least = min(regrets.values())
    noise = _TIE * scale + 2 * max(estimate.guarantee.error or 0 for estimate in estimates.values())
    return Ranking(
        estimates,
        regrets,
        tuple(label for label in sorted(regrets, key=regrets.__getitem__) if regrets[label] <= least + noise),
    )


def ranked_response(labels: list[str], values: list[Array], sign: int) -> Response:
    gains = sign * np.array(values)
    top = gains.max(axis=0)
    shortfalls = np.where(top - gains <= _TIE * np.abs(gains).max(axis=0), 0, top - gains)
    return Response(sign * top, dict(zip(labels, shortfalls, strict=True)))

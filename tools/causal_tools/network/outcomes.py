"""The distribution of a plan's total payoff."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import SAMPLE, Factor, add, aligned, constant
from causal_tools.factors.elimination import ancestors, marginal
from causal_tools.factors.sampling import looked_up, sample_worlds
from causal_tools.language.distributions import Array
from causal_tools.network.risk import Plan
from causal_tools.network.rules import policies

_WORLDS = 20_000
_MAX_BARS = 40


@dataclass(frozen=True)
class Spread:
    payoffs: Array  # Distinct and rising.
    chances: Array
    is_sampled: bool

    def quantile(self, share: float) -> float:
        return float(self.payoffs[np.searchsorted(self.chances.cumsum(), share)])

    def pooled(self) -> tuple[Array, Array, float]:
        """The payoffs themselves if they are few enough to draw, and otherwise the middles and width of bins."""
        if len(self.payoffs) <= _MAX_BARS:
            return self.payoffs, self.chances, 0
        low, high = self.quantile(0.001), self.quantile(0.999)
        chances, edges = np.histogram(self.payoffs.clip(low, high), _MAX_BARS, weights=self.chances)
        return (edges[:-1] + edges[1:]) / 2, chances, float(edges[1] - edges[0])


def expected_total(plan: Plan, payoffs: Sequence[Factor]) -> float:
    weights = [*plan.diagram.probabilities(*(v for payoff in payoffs for v in payoff.scope)), *policies(plan).values()]
    return float(sum(marginal([*weights, payoff]).table for payoff in payoffs) / marginal(weights).table)


def spread_of(plan: Plan, payoffs: Sequence[Factor], seed: int) -> Spread:
    try:
        total = add([*payoffs, constant(0)])
        mass = marginal([*plan.diagram.probabilities(*total.scope), *policies(plan).values()], total.scope)
        totals, weights = np.broadcast_arrays(total.table, aligned(mass, total.scope))
        is_sampled = SAMPLE in total.scope
    except TooLarge:
        (totals, weights), is_sampled = _sampled(plan, payoffs, seed), True
    totals, weights = totals[weights > 0], weights[weights > 0]
    # Sums that differ only by floating-point error are one outcome, and a residue of cancelling terms is no loss.
    digits = 14 - int(np.ceil(np.log10(max(*(np.abs(payoff.table).max() for payoff in payoffs), 1e-100))))
    distinct, positions = np.unique(totals.round(digits), return_inverse=True)
    return Spread(distinct + 0.0, np.bincount(positions, weights) / weights.sum(), is_sampled)


def _sampled(plan: Plan, payoffs: Sequence[Factor], seed: int) -> tuple[Array, Array]:
    tables = {**plan.diagram.chances, **policies(plan)}
    needed = ancestors(tables, (variable for factor in (*payoffs, *plan.diagram.evidence) for variable in factor.scope))
    worlds, _ = sample_worlds({variable: tables[variable] for variable in sorted(needed)}, {}, _WORLDS, seed)
    weights = np.ones(_WORLDS)
    for known in plan.diagram.evidence:
        weights *= looked_up(known, worlds)
    if not weights.any():
        raise TooLarge("the outcomes are too many to list, and what is given is too rare to sample them.")
    return sum((looked_up(payoff, worlds) for payoff in payoffs), np.zeros(_WORLDS)), weights

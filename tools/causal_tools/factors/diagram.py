"""Influence diagrams in which each decision remembers all that came before it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from causal_tools.factors.algebra import (
    BATCH,
    Factor,
    add,
    aligned,
    by_batch,
    combine,
    constant,
    contract,
    joint_scope,
    sizes_of,
)
from causal_tools.factors.elimination import Buckets, ancestors, marginal, scope_without
from causal_tools.factors.ordering import elimination_order
from causal_tools.language.distributions import Array

_TINY = np.finfo(float).smallest_subnormal


@dataclass(frozen=True)
class Stage:
    variable: int
    sees: frozenset[int]
    open: Factor  # 1 where an option may be taken.


@dataclass(frozen=True)
class Diagram:
    chances: Mapping[int, Factor]
    stages: tuple[Stage, ...]
    utilities: tuple[Factor, ...]
    evidence: tuple[Factor, ...] = ()  # What is already known. No open decision affects it.

    @property
    def has_recall(self) -> bool:
        return all(
            earlier.variable in later.sees and earlier.sees <= later.sees for earlier, later in pairwise(self.stages)
        )

    def probabilities(self, *also: int) -> list[Factor]:
        """The chance tables that bear on a payoff, an observation or the given variables, and the evidence."""
        roots = [variable for factor in (*self.utilities, *self.evidence) for variable in factor.scope]
        needed = ancestors(self.chances, [*roots, *also, *(seen for stage in self.stages for seen in stage.sees)])
        return [*(factor for variable, factor in self.chances.items() if variable in needed), *self.evidence]

    def chance_of(self, variables: Collection[int], policies: Mapping[int, Factor]) -> Factor:
        """The joint chance of these variables and the evidence. Only the policies that lead to them are needed."""
        tables = {**self.chances, **policies}
        needed = ancestors(tables, [*variables, *(variable for known in self.evidence for variable in known.scope)])
        return marginal([*(tables[at] for at in sorted(needed) if at in tables), *self.evidence], variables)

    def with_recall(self) -> "Diagram":
        known: frozenset[int] = frozenset()
        stages = []
        for stage in self.stages:
            stages.append(replace(stage, sees=known | stage.sees))
            known |= stage.sees | {stage.variable}
        return replace(self, stages=tuple(stages))


@dataclass(frozen=True)
class Solution:
    value: Array  # The plan's expected utility, for each member of the batch.
    merits: Mapping[int, Factor]  # For each decision, what ranks its options given what it sees; -inf if closed.
    ceiling: Array | None  # No plan has a higher expected utility. None if no bound is known.


def best_options(merit: Factor, decision: int, noise: float = 0) -> Factor:
    """`noise` is for merits near zero, which keep the rounding error of the large payoffs that cancelled in them."""
    best = merit.table.max(axis=merit.scope.index(decision), keepdims=True)
    return Factor(merit.scope, merit.table >= best - 1e-14 * np.abs(best) - noise)


def policy(merit: Factor, decision: int) -> Factor:
    """The table that takes the first of the best options."""
    best = best_options(merit, decision).table
    return Factor(merit.scope, (best & (best.cumsum(axis=merit.scope.index(decision)) == 1)).astype(float))


def merit_of(utility: Factor, stage: Stage) -> Factor:
    if set(stage.open.scope).issubset(utility.scope) and np.count_nonzero(stage.open.table) == stage.open.table.size:
        return Factor(utility.scope, np.asarray(utility.table, dtype=float))
    return combine(lambda worth, is_open: np.where(is_open > 0, worth, -np.inf), utility, stage.open)


def solve_with_recall(diagram: Diagram) -> Solution:
    """Eliminate from the last decision back, carrying probabilities and expected utilities apart.

    Method: Jensen, Jensen and Dittmer (1994), From Influence Diagrams to Junction Trees.
    """
    probabilities = diagram.probabilities()
    stages = {stage.variable: stage for stage in diagram.stages}
    factors = [*probabilities, *diagram.utilities, *(stage.open for stage in diagram.stages)]
    sizes = sizes_of(factors)
    unseen = sizes.keys() - {BATCH}
    blocks: list[set[int]] = []
    for stage in diagram.stages:
        blocks += unseen & stage.sees, {stage.variable}
        unseen -= {*stage.sees, stage.variable}
    order = elimination_order(factors, [unseen, *reversed(blocks)], sizes)

    chances, utilities = Buckets(order, probabilities), Buckets(order, diagram.utilities)
    merits = {}
    for variable, weights, worths in zip(order, chances.at, utilities.at, strict=False):
        if variable in stages:
            merits[variable] = merit_of(add(worths or [constant(0)]), stages[variable])
            utilities.file(_maximised(merits[variable], variable))
            if weights:  # With its effects summed out, the decision no longer changes these.
                chances.file(_maximised(contract(weights, joint_scope(weights)), variable))
        elif len(weights) == 1 and weights[0] is diagram.chances.get(variable):  # Its own table, which sums to one.
            if worths:
                weighted = [*weights, add(worths)]
                utilities.file(contract(weighted, scope_without(weighted, variable)))
        else:
            mass = contract(weights, scope_without(weights, variable))
            chances.file(mass)
            if worths:
                utilities.file(_averaged([*weights, add(worths)], mass, variable))
        weights.clear()
        worths.clear()
    value = by_batch(add(utilities.left_over or [constant(0)]))[0]
    return Solution(value, merits, ceiling=value)


def _maximised(factor: Factor, variable: int) -> Factor:
    scope, table = factor
    axis = scope.index(variable)
    return Factor(scope[:axis] + scope[axis + 1 :], np.asarray(table.max(axis=axis)))


def _averaged(weighted: Sequence[Factor], mass: Factor, variable: int) -> Factor:
    total = contract(weighted, scope_without(weighted, variable))
    # Where the mass is zero so is the total, and the case is never reached.
    return Factor(total.scope, np.asarray(total.table / np.maximum(aligned(mass, total.scope), _TINY)))

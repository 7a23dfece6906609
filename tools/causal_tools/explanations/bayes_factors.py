"""The generalised Bayes factor of every partial assignment at once, in logarithms.

A table has an axis for each variable and a last one for the batch. One more place at the end of a variable's axis
stands for leaving it out. Method: Yuan, Lim and Lu (2011), Most Relevant Explanation in Bayesian Networks.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causal_tools.explanations.observation import TIE
from causal_tools.language.distributions import Array

Cell = tuple[int, ...]


@dataclass(frozen=True)
class Relevance:
    before: Array  # The chance of each assignment before the evidence, and after it.
    after: Array
    factor: Array  # inf if the evidence cannot arise without it; -inf if it is impossible, or was always certain.
    is_concise: NDArray[np.bool_]  # The evidence favours it, and more than any part of it.

    def states(self, cell: Cell) -> dict[int, int]:
        """By axis."""
        return {axis: state for axis, state in enumerate(cell) if state < self.factor.shape[axis] - 1}


def relevance_of(prior: Array, posterior: Array) -> Relevance:
    """P(e | x) / P(e | not x) is the odds on x after the evidence, over the odds before."""
    (before, not_before), (after, not_after) = _for_and_against(prior), _for_and_against(posterior)
    with np.errstate(invalid="ignore"):
        factor = (after - not_after) - (before - not_before)
    factor[np.isnan(factor)] = -np.inf
    is_concise = factor > np.maximum(_best_part(factor), 0) + TIE
    return Relevance(np.broadcast_to(before, factor.shape), np.broadcast_to(after, factor.shape), factor, is_concise)


def undominated(relevance: Relevance) -> Iterator[Cell]:
    """The concise assignments, best first, without those that are part of a better one. Not for a batch."""
    cells = np.argwhere(relevance.is_concise[..., 0])
    cells = cells[np.argsort(-relevance.factor[relevance.is_concise], kind="stable")]
    is_left_out = cells == np.array(relevance.factor.shape[:-1]) - 1
    is_waiting = np.ones(len(cells), bool)
    while is_waiting.any():
        best = cells[is_waiting.argmax()]
        yield tuple(best.tolist())
        is_waiting &= ~((cells == best) | is_left_out).all(axis=1)


def _for_and_against(joint: Array) -> tuple[Array, Array]:
    """The chance of each assignment, and of its failing. Nothing is subtracted, so only a true zero is zero."""
    holds, fails = joint, np.full_like(joint, -np.inf)
    for axis in range(joint.ndim - 1):
        holds, fails = np.moveaxis(holds, axis, 0), np.moveaxis(fails, axis, 0)
        nothing = np.full_like(holds[:1], -np.inf)
        below = np.logaddexp.accumulate(np.concatenate([nothing, holds]))
        above = np.logaddexp.accumulate(np.concatenate([nothing, holds[:0:-1]]))[::-1]
        other_states = np.concatenate([np.logaddexp(below[:-1], above), nothing])
        fails = np.moveaxis(np.logaddexp(np.logaddexp.reduce(fails), other_states), 0, axis)
        holds = np.moveaxis(np.concatenate([holds, below[-1:]]), 0, axis)
    return holds, fails


def _best_part(factor: Array) -> Array:
    """The highest factor among the assignments that leave out one or more of each one's variables."""
    best = np.full_like(factor, -np.inf)
    for axis in range(factor.ndim - 1):
        parts, wholes = np.moveaxis(best, axis, 0), np.moveaxis(factor, axis, 0)
        np.maximum(parts[:-1], np.maximum(parts[-1], wholes[-1]), out=parts[:-1])
    return best

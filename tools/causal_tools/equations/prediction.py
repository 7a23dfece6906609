"""The mean of a node under a posterior, if the evidence determines it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from causal_tools.equations.circuit import NOISE, Node
from causal_tools.equations.forms import Form, Valuation, fixed, require_room, special
from causal_tools.equations.posterior import DRAW_AXIS, Posterior
from causal_tools.language.distributions import BLOCKS, FAMILIES, Array, margin_of_error
from causal_tools.language.evaluation import OPERATIONS

_SAME = 1e-9


@dataclass(frozen=True)
class Mean:
    """Each array has one entry for each member of the batch."""

    value: Array
    is_possible: Any
    is_undetermined: Any
    blamed: frozenset[str]
    error: Array | None = None
    effective_draws: Array | None = None


def by_member(cells: Any) -> Any:
    cells = np.atleast_2d(cells)
    return cells.any(axis=tuple(range(cells.ndim - 1)))


def mean_of(belief: Posterior, node: Node) -> Mean:
    form = belief.alive(belief.value(node))
    is_undetermined, blamed = by_member(form.uses(belief.unknowns(form)) & belief.live), belief.blamed(form)
    values = _without_noise(belief, node)
    require_room(values, belief.log_weight)
    is_drawn = np.atleast_2d(values).shape[DRAW_AXIS] > 1
    values, log_weight, densities = np.broadcast_arrays(values, belief.log_weight, belief.densities)
    loose = tuple(axis for axis in belief.loose if isinstance(axis, int))
    summed = tuple(axis for axis in range(-values.ndim, -1) if axis not in loose)
    densities = np.where(log_weight > -np.inf, densities, np.inf)
    log_weight = np.where(densities == densities.min(axis=summed, keepdims=True), log_weight, -np.inf)
    live = log_weight > -np.inf
    weights = np.where(live, np.exp(log_weight - log_weight.max(axis=summed, keepdims=True)), 0)
    weighted = np.where(live, weights * values, 0)
    # One mean for each case that nothing gives a chance to. They must agree.
    means = weighted.sum(axis=summed, keepdims=True) / weights.sum(axis=summed, keepdims=True)
    low, high = _extremes(means, live.any(axis=summed, keepdims=True))
    if (differ := _differ(low, high)).any():
        spread = [axis for axis in loose if (np.fmax.reduce(means, axis) > np.fmin.reduce(means, axis)).any()]
        blamed = blamed.union(*(belief.loose[axis] for axis in spread or loose))
    found = (np.where(np.isfinite(high), high, np.nan), by_member(live), is_undetermined | differ, blamed)
    is_constant = not _differ(*_extremes(values, ~np.isnan(values))).any() and not is_drawn
    if values.shape[DRAW_AXIS] == 1 or (DRAW_AXIS in loose and not is_drawn) or (is_constant and found[1].all()):
        return Mean(*found)
    weights, weighted = (array.reshape(-1, *array.shape[DRAW_AXIS:]).sum(axis=0) for array in (weights, weighted))
    totals, sums = (array.reshape(BLOCKS, -1, array.shape[-1]).sum(axis=1) for array in (weights, weighted))
    effective = weights.sum(axis=0) ** 2 / (weights**2).sum(axis=0)
    least, most = _extremes(values, live)
    one_draw = (most - least) / effective  # Stratified blocks can agree by luck, and hide an error of this size.
    return Mean(*found, np.maximum(margin_of_error(found[0], sums / totals), one_draw), effective)


def _without_noise(belief: Posterior, node: Node) -> Array:
    """The value in each cell, with each term that has a known mean replaced by that, and the other noise drawn."""
    while True:
        form = belief.alive(belief.value(node))
        means = {term: _mean_of_term(belief, term) for term in form.terms}
        needed = {source for term, mean in means.items() if mean is None for source in form.inside.get(term, ())}
        if not (noises := set(belief.sources(needed)).difference(belief.unknowns(form))):
            known = [np.where(form.terms[t] == 0, 0, form.terms[t] * m) for t, m in means.items() if m is not None]
            return np.asarray(sum(known, form.constant))
        belief.draw(noises)


def _mean_of_term(belief: Posterior, term: Node) -> Array | None:
    if term.operator == NOISE:
        return np.zeros(())
    if family := FAMILIES.get(term.operator):
        *parameters, noise = map(belief.value, term.operands)
        if term.operands[-1] in noise.terms and not any(parameter.terms for parameter in parameters):
            numbers = [parameter.constant for parameter in parameters]
            return np.where(family.is_proper(*numbers), family.mean(*numbers), np.nan)
    if found := threshold_in(belief, belief.value, term):
        is_above = OPERATIONS[found.operator](found.gap.constant, 0.0) == OPERATIONS[found.operator](1.0, 0.0)
        chance = np.where(found.sd > 0, special().ndtr(found.gap.constant / found.sd), is_above)
        return np.asarray(chance * found.above + (1 - chance) * found.below)
    return None


@dataclass(frozen=True)
class Threshold:
    """A node that has one value where a gap with normal noise is above zero, and another where it is below."""

    operator: str
    gap: Form  # Without the noise.
    sd: Array
    above: Array
    below: Array


def threshold_in(belief: Posterior, value: Valuation, node: Node) -> Threshold | None:
    tests = [term for term in value(node).support if term.operator in ("<", "<=", ">", ">=")]
    if len(tests) != 1:
        return None
    test = tests[0]
    gap = value(test.operands[0]) - value(test.operands[1])
    noises = {term: w for term, w in gap.terms.items() if term.operator == NOISE and term not in belief.loose}
    above, below = (value.supposing({test: fixed(OPERATIONS[test.operator](side, 0.0))})(node) for side in (1.0, -1.0))
    if not noises or gap.nested or above.terms or below.terms:
        return None
    rest = Form(gap.constant, {term: weight for term, weight in gap.terms.items() if term not in noises})
    sd = np.sqrt(sum(weight**2 for weight in noises.values()))
    return Threshold(test.operator, rest, sd, above.constant, below.constant)


def _extremes(values: Array, live: Any) -> tuple[Array, Array]:
    axes = tuple(range(values.ndim - 1))
    return np.where(live, values, np.inf).min(axis=axes), np.where(live, values, -np.inf).max(axis=axes)


def _differ(low: Array, high: Array) -> Any:
    return high - low > _SAME * np.maximum(np.abs(low), np.abs(high))


def settled(belief: Posterior, form: Form) -> float | None:
    """The form's one value, if it has the same in every possible cell."""
    values, live = np.broadcast_arrays(form.constant, belief.live)
    if belief.alive(form).terms or not live.any() or _differ(values[live].min(), values[live].max()):
        return None
    return float(values[live][0]) if np.isfinite(values[live]).all() else None

"""Condition on evidence: solve its equations for the sources, and weigh each cell by how likely it makes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from causal_tools.equations.circuit import LOT, NOISE, UNKNOWN, Node
from causal_tools.equations.densities import noise_behind
from causal_tools.equations.forms import Form, fixed, require_room
from causal_tools.equations.posterior import DRAW_AXIS, Posterior
from causal_tools.equations.roots import ANY_NOISE, ANY_NUMBER, roots
from causal_tools.errors import ProblemError
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.spec.findings import NOT_CHECKED

_AGREEMENT = 1e-9  # Two sides that are this close, as a share of their size, are equal.
_STEP = 1e-5
_SEARCHED = "An equation that is not linear was solved by a numerical search for all its solutions."
_UNCHECKED = f"{NOT_CHECKED}: whether some values of the unknowns give all that was observed."
_TANGLED = (
    "an exact value is observed for a quantity that several random draws set in turn, as in a min or max of them, "
    "or that other exact values have already tied down. Give a narrow range for it, with < and >."
)


def solve_equations(belief: Posterior, equations: Sequence[Node]) -> list[Node]:
    """Returns those that have too many unknowns, or too many solutions, to be solved."""
    waiting = dict.fromkeys(equations, np.True_)  # The cells in which each is still to be met.
    # The surest step goes first, since it may make another equation simple.
    steps = (_check, _for_an_unknown, _for_normal_noise, _for_one_draw, _for_one_source, _after_drawing)
    while waiting:
        for step, equation in ((step, equation) for step in steps for equation in waiting):
            gap = belief.alive(_gap(belief, equation), waiting[equation])
            if (met := step(belief, equation, gap, waiting[equation])) is not None:
                waiting[equation] = waiting[equation] & ~met
                if not (waiting[equation] & belief.live).any():
                    del waiting[equation]
                break
        else:
            break
    return list(waiting)


def require(belief: Posterior, condition: Node) -> None:
    """Keep the cells in which the condition holds. One that rests on unknowns is only taken to be true."""
    if (holds := belief.number(condition)) is not None:
        belief.keep(holds == 1)
        return
    belief.notes[_UNCHECKED] = None
    if condition.operator == "==":
        gap = _gap(belief, condition)
        for term, weight in gap.terms.items():
            if term not in gap.nested and (weight != 0).all():
                belief.value.bind({term: _solution(gap, term)})
                return
    belief.value.bind({condition: fixed(1)})


def _gap(belief: Posterior, equation: Node) -> Form:
    left, right = map(belief.value, equation.operands)
    return left - right


def _solution(gap: Form, term: Node) -> Form:
    others = {other: weight for other, weight in gap.terms.items() if other is not term}
    return Form(gap.constant, others, gap.inside) * (-1 / gap.terms[term])


def _check(belief: Posterior, equation: Node, gap: Form, cells: Any) -> Any:
    """Where nothing is left to solve for, the two sides must agree."""
    cells = cells & ~gap.uses(gap.terms)
    if not (cells & belief.live).any():
        return None if gap.terms else np.True_
    agrees = np.abs(gap.constant) <= _AGREEMENT * _size(belief, equation)
    if _is_spread(np.where(cells & belief.live & ~agrees, gap.constant, np.nan), agrees):
        raise ProblemError(_TANGLED)
    belief.keep(agrees | ~cells)
    return cells


def _size(belief: Posterior, equation: Node) -> Array:
    """Of the two sides and their parts, so that a zero which is left by large amounts has their rounding."""
    parts = [*equation.operands, *(p for side in equation.operands if side.operator in "+-" for p in side.operands)]
    return np.asarray(sum(np.abs(belief.value(part).constant) for part in parts))


def _is_spread(gaps: Array, agrees: Any = False) -> bool:
    """Whether the gap is continuous over the draws. Then no draw closes it, though values between them might."""
    if gaps.ndim < 2 or gaps.shape[DRAW_AXIS] == 1:
        return False
    distinct = (np.diff(np.sort(gaps, axis=DRAW_AXIS), axis=DRAW_AXIS) > 0).sum(axis=DRAW_AXIS)
    is_met = np.broadcast_to(agrees, gaps.shape).any(axis=DRAW_AXIS)
    return bool(((distinct > 8) & (2 * distinct > (~np.isnan(gaps)).sum(axis=DRAW_AXIS)) & ~is_met).any())


def _for_an_unknown(belief: Posterior, _: Node, gap: Form, cells: Any) -> Any:
    linear = [source for source in belief.unknowns(gap) if source not in gap.nested]
    if not linear:
        return None
    source = linear[-1]
    cells = cells & (gap.terms[source] != 0)
    belief.loosen(gap, belief.blamed(gap))
    belief.keep(np.isfinite(gap.constant / gap.terms[source]) | ~cells)
    belief.settle(source, _solution(gap, source), cells)
    return cells


def _for_normal_noise(belief: Posterior, _: Node, gap: Form, cells: Any) -> Any:
    """Exact: the noise moves to the nearest point that meets the equation, and stays free along it."""
    if not gap.terms or belief.unknowns(gap) or any(term.operator != NOISE for term in gap.terms):
        return None
    variance = sum(weight**2 for weight in gap.terms.values())
    if not ((cells := cells & (variance != 0)) & belief.live).any():
        return None
    belief.weigh(np.where(cells, _log_normal(gap.constant / np.sqrt(variance)) - np.log(variance) / 2, 0), cells)
    fresh = {noise: belief.renewed(noise) for noise in gap.terms}
    miss = sum((fresh[noise] * weight for noise, weight in gap.terms.items()), Form(gap.constant))
    belief.value.bind({n: fresh[n] - (miss * (weight / variance)).within(cells) for n, weight in gap.terms.items()})
    return cells


def _log_normal(z: Array) -> Array:
    return np.asarray(-(z**2 + np.log(2 * np.pi)) / 2)


def _for_one_draw(belief: Posterior, _: Node, gap: Form, cells: Any) -> Any:
    """Exact, where the equation is linear in one draw from another family."""
    draw = next(iter(gap.terms), None)
    if draw is None or len(gap.terms) > 1 or draw.operator not in FAMILIES or belief.unknowns(gap):
        return None
    *parameters, noise = map(belief.value, draw.operands)
    if any(parameter.terms for parameter in parameters) or draw.operands[-1] not in noise.terms:
        return None
    cells, value = cells & (gap.terms[draw] != 0), _solution(gap, draw).constant
    behind, log_density = noise_behind(draw.operator, [parameter.constant for parameter in parameters], value)
    if (np.isnan(log_density) & ~np.isnan(value) & cells & belief.live).any():
        return None
    belief.weigh(np.where(cells, log_density - np.log(np.abs(gap.terms[draw])), 0), cells)
    belief.settle(draw.operands[-1], fixed(behind), cells)
    if (cells | ~belief.live).all():  # The way back from the noise would round the value.
        belief.value.bind({draw: fixed(value)})
    return cells


def _for_one_source(belief: Posterior, equation: Node, gap: Form, cells: Any) -> Any:
    sources = belief.sources(gap.support)
    if len(sources) != 1 or sources[0].operator == LOT:
        return None
    source, names = sources[0], belief.blamed(gap)
    left, right = equation.operands

    def gap_at(points: Array) -> Array:
        require_room(points, belief.log_weight, gap.constant)
        value = belief.value.supposing({source: fixed(points)})
        gaps = value(left).constant - value(right).constant
        is_closed = np.abs(gaps) < 1e-13 * np.abs(value(left).constant)
        return np.where(cells & belief.live, np.where(is_closed, 0, gaps), np.nan) + 0 * points

    found = roots(gap_at, ANY_NUMBER if source.operator == UNKNOWN else ANY_NOISE, belief.axes)
    if found is None or (names and found.has_a_stretch):
        return None
    belief.notes[_SEARCHED] = None
    points = found.points
    is_a_density: Any = False
    if names:
        belief.loosen(gap, names)
        log_weight = np.where(np.isnan(points), np.nan, 0)
    else:
        middle = found.on_the_grid[np.abs(ANY_NOISE) < 4]
        if _is_spread(np.where((middle[1:] == middle[:-1]) & (middle[1:] != 0), middle[1:], np.nan)):
            raise ProblemError(_TANGLED)
        slope = np.abs(gap_at(points + _STEP) - gap_at(points - _STEP)) / (2 * _STEP)
        is_a_density = slope > 0
        log_weight = np.where(is_a_density, _log_normal(points) - np.log(slope), np.nan)
        if found.has_a_stretch or (slope == 0).any():  # The value has a chance of its own, as 0 has for max(0, x).
            draws = belief.drawn(source) + np.zeros_like(points[:1])
            points, log_weight, is_a_density = (
                np.concatenate([np.broadcast_to(theirs, (len(points), *draws.shape[1:])), ours])
                for theirs, ours in (
                    (points, draws),
                    (log_weight, np.where(gap_at(draws) == 0, 0, np.nan)),
                    (is_a_density, np.zeros(draws.shape, bool)),
                )
            )
    is_first = belief.new_axis(len(points), source.name) == 0
    if names:
        belief.loose[-belief.axes] = names
    belief.weigh(np.where(cells, log_weight, np.where(is_first, 0, np.nan)), is_a_density & cells)
    belief.settle(source, fixed(points), cells)
    return cells


def _after_drawing(belief: Posterior, equation: Node, gap: Form, cells: Any) -> Any:
    """Draw all but the noise that the equation can be solved for, and then solve for that."""
    if belief.unknowns(gap):
        return None
    sources = belief.sources(gap.support)
    kept = [source for source in sources if source not in gap.nested]
    kept = kept or [source for source in sources if source.operator == NOISE][-1:]
    cells = cells & gap.uses(kept) if kept else cells
    others = [source for source in sources if source not in kept and (gap.uses([source]) & cells & belief.live).any()]
    belief.draw(others)
    gap = belief.alive(_gap(belief, equation), cells)
    for step in (_for_normal_noise, _for_one_draw, _for_one_source):
        if (met := step(belief, equation, gap, cells)) is not None:
            return met
    if not others:
        raise ProblemError(_TANGLED)
    return np.False_

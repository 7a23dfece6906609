"""How an answer depends on missing inputs, in words."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np

from causal_tools.spec.inputs import PROBABILITY, Input
from causal_tools.stress.flips import along, changes_along, grid_for, typical_size
from causal_tools.stress.frames import shown
from causal_tools.stress.responses import Probe
from causal_tools.tool import Frame
from causal_tools.wording import amount, listed, number, quoted, threshold

_MOST_INPUTS = 8
_MOST_TERMS = 8


def threshold_rule(probe: Probe, given: Input, held: Mapping[str, float]) -> str | None:
    """Which choice is best over each stretch of the one input that matters."""
    lines = [(given.name, grid_for(given, probe.problem))]
    changes = changes_along(probe, lines, along(probe, lines, held), held, None)
    if not changes or len(changes) > 5:
        return None
    points = [threshold(change.at, given.unit) for change in changes]
    between = [
        f"{quoted(c.after or '')} from {low} to {high}"
        for c, low, high in zip(changes, points, points[1:], strict=False)
    ]
    highest = f"{quoted(changes[-1].after or '')} if the {given.words} is above {points[-1]}"
    return "; ".join([highest, *reversed(between), f"{quoted(changes[0].before or '')} if it is below {points[0]}"])


def examples_rule(probe: Probe, given: Input, held: Mapping[str, float], frame: Frame) -> str | None:
    """What the value would be at a few values of the one input that matters."""
    size = typical_size(probe.problem)
    values = np.array([0.01, 0.1, 0.5] if given.unit == PROBABILITY else [0.1 * size, size, 10 * size])
    (response,) = along(probe, [(given.name, values)], held)
    examples = [
        f"{shown(frame, result)} at {amount(value, given.unit)}"
        for value, result in zip(values.tolist(), response.value.tolist(), strict=True)
        if not np.isnan(result)
    ]
    return f"as the {given.words} varies, the answer is {listed(examples)}" if examples else None


def formula_rule(
    probe: Probe, inputs: Sequence[Input], held: Mapping[str, float], rivals: tuple[str, str]
) -> str | None:
    """When one choice beats another, as a sum of products of the inputs, if its lead has that form.

    A lead that is linear in each input is fixed by its values at the corners of a box. Random points confirm the form.
    """
    if len(inputs) > _MOST_INPUTS:
        return None
    size = typical_size(probe.problem)
    edges = np.array([1 / _MOST_INPUTS if given.unit == PROBABILITY else size for given in inputs])
    corners = np.array(list(product((0.0, 1.0), repeat=len(inputs))))
    checks = np.random.default_rng(0).uniform(0, _MOST_INPUTS, (256, len(inputs)))
    points = np.concatenate([corners, checks])
    batch = {name: np.full(len(points), value) for name, value in held.items()}
    response = probe(batch | {given.name: points[:, at] * edges[at] for at, given in enumerate(inputs)})
    if not set(rivals) <= response.regrets.keys():
        return None
    lead = np.where(np.isnan(response.value), np.nan, response.regrets[rivals[1]] - response.regrets[rivals[0]])
    subsets = [subset for count in range(len(inputs) + 1) for subset in combinations(range(len(inputs)), count)]
    design = np.array([points[:, list(subset)].prod(axis=1) for subset in subsets]).T
    if not np.isfinite(lead[: len(corners)]).all():
        return None
    weights = np.linalg.solve(design[: len(corners)], lead[: len(corners)])
    if np.nanmax(np.abs(design @ weights - lead)) > 1e-6 * np.nanmax(np.abs(lead)):
        return None
    terms = {
        subset: weight / edges[list(subset)].prod()
        for subset, weight in zip(subsets, weights.tolist(), strict=True)
        if abs(weight) > 1e-9 * np.abs(weights).max()
    }
    if len(terms) > _MOST_TERMS:
        return None
    more, less = _sum(terms, inputs, 1), _sum(terms, inputs, -1)
    return f"{quoted(rivals[0])} beats {quoted(rivals[1])} when {more} is more than {less}"


def _sum(terms: Mapping[tuple[int, ...], float], inputs: Sequence[Input], sign: int) -> str:
    products = []
    for subset, weight in terms.items():
        if weight * sign > 0:
            factor = number(abs(weight))
            products.append(
                " × ".join([*[factor] * (factor != "1" or not subset), *(f"[{inputs[at].words}]" for at in subset)])
            )
    return " + ".join(products) or "0"

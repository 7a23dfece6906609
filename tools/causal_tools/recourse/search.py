"""Look for cheap moves where the equations are not linear. What it returns works, but a cheaper move may exist."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from causal_tools.language.distributions import Array
from causal_tools.recourse.actions import Action, action_of, chances, is_enough
from causal_tools.recourse.question import Feature, Task

_DRAWS_IN_A_BLOCK = 64  # For the search. The last step uses them all.
_SAMPLED_SHARE = 8  # Where each trial needs draws, there are this many times fewer.
_DISTANCES, _TRIALS, _ROUNDS = 800, 400, 40


def searched(task: Task, states: Mapping[Feature, float], numbers: Sequence[Feature]) -> tuple[Action | None, set[str]]:
    """Also gives the unknowns that kept any trial from being judged. Points are in units of cost."""
    costs = np.array([feature.cost for feature in numbers])
    rng, unknowns = np.random.default_rng(task.draws.seed), set[str]()
    coarse = replace(task, draws=replace(task.draws, size=min(task.draws.size, _DRAWS_IN_A_BLOCK)))

    def working(judge: Task, points: Array) -> Array:
        moves = {feature: np.array([state]) for feature, state in states.items()}
        found = chances(judge, moves | dict(zip(numbers, (points / costs).T, strict=True)))
        unknowns.update(found.undetermined)
        return np.asarray(points[is_enough(task, found.value)])

    fewer = _SAMPLED_SHARE if chances(coarse, {**states, **dict.fromkeys(numbers, 0.0)}).draws else 1
    sizes = costs * [abs(task.now[feature.name] or 1) for feature in numbers]
    size = len(numbers)
    rays = np.vstack([np.eye(size), -np.eye(size), rng.laplace(size=(min(24 * (size - 1), 96) // min(fewer, 3), size))])
    distances = np.append(0, np.geomspace(1e-5, 1e6, _DISTANCES // fewer))
    starts = working(coarse, (distances[:, np.newaxis, np.newaxis] * rays * sizes).reshape(-1, size))
    if not len(starts):
        return None, unknowns
    best = _cheapest(starts)
    for _ in range(_ROUNDS // min(fewer, 2) if size > 1 and best.any() else 0):
        best = _cheapest(np.vstack([best, working(coarse, _cheaper_neighbours(best, rng, _TRIALS // fewer))]))
    point = _shortened(best, lambda points: working(task, points))
    if point is None:
        return None, unknowns
    return action_of(task, {**states, **dict(zip(numbers, (point / costs).tolist(), strict=True))}), unknowns


def _cheapest(points: Array) -> Array:
    return np.asarray(points[np.abs(points).sum(axis=1).argmin()])


def _cheaper_neighbours(best: Array, rng: np.random.Generator, count: int) -> Array:
    cost, reach = np.abs(best).sum(), 10 ** rng.uniform(-4, 0.3, (count, 1))
    points = best + cost * reach * rng.normal(size=(count, len(best))) * (rng.random((count, len(best))) < 0.7)
    points *= rng.random(points.shape) > 0.15  # The cheapest action tends to leave some features alone.
    saving = np.minimum(reach, 0.5) * 10 ** rng.uniform(-3, 0, (count, 1))
    return np.asarray(points * cost * (1 - saving) / np.maximum(np.abs(points).sum(axis=1, keepdims=True), 1e-300))


def _shortened(point: Array, working: Callable[[Array], Array]) -> Array | None:
    """The least multiple of the point that works."""
    found = working(np.array([0, 0.5, 0.8, 1, 1.05, 1.2, 1.5, 2, 4])[:, np.newaxis] * point)
    if not len(found):
        return None
    point = _cheapest(found)
    for step in 8.0 ** -np.arange(1, 12):
        point = _cheapest(np.vstack([point, working((1 - step * np.arange(1, 9))[:, np.newaxis] * point)]))
    return point

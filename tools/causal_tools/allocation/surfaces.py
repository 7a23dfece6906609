"""Several guesses at the shape of a response, blended by how well they predict rows that they did not see."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, combinations_with_replacement

import numpy as np

from causal_tools.allocation.response import Response, background_of
from causal_tools.allocation.smoothing import ridge, sums_of
from causal_tools.estimation.least_squares import Array, fit

Surface = Callable[[Array], Array]  # From points to the outcome, averaged over the covariates.
Learner = Callable[
    [Array], tuple[Surface, Array]
]  # From the rows' weights to a surface, and each row's fitted outcome.

_FOLDS = 10
_TREES = "Trees"
_SLIGHT = 0.15  # A channel that surely moves the outcome by less than this share of what all do may be left out.


@dataclass(frozen=True)
class Ensemble:
    learners: Mapping[str, Learner]
    errors: Mapping[str, float]  # The root of the mean squared error on held-out rows.
    weights: Mapping[str, float]

    def fitted(self, row_weights: Array) -> Surface:
        return blend(
            {name: self.learners[name](row_weights)[0] for name, share in self.weights.items() if share}, self.weights
        )


@dataclass(frozen=True)
class Evidence:
    """For one channel."""

    is_clear: bool
    is_idle: bool  # Not merely unproven: the table shows that any effect is slight.


def blend(surfaces: Mapping[str, Surface], weights: Mapping[str, float]) -> Surface:
    return lambda points: np.sum([share * surfaces[name](points) for name, share in weights.items() if share], axis=0)


def ensemble_of(response: Response, seed: int) -> Ensemble:
    """Stacking, as in Breiman (1996)."""
    from causal_tools.estimation.adjusted.learners import blend_weights, make_folds

    learners = _learners(response, seed)
    folds = make_folds(len(response.outcome), response.clusters, count=_FOLDS, seed=seed)
    misses = np.empty((len(learners), len(folds)))
    for fold in np.unique(folds):
        for at, learner in enumerate(learners.values()):
            misses[at, folds == fold] = (learner(1.0 * (folds != fold))[1] - response.outcome)[folds == fold]
    errors = np.sqrt((misses**2).mean(axis=1))
    # The search would chase the bumps of a forest, so it joins the blend only where no smooth shape does as well.
    is_blended = np.array([name != _TREES for name in learners]) | (errors == errors.min())
    weights = np.zeros(len(learners))
    weights[is_blended] = blend_weights(misses[is_blended])
    return Ensemble(learners, *(dict(zip(learners, values.tolist(), strict=True)) for values in (errors, weights)))


def _products(points: Array, pairs: Sequence[tuple[int, int]]) -> Array:
    return np.column_stack([np.ones(len(points)), points, *(points[:, a] * points[:, b] for a, b in pairs)])


def _learners(response: Response, seed: int) -> dict[str, Learner]:
    seen, count = response.points, len(response.amounts)
    pairs, squares = [*combinations(range(count), 2)], [*combinations_with_replacement(range(count), 2)]
    mean, spread = seen.mean(axis=0), seen.std(axis=0)
    shapes: dict[str, Callable[[Array], Array]] = {
        "Linear": lambda points: _products((points - mean) / spread, []),
        "Linear with interactions": lambda points: _products((points - mean) / spread, pairs),
        "Quadratic": lambda points: _products((points - mean) / spread, squares),
        "Square roots": lambda points: _products(np.sqrt(np.maximum(points, 0) / spread), squares),
    }
    if not pairs:
        del shapes["Linear with interactions"]
    learners: dict[str, Learner] = {name: _shaped(response, shape) for name, shape in shapes.items()}
    return learners | {"Splines": partial(_splines, response), _TREES: partial(_trees, response, seed)}


def solved(terms: Array, outcome: Array, penalties: Array, weights: Array) -> Array:
    """The first term is the level."""
    roots, mean = np.sqrt(weights), outcome.mean()
    coefficients = ridge(sums_of(terms * roots[:, None], (outcome - mean) * roots), penalties)
    coefficients[0] += mean
    return coefficients


def _shaped(response: Response, shape: Callable[[Array], Array]) -> Learner:
    own, is_other = shape(response.points), ~response.is_own
    terms, width = np.hstack([own, response.terms[:, is_other]]), own.shape[1]
    penalties = np.r_[np.full(width, 1e-9 * len(own)), response.penalties[is_other]]
    background = response.average_terms(response.points[:1])[0, is_other]

    def learner(weights: Array) -> tuple[Surface, Array]:
        found = solved(terms, response.outcome, penalties, weights)
        return lambda points: shape(points) @ found[:width] + background @ found[width:], terms @ found

    return learner


def _splines(response: Response, weights: Array) -> tuple[Surface, Array]:
    found = solved(response.terms, response.outcome, response.penalties, weights)
    return lambda points: response.average_terms(points) @ found, response.terms @ found


def _trees(response: Response, seed: int, weights: Array) -> tuple[Surface, Array]:
    """Fitted to what is left once the splines have taken out the covariates' part."""
    from sklearn.ensemble import ExtraTreesRegressor

    points = response.points
    smooth, fitted = _splines(response, weights)
    background, seen = fitted - smooth(points), weights > 0
    model = ExtraTreesRegressor(20, min_samples_leaf=max(2, round(len(points) ** 0.5 / 8)), random_state=seed % 2**32)
    model.fit(points[seen], (response.outcome - background)[seen], sample_weight=weights[seen])

    def surface(at: Array) -> Array:  # The forest's own `predict` spends most of a small call on checks.
        single = np.ascontiguousarray(at, np.float32)
        return np.asarray(np.mean([tree.tree_.predict(single)[:, 0] for tree in model.estimators_], axis=0))

    return surface, surface(points) + background


def evidence_for(response: Response) -> list[Evidence]:
    """Judged by all of a channel's terms in a quadratic, so that one that only helps another is not missed."""
    from scipy.special import fdtrc

    points, background, count = response.points, background_of(response), len(response.amounts)
    pairs = [*combinations_with_replacement(range(count), 2)]
    own = _products((points - points.mean(axis=0)) / points.std(axis=0), pairs)[:, 1:]
    owners = [*((at,) for at in range(count)), *pairs]
    is_clustered = response.clusters.max() + 1 < len(points)
    found = fit(np.hstack([background, own]), response.outcome, clusters=response.clusters if is_clustered else None)
    start, spread = background.shape[1], np.cov(own.T)
    whole = (own @ found.coefficients[start:]).std()
    verdicts = []
    for channel in range(count):
        terms = np.flatnonzero([channel in owner for owner in owners])
        slopes, doubt = (
            found.coefficients[start + terms],
            np.nan_to_num(found.covariance[np.ix_(start + terms, start + terms)]),
        )
        chance = fdtrc(
            len(terms), found.freedoms[start + terms].mean(), slopes @ np.linalg.pinv(doubt) @ slopes / len(terms)
        )
        part = spread[np.ix_(terms, terms)]
        size, error = np.sqrt(max(slopes @ part @ slopes, 0)), np.sqrt(max((part * doubt).sum(), 0))
        is_seen = bool(
            found.kept[start + terms].all() and found.kept[start : start + count].all() and found.freedom > 0
        )
        is_slight = size + 2 * error < _SLIGHT * whole and (chance > 0.01 or size < 1e-9 * whole)
        verdicts.append(Evidence(is_clear=bool(chance < 0.05 and not is_slight), is_idle=bool(is_seen and is_slight)))
    return verdicts

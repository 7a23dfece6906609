"""Cross-fitting: each row is predicted by models that saw neither it nor any other row of its unit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from causal_tools import progress
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.adjusted.design import Design, glance, weighted_gram
from causal_tools.estimation.adjusted.newton import expit, logistic, minimise
from causal_tools.estimation.adjusted.smoothing import Link, Predictor, curved, curved_together, straight
from causal_tools.estimation.least_squares import CHUNK, Array, Numbers

LEARNERS = ("stack", "linear", "boosted")
MOST_TRAINING_ROWS = 200_000  # For all but the linear learner, which uses every row.
_MOST_TRAINING_CELLS = 10_000_000
_ROWS_FOR_TREES = 1500
_SLIGHT_WEIGHT = 0.05

# From covariates, a target and each row's arm, a function that predicts a column for each arm.
Member = Callable[[Array, Array, Numbers], Predictor]


def learner_named(name: str | None) -> str:
    if name is not None and name not in LEARNERS:
        raise ProblemError(unknown("learner", name, LEARNERS))
    return name or LEARNERS[0]


def make_folds(
    size: int, clusters: Numbers | None = None, *, arms: Numbers | None = None, count: int | None = None, seed: int = 0
) -> Numbers:
    """Each row's fold. A unit's rows stay together, and the two `arms` are dealt out evenly.

    `clusters` are whole numbers from 0. A small table gets more folds, so that each model sees most of it.
    """
    count = count or (10 if size < _ROWS_FOR_TREES else 5 if size < 10_000 else 2)
    if clusters is not None:
        sizes = np.bincount(clusters)
        unit_arms = None if arms is None else 2 * np.bincount(clusters, arms) > sizes
        return np.asarray(make_folds(len(sizes), arms=unit_arms, count=count, seed=seed)[clusters])
    order = np.random.default_rng(seed).permutation(size)
    if arms is not None:
        order = order[np.argsort(arms[order], kind="stable")]
    folds = np.empty(size, dtype=np.int8)
    for fold in range(count):
        folds[order[fold::count]] = fold
    return folds


def cross_fit(
    design: Design,
    target: Numbers,
    folds: Numbers,
    *,
    arms: Numbers | None = None,
    clusters: Numbers | None = None,
    is_yes_no: bool = False,
    learner: str | None = None,
    seed: int = 0,
    stage: str = "Fitting",
) -> Array:
    """Predictions indexed [arm, row], with one arm if `arms` is None. A row whose target is NaN is only predicted.

    With `clusters`, rows that echo others of their unit count for less in choosing how far a model may bend.
    """
    learner, sides = learner_named(learner), 1 if arms is None else 2
    arms = np.zeros(design.size, dtype=bool) if arms is None else arms
    progress.report(stage, 0)
    if learner == "linear" or not design.terms:
        predictors = _linear(design, target, folds, arms, sides, is_yes_no)
        return _predicted(design, folds, predictors, sides, stage)

    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    rows = _training_rows(design, target, arms, seed)
    repeats = 1.0 if clusters is None else _repeats(target[rows], arms[rows], clusters[rows])
    members = _members(learner, target[rows], sides, is_yes_no, repeats, seed)
    with threadpool_limits(1):  # Threads slow these many small fits, and badly so on a busy machine.
        predictors, known = _stacked(
            members, design[rows], target[rows].astype(np.float64), arms[rows], folds[rows], folds.max() + 1, stage
        )
        return known if len(rows) == design.size else _predicted(design, folds, predictors, sides, stage)


def _predicted(design: Design, folds: Numbers, predictors: list[Predictor], sides: int, stage: str) -> Array:
    predicted = np.empty((sides, design.size))
    for rows, block in design.blocks():
        progress.report(stage, (1 + rows.start / design.size) / 2)
        for fold, predict in enumerate(predictors):
            if len(inside := np.flatnonzero(folds[rows] == fold)):
                predicted[:, rows.start + inside] = predict(block.take(inside, axis=0)).T
    return predicted


def _linear(
    design: Design, target: Numbers, folds: Numbers, arms: Numbers, sides: int, is_yes_no: bool
) -> list[Predictor]:
    """One pass serves all folds: each takes a Newton step from a shared start, which is exact for least squares."""
    count, width, known = int(folds.max()) + 1, design.shape[1], ~np.isnan(target)
    penalty = 1.0 if is_yes_no else 0.01
    starts = np.zeros((sides, width))
    for side in range(sides if is_yes_no else 0):
        starts[side] = _logistic_start(design, target, known & (arms == side), penalty)
    pulls, grams = np.zeros((count, sides, width)), np.zeros((count, sides, width, width))
    cells = np.where(known, folds * sides + arms, -1)
    for rows, block in design.blocks():
        for fold, side in np.ndindex(count, sides):
            inside = np.flatnonzero(cells[rows] == fold * sides + side)
            part = block.take(inside, axis=0)
            mean = expit(part @ starts[side]) if is_yes_no else np.zeros(len(part))
            pulls[fold, side] += (target[rows][inside] - mean) @ part
            grams[fold, side] += weighted_gram(part, mean * (1 - mean)) if is_yes_no else part.T @ part
    ridge = np.r_[0.01 if is_yes_no else 1e-9, np.full(width - 1, penalty)]
    pull = pulls.sum(axis=0) - pulls - np.r_[0, ridge[1:]] * starts
    fitted = starts + np.linalg.solve(grams.sum(axis=0) - grams + np.diag(ridge), pull[..., None])[..., 0]

    def predict(coefficients: Array, rows: Array) -> Array:
        return expit(rows @ coefficients.T) if is_yes_no else rows @ coefficients.T

    return [partial(predict, coefficients) for coefficients in fitted]


def _logistic_start(design: Design, target: Numbers, among: Numbers, penalty: float) -> Array:
    """Near enough for one more step to finish. A long table starts from the fit to every eighth row."""
    start, tolerance = None, design.shape[1] / 2
    if design.size > CHUNK:
        some = np.arange(0, design.size, 8)
        start, tolerance = _logistic_start(design.take(some), target[some], among[some], penalty), 30 * tolerance
    loss = logistic(target, None if among.all() else among)
    return minimise(design, loss, penalty=penalty, tolerance=tolerance, start=start).coefficients


def _training_rows(design: Design, target: Numbers, arms: Numbers, seed: int) -> Numbers:
    """All rows with a target, or a draw of them in which a small arm is kept whole."""
    known, most = ~np.isnan(target), min(MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS // design.shape[1])
    if np.count_nonzero(known) <= most:
        return np.flatnonzero(known)
    rng = np.random.default_rng(seed)
    pools = sorted((np.flatnonzero(known & (arms == side)) for side in (False, True)), key=len)
    sizes = (fewer := min(len(pools[0]), most // 2)), most - fewer
    return np.sort(np.concatenate([rng.choice(*draw, replace=False) for draw in zip(pools, sizes, strict=True)]))


def _repeats(target: Numbers, arms: Numbers, clusters: Numbers) -> float:
    """The design effect: how many rows tell as much as one independent row."""
    left = target - (np.bincount(arms, target) / np.maximum(np.bincount(arms), 1))[arms.astype(int)]
    return max(1.0, float((np.bincount(clusters, left) ** 2).sum() / (left @ left or 1)))


def _members(learner: str, target: Numbers, sides: int, is_yes_no: bool, repeats: float, seed: int) -> list[Member]:
    link: Link = "logit" if is_yes_no else "identity"
    members: list[Member] = []
    if learner == "stack":
        members += [partial(_apart, partial(fit, link=link, repeats=repeats), sides) for fit in (straight, curved)]
        if sides == 2:
            members.append(partial(curved_together, link=link, repeats=repeats))
        if not is_yes_no and glance(target).mean() > 0:
            members.append(partial(_apart, partial(_multiplying, repeats=repeats), sides))
    if learner == "boosted" or len(target) >= repeats * _ROWS_FOR_TREES:
        import sklearn.ensemble  # noqa: F401  Loaded now, so that the limit on threads reaches it.

        members.append(partial(_apart, partial(_boosted, is_yes_no=is_yes_no, seed=seed), sides))
    return members


def _apart(
    fit: Callable[[Array, Array], Predictor], sides: int, matrix: Array, target: Array, arm: Numbers
) -> Predictor:
    def fitted(rows: Numbers) -> Predictor:
        if rows.any() and np.ptp(target[rows]):
            return fit(matrix[rows], target[rows])
        level = (target[rows] if rows.any() else target).mean()
        return lambda others: np.full(len(others), level)

    predictors = [fitted(arm == side) for side in range(sides)]
    return lambda rows: np.column_stack([predict(rows) for predict in predictors])


def _multiplying(matrix: Array, target: Array, *, repeats: float) -> Predictor:
    """For amounts such as sales, on which covariates act in proportion."""
    return straight(matrix, target, "log" if target.mean() > target.std() / 10 else "identity", repeats)


def _boosted(matrix: Array, target: Array, *, is_yes_no: bool, seed: int) -> Predictor:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    can_stop = (min(target.sum(), (1 - target).sum()) if is_yes_no else len(target) / 10) >= 10
    model = (HistGradientBoostingClassifier if is_yes_no else HistGradientBoostingRegressor)(
        learning_rate=0.15,
        max_iter=150 if can_stop else 20,
        max_leaf_nodes=8 if len(target) < 20_000 else 16,
        max_bins=63 if len(target) < 20_000 else 255,
        l2_regularization=1.0,
        early_stopping=bool(can_stop),
        validation_fraction=0.15,
        n_iter_no_change=5,
        random_state=seed % 2**32,
    ).fit(matrix[:, 1:], target)
    if is_yes_no:
        return lambda rows: np.asarray(model.predict_proba(rows[:, 1:])[:, 1])
    return lambda rows: np.asarray(model.predict(rows[:, 1:]))


def _stacked(
    members: list[Member], matrix: Array, target: Array, arms: Numbers, folds: Numbers, count: int, stage: str
) -> tuple[list[Predictor], Array]:
    """Blend the members, in each arm, by how well they predict held-out rows. Gives those predictions too."""
    fitted, parts = [], []
    for fold in range(count):
        progress.report(stage, fold / count / 2)
        seen = folds != fold
        fitted.append([member(matrix[seen], target[seen], arms[seen]) for member in members])
        if not seen.all():
            parts.append(np.stack([predict(matrix[~seen]) for predict in fitted[-1]]))
    guesses = np.empty((len(members), len(target), parts[0].shape[2]))
    guesses[:, np.argsort(folds, kind="stable")] = np.concatenate(parts, axis=1)
    weights = np.column_stack(
        [blend_weights(guesses[:, arms == side, side] - target[arms == side]) for side in range(guesses.shape[2])]
    )

    def blended(predictors: list[Predictor], rows: Array) -> Array:
        used = (share * predict(rows) for share, predict in zip(weights, predictors, strict=True) if share.any())
        return sum(used, np.zeros((len(rows), weights.shape[1])))

    return [partial(blended, predictors) for predictors in fitted], np.einsum("ms,mrs->sr", weights, guesses)


def blend_weights(errors: Array) -> Array:
    """The weights, none negative and summing to 1, with the least squared error."""
    from scipy.optimize import nnls

    scaled = errors.T / (np.sqrt((errors**2).sum(axis=1).min()) or 1.0)
    weights = nnls(np.vstack([scaled, np.ones(len(errors))]), np.r_[np.zeros(len(scaled)), 1])[0]
    weights[weights < _SLIGHT_WEIGHT * weights.sum()] = 0
    return np.asarray(weights / weights.sum())

"""Least squares with errors that allow for unequal spread and for clusters, and the intervals that go with them.

Errors are HC2, or CR2 with clusters, and each coefficient has its own degrees of freedom: Bell and McCaffrey (2002).
Where those corrections are both slow and negligible, HC1 and CR1 stand in.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Numbers = NDArray[Any]  # Of any precision, or whole.

CHUNK = 32_768  # Rows worked on at once.
_COLLINEAR = 1e-11  # A column is dropped if the earlier ones leave less than this share of its sum of squares.
_CORRECTED_CELLS = 2_000_000
_CORRECTED_CLUSTERS = 500


class Blocks(Protocol):
    """A matrix too long to hold, which builds the rows that it is asked for."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def __getitem__(self, rows: slice, /) -> Array: ...


@dataclass(frozen=True)
class Fit:
    coefficients: Array  # One for each column given; 0 for a dropped one.
    covariance: Array  # Rows and columns of zeros for a dropped one.
    kept: NDArray[np.bool_]  # False for a column that the earlier ones determine.
    freedom: float  # Rows less columns kept, or clusters less one.
    freedoms: Array  # For each coefficient: fewer than `freedom` where a few rows or clusters decide it.
    residuals: Array
    r_squared: float
    adjusted_r_squared: float

    @property
    def errors(self) -> Array:
        """NaN for a dropped column, or if the fit leaves no freedom."""
        return np.where(self.kept, np.sqrt(np.maximum(np.diag(self.covariance), 0)), np.nan)

    def interval(self, column: int) -> tuple[float, float]:
        return interval(self.coefficients[column], self.errors[column], self.freedoms[column])


def interval(value: float, error: float, freedom: float = np.inf) -> tuple[float, float]:
    """The 95% interval, by Student's t."""
    from scipy.special import stdtrit

    reach = float(stdtrit(min(max(freedom, 1.0), 1e9), 0.975)) * error
    return float(value - reach), float(value + reach)


def chunks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + CHUNK, size)) for start in range(0, size, CHUNK))


def independent(gram: Array) -> NDArray[np.bool_]:
    """Which columns add something to those before them, from their cross-products."""
    left, kept = gram.copy(), np.zeros(len(gram), dtype=bool)
    for at in range(len(gram)):
        if left[at, at] > _COLLINEAR * gram[at, at]:
            kept[at] = True
            left[at + 1 :, at + 1 :] -= np.outer(left[at + 1 :, at], left[at, at + 1 :] / left[at, at])
    return kept


def fit(
    matrix: Numbers | Blocks, outcome: Numbers, *, weights: Numbers | None = None, clusters: Numbers | None = None
) -> Fit:
    """No intercept is added, so put a column of ones first. Of collinear columns, the earliest is kept.

    `clusters` holds a label for each row. Nothing may be missing.
    """
    size, width = matrix.shape
    roots = np.ones(size) if weights is None else np.sqrt(weights, dtype=np.float64)
    # With an intercept, centring keeps a column such as the year from looking like a copy of it.
    shift = np.zeros(width)
    if width and size and all((matrix[rows][:, 0] == 1).all() for rows in chunks(size)):
        shift[1:] = matrix[:CHUNK][:, 1:].mean(axis=0, dtype=np.float64)

    def block(rows: slice) -> Array:
        return np.asarray((matrix[rows] - shift) * roots[rows, None])

    gram, moment = np.zeros((width, width)), np.zeros(width)
    for rows in chunks(size):
        part = block(rows)
        gram += part.T @ part
        moment += part.T @ (outcome[rows] * roots[rows])
    kept = independent(gram)
    scale = np.sqrt(np.diag(gram)[kept])
    whitening = np.zeros((width, len(scale)))  # Takes the columns to orthonormal ones.
    whitening[kept] = np.linalg.inv(np.linalg.cholesky(gram[np.ix_(kept, kept)] / np.outer(scale, scale))).T
    whitening[kept] /= scale[:, None]
    centred = whitening @ (whitening.T @ moment)
    residuals = np.concatenate([outcome[rows] - (matrix[rows] - shift) @ centred for rows in chunks(size)])
    restoring = np.eye(width)
    restoring[:1] -= shift
    loadings = restoring @ whitening

    count, rank = int(np.count_nonzero(roots)), len(scale)
    labels = None if clusters is None else np.unique(clusters, return_inverse=True)[1]
    groups = count if labels is None else int(np.count_nonzero(np.bincount(labels, roots)))
    freedom = float(count - rank if labels is None else groups - 1)
    freedoms = np.full(width, freedom)
    if count <= rank or freedom < 1:
        meat = np.full((rank, rank), np.nan)
    elif size * width <= _CORRECTED_CELLS and (labels is None or groups <= _CORRECTED_CLUSTERS):
        meat, freedoms = _corrected(block(slice(None)) @ whitening, residuals * roots, labels, loadings)
        freedoms = np.clip(freedoms, 1, freedom)
    else:
        parts = ((rows, block(rows) @ whitening * (residuals[rows] * roots[rows])[:, None]) for rows in chunks(size))
        meat = _summed(parts, labels, rank) * groups / (groups - 1) * (count - 1) / (count - rank)

    spread = float(roots**2 @ (outcome - np.average(outcome, weights=roots**2)) ** 2)
    unexplained = float(roots**2 @ residuals**2) / spread if spread else 1.0
    adjusted = 1 - unexplained * (count - 1) / (count - rank) if count > rank else np.nan
    covariance = loadings @ meat @ loadings.T
    return Fit(restoring @ centred, covariance, kept, freedom, freedoms, residuals, 1 - unexplained, adjusted)


def _summed(parts: Iterator[tuple[slice, Array]], labels: Numbers | None, rank: int) -> Array:
    if labels is None:
        return sum((scores.T @ scores for _, scores in parts), np.zeros((rank, rank)))
    totals = np.zeros((labels.max() + 1, rank))
    for rows, scores in parts:
        np.add.at(totals, labels[rows], scores)
    return totals.T @ totals


def _corrected(basis: Array, residuals: Array, labels: Numbers | None, loadings: Array) -> tuple[Array, Array]:
    """The middle of the sandwich in an orthonormal basis, and each coefficient's Satterthwaite degrees of freedom."""
    if labels is None:
        inflated = basis * _inflation((basis**2).sum(axis=1))[:, None]
    else:
        inflated = np.empty_like(basis)
        for rows in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
            left, singular, right = np.linalg.svd(basis[rows], full_matrices=False)
            inflated[rows] = left * (singular * _inflation(singular**2)) @ right

    def by_cluster(values: Array) -> Array:
        if labels is None:
            return values
        return np.column_stack([np.bincount(labels, column) for column in values.T])

    scores = by_cluster(inflated * residuals[:, None])
    freedoms = np.full(len(loadings), np.inf)
    affordable = max(4, 50_000_000 // (basis.size * basis.shape[1] + 1))  # At each end, where a treatment is put.
    for at in {*range(len(loadings))[:affordable], *range(len(loadings))[-affordable:]}:
        pull = inflated @ loadings[at]
        own, shared = by_cluster(pull[:, None] ** 2)[:, 0], by_cluster(basis * pull[:, None])
        lengths = (shared**2).sum(axis=1)
        square = ((own - lengths) ** 2 - lengths**2).sum() + ((shared.T @ shared) ** 2).sum()
        if square > 0:
            freedoms[at] = (own - lengths).sum() ** 2 / square
    return scores.T @ scores, freedoms


def _inflation(leverage: Array) -> Array:
    """What is fitted exactly, such as a cluster's own intercept, leaves no residual to inflate."""
    return np.where(leverage < 1 - 1e-8, 1 / np.sqrt(np.maximum(1 - leverage, 1e-8)), 0.0)

"""Covariates as a matrix that is built a block of rows at a time, so that a long table is never copied whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.errors import TooLarge
from causal_tools.estimation.least_squares import Array, Numbers, chunks

Mask = NDArray[np.bool_]

MAX_LEVELS = 300  # Of one covariate. Rarer ones are pooled.
MAX_TERMS = 1000
_HELD_CELLS = 25_000_000  # A matrix up to this size is built once and kept.
_GLANCE = 500


@dataclass(frozen=True)
class Term:
    name: str
    column: Column
    level: float | None = None  # For an indicator. NaN marks the rows where the column is empty.
    centre: float = 0
    scale: float = 1
    has_gaps: bool = False

    def read(self, rows: slice | Numbers, into: Array) -> None:
        values = self.column.values[rows]
        if self.level is not None:
            values = np.isnan(values) if np.isnan(self.level) else values == self.level
        np.subtract(values, self.centre, out=into, dtype=np.float64)
        into *= 1 / self.scale
        if self.has_gaps:
            into[~np.isfinite(into)] = 0


@dataclass(frozen=True)
class Design:
    """`design[rows]` is a column of ones, then each term, roughly centred and scaled, with gaps filled."""

    terms: tuple[Term, ...]
    size: int
    index: Numbers | None = None  # The table's rows that are in use, if not all.

    @property
    def shape(self) -> tuple[int, int]:
        return self.size, 1 + len(self.terms)

    def __getitem__(self, rows: slice | Numbers) -> Array:
        return self._built(rows) if self._held is None else self._held[rows]

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        return ((rows, self[rows]) for rows in chunks(self.size))

    def each(self, function: Callable[[Array], Array]) -> Array:
        return np.concatenate([function(block) for _, block in self.blocks()])

    def times(self, coefficients: Array) -> Array:
        return self.each(lambda block: block @ coefficients)

    def total(self, weights: Numbers) -> Array:
        return sum((weights[rows] @ block for rows, block in self.blocks()), np.zeros(self.shape[1]))

    def gram(self, weights: Numbers) -> Array:
        grams = (weighted_gram(block, weights[rows]) for rows, block in self.blocks())
        return sum(grams, np.zeros((self.shape[1],) * 2))

    def take(self, index: Numbers) -> "Design":
        return replace(self, size=len(index), index=index if self.index is None else self.index[index])

    def values(self, column: Column) -> Numbers:
        return column.values if self.index is None else column.values[self.index]

    @cached_property
    def _held(self) -> Array | None:
        if self.size * self.shape[1] > _HELD_CELLS:
            return None
        matrix = np.empty(self.shape)
        for rows in chunks(self.size):
            matrix[rows] = self._built(rows)
        return matrix

    def _built(self, rows: slice | Numbers) -> Array:
        rows = rows if self.index is None else self.index[rows]
        count = len(range(self.size)[rows]) if isinstance(rows, slice) else len(rows)
        matrix = np.empty((self.shape[1], count))
        matrix[0] = 1
        for term, into in zip(self.terms, matrix[1:], strict=True):
            term.read(rows, into)
        return matrix.T


def weighted_gram(block: Array, weights: Numbers) -> Array:
    scaled = block * np.sqrt(weights, dtype=np.float64)[:, None]
    return np.asarray(scaled.T @ scaled)


def glance(values: Numbers) -> Numbers:
    """A few hundred values, evenly spread: enough to rule most faults out before reading the rest."""
    return values[:: max(1, len(values) // _GLANCE)]


def has_gaps(values: Numbers) -> bool:
    return not np.isfinite(values).all()


def level_counts(column: Column) -> Numbers:
    return np.bincount(column.values[np.isfinite(column.values)].astype(np.intp))


def design_of(covariates: Sequence[Column], size: int) -> Design:
    terms = tuple(term for column in covariates for term in _terms(column))
    if len(terms) > MAX_TERMS:
        raise TooLarge(
            f"the covariates make {len(terms):,} terms, past the limit of {MAX_TERMS:,}. Use fewer columns or levels."
        )
    return Design(terms, size)


def _terms(column: Column) -> Iterator[Term]:
    """Indicators share one scale, so that a penalty holds a rare level back more than a common one."""
    size, is_gappy = len(column.values), has_gaps(column.values)
    if column.kind in ("category", "text"):
        counts = level_counts(column)
        common = np.argsort(-counts, kind="stable")[: min(MAX_LEVELS, np.count_nonzero(counts))]
        for level in common[int(np.count_nonzero(counts) <= MAX_LEVELS) :].tolist():
            yield Term(f"{column.name}={column.levels[level]}", column, level, counts[level] / size, 0.5)
    else:
        known = column.values[np.isfinite(column.values)] if is_gappy else column.values
        seen = glance(known).astype(np.float64)
        if (seen == seen[:1]).all():
            seen = known.astype(np.float64)
        if not (seen == seen[:1]).all():
            centre = seen.sum() / len(seen)
            scale = 0.5 if column.kind == "binary" else np.sqrt((seen - centre) @ (seen - centre) / len(seen))
            yield Term(column.name, column, None, centre, scale, is_gappy)
    if is_gappy and np.isfinite(column.values).any():
        yield Term(f"{column.name} is empty", column, np.nan, float(np.isnan(column.values).mean()), 0.5)

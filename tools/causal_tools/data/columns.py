"""One column of a table, as the estimators see it: floats, with NaN where a value is missing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any, Literal
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.language.distributions import Array

Kind = Literal["number", "binary", "category", "date", "text"]

MAX_DESIGN_CELLS = 400_000_000
YES = frozenset({"yes", "y", "true", "t", "1", "on"})
NO = frozenset({"no", "n", "false", "f", "0", "off"})


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds the number, the days since 1970 of a date, or else the position in `levels`."""

    name: str
    kind: Kind
    values: NDArray[np.floating[Any]]
    levels: tuple[str, ...] = ()
    unit: str | None = None
    notes: tuple[str, ...] = ()  # How its cells were read, where that was not plain.

    def numbers(self) -> Array:
        """As in the table. Two levels that are words count as 0 and 1."""
        if self.kind in ("category", "text"):
            raise ProblemError(
                f"the column {self.name!r} holds words, not numbers. Name one of its levels, as in {self.name}=LEVEL."
            )
        values = np.asarray(self.values, dtype=np.float64)
        if self.kind == "binary":
            low, high = map(as_number, self.levels)
            if low is not None and high is not None and (low, high) != (0, 1):
                return np.where(np.isnan(values), np.nan, np.where(values == 1, high, low))
        return values

    def position(self, label: str) -> int | None:
        """Which level a label means, whatever its letter case. `true`, `yes` and `1` mean the same."""
        wanted, known = folded(label), [folded(level) for level in self.levels]
        if label in self.levels:
            return self.levels.index(label)
        if wanted in known:
            return known.index(wanted)
        if (value := as_number(label)) is not None and value in (values := [as_number(level) for level in known]):
            return values.index(value)
        if self.kind == "binary" and known[0] in NO and known[1] in YES and wanted in YES | NO:
            return int(wanted in YES)
        return None

    def is_level(self, label: str) -> Array:
        target: float | None
        if self.kind == "number":
            target = as_number(label)
        else:
            target = as_days(label) if self.kind == "date" else self.position(label)
        if target is None:
            raise ProblemError(self.why_no_level(label))
        return np.where(np.isnan(self.values), np.nan, self.values == self.values.dtype.type(target))

    def why_no_level(self, label: str) -> str:
        if self.kind in ("number", "date"):
            form = "numbers" if self.kind == "number" else "dates, to be written as '2024-03-31'"
            return f"the column {self.name!r} holds {form}, and {label!r:.80} is not one."
        # Errors go back to the LLM, which must not see the values of a column of names or ids.
        return unknown(f"level of {self.name} called", label, () if self.kind == "text" else self.levels)

    def texts(self) -> list[str | None]:
        """Each value as a person would write it."""

        def text(value: float) -> str:
            if self.kind == "date":
                return str(np.datetime64(round(value * 86_400), "s")).removesuffix("T00:00:00")
            return plain(value) if self.kind == "number" else self.levels[int(value)]

        return [None if isnan(value) else text(value) for value in self.values.tolist()]

    def take(self, index: NDArray[Any]) -> "Column":
        return replace(self, values=self.values[index])


def folded(label: str) -> str:
    return " ".join(normalize("NFKC", label).replace("’", "'").split()).casefold().removesuffix(".")


def name_key(name: str) -> str:
    """What is left of a column's name when case and spacing do not count."""
    return re.sub(r"[\s_]+", "", normalize("NFKC", name).casefold())


def plain(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def as_number(label: str) -> float | None:
    try:
        value = float(label)
    except ValueError:
        return None
    return value if np.isfinite(value) else None


def as_days(label: str) -> float | None:
    if label[4:5] != "-":
        return None
    try:
        return float(np.datetime64(label, "s").astype(np.int64)) / 86_400
    except ValueError:
        return None


def design_matrix(columns: Sequence[Column]) -> tuple[Array, tuple[str, ...]]:
    """Numbers as they are, and one indicator for each level that occurs but the first. No intercept; NaN is kept."""
    size = len(columns[0].values) if columns else 0
    terms: list[tuple[Column, int | None]] = []
    for column in columns:
        if column.kind in ("category", "text"):
            present = np.flatnonzero(np.bincount(column.values[~np.isnan(column.values)].astype(np.intp)))
            terms += [(column, level) for level in present[1:].tolist()]
        else:
            terms.append((column, None))
    if size * len(terms) > MAX_DESIGN_CELLS:
        widest = max(columns, key=lambda column: len(column.levels))
        raise TooLarge(
            f"{size:,} rows by {len(terms):,} terms pass the limit of {MAX_DESIGN_CELLS:,} cells. "
            f"Use fewer columns or levels; {widest.name!r} has the most."
        )
    matrix = np.empty((size, len(terms)), order="F")
    for at, (column, level) in enumerate(terms):
        if level is None:
            matrix[:, at] = column.numbers()
        else:
            matrix[:, at] = np.where(np.isnan(column.values), np.nan, column.values == level)
    names = (column.name if level is None else f"{column.name}={column.levels[level]}" for column, level in terms)
    return matrix, tuple(names)

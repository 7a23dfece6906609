"""What an LLM may know of a column. Nothing here may give away a row."""

from dataclasses import dataclass, replace
from math import ceil, floor, log10
from typing import TYPE_CHECKING

import numpy as np

from causal_tools.data.columns import Kind
from causal_tools.data.counts import count_column
from causal_tools.data.identifiers import is_named_as_id
from causal_tools.data.numerals import Unreadable
from causal_tools.wording import amount, percent

if TYPE_CHECKING:
    from causal_tools.data.table import Table

CROWD = 5  # Whatever is shown holds for at least this many rows.
_FEWEST_ROWS = 4 * CROWD
_MOST_LEVELS = 20


@dataclass(frozen=True)
class Summary:
    name: str
    kind: Kind
    unit: str | None = None
    missing: float = 0  # A share of the rows.
    distinct: int = 0
    minimum: float | None = None  # Rounded, and without the few most extreme rows; so is the maximum.
    median: float | None = None
    maximum: float | None = None
    levels: tuple[str, ...] = ()
    is_id: bool = False
    is_readable: bool = True  # False if using the column would be an error.
    is_partial: bool = False  # True if only the first part of the table was looked at.

    def __str__(self) -> str:
        parts = ["id" if self.is_id else self.kind, f"{self.distinct:,} distinct"]
        if self.minimum is not None and self.median is not None and self.maximum is not None:
            low, middle, high = (
                amount(value, self.unit).replace(",", "") for value in (self.minimum, self.median, self.maximum)
            )
            parts.append(f"about {low} to {high}, median {middle}")
        elif self.unit:
            parts.append(f"in {self.unit}")
        parts += [f"levels {' / '.join(self.levels)}"] * bool(self.levels)
        parts += [f"{percent(self.missing)} missing"] * (self.missing > 0)
        parts += ["some cells cannot be read"] * (not self.is_readable) + ["from the first rows"] * self.is_partial
        return f"{self.name}: {', '.join(parts)}"


def summary_of(table: "Table", name: str) -> Summary:
    try:
        column = table.sample(name)
        kind, is_readable = column.kind, True
    except Unreadable as fault:
        column, kind, is_readable = table.sample(name, as_labels=True), fault.kind, False
    present = np.sort(column.values[~np.isnan(column.values)])
    counts = np.unique_counts(present).counts
    missing = 1 - len(present) / len(column.values)
    is_id = is_named_as_id(name) and len(counts) > 2
    summary = Summary(name, kind, column.unit, missing, len(counts), is_id=is_id, is_partial=table.is_large)
    if is_id or not is_readable:
        return replace(summary, is_readable=is_readable or is_id)
    if kind == "number" and len(present) >= _FEWEST_ROWS:
        low, middle, high = _rounded(present[CROWD - 1], float(np.median(present)), present[-CROWD])
        return replace(summary, minimum=low, median=middle, maximum=high)
    if kind in ("binary", "category") and 0 < len(counts) <= _MOST_LEVELS:
        # In a table of counts, a row is a crowd.
        count = count_column(table)
        people = table.sample(count).numbers() if count and count != name else np.ones(len(column.values))
        rows = [people[column.values == at].sum() for at in range(len(column.levels))]
        return replace(summary, levels=tuple(level for level, n in zip(column.levels, rows, strict=True) if n >= CROWD))
    return summary


def _rounded(low: float, middle: float, high: float) -> tuple[float, float, float]:
    """To about two digits of the range. A median far below that scale keeps two digits of its own."""
    spread = high - low or abs(high) or 1
    digits = 1 - floor(log10(spread))
    scale = 10.0**digits
    own = 1 - floor(log10(middle - low)) if 0 < middle - low < spread / 10 else digits
    ends = floor(round(low * scale, 6)) / scale, ceil(round(high * scale, 6)) / scale
    return round(ends[0], digits), float(round(middle, own)), round(ends[1], digits)

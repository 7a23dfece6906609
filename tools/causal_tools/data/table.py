"""An open table. Columns are read when they are asked for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from causal_tools import progress
from causal_tools.data.columns import Column, as_number, name_key
from causal_tools.data.grids import Source
from causal_tools.data.kinds import number_column, read_column, read_labels
from causal_tools.data.numerals import Cells, Numbers, Unreadable, decimal_marks, read_numbers
from causal_tools.data.summaries import Summary, summary_of
from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.language.arguments import unquoted
from causal_tools.wording import listed

MAX_CELLS = 400_000_000
_CELLS_SHOWING_THE_MARK = 20_000


@dataclass(frozen=True, eq=False)
class Reading:
    """Whole columns, in the file's order."""

    columns: dict[str, Column]
    labels: dict[str, Column]
    lines: NDArray[np.integer[Any]]
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    digest: str
    _seen: dict[tuple[str, bool], Column] = field(default_factory=dict, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.source.head.cells.columns)

    @property
    def size(self) -> int:
        """Its rows. For a text file of many megabytes, any blank lines are among them."""
        return self.source.size

    @property
    def is_large(self) -> bool:
        return self.source.parts is not None

    def find(self, name: str) -> str | None:
        meant = self._meant(name)
        return meant[0] if len(meant) == 1 else None

    def resolve(self, name: str) -> str:
        meant = self._meant(name)
        if len(meant) > 1:
            options = listed((f"`{column}`" for column in meant), "or")
            raise ProblemError(f"several columns are called {unquoted(name)!r}. Write {options}, or rename them.")
        if not meant:
            raise ProblemError(unknown("column", unquoted(name), self.names))
        return meant[0]

    def has(self, name: str) -> bool:
        """Whether the name means one column or more."""
        return bool(self._meant(name))

    def _meant(self, name: str) -> list[str]:
        name = name if name in self.names else unquoted(name)
        return [name] if name in self.names else self._by_key.get(name_key(name), [])

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        by_key: dict[str, list[str]] = {}
        for name in self.names:
            for key in {name_key(name), name_key(re.sub(r" \(\d+\)$", "", name))}:
                by_key.setdefault(key, []).append(name)
        return by_key

    def summaries(self) -> tuple[Summary, ...]:
        """All that an LLM may see of the table."""
        return tuple(summary_of(self, name) for name in self.names)

    def sample(self, name: str, *, as_labels: bool = False) -> Column:
        """The whole column, or its first part if the table is large."""
        if (name, as_labels) not in self._seen:
            cells = self._cells(self.source.head.cells[name], self.source.head.lines)
            self._seen[name, as_labels] = read_labels(cells) if as_labels else read_column(cells)
        return self._seen[name, as_labels]

    def sample_or_labels(self, name: str) -> Column:
        """For looking at a column that nobody asked for, which must not fail."""
        try:
            return self.sample(name)
        except Unreadable:
            return replace(self.sample(name, as_labels=True), kind="text")

    def read(self, names: Collection[str], labels: Collection[str] = ()) -> Reading:
        """One pass over the table. `labels` are read as ids, whatever they look like."""
        if self.size * (len(names) + len(labels)) > MAX_CELLS:
            raise TooLarge(
                f"{self.size:,} rows by {len(names) + len(labels)} columns pass the limit of {MAX_CELLS:,} cells. "
                "Use fewer columns, or a random sample of the rows."
            )
        if self.is_large:
            return self._read_in_parts(list(names), list(labels))
        columns = {name: self.sample(name) for name in names}
        ids = {name: self.sample(name, as_labels=True) for name in labels}
        return Reading(columns, ids, self.source.head.lines, self.source.head.notes)

    def _read_in_parts(self, names: Sequence[str], labels: Sequence[str]) -> Reading:
        assert self.source.parts
        numbers = {name: np.empty(self.size) for name in names if self._starts_with_numbers(name)}
        texts: dict[str, list[pl.Series]] = {name: [] for name in (*(set(names) - set(numbers)), *labels)}
        lines, size, notes = np.empty(self.size, dtype=np.int32), 0, list[str]()
        for part in self.source.parts([*numbers, *texts] or self.names[:1]):
            rows = slice(size, size := size + len(part.lines))
            lines[rows] = part.lines
            notes += part.notes
            for name, values in numbers.items():
                values[rows] = self._more_numbers(self._cells(part.cells[name], part.lines), notes)
            for name, pieces in texts.items():
                pieces.append(part.cells[name])
            progress.report("Reading the table", size / self.size)
        cells = {name: self._cells(pl.concat(pieces), lines[:size]) for name, pieces in texts.items()}
        columns = {
            name: number_column(name, Numbers(numbers.pop(name)[:size], self.sample(name).unit))
            if name in numbers
            else read_column(cells[name])
            for name in names
        }
        return Reading(columns, {name: read_labels(cells[name]) for name in labels}, lines[:size], tuple(notes))

    def _starts_with_numbers(self, name: str) -> bool:
        start = self.sample_or_labels(name)
        is_numeric = start.kind in ("number", "binary") and None not in map(as_number, start.levels)
        if is_numeric and start.unit:  # Numbers with a unit such as kg are read with all of their column.
            is_numeric = read_numbers(self._cells(self.source.head.cells[name], self.source.head.lines)) is not None
        return is_numeric and not np.isnan(start.values).all()

    def _more_numbers(self, cells: Cells, notes: list[str]) -> NDArray[np.float64]:
        if not cells.values.dtype.is_numeric():
            cells = replace(cells, values=cells.values.cast(pl.String))
        numbers = read_numbers(cells, must=True)
        assert numbers
        unit = self.sample(cells.values.name).unit
        if numbers.unit != unit and (numbers.unit or unit == "%") and np.nan_to_num(numbers.values).any():
            is_odd = cells.values.str.contains(numbers.unit or "", literal=True)
            cells.refuse(is_odd, "in another unit than the first rows. Put the whole column in one unit.")
        notes += numbers.notes
        return numbers.values

    def _cells(self, values: pl.Series, lines: NDArray[np.integer[Any]]) -> Cells:
        return Cells(values, lines, *self._decimal) if values.dtype == pl.String else Cells(values, lines)

    @cached_property
    def _decimal(self) -> tuple[str | None, bool]:
        """How to read 1.234: as the table's other numbers show, or else as its kind of file has it."""
        head = self.source.head.cells.select(pl.col(pl.String))
        texts = pl.concat(head.head(_CELLS_SHOWING_THE_MARK // head.width + 1).get_columns())
        marks = decimal_marks(texts.filter(texts.str.contains(r"[.,]\d")))
        if marks == {","} and self.source.separator in (",", None):  # The custom and the evidence disagree.
            return None, False
        if marks:
            return (marks.pop(), True) if len(marks) == 1 else (None if self.source.separator == ";" else ".", False)
        has_commas = texts.str.contains(r"^\W*\d+,\d{3}\W*$").any()
        is_open = self.source.separator == ";" or (has_commas and self.source.separator not in (",", None))
        return None if is_open else ".", False

"""The rows that a question is about: filtered, one for each case, and in an order that the file has no part in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from causal_tools import progress
from causal_tools.data.columns import Column, folded
from causal_tools.data.counts import expanded, noticed_count
from causal_tools.data.formulas import Meanings
from causal_tools.data.identifiers import is_unique, label_names, noticed_unit, possible_units
from causal_tools.data.opening import table_of
from causal_tools.data.order import fits_single_precision, row_keys
from causal_tools.errors import ProblemError
from causal_tools.problem import Problem
from causal_tools.wording import listed

if TYPE_CHECKING:
    from causal_tools.data.table import Reading, Table

NARROW_ABOVE_CELLS = 50_000_000
Index = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Rows:
    columns: Mapping[str, Column]  # By the names as requested.
    units: Column | None
    notes: tuple[str, ...]
    positions: Index = field(repr=False)  # Of each row in the table.
    table: "Table" = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.positions)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def with_column(self, name: str, column: Column) -> "Rows":
        return replace(self, columns={**self.columns, name: column})

    def take(self, index: NDArray[Any]) -> "Rows":
        columns = {name: column.take(index) for name, column in self.columns.items()}
        return replace(
            self, columns=columns, units=self.units and self.units.take(index), positions=self.positions[index]
        )

    def labels(self) -> tuple[Column, ...]:
        """What a person would know each row by. Its line in the file is added if nothing else tells it apart."""
        reading = self.table.read((), label_names(self.table))
        labels = list(reading.labels.values())
        if not any(map(is_unique, labels)):
            labels.append(Column("row", "number", reading.lines.astype(np.float64)))
        return tuple(column.take(self.positions) for column in labels)


def rows_of(
    problem: Problem,
    names: Sequence[str],
    given: Sequence[str] = (),
    *,
    count: str | None = None,
    unit: str | None = None,
) -> Rows:
    """Name the cause first and the outcome second: the first decides between ids, and both keep all their digits."""
    table = table_of(problem)
    meanings = Meanings(problem, table)
    used, filtering = ([column for text in texts for column in meanings.columns_in(text)] for texts in (names, given))
    count_name, count_notes = noticed_count(table, used) if count is None else (_chosen(table, count), ())
    if unit is None:
        cause_name = table.find(names[0]) if names else None
        ids = [name for name in possible_units(table, used) if name not in (cause_name, count_name)]
    else:
        ids = list(filter(None, [_chosen(table, unit)]))
    reading = table.read(dict.fromkeys([*used, *filtering, *filter(None, [count_name])]), ids)
    cell_notes = [note for column in reading.columns.values() for note in column.notes]

    kept, filter_notes = _kept(meanings, given, reading)
    columns = {name: _defined(meanings.column(name, reading.columns), kept, reading.lines) for name in names}
    unit_name, unit_notes = next(iter(ids), None), tuple[str, ...]()
    if unit is None and ids:
        cause = columns[names[0]].take(kept) if names else None
        unit_name, unit_notes = noticed_unit({name: reading.labels[name].take(kept) for name in ids}, cause)
    units = reading.labels[unit_name] if unit_name else None

    positions = _in_order(
        table, [*(reading.columns[name] for name in set(used)), *filter(None, [units])], kept, reading
    )
    if count_name:
        positions, count_notes = expanded(positions, reading.columns[count_name], reading.lines)
    reading.columns.clear()  # So that each column is freed as soon as it has been put in order.
    _arrange(columns, positions)
    notes = dict.fromkeys((*reading.notes, *cell_notes, *filter_notes, *count_notes, *unit_notes))
    return Rows(columns, units and _with_no_gaps(units.take(positions)), tuple(notes), positions, table)


def _arrange(columns: dict[str, Column], positions: Index) -> None:
    from causal_tools.data.kinds import simplest  # Imports polars.

    is_huge = len(positions) * len(columns) > NARROW_ABOVE_CELLS
    for at, name in enumerate(columns):
        column = simplest(columns[name].take(positions))
        if is_huge and (at > 1 or column.kind == "binary") and fits_single_precision(column):
            column = replace(column, values=column.values.astype(np.float32))
        columns[name] = column
        progress.report("Ordering the rows", (at + 1) / len(columns))


def _chosen(table: "Table", option: str) -> str | None:
    return None if folded(option) == "none" else table.resolve(option)


def _kept(meanings: Meanings, given: Sequence[str], reading: "Reading") -> tuple[Index, tuple[str, ...]]:
    holds, fails = np.ones(len(reading.lines), dtype=bool), np.zeros(len(reading.lines), dtype=bool)
    for condition in given:
        column = meanings.column(condition, reading.columns)
        if column.kind != "binary" or column.position("yes") != 1:
            raise ProblemError(f"{condition!r:.200} is not a condition. Compare it with something, as in age >= 21.")
        holds &= column.values == 1
        fails |= column.values == 0
    if not holds.any():
        raise ProblemError(f"no row has {listed(given)}. Loosen the conditions after the |.")
    unsure = int(np.count_nonzero(~holds & ~fails))
    note = f"Left out {unsure:,} row{'s' * (unsure != 1)} for which it is not known whether {listed(given)}."
    return np.flatnonzero(holds), (note,) if unsure else ()


def _defined(column: Column, kept: Index, lines: Index) -> Column:
    is_undefined = np.isinf(column.values)
    if is_undefined.any() and len(bad := kept[is_undefined[kept]]):
        raise ProblemError(
            f"{column.name} is undefined in {len(bad):,} of the rows, first in line {lines[bad[0]]}, as when it "
            "divides by zero or takes its log. Change the formula, or leave those rows out with a condition after a |."
        )
    return column


def _in_order(table: "Table", columns: Sequence[Column], kept: Index, reading: "Reading") -> Index:
    progress.report("Ordering the rows", 0)
    size = len(reading.lines)
    keys = row_keys(columns, size)[kept]
    if table.is_large or len(np.unique(keys)) == len(keys):
        return kept[np.argsort(keys, kind="stable")]
    # Rows that are alike may still have names, and which of them gets on a list must not depend on the file's order.
    names = row_keys((table.sample(name, as_labels=True) for name in label_names(table)), size)[kept]
    return kept[np.lexsort((names, keys))]


def _with_no_gaps(units: Column) -> Column:
    """A row with no id is a unit of its own."""
    gaps = np.flatnonzero(np.isnan(units.values))
    if not len(gaps):
        return units
    values = units.values.copy()
    if units.kind == "number":
        values[gaps] = np.fmax.reduce(values, initial=0) + 1 + np.arange(len(gaps))
        return replace(units, values=values)
    values[gaps] = len(units.levels) + np.arange(len(gaps))
    levels = (*units.levels, *(f"(blank {at + 1})" for at in range(len(gaps))))
    return replace(units, kind="text", values=values, levels=levels)

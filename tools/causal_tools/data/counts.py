"""Notice a table of counts, in which each row stands for many."""

import re
from collections.abc import Collection
from math import prod
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.data.identifiers import is_named_as_id, is_row_index, is_unique, words_of
from causal_tools.data.order import row_keys
from causal_tools.errors import ProblemError, TableError, TooLarge
from causal_tools.wording import listed

if TYPE_CHECKING:
    from causal_tools.data.table import Table

MAX_EXPANDED_ROWS = 20_000_000
_PEOPLE = (
    "(?:applicant|case|customer|individual|observation|participant|passenger|patient|person|record|respondent|row|"
    "student|subject|user|visitor)s?|people|obs"
)
_COUNT = re.compile(
    rf"n|counts?|cnt|freq|frequency|tally|(?:n|no|num|number|count)(?: of)? ?(?:{_PEOPLE})|(?:{_PEOPLE}) count"
)
_PERHAPS = re.compile(rf"{_PEOPLE}|number|num|total")
_FEW_VALUES = 12
_FEW_ROWS = 50

Verdict = Literal["yes", "unclear", "unlikely", "no"]


def count_column(table: "Table") -> str | None:
    """The column that plainly counts the rows, which is no variable to adjust for or to put in a graph."""
    plain = [name for name in _named(table) if _verdict(table, name) == "yes"]
    return plain[0] if len(plain) == 1 else None


def noticed_count(table: "Table", used: Collection[str]) -> tuple[str | None, tuple[str, ...]]:
    """The count column, with any remarks. One that the query itself asks about is a measurement."""
    names = _named(table) or (table.names if table.size <= _FEW_ROWS and len(table.names) <= _FEW_VALUES else ())
    verdicts = {name: _verdict(table, name) for name in names}
    possible = [name for name, verdict in verdicts.items() if verdict in ("yes", "unclear") and name not in used]
    if len(possible) == 1 and verdicts[possible[0]] == "yes":
        return possible[0], ()
    if possible:
        raise ProblemError(
            f"does each row stand for as many identical cases as {listed(map(repr, possible), 'or')} says? "
            f"If so, add count={possible[0]} to the query. If each row is one case, add count=none. "
            "If another column counts the successes among them, give successes and failures a row each."
        )
    return None, tuple(
        f"Each row counts once. If {name} says how many cases a row stands for, add count={name}."
        for name, verdict in verdicts.items()
        if verdict == ("yes" if name in used else "unlikely")
    )


def expanded(
    positions: NDArray[np.integer], column: Column, lines: NDArray[np.integer]
) -> tuple[NDArray[np.integer], tuple[str, ...]]:
    """Each position as often as its row counts, with a note that says so."""
    column, lines = column.take(positions), lines[positions]
    counts = column.numbers()
    if len(bad := np.flatnonzero(~((counts >= 0) & (counts % 1 == 0)))):
        held = column.take(bad[:1]).texts()[0] or "nothing"
        raise TableError(
            f"line {lines[bad[0]]} of the count column {column.name!r} holds {held}. "
            "A count is a whole number, 0 or more. Correct it, or add count=none."
        )
    if counts.sum() > MAX_EXPANDED_ROWS:
        raise TooLarge(
            f"the counts in {column.name!r} add up to {counts.sum():,.0f}; the limit is {MAX_EXPANDED_ROWS:,}. "
            "State them as chances in a model instead."
        )
    if not counts.any():
        raise ProblemError(f"the counts in {column.name!r} are all zero for these rows, so there is nothing to use.")
    return np.repeat(positions, counts.astype(np.intp)), (
        f"Each row stands for as many cases as {column.name} says: {counts.sum():,.0f} in all. "
        "If each row is one case, add count=none.",
    )


def _named(table: "Table") -> list[str]:
    return [name for name in table.names if _COUNT.fullmatch(words_of(name)) or _PERHAPS.fullmatch(words_of(name))]


def _verdict(table: "Table", name: str) -> Verdict:
    column, words = table.sample_or_labels(name), words_of(name)
    is_named, is_hinted, is_whole = bool(_COUNT.fullmatch(words)), bool(_PERHAPS.fullmatch(words)), _is_whole(column)
    size = len(column.values)
    if is_named_as_id(name) or (size > _FEW_VALUES and is_row_index(column)):
        return "no"
    if not (is_whole or is_named) or (is_whole and column.numbers().max() <= 1):
        return "no"
    others = [table.sample_or_labels(other) for other in table.names if other != name]
    others = [other for other in others if not is_row_index(other)]
    if not others or any(is_named_as_id(other.name) and size > 2 and is_unique(other) for other in others):
        return "unlikely" if is_named else "no"
    are_classes = _are_classes(others)
    if are_classes and _combinations(others) == size:
        # Rows that differ even without their yes/no columns may be a panel, such as stores by weeks.
        is_a_panel = _combinations([other for other in others if other.kind != "binary"]) == size
        is_a_grid = len(others) > 1 and prod(_combinations([other]) for other in others) == size
        if is_whole and (is_named or is_hinted) and (is_a_grid or not is_a_panel):
            return "yes"
        return "unclear" if is_named or is_hinted or (is_a_grid and column.kind == "number") else "no"
    if is_named:
        return "unclear" if is_whole and (are_classes or size <= _FEW_ROWS) else "unlikely"
    return "unclear" if is_hinted and size <= _FEW_VALUES else "no"


def _are_classes(columns: list[Column]) -> bool:
    """Whether they sort the rows into cells, where a measurement would differ in nearly every row."""
    size, distinct = len(columns[0].values), [_combinations([column]) for column in columns]
    if any(n == size and (column.kind == "number" or size == 2) for column, n in zip(columns, distinct, strict=True)):
        return False
    return prod(distinct) <= 4 * size or max(distinct) <= min(_FEW_VALUES, size / 2)


def _combinations(columns: list[Column]) -> int:
    return len(np.unique(row_keys(columns, len(columns[0].values)))) if columns else 1


def _is_whole(column: Column) -> bool:
    if column.kind not in ("number", "binary") or not all(level.isdigit() for level in column.levels):
        return False
    counts = column.numbers()
    return bool(((counts >= 0) & (counts % 1 == 0)).all())

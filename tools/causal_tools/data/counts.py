"""Notice a table of counts, in which each row stands for many."""

import re
from collections.abc import Collection
from math import prod
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.data.identifiers import is_named_as_id, is_row_index, words_of
from causal_tools.errors import ProblemError, TooLarge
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
_PERHAPS = re.compile(rf"{_PEOPLE}|number|num|total|weight")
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
    verdicts = {name: _verdict(table, name) for name in names if name not in used}
    possible = [name for name, verdict in verdicts.items() if verdict in ("yes", "unclear")]
    if len(possible) == 1 and verdicts[possible[0]] == "yes":
        return possible[0], ()
    if possible:
        raise ProblemError(
            f"does each row stand for as many cases as {listed(map(repr, possible), 'or')} says? "
            f"If so, add count={possible[0]} to the query. If each row is one case, add count=none."
        )
    return None, tuple(
        f"Each row counts once. If {name} says how many cases a row stands for, add count={name}."
        for name, verdict in verdicts.items()
        if verdict == "unlikely"
    )


def repeats(column: Column, lines: NDArray[np.integer]) -> NDArray[np.intp]:
    counts = column.numbers()
    if len(bad := np.flatnonzero(~((counts >= 0) & (counts % 1 == 0)))):
        held = column.take(bad[:1]).texts()[0] or "nothing"
        raise ProblemError(
            f"line {lines[bad[0]]} of the count column {column.name!r} holds {held}. "
            "A count is a whole number, 0 or more. Correct it, or add count=none."
        )
    if counts.sum() > MAX_EXPANDED_ROWS:
        raise TooLarge(
            f"the counts in {column.name!r} add up to {counts.sum():,.0f}; the limit is {MAX_EXPANDED_ROWS:,}. "
            "State them as chances in a model instead."
        )
    return counts.astype(np.intp)


def _named(table: "Table") -> list[str]:
    return [name for name in table.names if _COUNT.fullmatch(words_of(name)) or _PERHAPS.fullmatch(words_of(name))]


def _verdict(table: "Table", name: str) -> Verdict:
    column, words = table.sample_or_labels(name), words_of(name)
    is_named = bool(_COUNT.fullmatch(words))
    is_plural = bool(_PERHAPS.fullmatch(words)) and words != "weight" and not is_named_as_id(name)
    is_whole = _is_whole(column)
    if not (is_whole or is_named) or is_row_index(column) or is_named_as_id(name) or (is_whole and _are_ones(column)):
        return "no"
    others = [table.sample_or_labels(other) for other in table.names if other != name]
    others = [other for other in others if not is_row_index(other)]
    size = len(column.values)
    codes = [np.unique_inverse(np.nan_to_num(other.values, nan=np.inf)).inverse_indices for other in others]
    distinct = [int(code.max()) + 1 for code in codes]
    if not others or any(is_named_as_id(other.name) and n > 2 for other, n in zip(others, distinct, strict=True)):
        return "unlikely" if is_named else "no"
    # In a table of counts the other columns are classes: their values recur, and their combinations do not.
    are_classes = all(
        n < size or (other.kind != "number" and size > 2) for other, n in zip(others, distinct, strict=True)
    )
    are_classes &= prod(distinct) <= 4 * size or max(distinct) <= min(_FEW_VALUES, size / 2)
    are_distinct = len(np.unique(np.column_stack(codes), axis=0)) == size
    if are_classes and are_distinct:
        if is_whole and (is_named or is_plural):
            return "unclear" if is_plural and any(other.kind == "date" for other in others) else "yes"
        return (
            "unclear" if is_named or (len(others) > 1 and prod(distinct) == size and column.kind == "number") else "no"
        )
    if is_named:
        return "unclear" if is_whole and (are_classes or size <= _FEW_ROWS) else "unlikely"
    return "unclear" if is_plural and size <= _FEW_VALUES else "no"


def _is_whole(column: Column) -> bool:
    if column.kind not in ("number", "binary") or not all(level.isdigit() for level in column.levels):
        return False
    counts = column.numbers()
    return bool(((counts >= 0) & (counts % 1 == 0)).all())


def _are_ones(column: Column) -> bool:
    return bool(column.numbers().max() <= 1)

"""The columns and rows that a search is run on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column, design_matrix
from causal_tools.data.counts import count_column
from causal_tools.data.identifiers import is_row_index
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows, rows_of
from causal_tools.discovery.dependence import unit_labels
from causal_tools.errors import TooLarge
from causal_tools.estimation.least_squares import independent
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Array
from causal_tools.problem import Problem
from causal_tools.wording import listed

MOST_COLUMNS = 30
MOST_ROWS = 10_000
_FEWEST_ROWS = 30
_MOST_LEVELS = 20
_MOST_MISSING = 0.5
_LONG_TAIL = 3  # Skewness.
_MANY_VALUES = 20


@dataclass(frozen=True, eq=False)
class Sample:
    names: tuple[str, ...]  # Sorted, so that the table's order plays no part.
    blocks: tuple[Array, ...]
    units: NDArray[np.intp]
    worth: float  # How many independent rows these are as good as.
    is_continuous: bool
    left_out: tuple[str, ...]  # Each column that was left out, with why.
    notes: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.units)

    def resampled(self, rng: np.random.Generator) -> list[Array]:
        """Half of the units. Drawing with replacement would make chance links look stable."""
        index = (rng.permutation(self.units.max() + 1) % 2 == 0)[self.units]
        return [block[index] for block in self.blocks]


def at_most(rows: Rows, most: int, seed: int) -> Rows:
    if rows.size <= most:
        return rows
    return rows.take(np.sort(np.random.default_rng(seed).choice(rows.size, most, replace=False)))


def sample_of(
    problem: Problem, question: ArrowQuestion, named: Sequence[str], wanted: Collection[str], seed: int
) -> Sample:
    """Of the columns named, or else of all that suit. Those `wanted` stay even if they look like ids."""
    left_out = {} if named else dict(_unsuited(problem, question, wanted))
    names = sorted(named or {*table_of(problem).names, *wanted} - left_out.keys())
    if len(names) > MOST_COLUMNS:
        raise TooLarge(f"got {len(names)} columns; the limit is {MOST_COLUMNS}. Name fewer, as in discover(a, b, c).")
    _require_two(names, left_out)
    rows = rows_of(problem, names, question.given, count=question.option("count"), unit=question.option("unit"))
    if rows.units is not None and rows.units.name in names and rows.units.name not in {*named, *wanted}:
        left_out[rows.units.name] = "an id"
    left_out |= {name: why for name in names if (why := _fault(rows[name]))}
    names = [name for name in names if name not in left_out]
    _require_two(names, left_out)
    whole = rows.take(np.flatnonzero(~np.any([np.isnan(rows[name].values) for name in names], axis=0)))
    used = at_most(whole, MOST_ROWS, seed)
    if used.size < max(_FEWEST_ROWS, 3 * len(names)):
        raise CannotEstimate(f"It needs {max(_FEWEST_ROWS, 3 * len(names))} complete rows, and has {used.size}.")
    logged = [name for name in names if _has_a_long_tail(used[name])]
    blocks = {
        name: np.log(used[name].numbers())[:, None] if name in logged else design_matrix([used[name]])[0]
        for name in names
    }
    left_out |= dict.fromkeys(_determined(blocks, wanted), "fixed exactly by other columns")
    names = [name for name in names if name not in left_out]
    _require_two(names, left_out)
    units = unit_labels(used.units, used.size)
    worth = used.size / _design_effect([blocks[name] for name in names], units)
    notes = [f"Left out {rows.size - whole.size:,} rows with an empty cell, which can itself make links."] * (
        whole.size < rows.size
    )
    notes += [f"The search used {used.size:,} rows, drawn at random."] * (used.size < whole.size)
    notes += [f"The search took logs of {listed(logged)}, for their long tails."] * bool(logged)
    notes += [f"As rows of one unit are alike, they count as {worth:,.0f} independent ones."] * (
        worth < 0.95 * used.size
    )
    is_continuous = all(
        used[name].kind == "number" and len(np.unique(used[name].values)) > _MANY_VALUES for name in names
    )
    return Sample(
        tuple(names),
        tuple(blocks[name] for name in names),
        units,
        worth,
        is_continuous,
        _in_words(left_out),
        (*rows.notes, *notes),
    )


def _in_words(left_out: dict[str, str]) -> tuple[str, ...]:
    return tuple(f"{name} ({why})" for name, why in sorted(left_out.items()))


def _require_two(names: Sequence[str], left_out: dict[str, str]) -> None:
    if len(names) < 2:
        raise CannotEstimate(
            "It needs two usable columns." + f" Left out: {listed(_in_words(left_out))}." * bool(left_out)
        )


def _unsuited(problem: Problem, question: ArrowQuestion, wanted: Collection[str]) -> Iterator[tuple[str, str]]:
    table = table_of(problem)
    count, unit = (table.find(question.option(option) or "") for option in ("count", "unit"))
    count = count if question.option("count") else count_column(table)
    for summary in table.summaries():
        if summary.name in wanted:
            continue
        if summary.name == count:
            yield summary.name, "a count of rows"
        elif not summary.is_readable:
            yield summary.name, "unreadable"
        elif summary.is_id or summary.name == unit or is_row_index(table.sample(summary.name)):
            yield summary.name, "an id"
        elif summary.kind in ("text", "date"):
            yield summary.name, "text" if summary.kind == "text" else "dates"


def _fault(column: Column) -> str | None:
    known = column.values[~np.isnan(column.values)]
    if len(known) < (1 - _MOST_MISSING) * len(column.values):
        return "mostly empty"
    if known.min() == known.max():
        return "constant"
    return "too many levels" if len(column.levels) > _MOST_LEVELS else None


def _has_a_long_tail(column: Column) -> bool:
    def skewness(values: Array) -> float:
        return float(((values - values.mean()) ** 3).mean() / (values.std() ** 3 or 1))

    if column.kind != "number" or column.values.min() <= 0:
        return False
    return skewness(column.numbers()) > max(_LONG_TAIL, 3 * abs(skewness(np.log(column.numbers()))))


def _determined(blocks: dict[str, Array], wanted: Collection[str]) -> list[str]:
    """A copy or a total of other columns would hide their links."""
    kept: list[str] = []
    centred = {name: block - block.mean(axis=0) for name, block in blocks.items()}
    for name in sorted(blocks, key=lambda name: (name not in wanted, name)):
        matrix = np.column_stack([centred[other] for other in (*kept, name)])
        if blocks[name].shape[1] and independent(matrix.T @ matrix).all():
            kept.append(name)
    return [name for name in blocks if name not in kept]


def _design_effect(blocks: Sequence[Array], units: NDArray[np.intp]) -> float:
    """How far clustering inflates the variance of a correlation, for the two columns most alike within units."""
    sizes = np.bincount(units)
    if sizes.max() == 1:
        return 1.0
    pairs = float(sizes @ (sizes - 1))

    def likeness(values: Array) -> float:
        standard = (values - values.mean()) / values.std()
        return float(np.clip(((np.bincount(units, standard) ** 2).sum() - len(units)) / pairs, 0, 1))

    *_, second, first = sorted(max(map(likeness, block.T)) for block in blocks)
    return 1 + pairs / len(units) * first * second

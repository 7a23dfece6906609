"""Find the table in a grid of cells: its header, and the rows that are data and not titles, totals or notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.wording import listed

MAX_ROWS = 50_000_000
MAX_COLUMNS = 5_000
TOP = 60  # The header and the separator are looked for in this many rows.
_NUMBER = re.compile(r"[-+(]?[$€£¥₹]?\s?[-+]?[.,]?\d[\d.,\s]*(?:[eE][-+]?\d+)?[%$€£)]?")
_TOTAL = r"(?i)^(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum|summe|gesamt|totale|totaal|average|mean)\s*(?:[:(].*)?$"
_SUBTOTAL = r"(?i)\b(?:sub-?)?totals?\b"
_UNITS = re.compile(r"[-–—=]+|[$€£%]|[(\[]\D*[)\]]")
_REMARK = re.compile(r"(?i)[*#†(`]|(?:sources?|notes?|generated|exported|end of)\b")


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pl.DataFrame
    lines: NDArray[np.integer[Any]]  # Where each row stands in its file, counted from 1.
    notes: tuple[str, ...] = ()

    def without(self, is_dropped: NDArray[np.bool_], reason: str | None = None) -> "Grid":
        if not is_dropped.any():
            return self
        notes = (f"Left out {lines_in_words(self.lines[is_dropped])}: {reason}.",) if reason else ()
        return Grid(self.cells.filter(pl.Series(~is_dropped)), self.lines[~is_dropped], self.notes + notes)


@dataclass(frozen=True, eq=False)
class Source:
    """All of a small table, or the start of a large one and a way to read the whole in parts."""

    head: Grid
    size: int  # For a large text file, its lines below the header.
    parts: Callable[[Sequence[str]], Iterator[Grid]] | None = None
    separator: str | None = None


def lines_in_words(lines: Any) -> str:
    shown = [str(line) for line in lines[:4]] + [f"{len(lines) - 4:,} more"] * (len(lines) > 4)
    return f"line{'s' * (len(lines) > 1)} {listed(shown)}"


def require_within_limits(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise TooLarge(f"the table has {rows:,} rows; the limit is {MAX_ROWS:,}. Use a random sample of them.")
    if columns > MAX_COLUMNS:
        raise TooLarge(f"the table has {columns:,} columns; the limit is {MAX_COLUMNS:,}. Keep those that matter.")


def header_position(rows: Sequence[Sequence[str | None]]) -> int:
    """The first row that is about as wide as the data, unless a fuller row of names follows it."""
    filled = [{at: cell.strip() for at, cell in enumerate(row) if cell and cell.strip()} for row in rows]
    filled = [{} if cells.get(0, "").startswith("# ") and len(cells) < len(filled[-1]) else cells for cells in filled]
    if not any(filled):
        raise ProblemError("the table is empty. It needs a row of column names, and rows of data below it.")
    widths = sorted(len(cells) for cells in filled if cells)
    usual = widths[len(widths) * 3 // 4]

    def holds_names(at: int) -> bool:
        return not any(
            _NUMBER.fullmatch(cell) or any(below.get(place) == cell for below in filled[at + 1 :])
            for place, cell in filled[at].items()
        )

    header = next(at for at, cells in enumerate(filled) if len(cells) >= max(usual / 2, min(usual, 2)))
    for at in range(header + 1, len(filled) - 1):
        if len(filled[at]) + (not filled[at - 1]) > len(filled[header]) and holds_names(at):
            header = at
        elif len(filled[at]) >= usual and len(filled[header]) >= usual - 1 and filled[at + 1]:
            break
    return header


def column_names(header: Sequence[str | None], line: int | None = None) -> list[str]:
    """A blank name becomes `column_3`. Repeated names are all numbered, so that none is picked by accident."""
    given = [" ".join((cell or "").replace("`", "'").split()) for cell in header]
    if line and _is_data(list(filter(None, given))):
        raise ProblemError(f"line {line} holds numbers where the column names should be. Add a row of names above it.")
    # Polars takes a name between ^ and $ for a pattern.
    names = [re.sub(r"^\^+(?=.*\$$)", "", name) or f"column_{at}" for at, name in enumerate(given, 1)]
    counts, taken = Counter(names), set(names)
    for at, name in enumerate(names):
        if counts[name] > 1:
            names[at] = next(new for copy in range(1, len(taken) + 2) if (new := f"{name} ({copy})") not in taken)
            taken.add(names[at])
    return names


def _is_data(row: list[str]) -> bool:
    """Numbers can be names only as years or numbered items are: whole, rising, and beside some word."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    are_rising = all(map(str.isdecimal, numbers)) and all(int(a) < int(b) for a, b in pairwise(numbers))
    return len(numbers) == len(row) or (2 * len(numbers) >= len(row) and not (are_rising and len(numbers) > 1))


def data_rows(grid: Grid, header: Sequence[str | None], *, is_the_end: bool = True) -> Grid:
    """The rows below a header, trimmed, and without those that are empty, repeat the header, or sum up the rest."""
    cells = grid.cells.select(pl.all().str.strip_chars().replace("", None))
    filled = cells.select(pl.sum_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    grid = Grid(cells, grid.lines, grid.notes)
    if is_the_end:
        grid = grid.without(_remarks(cells, filled), "a note below the table")
    grid = grid.without(filled[: grid.cells.height] == 0)
    if grid.cells.height and all(_UNITS.fullmatch(cell) for cell in grid.cells.row(0) if cell):
        grid = grid.without(grid.lines == grid.lines[0], "units or a rule, not data")
    named = [(at, cell.strip()) for at, cell in enumerate(header) if cell and cell.strip()]
    if len(named) > 1:
        repeats = pl.all_horizontal(pl.nth(at).eq_missing(cell) for at, cell in named[:3])
        grid = grid.without(grid.cells.select(repeats).to_series().to_numpy(), "the header again")
    return grid.without(_totals(grid.cells), "a total, not data") if is_the_end and grid.cells.height > 2 else grid


def without_empty_columns(grid: Grid, header: Sequence[str | None]) -> Grid:
    columns = zip(grid.cells.iter_columns(), header, strict=True)
    kept = [cells for cells, name in columns if (name or "").strip() or cells.null_count() < len(cells)]
    return Grid(pl.DataFrame(kept), grid.lines, grid.notes)


def _remarks(cells: pl.DataFrame, filled: NDArray[Any]) -> NDArray[np.bool_]:
    """Lone pieces of text at the end. In a narrow table, such a row could be data with a gap."""
    is_remark = np.zeros(len(filled), dtype=bool)
    usual = np.median(filled[filled > 0]) if filled.any() else 0
    for at in range(len(filled) - 1, max(0, len(filled) - TOP), -1):
        if not filled[at]:
            continue
        place, text = next((place, cell) for place, cell in enumerate(cells.row(at)) if cell)
        is_apart = not filled[at - 1] and filled[: at - 1].all()
        has_numbers = any(_NUMBER.fullmatch(cell) for cell in cells.row(at) if cell) and ":" not in text
        is_plainly_one = _REMARK.match(text) and filled[at] < max(usual, 2) and not has_numbers
        is_lone = filled[at] == 1 and usual > 1 and (usual > 2 or is_apart or len(text.split()) > 3)
        if _NUMBER.fullmatch(text) or not (is_plainly_one or is_lone) or (cells.to_series(place) == text).sum() > 1:
            break
        is_remark[at:] = True
    return is_remark


def _totals(cells: pl.DataFrame) -> NDArray[np.bool_]:
    """Closing rows labelled as totals, and any others that add up the rows above them."""
    is_total = np.zeros(cells.height, dtype=bool)
    last = cells.height - 1
    while last > 1 and _is_labelled_total(cells, last):
        is_total[last] = True
        last -= 1
    labels = cells[:, :3].select(pl.any_horizontal(pl.all().str.contains(_SUBTOTAL)).fill_null(False))
    marked = np.flatnonzero(labels.to_series().to_numpy()[: last + 1]).tolist()
    starts = [0, *(at + 1 for at in marked)]
    if marked and all(
        _sums(cells, start, at) or _sums(cells, 0, at) for start, at in zip(starts, marked, strict=False)
    ):
        is_total[marked] = True
    elif last > 2 and cells.item(last, 0) is None and _sums(cells, 0, last):
        is_total[last] = True
    return is_total


def _is_labelled_total(cells: pl.DataFrame, at: int) -> bool:
    """`Total` is also a kind of knee replacement and a brand of fuel, but then it occurs again."""
    place, text = next((place, cell) for place, cell in enumerate(cells.row(at)) if cell)
    if not re.match(_TOTAL, text):
        return False
    labels = cells.to_series(place).str.to_lowercase()
    is_a_rating = text.lower() in ("average", "mean") and all(cells.row(at)) and labels.n_unique() * 2 < len(labels)
    return not is_a_rating and (labels == text.lower()).sum() == 1


def _sums(cells: pl.DataFrame, start: int, at: int) -> bool:
    """Whether some number in a row is the sum of the several rows above it, and larger than each."""
    block = cells[start : at + 1].select(pl.all().str.replace_all(r"[\s$€£,]", "").cast(pl.Float64, strict=False))
    above, row = np.nan_to_num(block.to_numpy()[:-1]), block.to_numpy()[-1]
    return bool((np.isclose(above.sum(axis=0), row, rtol=1e-6) & ((above != 0).sum(axis=0) > 1) & (row != 0)).any())

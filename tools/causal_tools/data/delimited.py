"""Read CSV and its relatives. A large file is read in blocks, so that memory holds only the columns asked for."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from causal_tools.data.grids import (
    TOP,
    Grid,
    Source,
    column_names,
    data_rows,
    header_position,
    lines_in_words,
    require_within_limits,
    without_empty_columns,
)
from causal_tools.errors import ProblemError, TableError

HEAD_BYTES = 4_000_000
BLOCK_BYTES = 16_000_000
_SEPARATORS = "\t;|, "  # On a tie the earlier wins, as commas also stand inside numbers and names.
_DECLARATION = re.compile(r'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_LONGEST_CELL = 1_000  # In lines.


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    names: list[str]
    lines: int  # Before the data, as are the bytes.
    bytes: int


def read_delimited(path: Path) -> Source:
    with path.open("rb") as file:
        start, is_whole = file.read(HEAD_BYTES), not file.read(1)
    start = start if is_whole else start[: _end_of_last_row(start)]
    layout = _layout(start)
    head = _grid(layout, start[layout.bytes :], layout.lines, layout.names, is_the_end=is_whole)
    if is_whole:
        return Source(without_empty_columns(head, layout.header), head.cells.height, separator=layout.separator)
    return Source(head, _count_lines(path) - layout.lines, lambda names: _parts(path, layout, names), layout.separator)


def _layout(start: bytes) -> _Layout:
    text = _decoded(start, 0)
    declared = _DECLARATION.match(text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator("".join(_lines(text, 2 * TOP)))
    rows, ends = _records(text, separator, 0, TOP)
    at = header_position(rows)
    header = _fitted(rows[at], rows[at + 1 :])
    require_within_limits(0, len(header))
    offset = len(start) - len(text.encode()) + len("".join(_lines(text, ends[at + 1])).encode())
    return _Layout(separator, header, column_names(header, ends[at + 1]), ends[at + 1], offset)


def _decoded(raw: bytes, lines_before: int) -> str:
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        fault = error.start
    else:
        if (fault := raw.find(b"\0")) < 0:
            return text
    line = lines_before + raw.count(b"\n", 0, fault) + 1
    raise ProblemError(f"line {line} is not UTF-8 text. Save the file as 'CSV UTF-8', or as .xlsx.")


def _lines(text: str, most: int | None = None) -> Iterator[str]:
    return islice(io.StringIO(text, newline=""), most)


def _separator(text: str) -> str:
    """The one that splits most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        try:
            widths = [len(row) for row in csv.reader(_lines(text), delimiter=separator, skipinitialspace=True) if row]
        except csv.Error:
            return 0
        share = max(Counter(width for width in widths if width > 1).values(), default=0) / max(len(widths), 1)
        return share if separator != " " else 0.3 * (share > 0.8)

    scores = {separator: agreement(separator) for separator in _SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _records(text: str, separator: str, before: int, most: int | None = None) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line before each and after the last."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    ends = [before]
    try:
        for row in islice(reader, most):
            if before + reader.line_num > ends[-1] + 1 and _swallows_rows(row, rows, separator):
                raise csv.Error
            rows.append(row)
            ends.append(before + reader.line_num)
    except csv.Error:
        raise ProblemError(
            f'line {ends[-1] + 1} opens a quotation mark (") that its cell does not close. Close or remove it.'
        ) from None
    return rows, ends


def _swallows_rows(row: list[str], above: list[list[str]], separator: str) -> bool:
    """A cell may hold line breaks, but not further lines that each look like a whole row."""
    width = max(map(len, above[-5:]), default=0)
    inner = [line for cell in row for line in cell.splitlines()[1:]]
    whole = sum(line.count(separator) >= width - 1 for line in inner)
    return width > 1 and whole > 0 and (len(row) != width or whole >= max(2, len(inner) - 1))


def _fitted(header: list[str], body: list[list[str]]) -> list[str]:
    """R leaves the name of its row numbers out of the header, which is then one cell short."""
    rows = [row for row in body if row]
    is_indexed = all(len(row) == len(header) + 1 and row[0] == str(at) for at, row in enumerate(rows, 1))
    return ["", *header] if is_indexed and any(row[-1] for row in rows) else header


def _grid(layout: _Layout, block: bytes, before: int, names: Sequence[str], *, is_the_end: bool) -> Grid:
    """Polars reads a regular block quickly. Any other is read line by line, so that a fault can be named."""
    lengths = _regular_lengths(layout, block)
    if lengths is None:
        return _irregular(layout, block, before, is_the_end)
    is_all_data = not is_the_end and lengths.min() > len(layout.names) + 1
    is_all_data = is_all_data and layout.separator.join(layout.header[:3]).encode() not in block.replace(b'"', b"")
    chosen = [at for at, name in enumerate(layout.names) if name in names or not is_all_data]
    try:
        cells = pl.read_csv(block, has_header=False, separator=layout.separator, infer_schema=False, columns=chosen)
        cells.columns = [layout.names[at] for at in chosen]
    except pl.exceptions.PolarsError:
        return _irregular(layout, block, before, is_the_end)
    if cells.height != len(lengths):
        return _irregular(layout, block, before, is_the_end)
    grid = Grid(cells, np.arange(cells.height) + before + 1)
    return grid if is_all_data else data_rows(grid, layout.header, is_the_end=is_the_end)


def _regular_lengths(layout: _Layout, block: bytes) -> np.typing.NDArray[np.intp] | None:
    """The bytes in each line, if each is one row with the header's number of cells."""
    if layout.separator == " " or (b"\r" in block and block.count(b"\r") != block.count(b"\r\n")):
        return None
    characters = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
    ends, separators = (np.flatnonzero(characters == ord(mark)) for mark in ("\n", layout.separator))
    if b'"' in block:
        quotes = np.flatnonzero(characters == ord('"'))
        before_opening = characters[quotes[::2] - 1]
        if (quotes.searchsorted(ends) % 2).any() or not np.isin(
            before_opening, list(f'\n"{layout.separator}'.encode())
        ).all():
            return None
        separators = separators[quotes.searchsorted(separators) % 2 == 0]
    is_regular = (np.diff(separators.searchsorted(ends), prepend=0) == len(layout.names) - 1).all()
    return np.diff(ends, prepend=-1) if is_regular else None


def _irregular(layout: _Layout, block: bytes, before: int, is_the_end: bool) -> Grid:
    body, ends = _records(_decoded(block, before), layout.separator, before)
    lines = np.array(ends[:-1], dtype=np.int64) + 1
    columns = zip_longest(*(row[: len(layout.names)] for row in body))
    cells = {name: pl.Series(next(columns, [None] * len(body)), dtype=pl.String) for name in layout.names}
    grid = data_rows(Grid(pl.DataFrame(cells), lines), layout.header, is_the_end=is_the_end)
    short = _short_lines(
        layout, {line: body[at] for line, at in zip(grid.lines, lines.searchsorted(grid.lines), strict=True)}
    )
    note = f"Cells are lacking in {lines_in_words(short)}; the last columns count as empty there."
    return Grid(grid.cells, grid.lines, (*grid.notes, note)) if short else grid


def _short_lines(layout: _Layout, rows: dict[int, list[str]]) -> list[int]:
    """Some programs leave out the empty cells that end a row. Any other ragged row has its cells out of place."""
    width, named = len(layout.names), max(at for at, name in enumerate(layout.header, 1) if name.strip())
    keeps_empty_ends = any(len(row) == width and not row[named - 1].strip() for row in rows.values())
    for line, row in rows.items():
        if len(row) > width and (keeps_empty_ends or any(cell.strip() for cell in row[width:])):
            mend = f"Put quotation marks around any value that holds a {layout.separator!r}, or name the extra column."
        elif len(row) < named and keeps_empty_ends:
            mend = "Add the cells that are missing, even if they are empty."
        else:
            continue
        raise TableError(
            f"line {line} has {len(row)} cells, ending in {row[-1]!r:.60}, but the header has {named}. {mend}"
        )
    return [line for line, row in rows.items() if len(row) < named]


def _count_lines(path: Path) -> int:
    count, last = 0, b"\n"
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            count, last = count + int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))), block[-1:]
            require_within_limits(count - TOP, 0)
    return count + (last != b"\n")


def _end_of_last_row(block: bytes) -> int:
    """Just after the last line break that is not inside quotation marks, unless a stray one hides that."""
    last = end = block.rfind(b"\n")
    if last < 0:
        raise ProblemError("the lines of this large file do not end in line feeds. Save it again as CSV or Parquet.")
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    for _ in range(_LONGEST_CELL):
        if quotes % 2 == 0:
            return end + 1
        if (previous := block.rfind(b"\n", 0, end)) < 0:
            break
        quotes, end = quotes - block.count(b'"', previous, end), previous
    return last + 1


def _parts(path: Path, layout: _Layout, names: Sequence[str]) -> Iterator[Grid]:
    """The last block is always a fair sample of rows, as totals and notes are told from data by comparison."""
    size, before = path.stat().st_size, layout.lines
    with path.open("rb") as file:
        file.seek(layout.bytes)
        while left := size - file.tell():
            is_last = left <= HEAD_BYTES
            block = file.read(left if is_last else min(BLOCK_BYTES, left - HEAD_BYTES // 2))
            end = len(block) if is_last else _end_of_last_row(block)
            file.seek(end - len(block), io.SEEK_CUR)
            yield _grid(layout, block[:end], before, names, is_the_end=is_last)
            before += block.count(b"\n", 0, end)

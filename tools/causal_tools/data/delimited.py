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
from causal_tools.errors import ProblemError

HEAD_BYTES = 4_000_000
BLOCK_BYTES = 16_000_000
_SEPARATORS = "\t;|, "  # On a tie the earlier wins, as commas also stand inside numbers and names.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SURPLUS = "`surplus"  # No column can have this name.


@dataclass(frozen=True)
class _Layout:
    path: Path
    separator: str
    header: list[str]
    names: list[str]
    header_end: int  # The last line before the data.


def read_delimited(path: Path) -> Source:
    with path.open("rb") as file:
        start, is_whole = file.read(HEAD_BYTES), not file.read(1)
    text = _decoded(start if is_whole else start[: _end_of_last_row(start)])
    declared = _DECLARATION.match(text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text[:500_000])
    rows, ends = _records(text, separator)
    at = header_position(rows[:TOP])
    header, body = _fitted(rows[at], rows[at + 1 :]), rows[at + 1 :]
    require_within_limits(0, len(header))
    layout = _Layout(path, separator, header, column_names(header, ends[at]), ends[at])
    head = _head(layout, body, ends[at:-1], is_whole)
    if is_whole:
        return Source(without_empty_columns(head, header), head.cells.height, separator=separator)
    return Source(head, _count_lines(path) - ends[at], lambda names: _parts(layout, names), separator)


def _decoded(raw: bytes, lines_before: int = 0) -> str:
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        fault = error.start
    else:
        if (fault := raw.find(b"\0")) < 0:
            return text
    line = lines_before + raw.count(b"\n", 0, fault) + 1
    raise ProblemError(f"line {line} is not UTF-8 text. Save the file as 'CSV UTF-8', or as .xlsx.")


def _reader(text: str, separator: str, *, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """The one that splits most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        try:
            widths = [len(row) for row in islice(filter(None, _reader(text, separator)), TOP)]
        except csv.Error:
            return 0
        share = max(Counter(width for width in widths if width > 1).values(), default=0) / max(len(widths), 1)
        return share if separator != " " else 0.3 * (share > 0.8)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _records(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each ends."""
    reader = _reader(text, separator)
    rows: list[list[str]] = []
    ends = [0]
    try:
        for row in reader:
            if reader.line_num > ends[-1] + 1 and _swallows_rows(row, rows, separator):
                raise csv.Error
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:
        raise ProblemError(
            f'line {ends[-1] + 1} opens a quotation mark (") that its cell does not close. Close or remove it.'
        ) from None
    return rows, ends[1:]


def _swallows_rows(row: list[str], above: list[list[str]], separator: str) -> bool:
    """A cell may hold line breaks, but not further lines that each look like a whole row."""
    width = max(map(len, above[-5:]), default=0)
    inner = [line for cell in row for line in cell.splitlines()[1:]]
    whole = sum(line.count(separator) >= width - 1 for line in inner)
    return width > 1 and whole > 0 and (len(row) != width or whole >= max(2, len(inner) - 1))


def _fitted(header: list[str], body: list[list[str]]) -> list[str]:
    """R leaves the name of its row numbers out of the header, which is then one cell short."""
    rows = [row for row in body if row]
    is_short = rows and all(len(row) == len(header) + 1 and row[0].isdigit() for row in rows)
    is_indexed = is_short and any(row[-1] for row in rows) and all(int(row[0]) == at for at, row in enumerate(rows, 1))
    return ["", *header] if is_indexed else header


def _head(layout: _Layout, body: list[list[str]], previous_ends: list[int], is_whole: bool) -> Grid:
    width, lines = len(layout.names), np.array(previous_ends, dtype=np.int64) + 1
    columns = zip_longest(*(row[:width] for row in body))
    cells = {name: pl.Series(next(columns, [None] * len(body)), dtype=pl.String) for name in layout.names}
    grid = data_rows(Grid(pl.DataFrame(cells), lines), layout.header, is_the_end=is_whole)
    kept = [body[at] for at in np.searchsorted(lines, grid.lines).tolist()]
    named = max(at for at, name in enumerate(layout.header, 1) if name.strip())
    usual = Counter(map(len, kept)).most_common(1)[0][0] if kept else width
    short = []
    for row, line in zip(kept, grid.lines.tolist(), strict=True):
        # One cell too many has pushed the others along, even if the last of them is empty.
        if len(row) > width and (any(cell.strip() for cell in row[width:]) or (usual == width and _ends_empty(kept))):
            raise ProblemError(_too_long(layout, line, row[-1], len(row)))
        if len(row) < named:
            short.append((line, row))
    if not short:
        return grid
    # Some programs leave out the empty cells at the end of a row. One that writes them elsewhere has lost a cell.
    if any(len(row) >= named and not row[named - 1].strip() for row in kept):
        line, row = short[0]
        raise ProblemError(
            f"line {line} has {len(row)} cells, ending in {row[-1]!r:.60}, but the header has {named}. "
            "Add the cells that are missing, even if they are empty."
        )
    note = f"Cells are lacking in {lines_in_words([line for line, _ in short])}; the last columns count as empty there."
    return Grid(grid.cells, grid.lines, (*grid.notes, note))


def _ends_empty(rows: list[list[str]]) -> bool:
    width = min(map(len, rows))
    return any(len(row) == width and not row[-1].strip() for row in rows)


def _too_long(layout: _Layout, line: int, last: str, cells: int | None = None) -> str:
    return (
        f"line {line} has {cells or 'more'} cells, ending in {last!r:.60}, but the header has {len(layout.names)}. "
        f"Put quotation marks around any value that holds a {layout.separator!r}, or name the extra column."
    )


def _count_lines(path: Path) -> int:
    count, last = 0, b"\n"
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            count, last = count + np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")), block[-1:]
            require_within_limits(int(count) - TOP, 0)
    return int(count) + (last != b"\n")


def _end_of_last_row(block: bytes) -> int:
    """Just after the last line break that is not inside quotation marks."""
    end = block.rfind(b"\n")
    is_open = b'"' in block and block.count(b'"', 0, end) % 2
    for _ in range(1000):
        if not is_open or end < 0:
            break
        previous = block.rfind(b"\n", 0, end)
        is_open, end = is_open ^ block.count(b'"', previous + 1, end) % 2, previous
    if is_open or end < 0:
        raise ProblemError(
            'a quotation mark (") is never closed, or the lines do not end in line feeds. '
            "Save the file again as CSV or Parquet."
        )
    return end + 1


def _parts(layout: _Layout, names: Sequence[str]) -> Iterator[Grid]:
    with layout.path.open("rb") as file:
        for _ in range(layout.header_end):
            file.readline()
        before, rest = layout.header_end, b""
        while block := rest + file.read(BLOCK_BYTES):
            is_last = not file.peek(1)
            end = len(block) if is_last else _end_of_last_row(block)
            block, rest = block[:end], block[end:]
            yield _part(layout, block, before, names, is_last)
            before += block.count(b"\n")


def _part(layout: _Layout, block: bytes, before: int, names: Sequence[str], is_last: bool) -> Grid:
    def read(wanted: Sequence[str]) -> pl.DataFrame:
        # The first row tells polars how wide the table is, with one cell to spare for rows that are too long.
        ruler = layout.separator.join("x" * (len(layout.names) + 1)).encode() + b"\n"
        schema = dict.fromkeys([*layout.names, _SURPLUS], pl.String)
        chosen = [at for at, name in enumerate(schema) if name in wanted or name == _SURPLUS]
        try:
            frame = pl.read_csv(
                ruler + block,
                has_header=False,
                separator=layout.separator,
                infer_schema=False,
                columns=chosen,
                truncate_ragged_lines=True,
            )
        except pl.exceptions.PolarsError:
            _decoded(block, before)
            raise ProblemError(
                f'a quotation mark (") is out of place after line {before}. Save the file again as CSV or Parquet.'
            ) from None
        frame.columns = [list(schema)[at] for at in chosen]
        return frame[1:]

    first = layout.names[0]
    cells = read([first, *names])
    lines = np.arange(before + 1, before + 1 + cells.height)
    if len(long := (cells[_SURPLUS].str.strip_chars() != "").arg_true()):
        raise ProblemError(_too_long(layout, lines[long[0]], cells[_SURPLUS][long[0]]))
    # Only a block that may hold something other than data is read in full.
    if is_last or cells[first].str.strip_chars().fill_null("").is_in(["", layout.header[0].strip()]).any():
        return data_rows(Grid(read(layout.names).drop(_SURPLUS), lines), layout.header, is_the_end=is_last)
    return Grid(cells, lines)

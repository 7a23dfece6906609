"""Tables pasted into a message: Markdown, tab-separated, aligned by spaces, or comma-separated."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class TableCell:
    text: str  # Without padding or Markdown emphasis.
    start: int
    end: int


@dataclass(frozen=True)
class PastedTable:
    start: int
    end: int
    header: tuple[TableCell, ...]
    rows: tuple[tuple[TableCell, ...], ...]  # A ragged row keeps its own length.


Row = tuple[TableCell, ...]
Line = re.Match[str]

_PADDING = ' \t\u00a0*_`"'
_RULE = re.compile(r"[-=:|+ \t\u00a0─—–]*")


@lru_cache(maxsize=256)
def find_tables(text: str) -> tuple[PastedTable, ...]:
    """Every table, in order. Each cell's text is exactly `text[cell.start : cell.end]`."""
    lines = list(re.finditer(r"^[^\r\n]*", text, re.MULTILINE))
    tables: list[PastedTable] = []
    taken: set[int] = set()
    for split in (_by_pipes, _by_tabs, _by_spaces, _by_semicolons, _by_commas):
        for run in _runs(lines, split, taken):
            rows = [row for _, row in run if row]
            if _is_table(rows, split, is_ruled=len(rows) < len(run)):
                taken.update(line.start() for line, _ in run)
                tables.append(PastedTable(run[0][0].start(), run[-1][0].end(), _header(rows), tuple(rows[1:])))
    return tuple(sorted(tables, key=lambda table: table.start))


def _runs(lines: list[Line], split: Callable[[Line], Row], taken: set[int]) -> list[list[tuple[Line, Row]]]:
    """Stretches of consecutive lines that split into cells. A ruled line belongs to its stretch and has no cells."""
    runs: list[list[tuple[Line, Row]]] = [[]]
    for line in lines:
        is_free = line.start() not in taken
        if is_free and runs[-1] and re.search(r"[-=─—–]", line[0]) and _RULE.fullmatch(line[0]):
            runs[-1].append((line, ()))
        elif is_free and len(row := split(line)) > 1:
            runs[-1].append((line, row))
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]


def _is_table(rows: list[Row], split: Callable[[Line], Row], is_ruled: bool) -> bool:
    if split is _by_pipes and is_ruled:
        return True
    widths = {len(row) for row in rows[1:]}
    if len(widths) != 1 or len(rows[0]) not in (width := widths.pop(), width - 1):
        return split is _by_pipes and len(rows) > 2
    if split is _by_tabs:
        return True
    if split is _by_pipes:  # Not lines of P(a | b).
        return all(cell.text.count("(") == cell.text.count(")") for row in rows for cell in row)
    # Prose has commas and double spaces too, so ask for short cells and a column that holds only numbers.
    is_terse = all(len(cell.text.split()) <= 6 for row in rows for cell in row)
    has_numbers = any(all(_is_number(row[column].text) for row in rows[1:]) for column in range(width))
    is_even = split is _by_spaces or len(rows[0]) == width
    is_headed = not rows[0][0].text.startswith(("- ", "• ")) and not re.search(r"[:$€£] ?[0-9]", rows[0][0].text)
    is_headed &= split is _by_spaces or not any(_is_number(cell.text) for cell in rows[0])
    return len(rows) > 2 and is_terse and has_numbers and is_even and is_headed


def _is_number(cell: str) -> bool:
    if re.fullmatch(r"[0-9][0-9,]*(?: ?(?:/|of|out of) ?[0-9][0-9,]*)?(?: \([0-9.]+%\))?", cell):  # As "81/87 (93%)".
        return True
    return len(cell) < 24 and bool(re.fullmatch(r"[^\w]{0,3}[0-9][0-9.,]*[^\w]?[kKmM%]?\)?", cell))


def _header(rows: list[Row]) -> Row:
    """The first row, with an empty corner cell if that was left out."""
    header = rows[0]
    if len(rows) > 1 and all(len(row) == len(header) + 1 for row in rows[1:]):
        return (TableCell("", header[0].start, header[0].start), *header)
    return header


def _cells(line: Line, separator: str) -> list[TableCell]:
    cuts = [(cut.start(), cut.end()) for cut in re.finditer(separator, line[0]) if not cut[0].startswith('"')]
    cells = []
    for (_, start), (end, _) in zip([(0, 0), *cuts], [*cuts, (len(line[0]), 0)], strict=True):
        padded = line[0][start:end]
        words = padded.strip(_PADDING)
        first = line.start() + start + (len(padded) - len(padded.lstrip(_PADDING)) if words else 0)
        cells.append(TableCell(words, first, first + len(words)))
    return cells


def _by_pipes(line: Line) -> Row:
    cells, bare = _cells(line, r"\|"), line[0].strip()
    return tuple(cells[bare.startswith("|") : len(cells) - bare.endswith("|")])


def _by_tabs(line: Line) -> Row:
    cells = _cells(line, r"\t")
    while cells and not cells[-1].text:
        cells.pop()
    is_list_item = len(cells) == 2 and re.fullmatch(r"[-•]?|[0-9][.)]", cells[0].text)
    return () if is_list_item else tuple(cells)


def _by_spaces(line: Line) -> Row:
    return tuple(cell for cell in _cells(line, r"[ \u00a0\t]{2,}|\t") if cell.text)


def _by_semicolons(line: Line) -> Row:
    return tuple(_cells(line, r'"[^"]{0,200}"|;'))


def _by_commas(line: Line) -> Row:
    # Where the commas between cells have a space after them, those without one separate thousands.
    cells = tuple(_cells(line, r'"[^"]{0,200}"|' + (", " if ", " in line[0] else ",")))
    is_a_sentence = line[0].rstrip().endswith((".", "?", ":")) and any(len(cell.text.split()) > 6 for cell in cells)
    return () if is_a_sentence else cells

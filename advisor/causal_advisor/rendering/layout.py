"""What is said, and in what order. The terminal, Markdown and the report differ only in how they draw it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from causal_advisor.advice.model import Advice, Sourced
from causal_tools.spec.findings import NOT_CHECKED, Table
from causal_tools.wording import amount, capitalised

QUESTIONS = "Please tell me"
WOULD_CHANGE = "What would change this"
WORTH_LEARNING = "Worth finding out"
UNDERSTOOD = "What I understood"
NUMBERS = "Your numbers"
LEFT_OUT = "Left out"

_LINES_ON_ONE_SCREEN = {
    WOULD_CHANGE: 6,
    WORTH_LEARNING: 2,
    UNDERSTOOD: 7,
    NUMBERS: 8,
    LEFT_OUT: 3,
}
_CHARACTERS_IN_A_SECTION = 800
_ROWS_OF_A_LIST = 10
_HOW_TO_ANSWER = "A number, a range (low, likeliest, high) or “don't know” will each do."
# Control characters could move the cursor, and direction overrides could reorder a number.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    is_numeric: tuple[bool, ...]
    marked: tuple[int, ...]
    caption: str = ""  # Says so if rows are left out.


@dataclass(frozen=True)
class Layout:
    """Every string is plain text on one line. Whatever draws it must still escape its own markup."""

    preface: tuple[str, ...]  # In a conversation: what changed, or the explanation that was asked for.
    headline: tuple[str, ...]
    table: Grid | None
    sections: tuple[Section, ...]
    details: tuple[Grid, ...]  # These and the disclosures are empty unless the full advice is asked for.
    disclosures: tuple[Section, ...]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def layout_of(advice: Advice, *, full: bool) -> Layout:
    main = advice.findings[0].tables[:1] if advice.findings else ()
    others = [table for finding in advice.findings for table in finding.tables][len(main) :]
    understood = advice.understood
    sections = {
        QUESTIONS: _questions(advice),
        WOULD_CHANGE: advice.would_change,
        WORTH_LEARNING: advice.worth_learning,
        UNDERSTOOD: understood.sentences,
        NUMBERS: tuple(map(_sourced, understood.numbers)),
        LEFT_OUT: understood.left_out,
        "How far to trust it": (advice.trust,) * advice.was_solved,
        "Note": advice.notes,
    }
    return Layout(
        preface=tuple(map(printable, (*advice.changes, *advice.explanation))),
        headline=tuple(map(printable, advice.headline)),
        table=_grid(main[0]) if main else None,
        sections=tuple(_section(title, lines, full) for title, lines in sections.items() if lines),
        details=tuple(map(_grid, others)) if full else (),
        disclosures=tuple(
            Section(capitalised(name.replace("_", " ")), (printable(text),)) for name, text in advice.disclosure
        )
        * full,
    )


def _sourced(number: Sourced) -> str:
    is_missing = number.source.startswith("missing")
    return f"{number.label}: {number.source if is_missing else f'{number.value}, from {number.source}'}"


def _questions(advice: Advice) -> tuple[str, ...]:
    lines = []
    for question in advice.questions:
        lines.append(question.text)
        lines += [f"{at}. {choice}" for at, choice in enumerate(question.choices, 1)] * (len(question.choices) > 1)
    return (*lines, *[_HOW_TO_ANSWER] * any(question.input for question in advice.questions))


def _section(title: str, lines: tuple[str, ...], full: bool) -> Section:
    most = len(lines)
    if not full and title in _LINES_ON_ONE_SCREEN:
        fitting = bisect_right(list(accumulate(map(len, lines))), _CHARACTERS_IN_A_SECTION)
        most = min(_LINES_ON_ONE_SCREEN[title], max(fitting, 1))
    # What was not checked must show, however long the list before it is.
    shown = [*lines[:most], *(line for line in lines[most:] if line.startswith(NOT_CHECKED))]
    more = [f"({len(lines) - len(shown)} more in the full advice)"] * (len(shown) < len(lines))
    return Section(title, tuple(map(printable, (*shown, *more))))


def _grid(table: Table) -> Grid:
    def cell(value: str | float | None, unit: str | None) -> str:
        return "" if value is None else printable(value if isinstance(value, str) else amount(value, unit))

    rows = table.rows[:_ROWS_OF_A_LIST] if table.is_for_export else table.rows
    more = f"The first {len(rows)} of {len(table.rows):,}; --export FILE.csv writes them all."
    return Grid(
        caption=more * (len(rows) < len(table.rows)),
        title=printable(table.title),
        headings=tuple(printable(column.label) for column in table.columns),
        rows=tuple(
            tuple(cell(value, column.unit) for value, column in zip(row, table.columns, strict=True)) for row in rows
        ),
        is_numeric=tuple(any(isinstance(row[at], float) for row in table.rows) for at in range(len(table.columns))),
        marked=table.marked,
    )

"""Advice for a terminal."""

from collections.abc import Iterator, Sequence
from io import StringIO

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from causal_advisor.advice.model import Advice
from causal_advisor.rendering.layout import Grid, Section, layout_of

_BLANK = Text()
_WIDTH_OF_A_PIPE = 120


def console(*, stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not screen.is_terminal:
        screen.width = _WIDTH_OF_A_PIPE
    return screen


def for_terminal(advice: Advice, *, full: bool = False) -> Group:
    """Built from Text objects throughout, so that nothing the user wrote is read as markup."""
    return Group(*_parts(advice, full))


def as_text(advice: Advice, *, full: bool = False) -> str:
    page = StringIO()
    Console(file=page, width=_WIDTH_OF_A_PIPE, force_terminal=False, force_jupyter=False).print(
        for_terminal(advice, full=full)
    )
    return "".join(f"{line.rstrip()}\n" for line in page.getvalue().splitlines())


def _parts(advice: Advice, full: bool) -> Iterator[RenderableType]:
    layout = layout_of(advice, full=full)
    if layout.preface:
        yield from (*(Text(line, "cyan") for line in layout.preface), _BLANK)
    yield from (Text(line, "" if at else "bold") for at, line in enumerate(layout.headline))
    if layout.table:
        yield from (_BLANK, _table(layout.table))
    if layout.sections:
        yield from (_BLANK, _sections(layout.sections))
    for grid in layout.details:
        yield from (_BLANK, Text(grid.title, "bold"), _table(grid))
    if layout.disclosures:
        yield from (_BLANK, Text("Disclosures", "bold"), _sections(layout.disclosures))


def _table(grid: Grid) -> Table:
    table = Table(box=None, padding=(0, 3, 0, 0), pad_edge=False, header_style="dim")
    table.caption, table.caption_justify = Text(grid.caption, "dim", no_wrap=False) if grid.caption else None, "left"
    for at, (heading, is_numeric) in enumerate(zip(grid.headings, grid.is_numeric, strict=True)):
        table.add_column(Text("  " * (at == 0) + heading), justify="right" if is_numeric else "left", overflow="fold")
    for at, (first, *others) in enumerate(grid.rows):
        is_marked = at in grid.marked
        table.add_row(
            Text(("▸ " if is_marked else "  ") + first), *map(Text, others), style="bold green" if is_marked else ""
        )
    return table


def _sections(sections: Sequence[Section]) -> Table:
    table = Table.grid(padding=(0, 3, 0, 0))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for section in sections:
        table.add_row(Text(section.title), Text("\n".join(section.lines)))
    return table

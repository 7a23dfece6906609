"""Advice as Markdown."""

import re

from causal_advisor.advice.model import Advice
from causal_advisor.rendering.layout import Grid, layout_of

# Dollar signs start mathematics in some renderers, and :// or @ start links.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@]|:(?=//)|^[-+=]|(?<=^\d)[.)](?= )")


def as_markdown(advice: Advice, *, full: bool = True) -> str:
    layout = layout_of(advice, full=full)
    first, *others = map(_escaped, layout.headline)
    blocks = [
        *map(_escaped, layout.preface),
        f"**{first}**",
        *others,
        *([_table(layout.table)] if layout.table else []),
    ]
    for section in layout.sections:
        blocks += f"## {section.title}", "\n".join(f"- {_escaped(line)}" for line in section.lines)
    for grid in layout.details:
        blocks += f"## {_escaped(grid.title)}", _table(grid)
    if layout.disclosures:
        lines = [f"- **{part.title}:** {_escaped(' '.join(part.lines))}" for part in layout.disclosures]
        blocks += "## Disclosures", "\n".join(lines)
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", text.strip())


def _table(grid: Grid) -> str:
    rows = [
        [f"**{_escaped(cell)}**" if at in grid.marked and cell else _escaped(cell) for cell in row]
        for at, row in enumerate(grid.rows)
    ]
    rule = ["---:" if is_numeric else "---" for is_numeric in grid.is_numeric]
    lines = [f"| {' | '.join(row)} |" for row in [list(map(_escaped, grid.headings)), rule, *rows]]
    return "\n".join([*lines, *["", _escaped(grid.caption)] * bool(grid.caption)])

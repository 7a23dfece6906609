"""The report: one HTML page that runs no script and loads nothing."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from causal_advisor.advice.model import Advice, Provenance, Status
from causal_advisor.rendering.layout import (
    NUMBERS,
    QUESTIONS,
    UNDERSTOOD,
    WOULD_CHANGE,
    Grid,
    Layout,
    Section,
    layout_of,
    printable,
)
from causal_advisor.rendering.report.curves import curves_svg
from causal_advisor.rendering.report.diagram import MOST_SHRINKING, diagram_legend, diagram_of
from causal_advisor.rendering.report.outcomes import outcomes_svg
from causal_advisor.rendering.report.svg import NARROW, WIDE
from causal_advisor.rendering.report.tornado import tornado_svg
from causal_tools.data.export import as_csv
from causal_tools.spec.findings import NOT_CHECKED, Chart, CurveChart, Graph, OutcomeChart, Table, Tornado
from causal_tools.wording import amount

_STATUSES: dict[Status, str] = {
    "answered": "The answer",
    "bounded": "Answered within bounds",
    "not_identifiable": "Cannot be known from this",
    "needs_input": "Needs your input",
    "out_of_scope": "Out of scope",
}
_READERS = {
    "llm": "An LLM",
    "built-in": "The built-in reader",
    "interview": "An interview",
    "file": "None: a model file",
}

_HOMES = {"tornado": WOULD_CHANGE, "graph": UNDERSTOOD}  # The section that each chart stands in.
_LINES_SHOWN = 6


@dataclass(frozen=True)
class _Figure:
    title: str
    wide: Markup
    narrow: Markup | None  # For a phone, where it differs.
    legends: tuple[Markup, Markup] | None = None
    size: str = "fits"  # A "large" or "large-on-a-phone" one starts shrunk, and a "vast" one at full size.


@dataclass(frozen=True)
class _Formula:
    query: str
    text: str
    latex: str


@dataclass(frozen=True)
class _List(Grid):
    """A table to act on. The page shows its start, and holds the whole of it as a file."""

    link: str = ""


@dataclass(frozen=True)
class _Block:
    title: str
    lines: tuple[str, ...] = ()
    folded: tuple[str, ...] = ()  # More lines, a click away.
    grid: Grid | None = None
    figures: tuple[_Figure, ...] = ()
    formulas: tuple[_Formula, ...] = ()


def as_html(advice: Advice) -> str:
    layout, style = _layout(advice), _file("page.css") + _file("charts.css")
    return _template().render(
        title=printable(advice.problem.title or "") if advice.problem else "",
        status=advice.status,
        status_in_words=_STATUSES[advice.status],
        layout=layout,
        bounds=_bounds(advice),
        blocks=_blocks(advice, layout),
        questions_title=QUESTIONS,
        questions={printable(question.text) for question in advice.questions},
        provenance=_provenance(advice.provenance),
        style=Markup(style),
        style_digest=Markup(b64encode(sha256(style.encode()).digest()).decode()),
    )


def chart_styles() -> str:
    """The CSS that a page needs in order to show the charts."""
    return _file("charts.css")


@cache
def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string(_file("page.html.jinja"))


def _layout(advice: Advice) -> Layout:
    """Formulas have a section of their own here, so a table that holds nothing but one is left out."""
    layout = _with_downloads(layout_of(advice, full=True), advice)
    repeats = {((printable(finding.formula),),) for finding in advice.findings if finding.formula}
    table = None if layout.table and layout.table.rows in repeats else layout.table
    return replace(layout, table=table, details=tuple(grid for grid in layout.details if grid.rows not in repeats))


def _with_downloads(layout: Layout, advice: Advice) -> Layout:
    def offered(grid: Grid, table: Table) -> Grid:
        if not table.is_for_export:
            return grid
        # The byte order mark makes Excel read accents rightly.
        link = "data:text/csv;charset=utf-8;base64," + b64encode(as_csv(table).encode("utf-8-sig")).decode()
        caption = f"The first {len(grid.rows)} of {len(table.rows):,}." * (len(grid.rows) < len(table.rows))
        return _List(**vars(replace(grid, caption=caption)), link=link)

    tables = (table for finding in advice.findings for table in finding.tables)  # In the layout's order.
    first = layout.table and offered(layout.table, next(tables))
    return replace(layout, table=first, details=tuple(map(offered, layout.details, tables)))


def _blocks(advice: Advice, layout: Layout) -> list[_Block]:
    """The layout's sections in order, each with its charts. Formulas and other charts follow the questions."""
    charts = [chart for finding in advice.findings for chart in finding.charts]
    titles = [section.title for section in layout.sections]
    blocks = [
        _Block(section.title, grid=_numbers(advice))
        if section.title == NUMBERS
        else _Block(section.title, *_folded(section), figures=_figures(charts, section.title))
        for section in layout.sections
    ]
    start = int(titles[:1] == [QUESTIONS])
    blocks[start:start] = _formulas(advice) + [
        _Block(printable(chart.title), figures=(replace(_figure(chart), title=""),))
        for chart in charts
        if _HOMES.get(chart.kind) not in titles
    ]
    return [*blocks, *(_Block(grid.title, grid=grid) for grid in layout.details)]


def _formulas(advice: Advice) -> list[_Block]:
    formulas = tuple(
        _Formula(printable(finding.query), printable(finding.formula or ""), printable(finding.latex or ""))
        for finding in advice.findings
        if finding.formula or finding.latex
    )
    return [_Block("Formulas" if formulas[1:] else "Formula", formulas=formulas)] if formulas else []


def _bounds(advice: Advice) -> tuple[str, ...]:
    """Only where they are the answer to the first question, and not the span of an input that is still asked for."""
    main = advice.findings[0] if advice.findings else None
    if main is None or main.bounds is None or main.value is not None or advice.status != "bounded":
        return ()
    return tuple(printable(amount(bound, main.unit)) for bound in main.bounds)


def _folded(section: Section) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A large network's long lists would bury all that follows them. Warnings are never folded away."""
    if section.title not in _HOMES.values() or len(section.lines) <= _LINES_SHOWN + 3:
        return section.lines, ()
    first, rest = section.lines[:_LINES_SHOWN], section.lines[_LINES_SHOWN:]
    warnings = tuple(line for line in rest if line.startswith(NOT_CHECKED))
    return (*first, *warnings), tuple(line for line in rest if line not in warnings)


def _figures(charts: Sequence[Chart], section: str) -> tuple[_Figure, ...]:
    return tuple(_figure(chart) for chart in charts if _HOMES.get(chart.kind) == section)


def _figure(chart: Chart) -> _Figure:
    title = printable(chart.title)
    match chart:
        case OutcomeChart():
            return _Figure(title, outcomes_svg(chart, WIDE), outcomes_svg(chart, NARROW))
        case Tornado():
            return _Figure(title, tornado_svg(chart, WIDE), tornado_svg(chart, NARROW))
        case CurveChart():
            return _Figure(title, curves_svg(chart, WIDE), curves_svg(chart, NARROW))
        case Graph():
            return _diagram(title, chart)


def _diagram(title: str, graph: Graph) -> _Figure:
    wide, legends = diagram_of(graph, WIDE), (diagram_legend(graph, WIDE), diagram_legend(graph, NARROW))
    if max(wide.width, wide.height) > 3 * WIDE:
        return _Figure(title, wide.svg, None, legends, "vast")
    if wide.width > MOST_SHRINKING * WIDE:
        return _Figure(title, wide.svg, None, legends, "large")
    narrow = diagram_of(graph, NARROW)
    size = "fits" if narrow.width <= MOST_SHRINKING * NARROW else "large-on-a-phone"
    return _Figure(title, wide.svg, None if narrow == wide else narrow.svg, legends, size)


def _numbers(advice: Advice) -> Grid:
    rows = tuple(tuple(map(printable, (n.label, n.value, n.source))) for n in advice.understood.numbers)
    return Grid(NUMBERS, ("Input", "Value", "Source"), rows, is_numeric=(False, True, False), marked=())


def _provenance(provenance: Provenance) -> dict[str, str]:
    facts = {
        "Reader": _READERS[provenance.reader],
        "LLM": provenance.llm,
        "LLM calls": provenance.llm_calls or None,
        "Confirmed by": {"second reading": "A second reading", "user": "You", None: None}[provenance.confirmed_by],
        "Seed": provenance.seed,
        "Data digests": ", ".join(provenance.data_digests) or None,
        "Versions": ", ".join(f"{name} {version}" for name, version in sorted(provenance.versions.items())) or None,
    }
    return {name: printable(str(fact)) for name, fact in facts.items() if fact is not None}

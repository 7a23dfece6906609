from base64 import b64encode
from hashlib import sha256
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import pytest
from typer.testing import CliRunner

from causal_advisor import Advisor
from causal_advisor.advice.assembly import declined, withheld
from causal_advisor.advice.model import Provenance, Question, Sourced, Status, Understanding
from causal_advisor.interfaces.cli import app
from causal_advisor.rendering.layout import layout_of
from causal_advisor.rendering.report.page import as_html, chart_styles
from causal_tools.spec.findings import Column, Finding, Graph, Node, Table

EXAMPLES = Path(__file__).parents[3] / "examples"
HOSTILE = "\"'></title></text></svg><script>alert(1)</script><img src=x onerror=y>&amp;{{ 7*7 }}\u202e"
FREE_TEXT = {"label", "title", "unit", "input_unit", "source", "text", "llm", "trust", "headline", "rows", "notes"}


class Page(HTMLParser):
    def __init__(self, advice):
        super().__init__()
        self.tags, self.text, self.style = [], "", ""
        self.feed(as_html(advice))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem == "style":
            self.style += data
        else:
            self.text += data

    @property
    def vocabulary(self):
        return {(tag, name) for tag, attributes in self.tags for name in ("", *attributes)}


@pytest.fixture(scope="module")
def brazil():
    return Advisor().solve(EXAMPLES / "brazil.yaml")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_page_says_all_that_the_other_renderers_say(path):
    advice = Advisor().solve(path)
    layout, text = layout_of(advice, full=True), Page(advice).text
    sections = [part for part in (*layout.sections, *layout.disclosures) if part.title != "Your numbers"]
    grids = filter(None, (layout.table, *layout.details))
    said = [
        *layout.headline,
        *(line for part in sections for line in (part.title, *part.lines)),
        *(cell for grid in grids for row in (grid.headings, *grid.rows) for cell in row),
        *(cell for number in advice.understood.numbers for cell in (number.label, number.value, number.source)),
    ]

    assert len(layout.disclosures) == 10
    assert [line for line in said if line not in text] == []


def test_the_answer_comes_first_then_the_charts_and_the_provenance_last(brazil):
    text = Page(brazil).text
    charts = {chart.kind: chart.title for finding in brazil.findings for chart in finding.charts}
    order = [brazil.headline[0], charts["outcomes"], charts["tornado"], charts["graph"], "Disclosures", "Seed", "numpy"]
    places = [text.index(words) for words in order]

    assert places == sorted(places)


def test_a_chart_is_shown_even_if_its_usual_section_is_absent(brazil):
    text = Page(brazil.model_copy(update={"would_change": (), "understood": Understanding()})).text

    assert all(chart.title in text for finding in brazil.findings for chart in finding.charts)


def test_nothing_is_run_or_loaded_and_the_policy_admits_only_the_pages_own_style(brazil):
    page = Page(brazil)
    policy = next(attributes["content"] for _, attributes in page.tags if "http-equiv" in attributes)
    digest = b64encode(sha256(page.style.encode()).digest()).decode()

    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert not {word for pair in page.vocabulary for word in pair} & {"script", "link", "src", "href", "id"}
    assert not any("style" in attributes for _, attributes in page.tags)  # The policy would block it.
    assert "url(" not in page.style and "@import" not in page.style
    assert chart_styles() in page.style


def _poisoned(data, key=""):
    if isinstance(data, dict):
        is_an_arrow = "target" in data
        return data if is_an_arrow else {name: _poisoned(value, name) for name, value in data.items()}
    if isinstance(data, tuple):
        return tuple(_poisoned(value, key) for value in data)
    return HOSTILE if isinstance(data, str) and key in FREE_TEXT else data


def test_hostile_words_stay_words(brazil):
    plain = brazil.model_copy(
        update={"questions": (Question(text="Which?"),), "provenance": Provenance(reader="llm", llm="small")}
    )
    hostile = type(plain).model_validate(_poisoned(plain.model_dump(exclude={"problem"})))
    page = Page(hostile.model_copy(update={"problem": brazil.problem.model_copy(update={"title": HOSTILE})}))

    # Longer labels make a wider diagram, which gets a box to tick for its full size.
    assert {tag for tag, _ in page.vocabulary - Page(plain).vocabulary} <= {"label", "input"}
    assert page.text.count(HOSTILE[:-1]) > 40
    assert "\u202e" not in page.text


def test_saved_advice_gives_the_same_page(brazil):
    assert as_html(type(brazil).model_validate_json(brazil.model_dump_json())) == as_html(brazil)


def test_each_status_is_named_in_words_of_its_own(brazil):
    pages = {Page(brazil.model_copy(update={"status": status})).text for status in get_args(Status)}

    assert len(pages) == len(get_args(Status))


def test_questions_are_asked_with_their_choices():
    question = Question(text="Is 18k the price or the gain? Pick one.", choices=("the price", "the gain"))
    text = Page(withheld(None, [question], Provenance(reader="llm", llm="small-model", seed=77))).text

    assert all(words in text for words in ("Needs your input", question.text, "2. the gain", "small-model", "77"))


def test_advice_out_of_scope_has_its_disclosures_and_no_chart():
    advice = declined("no_tool", Provenance(reader="built-in"))
    page = Page(advice)

    assert page.text.count(advice.disclosure.scope) == 10
    assert not {"svg", "table"} & {tag for tag, _ in page.tags}


def test_long_lists_are_folded_but_warnings_are_not(brazil):
    lines = (*(f"Flip {at}." for at in range(30)), "Not checked: the rest.")
    numbers = tuple(Sourced(label=f"Input {at}.", value="1", source="your file") for at in range(30))
    html = as_html(brazil.model_copy(update={"would_change": lines, "understood": Understanding(numbers=numbers)}))

    assert html.index("Not checked: the rest.") < html.index("<details>") < html.index("Flip 29.")
    assert all(html.count(words) == 1 for words in (*lines, *(number.label for number in numbers)))


def test_a_diagram_many_screens_tall_scrolls_in_a_frame(brazil):
    nodes = [Node(name=str(at), label="cause", role="chance") for at in range(100)]
    finding = Finding(charts=(Graph(title="The model", nodes=nodes, arrows=()),))

    assert ("figure", {"class": "vast"}) in Page(brazil.model_copy(update={"findings": (finding,)})).tags
    assert ("figure", {"class": "vast"}) not in Page(brazil).tags


def test_the_command_writes_the_report(tmp_path):
    result = CliRunner().invoke(app, ["solve", str(EXAMPLES / "brazil.yaml"), "--report", str(tmp_path / "out.html")])

    assert result.exit_code == 0
    assert "$102,400" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_formula_and_its_latex_are_shown_as_text(brazil):
    def page(words):
        finding = Finding(query=f"query {words}", formula=f"text {words}", latex=rf"\sum_{{m}} {words}")
        return Page(brazil.model_copy(update={"findings": (finding,)}))

    assert all(f"{start} {HOSTILE[:-1]}" in page(HOSTILE).text for start in ("query", "text", r"\sum_{m}"))
    assert page(HOSTILE).vocabulary == page("P(y)").vocabulary
    assert "LaTeX" not in Page(brazil).text


def test_bounds_stand_in_for_a_value_and_a_column_may_mix_words_and_numbers(brazil):
    table = Table(title="Ends", columns=(Column(label="End", unit="USD"),), rows=((7.0,), ("<no limit>",), (None,)))
    finding = Finding(bounds=(-120, 4500), unit="USD", tables=(table,))
    bounded, asking = (
        Page(brazil.model_copy(update={"findings": (finding,), "status": status})).text
        for status in ("bounded", "needs_input")
    )

    assert all(words in bounded for words in ("Lower bound-$120", "Upper bound$4,500", "$7", "<no limit>"))
    assert "Lower bound" not in asking


def test_a_formula_that_is_also_a_table_is_shown_once(brazil):
    table = Table(title="Formula", columns=(Column(label="Formula"),), rows=(("P(y | x)",),))
    finding = Finding(formula="P(y | x)", tables=(table,))

    assert Page(brazil.model_copy(update={"findings": (finding,)})).text.count("P(y | x)") == 1

import csv
import re
from base64 import b64decode
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from causal_advisor import Advisor
from causal_advisor.rendering.report.curves import curves_svg
from causal_advisor.rendering.report.page import as_html
from causal_advisor.rendering.report.svg import NARROW, WIDE
from causal_tools.spec.findings import Column, Curve, CurveChart, Finding, Table

EXAMPLES = Path(__file__).parents[3] / "examples"


def drawn(width, *series):
    return fromstring(curves_svg(CurveChart(title="t", x=Column(label="x"), y=Column(label="y"), series=series), width))


def points_of(element):
    return [tuple(map(float, pair.split(","))) for pair in element.get("points").split()]


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_a_curve_is_drawn_to_scale_inside_its_band(width):
    chart = drawn(width, Curve(label="<b>", x=(0, 1, 4), y=(0, 3, 4), band=((-1, 1), (2, 4), (3, 5))))
    (x0, y0), (x1, y1), (x2, y2) = points_of(chart.find(".//polyline"))
    band = points_of(chart.find("polygon"))

    assert ((x1 - x0) / (x2 - x0), (y0 - y1) / (y0 - y2)) == pytest.approx((0.25, 0.75), abs=0.01)
    assert band[0][1] > y0 > band[-1][1]
    assert 0 < x0 < x2 < width
    assert "<b>" in [text.text for text in chart.iter("text")]


def test_many_faint_curves_lie_behind_and_share_one_key():
    faint = [Curve(label="rows", x=(0, 1), y=(2, 2), is_faint=True)] * 5
    chart = drawn(WIDE, Curve(label="all", x=(0, 1), y=(2, 2)), *faint)

    assert [line.get("class") for line in chart.iter("polyline")] == ["curve faint"] * 5 + ["curve first"]
    assert [text.text for text in chart.iter("text")].count("rows") == 1


def test_a_long_list_shows_its_start_and_offers_the_whole():
    rows = tuple((f"Zoë {at}", at + 0.5) for at in range(300))
    table = Table(title="List", columns=(Column(label="Who"), Column(label="Gain")), rows=rows, is_for_export=True)
    other = Table(title="Other", columns=(Column(label="A"),), rows=(("b",),))
    advice = Advisor().solve(EXAMPLES / "brazil.yaml")
    page = as_html(advice.model_copy(update={"findings": (Finding(tables=(other, table)),)}))
    (link,) = re.findall(r'href="data:text/csv;charset=utf-8;base64,([^"]*)"', page)

    assert "Zoë 9" in page
    assert "Zoë 10" not in page
    assert list(csv.reader(b64decode(link).decode("utf-8-sig").splitlines()))[1:] == [[a, str(b)] for a, b in rows]

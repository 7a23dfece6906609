"""How one amount moves with another: lines, each with its interval as a band."""

from collections.abc import Sequence

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.axis import Axis, axis_over, centred, ruled, ticks, title_of
from causal_advisor.rendering.report.lettering import LINE, width_of, wrapped
from causal_tools.spec.findings import Curve, CurveChart, Figure
from causal_tools.wording import amount

_LOOKS = ("first", "second", "third", "fourth")  # Each has its own dashes as well as its own colour.


def curves_svg(chart: CurveChart, width: int = svg.WIDE) -> Markup:
    series = sorted((curve for curve in chart.series if curve.x), key=lambda curve: not curve.is_faint)
    heading = wrapped(title_of(chart.y), width, 2)
    top = len(heading) * LINE + 12 + 14 * bool(chart.marks)
    bottom = top + (280 if width >= 600 else 210)
    heights = [y for curve in series for y in (*curve.y, *(end for ends in curve.band for end in ends))]
    up = axis_over(heights, top + 6, bottom - 6, chart.y.unit)
    levels = ticks(up, is_upright=True)
    left = max((width_of(words, 12) for words in levels.values()), default=0) + 8
    places = [*(x for curve in series for x in curve.x), *(mark.value for mark in chart.marks)]
    across = axis_over(places, left + 6, width - 12, chart.x.unit)

    parts, floor = ruled(across, [(top, bottom)], bottom, width, title_of(chart.x))
    parts += svg.paragraph("small", heading, 0, 12)
    for value, words in levels.items():
        y = _height(up, value)
        parts += [svg.line("rule" if value else "rule zero", (left, y), (width, y))]
        parts += [svg.text("small", words, left - 6, y + 4, "end")]
    parts.append(svg.line("floor", (left, bottom), (width, bottom)))
    looks = _looks(series)
    parts += [_band(curve, looks[curve.label], across, up) for curve in series if curve.band]
    for curve in series:
        points = svg.coordinates(*_points(curve.x, curve.y, across, up))
        parts.append(svg.group("", curve.label, svg.element("polyline", f"curve {looks[curve.label]}", points=points)))
    parts += [part for mark in chart.marks for part in _mark(mark, across, top, bottom, width)]

    samples = [(svg.line(f"curve {look}", (-11, 0), (11, 0)), label) for label, look in looks.items()]
    banded = [looks[curve.label] for curve in series if curve.band]
    samples += [(svg.box(f"interval {look}", -11, -6, 22, 12, 2), "95% interval") for look in banded[:1]]
    keys, height = svg.legend(
        [(sample, wrapped(words, width - 31, 1)[0]) for sample, words in samples], floor + 4, width
    )
    description = " ".join(_in_words(curve, chart) for curve in series if not curve.is_faint)
    return svg.picture(chart.title, description, width, height, [*parts, *keys])


def _looks(series: Sequence[Curve]) -> dict[str, str]:
    labels = dict.fromkeys(curve.label for curve in series if not curve.is_faint)
    bold = {label: _LOOKS[at % len(_LOOKS)] for at, label in enumerate(labels)}
    return bold | {curve.label: "faint" for curve in series if curve.label not in bold}


def _height(up: Axis, value: float) -> float:
    return up.left + up.right - up.x(value)


def _points(xs: Sequence[float], ys: Sequence[float], across: Axis, up: Axis) -> list[svg.Point]:
    return [(across.x(x), _height(up, y)) for x, y in zip(xs, ys, strict=True)]


def _band(curve: Curve, look: str, across: Axis, up: Axis) -> Markup:
    lower, upper = (_points(curve.x, ends, across, up) for ends in zip(*curve.band, strict=True))
    return svg.polygon(f"interval {look}", *lower, *reversed(upper))


def _mark(mark: Figure, across: Axis, top: float, bottom: float, width: float) -> list[Markup]:
    x, (words,) = across.x(mark.value), wrapped(mark.label, width, 1)
    label = svg.text("small strong", words, centred(x, words, 0, width), top - 8, "middle")
    return [svg.line("base", (x, top - 3), (x, bottom)), label]


def _in_words(curve: Curve, chart: CurveChart) -> str:
    first, last = (f"{amount(curve.y[at], chart.y.unit)} at {amount(curve.x[at], chart.x.unit)}" for at in (0, -1))
    return f"{curve.label}: from {first} to {last}."

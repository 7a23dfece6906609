"""How far each input moves the answer, widest first."""

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.axis import Axis, axis_over, brief, centred, ruled
from causal_advisor.rendering.report.lettering import LINE, width_of, wrapped
from causal_tools.spec.findings import Swing, Tornado
from causal_tools.wording import amount, capitalised

MOST_BARS = 12
_LABELS = 270  # The width of the inputs' column, where there is room for one.
_THICKNESS, _TOP = 18, 24


def tornado_svg(chart: Tornado, width: int = svg.WIDE) -> Markup:
    is_wide, swings = width >= 600, chart.swings[:MOST_BARS]
    # Cells of one table differ only at the end of a long label, so long labels go above their bars, and stay whole.
    is_beside = is_wide and all(len(wrapped(swing.label, _LABELS - 10, 3)) < 3 for swing in swings)
    edge = _LABELS if is_wide else 0
    ends = [width_of(_input(swing, at, is_wide), 12) for swing in swings for at in (0, 1)]
    margin = min(max(ends, default=0) + 10, (width - edge) / 3)
    values = [chart.base, *(value for swing in swings for value in swing.values)]
    axis = axis_over(values, edge + margin, width - margin, chart.unit)
    base = axis.x(chart.base)
    marks, bands, top = [], [], float(_TOP)
    for swing in swings:
        name = wrapped(capitalised(swing.label), (edge if is_beside else width) - 10, 5)
        # Under a long label, a wide chart has room for the answers on the bar's own line.
        words = (len(name) + (is_beside or not is_wide)) * LINE + 12
        start, bottom = (top, top + words) if is_beside else (top + words - 6, top + words + _THICKNESS + 8)
        marks.append(svg.line("rule", (0, top), (width, top)))
        marks += svg.paragraph("", name, 0, top + 18)
        marks.append(
            svg.text(
                "small", _answers(swing, chart.unit), 0, top + 18 + len(name) * LINE + 6 * (is_wide and not is_beside)
            )
        )
        marks.append(_bar(swing, axis, chart.base, (start + bottom) / 2, is_wide))
        bands.append((start, bottom))
        top = bottom
    rules, bottom = ruled(axis, bands, top, width)
    rules += [svg.line("base", (base, start), (base, end)) for start, end in [(_TOP - 6, _TOP), *bands]]
    now = f"Now {brief(chart.base, chart.unit)}"
    marks.append(svg.text("small strong", now, centred(base, now, 0, width), 12, "middle"))
    marks.append(svg.line("floor", (0, top), (width, top)))
    samples = [(svg.box(css, -10, -6, 20, 12, 2), f"Input at its {css} end") for css in ("low", "high")]
    keys, height = svg.legend(samples, bottom + 4, width)
    if len(swings) < len(chart.swings):
        height += 20
        keys.append(svg.text("small", f"The widest {len(swings)} of {len(chart.swings)} are shown.", 3, height - 5))
    description = " ".join(_in_words(swing, chart.unit) for swing in swings)
    return svg.picture(chart.title, description, width, height, [*rules, *marks, *keys])


def _input(swing: Swing, at: int, is_wide: bool) -> str:
    has_room = all(len(amount(end, swing.input_unit)) <= (18 if is_wide else 10) for end in swing.inputs)
    return (amount if has_room else brief)(swing.inputs[at], swing.input_unit)


def _bar(swing: Swing, axis: Axis, base: float, y: float, is_wide: bool) -> Markup:
    """Runs between the two answers. Both may lie on one side of the base, as they do about a peak."""
    left, right = sorted((0, 1), key=lambda at: swing.values[at])
    cut = axis.x(max(swing.values[left], min(base, swing.values[right])))
    parts = []
    for at, offset, anchor in ((left, -6, "end"), (right, 6, "start")):
        x = axis.x(swing.values[at])
        css = "low" if swing.inputs[at] < swing.inputs[1 - at] else "high"
        parts.append(svg.box(css, min(x, cut), y - _THICKNESS / 2, abs(x - cut), _THICKNESS))
        parts.append(svg.text("small", _input(swing, at, is_wide), x + offset, y + 4, anchor))
    return svg.group("swing", _in_words(swing, axis.unit), *parts)


def _answers(swing: Swing, unit: str | None) -> str:
    return f"Answer {brief(min(swing.values), unit)} to {brief(max(swing.values), unit)}"


def _in_words(swing: Swing, unit: str | None) -> str:
    ends = zip(swing.inputs, swing.values, strict=True)
    results = "; ".join(f"{amount(given, swing.input_unit)} gives {amount(value, unit)}" for given, value in ends)
    return f"{capitalised(swing.label)}: {results}."

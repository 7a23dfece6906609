"""What each option could bring: one row for each, on a shared axis."""

from itertools import pairwise
from math import ceil

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.axis import Axis, axis_over, brief, centred, ruled
from causal_advisor.rendering.report.lettering import LINE, width_of, wrapped
from causal_tools.spec.findings import OutcomeChart, Outcomes
from causal_tools.wording import amount, percent

_LABELS = 170  # The width of the options' column, where there is room for one.
_TALLEST, _HEADROOM, _FOOT = 54, 38, 28
_THINNEST_BAR = 4


def outcomes_svg(chart: OutcomeChart, width: int = svg.WIDE) -> Markup:
    is_wide = width >= 600
    edge = _LABELS if is_wide else 0
    values = [value for series in chart.series for value in (*_extent(series), series.mean)]
    axis = axis_over(values, edge + 36, width - 36, chart.unit)
    # Separate outcomes share one scale of chance, so that their heights compare between rows.
    peak = max((max(series.chances, default=0) for series in chart.series if not series.bin_width), default=0) or 1
    backs, marks, bands, top = [], [], [], 0.0
    for series in chart.series:
        name = wrapped("▸ " * series.marked + series.label, (edge or width) - 24, 6 if is_wide else 2)
        start = top if is_wide else top + len(name) * LINE + 8
        rise = _TALLEST + 12 if series.bin_width else _HEADROOM + _TALLEST * max(series.chances, default=0) / peak
        floor = start + max(rise, len(name) * LINE - 12)
        bottom = floor + _FOOT
        baseline = (top + bottom - len(name) * LINE) / 2 + 12 if is_wide else top + 19
        row = [
            *svg.paragraph("strong" if series.marked else "", name, 12, baseline),
            svg.line("floor", (edge + 12, floor), (width - 12, floor)),
            *(_bars(series, axis, floor) if series.bin_width else _stems(series, axis, floor, peak)),
            *_mean(series, axis, floor),
        ]
        backs.append(svg.box("band marked" if series.marked else "band", 0, top, width, bottom - top, 8))
        marks.append(svg.group("option marked" if series.marked else "option", _in_words(series, chart.unit), *row))
        bands.append((start, bottom))
        top = bottom + 6
    rules, bottom = ruled(axis, bands, top - 4, width)
    keys, height = svg.legend(_keys(chart), bottom + 4, width)
    description = " ".join(_in_words(series, chart.unit) for series in chart.series)
    return svg.picture(chart.title, description, width, height, [*backs, *rules, *marks, *keys])


def _extent(series: Outcomes) -> tuple[float, float]:
    half = series.bin_width / 2
    return min(series.values, default=series.mean) - half, max(series.values, default=series.mean) + half


def _sign(value: float) -> str:
    return "below" if value < 0 else "above"


def _bars(series: Outcomes, axis: Axis, floor: float) -> list[Markup]:
    """Bins too thin to see are merged, and a bar that spans zero is cut there."""
    step, (low, _) = series.bin_width, _extent(series)
    merged = ceil(_THINNEST_BAR * (axis.high - axis.low) / (step * (axis.right - axis.left)))
    pools = {at: series.chances[at : at + merged] for at in range(0, len(series.chances), merged)}
    peak = max(sum(pool) / len(pool) for pool in pools.values()) or 1
    parts = []
    for at, pool in pools.items():
        if not any(pool):
            continue
        start, end = low + at * step, low + (at + len(pool)) * step
        height = max(_TALLEST * sum(pool) / len(pool) / peak, 1)
        pieces = [
            svg.box(_sign(a + b), axis.x(a), floor - height, max(axis.x(b) - axis.x(a), 1.5), height)
            for a, b in pairwise((start, 0, end) if start < -step / 100 and end > step / 100 else (start, end))
        ]
        tooltip = f"{amount(start, axis.unit)} to {amount(end, axis.unit)}: {percent(sum(pool))}"
        parts.append(svg.group("bin", tooltip, *pieces))
    return parts


def _stems(series: Outcomes, axis: Axis, floor: float, peak: float) -> list[Markup]:
    """The likeliest outcomes are labelled first, and each only where its label covers nothing."""
    outcomes = sorted(zip(series.chances, series.values, strict=True), reverse=True)
    tips = [(axis.x(value), floor - _TALLEST * chance / peak) for chance, value in outcomes]
    taken: list[tuple[float, float]] = []
    parts = []
    for (chance, value), (x, y) in zip(outcomes, tips, strict=True):
        share, worth = percent(chance), brief(value, axis.unit)
        share += " chance" * worth.endswith("%")  # Or two percentages would stand with nothing to tell them apart.
        head = svg.element("circle", _sign(value), cx=x, cy=y, r=3.5)
        stem = svg.line(f"stem {_sign(value)}", (x, floor), (x, y))
        parts.append(svg.group("mass", f"{amount(value, axis.unit)}: {share}", stem, head))
        longer = max(share, worth, key=width_of)
        middle, half = centred(x, longer, axis.left - 32, axis.right + 32), width_of(longer, 12) / 2 + 2
        covers_a_stem = any(abs(other - middle) < half + 2 and tip < y - 3 for other, tip in tips)
        if not covers_a_stem and all(abs(middle - other) > half + reach for other, reach in taken):
            taken.append((middle, half))
            parts.append(svg.text("small strong", share, middle, y - 21, "middle"))
            parts.append(svg.text("small", worth, middle, y - 8, "middle"))
    return parts


def _pointer(x: float, y: float) -> Markup:
    return svg.polygon("mean", (x, y), (x + 5, y + 8), (x - 5, y + 8))


def _mean(series: Outcomes, axis: Axis, floor: float) -> list[Markup]:
    x, words = axis.x(series.mean), f"Mean {brief(series.mean, axis.unit)}"
    middle = centred(x, words, axis.left - 26, axis.right + 26)
    return [_pointer(x, floor + 1), svg.text("small strong", words, middle, floor + 22, "middle")]


def _keys(chart: OutcomeChart) -> list[tuple[Markup, str]]:
    has_bins = any(series.bin_width for series in chart.series)
    keys = [(svg.box("above", -6, -6, 12, 12, 2), "Taller is likelier" + " within a row" * has_bins)]
    if any(value < 0 for series in chart.series for value in series.values):
        keys.append((svg.box("below", -6, -6, 12, 12, 2), "Below zero"))
    return [*keys, (_pointer(0, -4), "Mean")]


def _in_words(series: Outcomes, unit: str | None) -> str:
    low, high = (amount(end, unit) for end in _extent(series))
    if low == high:
        return f"{series.label}: {low} for certain."
    return f"{series.label}: from {low} to {high}, mean {amount(series.mean, unit)}."

"""An axis with round ticks, shared by the charts of amounts."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from math import ceil, floor, log10

from markupsafe import Markup

from causal_advisor.rendering.report.lettering import width_of, wrapped
from causal_advisor.rendering.report.svg import line, text
from causal_tools.spec.findings import Column
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, number

_SCALES = ((1e12, "tn"), (1e9, "bn"), (1e6, "M"), (1e3, "k"))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    left: float
    right: float
    unit: str | None

    def x(self, value: float) -> float:
        return self.left + (value - self.low) / (self.high - self.low) * (self.right - self.left)


def axis_over(values: Iterable[float], left: float, right: float, unit: str | None) -> Axis:
    low, high = min(listed := list(values), default=0.0), max(listed, default=0.0)
    if high - low <= 1e-12 * abs(high):  # One certain value still needs some width to stand in.
        low, high = low - (abs(low) / 2 or 1), high + (abs(high) / 2 or 1)
    return Axis(low, high, left, right, unit)


def brief(value: float, unit: str | None) -> str:
    """An amount without a unit that is a word, which the axis gives once."""
    return number(value) if _is_a_word(unit) else amount(value, unit)


def centred(x: float, words: str, left: float, right: float) -> float:
    """The nearest place to `x` at which small centred text stays between the edges."""
    half = width_of(words, 12) / 2
    return max(left + half, min(x, right - half))


def title_of(column: Column) -> str:
    return capitalised(column.label) + f" ({column.unit})" * _is_a_word(column.unit)


def ruled(
    axis: Axis, bands: Iterable[tuple[float, float]], bottom: float, width: float, title: str | None = None
) -> tuple[list[Markup], float]:
    """Grid lines down each band, and the ticks' labels under `bottom`. Also gives the bottom edge."""
    marks = ticks(axis)
    parts = [
        line("rule" if value else "rule zero", (axis.x(value), top), (axis.x(value), end))
        for top, end in bands
        for value in marks
    ]
    parts += [
        text("small", words, centred(axis.x(value), words, 0, width), bottom + 16, "middle")
        for value, words in marks.items()
    ]
    if title := title or (axis.unit if _is_a_word(axis.unit) else None):
        bottom += 17
        (words,) = wrapped(title, width, 1)
        parts.append(
            text("small", words, centred((axis.left + axis.right) / 2, words, 0, width), bottom + 16, "middle")
        )
    return parts, bottom + 22


def ticks(axis: Axis, *, is_upright: bool = False) -> dict[float, str]:
    """The finest round values whose labels stand clear of each other."""
    span = axis.high - axis.low
    steps = (factor * 10.0**power for power in count(floor(log10(span)) - 1) for factor in (1, 2, 5))
    while True:
        step = next(steps)
        values = [at * step for at in range(ceil(axis.low / step - 1e-9), floor(axis.high / step + 1e-9) + 1)]
        labels = {value: _tick(value, step, axis) for value in values}
        widest = max((width_of(words, 12) for words in labels.values()), default=0)
        if len(values) < 2 or step / span * (axis.right - axis.left) >= (30 if is_upright else max(widest + 12, 48)):
            return labels


def _tick(value: float, step: float, axis: Axis) -> str:
    if axis.unit in (PROBABILITY, "%"):
        return f"{number(100 * value, 12)}%"
    largest = max(-axis.low, axis.high)
    scale, suffix = next(((s, x) for s, x in _SCALES if value and largest >= s and step >= s / 10), (1, ""))
    symbol = "" if _is_a_word(axis.unit) else amount(1, axis.unit).removesuffix("1")
    if symbol and not suffix and step < 1:
        return amount(round(value, 12), axis.unit)
    return f"{'-' * (value < 0)}{symbol}{number(abs(value) / scale, 12)}{suffix}"


def _is_a_word(unit: str | None) -> bool:
    return amount(1, unit).startswith("1 ")

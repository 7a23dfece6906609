"""Shares with their 95% intervals."""

from math import sqrt

from causal_tools.spec.base import Spec

_Z = 1.959963984540054


class Share(Spec):
    count: int
    of: int
    low: float
    high: float

    @property
    def words(self) -> str:
        if not self.of:
            return "–"
        return f"{_percent(self.count / self.of)} ({_percent(self.low)}–{_percent(self.high)})"


def _percent(part: float) -> str:
    """With decimals where rounding would make it none or all."""
    return f"{part:.2%}" if 0 < part < 0.01 or 0.99 < part < 1 else f"{part:.0%}"


def share(count: int, of: int) -> Share:
    """Wilson's score interval, which still has a width when the count is none or all."""
    if of == 0:
        return Share(count=0, of=0, low=0, high=1)
    centre = (count + _Z**2 / 2) / (of + _Z**2)
    half = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Share(count=count, of=of, low=centre - half if count else 0, high=centre + half if count < of else 1)

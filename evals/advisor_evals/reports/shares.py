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
        return f"{self.count / self.of:.0%} ({self.low:.0%}–{self.high:.0%})" if self.of else "–"


def share(count: int, of: int) -> Share:
    """Wilson's score interval, which still has a width when the count is none or all."""
    if of == 0:
        return Share(count=0, of=0, low=0, high=1)
    centre = (count + _Z**2 / 2) / (of + _Z**2)
    half = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Share(count=count, of=of, low=centre - half if count else 0, high=centre + half if count < of else 1)

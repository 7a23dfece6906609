"""Questions whose answers the stress tests must word, or treat, in a way of their own."""

from causal_tools.network.description import difference
from causal_tools.tool import Frame
from causal_tools.wording import amount


class OfADifference(Frame):
    """The value is one average less another, so a gap between chances is in percentage points."""


class OfAnAmount(Frame):
    """The choice names an amount, which moves with every input. It has no flip points."""


def shown(frame: Frame, value: float) -> str:
    return (difference if isinstance(frame, OfADifference) else amount)(value, frame.unit)


def span(frame: Frame, low: float, high: float) -> str:
    return f"{shown(frame, low).removesuffix(' percentage points')} to {shown(frame, high)}"

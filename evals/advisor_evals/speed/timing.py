"""Timings against a peer, and their table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

REPEATS = 7


@dataclass(frozen=True)
class Timing:
    work: str
    ours: float
    peer: float

    @property
    def lead(self) -> float:
        return self.peer / self.ours


def verdict(lead: float, target: float) -> str:
    return f"{lead:.1f}x: the target of {target}x is {'met' if lead >= target else 'missed'}"


def report(
    title: str, peer: str, timings: Sequence[Timing], summary: Callable[[list[float]], float], target: float
) -> None:
    print(f"\n| {title} | Ours, ms | {peer}, ms | Lead |\n|---|---|---|---|")
    for timing in timings:
        lead = verdict(timing.lead, target) if len(timings) == 1 else f"{timing.lead:.1f}x"
        print(f"| {timing.work} | {1000 * timing.ours:,.2f} | {1000 * timing.peer:,.2f} | {lead} |")
    if len(timings) > 1:
        print(f"| {summary.__name__.replace('_', ' ')} | | | {verdict(summary([t.lead for t in timings]), target)} |")

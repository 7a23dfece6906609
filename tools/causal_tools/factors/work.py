"""Count work in cells of tables. Unlike the clock, the count is the same on every run, so a replay stops alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from typing import TypeVar

Result = TypeVar("Result")

SECOND = 300_000_000  # Cells that take roughly a second.


class OutOfWork(Exception):
    """No ProblemError, so that no solver mistakes it for a fault of the model and falls back on another method."""


@dataclass
class Meter:
    limit: float
    spent: float = 0


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(limit: float) -> Iterator[Meter]:
    """Raise OutOfWork before the work inside would pass the limit. None of it counts towards an outer meter."""
    meter = Meter(limit)
    token = _meter.set(meter)
    try:
        yield meter
    finally:
        _meter.reset(token)


def within(limit: float, job: Callable[[], Result]) -> Result | None:
    """The job's result, or None if it would pass the limit."""
    try:
        with metered(limit):
            return job()
    except OutOfWork:
        return None


def work_left() -> float:
    return meter.limit - meter.spent if (meter := _meter.get()) else inf


def spend(cells: float) -> None:
    if meter := _meter.get():
        meter.spent += cells
        if meter.spent > meter.limit:
            raise OutOfWork

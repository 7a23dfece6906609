"""What every estimator returns."""

from dataclasses import dataclass

from causal_tools.spec.findings import Chart, Figure, Table


class CannotEstimate(Exception):
    """The table cannot answer the question. The message is a sentence that says why, and what would help."""


@dataclass(frozen=True)
class Check:
    name: str  # "Overlap", "Balance", "Placebo".
    passed: bool | None  # None if it could not be run. True means that no fault was found, and is no proof.
    words: str  # One sentence, with its figures.
    figures: tuple[Figure, ...] = ()
    doubt: str = ""  # If it faults the assumption itself: a short sentence to stand beside that, in place of `words`.


@dataclass(frozen=True)
class Effect:
    value: float
    interval: tuple[float, float] | None  # 95%. None if it is unbounded.
    population: str  # Follows "for": "all 445 rows", "the 185 treated rows", "those at the cutoff".
    method: str  # Follows "by": "cross-fitted doubly robust estimation".
    rows: int
    standard_error: float | None = None
    arms: tuple[float, float] | None = None  # The outcome's mean with the treatment, and without.
    assumption: str = ""  # What the design takes for granted, as a sentence.
    warnings: tuple[str, ...] = ()  # What must be read with the value. These go in the headline.
    notes: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    figures: tuple[Figure, ...] = ()  # Every number that the sentences above hold, and risk and odds ratios.
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()

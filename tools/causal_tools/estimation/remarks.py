"""What there is to say beside an estimate. A number gets into a sentence only by being recorded as a figure."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import SupportsFloat

from causal_tools import wording
from causal_tools.estimation.results import Check, Effect
from causal_tools.spec.findings import Column, Figure, Table
from causal_tools.spec.inputs import PROBABILITY

_SLIGHT = 0.02  # What touches a smaller share of the rows is a note, and not a warning.
ALARM = 0.01  # A check fails below this p-value. Each design runs several, and a failure goes in the headline.


def ends(span: tuple[float, float] | None) -> tuple[float | None, float | None]:
    """An interval as two cells of a table."""
    return span or (None, None)


@dataclass
class Remarks:
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def amount(self, label: str, value: SupportsFloat, unit: str | None = None) -> str:
        if (figure := Figure(label=label, value=float(value), unit=unit)) not in self.figures:
            self.figures.append(figure)
        return wording.amount(float(value), unit, 3)

    def share(self, label: str, value: float) -> str:
        return self.amount(label, value, PROBABILITY)

    def tell(self, sentence: str, share_of_rows: float) -> None:
        (self.notes if share_of_rows < _SLIGHT else self.warnings).append(sentence)

    def check(self, name: str, passed: bool | None, words: str) -> Check:
        """The check whose sentence was written with these remarks."""
        return Check(name, passed, words, tuple(self.figures))

    def record(self, name: str, passed: bool | None, words: str) -> None:
        """Keep a check among these remarks. One that fails is also a warning."""
        self.checks.append(Check(name, None if passed is None else bool(passed), words))
        if passed is not None and not passed:
            self.warnings.append(words)

    def table(self, title: str, labels: Iterable[str], rows: Iterable[tuple[str | float | None, ...]]) -> None:
        columns = tuple(Column(label=label) for label in labels)
        self.tables.append(Table(title=title, columns=columns, rows=tuple(rows)))

    def on(self, effect: Effect) -> Effect:
        return replace(
            effect,
            warnings=tuple(self.warnings),
            notes=tuple(self.notes),
            checks=tuple(self.checks),
            figures=tuple(self.figures),
            tables=tuple(self.tables),
        )

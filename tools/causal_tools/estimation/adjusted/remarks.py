"""What there is to say beside an estimate. A number gets into a sentence only by being recorded as a figure."""

from dataclasses import dataclass, field
from typing import SupportsFloat

from causal_tools import wording
from causal_tools.estimation.results import Check
from causal_tools.spec.findings import Figure, Table
from causal_tools.spec.inputs import PROBABILITY

_SLIGHT = 0.02  # What touches a smaller share of the rows is a note, and not a warning.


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

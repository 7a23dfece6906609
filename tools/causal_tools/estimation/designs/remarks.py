"""What a design has to say beside its estimate, gathered as it works."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from causal_tools.estimation.results import Check, Effect
from causal_tools.spec import findings
from causal_tools.spec.findings import Figure, Table
from causal_tools.wording import number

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

    def figure(self, label: str, value: float) -> str:
        """Record a number, and give it as a sentence shows it."""
        self.figures.append(Figure(label=label, value=float(value)))
        return number(float(value), 3)

    def check(self, name: str, passed: bool | None, words: str) -> None:
        """One that fails is also a warning."""
        self.checks.append(Check(name, None if passed is None else bool(passed), words))
        if passed is not None and not passed:
            self.warnings.append(words)

    def table(self, title: str, labels: Iterable[str], rows: Iterable[tuple[str | float | None, ...]]) -> None:
        columns = tuple(findings.Column(label=label) for label in labels)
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

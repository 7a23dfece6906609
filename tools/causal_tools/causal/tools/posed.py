"""A causal question, as the averages that answer it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from causal_tools.causal.estimates import Estimator
from causal_tools.language.distributions import Array
from causal_tools.network.description import difference
from causal_tools.network.potentials import Average, potentials_in, variables_in
from causal_tools.spec.findings import Finding
from causal_tools.tool import Response
from causal_tools.wording import amount

_ASIDE = re.compile(r", (?:given that|in a case|among|counting|apart from) ")


@dataclass(frozen=True)
class Posed:
    subject: str
    unit: str | None
    averages: tuple[Average, ...]
    # The finding, bare or explained. By default, the first average is the answer.
    answer: Callable[[Estimator, bool], Finding] | None = None
    respond: Callable[[list[Array]], Response] = lambda values: Response(values[0])
    is_a_difference: bool = False
    facts: Mapping[str, str | None] | None = None  # What a choice adds to the disclosures.

    @property
    def causes(self) -> list[str]:
        return list(dict.fromkeys(name for average in self.averages for p in average.potentials for name in p.settings))

    @property
    def outcomes(self) -> list[str]:
        asked = potentials_in(summand for average in self.averages for summand in average.summands)
        return [name for name in dict.fromkeys(potential.variable for potential in asked) if name not in self.causes]

    @property
    def observed(self) -> list[str]:
        return sorted(variables_in(potentials_in(self.averages[0].given)) - {*self.causes, *self.outcomes})

    @property
    def opening(self) -> str:
        """The subject, ready for its verb."""
        return f"The {self.subject}{',' * bool(_ASIDE.search(self.subject))}"

    def shown(self, value: float) -> str:
        return difference(value, self.unit) if self.is_a_difference else amount(value, self.unit)

    def span(self, ends: tuple[float, float]) -> str:
        low, high = map(self.shown, ends)
        return f"between {low.removesuffix(' percentage points')} and {high}"

"""What the ways of fitting one variable share: their result, the inputs that they make, and how rows are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from causal_tools.fitting.sample import Sample
from causal_tools.language.distributions import Array
from causal_tools.language.formula import state_is
from causal_tools.network.completion import Missing
from causal_tools.network.spec import REST, Chance, Entry, Quantity
from causal_tools.spec.inputs import Distribution, Input, Recorded
from causal_tools.wording import listed


@dataclass(frozen=True)
class Part:
    variable: Chance | Quantity
    uncertain: Chance | Quantity  # The same, with the errors of coefficients that go together written out.
    rows: int
    surprises: Array  # What the fit leaves over, indexed [row of the sample, term]. 0 in a row that was not used.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    unseen: tuple[Mapping[str, int], ...] = ()  # The parents' states in the rows of its table that no data bears on.
    is_an_equation: bool = False
    is_misshapen: bool = False  # Its spread is not the one that was fitted, which averages do not mind.


@dataclass
class Inputs:
    """Makes the fitted numbers into inputs, named after their labels."""

    namer: Missing
    made: list[Input] = field(default_factory=list)
    errors: list[Input] = field(default_factory=list)  # Used by the uncertain forms alone.

    def add(self, label: str, family: str | None, parameters: Sequence[float], unit: str | None = None) -> str:
        """With no family, the one parameter is the value."""
        name = self.namer(label, unit)
        value = Distribution.model_validate({"family": family, "parameters": parameters}) if family else parameters[0]
        self.made.append(Input(name=name, label=label[:400], value=value, unit=unit, source=Recorded(kind="data")))
        return name if name.isidentifier() else f"`{name}`"

    def estimate(self, label: str, value: float, error: float, unit: str | None = None) -> str:
        return self.add(label, "normal" if error > 0 else None, (float(value), float(error)), unit)

    def error(self, label: str) -> str:
        """A standard normal input. Its name is short, as it is written many times."""
        name, spread = self.namer(f"e{len(self.errors) + 1}", None), Distribution(family="normal", parameters=(0, 1))
        self.errors.append(Input(name=name, label=label[:400], value=spread, source=Recorded(kind="data")))
        return name


def cases_of(sample: Sample, parents: Sequence[str]) -> Iterator[tuple[str | None, str]]:
    """Each combination of the parents' states: as a condition, and as words that are ready to follow others."""
    model = sample.model
    for states in product(*(model.states[parent] for parent in parents)):
        words = listed(f"{model.variables[p].words} is {state}" for p, state in zip(parents, states, strict=True))
        yield " and ".join(map(state_is, parents, states)) or None, f" when {words}" * bool(parents)


def chain_of(variable: Chance, shares: Sequence[str]) -> tuple[Entry, ...]:
    """From each state's share of what the earlier ones leave."""
    chances = [" * ".join([*(f"(1 - {earlier})" for earlier in shares[:at]), own]) for at, own in enumerate(shares)]
    return tuple(Entry(state=state.name, p=p) for state, p in zip(variable.states, [*chances, REST], strict=True))

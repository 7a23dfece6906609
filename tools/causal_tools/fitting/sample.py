"""The table's rows in the model's own terms: a number, or a state's position, for each measured variable."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.data.rows import Rows
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.variables import positions
from causal_tools.language.binding import Bound, InState, names_in, parts
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import evaluate
from causal_tools.network.completion import with_model
from causal_tools.network.spec import Chance, Decision, Quantity, Utility, Variable
from causal_tools.network.structure import Structure, state_values
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed, percent

MOST_MISSING = 0.05


@dataclass(frozen=True)
class Sample:
    problem: Problem
    values: Mapping[str, Array]  # NaN where a value is missing.
    amounts: Collection[str]  # The variables whose values are numbers. A decision's may be, if its options carry some.
    units: Column | None  # What the rows repeat, if anything.
    size: int
    # Variables that are computed from columns and have causes of their own, each with those columns.
    recodings: Mapping[str, set[str]] = field(default_factory=dict)

    @property
    def model(self) -> Structure:
        return structure(self.problem)

    def words(self, names: Collection[str]) -> str:
        return listed(self.model.variables[name].words for name in names)

    def value_of(self, formula: Bound) -> Array:
        """NaN in the rows that do not settle it."""

        def look_up(leaf: str | InState) -> Array:
            if isinstance(leaf, str):
                return self._number(leaf)
            states = self.values.get(leaf.variable, np.array(np.nan))
            if leaf.variable in self.amounts:
                return states * np.nan
            return np.where(np.isnan(states), np.nan, states == leaf.state)

        if any(getattr(part, "operator", None) in FAMILIES for part in parts(formula)):
            return np.full(self.size, np.nan)
        values = evaluate(formula, look_up) + np.zeros(self.size)
        return np.where(np.isfinite(values), values, np.nan)

    def _number(self, name: str) -> Array:
        if name not in self.model.variables:
            given = next((given for given in self.problem.inputs if given.name == name), None)
            return np.array(np.nan if given is None or given.distribution or given.is_missing else given.central)
        variable, values = self.model.variables[name], self.values.get(name, np.array(np.nan))
        if name in self.amounts or not isinstance(variable, Chance | Decision):
            return values
        numbers = [self.value_of(self.model.formulas.get(text, 0.0)) for text in state_values(variable) or ()]
        return np.select([values == at for at in range(len(numbers))], numbers, np.nan)

    @property
    def cases(self) -> int:
        return self.size if self.units is None else len(np.unique(self.units.values))

    def has(self, names: Collection[str]) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(sum((self.values[name] for name in names), np.zeros(self.size))))

    def take(self, kept: NDArray[Any]) -> "Sample":
        values = {name: values[kept] for name, values in self.values.items()}
        return replace(self, values=values, units=self.units and self.units.take(kept), size=int(kept.sum()))

    def complete(self, names: Sequence[str]) -> "Sample":
        """The rows that have all of these, unless so many lack one that the rest may not be like them."""
        lacking = ~self.has(names)
        if lacking.sum() > MOST_MISSING * self.size:
            raise CannotEstimate(
                f"{lacking.sum():,} of the {self.size:,} rows lack a value for "
                f"{self.words([name for name in names if not self.has([name]).all()])}, and leaving out over "
                f"{percent(MOST_MISSING)} could bias the answer. Fill them in, or give a missing state a label."
            )
        return self.take(~lacking) if lacking.any() else self

    def cells(self, names: Sequence[str]) -> NDArray[np.intp]:
        """For each row, the position of its states among all combinations, in the order of `product`."""
        found = np.zeros(self.size, np.intp)
        for name in names:
            found = found * len(self.model.states[name]) + self.values[name].astype(np.intp)
        return found

    def combinations(self, names: Collection[str]) -> int:
        return prod(len(self.model.states[name]) for name in names)

    def require_separate_cases(self) -> None:
        if self.units and self.cases < self.size:
            raise CannotEstimate(
                f"The {self.size:,} rows repeat {self.cases:,} values of {self.units.name}, and counting them as "
                "separate cases would overstate how sure the answer is. Keep one row for each."
            )


def sample_of(problem: Problem, rows: Rows) -> Sample:
    """Variables that are computed from columns are measured too."""
    values, amounts = dict[str, Array](), set[str]()
    sample = Sample(problem, values, amounts, rows.units, rows.size)
    for name, variable in sample.model.variables.items():
        if name in rows.columns:
            column = rows[name]
            if column.kind in ("text", "date") and not isinstance(variable, Chance | Decision):
                continue
            if isinstance(variable, Chance | Decision) and not _is_a_dose(variable, column):
                values[name] = _where_it_arises(sample, variable, positions(variable, column))
            else:
                values[name] = column.numbers()
                amounts.add(name)
        elif (computed := _computed(sample, variable)) is not None and not np.isnan(computed).all():
            values[name] = computed
            amounts |= {name} - sample.model.states.keys()
    return _without_recodings(sample, values.keys() - rows.columns.keys())


def _without_recodings(sample: Sample, computed: set[str]) -> Sample:
    """With `school -> log_pay`, the formula ln(pay) says how log_pay is read, and not how it comes about."""
    model, recodings, bare = sample.model, dict[str, set[str]](), dict[str, Variable]()
    for variable in (model.variables[name] for name in sorted(computed)):
        texts = [getattr(variable, "holds_if", None), getattr(variable, "only_if", None)]
        texts += [text for case in getattr(variable, "cases", ()) for text in (case.when, case.value)]
        sources = {name for text in filter(None, texts) for name in names_in(model.formulas[text])}
        if model.parents[variable.name] - sources and not isinstance(variable, Utility):
            recodings[variable.name] = sources & model.variables.keys()
            bare[variable.name] = variable.model_copy(
                update={"holds_if" if variable.kind == "chance" else "value": None}
            )
    if not bare:
        return sample
    variables = tuple(bare.get(variable.name, variable) for variable in sample.problem.model.variables)
    return replace(sample, problem=with_model(sample.problem, variables=variables), recodings=recodings)


def _is_a_dose(variable: Chance | Decision, column: Column) -> bool:
    """A decision between a few amounts, where the rows have others too."""
    numbers = state_values(variable) if isinstance(variable, Decision) and not variable.only_if else None
    return bool(numbers and column.kind == "number" and len(np.unique(column.values)) > len(numbers))


def _where_it_arises(sample: Sample, variable: Chance | Decision, states: Array) -> Array:
    if not variable.only_if:
        return states
    arises = sample.value_of(sample.model.formulas[variable.only_if])
    return np.where(arises == 0, len(sample.model.states[variable.name]) - 1, states)


def _computed(sample: Sample, variable: Variable) -> Array | None:
    formulas, parents = sample.model.formulas, sample.model.parents[variable.name]
    if getattr(variable, "hidden", False) or not parents & sample.values.keys():
        return None
    if isinstance(variable, Chance) and variable.holds_if:
        return _where_it_arises(sample, variable, 1 - sample.value_of(formulas[variable.holds_if]))
    values = np.full(sample.size, np.nan)
    for case in reversed(variable.cases) if isinstance(variable, Quantity | Utility) else ():
        holds = sample.value_of(formulas[case.when] if case.when else 1.0)
        values = np.where(holds == 1, sample.value_of(formulas[case.value]), np.where(holds == 0, values, np.nan))
    return values


def rows_in_words(used: int, total: int) -> str:
    if used == total:
        return f"All {total:,} rows were used."
    return f"{used:,} of the {total:,} rows were used. The others lack a value, and are taken to be like these."

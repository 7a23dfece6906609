"""A formula or a condition is not the column that it is made from: `age > 40` does not hold age fixed."""

from collections.abc import Sequence

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.data.formulas import Meanings
from causal_tools.data.opening import table_of
from causal_tools.data.order import row_keys
from causal_tools.data.rows import rows_of
from causal_tools.estimation.terms import variables_behind
from causal_tools.language.arguments import unquoted
from causal_tools.problem import Problem
from causal_tools.wording import listed

_FEW_VALUES = 30  # Among more, a formula such as a square may tell them all apart by luck.


def columns_behind(problem: Problem, term: str) -> set[str]:
    return set(Meanings(problem, table_of(problem)).columns_in(term))


def picked_by_outcome(problem: Problem, causes: Sequence[str], outcome: str, given: Sequence[str]) -> list[str]:
    """A warning, if any is due. With no arrows it is not refused, as a log may need such a condition."""
    if not given:
        return []
    own = columns_behind(problem, outcome).difference(*(columns_behind(problem, cause) for cause in causes))
    late = [term for term in given if own and own <= columns_behind(problem, term)]
    return [f"Rows were picked by their outcome ({listed(late)}), which can hide or invent an effect."] if late else []


def multiplier_of(problem: Problem, cause: str, term: str) -> str | None:
    """The other column, if the term is the cause times a column."""
    factors = [table_of(problem).find(unquoted(factor.strip())) for factor in term.split("*")]
    others = [name for name in factors if name != cause]
    return others[0] if len(factors) == 2 and len(others) == 1 else None


def held_fixed(problem: Problem, names: Sequence[str], covariates: Sequence[str], given: Sequence[str]) -> list[str]:
    """Those of the variables whose value is known from the covariates, in the rows that the conditions pick."""

    def is_held(name: str) -> bool:
        own = [term for term in covariates if set(variables_behind(problem, term)) == {name}]
        if any(table_of(problem).find(term) or term == name for term in own):
            return True
        rows = rows_of(problem, [name, *own], given, count="none", unit="none")
        rows = rows.take(np.flatnonzero(~np.isnan(rows[name].values)))
        return _is_known_from(rows[name], [rows[term] for term in own])

    return [name for name in names if is_held(name)]


def _is_known_from(column: Column, formulas: Sequence[Column]) -> bool:
    values, firsts = np.unique(column.values, return_index=True)
    if len(values) <= 1 or not formulas:
        return len(values) <= 1
    formulas = [formula.take(firsts) for formula in formulas]
    if len(values) <= _FEW_VALUES:
        return len(np.unique(row_keys(formulas, len(values)))) == len(values)
    steps = (np.diff(formula.values) for formula in formulas)
    return any((step > 0).all() or (step < 0).all() for step in steps)

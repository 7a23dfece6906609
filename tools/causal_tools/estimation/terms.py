"""A query's terms as columns of the table, and as variables of the graph."""

import re
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.data.columns import Column, as_days, as_number
from causal_tools.data.opening import table_of
from causal_tools.errors import ProblemError
from causal_tools.language.arguments import unquoted
from causal_tools.language.formula import words_in
from causal_tools.network.conditions import matching
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed

_NAMES_A_LEVEL = re.compile(r"(`[^`]*`|[^=<>!]+?)\s*==?\s*((?:`[^`]*`|[^=<>`])+)", re.DOTALL)
_VERSUS = re.compile(r"\s+(?:vs\.?|versus)\s+(?=(?:[^`]*`[^`]*`)*[^`]*$)")  # Outside backticks.


@dataclass(frozen=True)
class Cause:
    name: str  # For `rows_of`.
    levels: tuple[str, ...] = ()  # The treated level, and then the one that it is compared with, as far as named.


def name_of(problem: Problem, term: str) -> str:
    """The column or variable that a term names, in its own spelling, or else the term as a formula."""
    table, text = table_of(problem), unquoted(term)
    if found := table.find(text) or matching(text, structure(problem).variables):
        return found
    return table.resolve(text) if re.fullmatch(r"[\w .]+", text) and " and " not in text else term


def cause_of(problem: Problem, terms: tuple[str, ...]) -> Cause:
    if len(terms) != 1:
        raise ProblemError(f"got {len(terms)} causes. On a table, ask about one at a time.")
    if not table_of(problem).find(unquoted(terms[0])) and (sides := _NAMES_A_LEVEL.fullmatch(terms[0])):
        return Cause(name_of(problem, sides[1]), tuple(map(unquoted, _VERSUS.split(sides[2]))))
    return Cause(name_of(problem, terms[0]))


def number_in(problem: Problem, text: str, what: str) -> float:
    """A number, or the name of an input that has one."""
    values = {given.name: given.central for given in problem.inputs}
    sign, name = (-1, text[1:].strip()) if text.startswith("-") and text[1:].strip() in values else (1, text)
    if text.endswith("%") and (share := as_number(text[:-1])) is not None:
        return share / 100
    if (value := values[name] if name in values else as_number(text)) is None:
        raise ProblemError(f"got {what}={text:.80}. Give a number, or an input that has a value.")
    return sign * value


def point_on(problem: Problem, column: Column, text: str, what: str) -> float:
    """A value of the column: a date for one of dates, and otherwise a number."""
    if column.kind != "date":
        return number_in(problem, text, what)
    if (days := as_days(unquoted(text))) is None:
        raise ProblemError(f"got {what}={text:.80}, and {column.name} holds dates. Write it as '2024-03-31'.")
    return days


def doses_of(problem: Problem, cause: Cause, column: Column) -> tuple[float, float] | None:
    """From and to. `x=a vs b` is the move from b to a."""
    if column.kind != "number" or len(cause.levels) != 2:
        return None
    return number_in(problem, cause.levels[1], cause.name), number_in(problem, cause.levels[0], cause.name)


def recoded(cause: Cause, column: Column) -> Column:
    """1 for the treated level and 0 for the one that it is compared with. Any other level becomes missing."""
    if not cause.levels or (column.kind == "number" and len(cause.levels) == 2):
        if column.kind in ("category", "text"):
            raise ProblemError(
                f"{cause.name} has {len(column.levels):,} levels. Say which two to compare, as in {cause.name}=A vs B."
            )
        return column
    if len(cause.levels) > 2 or len(set(cause.levels)) < len(cause.levels):
        raise ProblemError(f"got {listed(cause.levels)} for {cause.name}. Name two different levels.")
    treated, *control = (column.is_level(level) for level in cause.levels)
    values = np.where((treated == 1) | (control[0] == 1), treated, np.nan) if control else treated
    others = [level for at, level in enumerate(column.levels) if at != column.position(cause.levels[0])]
    other = cause.levels[1] if control else others[0] if len(others) == 1 else "anything else"
    return replace(column, kind="binary", values=values, levels=(other, cause.levels[0]), unit=None)


def variables_behind(problem: Problem, name: str) -> list[str]:
    """The graph's variables that a column, quantity or formula stands for."""
    model, table = structure(problem), table_of(problem)
    by_column = {table.find(variable): variable for variable in model.variables}
    if name not in model.variables:
        left = sides[1] if (sides := _NAMES_A_LEVEL.fullmatch(name)) else name
        words = [left] if table.find(unquoted(left)) or left in model.variables else sorted(words_in(name))
        found = (word if word in model.variables else by_column.get(table.find(unquoted(word)) or "") for word in words)
        return [behind for variable in found if variable for behind in variables_behind(problem, variable)]
    # A recoding that no arrow touches stands for what it recodes.
    is_a_recoding = model.has_a_mechanism(name) and not table.find(name)
    if is_a_recoding and not any(name in (link.source, link.target) for link in model.links):
        return [behind for parent in sorted(model.parents[name]) for behind in variables_behind(problem, parent)]
    return [name]


def in_the_table(problem: Problem) -> list[str]:
    """The variables that are measured: columns, and formulas over them."""
    model, table, found = structure(problem), table_of(problem), list[str]()
    for name, variable in model.variables.items():
        is_computed = name not in model.states and model.has_a_mechanism(name) and model.parents[name] <= set(found)
        if not getattr(variable, "hidden", False) and (table.find(name) or (is_computed and model.parents[name])):
            found.append(name)
    return found


def words_for(problem: Problem, name: str) -> str:
    variable = structure(problem).variables.get(name)
    return variable.label if variable and variable.label else name

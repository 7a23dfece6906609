"""A model may name a table's columns without listing them as variables."""

from causal_tools.data.columns import Column, as_number
from causal_tools.data.opening import table_of
from causal_tools.errors import ProblemError
from causal_tools.language.arrows import links_in
from causal_tools.language.formula import words_in
from causal_tools.memo import remembered
from causal_tools.network.completion import with_model
from causal_tools.network.spec import Chance, Quantity, State, Utility, Variable
from causal_tools.problem import Problem


@remembered
def with_columns_declared(problem: Problem) -> Problem:
    model, table = problem.model, table_of(problem)
    linked = [end for claim in model.arrows for link in links_in(claim.says) for end in (link.source, link.target)]
    linked += sorted({word for claim in model.assumptions for word in words_in(claim.says.partition("(")[2])})
    in_formulas = {
        word for variable in model.variables for text in _formulas(variable) if text for word in words_in(text)
    }
    taken = {variable.name for variable in model.variables} | {given.name for given in problem.inputs}
    columns = {
        name: column for name in (*linked, *sorted(in_formulas)) if name not in taken and (column := table.find(name))
    }
    spellings: dict[str, str] = {}
    for name in (*columns, *(variable.name for variable in model.variables if not any(_formulas(variable)))):
        # As two variables, each would have only some of the arrows.
        if (column := table.find(name)) and (other := spellings.setdefault(column, name)) != name:
            raise ProblemError(f"{name} and {other} are both the column {column}. Spell it one way in the model.")
    added = [
        _tested(name, table.sample(column)) if name in in_formulas else Quantity(name=name)
        for name, column in columns.items()
    ]
    return with_model(problem, variables=(*added, *model.variables)) if added else problem


def _formulas(variable: Variable) -> list[str | None]:
    if isinstance(variable, Quantity | Utility):
        return [text for case in variable.cases for text in (case.when, case.value)]
    return [getattr(variable, "holds_if", None)]


def _tested(name: str, column: Column) -> Variable:
    """A column of words gets its levels as states, so that a formula can test them."""
    if column.kind in ("binary", "category") and any(as_number(level) is None for level in column.levels):
        return Chance(name=name, states=tuple(State(name=level) for level in column.levels))
    return Quantity(name=name)

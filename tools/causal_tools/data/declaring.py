"""A model may name a table's columns without listing them as variables."""

from causal_tools.data.columns import as_number
from causal_tools.data.opening import table_of
from causal_tools.language.arrows import links_in
from causal_tools.language.formula import words_in
from causal_tools.memo import remembered
from causal_tools.network.completion import with_model
from causal_tools.network.spec import Chance, Quantity, State, Utility, Variable
from causal_tools.problem import Problem


@remembered
def with_columns_declared(problem: Problem) -> Problem:
    model, table = problem.model, table_of(problem)
    named = [end for claim in model.arrows for link in links_in(claim.says) for end in (link.source, link.target)]
    formulas = [
        text
        for v in model.variables
        if isinstance(v, Quantity | Utility)
        for case in v.cases
        for text in (case.when, case.value)
    ]
    formulas += [claim.says.partition("(")[2] for claim in model.assumptions]
    named += sorted({word for text in filter(None, formulas) for word in words_in(text)})
    taken = {variable.name for variable in model.variables} | {given.name for given in problem.inputs}
    columns = {name: column for name in named if name not in taken and (column := table.find(name))}
    added = [_variable(problem, name, column) for name, column in columns.items()]
    return with_model(problem, variables=(*added, *model.variables)) if added else problem


def _variable(problem: Problem, name: str, column: str) -> Variable:
    """A column of words gets its levels as states, so that a formula can test them."""
    summary = next(summary for summary in table_of(problem).summaries() if summary.name == column)
    are_words = summary.levels and any(as_number(level) is None for level in summary.levels)
    return (
        Chance(name=name, states=tuple(State(name=level) for level in summary.levels))
        if are_words
        else Quantity(name=name)
    )

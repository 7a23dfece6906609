"""Turn a problem's formulas into tables, in causal order."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from causal_tools.errors import Contradiction, ProblemError
from causal_tools.factors.algebra import BATCH, SAMPLE, Factor, combine, constant, with_axis
from causal_tools.factors.ordering import ranks_of
from causal_tools.factors.work import metered
from causal_tools.language.distributions import FAMILIES, Array, Draws, margin_of_error
from causal_tools.memo import remembered
from causal_tools.network.chances import chance_table
from causal_tools.network.guards import applying_rows, select, stacked, truth
from causal_tools.network.spec import Chance, Decision, Quantity, Utility
from causal_tools.network.structure import listed_states, state_values, structure_of
from causal_tools.network.tables import Tables
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY, Input

structure = remembered(structure_of)
_UNMOVED = constant(0)
_USUAL_DRAWS = Draws()


@remembered
def _usual_tables(problem: Problem) -> Tables:
    with metered(np.inf):  # Or a count of work would depend on whether these were already made.
        tables = tabulate(problem, {}, _USUAL_DRAWS)
    return replace(tables, ranks=ranks_of(list(tables.chances.values())))


def tables_for(problem: Problem, draws: Draws) -> Tables:
    """The tables at the problem's own inputs."""
    return _usual_tables(problem) if draws == _USUAL_DRAWS else tabulate(problem, {}, draws)


def sampling_error(problem: Problem, draws: Draws, estimate: Callable[[Tables], Array]) -> Array:
    """Half the width of an estimate's 95% interval, from repeating it on each block of draws alone."""
    try:
        blocks = [estimate(tabulate(problem, {}, replace(draws, blocks=(block,)))) for block in draws.blocks]
    except Contradiction:
        raise ProblemError("what is given is too rare among the draws to estimate from. Widen the condition.") from None
    return margin_of_error(estimate(tables_for(problem, draws)), np.array(blocks))


def tabulate(problem: Problem, batch: Mapping[str, Array], draws: Draws) -> Tables:
    """`batch` gives some inputs a value for each member of a batch. It must cover the missing ones."""
    varied = {given.name: given.central for given in problem.inputs if given.name in batch or given.distribution}
    tables = Tables(structure(problem), draws, np.ones(max(map(len, batch.values()), default=1), bool), varied)
    for given in problem.inputs:
        if given.name in batch:
            tables.numbers[given.name] = Factor((BATCH,), batch[given.name])
        elif spread := given.distribution:
            uniforms = tables.uniforms(given.name).table
            tables.numbers[given.name] = Factor(
                (SAMPLE,), FAMILIES[spread.family].quantile(uniforms, *spread.parameters)
            )
        elif (value := given.central) is not None:
            tables.numbers[given.name] = constant(value)
    usual = _usual_tables(problem) if batch and _is_certain(problem) else None
    moved = set(batch)  # Inputs and variables whose numbers or conditions differ from the usual ones.
    for name, variable in tables.structure.variables.items():
        if name in unquantified(problem):
            continue
        if usual and moved.isdisjoint(_named_by_each(problem)[name]):
            _copy(usual, tables, name)
            continue
        if isinstance(variable, Chance | Decision):
            _add_discrete(tables, variable)
        else:
            tables.numbers[name] = _numeric(tables, variable)
        if tables.structure.ids[name] in tables.allowed or BATCH in tables.numbers.get(name, _UNMOVED).scope:
            moved.add(name)
    return tables


@remembered
def stand_in(problem: Problem) -> Problem:
    """The problem with harmless values for the missing inputs of its tables and formulas, so that it has tables."""
    used = structure(problem).inputs_of_variables()
    filled = [Input(name=g.name, value=1e-3 if g.unit == PROBABILITY else 1) for g in problem.missing if g.name in used]
    return problem.with_inputs(*filled) if filled else problem


@remembered
def unquantified(problem: Problem) -> set[str]:
    """The quantities that have no formula, and all whose formulas rest on those. They have no tables."""
    model, found = structure(problem), set[str]()
    for name, variable in model.variables.items():
        is_bare = isinstance(variable, Quantity) and not variable.cases
        if is_bare or (not found.isdisjoint(model.parents[name]) and model.has_a_mechanism(name)):
            found.add(name)
    return found


def _is_certain(problem: Problem) -> bool:
    return (
        not any(given.is_missing or given.distribution for given in problem.inputs)
        and not _usual_tables(problem).is_sampled
    )


@remembered
def _named_by_each(problem: Problem) -> dict[str, set[str]]:
    model = structure(problem)
    return {name: model.inputs_of(variable) | model.parents[name] for name, variable in model.variables.items()}


def _copy(source: Tables, target: Tables, name: str) -> None:
    number = source.structure.ids[name]
    if name in source.numbers:
        target.numbers[name] = source.numbers[name]
    for theirs, ours in ((source.chances, target.chances), (source.allowed, target.allowed)):
        if number in theirs:
            ours[number] = theirs[number]


def _add_discrete(tables: Tables, variable: Chance | Decision) -> None:
    name, number = variable.name, tables.structure.ids[variable.name]
    arises = truth(tables, variable.only_if, name) if variable.only_if else None
    if arises is not None or isinstance(variable, Decision):
        tables.allowed[number] = _allowed(tables, variable, arises)
    if isinstance(variable, Chance) and variable.rows:
        tables.chances[number] = chance_table(tables, variable, arises)
    if values := state_values(variable):
        scope, stack = stacked([tables.evaluate(value, name) for value in values])
        tables.numbers[name] = _finite(tables, with_axis(scope, number, stack), name)


def _allowed(tables: Tables, variable: Chance | Decision, arises: Factor | None) -> Factor:
    conditions = [getattr(state, "only_if", None) for state in listed_states(variable)]
    masks = [truth(tables, condition, variable.name) if condition else constant(1) for condition in conditions]
    if arises is not None:
        masks = [*(combine(np.logical_and, mask, arises) for mask in masks), Factor(arises.scope, ~arises.table)]
    scope, stack = stacked(masks)
    is_stuck = stack.sum(axis=0) == 0
    tables.forbid(
        Factor(scope, np.asarray(is_stuck)),
        lambda cell: ProblemError(
            f"{variable.name}: no option is open{tables.where(cell)}. Add one, or give the decision an 'only_if'."
        ),
    )
    return with_axis(scope, tables.structure.ids[variable.name], stack + is_stuck)


def _numeric(tables: Tables, variable: Quantity | Utility) -> Factor:
    values = [tables.evaluate(case.value, variable.name, stream=variable.name) for case in variable.cases]
    if len(values) == 1 and variable.cases[0].when is None:
        return _finite(tables, values[0], variable.name)
    rows = applying_rows(tables, variable.name, [case.when for case in variable.cases])
    return _finite(tables, select(rows, *stacked(values)), variable.name)


def _finite(tables: Tables, values: Factor, name: str) -> Factor:
    is_finite = np.asarray(np.abs(values.table) < 1e150)  # Squares and sums of anything larger would overflow.
    if is_finite.all():
        return values
    tables.forbid(
        Factor(values.scope, ~is_finite),
        lambda cell: ProblemError(
            f"{name}: the value is undefined or too large{tables.where(cell)}. Look for a division by zero, the "
            "root or logarithm of a negative, or a distribution with impossible parameters."
        ),
    )
    return Factor(values.scope, np.where(is_finite, values.table, 0))

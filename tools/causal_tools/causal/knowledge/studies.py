"""Facts gathered into studies. Each is one joint distribution, observed or with some variables set by experiment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod

import numpy as np

from causal_tools.causal.knowledge.measures import Measure, cases_behind, informative, joint_of
from causal_tools.causal.knowledge.setup import Setup
from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import BATCH, CANDIDATE, SAMPLE, Factor, aligned, restrict
from causal_tools.graphs.mixed import members, union
from causal_tools.language.binding import Bound, Call, InState, parts
from causal_tools.language.distributions import Array
from causal_tools.memo import remembered
from causal_tools.network.facts import Statement, statement_in_words
from causal_tools.network.potentials import Potential, all_of, potentials_in, with_leaves
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY

MAX_CELLS = 4096


@dataclass(frozen=True)
class Known:
    """A statement that has a value."""

    statement: Statement
    value: Array
    is_a_row: bool = False  # It is from a table, and so holds even of a group that is empty.


@dataclass(frozen=True)
class Study:
    randomised: int  # The variables that were set, as a mask.
    variables: int
    joint: Factor  # Over the variables, then CANDIDATE for distributions that all fit the facts, then BATCH.
    facts: tuple[Known, ...]
    cases: float | None = None  # How many were counted.


def is_of_one_world(statement: Statement) -> bool:
    return not any(potential.settings for potential in potentials_in([statement.subject, *statement.given]))


def _variables(setup: Setup, statement: Statement) -> int:
    potentials = potentials_in([statement.subject, *statement.given])
    names = [part.variable for potential in potentials for part in setup.discrete_parts(potential)]
    return setup.graph.mask([*names, *dict(statement.settings)])


def table_rows(setup: Setup, variable: int) -> Iterator[Known]:
    """A table's entries, as facts."""
    table, names = setup.table(variable), setup.graph.names
    assert table is not None
    if SAMPLE in table.scope:
        table = Factor(tuple(a for a in table.scope if a != SAMPLE), table.table.mean(axis=table.scope.index(SAMPLE)))
    parents = list(members(setup.graph.parents[variable]))
    if prod(map(setup.size, parents)) > MAX_CELLS:
        raise TooLarge(f"{names[variable]} has over {MAX_CELLS:,} rows, too many to reconcile with the model's facts.")
    for *states, own in product(*(range(setup.size(p)) for p in parents), range(setup.size(variable) - 1)):
        given = tuple(InState(Potential(names[parent]), state) for parent, state in zip(parents, states, strict=True))
        value = restrict(table, {variable: own, **dict(zip(parents, states, strict=True))}).table
        statement = Statement("chance", InState(Potential(names[variable]), own), given, (), 0.0)
        yield Known(statement, np.atleast_1d(value), is_a_row=True)


def with_tables(setup: Setup, facts: Sequence[Known]) -> list[Known]:
    """Add the tables that are only seen rates, those of the variables that the facts speak of, and each `only_if`."""
    facts = [*facts, *_gates(setup)]
    wanted = setup.tabled & (~setup.mechanisms | observed_in(setup, [known.statement for known in facts]))
    return [*facts, *(row for variable in members(wanted) for row in table_rows(setup, variable))]


def observed_in(setup: Setup, statements: Iterable[Statement]) -> int:
    return union(_variables(setup, statement) for statement in statements if not statement.settings)


def _gates(setup: Setup) -> Iterator[Known]:
    """A variable with no table is still "n/a" exactly when its `only_if` fails."""
    model = setup.model
    for name in setup.graph.named(setup.graph.nodes & ~setup.tabled):
        if gate := getattr(model.variables[name], "only_if", None):
            arises = with_leaves(model.formulas[gate], lambda n: Potential(n) if n in model.variables else n)
            agrees = Call("==", (Call("not", (arises,)), InState(Potential(name), len(model.states[name]) - 1)))
            yield Known(Statement("chance", agrees, (), (), 1.0), np.ones(1))


def blocks_of(setup: Setup, statements: Sequence[Statement]) -> list[tuple[int, int, list[int]]]:
    """Split the statements into groups that share no variable: what was set, the variables, and their positions."""
    blocks: list[tuple[int, int, list[int], bool]] = []
    for at, statement in enumerate(statements):
        if not is_of_one_world(statement):
            continue
        randomised, variables = setup.graph.mask(dict(statement.settings)), _variables(setup, statement)
        positions, has_counts = [at], statement.kind == "count"
        joining = [b for b in blocks if b[0] == randomised and (b[1] & variables or (b[3] and has_counts))]
        for block in joining:
            blocks.remove(block)
            variables, positions, has_counts = variables | block[1], block[2] + positions, has_counts or block[3]
        blocks.append((randomised, variables, positions, has_counts))
    return [(randomised, variables, sorted(positions)) for randomised, variables, positions, _ in blocks]


@remembered
def _cells_of(problem: Problem) -> dict[tuple[Statement, tuple[int, ...]], tuple[Array, Array]]:
    """Where each statement holds, and where it applies. Stress tests and the search for gaps ask many times over."""
    return {}


def measure_of(setup: Setup, known: Known, scope: tuple[int, ...]) -> Measure:
    statement, shape = known.statement, [setup.size(variable) for variable in scope]

    def cells(formula: Bound) -> Array:
        factor = setup.factor(formula, lambda potential: setup.index[potential.variable])
        if not set(factor.scope) <= set(scope):
            raise TooLarge("a fact's own condition rests on an uncertain number. Write it with states.")
        return np.broadcast_to(aligned(factor, scope), shape).ravel()

    # Numbers may differ within a batch, but states are the same for as long as the problem lives.
    has_numbers = any(
        isinstance(part, str) for formula in (statement.subject, *statement.given) for part in parts(formula)
    )
    kept = {} if has_numbers else _cells_of(setup.problem)
    if (statement, scope) not in kept:
        arm = [InState(Potential(name), state) for name, state in statement.settings if isinstance(state, int)]
        among = cells(all_of([*statement.given, *arm]))
        kept[statement, scope] = cells(statement.subject) * among, among
    top, among = kept[statement, scope]
    return Measure(
        top=top,
        bottom=None if statement.kind == "count" else among,
        value=known.value,
        describe=partial(statement_in_words, setup.model, statement),
        unit=PROBABILITY if statement.kind == "chance" else None,
        may_be_empty=known.is_a_row,
    )


def _scope(setup: Setup, variables: int) -> tuple[tuple[int, ...], int]:
    scope = tuple(members(variables))
    if (cells := prod(map(setup.size, scope))) > MAX_CELLS:
        raise TooLarge(
            f"the facts tie together {cells:,} combinations of states; the limit is {MAX_CELLS:,}. Use tables."
        )
    return scope, cells


def redundant(setup: Setup, facts: Sequence[Known]) -> set[Statement]:
    """The facts that only repeat what others say. Raises Contradiction if some cannot hold together."""
    repeats: set[Statement] = set()
    for _, variables, positions in blocks_of(setup, [known.statement for known in facts]):
        scope, cells = _scope(setup, variables)
        kept = informative([measure_of(setup, facts[at], scope) for at in positions], cells)
        repeats |= {facts[at].statement for at in positions} - {facts[positions[at]].statement for at in kept}
    return repeats


def studies_of(setup: Setup, facts: Sequence[Known], open_statements: Sequence[Statement] = ()) -> list[Study]:
    """Members of the batch whose numbers cannot hold together are marked improper.

    Statements with no value add no constraint, and only widen the studies to their variables.
    """
    studies = []
    for randomised, variables, positions in blocks_of(setup, [*(k.statement for k in facts), *open_statements]):
        scope, cells = _scope(setup, variables)
        own = tuple({facts[at].statement: facts[at] for at in positions if at < len(facts)}.values())
        measures = [measure_of(setup, known, scope) for known in own]
        joint, is_proper = joint_of(measures, cells)
        setup.tables.valid &= is_proper
        shape = (*map(setup.size, scope), *joint.shape[1:])
        factor = Factor((*scope, CANDIDATE, BATCH), joint.reshape(shape))
        factor = restrict(factor, {BATCH: 0}) if joint.shape[-1] == 1 else factor
        studies.append(Study(randomised, variables, factor, own, cases_behind(measures, joint)))
    return studies


def resampled(study: Study, draws: int, rng: np.random.Generator) -> Study:
    """What the counts might have been, as a batch: the posterior of the cells' chances, from Jeffreys' prior."""
    if study.cases is None:
        return study
    scope, table = restrict(study.joint, {CANDIDATE: 0})
    # In a large table, half a case for every cell would outweigh the counts.
    weights = rng.gamma((table * study.cases + min(0.5, 16 / table.size))[..., np.newaxis], size=(*table.shape, draws))
    return replace(study, joint=Factor((*scope, BATCH), weights / weights.sum(axis=tuple(range(table.ndim)))))


def stated_cells(setup: Setup, study: Study) -> Iterator[tuple[int, int, Mapping[int, int], Array]]:
    """Each fact that is one state's chance given other states: variable, state, the others, and the value."""
    for known in study.facts:
        subject, given = known.statement.subject, known.statement.given
        if (
            known.statement.kind == "chance"
            and isinstance(subject, InState)
            and all(isinstance(t, InState) for t in given)
        ):
            others = {setup.index[test.variable]: test.state for test in given if isinstance(test, InState)}
            others |= {setup.index[name]: s for name, s in known.statement.settings if isinstance(s, int)}
            yield setup.index[subject.variable], subject.state, others, known.value

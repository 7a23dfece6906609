"""Bounds by linear programming over response types (Balke and Pearl 1994).

A type says what each variable would be under each state of its parents. Only the variables whose tables are not enough
get types. If every two of those share a hidden cause, the bounds are sharp. If not, the program cannot make the others
wholly independent, and its bounds are valid but may be wide.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from causal_tools.causal.bounds.evidence import Requirement, has_ranges, noise_of
from causal_tools.causal.bounds.programs import Constraint
from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.knowledge.setup import relabelled
from causal_tools.causal.points import NotIdentified, View, asked_about, is_certain, joint_of, settled, weights_of
from causal_tools.causal.worlds import Group, Worlds, worlds_given
from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import CANDIDATE, Factor, aligned
from causal_tools.factors.elimination import marginal
from causal_tools.graphs.mixed import members, step, union
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Average, Potential

MAX_TYPES = 20_000
_MOST_ENTRIES = 1_000_000
_MOST_ROWS = 1000
TYPE = CANDIDATE  # Free, since only settled factors enter a program.


@dataclass(frozen=True)
class Program:
    top: Array
    bottom: Array
    constraints: tuple[Constraint, ...]
    is_sharp: bool
    districts: tuple[int, ...] = ()  # The sets of variables that have types.


@dataclass(frozen=True)
class _Form:
    """An average as the factors that are known, and the groups of nodes that are left to the types."""

    worlds: Worlds
    sums: list[tuple[list[Factor], list[Group]]]  # One for each summand, and last the condition's own.


def _form(knowledge: Knowledge, view: View, average: Average, typed: int = 0) -> _Form:
    worlds = worlds_given(knowledge.setup, view.graph, average.given)
    summands = [worlds.factor(summand) for summand in average.summands]
    observed, events = worlds.bearing_on({axis for summand in summands for axis in summand.scope})
    sums = []
    for asked in [*([summand] for summand in summands), []]:
        known, unknown = [*asked, *events], []
        for group in worlds.groups([*observed, *(axis for factor in known for axis in factor.scope)]):
            weights = None if group.variables & typed else _settled_weights(knowledge, view, worlds, group)
            if weights is None:
                unknown.append(group)
            known += weights or ()
        sums.append((known, unknown))
    return _Form(worlds, sums)


def _settled_weights(knowledge: Knowledge, view: View, worlds: Worlds, group: Group) -> list[Factor] | None:
    if has_ranges(knowledge) and group.variables & ~view.mechanisms:
        return None
    try:
        weights = [settled(factor) for factor in weights_of(knowledge, view, worlds, group)]
    except NotIdentified:
        return None
    return (
        None if any(factor is None or np.isnan(factor.table).any() for factor in weights) else [*filter(None, weights)]
    )


def program_for(knowledge: Knowledge, view: View, average: Average, requirements: Sequence[Requirement]) -> Program:
    """Raises TooLarge past MAX_TYPES."""
    graph, setup = view.graph, knowledge.setup
    usable = [r for r in requirements if not asked_about(setup, r.average.potentials) & ~graph.nodes]
    needed = [requirement for requirement in usable if not requirement.is_observation]
    while True:
        forms = [_form(knowledge, view, one) for one in (average, *(requirement.average for requirement in needed))]
        typed = union(group.variables for form in forms for _, groups in form.sums for group in groups)
        districts = [district for district in graph.districts() if district & typed]
        responses = _responses(knowledge, view, districts)
        laws = [_law(knowledge, view, district) for district in districts]
        # Where the districts' own laws are known in full, the observations can add nothing to them.
        if len(needed) == len(usable) or not any(np.isnan(law.table).any() for law in laws):
            break
        needed = usable
    # A fact binds the types only if it is written in them, and not in the numbers that it gave itself.
    forms[1:] = [_form(knowledge, view, requirement.average, union(districts)) for requirement in needed]
    count = prod(_count(knowledge, view, district) for district in districts)
    (top, bottom), *others = (_vectors(form, responses, count) for form in forms)
    constraints = [
        Constraint(above[np.newaxis], below[np.newaxis], np.array([r.low]), np.array([r.high]), r.noise, r.assumption)
        for r, (above, below) in zip(needed, others, strict=True)
    ]
    constraints += _law_constraints(knowledge, view, districts, laws)
    # The types are joined in any way at all, as only a cause common to all of them could join them.
    is_sharp = len(usable) == len(requirements) and all(
        not union(districts) & ~graph.siblings[variable] & ~(1 << variable) for variable in members(union(districts))
    )
    return Program(top, bottom, tuple(constraints), is_sharp, tuple(districts))


def _rule(knowledge: Knowledge, view: View, variable: int) -> Factor | None:
    table = knowledge.setup.table(variable) if view.mechanisms >> variable & 1 else None
    return table if table and is_certain(table) else None


def _types_of(knowledge: Knowledge, view: View, variable: int) -> int:
    if _rule(knowledge, view, variable):
        return 1
    cases = prod(map(knowledge.setup.size, members(view.graph.parents[variable])))
    return int(knowledge.setup.size(variable) ** min(cases, 64))


def _count(knowledge: Knowledge, view: View, district: int) -> int:
    return prod(_types_of(knowledge, view, variable) for variable in members(district))


def _responses(knowledge: Knowledge, view: View, districts: Sequence[int]) -> dict[int, Factor]:
    """For each variable, 1 where a type gives it a state, over its parents, itself and the districts' joint type."""
    variables = [variable for district in districts for variable in members(district)]
    counts = [_types_of(knowledge, view, variable) for variable in variables]
    if prod(counts) > MAX_TYPES:
        raise TooLarge(f"exact bounds need over {MAX_TYPES:,} response types.")
    responses = {}
    for at, variable in enumerate(variables):
        own = np.arange(prod(counts)) // prod(counts[at + 1 :]) % counts[at]
        parents, size = tuple(members(view.graph.parents[variable])), knowledge.setup.size(variable)
        shape = tuple(map(knowledge.setup.size, parents))
        if rule := _rule(knowledge, view, variable):
            responses[variable] = rule
            continue
        states = own // size ** np.arange(prod(shape))[:, np.newaxis] % size
        table = states[:, np.newaxis] == np.arange(size)[:, np.newaxis]
        responses[variable] = Factor((*parents, variable, TYPE), table.reshape(*shape, size, -1).astype(float))
    return responses


def _vectors(form: _Form, responses: dict[int, Factor], count: int) -> tuple[Array, Array]:
    """The weighted sum, and the chance of the condition, within each type."""
    worlds, sums = form.worlds, []
    for known, groups in form.sums:
        nodes = [node for group in groups for node in group.nodes]
        typed = [relabelled(responses[worlds.nodes[node].variable], dict(worlds.refs_of(node))) for node in nodes]
        sums.append(np.broadcast_to(marginal([*known, *typed]).table, count))
    return np.sum(sums[:-1], axis=0), sums[-1]


def _law(knowledge: Knowledge, view: View, district: int) -> Factor:
    """The chances of the district's states when its parents are set, and NaN where those are not known."""
    setup, graph = knowledge.setup, view.graph
    inside, outside = list(members(district)), list(members(step(graph.parents, district) & ~district))
    table = np.full([setup.size(variable) for variable in (*outside, *inside)], np.nan)
    for states in () if has_ranges(knowledge) else product(*(range(setup.size(variable)) for variable in outside)):
        settings = {graph.names[variable]: state for variable, state in zip(outside, states, strict=True)}
        if joint := joint_of(knowledge, [Potential(graph.names[variable], settings) for variable in inside]):
            table[states] = joint.table
    return relabelled(Factor(tuple(range(table.ndim)), table), dict(enumerate([*outside, *inside])))


def _law_constraints(
    knowledge: Knowledge, view: View, districts: Sequence[int], laws: Sequence[Factor]
) -> Iterator[Constraint]:
    """Each district keeps its law whatever the types of the others, which is as much of independence as is linear."""
    from scipy import sparse

    counts = [_count(knowledge, view, district) for district in districts]
    for at, (district, law) in enumerate(zip(districts, laws, strict=True)):
        scope, is_known = (*law.scope, TYPE), ~np.isnan(law.table.ravel())
        own = marginal([*_responses(knowledge, view, [district]).values()], scope)
        rows = np.broadcast_to(aligned(own, scope), (*law.table.shape, counts[at])).reshape(-1, counts[at])[is_known]
        others = [prod(counts[:at]), prod(counts[at + 1 :])]
        is_small = len(rows) * prod(others) <= _MOST_ROWS and len(rows) * prod(counts) <= _MOST_ENTRIES
        before, after = (sparse.eye_array(count) if is_small else np.ones((1, count)) for count in others)
        top, bottom = (sparse.kron(sparse.kron(before, part), after) for part in (rows, np.ones_like(rows)))
        values = np.tile(np.repeat(law.table.ravel()[is_known], after.shape[0]), before.shape[0])
        if len(values):
            yield Constraint(top, bottom, values, values, noise_of(knowledge))

"""Outer bounds for a model of any size: each world's own chances are kept, and the worlds may be coupled in any way.

For one cause and one outcome these are the bounds of Manski, and of Tian and Pearl.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import prod

import numpy as np

from causal_tools.causal.bounds.evidence import Requirement, has_ranges, noise_of
from causal_tools.causal.bounds.programs import Constraint
from causal_tools.causal.bounds.response_types import Program
from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.points import joint_of
from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import BATCH, SAMPLE, Factor, aligned
from causal_tools.graphs.mixed import members, step
from causal_tools.language.binding import Bound, InState
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Average, Potential, all_of, potentials_in

MAX_CASES = 16_384
_MOST_CASES_WITH_STRATA = 1024


def margins_program(knowledge: Knowledge, average: Average, requirements: Sequence[Requirement]) -> Program:
    setup, graph = knowledge.setup, knowledge.setup.graph
    set_ = graph.mask(name for potential in average.potentials for name in potential.settings)
    moved = graph.descendants(set_)
    # What no setting can change is the same in every world, so it only picks out a population.
    fixed = [t for t in average.given if isinstance(t, InState) and not moved >> setup.index[_name(t.variable)] & 1]
    given = [test for test in average.given if test not in fixed]
    assumed = [requirement for requirement in requirements if requirement.assumption]
    potentials = _potentials(knowledge, [*average.summands, *given, *(r.average.summands[0] for r in assumed)])
    strata = _strata(knowledge, potentials, moved | graph.mask(_name(test.variable) for test in fixed))
    worlds, potentials = list(_worlds(potentials)), [*potentials, *strata]
    shape = [setup.size(setup.index[potential.variable]) for potential in potentials]
    if prod(shape) > MAX_CASES:
        raise TooLarge(f"bounds on this question need over {MAX_CASES:,} joint cases. Give fewer conditions.")
    states = dict(zip(potentials, np.indices(shape).reshape(len(shape), -1), strict=True))
    is_possible = _consistent(states)

    def values(formula: Bound) -> Array:
        factor = setup.factor(formula, potentials.index)
        if not {SAMPLE, BATCH}.isdisjoint(factor.scope):
            raise TooLarge("bounds cannot be found on a formula with random draws. Ask about the states behind it.")
        return np.asarray(np.broadcast_to(aligned(factor, tuple(range(len(shape)))), shape).ravel()[is_possible])

    every = np.ones((1, is_possible.sum()))
    constraints = [
        Constraint(values(r.average.summands[0])[np.newaxis], every, np.zeros(1), np.zeros(1), 0, r.assumption)
        for r in assumed
    ]
    for world in () if has_ranges(knowledge) else worlds:
        for some in [[*world, *strata], world] if strata else [world]:
            with suppress(TooLarge):
                if joint := joint_of(knowledge, some, fixed):
                    constraints += _keeps(joint, [states[one][is_possible] for one in some], noise_of(knowledge))
                    if not np.isnan(joint.table).any():
                        break
    condition = values(all_of(given))
    return Program(condition * sum(map(values, average.summands)), condition, tuple(constraints), is_sharp=False)


def _name(leaf: str) -> str:
    return leaf.variable if isinstance(leaf, Potential) else leaf


def _potentials(knowledge: Knowledge, formulas: Sequence[Bound]) -> list[Potential]:
    """Those that are named, and as they really are, the variables that are set and those that are looked at."""
    named = [part for potential in potentials_in(formulas) for part in knowledge.setup.discrete_parts(potential)]
    actual = [Potential(name) for potential in named for name in (potential.variable, *potential.settings)]
    return list(dict.fromkeys([*named, *actual]))


def _strata(knowledge: Knowledge, potentials: Sequence[Potential], excluded: int) -> list[Potential]:
    """The outcomes' causes that are the same in every world. Coupling the worlds within each narrows the bounds."""
    setup, graph = knowledge.setup, knowledge.setup.graph
    outcomes = graph.mask(potential.variable for potential in potentials if potential.settings)
    known = (knowledge.variables | setup.mechanisms) & ~setup.bare & ~graph.mask(p.variable for p in potentials)
    strata, cases = [], prod(setup.size(setup.index[potential.variable]) for potential in potentials)
    for variable in members(step(graph.parents, outcomes) & known & ~excluded):
        if (cases := cases * setup.size(variable)) <= _MOST_CASES_WITH_STRATA:
            strata.append(Potential(graph.names[variable]))
    return strata


def _consistent(states: dict[Potential, np.ndarray]) -> np.ndarray:
    """Where what is set is what happened anyway, the world is the real one."""
    is_possible = np.ones(len(next(iter(states.values()))), bool)
    for potential, own in states.items():
        if all(isinstance(setting, int) for setting in potential.settings.values()):
            is_real = np.all([states[Potential(name)] == to for name, to in potential.settings.items()], axis=0)
            is_possible &= ~is_real | (own == states[Potential(potential.variable)])
    return is_possible


def _worlds(potentials: Sequence[Potential]) -> Iterator[list[Potential]]:
    """The sets whose joint chances may be known: each world, alone and with each real variable that is set in it."""
    by_world: dict[str, list[Potential]] = {}
    for potential in potentials:
        by_world.setdefault(str(potential.settings), []).append(potential)
    for world in by_world.values():
        yield world
        yield from ([*world, Potential(name)] for name in world[0].settings)
        for size in (1, 2) if 1 < len(world) <= 6 else ():
            yield from (list(some) for some in combinations(world, size) if size < len(world))


def _keeps(joint: Factor, states: Sequence[np.ndarray], noise: float) -> list[Constraint]:
    from scipy import sparse

    cells, chances = np.ravel_multi_index(states, joint.table.shape), joint.table.ravel()
    known = np.flatnonzero(~np.isnan(chances))
    if len(known) * len(cells) > 4_000_000:
        raise TooLarge("the margin has too many cells.")
    top = sparse.csr_array((np.ones(len(cells)), (cells, np.arange(len(cells)))), (len(chances), len(cells)))[known]
    return [Constraint(top, np.ones(top.shape), chances[known], chances[known], noise)] * bool(len(known))

"""Influence diagrams whose decisions forget, solved by improving one policy at a time.

Method and the test for solubility: Lauritzen and Nilsson (2001), Representing and Solving Decision Problems with
Limited Information.
"""

from collections.abc import Mapping, Sequence
from math import log, prod

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import (
    BATCH,
    CANDIDATE,
    Factor,
    add,
    aligned,
    by_batch,
    combine,
    constant,
    require_room,
    sizes_of,
)
from causal_tools.factors.diagram import Diagram, Solution, Stage, merit_of, policy, solve_with_recall
from causal_tools.factors.elimination import marginal
from causal_tools.language.distributions import Array

MAX_ENUMERATED = 4096
RESTARTS = 32
MAX_ROUNDS = 30


def solve_diagram(diagram: Diagram) -> Solution:
    if diagram.has_recall:
        return solve_with_recall(diagram)
    sizes = sizes_of([*diagram.chances.values(), *(stage.open for stage in diagram.stages)])
    if order := _soluble_order(diagram):
        value, merits = _improve(diagram, order, {stage.variable: _even(stage) for stage in order})
        return Solution(value, merits, ceiling=value)

    # The decision with the most policies needs no search: it goes first, and answers each candidate of the others.
    order = sorted(diagram.stages, key=lambda stage: -_log_policy_count(stage, sizes))
    is_exhaustive = sum(_log_policy_count(stage, sizes) for stage in order[1:]) <= log(MAX_ENUMERATED + 0.5)
    value, merits = _improve(diagram, order, _candidates(order[1:], sizes, is_exhaustive))
    return Solution(value, merits, ceiling=value if is_exhaustive else _ceiling(diagram))


def _ceiling(diagram: Diagram) -> Array | None:
    """Remembering everything can only help."""
    try:
        return solve_with_recall(diagram.with_recall()).value
    except TooLarge:
        return None


def _log_policy_count(stage: Stage, sizes: Mapping[int, int]) -> float:
    situations = prod(sizes[seen] for seen in stage.sees)
    require_room(situations * sizes[stage.variable], len(stage.sees) + 1)
    return situations * log(sizes[stage.variable])


def _even(stage: Stage) -> Factor:
    scope, is_open = stage.open
    return Factor(scope, is_open / is_open.sum(axis=scope.index(stage.variable), keepdims=True))


def _candidates(stages: Sequence[Stage], sizes: Mapping[int, int], is_exhaustive: bool) -> dict[int, Factor]:
    """Every combination of the stages' policies, or a seeded sample of them."""
    shapes = [[sizes[seen] for seen in sorted(stage.sees)] for stage in stages]
    count = (
        prod(sizes[s.variable] ** prod(shape) for s, shape in zip(stages, shapes, strict=True))
        if is_exhaustive
        else RESTARTS
    )
    digits, rng = np.arange(count), np.random.default_rng(0)
    policies = {}
    for stage, shape in zip(stages, shapes, strict=True):
        options = sizes[stage.variable]
        require_room(prod(shape) * options * count, len(shape) + 2)
        picks = rng.integers(options, size=(prod(shape), count))
        if is_exhaustive:
            for situation in range(len(picks)):
                digits, picks[situation] = np.divmod(digits, options)
        picked = Factor((*sorted(stage.sees), CANDIDATE), picks.reshape(*shape, count))
        wanted = combine(np.equal, picked, Factor((stage.variable,), np.arange(options)))
        policies[stage.variable] = policy(merit_of(wanted, stage), stage.variable)
    return policies


def _improve(diagram: Diagram, order: Sequence[Stage], start: Mapping[int, Factor]) -> tuple[Array, dict[int, Factor]]:
    """Give each decision its best reply to the others until none gains, and return the best candidate."""
    probabilities, policies, merits = diagram.probabilities(), dict(start), {}
    value = constant(-np.inf)
    for _ in range(MAX_ROUNDS):
        for stage in order:
            others = [*probabilities, *(table for other, table in policies.items() if other != stage.variable)]
            merits[stage.variable] = merit_of(_expected(diagram, others, {*stage.sees, stage.variable}), stage)
            policies[stage.variable] = policy(merits[stage.variable], stage.variable)
        previous, value = value, _expected(diagram, [*probabilities, *policies.values()], set())
        if not combine(lambda new, old: new - 1e-12 * np.abs(new) > old, value, previous).table.any():
            break
    mass = by_batch(marginal([*probabilities, *map(_even, order)]))[0]
    winner = by_batch(value).argmax(axis=0)
    return by_batch(value).max(axis=0) / mass, {decision: _of(winner, merit) for decision, merit in merits.items()}


def _expected(diagram: Diagram, weights: Sequence[Factor], keep: set[int]) -> Factor:
    return add([marginal([*weights, utility], keep) for utility in diagram.utilities or [constant(0)]])


def _of(winner: Array, merit: Factor) -> Factor:
    if CANDIDATE not in merit.scope:
        return merit
    others = tuple(variable for variable in merit.scope if variable < CANDIDATE)
    table = aligned(merit, (*others, CANDIDATE, BATCH))
    table = np.take_along_axis(table, winner.astype(int).reshape(*[1] * (len(others) + 1), -1), axis=-2)[..., 0, :]
    return Factor((*others, BATCH), table) if table.shape[-1] > 1 else Factor(others, table[..., 0])


def _soluble_order(diagram: Diagram) -> list[Stage] | None:
    """An order in which each decision's best policy does not depend on those still to come, if there is one."""
    import networkx as nx  # Slow to import, and few diagrams forget.

    graph: nx.DiGraph[object] = nx.DiGraph()
    payoffs = {("payoff", at): factor for at, factor in enumerate(diagram.utilities)}
    known = {("known", at): factor for at, factor in enumerate(diagram.evidence)}
    for child, factor in [*diagram.chances.items(), *payoffs.items(), *known.items()]:
        graph.add_node(child)
        graph.add_edges_from((parent, child) for parent in factor.scope if parent not in (child, BATCH))
    for stage in diagram.stages:
        graph.add_edges_from((parent, stage.variable) for parent in [*stage.sees, ("policy", stage.variable)])

    def stands_alone(stage: Stage, remaining: list[Stage]) -> bool:
        others: set[object] = {("policy", other.variable) for other in remaining if other is not stage}
        affected: set[object] = nx.descendants(graph, stage.variable) & payoffs.keys()
        return not (others and affected) or nx.is_d_separator(
            graph, others, affected, {*stage.sees, stage.variable, *known}
        )

    order: list[Stage] = []
    remaining = list(reversed(diagram.stages))
    while remaining:
        ready = next((stage for stage in remaining if stands_alone(stage, remaining)), None)
        if ready is None:
            return None
        order.append(ready)
        remaining = [stage for stage in remaining if stage is not ready]
    return order

"""Point answers: find a view of the graph in which the question is identified and the known numbers settle it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from causal_tools.causal.knowledge.fitting import POINTS
from causal_tools.causal.knowledge.known import Knowledge, agree
from causal_tools.causal.knowledge.setup import Ref, Setup, relabelled
from causal_tools.causal.worlds import Group, Worlds, worlds_given
from causal_tools.factors.algebra import (
    BATCH,
    CANDIDATE,
    SAMPLE,
    Factor,
    add,
    combine,
    constant,
    marginalised,
    restrict,
    sizes_of,
)
from causal_tools.factors.elimination import marginal
from causal_tools.graphs.adjustment import smallest_adjustment_set
from causal_tools.graphs.c_factors import Hedge, c_factor
from causal_tools.graphs.estimand import Estimand, Product, Sum, Term
from causal_tools.graphs.mixed import MixedGraph, members
from causal_tools.language.binding import Bound
from causal_tools.language.distributions import Array
from causal_tools.network.potentials import Average, Potential, potentials_in, variables_in

_MOST_TO_COMBINE = 6


class NotIdentified(Exception):
    """The question needs something that no study's distribution can fix in this view."""


@dataclass(frozen=True)
class View:
    """The graph with some variables left unmeasured or some arrows added. What holds in it holds in the model."""

    graph: MixedGraph
    regimes: tuple[int, ...]  # Where to look for each factor, in order.
    mechanisms: int = 0  # The variables whose own tables are used.
    terms: dict[tuple[int, Term], None] = field(default_factory=dict, compare=False)  # Those used so far.


@dataclass(frozen=True)
class Point:
    value: Factor  # Over BATCH, if anything.
    view: View


def asked_about(setup: Setup, potentials: Iterable[Potential]) -> int:
    """The graph's variables that these look at or set."""
    parts = [part for potential in potentials for part in setup.discrete_parts(potential)]
    return setup.graph.mask(variables_in(parts))


def whole_view(knowledge: Knowledge, asked: int) -> View:
    """All that the question, the facts or a table speaks of. Averages alone do not make a quantity measured."""
    setup = knowledge.setup
    kept = asked | knowledge.variables & ~setup.bare | setup.mechanisms
    for variable in members(setup.mechanisms):
        kept |= setup.graph.parents[variable]
    graph = setup.graph if kept == setup.graph.nodes else setup.graph.projected(kept)
    return View(graph, tuple(knowledge.regimes), setup.mechanisms)


def extras(setup: Setup, asked: int, among: int, set_: int) -> list[int]:
    """Sets of further variables to bring in, the smallest first."""
    pool = among & ~asked & ~setup.bare
    if pool.bit_count() <= _MOST_TO_COMBINE:
        singles = [1 << variable for variable in members(pool)]
        return [sum(some) for size in range(len(singles) + 1) for some in combinations(singles, size)]
    outcomes = asked & ~set_
    adjusting = smallest_adjustment_set(setup.graph, set_, outcomes, pool) if set_ and outcomes else None
    return list(dict.fromkeys([0, adjusting or 0, pool]))


def views_of(knowledge: Knowledge, potentials: Sequence[Potential], among: int | None = None) -> Iterator[View]:
    """The fewest variables first, as a view needs only the numbers of the variables that it keeps."""
    setup = knowledge.setup
    asked = asked_about(setup, potentials)
    if knowledge.studies or among is not None:
        relevant = setup.graph.ancestors(asked)
        for regime in knowledge.regimes:
            relevant |= regime
        set_ = setup.graph.mask(name for potential in potentials for name in potential.settings)
        for extra in extras(setup, asked, relevant & (knowledge.variables if among is None else among), set_):
            graph = setup.graph.projected(asked | extra)
            regimes = [regime for regime in knowledge.regimes if not regime & ~graph.nodes]
            # Counts never fit a missing arrow exactly. With every arrow drawn, they are used as they stand.
            for version in dict.fromkeys([with_every_arrow(graph), graph]):
                for first in range(len(regimes)):
                    yield View(version, (*regimes[first:], *regimes[:first]))
    yield whole_view(knowledge, asked)


def with_every_arrow(graph: MixedGraph) -> MixedGraph:
    parents = list(graph.parents)
    for variable in members(graph.nodes):
        parents[variable] |= graph.nodes & ((1 << variable) - 1) & ~graph.siblings[variable]
    return replace(graph, parents=tuple(parents))


def point_of(knowledge: Knowledge, average: Average) -> Point | None:
    """In a batch, a small view may settle only the members with extreme numbers, so later views fill in the rest."""
    found = None
    for view in views_of(knowledge, average.potentials):
        try:
            value = settled(mean_in(knowledge, view, average))
        except NotIdentified:
            continue
        if value is None:
            continue
        if found:
            value = combine(lambda old, new: np.where(np.isnan(old), new, old), found.value, value)
        found = Point(value, view)
        if not (np.isnan(value.table) & knowledge.setup.tables.valid).any():
            break
    return found


def settled(factor: Factor) -> Factor | None:
    """The factor, if the facts fix it. Members of a batch for which they do not are NaN."""
    is_fixed = agree(factor)
    if not is_fixed.table.any():
        return None
    return Factor(is_fixed.scope, np.where(is_fixed.table, restrict(factor, {CANDIDATE: 0}).table, np.nan))


def joint_of(knowledge: Knowledge, potentials: Sequence[Potential], given: Sequence[Bound] = ()) -> Factor | None:
    """Their joint chances, with an axis for each in order, and NaN where the facts do not fix one."""
    best = None
    for view in views_of(knowledge, [*potentials, *potentials_in(given)]):
        worlds = worlds_given(knowledge.setup, view.graph, given)
        refs = [worlds.seen(worlds.node(potential)) for potential in potentials]
        spare = len(worlds.nodes)  # Axes past the nodes' own copy them, as two potentials may be one node.
        sizes = [knowledge.setup.size(knowledge.setup.index[potential.variable]) for potential in potentials]
        copies = [
            relabelled(Factor((0, 1), np.eye(size)), {0: ref, 1: spare + at})
            for at, (ref, size) in enumerate(zip(refs, sizes, strict=True))
        ]
        try:
            joint = settled(_conditional(knowledge, view, worlds, copies, range(spare, spare + len(refs))))
        except NotIdentified:
            continue
        if joint is not None and (best is None or np.isnan(joint.table).sum() < np.isnan(best.table).sum()):
            best = relabelled(joint, {spare + at: at for at in range(len(refs))})
            if not np.isnan(best.table).any():
                break
    return best


def mean_in(knowledge: Knowledge, view: View, average: Average) -> Factor:
    """The average under each distribution that fits the facts. Raises NotIdentified."""
    worlds = worlds_given(knowledge.setup, view.graph, average.given)
    summands = [worlds.factor(summand) for summand in average.summands]
    parts = [_conditional(knowledge, view, worlds, [summand]) for summand in summands]
    if knowledge.setup.bare and asked_about(knowledge.setup, average.potentials) & knowledge.setup.bare:
        return _without_noise(add(parts), add([_largest(summand) for summand in summands]))
    size = add([Factor(part.scope, np.abs(part.table)) for part in parts])
    # What is left of terms that cancel must not pass for an effect.
    return combine(lambda total, size: np.where(np.abs(total) < 1e-11 * size, 0, total), add(parts), size)


def _largest(factor: Factor) -> Factor:
    others = tuple(at for at, axis in enumerate(factor.scope) if axis != BATCH)
    return Factor((BATCH,) * (BATCH in factor.scope), np.asarray(np.abs(factor.table).max(axis=others)))


def _without_noise(mean: Factor, scale: Factor) -> Factor:
    """An average of stand-in values is a small difference of large numbers, so its last digits mean nothing."""

    def cleaned(own: Array, first: Array, scale: Array) -> Array:
        steps = 10.0 ** (13 - np.ceil(np.log10(np.maximum(scale, 1e-100))))
        return np.asarray(np.round(np.where(np.abs(own - first) < 1e-12 * scale, first, own) * steps) / steps + 0.0)

    return combine(cleaned, mean, restrict(mean, {CANDIDATE: 0}), scale)


def _conditional(
    knowledge: Knowledge, view: View, worlds: Worlds, asked: list[Factor], keep: Iterable[int] = ()
) -> Factor:
    axes = {axis for factor in asked for axis in factor.scope}
    observed, events = worlds.bearing_on(axes)
    groups = worlds.groups([*axes, *observed, *(axis for event in events for axis in event.scope)])
    weights = [*events, *(factor for group in groups for factor in weights_of(knowledge, view, worlds, group))]
    if SAMPLE in sizes_of([*weights, *asked]):
        weights.append(knowledge.setup.tables.chances[SAMPLE])
    top = marginal([*weights, *asked], tuple(keep))
    if not (observed or events):
        return top
    return combine(lambda top, mass: top / np.where(mass > 0, mass, np.nan), top, marginal(weights))


def is_certain(table: Factor) -> bool:
    return bool(((table.table == 0) | (table.table == 1)).all())


def weights_of(knowledge: Knowledge, view: View, worlds: Worlds, group: Group) -> list[Factor]:
    """The chance of the group's nodes, given their causes."""
    if not group.variables & ~view.mechanisms:
        tables = {variable: knowledge.setup.table(variable) or constant(1) for variable in members(group.variables)}
        # A table says how often, and not which cases: it cannot be used twice unless it leaves nothing to chance.
        if len(group.nodes) > len(tables) and not all(map(is_certain, tables.values())):
            raise NotIdentified
        return [relabelled(tables[worlds.nodes[node].variable], dict(worlds.refs_of(node))) for node in group.nodes]
    if (refs := worlds.assignment(group)) is None:
        raise NotIdentified
    best = None
    for factor, terms in _by_each_regime(knowledge, view, worlds, group, refs):
        is_settled = agree(factor).table.all()
        best = (factor, terms) if is_settled or best is None else best
        if is_settled:
            break
    if best is None:
        raise NotIdentified
    view.terms.update(dict.fromkeys(best[1]))
    return [best[0]]


def _by_each_regime(
    knowledge: Knowledge, view: View, worlds: Worlds, group: Group, refs: dict[int, Ref]
) -> Iterator[tuple[Factor, list[tuple[int, Term]]]]:
    """The group's factor from each kind of study that identifies it, and the terms that it took."""
    for regime in (regime for regime in view.regimes if not regime & group.variables):
        estimand = c_factor(view.graph.without_arrows_into(regime), group.variables)
        if isinstance(estimand, Hedge):
            continue
        terms: dict[Term, None] = {}
        factor = _evaluated(knowledge, regime, estimand, terms, {})
        if any(_needs_more_than_averages(view, worlds, term) for term in terms):
            continue
        # The formula may name variables that its value does not depend on, but for the noise in counts.
        summed = marginalised(factor, [axis for axis in factor.scope if axis < CANDIDATE and axis not in refs])
        mean = Factor(summed.scope, summed.table * summed.table.size / factor.table.size)
        yield relabelled(mean, refs), [(regime, term) for term in terms]


def _needs_more_than_averages(view: View, worlds: Worlds, term: Term) -> bool:
    """A bare quantity's stand-in values may be conditioned on only to rebuild the distribution that they are from."""
    is_a_link_of_the_chain_rule = term.given == view.graph.nodes & (term.of - 1) and not worlds.sets_anything
    return bool(term.given & worlds.setup.bare) and not is_a_link_of_the_chain_rule


def _evaluated(
    knowledge: Knowledge, regime: int, estimand: Estimand, terms: dict[Term, None], done: dict[int, Factor]
) -> Factor:
    def value(part: Estimand) -> Factor:
        if id(part) not in done:
            done[id(part)] = _evaluated(knowledge, regime, part, terms, done)
        return done[id(part)]

    if isinstance(estimand, Term):
        terms[estimand] = None
        return knowledge.conditional(regime, estimand)
    if isinstance(estimand, Product):
        factors = [value(part) for part in estimand.parts]
        return marginal(factors, sizes_of(factors))
    if isinstance(estimand, Sum):
        return marginalised(value(estimand.body), members(estimand.over))
    top, bottom = value(estimand.top), value(estimand.bottom)
    # Where nobody was seen, the ratio is anybody's guess, so it must differ between the cells and the candidates.
    sizes = {axis: size for axis, size in sorted(sizes_of([top, bottom]).items()) if axis < CANDIDATE}
    guess = np.random.default_rng(len(done)).uniform(0.1, 0.9, (*sizes.values(), POINTS))
    return combine(
        lambda a, b, c: np.where(b > 0, a / (b + (b == 0)), c), top, bottom, Factor((*sizes, CANDIDATE), guess)
    )

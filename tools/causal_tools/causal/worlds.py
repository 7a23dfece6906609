"""A question's worlds as one network, in which a variable has a node for each way that its causes can stand.

Its chance factorises over groups of nodes that share hidden causes (Correa, Lee and Bareinboim 2021, Nested
Counterfactual Identification from Arbitrary Surrogate Experiments).
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from causal_tools.causal.knowledge.setup import Ref, Setup
from causal_tools.factors.algebra import SAMPLE, Factor, constant
from causal_tools.graphs.mixed import MixedGraph, members
from causal_tools.language.binding import Bound, InState
from causal_tools.network.potentials import Potential


class Node(NamedTuple):
    variable: int
    causes: tuple[Ref, ...]  # One for each parent, in rising order.


class Group(NamedTuple):
    """Nodes whose variables are joined by hidden causes, or are one and the same."""

    variables: int
    nodes: tuple[int, ...]


@dataclass
class Worlds:
    setup: Setup
    graph: MixedGraph
    nodes: list[Node] = field(default_factory=list)
    observed: dict[int, int] = field(default_factory=dict)
    events: list[Factor] = field(default_factory=list)  # Other conditions: 1 where they hold.
    _numbers: dict[Node, int] = field(default_factory=dict)
    _refs: dict[Potential, Ref] = field(default_factory=dict)

    def node(self, potential: Potential) -> Ref:
        if potential not in self._refs:
            index = self.setup.index
            reach = self.graph.ancestors(1 << index[potential.variable])
            refs = {
                index[name]: ~setting if isinstance(setting, int) else self.node(setting)  # type: ignore[arg-type]
                for name, setting in potential.settings.items()
                if reach >> index[name] & 1
            }
            cut = self.graph.without_arrows_into(sum(1 << at for at in refs)) if refs else self.graph
            for variable in members(cut.ancestors(1 << index[potential.variable])):
                if variable not in refs:
                    node = Node(variable, tuple(self.seen(refs[parent]) for parent in members(cut.parents[variable])))
                    refs[variable] = self._numbers.setdefault(node, len(self.nodes))
                    self.nodes += [node] * (refs[variable] == len(self.nodes))
            self._refs[potential] = refs[index[potential.variable]]
        return self._refs[potential]

    @property
    def sets_anything(self) -> bool:
        return any(potential.settings for potential in self._refs)

    def seen(self, ref: Ref) -> Ref:
        """An observed node is as good as its state. That is what makes y[x=yes] the same as y, once x=yes is seen."""
        return ~self.observed[ref] if ref in self.observed else ref

    def factor(self, formula: Bound) -> Factor:
        return self.setup.factor(formula, lambda potential: self.seen(self.node(potential)))

    def refs_of(self, node: int) -> list[tuple[int, Ref]]:
        """What stands for each of its parents, and then for its own variable."""
        variable, causes = self.nodes[node]
        return [*zip(members(self.graph.parents[variable]), causes, strict=True), (variable, self.seen(node))]

    def assignment(self, group: Group) -> dict[int, Ref] | None:
        """What stands for each of the group's variables and their parents, unless one is needed in two ways."""
        refs: dict[int, Ref] = {}
        is_consistent = all(refs.setdefault(v, ref) == ref for node in group.nodes for v, ref in self.refs_of(node))
        return refs if is_consistent and len(group.nodes) == group.variables.bit_count() else None

    def groups(self, roots: Iterable[int]) -> list[Group]:
        """The groups of these nodes and their causes."""
        found = {root for root in roots if root < len(self.nodes)}
        for node in range(max(found, default=-1), -1, -1):
            if node in found:
                found.update(cause for cause in self.nodes[node].causes if cause >= 0)
        by_variable: dict[int, list[int]] = {}
        for node in sorted(found):
            by_variable.setdefault(self.nodes[node].variable, []).append(node)
        return [
            Group(district, tuple(node for variable in members(district) for node in by_variable[variable]))
            for district in self.graph.districts(sum(1 << variable for variable in by_variable))
        ]

    def bearing_on(self, asked: Collection[int]) -> tuple[list[int], list[Factor]]:
        """The observed nodes and the events that are not independent of what is asked. The rest cancel out."""
        if not (self.observed or self.events):
            return [], []
        groups = self.groups([*asked, *self.observed, *(axis for event in self.events for axis in event.scope)])
        spans = [self._span(group) for group in groups] + [set(event.scope) for event in self.events]
        spans = [{axis for axis in span if axis <= SAMPLE} for span in spans]
        reached, waiting = {axis for axis in asked if axis <= SAMPLE}, set(range(len(spans)))
        while joining := [at for at in waiting if not reached.isdisjoint(spans[at])]:
            waiting.difference_update(joining)
            reached.update(*(spans[at] for at in joining))
        observed = [
            n for at, group in enumerate(groups) if at not in waiting for n in group.nodes if n in self.observed
        ]
        return observed, [event for at, event in enumerate(self.events, len(groups)) if at not in waiting]

    def _span(self, group: Group) -> set[int]:
        free = {ref for node in group.nodes for _, ref in self.refs_of(node) if ref >= 0}
        tables = (
            (self.setup.table(variable) for variable in members(group.variables))
            if self.setup.tables.is_sampled
            else ()
        )
        return free | {SAMPLE for table in tables if table and SAMPLE in table.scope}


def worlds_given(setup: Setup, graph: MixedGraph, given: Sequence[Bound]) -> Worlds:
    worlds = Worlds(setup, graph)
    tests = [
        (test.variable, test.state)
        for test in given
        if isinstance(test, InState) and isinstance(test.variable, Potential)
    ]
    # Causes first, so that each node is made when all that it rests on is known.
    for potential, state in sorted(tests, key=lambda test: setup.index[test[0].variable]):
        ref = worlds.node(potential)
        if (~ref if ref < 0 else worlds.observed.setdefault(ref, state)) != state:
            worlds.events.append(constant(0))
    worlds.events += [worlds.factor(test) for test in given if not isinstance(test, InState)]
    return worlds

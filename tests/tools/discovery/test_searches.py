"""The searches, against enumeration and against causal-learn's."""

from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from causal_tools.discovery import evidence as evidence_module
from causal_tools.discovery.constraints import Constraints
from causal_tools.discovery.effects import adjustment_sets
from causal_tools.discovery.ensemble import SEARCHES
from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.fci import fci
from causal_tools.discovery.greedy import ges
from causal_tools.discovery.lingam import lingam
from causal_tools.discovery.patterns import class_of, one_graph_of, pairs_in
from causal_tools.discovery.pc import LEVEL, pc
from causal_tools.errors import TooLarge
from tests.tools.discovery.worlds import no_knowledge, random_world

NAMES = [*"012345"]


def masks(arrows, count=6):
    return tuple(sum(1 << int(a) for a, b in arrows if b == node) for node in range(count))


def evidence_for(columns):
    matrix = np.column_stack(list(columns.values()))
    return matrix, Evidence([column[:, None] for column in matrix.T], len(matrix))


def colliders(arrows):
    pairs = combinations(sorted(arrows), 2)
    return {(a, c, b) for (a, b), (c, d) in pairs if b == d and not {(a, c), (c, a)} & arrows}


def equivalents(arrows, constraints):
    """Every graph with the same links and colliders that obeys the constraints."""
    found = set()
    for order in permutations(range(6)):
        turned = frozenset((a, b) if order[a] < order[b] else (b, a) for a, b in arrows)
        if turned not in found and all(order[int(a)] < order[int(b)] for a, b in constraints.order):
            found.add(turned)
    required = {(int(a), int(b)) for a, b in constraints.required}
    return [graph for graph in found if colliders(graph) == colliders(arrows) and required <= graph]


@pytest.mark.parametrize("seed", range(30))
def test_a_class_directs_the_arrows_that_all_its_graphs_share(seed):
    arrows = {(int(a), int(b)) for a, b in np.argwhere(random_world(seed, 6, 5, degree=3)[1])}
    order = [str(node) for node in nx.topological_sort(nx.DiGraph(arrows))]
    a, b = sorted(arrows)[seed % len(arrows)]
    told = Constraints(required=((str(a), str(b)),)), Constraints(tiers=(tuple(order[:2]), tuple(order[2:])))
    constraints = (Constraints(), *told)[seed % 3]
    knowledge, graphs = constraints.over(NAMES), equivalents(arrows, constraints)

    pattern = class_of(masks(arrows), knowledge)

    assert set(pairs_in(pattern.parents)) == frozenset.intersection(*graphs)
    assert frozenset(pairs_in(one_graph_of(pattern, knowledge))) in graphs
    # Each graph's parents of the cause are held fixed in one of the sets, with nothing that the cause affects.
    sets = list(adjustment_sets(pattern, knowledge, a, b))
    for graph in graphs:
        parents, after = masks(graph)[a], sum(1 << node for node in nx.descendants(nx.DiGraph(list(graph)), a))
        is_covered = any(held is not None and not parents & ~held and not held & after for held in sets)
        assert is_covered or (None in sets and not after >> b & 1)


@pytest.mark.parametrize("seed", range(4))
def test_with_no_constraints_the_searches_are_causal_learns(seed):
    from causallearn.search.ConstraintBased.PC import pc as their_pc
    from causallearn.search.ScoreBased.GES import ges as their_ges

    matrix, evidence = evidence_for(random_world(seed, 6, 3000, degree=2)[0])
    marks, mine = their_ges(matrix)["G"].graph, ges(evidence, no_knowledge(6))
    assert mine.adjacent == masks(np.argwhere(marks))
    assert mine.parents == masks(np.argwhere((marks == -1) & (marks.T == 1)))
    theirs = their_pc(matrix, LEVEL, show_progress=False).G.graph
    assert pc(evidence, no_knowledge(6)).adjacent == masks(np.argwhere(theirs))


@pytest.mark.parametrize("seed", range(20))
def test_every_search_obeys_constraints_that_the_rows_dispute(seed):
    rng = np.random.default_rng(seed)
    a, b, c, d, e, f = rng.permutation(NAMES).tolist()
    constraints = Constraints(((a,), (b, c)) * (seed % 2), (f,), (a,), ((b, d),), ((d, e), (e, c), (c, e)))
    knowledge = constraints.over(NAMES)
    matrix, evidence = evidence_for(random_world(seed, 6, 300, "exponential", 3.5)[0])
    found = [search(evidence, knowledge) for search in SEARCHES.values()]
    for pattern in found + ([lingam(matrix, evidence, knowledge)] if seed < 4 else []):
        possible = {(str(s), str(t)) for s, t in (*pairs_in(pattern.parents), *pairs_in(pattern.open))}
        assert pattern.has_arrow(int(b), int(d))
        assert not possible & {(d, e), (e, c), (c, e)}
        assert not any(source == f or target == a for source, target in possible)
        assert nx.is_directed_acyclic_graph(nx.DiGraph(list(pairs_in(pattern.parents))))
    for (one, other), readings in fci(evidence, knowledge).items():
        assert not (readings.forward and constraints.objection(str(one), str(other)))
        assert not (readings.backward and constraints.objection(str(other), str(one)))


@pytest.mark.parametrize("method", SEARCHES)
def test_a_later_tier_cannot_reach_an_earlier_one_by_way_of_a_free_column(method):
    rng = np.random.default_rng(0)
    late, other = rng.normal(size=(2, 2000))
    free = late + other + rng.normal(size=2000)
    evidence = evidence_for({0: late, 1: other, 2: free, 3: free + rng.normal(size=2000)})[1]
    pattern = SEARCHES[method](evidence, Constraints(tiers=(("3",), ("0",))).over(NAMES[:4]))
    assert not (pattern.has_arrow(0, 2) and pattern.has_arrow(2, 3))
    assert pattern.adjacent[2] == 0b1011


def test_the_budget_is_counted_work(monkeypatch):
    monkeypatch.setattr(evidence_module, "MOST_WORK", 100)
    with pytest.raises(TooLarge, match="Name fewer"):
        pc(evidence_for(random_world(0)[0])[1], no_knowledge(8))

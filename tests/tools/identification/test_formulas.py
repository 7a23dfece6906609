"""Each formula is read back from the text that a user sees, and compared with the effect found by enumeration."""

from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
import pytest

from causal_tools import solve
from causal_tools.graphs import formulas, notation
from causal_tools.graphs.c_factors import find_hedge
from causal_tools.identification.reasons import why_not
from causal_tools.identification.strategy import strategy
from tests.tools.graphs.worlds import Reader, World, random_question, random_world


def query(tool, x, y, given, more=""):
    return f"{tool}({', '.join(x)} -> {', '.join(y)}{more}{' | ' * bool(given)}{', '.join(given)})"


def require_right(world, rng, formula):
    tables = world.tables(rng)
    assert "do(" not in formula.partition(" = ")[2]
    reader = Reader(world, cache(lambda _, fixed: world.joint(tables, fixed)))
    np.testing.assert_allclose(*reader.sides(formula), atol=1e-10, err_msg=formula)


def cases(count):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        world = random_world(rng, int(rng.integers(5, 9)), arcs=0.15, hidden=seed % 2)
        yield rng, world, random_question(rng, world, given=[0, 0, 1, 2][seed // 2 % 4])


def test_every_formula_shown_equals_the_effect():
    kinds = Counter()
    for rng, world, question in cases(1600):
        if formula := solve(world.problem, query("identify", *question)).formula:
            require_right(world, rng, formula)
            kinds[strategy(world.problem, *question).kind] += 1
        else:
            assert len(why_not(world.problem, *question)) >= 3
    assert kinds.total() >= 1000 and len(kinds) == 4 and kinds["formula"] > 150


def test_formulas_are_right_without_pruning_and_when_cut_into_named_pieces(monkeypatch):
    monkeypatch.setattr(formulas, "_MOST_NODES_TO_PRUNE", 0)
    monkeypatch.setattr(notation, "_MOST_TERMS_IN_ONE_PIECE", 0)
    monkeypatch.setattr(notation, "_DEEPEST_PIECE", 3)
    in_pieces = 0
    for seed in range(500):
        rng = np.random.default_rng(seed)
        world = random_world(rng, 7, arrows=0.35, arcs=0.4)
        if way := strategy(world.problem, *random_question(rng, world, given=seed % 2)):
            require_right(world, rng, way.text)
            in_pieces += "F1(" in way.text
    assert in_pieces > 20


def test_the_napkin_is_a_ratio_and_not_the_plain_conditional():
    world, rng = World(list("wzxy"), ["wz", "zx", "xy"], ["wx", "wy"]), np.random.default_rng(0)
    finding = solve(world.problem, "identify(x -> y)")
    assert finding.verdict and finding.adjust is None and r"\frac" in finding.latex
    require_right(world, rng, finding.formula)
    with pytest.raises(AssertionError):
        require_right(world, rng, "P(y | do(x)) = P(y | x)")


def test_every_transport_formula_equals_the_effect_in_the_target():
    shapes = Counter()
    for rng, world, (x, y, given) in cases(500):
        differs = rng.permutation(world.names)[:2].tolist()
        finding = solve(
            world.problem, query("transport", x, y, given, f", differs=[{', '.join(differs)}]"), explain=True
        )
        if not finding.verdict:
            assert strategy(world.problem, x, y, given) is None
            shapes["none"] += 1
            continue
        source, other = world.tables(rng), world.tables(rng)
        tables = {False: source, True: source | {name: other[name] for name in differs}}
        reader = Reader(world, cache(lambda star, fixed, world=world, tables=tables: world.joint(tables[star], fixed)))
        np.testing.assert_allclose(*reader.sides(finding.formula), atol=1e-10, err_msg=finding.formula)
        right = finding.formula.partition(" = ")[2]
        assert all("do(" not in term.partition(")")[0] for term in right.split("P*")[1:])
        shapes["P*" in right, "do(" in right] += 1
    assert len(shapes) == 4 and min(shapes.values()) > 20


def with_conditions_set(world, x, y, given):
    """IDC's reduction to ID. y0 0.2.11 gets its own wrong where two hidden causes meet at something given."""
    for name in given:
        dag, others = world.dag.copy(), [other for other in given if other != name]
        dag.remove_edges_from([*dag.in_edges(x), *dag.out_edges(name)])
        if nx.is_d_separator(dag, set(y), {name}, {*x, *others}):
            return with_conditions_set(world, [*x, name], y, others)
    return x, [*y, *given]


def test_verdicts_agree_with_y0():
    pytest.importorskip("y0")
    from y0.algorithm.identify import identify_outcomes
    from y0.dsl import Variable
    from y0.graph import NxMixedGraph

    verdicts = Counter()
    for seed in range(300):
        rng = np.random.default_rng(seed)
        world = random_world(rng, 6, arcs=0.3)
        x, y, given = random_question(rng, world, given=seed % 3)
        peer = NxMixedGraph.from_str_edges(nodes=world.names, directed=world.arrows, undirected=world.arcs)
        fixed, seen = with_conditions_set(world, x, y, given)
        try:
            theirs = identify_outcomes(peer, {*map(Variable, fixed)}, {*map(Variable, seen)}) is not None
        except nx.NetworkXError:  # y0 0.2.11 loses a node once an intervention leaves it with no edges.
            continue
        assert theirs == (find_hedge(world.graph, *map(world.graph.mask, (y, x, given))) is None), seed
        verdicts[theirs] += 1
    assert min(verdicts.values()) > 50

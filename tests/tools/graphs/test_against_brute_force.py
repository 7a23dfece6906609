from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest

from causal_tools.graphs import adjustment
from causal_tools.graphs.c_factors import Hedge, c_factor, find_hedge
from causal_tools.graphs.estimand import Term
from causal_tools.graphs.implications import implications
from causal_tools.graphs.instruments import instruments, is_instrument
from causal_tools.graphs.interventions import possibly_optimal_sets
from causal_tools.graphs.mixed import graph_from
from causal_tools.graphs.notation import TEXT, equation
from causal_tools.graphs.remedies import cheapest_measurement, smallest_experiment
from causal_tools.graphs.separation import is_separated, open_path
from causal_tools.graphs.separators import minimal_separators, smallest_separator
from tests.tools.graphs.worlds import Reader, World, random_question, random_world, subsets


def worlds(count, size, **shape):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        yield rng, random_world(rng, size, **shape)


def minimal(sets):
    return {one for one in sets if not any(other < one for other in sets)}


def test_separation_agrees_with_networkx_and_survives_projection():
    for rng, world in worlds(600, 8, arrows=0.25, arcs=0.1, hidden=2):
        graph = world.graph
        a, b, given = random_question(rng, world, given=int(rng.integers(4)))
        truth = nx.is_d_separator(world.dag, set(a), set(b), set(given))
        masks = graph.mask(a), graph.mask(b), graph.mask(given)
        assert is_separated(graph, *masks) == truth
        assert is_separated(graph.projected(graph.mask(world.measured)), *masks) == truth
        path = open_path(graph, *masks)
        assert (path is None) == truth
        if path:
            names, colliders = [graph.names[node] for node in path.nodes], graph.named(path.colliders)
            assert names[0] in a and names[-1] in b and len(set(names)) == len(names)
            for (one, other), link in zip(pairwise(names), path.links, strict=True):
                ends = {"->": (one, other), "<-": (other, one), "<->": tuple(sorted((one, other)))}[link]
                assert ends in (world.arcs if link == "<->" else world.arrows)
            assert all({name, *nx.descendants(world.dag, name)} & set(given) for name in colliders)
            assert not (set(names) - set(colliders)) & set(given)


def test_separators_are_all_the_minimal_ones_and_a_smallest():
    for rng, world in worlds(250, 10, arrows=0.35, arcs=0.03, hidden=1):
        graph = world.graph
        a, b, required = random_question(rng, world, most=1, given=int(rng.integers(2)))
        ends, allowed = (graph.mask(a), graph.mask(b)), set(world.measured) - {*a, *b}
        valid = [s for s in subsets(allowed) if s >= set(required) and is_separated(graph, *ends, graph.mask(s))]
        found = list(minimal_separators(graph, *ends, graph.mask(allowed), graph.mask(required)))
        assert sorted(found) == sorted(map(graph.mask, minimal(valid)))
        smallest = smallest_separator(graph, *ends, graph.mask(allowed), graph.mask(required))
        assert smallest in [graph.mask(s) for s in valid if len(s) == len(valid[0])] if valid else smallest is None


def test_the_smallest_separator_is_a_minimum_cut_on_larger_graphs():
    for seed in range(60):
        rng, names = np.random.default_rng(seed), [f"v{at}" for at in range(40)]
        arrows = [(a, b) for (i, a), (j, b) in combinations(enumerate(names), 2) if j - i < 12 and rng.random() < 0.2]
        dag, graph = nx.DiGraph(arrows), graph_from(names, arrows)
        dag.add_nodes_from(names)
        moral = nx.moral_graph(dag.subgraph({"v5", "v39", *nx.ancestors(dag, "v5"), *nx.ancestors(dag, "v39")}))
        found = smallest_separator(graph, graph.mask(["v5"]), graph.mask(["v39"]), graph.nodes)
        assert found.bit_count() == nx.node_connectivity(moral, "v5", "v39")
        assert nx.is_d_separator(dag, {"v5"}, {"v39"}, set(graph.named(found)))


def test_a_set_is_valid_exactly_when_adjusting_for_it_gives_the_effect():
    for rng, world in worlds(150, 6, arcs=0.1, hidden=1):
        graph, tables = world.graph, world.tables(rng)
        x, y, _ = random_question(rng, world)
        joints = {fixed: world.joint(tables, fixed) for fixed in [(), tuple(x)]}
        reader, valid = Reader(world, lambda _, fixed, joints=joints: joints[fixed]), []
        for z in subsets(set(world.measured) - {*x, *y}):
            xs, ys, zs = (", ".join(names) for names in (x, y, z))
            formula = f"Σ_{{{zs}}} P({ys} | {xs}, {zs}) P({zs})" if z else f"P({ys} | {xs})"
            works = np.allclose(*reader.sides(f"P({ys} | do({xs})) = {formula}"), rtol=0, atol=1e-12)
            assert adjustment.is_adjustment_set(graph, graph.mask(x), graph.mask(y), graph.mask(z)) == works
            valid += [z] * works
        arguments = graph, graph.mask(x), graph.mask(y), graph.mask(world.measured)
        assert sorted(adjustment.minimal_adjustment_sets(*arguments)) == sorted(map(graph.mask, minimal(valid)))
        smallest = adjustment.smallest_adjustment_set(*arguments)
        assert smallest in [graph.mask(z) for z in valid if len(z) == len(valid[0])] if valid else smallest is None


def linear_model(rng, world):
    """The weights of the arrows, and the covariance that they make."""
    nodes = list(world.dag)
    weights = nx.to_numpy_array(world.dag, nodes).T * rng.uniform(0.5, 1.5, (len(nodes), len(nodes)))
    total = np.linalg.inv(np.eye(len(nodes)) - weights)
    return {name: at for at, name in enumerate(nodes)}, weights, total, total @ total.T


def partial(covariance, one, other, given):
    return covariance[one, other] - covariance[one, given] @ np.linalg.solve(
        covariance[np.ix_(given, given)], covariance[given, other]
    )


def test_in_linear_models_the_optimal_set_is_the_most_precise_and_direct_sets_give_the_arrow():
    optimal_sets = 0
    for rng, world in worlds(150, 7, arcs=0.03):
        graph, (at, weights, _, covariance) = world.graph, linear_model(rng, world)
        (x,), (y,), _ = random_question(rng, world, most=1)
        ends, variances = (graph.mask(x), graph.mask(y)), {}
        for z in subsets(set(world.names) - {x, y}):
            given = [at[name] for name in z]
            spread = partial(covariance, at[x], at[x], given)
            is_direct = abs(partial(covariance, at[x], at[y], given) / spread - weights[at[y], at[x]]) < 1e-10
            assert adjustment.is_adjustment_set(graph, *ends, graph.mask(z), direct=True) == is_direct
            if adjustment.is_adjustment_set(graph, *ends, graph.mask(z)):
                variances[graph.mask(z)] = partial(covariance, at[y], at[y], [*given, at[x]]) / spread
        if (optimal := adjustment.optimal_set(graph, *ends, graph.nodes)) is not None:
            optimal_sets += 1
            assert variances[optimal] <= min(variances.values()) + 1e-9
        if sets := list(adjustment.minimal_adjustment_sets(graph, *ends, graph.nodes)):
            assert variances[sets[0]] <= min(variances[z] for z in sets) + 1e-9
    assert optimal_sets > 50


def test_instruments_recover_a_linear_effect_and_one_is_found_whenever_any_exists():
    conditional = 0
    for rng, world in worlds(300, 7, arrows=0.35, arcs=0.15):
        graph, (at, _, total, covariance) = world.graph, linear_model(rng, world)
        x, y = "f", "g"
        ends = graph.mask(x), graph.mask(y)
        found = list(instruments(graph, *ends, graph.nodes))
        for z, given in found:
            assert is_instrument(graph, z, *ends, given)
            z, given = at[graph.named(z)[0]], [at[name] for name in graph.named(given)]
            ratio = partial(covariance, z, at[y], given) / partial(covariance, z, at[x], given)
            assert ratio == pytest.approx(total[at[y], at[x]], abs=1e-6)
            conditional += bool(given)
        pairs = [(z, given) for z in "abcde" for given in subsets(set("abcde") - {z})]
        assert bool(found) == any(is_instrument(graph, graph.mask(z), *ends, graph.mask(w)) for z, w in pairs)
    assert conditional > 50


def test_implications_are_every_separable_pair():
    for _, world in worlds(40, 6, arcs=0.1, hidden=1):
        found = {(i.one, i.other): i.given for i in implications(world.graph, world.graph.mask(world.measured))}
        for a, b in combinations(world.measured, 2):
            sets = [s for s in subsets(set(world.measured) - {a, b}) if nx.is_d_separator(world.dag, a, b, set(s))]
            assert set(found[a, b]) in [s for s in sets if len(s) == len(sets[0])] if sets else (a, b) not in found


def border_after_setting(world, fixed, y):
    """Lee and Bareinboim's interventional border. By their theorem 6, a set is possibly optimal if it is its own."""
    dag = world.dag.copy()
    dag.remove_edges_from(list(dag.in_edges(fixed)))
    dag, territory = dag.subgraph({y, *nx.ancestors(dag, y)}), {y}
    while True:
        causes = {parent for node in territory for parent in dag.predecessors(node)}
        sources = territory | (causes - set(world.names))
        if (wider := sources.union(*(nx.descendants(dag, node) for node in sources))) == territory:
            return causes - territory
        territory = wider


def test_possibly_optimal_sets_match_a_trial_of_every_set():
    for _, world in worlds(100, 6, arcs=0.25):
        expected = [s for s in subsets("abcde") if border_after_setting(world, s, "f") == s]
        graph = world.graph
        assert sorted(possibly_optimal_sets(graph, graph.mask("f"))) == sorted(map(graph.mask, expected))


def test_each_c_factor_is_the_effect_of_setting_all_else():
    for rng, world in worlds(60, 6, arrows=0.5, arcs=0.35):
        graph, tables = world.graph, world.tables(rng)
        reader = Reader(world, lambda _, fixed, world=world, tables=tables: world.joint(tables, fixed))
        for district in graph.districts(graph.mask(name for name in world.names if rng.random() < 0.6)):
            if not isinstance(formula := c_factor(graph, district), Hedge):
                text = equation(graph.names, Term(district, 0, graph.nodes & ~district), formula, TEXT)
                np.testing.assert_allclose(*reader.sides(text), atol=1e-10)


def test_the_cheapest_measurement_is_enough_and_nothing_smaller_is():
    for rng, world in worlds(150, 6, arcs=0.3):
        graph = graph_from(world.dag, world.dag.edges)
        x, y, given = map(graph.mask, random_question(rng, world, given=int(rng.integers(2))))
        known = graph.mask(world.names)
        options = map(graph.mask, subsets(set(world.dag) - set(world.names)))
        enough = [extra for extra in options if not find_hedge(graph.projected(known | extra), y, x, given)]
        remedy = cheapest_measurement(graph, x, y, given, known)
        assert remedy.nodes in enough and remedy.nodes.bit_count() == enough[0].bit_count()


def test_a_surrogate_experiment_cuts_a_chain_of_hidden_causes_but_not_a_bow():
    for arrows, arcs, expected in [(["zx", "xy"], ["zx", "zy"], ("z",)), (["zx", "xy"], ["xy"], None)]:
        graph = World(list("zxy"), arrows, arcs).graph
        remedy = smallest_experiment(graph, graph.mask("x"), graph.mask("y"), 0, graph.mask("z"))
        assert (remedy and graph.named(remedy.nodes)) == expected


def test_experiments_meet_the_criterion_for_surrogates():
    """Bareinboim and Pearl (2012): x intercepts all that z does to y, and the effect is identified once z is set."""
    found = 0
    for _, world in worlds(1500, 5, arrows=0.5, arcs=0.4):
        graph = world.graph
        x, y = graph.mask("d"), graph.mask("e")
        if find_hedge(graph, y, x):
            usable = [z for z in map(graph.mask, subsets("abc")) if not z & graph.ancestors(y, graph.nodes & ~x)]
            enough = [z for z in usable if not find_hedge(graph.without_arrows_into(z), y, x)]
            remedy = smallest_experiment(graph, x, y, 0, graph.mask("abc"))
            assert remedy or not enough
            assert not enough or remedy.nodes.bit_count() <= enough[0].bit_count()
            found += bool(enough)
    assert found > 10

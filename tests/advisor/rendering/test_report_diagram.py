"""The geometry is checked on the SVG itself, by code that shares nothing with the layout."""

import random
import re
from itertools import combinations, pairwise
from time import process_time
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

import causal_tools
from causal_advisor.rendering.report.diagram import diagram_legend, diagram_of
from causal_advisor.rendering.report.layers import layered
from causal_advisor.rendering.report.svg import NARROW, WIDE
from causal_tools.registry import kind_of
from causal_tools.spec.findings import Arrow, Graph, Node

ROLES = ("decision", "chance", "quantity", "utility")


def graph_of(size, edges):
    nodes = [Node(name=str(at), label=f"node {at}" + " word" * (at % 7), role=ROLES[at % 4]) for at in range(size)]
    arrows = [Arrow(source=str(a), target=str(b), informs=b % 4 == 0) for a, b in edges]
    return Graph(title="The model", nodes=nodes, arrows=arrows)


def points_of(text):
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", text), dtype=float)


def gauge(shape, points):
    """Below 1 inside the shape, 1 on its outline."""
    if shape.tag == "polygon":
        corners = points_of(shape.get("points"))
        middle = corners.mean(axis=0)
        sides = [np.linalg.solve([a - middle, b - middle], [1, 1]) for a, b in pairwise([*corners, corners[0]])]
        return ((points - middle) @ np.array(sides).T).max(axis=1)
    if shape.tag == "ellipse":
        x, y, rx, ry = (float(shape.get(key)) for key in ("cx", "cy", "rx", "ry"))
        return np.hypot(*((points - (x, y)) / (rx, ry)).T)
    x, y, width, height = (float(shape.get(key)) for key in ("x", "y", "width", "height"))
    return np.abs((points - (x, y)) / (width, height) * 2 - 1).max(axis=1)


def along(path):
    t = np.linspace(0, 1, 25)[:, None]
    pieces = [points_of(piece) for piece in re.split("[MLC]", path.get("d"))[1:]]
    points = []
    for before, piece in pairwise(pieces):
        controls = [before[-1], *piece]
        while len(controls) > 1:
            controls = [(1 - t) * a + t * b for a, b in pairwise(controls)]
        points += controls
    return np.concatenate(points)


def check_geometry(graph, width):
    root = fromstring(diagram_of(graph, width).svg)
    shapes = {node.name: group[1] for node, group in zip(graph.nodes, root.findall("g"), strict=True)}
    for arrow, path, head in zip(graph.arrows, root.findall("path"), root.findall("polygon"), strict=True):
        points = along(path)
        assert all(gauge(shape, points).min() > 1 for shape in shapes.values()), arrow
        assert gauge(shapes[arrow.source], points[:1]) < 1.1
        assert 1 < gauge(shapes[arrow.target], points_of(head.get("points"))[:1]) < 1.1
        assert ((points >= 0) & (points <= [float(root.get("width")), float(root.get("height"))])).all()
        assert ("informs" in path.get("class")) == arrow.informs
    for group in root.findall("g"):
        words = np.array([[float(text.get("x")), float(text.get("y"))] for text in group.iter("text")])
        assert [shape for shape in shapes.values() if gauge(shape, words).min() < 1] == [group[1]]


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("seed", range(10))
def test_arrows_join_their_nodes_and_run_through_none(seed, width):
    size = 4 + 2 * seed
    check_geometry(graph_of(size, random.Random(seed).sample(list(combinations(range(size), 2)), size + seed)), width)


def test_a_loop_is_drawn_with_its_arrows_the_right_way_round():
    check_geometry(graph_of(5, [(0, 1), (1, 2), (2, 0), (2, 3), (3, 2)]), WIDE)


def test_causes_stand_to_the_left_of_their_effects():
    root = fromstring(diagram_of(graph_of(3, [(2, 0), (0, 1)])).svg)
    x = [float(group.find("text").get("x")) for group in root.findall("g")]

    assert x[2] < x[0] < x[1]


@pytest.mark.parametrize("seed", range(10))
def test_a_shuffled_tree_has_no_crossings(seed):
    rng = random.Random(seed)
    names = rng.sample(range(30), 30)
    layers = layered(30, [(names[rng.randrange(at)], names[at]) for at in range(1, 30)])
    place = {slot: (depth, at) for depth, layer in enumerate(layers.slots) for at, slot in enumerate(layer)}
    steps = [(place[a], place[b]) for route in layers.routes for a, b in pairwise(route)]

    assert not any(a[0] == c[0] and (a[1] - c[1]) * (b[1] - d[1]) < 0 for (a, b), (c, d) in combinations(steps, 2))


def test_each_role_has_a_shape_of_its_own_and_the_legend_has_only_those_in_use():
    groups = fromstring(diagram_of(graph_of(4, [])).svg).findall("g")
    shapes = [[part.tag for part in group if "node" in part.get("class", "")] for group in groups]
    legend = fromstring(diagram_legend(graph_of(2, [(1, 0)])))

    assert shapes == [["rect"], ["ellipse"], ["rect", "rect"], ["polygon"]]
    assert [text.text for text in legend.iter("text")] == ["Decision", "Chance", "Known when deciding"]


def test_an_empty_graph_is_an_empty_picture():
    assert [part.tag for part in fromstring(diagram_of(graph_of(0, [])).svg)] == ["title", "desc"]


@pytest.mark.parametrize(("name", "size"), [("alarm.bif", 37), ("pigs.bif", 441)])
def test_public_networks_are_drawn_whole_and_quickly(networks, name, size):
    problem = causal_tools.load(networks / name)
    graph, start = kind_of(problem).draw(problem), process_time()
    picture = diagram_of(graph).svg

    assert process_time() - start < 5
    assert len(fromstring(picture).findall("g")) == size
    assert len(picture) < 1000 * size


def test_a_graph_too_tangled_to_draw_says_so():
    picture = diagram_of(graph_of(60, combinations(range(60), 2))).svg

    assert "60 variables and 1,770 arrows" in fromstring(picture).find("text").text


def with_hidden_causes(graph, pairs):
    arcs = [Arrow(source=str(a), target=str(b), is_hidden_cause=True) for a, b in pairs]
    return graph.model_copy(update={"arrows": (*graph.arrows, *arcs)})


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("seed", range(10))
def test_hidden_causes_join_their_nodes_run_through_none_and_move_none(seed, width):
    size, rng = 3 + seed, random.Random(seed)
    every_pair = list(combinations(range(size), 2))
    plain, pairs = graph_of(size, rng.sample(every_pair, size)), [pair[::-1] for pair in rng.sample(every_pair, 3)]
    root = fromstring(diagram_of(with_hidden_causes(plain, pairs), width).svg)
    shapes = [group[1] for group in root.findall("g")]
    paths, heads = ([e for e in root.findall(tag) if "hidden-cause" in e.get("class")] for tag in ("path", "polygon"))
    corner, extent = np.array(root.get("viewBox").split(), dtype=float).reshape(2, 2)

    assert [s.attrib for s in shapes] == [g[1].attrib for g in fromstring(diagram_of(plain, width).svg).findall("g")]
    for pair, path, *ends in zip(pairs, paths, heads[::2], heads[1::2], strict=True):
        points, tips = along(path), np.array([points_of(head.get("points"))[0] for head in ends])
        assert all(gauge(shape, points).min() > 1 for shape in shapes)
        assert all(gauge(shapes[node], tips).min() < 1.12 for node in pair)
        assert ((points >= corner) & (points <= corner + extent)).all()


def test_a_model_of_arrows_alone_is_drawn_and_described():
    problem = causal_tools.Problem.model_validate({"model": {"arrows": ["z -> x -> y", "x <-> y"]}})
    graph = kind_of(problem).draw(problem)
    root, legend = fromstring(diagram_of(graph).svg), fromstring(diagram_legend(graph))

    assert sorted(path.get("class") for path in root.findall("path")) == ["arrow", "arrow", "arrow hidden-cause"]
    assert root.find("desc").text.endswith("x depends on z. y depends on x. y shares a hidden cause with x.")
    assert [text.text for text in legend.iter("text")] == ["Chance", "Influences", "Hidden common cause"]


@pytest.mark.parametrize("is_hidden_cause", [False, True])
def test_guesses_and_unmeasured_variables_are_marked_in_the_picture_its_description_and_the_legend(is_hidden_cause):
    nodes = [Node(name=name, label=name, role="chance", hidden=name == "u") for name in "uv"]
    guess = Arrow(source="u", target="v", is_a_guess=True, is_hidden_cause=is_hidden_cause)
    graph = Graph(title="The model", nodes=nodes, arrows=[guess])
    root, keys = fromstring(diagram_of(graph).svg), {text.text for text in fromstring(diagram_legend(graph)).iter()}

    assert "guess" in root.find("path").get("class") and root.find("text").text == "?"
    assert ["unmeasured" in shape.get("class") for shape in root.iter("ellipse")] == [True, False]
    assert "u (not measured)" in root.find("desc").text and "u (a guess)" in root.find("desc").text
    assert {"Not measured", "A guess"} <= keys and ("Influences" in keys) != is_hidden_cause


def test_many_hidden_causes_are_drawn_quickly_and_too_many_are_declined():
    chain, start = graph_of(40, pairwise(range(40))), process_time()
    pairs = random.Random(0).sample(list(combinations(range(40), 2)), 200)

    assert diagram_of(with_hidden_causes(chain, pairs[:30])).svg.count("arrow hidden-cause") == 30
    assert "too tangled" in diagram_of(with_hidden_causes(chain, pairs)).svg
    assert process_time() - start < 5

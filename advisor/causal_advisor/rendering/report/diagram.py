"""The influence diagram: causes on the left and results on the right, or from the top down where that fits better."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.arcs import Curve, arcs_between
from causal_advisor.rendering.report.layers import Layers, layered, positions
from causal_advisor.rendering.report.lettering import LINE, wrapped
from causal_advisor.rendering.report.shapes import Shape, outline, reach, shape_of
from causal_advisor.rendering.report.strokes import HEAD, arc, arrow
from causal_tools.spec.findings import Graph, Node
from causal_tools.wording import listed

MOST_SHRINKING = 1.3  # A diagram this many times too wide can be shrunk to fit and still be read.
_MEANINGS = {"decision": "Decision", "chance": "Chance", "quantity": "Quantity", "utility": "Payoff"}
_MOST_HIDDEN_CAUSES = 150  # Beyond this no one could follow the curves, and placing them takes seconds.


@dataclass(frozen=True)
class Diagram:
    """Whatever shows it needs its size, to choose between shrinking and scrolling."""

    svg: Markup
    width: float
    height: float


@dataclass(frozen=True)
class _Placed:
    """Places are along the flow or across it, and become x and y only when drawn."""

    shapes: Sequence[Shape]
    across: Mapping[int, float]  # Each slot's middle.
    spans: Mapping[int, tuple[float, float]]  # Where each slot's layer starts and ends.
    size: svg.Point
    downward: bool

    def point(self, along: float, across: float) -> svg.Point:
        return (across, along) if self.downward else (along, across)

    def middle(self, slot: int) -> float:
        return sum(self.spans[slot]) / 2


def diagram_of(graph: Graph, width: int = svg.WIDE) -> Diagram:
    """As large as its labels need. It runs downward if only that comes close to fitting `width`."""
    number = {node.name: at for at, node in enumerate(graph.nodes)}
    links = [link for link in graph.arrows if link.source != link.target]
    arrows = [link for link in links if not link.is_hidden_cause]
    hidden_causes = [link for link in links if link.is_hidden_cause]  # They run neither way, so they place no node.
    edges, pairs = ([(number[link.source], number[link.target]) for link in kind] for kind in (arrows, hidden_causes))
    layers = layered(len(number), edges)
    if layers is None or len(pairs) > _MOST_HIDDEN_CAUSES:
        return _apology(graph, width)
    arrows_in = Counter(target for _, target in edges)
    shapes = [shape_of(node, arrows_in[at]) for at, node in enumerate(graph.nodes)]
    placed, turned = (_placed(layers, shapes, downward) for downward in (False, True))
    room = MOST_SHRINKING * width
    if placed.size[0] > room and turned.size[0] <= max(room, placed.size[0] / MOST_SHRINKING):
        placed = turned
    ports = _ports(layers, placed)
    courses = [
        _course(at, route, placed, ports)[:: 1 if route[0] == edge[0] else -1]
        for at, (edge, route) in enumerate(zip(edges, layers.routes, strict=True))
    ]
    nodes = [(shape, complex(*placed.point(placed.middle(at), placed.across[at]))) for at, shape in enumerate(shapes)]
    curves = arcs_between(pairs, nodes, ([complex(*point) for point in course] for course in courses))
    parts = [
        *(arc(curve, is_a_guess=link.is_a_guess) for link, curve in zip(hidden_causes, curves, strict=True)),
        *(arrow(way, informs=a.informs, is_a_guess=a.is_a_guess) for a, way in zip(arrows, courses, strict=True)),
        *(_node(node, *place) for node, place in zip(graph.nodes, nodes, strict=True)),
    ]
    corner, size = _frame(placed.size, curves)
    return Diagram(svg.picture(graph.title, _in_words(graph), *size, parts, corner), *size)


def diagram_legend(graph: Graph, width: int = svg.WIDE) -> Markup:
    """A picture of its own, so that it stays in view and at full size while a large diagram scrolls."""
    roles, line = {node.role for node in graph.nodes}, [(-12, 0), (12, 0)]
    kinds = {link.informs for link in graph.arrows if not link.is_hidden_cause}
    keys = [(outline(Shape(role, (), 23, 15), 0, 0), words) for role, words in _MEANINGS.items() if role in roles]
    if hidden := [node.role for node in graph.nodes if node.hidden]:
        keys.append((outline(Shape(hidden[0], (), 23, 15, is_hidden=True), 0, 0), "Not measured"))
    keys += [(arrow(line, informs=known), "Known when deciding" if known else "Influences") for known in sorted(kinds)]
    if any(link.is_hidden_cause for link in graph.arrows):
        keys.append((arc(Curve((-12 + 7j, -6 - 10j, 6 - 10j, 12 + 7j))), "Hidden common cause"))
    if any(link.is_a_guess for link in graph.arrows):
        keys.append((arrow(line, is_a_guess=True), "A guess"))
    parts, height = svg.legend(keys, 0, width)
    return svg.picture("Legend", f"The shapes for: {listed(words for _, words in keys)}.", width, height, parts)


def _node(node: Node, shape: Shape, middle: complex) -> Markup:
    x, y = middle.real, middle.imag
    label = svg.paragraph("", shape.lines, x, y + 4.5 - (len(shape.lines) - 1) * LINE / 2, "middle")
    return svg.group("", f"{_MEANINGS[node.role]}: {_named(node)}", outline(shape, x, y), *label)


def _named(node: Node) -> str:
    return node.label + " (not measured)" * node.hidden


def _frame(size: svg.Point, curves: Sequence[Curve]) -> tuple[svg.Point, svg.Point]:
    """The top left corner and the size of a picture that also holds the curves."""
    margin = complex(HEAD, HEAD)
    points = [0j, complex(*size), *(at + way * margin for curve in curves for at in curve.samples() for way in (-1, 1))]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return (min(xs), min(ys)), (max(xs) - min(xs), max(ys) - min(ys))


def _placed(layers: Layers, shapes: Sequence[Shape], downward: bool) -> _Placed:
    lengths = [shape.height if downward else shape.width for shape in shapes]
    breadths = [shape.width if downward else shape.height for shape in shapes]
    across = positions(layers, breadths)
    swerve: dict[int, float] = defaultdict(float)
    for route in layers.routes:
        for slot, following in pairwise(route):
            swerve[slot] = max(swerve[slot], abs(across[slot] - across[following]))
    spans: dict[int, tuple[float, float]] = {}
    start, end = 2.0, 0.0
    for layer in layers.slots:
        end = start + max(lengths[slot] for slot in layer if slot < len(shapes))
        spans |= dict.fromkeys(layer, (start, end))
        # Arrows that swerve far need a wider gap to be told apart.
        start = end + min((36 if downward else 52) + max(swerve[slot] for slot in layer) / 5, 220)
    breadth = max((at + (breadths[s] / 2 if s < len(shapes) else 0) for s, at in across.items()), default=0) + 9
    return _Placed(shapes, across, spans, (breadth, end + 2) if downward else (end + 2, breadth), downward)


def _ports(layers: Layers, placed: _Placed) -> dict[tuple[int, int], float]:
    """For each route and each of its two nodes, an offset that fans a side's arrows out in the order they leave."""
    sides = defaultdict(list)
    for at, route in enumerate(layers.routes):
        sides[route[0], "out"].append((placed.across[route[1]], at))
        sides[route[-1], "in"].append((placed.across[route[-2]], at))
    ports: dict[tuple[int, int], float] = {}
    for (node, _), ends in sides.items():
        shape = placed.shapes[node]
        step = min(14, 0.8 * (shape.width if placed.downward else shape.height) / len(ends))
        ports |= {(at, node): (turn - (len(ends) - 1) / 2) * step for turn, (_, at) in enumerate(sorted(ends))}
    return ports


def _course(at: int, route: Sequence[int], placed: _Placed, ports: Mapping[tuple[int, int], float]) -> list[svg.Point]:
    """A pair of points for each layer. An arrow runs straight within a layer and bends only between layers."""
    points = []
    for slot in route:
        (start, end), offset = placed.spans[slot], ports.get((at, slot), 0)
        if slot == route[0]:
            start = placed.middle(slot) + reach(placed.shapes[slot], offset, downward=placed.downward) + 1
            end += 2
        elif slot == route[-1]:
            end = placed.middle(slot) - reach(placed.shapes[slot], offset, downward=placed.downward) - 1
            start -= HEAD + 2
        points += [placed.point(along, placed.across[slot] + offset) for along in (start, end)]
    return points


def _apology(graph: Graph, width: int) -> Diagram:
    words = f"With {len(graph.nodes):,} variables and {len(graph.arrows):,} arrows, this is too tangled to draw."
    lines = wrapped(words, width, 3)
    height = len(lines) * LINE + 8
    return Diagram(svg.picture(graph.title, words, width, height, svg.paragraph("", lines, 0, 16)), width, height)


def _in_words(graph: Graph) -> str:
    labels = {node.name: node.label for node in graph.nodes}
    sources = defaultdict(list)
    shared = []
    for link in graph.arrows:
        source = labels[link.source] + " (a guess)" * link.is_a_guess
        if link.is_hidden_cause:
            shared.append(f"{labels[link.target]} shares a hidden cause with {source}.")
        else:
            sources[link.target, link.informs].append(source)
    links = (
        f"{labels[target]} {'is decided knowing' if informs else 'depends on'} {listed(parents)}."
        for (target, informs), parents in sources.items()
    )
    return " ".join([f"Variables: {listed(map(_named, graph.nodes))}.", *links, *shared])

"""The influence diagram: causes on the left and results on the right, or from the top down where that fits better."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.layers import Layers, layered, positions
from causal_advisor.rendering.report.lettering import LINE, wrapped
from causal_advisor.rendering.report.shapes import Shape, outline, reach, shape_of
from causal_tools.spec.findings import Graph
from causal_tools.wording import listed

MOST_SHRINKING = 1.3  # A diagram this many times too wide can be shrunk to fit and still be read.
_MEANINGS = {"decision": "Decision", "chance": "Chance", "quantity": "Quantity", "utility": "Payoff"}
_HEAD = 8  # An arrowhead's length.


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
    arrows = [arrow for arrow in graph.arrows if arrow.source != arrow.target]
    edges = [(number[arrow.source], number[arrow.target]) for arrow in arrows]
    layers = layered(len(number), edges)
    if layers is None:
        return _apology(graph, width)
    arrows_in = Counter(target for _, target in edges)
    shapes = [shape_of(node, arrows_in[at]) for at, node in enumerate(graph.nodes)]
    placed, turned = (_placed(layers, shapes, downward) for downward in (False, True))
    room = MOST_SHRINKING * width
    if placed.size[0] > room and turned.size[0] <= max(room, placed.size[0] / MOST_SHRINKING):
        placed = turned
    ports = _ports(layers, placed)
    parts = [
        _arrow(_course(at, route, placed, ports)[:: 1 if route[0] == edge[0] else -1], arrow.informs)
        for at, (arrow, edge, route) in enumerate(zip(arrows, edges, layers.routes, strict=True))
    ]
    for at, (node, shape) in enumerate(zip(graph.nodes, shapes, strict=True)):
        x, y = placed.point(placed.middle(at), placed.across[at])
        label = svg.paragraph("", shape.lines, x, y + 4.5 - (len(shape.lines) - 1) * LINE / 2, "middle")
        parts.append(svg.group("", f"{_MEANINGS[node.role]}: {node.label}", outline(shape, x, y), *label))
    return Diagram(svg.picture(graph.title, _in_words(graph), *placed.size, parts), *placed.size)


def diagram_legend(graph: Graph, width: int = svg.WIDE) -> Markup:
    """A picture of its own, so that it stays in view and at full size while a large diagram scrolls."""
    roles, kinds = {node.role for node in graph.nodes}, {arrow.informs for arrow in graph.arrows}
    keys = [(outline(Shape(role, (), 23, 15), 0, 0), words) for role, words in _MEANINGS.items() if role in roles]
    keys += [
        (_arrow([(-12, 0), (12, 0)], informs), "Known when deciding" if informs else "Influences")
        for informs in sorted(kinds)
    ]
    parts, height = svg.legend(keys, 0, width)
    return svg.picture("Legend", f"The shapes for: {listed(words for _, words in keys)}.", width, height, parts)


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
            start -= _HEAD + 2
        points += [placed.point(along, placed.across[slot] + offset) for along in (start, end)]
    return points


def _arrow(points: Sequence[svg.Point], informs: bool) -> Markup:
    (tail_x, tail_y), (x, y) = points[-2:]
    dx, dy = (x > tail_x) - (x < tail_x), (y > tail_y) - (y < tail_y)
    neck = (x - _HEAD * dx, y - _HEAD * dy)
    path = [f"M{svg.coordinates(points[0])}"]
    for at, ((x0, y0), (x1, y1)) in enumerate(pairwise([*points[:-1], neck])):
        bends = [((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1)] if dx else [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2)]
        path.append(f"C{svg.coordinates(*bends, (x1, y1))}" if at % 2 else f"L{svg.coordinates((x1, y1))}")
    wings = [(neck[0] + side * dy, neck[1] + side * dx) for side in (-3.6, 3.6)]
    shaft = svg.element("path", "arrow informs" if informs else "arrow", d="".join(path))
    return shaft + svg.polygon("head", (x, y), *wings)


def _apology(graph: Graph, width: int) -> Diagram:
    words = f"With {len(graph.nodes):,} variables and {len(graph.arrows):,} arrows, this is too tangled to draw."
    lines = wrapped(words, width, 3)
    height = len(lines) * LINE + 8
    return Diagram(svg.picture(graph.title, words, width, height, svg.paragraph("", lines, 0, 16)), width, height)


def _in_words(graph: Graph) -> str:
    labels = {node.name: node.label for node in graph.nodes}
    sources = defaultdict(list)
    for arrow in graph.arrows:
        sources[arrow.target, arrow.informs].append(labels[arrow.source])
    links = (
        f"{labels[target]} {'is decided knowing' if informs else 'depends on'} {listed(parents)}."
        for (target, informs), parents in sources.items()
    )
    return " ".join([f"Variables: {listed(labels.values())}.", *links])

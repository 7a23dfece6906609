"""The conventional shapes of an influence diagram, each sized to hold its label."""

from dataclasses import dataclass
from math import sqrt

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.lettering import LINE, width_of, wrapped
from causal_tools.spec.findings import Node
from causal_tools.wording import capitalised

_USUAL_LINE, _WIDEST_LINE, _MOST_LINES = 112, 180, 4
_POINT = 0.3  # How far a hexagon's points stick out, as a share of its height.
_CORNER = 12


@dataclass(frozen=True)
class Shape:
    role: str
    lines: tuple[str, ...]
    width: float
    height: float
    is_hidden: bool = False


def shape_of(node: Node, arrows_in: int) -> Shape:
    label = capitalised(node.label)
    # A line grows before a word is broken or the label is cut short.
    needed = max(_USUAL_LINE, 1.2 * width_of(label) / _MOST_LINES, *(width_of(word) + 1 for word in label.split()))
    lines = wrapped(label, min(needed, _WIDEST_LINE), _MOST_LINES)
    width, height = max(map(width_of, lines)), float(len(lines) * LINE)
    if node.role == "chance":  # An ellipse must be larger than a box to clear the same corners.
        width, height = width * (1.05 if len(lines) == 1 else 1.22), height * 1.2
    height = max(height + 20, min(arrows_in * 11, 110))
    width = max(width + 22 + (node.role == "utility") * _POINT * height, 60)
    return Shape(node.role, lines, width, height, node.hidden)


def outline(shape: Shape, x: float, y: float) -> Markup:
    css, dx, dy = f"node {shape.role}" + " unmeasured" * shape.is_hidden, shape.width / 2, shape.height / 2
    match shape.role:
        case "chance":
            return svg.element("ellipse", css, cx=x, cy=y, rx=dx, ry=dy)
        case "utility":
            flat = dx - _POINT * shape.height
            corners = [(-dx, 0), (-flat, -dy), (flat, -dy), (dx, 0), (flat, dy), (-flat, dy)]
            return svg.polygon(css, *((x + a, y + b) for a, b in corners))
        case "quantity":
            radius = min(_CORNER, dy * 0.8)
            outer = svg.box(css, x - dx, y - dy, 2 * dx, 2 * dy, radius)
            return outer + svg.box(f"{css} inner", x - dx + 3, y - dy + 3, 2 * dx - 6, 2 * dy - 6, radius - 3)
    return svg.box(css, x - dx, y - dy, 2 * dx, 2 * dy)


def reach(shape: Shape, offset: float, *, downward: bool) -> float:
    """How far the outline is from the middle, along a line that passes `offset` to one side of the middle."""
    along, across = (shape.height / 2, shape.width / 2) if downward else (shape.width / 2, shape.height / 2)
    share, point = abs(offset) / across, _POINT * shape.height
    if shape.role == "chance":
        return along * sqrt(1 - share**2)
    if shape.role == "utility":
        return along * min(1, (across - abs(offset)) / point) if downward else along - point * share
    return along

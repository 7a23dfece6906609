"""How each kind of arrow is drawn. Kinds differ in more than colour, so that they survive a black-and-white printer."""

from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from causal_advisor.rendering.report import svg
from causal_advisor.rendering.report.arcs import Curve

HEAD = 8  # An arrowhead's length.


def arrow(points: Sequence[svg.Point], *, informs: bool = False, is_a_guess: bool = False) -> Markup:
    """Runs straight between the points of each pair, and bends from one pair to the next."""
    (tail_x, tail_y), (x, y) = points[-2:]
    dx, dy = (x > tail_x) - (x < tail_x), (y > tail_y) - (y < tail_y)
    path = [f"M{svg.coordinates(points[0])}"]
    for at, ((x0, y0), (x1, y1)) in enumerate(pairwise([*points[:-1], (x - HEAD * dx, y - HEAD * dy)])):
        bends = [((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1)] if dx else [(x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2)]
        path.append(f"C{svg.coordinates(*bends, (x1, y1))}" if at % 2 else f"L{svg.coordinates((x1, y1))}")
    shaft = svg.element("path", "arrow" + " informs" * informs + " guess" * is_a_guess, d="".join(path))
    drawn = shaft + _head("head" + " guess" * is_a_guess, complex(x, y), complex(dx, dy))
    if not is_a_guess:
        return drawn
    before, after = points[1:3] if len(points) > 2 else (points[0], (x - HEAD * dx, y - HEAD * dy))
    return drawn + _doubt((complex(*before) + complex(*after)) / 2)


def arc(curve: Curve, *, is_a_guess: bool = False) -> Markup:
    css = "hidden-cause" + " guess" * is_a_guess
    start, *rest = ((point.real, point.imag) for point in curve.controls)
    drawn = svg.element("path", f"arrow {css}", d=f"M{svg.coordinates(start)}C{svg.coordinates(*rest)}")
    share = min(HEAD / curve.length, 0.3)
    for tip, neck in ((0, share), (1, 1 - share)):
        heading = curve.at(tip) - curve.at(neck)
        drawn += _head(f"head {css}", curve.at(tip), heading / abs(heading))
    return drawn + _doubt(curve.at(0.5)) if is_a_guess else drawn


def _head(css: str, tip: complex, heading: complex) -> Markup:
    corners = [tip, *(tip + heading * complex(-HEAD, side) for side in (-3.6, 3.6))]
    return svg.polygon(css, *((corner.real, corner.imag) for corner in corners))


def _doubt(at: complex) -> Markup:
    return svg.text("doubt", "?", at.real, at.imag + 4.5, "middle")

"""Curves between nodes that are already placed, bent to keep clear of the other nodes and lines.

Points are complex numbers here, so that a quarter turn is a product with 1j.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from causal_advisor.rendering.report.shapes import Shape, reach

_CELL = 7  # Lines that pass through one square of this size are hard to tell apart.
_BULGES = (36, 60, 90, 130, 190, 280, 400)
# How far each end's control point leans towards the other end, and the share of the bulge at each end.
_FORMS = (
    *((lean, 1, 1) for lean in (0.25, 0, -0.2)),
    *((lean, *ends) for lean in (0.4, 0) for ends in ((1, -1), (1.5, 0), (0, 1.5))),
)
_SHORTEST = 40  # Room for two heads and some dashes.
_MOST_SAMPLES = 300
_NOT_A_BOW, _THROUGH_A_NODE = 250, 1000  # Costs, in pixels of length.


@dataclass(frozen=True)
class Curve:
    """A cubic Bézier curve."""

    controls: tuple[complex, complex, complex, complex]

    def at(self, t: float) -> complex:
        (a, b, c, d), s = self.controls, 1 - t
        return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)

    def part(self, start: float, end: float) -> "Curve":
        a, b, c, d = self.controls

        def pull(t: float) -> complex:
            return (end - start) * ((1 - t) ** 2 * (b - a) + 2 * t * (1 - t) * (c - b) + t * t * (d - c))

        return Curve((self.at(start), self.at(start) + pull(start), self.at(end) - pull(end), self.at(end)))

    @property
    def length(self) -> float:
        return sum(abs(b - a) for a, b in pairwise(self.at(step / 8) for step in range(9)))

    def samples(self) -> list[complex]:
        steps = min(int(self.length / 4) + 1, _MOST_SAMPLES)
        return [self.at(step / steps) for step in range(steps + 1)]


def arcs_between(
    pairs: Sequence[tuple[int, int]], nodes: Sequence[tuple[Shape, complex]], lines: Iterable[Sequence[complex]]
) -> list[Curve]:
    """For each pair, a curve from one outline to the other. `lines` are the corners of the arrows already drawn."""
    if not pairs:
        return []
    owners = {cell: at for at, node in enumerate(nodes) for cell in _covered(*node)}
    taken = {_cell(point) for line in lines for a, b in pairwise(line) for point in Curve((a, a, b, b)).samples()}
    arcs = []
    for pair in pairs:
        ends = [nodes[at] for at in pair]
        tried = sorted(_candidates(*ends), key=lambda candidate: candidate[0])
        best, least = tried[0][1], float("inf")
        for awkwardness, curve in tried:
            if (cost := awkwardness) >= least:
                break
            points = curve.samples()
            cells = [_cell(point) for point in points]
            cost += _THROUGH_A_NODE * sum(owners.get(cell, pair[0]) not in pair for cell in cells)
            if cost < least:  # It may graze its own two nodes, or turn back into them.
                cost += _THROUGH_A_NODE * sum(_is_within(point, *end, 2) for point in points[2:-2] for end in ends)
            cost += 10 * sum(cell in taken for cell in cells) + 40 * sum(c in taken for c in cells[:3] + cells[-3:])
            if cost < least:
                best, least = curve, cost
        arcs.append(best)
        taken.update(_cell(point + nudge) for point in best.samples() for nudge in (3, -3, 3j, -3j))
    return arcs


def _candidates(first: tuple[Shape, complex], second: tuple[Shape, complex]) -> Iterator[tuple[float, Curve]]:
    """Each with how awkward it is. Most bow to one side; a hook or an S can slip between nodes where no bow does."""
    start, end = sorted((first[1], second[1]), key=lambda point: (point.real, point.imag))
    head, tail = (first, second) if start == first[1] else (second, first)
    chord = end - start
    for bulge, side, (lean, leaving, arriving) in product(_BULGES, (-1j, 1j), _FORMS):
        aside = (bulge + abs(chord) / 10) * side * chord / abs(chord)
        whole = Curve((start, start + lean * chord + leaving * aside, end - lean * chord + arriving * aside, end))
        curve = whole.part(_leaves(whole, 0, *head), _leaves(whole, 1, *tail))
        is_cramped = abs(curve.at(1) - curve.at(0)) < _SHORTEST
        # Rounded, so that mirror images tie and the upper one is taken.
        yield round(curve.length + _NOT_A_BOW * (leaving != arriving) + _THROUGH_A_NODE * is_cramped), curve


def _leaves(curve: Curve, inside: float, shape: Shape, middle: complex) -> float:
    """Where the curve crosses the outline, between one of its ends and its middle."""
    outside = 0.5
    for _ in range(12):
        t = (inside + outside) / 2
        inside, outside = (t, outside) if _is_within(curve.at(t), shape, middle, 1) else (inside, t)
    return outside


def _is_within(point: complex, shape: Shape, middle: complex, margin: float) -> bool:
    x, y = abs((point - middle).real) - margin, max(abs((point - middle).imag) - margin, 0)
    return y < shape.height / 2 and x < reach(shape, y, downward=False)


def _cell(point: complex) -> tuple[int, int]:
    return int(point.real // _CELL), int(point.imag // _CELL)


def _covered(shape: Shape, middle: complex) -> Iterator[tuple[int, int]]:
    corner = complex(shape.width, shape.height) / 2
    (left, top), (right, bottom) = _cell(middle - corner), _cell(middle + corner)
    return product(range(left, right + 1), range(top, bottom + 1))

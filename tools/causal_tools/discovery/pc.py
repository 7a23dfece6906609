"""The PC search, in the form of Colombo and Maathuis (2014) that does not depend on the order of the columns."""

from collections.abc import Iterator
from itertools import combinations

from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.patterns import Knowledge, Masks, Pattern, as_told, closed, pairs_in, with_unopposed
from causal_tools.graphs.mixed import members, singles

LEVEL = 0.01
DEPTH = 4  # The most columns held fixed in one test. A link that more would remove is kept.


def pc(evidence: Evidence, knowledge: Knowledge) -> Pattern:
    adjacent = _skeleton(evidence, knowledge)
    pattern, arrows, unsure = as_told(adjacent, knowledge), set(), set()
    for a, b in combinations(range(evidence.count), 2):
        if adjacent[a] >> b & 1 or not (shared := adjacent[a] & adjacent[b]):
            continue
        found = [
            given for depth in range(DEPTH + 1) for given in separators(evidence, knowledge, adjacent, a, b, depth)
        ]
        for middle in members(shared):
            holding = sum(given >> middle & 1 for given in found)
            can_collide = not (pattern.has_arrow(middle, a) or pattern.has_arrow(middle, b))
            if 2 * holding < len(found) and can_collide:
                arrows |= {(a, middle), (b, middle)}
            if 2 * holding <= len(found):
                unsure |= {(a, middle, b), (b, middle, a)}
    return closed(with_unopposed(pattern, arrows, knowledge), knowledge, unsure)


def _skeleton(evidence: Evidence, knowledge: Knowledge) -> Masks:
    nothing = (0,) * evidence.count
    pattern = Pattern(nothing, Pattern(knowledge.allowed, nothing).adjacent)
    kept = Pattern(knowledge.required, nothing).adjacent
    for depth in range(DEPTH + 1):
        adjacent = pattern.open
        for a, b in pairs_in(adjacent):
            if (
                a < b
                and not kept[a] >> b & 1
                and next(separators(evidence, knowledge, adjacent, a, b, depth), None) is not None
            ):
                pattern = pattern.without(a, b)
    return pattern.open


def separators(evidence: Evidence, knowledge: Knowledge, adjacent: Masks, a: int, b: int, depth: int) -> Iterator[int]:
    """Only possible causes are held fixed. To hold a known effect fixed could cancel a real link."""
    sides = (adjacent[own] & knowledge.allowed[own] & ~(1 << other) for own, other in ((a, b), (b, a)))
    tried = dict.fromkeys(sum(chosen) for side in sides for chosen in combinations(singles(side), depth))
    return (given for given in tried if evidence.p_value(a, b, given) > LEVEL)

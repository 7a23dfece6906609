"""FCI (Spirtes, Glymour and Scheines, 2000), which allows for hidden common causes.

causal-learn's search runs on our test. It is not given the constraints, as it reads "a cannot cause b" as "b causes a".
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.patterns import Knowledge, Masks, Pair
from causal_tools.discovery.pc import DEPTH, LEVEL, separators
from causal_tools.graphs.mixed import members, union

_TEST = "causal_advisor"
_TAIL, _HEAD, _OPEN = -1, 1, 2
_PLAINLY = 1e-4
_OFTEN = 0.2
_LIBRARY_WORK = 10  # What the library spends around each test.


@dataclass(frozen=True)
class Readings:
    """What could explain the link between a pair."""

    forward: bool
    backward: bool
    hidden: bool  # A hidden common cause alone, with neither causing the other.

    def widened(self, resamples: Sequence["Readings"]) -> "Readings":
        """With whatever else the resamples often allow, as one wrong test can turn many of FCI's marks."""
        shares = np.mean([astuple(readings) for readings in resamples or [self]], axis=0)
        return Readings(*(own or bool(share >= _OFTEN) for own, share in zip(astuple(self), shares, strict=True)))


@cache
def _search() -> Any:
    from causallearn.search.ConstraintBased import FCI
    from causallearn.utils.cit import CIT_Base, register_ci_test

    def start(self: Any, _: object, test: Any) -> None:
        self.test, self.method = test, _TEST

    register_ci_test(
        _TEST, type("Test", (CIT_Base,), {"__init__": start, "__call__": lambda self, *asked: self.test(*asked)})
    )
    # It prints whatever it is told, and to redirect stdout would silence other threads too.
    vars(FCI)["print"] = lambda *_, **__: None
    return FCI.fci


def fci(evidence: Evidence, knowledge: Knowledge) -> dict[Pair, Readings]:
    def is_required(a: int, b: int) -> bool:
        return bool(knowledge.required[b] >> a & 1)

    def test(one: int, other: int, given: Any = ()) -> float:
        a, b = int(one), int(other)
        evidence.work += _LIBRARY_WORK
        held = union(1 << int(node) for node in given) & ~(1 << a | 1 << b)
        return 0.0 if is_required(a, b) or is_required(b, a) else evidence.p_value(a, b, held)

    stand_in = np.zeros((evidence.count, evidence.count))
    marks = _search()(stand_in, _TEST, LEVEL, DEPTH, show_progress=False, test=test)[0].graph
    adjacent = tuple(union(1 << int(node) for node in np.flatnonzero(row)) for row in marks)
    for a, b in np.argwhere((marks == _HEAD) & (marks.T == _HEAD)).tolist():
        if not _is_a_sure_collider(evidence, knowledge, adjacent, a, b):
            marks[a, b] = _OPEN
    links, parents = {}, list(knowledge.required)
    for a, b in combinations(range(evidence.count), 2):
        if is_required(a, b) or is_required(b, a):
            links[a, b] = Readings(is_required(a, b), is_required(b, a), hidden=False)
        elif marks[a, b]:
            forward, backward = (
                bool(marks[s, t] != _HEAD) and knowledge.permits(parents, s, t) for s, t in ((a, b), (b, a))
            )
            is_caused = any(
                can and marks[s, t] == _TAIL and marks[t, s] == _HEAD
                for can, s, t in ((forward, a, b), (backward, b, a))
            )
            links[a, b] = Readings(forward, backward, hidden=not is_caused)
            if is_caused:
                parents[b if forward else a] |= 1 << (a if forward else b)
    return links


def _is_a_sure_collider(evidence: Evidence, knowledge: Knowledge, adjacent: Masks, middle: int, end: int) -> bool:
    """One weak test can put a head on each end of a plain arrow. So some third column must be independent of `end`
    only while `middle` is left free, and plainly dependent when it is held fixed."""
    for other in members(adjacent[middle] & ~adjacent[end] & ~(1 << end)):
        found = [s for depth in range(DEPTH + 1) for s in separators(evidence, knowledge, adjacent, end, other, depth)]
        if found and all(evidence.p_value(end, other, given | 1 << middle) < _PLAINLY for given in found):
            return True
    return False

"""Searches that raise a score, step by step. Neither ever visits a graph that breaks a constraint."""

from collections.abc import Iterator
from itertools import permutations

from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.patterns import Knowledge, Masks, Pattern, class_of, one_graph_of, pairs_in
from causal_tools.graphs.mixed import members, reach

_LEAST_GAIN = 1e-3
_Move = tuple[float, int, int, int]  # The gain, the source, the target, and the open neighbours that become parents.


def ges(evidence: Evidence, knowledge: Knowledge) -> Pattern:
    """Greedy equivalence search: Chickering (2002), theorems 15 and 17."""
    pattern, score = class_of(knowledge.required, knowledge), _score(evidence, knowledge.required)
    while True:
        start = score
        for moves, made in ((_insertions, _inserted), (_deletions, _deleted)):
            while True:
                ranked = sorted(
                    (move for move in moves(evidence, knowledge, pattern) if move[0] > _LEAST_GAIN), reverse=True
                )
                graphs = (one_graph_of(made(pattern, *move[1:]), knowledge) for move in ranked)
                if (
                    graph := next((g for g in graphs if g and _score(evidence, g) > score + _LEAST_GAIN), None)
                ) is None:
                    break
                pattern, score = class_of(graph, knowledge), _score(evidence, graph)
        if score == start:
            return pattern


def _score(evidence: Evidence, parents: Masks) -> float:
    return sum(evidence.gain(a, b, parents[b] & (1 << a) - 1) for a, b in pairs_in(parents))


def _insertions(evidence: Evidence, knowledge: Knowledge, pattern: Pattern) -> Iterator[_Move]:
    for x, y in pairs_in([allowed & ~near for allowed, near in zip(knowledge.allowed, pattern.adjacent, strict=True)]):
        for held in pattern.cliques(pattern.open[y] & pattern.adjacent[x], pattern.open[y] & ~pattern.adjacent[x]):
            gain = evidence.gain(x, y, pattern.parents[y] | held)
            if gain > 0 and not reach(pattern.onward, 1 << y, ~held) >> x & 1:
                yield gain, x, y, held


def _inserted(pattern: Pattern, x: int, y: int, held: int) -> Pattern:
    return pattern.with_arrows((source, y) for source in members(held & ~pattern.adjacent[x] | 1 << x))


def _deletions(evidence: Evidence, knowledge: Knowledge, pattern: Pattern) -> Iterator[_Move]:
    for y, required in enumerate(knowledge.required):
        for x in members((pattern.parents[y] | pattern.open[y]) & ~required):
            for held in pattern.cliques(0, pattern.open[y] & pattern.adjacent[x]):
                yield -evidence.gain(x, y, (pattern.parents[y] | held) & ~(1 << x)), x, y, held


def _deleted(pattern: Pattern, x: int, y: int, held: int) -> Pattern:
    colliders = members(pattern.open[y] & pattern.adjacent[x] & ~held)
    arrows = [(end, node) for node in colliders for end in (x, y) if pattern.open[end] >> node & 1]
    return pattern.without(x, y).with_arrows(arrows)


def hill_climbing(evidence: Evidence, knowledge: Knowledge) -> Pattern:
    """Adds, drops or turns one arrow at a time. Turns that cost nothing are tried too, to cross level ground."""
    parents, seen, idle = knowledge.required, {knowledge.required}, 0
    while idle <= 2 * evidence.count:
        fresh = (move for move in _steps(evidence, knowledge, parents) if move[1] not in seen)
        if (best := max(fresh, default=None)) is None:
            break
        parents, idle = best[1], 0 if best[0] > _LEAST_GAIN else idle + 1
        seen.add(parents)
    return class_of(parents, knowledge)


def _steps(evidence: Evidence, knowledge: Knowledge, parents: Masks) -> Iterator[tuple[float, Masks]]:
    """The neighbouring graphs that score no worse."""
    upstream = [knowledge.upstream(parents, node) for node in range(evidence.count)]
    for x, y in permutations(range(evidence.count), 2):
        if not parents[y] >> x & 1:
            if (
                knowledge.allowed[y] >> x & 1
                and not upstream[x] >> y & 1
                and (gain := evidence.gain(x, y, parents[y])) > 0
            ):
                yield gain, _toggled(parents, x, y)
        elif not knowledge.required[y] >> x & 1:
            dropped = _toggled(parents, x, y)
            if (loss := evidence.gain(x, y, dropped[y])) < 0:
                yield -loss, dropped
            if (gain := evidence.gain(y, x, parents[x]) - loss) > -1e-5 and knowledge.permits(dropped, y, x):
                yield gain, _toggled(dropped, y, x)


def _toggled(parents: Masks, source: int, target: int) -> Masks:
    return (*parents[:target], parents[target] ^ 1 << source, *parents[target + 1 :])

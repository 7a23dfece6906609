"""Time identification against y0: `python -m advisor_evals.speed.identification`."""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import geometric_mean
from time import process_time

import numpy as np
from y0.algorithm.identify import identify_outcomes
from y0.dsl import Variable
from y0.graph import NxMixedGraph

from advisor_evals.speed.timing import Timing, report
from causal_tools import Problem, check, solve

NODES, LARGE = 200, 1000
GRAPHS_EACH = 5
_REPEATS = 3  # The peer takes seconds.
# A name for each shape of graph, how far back a node's links may reach, and its hidden causes for each node.
SHAPES = (("local", 10, 0.1), ("local", 10, 0.4), ("wide", LARGE, 0.1), ("wide", LARGE, 0.4))

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Case:
    names: list[str]
    arrows: Pairs
    hidden_causes: Pairs
    causes: list[str]

    @property
    def problem(self) -> Problem:
        links = [f"{a} -> {b}" for a, b in self.arrows] + [f"{a} <-> {b}" for a, b in self.hidden_causes]
        return check(Problem.model_validate({"model": {"arrows": links}, "questions": [self.query]}))

    @property
    def query(self) -> str:
        return f"identify({', '.join(self.causes)} -> {self.names[-1]})"


def random_case(size: int, reach: int, confounding: float, causes: int, rng: np.random.Generator) -> Case:
    """Each node has two parents. The outcome is the last node, and the causes are among its ancestors."""
    names = [f"v{at}" for at in range(size)]

    def earlier(at: int, count: int) -> Pairs:
        return [(name, names[at]) for name in rng.permutation(names[max(0, at - reach) : at])[:count].tolist()]

    arrows = [pair for at in range(1, size) for pair in earlier(at, 2)]
    hidden_causes = [pair for at in range(1, size) if rng.random() < confounding for pair in earlier(at, 1)]
    ancestors = {names[-1]}
    for source, target in reversed(arrows):
        ancestors |= {source} if target in ancestors else set()
    return Case(names, arrows, hidden_causes, rng.permutation(sorted(ancestors - {names[-1]}))[:causes].tolist())


def _timed(run: Callable[[], bool]) -> tuple[float, bool]:
    start = process_time()
    verdict = run()
    return process_time() - start, verdict


def _has_a_formula(problem: Problem, *, explain: bool = False) -> bool:
    return solve(problem, explain=explain).formula is not None


def race(case: Case) -> tuple[float, float, bool]:
    """Best CPU times, and the verdict. Ours includes building the graph from the problem, and writing the formula."""
    graph = NxMixedGraph.from_str_edges(nodes=case.names, directed=case.arrows, undirected=case.hidden_causes)
    causes, outcome = {*map(Variable, case.causes)}, Variable(case.names[-1])
    ours, peer = [], []
    for _ in range(_REPEATS):
        ours.append(_timed(partial(_has_a_formula, case.problem)))
        peer.append(_timed(lambda: identify_outcomes(graph, causes, outcome) is not None))
    if len({verdict for _, verdict in ours + peer}) > 1:
        raise SystemExit(f"The verdicts differ on {case.query}.")
    return min(ours)[0], min(peer)[0], ours[0][1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="picks the graphs")
    rng, timings = np.random.default_rng(parser.parse_args().seed), []
    for (shape, reach, confounding), causes in product(SHAPES, (1, 5)):
        cases = [random_case(NODES, reach, confounding, causes, rng) for _ in range(GRAPHS_EACH)]
        ours, peer, verdicts = zip(*map(race, cases), strict=True)
        work = f"{shape}, {confounding} hidden causes a node, {causes} set, {sum(verdicts)} identified"
        timings.append(Timing(work, geometric_mean(ours), geometric_mean(peer)))
    report(f"Identification, {NODES} nodes, {GRAPHS_EACH} graphs a row", "y0", timings, geometric_mean, 50)
    print(f"\n| {LARGE:,} nodes | Slowest, ms | Slowest with reasons, ms | Longest formula |\n|---|---|---|---|")
    for (shape, reach, confounding), causes in product(SHAPES, (1, 25)):
        cases = [random_case(LARGE, reach, confounding, causes, rng) for _ in range(GRAPHS_EACH)]
        plain, explained = (
            max(_timed(partial(_has_a_formula, case.problem, explain=explain))[0] for case in cases)
            for explain in (False, True)
        )
        longest = max(len(solve(case.problem).formula or "") for case in cases)
        work = f"{shape}, {confounding} hidden causes a node, {causes} set"
        print(f"| {work} | {1000 * plain:,.0f} | {1000 * explained:,.0f} | {longest:,} |")


if __name__ == "__main__":
    main()

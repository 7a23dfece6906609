"""Time network queries and influence diagrams against pyAgrum: `python -m advisor_evals.speed.networks`."""

import os
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median
from time import process_time
from typing import Any

import numpy as np
import pyagrum as gum

from advisor_evals.speed.timing import REPEATS, Timing, report
from causal_tools import Problem, check, load, parse_query, solve
from causal_tools.language.distributions import Array, Draws
from causal_tools.language.formula import state_is
from causal_tools.stress.responses import Probe

NETWORKS = ("alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs")
DIAGRAMS = ((10, 2), (20, 3), (40, 3), (60, 4))  # Nodes, and how many of them are decisions.
QUERIES_EACH = 10
OBSERVATIONS = 5
PARAMETER_SETS = 1000
_SETS_FOR_THE_PEER = 50  # Its loop takes the same time for each, so it solves some and the time is scaled up.


def _raced(ours: Callable[[], Any], *peers: Callable[[], Any]) -> tuple[float, float]:
    """Our best CPU time and the fastest peer's, taking turns so that a busy machine slows all alike."""
    times, answers = np.empty((REPEATS, 1 + len(peers))), []
    for repeat, (at, run) in product(range(REPEATS), enumerate((ours, *peers))):
        start = process_time()
        answers.append(run())
        times[repeat, at] = process_time() - start
    for answer in answers:  # pyAgrum reads a file's numbers in single precision.
        np.testing.assert_allclose(answer, answers[0], atol=1e-5)
    return float(times[:, 0].min()), float(times[:, 1:].min())


def _posterior(problem: Problem, query: str) -> list[float]:
    return [score.value for score in solve(problem, query).scores]


def _peer_posterior(engine: Any, network: Any, target: str, evidence: Mapping[str, int]) -> Any:
    inference = engine(network)
    inference.setEvidence(dict(evidence))
    inference.addTarget(target)
    return inference.posterior(target).tolist()


def _drawn_world(network: Any, rng: np.random.Generator) -> dict[str, int]:
    world: dict[str, int] = {}
    for node in network.topologicalOrder():
        parents = [network.variable(parent).name() for parent in network.parents(node)]
        chances = network.cpt(node).extract({parent: world[parent] for parent in parents}).toarray()
        world[network.variable(node).name()] = int(rng.choice(len(chances), p=chances / chances.sum()))
    return world


def time_queries(path: Path, given: int = OBSERVATIONS, seed: int = 0) -> Timing:
    """Every other query has an intervention. Cutting its arrows is not counted against the peer."""
    problem, whole, rng = load(path), gum.loadBN(str(path)), np.random.default_rng(seed)
    times = []
    for at in range(QUERIES_EACH):
        world, network = _drawn_world(whole, rng), gum.BayesNet(whole)
        target, *known = rng.choice(sorted(world), 1 + given, replace=False).tolist()
        terms = [state_is(name, network.variable(name).label(world[name])) for name in known]
        if at % 2 and known:
            terms[0] = f"do({terms[0]})"
            for parent in network.parents(known[0]):
                network.eraseArc(parent, network.idFromName(known[0]))
            network.cpt(known[0]).fillWith(1).normalize()
        evidence = {name: world[name] for name in known}
        peers = [
            partial(_peer_posterior, engine, network, target, evidence)
            for engine in (gum.LazyPropagation, gum.VariableElimination)
        ]
        query = f"P({target} | {', '.join(terms)})" if terms else f"P({target})"
        times.append(_raced(partial(_posterior, problem, query), *peers))
    ours, peer = (geometric_mean(side) for side in zip(*times, strict=True))
    return Timing(f"{path.stem}, {whole.size()} nodes", ours, peer)


@dataclass(frozen=True)
class Node:
    name: str  # Its first letter gives the kind: x for chance, d for decision, u for utility.
    parents: tuple[str, ...]
    table: Array  # For each state of the parents: the chance of the first of two states, or the payoff.


def random_diagram(size: int, decisions: int) -> list[Node]:
    """A chain of binary variables, each with up to two of the five before it as parents. A fifth are payoffs."""
    rng, nodes = np.random.default_rng(size), list[Node]()
    count = size - size // 5
    stages = {count * (at + 1) // (decisions + 1) for at in range(decisions)}
    for at in range(count):
        near = [node.name for node in nodes[-5:]]
        parents = tuple(rng.permutation(near)[:2].tolist())
        nodes.append(Node(f"{'d' if at in stages else 'x'}{at}", parents, rng.uniform(0.05, 0.95, [2] * len(parents))))
    for at in np.linspace(min(stages), count - 1, size // 5).astype(int).tolist():
        nodes.append(Node(f"u{at}", (nodes[at - 1].name, nodes[at].name), rng.uniform(-100, 100, (2, 2))))
    return nodes


def _as_problem(nodes: Sequence[Node]) -> Problem:
    """The first variable's chance is the input p, and the last payoff's first cell is the input v."""
    variables: dict[str, Any] = {}
    for node in nodes:
        cells: list[Any] = node.table.ravel().tolist()
        cells[0] = "p" if node is nodes[0] else "v" if node is nodes[-1] else cells[0]
        cases = [dict(zip(node.parents, case, strict=True)) for case in product("ab", repeat=len(node.parents))]
        rows = list(zip(cases, cells, strict=True))
        table = [{"when": when, "chances": {"a": cell, "b": "rest"}} for when, cell in rows]
        variables[node.name] = {
            "x": {"kind": "chance", "states": ["a", "b"], "table": table},
            "d": {"kind": "decision", "options": ["a", "b"], "sees": node.parents},
            "u": {"kind": "utility", "value": [{"when": when, "value": cell} for when, cell in rows]},
        }[node.name[0]]
    inputs = {"p": float(nodes[0].table), "v": float(nodes[-1].table[0, 0])}
    return check(Problem.model_validate({"inputs": inputs, "model": {"variables": variables}}))


def _as_peer_diagram(nodes: Sequence[Node]) -> Any:
    """With an arrow for everything that a decision remembers."""
    diagram, history = gum.InfluenceDiagram(), set[str]()
    for node in nodes:
        kind = node.name[0]
        add = {"x": diagram.addChanceNode, "d": diagram.addDecisionNode, "u": diagram.addUtilityNode}[kind]
        add(gum.LabelizedVariable(node.name, "", 1 if kind == "u" else 2))
        history |= set(node.parents) if kind == "d" else set()
        for parent in sorted(history) if kind == "d" else reversed(node.parents):
            diagram.addArc(parent, node.name)
        if kind == "d":
            history.add(node.name)
        elif kind == "x":
            diagram.cpt(node.name).fillWith(np.stack([node.table, 1 - node.table], axis=-1).ravel().tolist())
        else:
            diagram.utility(node.name).fillWith(node.table.ravel().tolist())
    return diagram


def _peer_best(diagram: Any) -> float:
    inference = gum.ShaferShenoyLIMIDInference(diagram)  # An engine that is reused keeps stale tables.
    inference.makeInference()
    return float(inference.MEU()["mean"])


def time_diagram(size: int, decisions: int) -> Timing:
    nodes = random_diagram(size, decisions)
    problem, diagram = _as_problem(nodes), _as_peer_diagram(nodes)
    return Timing(f"{size} nodes", *_raced(lambda: solve(problem, "best").value, partial(_peer_best, diagram)))


def time_batch(size: int, decisions: int) -> Timing:
    nodes, rng = random_diagram(size, decisions), np.random.default_rng(0)
    probe, diagram = Probe(_as_problem(nodes), parse_query("best"), Draws()), _as_peer_diagram(nodes)
    batch = {"p": rng.random(PARAMETER_SETS), "v": rng.uniform(-100, 100, PARAMETER_SETS)}

    def peer_values() -> Iterator[float]:
        for p, v in zip(batch["p"][:_SETS_FOR_THE_PEER], batch["v"], strict=False):
            diagram.cpt(nodes[0].name).fillWith([p, 1 - p])
            diagram.utility(nodes[-1].name).fillWith([v, *nodes[-1].table.ravel()[1:]])
            yield _peer_best(diagram)

    ours, peer = _raced(lambda: probe(batch).value[:_SETS_FOR_THE_PEER], lambda: list(peer_values()))
    return Timing(f"{size} nodes", ours, peer * PARAMETER_SETS / _SETS_FOR_THE_PEER)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--given", type=int, default=OBSERVATIONS, help="variables given in each query, at most 36")
    parser.add_argument("--seed", type=int, default=0, help="picks the queries")
    parser.add_argument("--queries-only", action="store_true")
    options = parser.parse_args()
    gum.setNumberOfThreads(1)
    folder = Path(os.environ.get("ADVISOR_TEST_DATA", "../shared/data")) / "networks"
    if not folder.is_dir():
        raise SystemExit(f"{folder} is not a folder. Set ADVISOR_TEST_DATA to the one that holds networks/.")
    queries = [time_queries(folder / f"{name}.bif", options.given, options.seed) for name in NETWORKS]
    report("Posterior or do() query", "pyAgrum", queries, geometric_mean, 2)
    if options.queries_only:
        return
    report("Influence diagram", "pyAgrum", [time_diagram(*shape) for shape in DIAGRAMS], geometric_mean, 2)
    batches = [time_batch(*shape) for shape in DIAGRAMS]
    report(f"Under {PARAMETER_SETS:,} parameter sets", "pyAgrum", batches, median, 100)


if __name__ == "__main__":
    main()

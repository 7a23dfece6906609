"""Run every search, on the rows and on resamples of them, and keep what they agree on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

import numpy as np

from causal_tools import progress
from causal_tools.discovery import lingam
from causal_tools.discovery.evidence import MOST_WORK, Evidence
from causal_tools.discovery.greedy import ges, hill_climbing
from causal_tools.discovery.patterns import Knowledge, Pattern, as_told, one_graph_of
from causal_tools.discovery.pc import pc
from causal_tools.discovery.sample import Sample
from causal_tools.language.distributions import Array

SEARCHES: Mapping[str, Callable[[Evidence, Knowledge], Pattern]] = {
    "PC": pc,
    "GES": ges,
    "hill climbing": hill_climbing,
}
LINGAM = "LiNGAM"
STABLE = 0.8
_FEWEST_RESAMPLES, _MOST_RESAMPLES = 5, 20
_LINGAM_WORK = 150  # For each cube of the number of columns, in the units of `Evidence.work`.
_SURE = 0.9


@dataclass(frozen=True)
class Ensemble:
    graphs: Mapping[str, Pattern]  # By method, from all the rows.
    resamples: Mapping[str, tuple[Pattern, ...]]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    is_directed: bool
    found_by: tuple[str, ...]
    stability: float  # The share of the runs on resamples that had the link.
    pointing: float  # The share of those in which it ran from the source to the target.
    is_kept: bool
    is_firm: bool = False


def resampling(sample: Sample, work: int, seed: int) -> Iterator[tuple[list[Array], Evidence]]:
    """As many resamples as the budget allows, if each takes this much work."""
    rng = np.random.default_rng(seed)
    count = int(np.clip(MOST_WORK // max(work, 1), _FEWEST_RESAMPLES, _MOST_RESAMPLES))
    for done in range(count):
        progress.report("Searching resamples", done / count)
        blocks = sample.resampled(rng)
        yield blocks, Evidence(blocks, sample.worth * len(blocks[0]) / sample.size)


def ensemble_of(sample: Sample, knowledge: Knowledge, seed: int) -> Ensemble:
    progress.report("Searching for links")
    evidence = Evidence(sample.blocks, sample.worth)
    graphs = {name: search(evidence, knowledge) for name, search in SEARCHES.items()}
    found = _lingam(sample, evidence, knowledge, graphs["GES"])
    if isinstance(found, Pattern):
        graphs[LINGAM] = found
    runs: dict[str, list[Pattern]] = {name: [] for name in graphs}
    for blocks, part in resampling(sample, evidence.work + _LINGAM_WORK * evidence.count**3 * (LINGAM in graphs), seed):
        for name, search in SEARCHES.items():
            runs[name].append(search(part, knowledge))
        if LINGAM in graphs:
            runs[LINGAM].append(lingam.lingam(np.column_stack(blocks), part, knowledge))
    notes = (f"LiNGAM was not used, as {found}.",) if isinstance(found, str) else ()
    return Ensemble(graphs, {name: tuple(patterns) for name, patterns in runs.items()}, notes)


def _lingam(sample: Sample, evidence: Evidence, knowledge: Knowledge, rough: Pattern) -> Pattern | str:
    """Its graph, or why it has none."""
    if not sample.is_continuous:
        return "not every column is a number with many values"
    if evidence.count > lingam.MOST_COLUMNS:
        return f"there are over {lingam.MOST_COLUMNS} columns"
    numbers, gaussian = np.column_stack(sample.blocks), "the noise is not plainly non-Gaussian"
    # Wrong directions mix the noises towards the Gaussian, so this first look only spares a hopeless run.
    if (
        lingam.gaussian_count(lingam.noise_of(numbers, one_graph_of(rough, knowledge) or rough.parents))
        == evidence.count
    ):
        return gaussian
    pattern = lingam.lingam(numbers, evidence, knowledge)
    noise = lingam.noise_of(numbers, pattern.parents)
    if lingam.gaussian_count(noise) > 1:
        return gaussian
    return pattern if lingam.is_independent(noise) else "no straight-line model leaves independent noise"


def edges_of(ensemble: Ensemble, knowledge: Knowledge) -> list[Edge]:
    """Every link that any method found, the best supported first. Those that half of them found are kept."""
    count = len(knowledge.allowed)
    edges = [_edge(ensemble, a, b) for a, b in combinations(range(count), 2)]
    edges = sorted((edge for edge in edges if edge.found_by), key=lambda edge: (-len(edge.found_by), -edge.stability))
    adjacent = [0] * count
    for edge in edges:
        adjacent[edge.source] |= edge.is_kept << edge.target
        adjacent[edge.target] |= edge.is_kept << edge.source
    told = pattern = as_told(tuple(adjacent), knowledge)
    for edge in edges:
        if (
            edge.is_directed
            and pattern.open[edge.source] >> edge.target & 1
            and knowledge.permits(pattern.parents, edge.source, edge.target)
        ):
            pattern = pattern.with_arrows([(edge.source, edge.target)])
    return [_as_in(pattern, told, edge, ensemble, knowledge) for edge in edges]


def _pointing(runs: Sequence[Pattern], a: int, b: int) -> float:
    having = [run for run in runs if run.adjacent[a] >> b & 1]
    return fmean(run.has_arrow(a, b) for run in having) if having else 0.0


def _every_run(ensemble: Ensemble) -> list[Pattern]:
    return [run for runs in ensemble.resamples.values() for run in runs]


def _edge(ensemble: Ensemble, a: int, b: int) -> Edge:
    """A direction needs most of the methods and resamples, or else a sure LiNGAM, and no method against it."""
    graphs = {name: graph for name, graph in ensemble.graphs.items() if graph.adjacent[a] >> b & 1}
    runs, found = _every_run(ensemble), list(graphs.values())
    if _pointing(found, b, a) > _pointing(found, a, b):
        a, b = b, a
    is_usual = _pointing(found, a, b) > 0.5 and _pointing(runs, a, b) > 0.5
    is_by_noise = (
        LINGAM in graphs and graphs[LINGAM].has_arrow(a, b) and _pointing(ensemble.resamples[LINGAM], a, b) >= _SURE
    )
    is_directed = (is_usual or is_by_noise) and not _pointing(found, b, a)
    stability = fmean(run.adjacent[a] >> b & 1 for run in runs)
    return Edge(a, b, is_directed, tuple(graphs), stability, 0, is_kept=2 * len(graphs) >= len(ensemble.graphs))


def _as_in(pattern: Pattern, told: Pattern, edge: Edge, ensemble: Ensemble, knowledge: Knowledge) -> Edge:
    a, b = (edge.target, edge.source) if pattern.has_arrow(edge.target, edge.source) else (edge.source, edge.target)
    pointing = _pointing(_every_run(ensemble), a, b)
    is_linked = len(edge.found_by) == len(ensemble.graphs) and edge.stability >= STABLE
    is_firm = bool(knowledge.required[b] >> a & 1) or (is_linked and (told.has_arrow(a, b) or pointing >= STABLE))
    is_kept, is_directed = bool(pattern.adjacent[a] >> b & 1), pattern.has_arrow(a, b)
    return replace(
        edge,
        source=a,
        target=b,
        is_directed=is_directed,
        pointing=pointing,
        is_kept=is_kept,
        is_firm=is_firm and is_directed,
    )

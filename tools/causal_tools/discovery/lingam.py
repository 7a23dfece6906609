"""DirectLiNGAM (Shimizu and others, 2011), which finds directions from noise that is not Gaussian.

It orders the columns whatever they hold, so its assumptions are checked before its answer counts.
"""

import numpy as np

from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.patterns import Knowledge, Masks, Pattern
from causal_tools.graphs.mixed import members
from causal_tools.language.distributions import Array

MOST_COLUMNS = 15
MOST_ROWS = 2_000
_PLAINLY = 30  # A Jarque-Bera statistic that Gaussian noise all but never reaches.
_LEAST_SHAPE = 0.04  # The same for each row, so that many rows cannot make a slight departure count.
_LINKED_NOISE = 4.5  # In standard errors.


def lingam(numbers: Array, evidence: Evidence, knowledge: Knowledge) -> Pattern:
    from causallearn.search.FCMBased.lingam import DirectLiNGAM

    nodes = range(evidence.count)
    is_sink = [not any(allowed >> node & 1 for allowed in knowledge.allowed) for node in nodes]
    prior = np.full((evidence.count, evidence.count), -1)
    for node in nodes:  # Its prior is about paths, so it is told only of the order. Arrows are chosen below.
        prior[node, list(members(knowledge.upstream(knowledge.required, node) & ~(1 << node)))] = 1
    if not any(knowledge.earlier):
        rank = np.array([0 if not knowledge.allowed[node] else 2 if is_sink[node] else 1 for node in nodes])
        prior[rank[:, None] > rank] = 1
    order = DirectLiNGAM(prior_knowledge=prior if (prior == 1).any() else None).fit(numbers[:MOST_ROWS]).causal_order_
    parents, before = [0] * evidence.count, 0
    for node in map(int, order):
        parents[node] = _pruned(evidence, node, before & knowledge.allowed[node], knowledge.required[node])
        before |= 1 << node
    return Pattern(tuple(parents), (0,) * evidence.count)


def _pruned(evidence: Evidence, node: int, parents: int, required: int) -> int:
    while spare := parents & ~required:
        gain, weakest = min(
            (evidence.gain(parent, node, parents & ~(1 << parent)), parent) for parent in members(spare)
        )
        if gain > 0:
            break
        parents &= ~(1 << weakest)
    return parents


def noise_of(numbers: Array, parents: Masks) -> Array:
    """Standardised, from straight-line fits."""
    centred = numbers[:MOST_ROWS] - numbers[:MOST_ROWS].mean(axis=0)
    noise = centred.copy()
    for node, own in enumerate(parents):
        causes = centred[:, list(members(own))]
        noise[:, node] -= causes @ np.linalg.lstsq(causes, centred[:, node])[0]
    return np.asarray(noise / np.maximum(noise.std(axis=0), 1e-300))


def gaussian_count(noise: Array) -> int:
    """How many columns are not plainly something else."""
    shape = (noise**3).mean(axis=0) ** 2 / 6 + ((noise**4).mean(axis=0) - 3) ** 2 / 24
    return int(((shape < _LEAST_SHAPE) | (len(noise) * shape < _PLAINLY)).sum())


def is_independent(noise: Array) -> bool:
    """Curves, hidden causes and wrong directions all leave the size of one noise tied to another."""
    size, count = noise.shape
    ranks = np.column_stack([noise, np.abs(noise)]).argsort(axis=0, kind="stable").argsort(axis=0)
    ties = np.atleast_2d(np.corrcoef(ranks.T))[count:] * np.tile(1 - np.eye(count), 2)
    return bool(np.abs(ties).max() * np.sqrt(size) < _LINKED_NOISE)

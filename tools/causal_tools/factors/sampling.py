"""Seeded forward sampling, for networks whose exact tables would not fit."""

from collections.abc import Mapping
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from causal_tools.factors.algebra import Factor, require_room
from causal_tools.language.distributions import Array

Worlds = Mapping[int, NDArray[np.int32]]  # For each variable, its state in each sampled world.


def looked_up(factor: Factor, worlds: Worlds) -> Array:
    return np.asarray(factor.table[tuple(worlds[variable] for variable in factor.scope)], dtype=float)


def sample_worlds(
    tables: Mapping[int, Factor], observed: Mapping[int, int], count: int, seed: int
) -> tuple[Worlds, Array]:
    """Worlds that agree with what was observed, and the logarithm of each one's likelihood weight."""
    require_room(count * len(tables) / 4, 2)
    rng = np.random.default_rng(seed)
    worlds: dict[int, NDArray[np.int32]] = {}
    log_weights = np.zeros(count)
    parents = {child: [parent for parent in factor.scope if parent != child] for child, factor in tables.items()}
    for variable in TopologicalSorter(parents).static_order():
        factor = tables[variable]
        if variable in observed:
            worlds[variable] = np.full(count, observed[variable], dtype=np.int32)
            with np.errstate(divide="ignore"):
                log_weights += np.log(looked_up(factor, worlds))
            continue
        cumulative = np.moveaxis(factor.table, factor.scope.index(variable), 0).cumsum(axis=0)[:-1]
        uniforms = rng.random(count)
        if not parents[variable]:
            worlds[variable] = np.searchsorted(cumulative, uniforms, side="right").astype(np.int32)
            continue
        rows = np.ravel_multi_index([worlds[parent] for parent in parents[variable]], cumulative.shape[1:])
        worlds[variable] = sum((edge.take(rows) <= uniforms for edge in cumulative), np.zeros(count, np.int32))
    return worlds, log_weights

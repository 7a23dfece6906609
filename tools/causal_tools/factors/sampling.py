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
        cumulative = np.moveaxis(factor.table, factor.scope.index(variable), -1).cumsum(axis=-1)
        if parents[variable]:
            rows = cumulative[tuple(worlds[parent] for parent in parents[variable])]
            drawn = (rows <= rng.random((count, 1))).sum(axis=1)
        else:
            drawn = np.searchsorted(cumulative, rng.random(count), side="right")
        worlds[variable] = np.minimum(drawn, cumulative.shape[-1] - 1).astype(np.int32)
    return worlds, log_weights

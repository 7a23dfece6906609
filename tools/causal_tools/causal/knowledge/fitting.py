"""Find distributions that meet linear constraints.

Each starts from a random distribution and is tilted as little as possible, so two of them agree on a quantity only if
the constraints fix it.
"""

import numpy as np
from numpy.typing import NDArray

from causal_tools.factors.work import spend
from causal_tools.language.distributions import Array

POINTS = 2
_MOST_STEPS = 80
_MET = 1e-14
_NEARLY_MET = 1e-9


def solutions(rows: Array, seed: int = 0) -> tuple[Array, NDArray[np.bool_]]:
    """Distributions p with rows @ p = 0, indexed [cell, point, member], and whether each member has any.

    `rows` is indexed [member, row, cell].
    """
    members, _, cells = rows.shape
    starts = np.random.default_rng(seed).uniform(-1, 1, (POINTS, cells))
    logs = np.where(_support(rows)[:, np.newaxis], starts, -np.inf).reshape(-1, cells)
    found, is_met = _tilted(np.repeat(rows, POINTS, axis=0), logs)
    return found.reshape(members, POINTS, cells).T, np.asarray(is_met.reshape(members, POINTS).all(axis=1))


def _support(rows: Array) -> NDArray[np.bool_]:
    """A row whose terms all have one sign leaves no chance to its cells."""
    support = np.ones((len(rows), rows.shape[2]), bool)
    while True:
        live = rows * support[:, np.newaxis]
        is_one_sided = np.asarray((live >= 0).all(axis=2) | (live <= 0).all(axis=2))
        ruled_out = ((live != 0) & is_one_sided[..., np.newaxis]).any(axis=1)
        if not ruled_out.any():
            return support
        support &= ~ruled_out


def _normalised(logs: Array) -> tuple[Array, Array]:
    top = logs.max(axis=1, keepdims=True)
    weights = np.exp(logs - top)
    total = weights.sum(axis=1, keepdims=True)
    return weights / total, (top + np.log(total))[:, 0]


def _tilted(rows: Array, logs: Array) -> tuple[Array, NDArray[np.bool_]]:
    """Newton's method on the dual of the least relative entropy (Csiszár's I-projection)."""
    found, is_met = np.full(logs.shape, 1 / logs.shape[1]), np.zeros(len(logs), bool)
    active = np.flatnonzero(np.isfinite(logs).any(axis=1) & np.isfinite(rows).all(axis=(1, 2)))
    rows, logs = rows[active], logs[active]
    for _ in range(_MOST_STEPS):
        if not len(active):
            break
        spend(rows.size * (4 + rows.shape[1] // 4))
        chances, level = _normalised(logs)
        residual = np.einsum("brc,bc->br", rows, chances)
        error = (np.abs(residual) / (np.einsum("brc,bc->br", np.abs(rows), chances) + 1e-300)).max(axis=1, initial=0)
        found[active], is_met[active] = chances, error < _NEARLY_MET
        # With any solution, the level cannot fall below the lowest starting value.
        goes_on = (error > _MET) & (level > -2)
        active, rows, logs, chances, level, residual, error = (
            part[goes_on] for part in (active, rows, logs, chances, level, residual, error)
        )
        step = _newton_step(rows, chances, residual)
        # A cell that still shrinks when all is nearly met is heading for zero, which no finite tilt reaches.
        logs = np.where((error < _NEARLY_MET)[:, np.newaxis] & (step < -0.3), -np.inf, logs)
        step *= np.minimum(1, 8 / (np.abs(step * (chances > 0)).max(axis=1, keepdims=True, initial=0) + 1e-300))
        for _ in range(6):
            overshoots = _normalised(logs + step)[1] > level + 1e-12
            if not overshoots.any():
                break
            step[overshoots] /= 3
        logs = logs + step
    return found, is_met


def _newton_step(rows: Array, chances: Array, residual: Array) -> Array:
    """The change in each cell's logarithm."""
    centred = (rows - residual[..., np.newaxis]) * np.sqrt(chances)[:, np.newaxis]
    scale = np.linalg.norm(centred, axis=2)
    scale = np.where(scale > 1e-150, scale, 1)
    centred /= scale[..., np.newaxis]
    curvature = centred @ centred.transpose(0, 2, 1) + 1e-14 * np.eye(rows.shape[1])
    tilt = np.linalg.solve(curvature, -(residual / scale)[..., np.newaxis])[..., 0] / scale
    return np.asarray(np.einsum("br,brc->bc", tilt, rows))

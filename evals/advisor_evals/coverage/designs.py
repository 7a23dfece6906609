"""Simulated studies with a known effect, for measuring how often each design's interval holds it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from causal_tools.data.columns import Column
from causal_tools.estimation.designs.differences import before_and_after, panel
from causal_tools.estimation.designs.discontinuity import discontinuity
from causal_tools.estimation.designs.front_door import front_door
from causal_tools.estimation.designs.instruments import two_stage
from causal_tools.estimation.designs.synthetic import synthetic_control
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.results import Effect

Trial = tuple[Effect, float]


def column(name: str, values: ArrayLike) -> Column:
    """Binary if it holds 0 and 1 and nothing else."""
    flat = np.asarray(values, dtype=np.float64).ravel()
    if np.array_equal(np.unique(flat[~np.isnan(flat)]), [0, 1]):
        return Column(name, "binary", flat, ("0", "1"))
    return Column(name, "number", flat)


def _instrument(rng: Generator, strength: float, count: int = 1, per_unit: int = 1) -> Trial:
    """`strength` is about the first stage's F."""
    units = 600 if per_unit == 1 else 40
    unit = np.repeat(np.arange(units), per_unit)
    levers, (hidden, age) = rng.normal(size=(count, units))[:, unit], rng.normal(size=(2, units))[:, unit]
    own, noise = rng.normal(size=(2, len(unit)))
    cause = np.sqrt(1.25 * (strength - 1) / units) * levers.sum(axis=0) + age + hidden + own / 2
    outcome = 2 * cause + age + 2 * hidden + noise * (0.5 + np.abs(levers[0]))
    instruments = [column(f"z{at}", lever) for at, lever in enumerate(levers)]
    clusters = column("unit", unit) if per_unit > 1 else None
    return two_stage(column("x", cause), column("y", outcome), instruments, [column("age", age)], units=clusters), 2


def _encouragement(rng: Generator) -> Trial:
    kind, offered = rng.choice(3, 1500, p=[0.3, 0.5, 0.2]), rng.random(1500) < 0.5  # Never, if offered, always.
    taken = kind + offered >= 2
    outcome = rng.random(1500) < 0.1 + 0.1 * kind + np.array([0, 0.2, 0.5])[kind] * taken
    return two_stage(column("x", taken), column("y", outcome), [column("z", offered)]), 0.2


def _lee(score: Array) -> Array:
    """The quintics fitted to Lee's elections, a usual hard case, without their jump."""
    below, above = [7.33, 21.54, 20.21, 7.18, 1.27, 0], [3.56, -9.01, 7.99, -3.0, 0.84, 0]
    return 8 * np.where(score < 0, np.polyval(below, score), np.polyval(above, score))


def _cutoff(rng: Generator, shape: Callable[[Array], Array], is_fuzzy: bool = False, step: float = 0) -> Trial:
    score, (hidden, noise) = 2 * rng.beta(2, 3, 2000) - 1, rng.normal(size=(2, 2000))
    score = np.round(score / step) * step if step else score
    treated = hidden + 2 * (score >= 0) + score / 2 > 1 if is_fuzzy else score >= 0
    outcome = shape(score) + 1.5 * treated + 0.7 * (hidden + noise)
    return discontinuity(column("score", score), column("y", outcome), 0, cause=column("x", treated)), 1.5


def _drifting(rng: Generator, units: int, periods: int, memory: float) -> Array:
    noise = rng.normal(size=(units, periods))
    for at in range(1, periods):
        noise[:, at] = memory * noise[:, at - 1] + np.sqrt(1 - memory**2) * noise[:, at]
    return noise


def _two_groups(rng: Generator, treated: int, units: int, per_cell: int = 1) -> Trial:
    unit, after, _ = np.indices((units, 2, per_cell))
    group, size = unit < treated, rng.normal(size=unit.shape)
    shocks = _drifting(rng, units, 2, 0.6)[:, :, None]
    outcome = group + after + 2 * group * after + size + shocks + rng.normal(size=unit.shape)
    columns = column("group", group), column("y", outcome), column("after", after)
    return before_and_after(*columns, covariates=[column("size", size)], units=column("unit", unit)), 2


def _adoption(rng: Generator, starts: ArrayLike, growth: float = 0, missing: float = 0) -> Trial:
    start = np.asarray(starts)[:, None]
    unit, time = np.indices((len(start), 12))
    treated, size = time >= start, rng.normal(size=unit.shape) + (time >= start)
    effects = treated * (1 + growth * (time - start))
    outcome = start / 3 + np.sin(time) + size + effects + _drifting(rng, len(start), 12, 0.8)
    outcome[(rng.random(unit.shape) < missing) & (time > 0)] = np.nan
    compared = treated & ~np.isnan(outcome) & (time < start.max())
    columns = column("x", treated), column("y", outcome), column("unit", unit), column("time", time)
    return panel(*columns, covariates=[column("size", size)]), float(effects[compared].mean())


def _varying(rng: Generator, units: int, is_binary: bool = False, has_time: bool = True) -> Trial:
    unit, time = np.indices((units, 10))
    hidden = rng.normal(size=(units, 1)) + has_time * rng.normal(size=10)
    dose = hidden / 2 + _drifting(rng, units, 10, 0.6)
    cause = dose > 0 if is_binary else dose
    outcome = 0.5 * cause + 2 * hidden + _drifting(rng, units, 10, 0.8)
    when = column("time", time) if has_time else None
    return panel(column("x", cause), column("y", outcome), column("unit", unit), when), 0.5


def _synthetic(rng: Generator, units: int, at: float | None = None) -> Trial:
    unit, time = np.indices((units, 25))
    treated = (unit == 0) & (time >= 18)
    shared = rng.uniform(size=(units, 3)) @ (3 + rng.normal(size=(3, 25)).cumsum(axis=1))
    outcome = shared + _drifting(rng, units, 25, 0.5) + treated * (time - 17)
    columns = column("x", treated), column("y", outcome), column("unit", unit), column("time", time)
    return synthetic_control(*columns, at=at), 4 if at is None else at - 17


def _mediated(rng: Generator, crossed: float = 0, bend: float = 0, is_binary: bool = True, per_unit: int = 1) -> Trial:
    unit = np.arange(800) // per_unit
    hidden, age, push, own, noise = (rng.normal(size=(5, 800)) + rng.normal(size=(5, 800))[:, unit]) / np.sqrt(2)
    cause = hidden + age + push > 0 if is_binary else 0.5 + hidden + age + push
    mediator = 0.8 * cause + age / 2 + own
    outcome = mediator * (1 + crossed * cause) + bend * mediator**2 + 2 * hidden + age + noise
    columns = column("x", cause), column("y", outcome), [column("m", mediator)], [column("age", age)]
    # The cause's mean is a half, and its part in the product stands for a hidden trait that it follows.
    truth = 0.8 * (1 + crossed / 2) + bend * 0.8**2
    return front_door(*columns, units=column("unit", unit) if per_unit > 1 else None), truth


_NEVER = 12

DESIGNS: dict[str, Callable[[Generator], Trial]] = {
    "instrument, strong": partial(_instrument, strength=200),
    "instrument, moderate": partial(_instrument, strength=20),
    "instrument, weak": partial(_instrument, strength=8),
    "instrument, three weak": partial(_instrument, strength=6, count=3),
    "instrument, clustered": partial(_instrument, strength=30, per_unit=10),
    "instrument, all binary": _encouragement,
    "discontinuity, straight": partial(_cutoff, shape=lambda score: 2 * score),
    "discontinuity, slightly curved": partial(_cutoff, shape=lambda score: score * np.abs(score)),
    "discontinuity, curved": partial(_cutoff, shape=_lee),
    "discontinuity, wavy": partial(_cutoff, shape=lambda score: np.sin(6 * score)),
    "discontinuity, rounded scores": partial(_cutoff, shape=lambda score: np.exp(2 * score), step=0.05),
    "discontinuity, fuzzy": partial(_cutoff, shape=lambda score: 2 * score, is_fuzzy=True),
    "discontinuity, fuzzy and curved": partial(_cutoff, shape=lambda score: np.sin(3 * score), is_fuzzy=True),
    "before and after": partial(_two_groups, treated=60, units=200),
    "before and after, few units": partial(_two_groups, treated=4, units=12, per_cell=20),
    "before and after, one treated unit": partial(_two_groups, treated=1, units=15, per_cell=20),
    "panel, serial correlation": partial(_adoption, starts=[6] * 15 + [_NEVER] * 25),
    "panel, few units": partial(_adoption, starts=[6] * 4 + [_NEVER] * 6),
    "panel, one treated unit": partial(_adoption, starts=[6] + [_NEVER] * 20),
    "panel, staggered and growing": partial(_adoption, starts=[3, 6, 9, _NEVER] * 12, growth=0.5),
    "panel, staggered with gaps": partial(
        _adoption, starts=[*range(2, 12)] * 2 + [_NEVER] * 8, growth=0.5, missing=0.2
    ),
    "panel, staggered one by one": partial(_adoption, starts=[*range(2, 12)] + [_NEVER] * 10, growth=0.5),
    "panel, all treated in the end": partial(_adoption, starts=[3, 5, 8, 11] * 8, growth=0.5),
    "panel, continuous": partial(_varying, units=40),
    "panel, continuous with few units": partial(_varying, units=8),
    "panel, on and off": partial(_varying, units=40, is_binary=True),
    "panel, units alone": partial(_varying, units=40, has_time=False),
    "synthetic control": partial(_synthetic, units=30),
    "synthetic control, one period": partial(_synthetic, units=30, at=24),
    "synthetic control, few donors": partial(_synthetic, units=10),
    "front door": _mediated,
    "front door, interaction": partial(_mediated, crossed=1.5),
    "front door, curved": partial(_mediated, bend=0.5),
    "front door, continuous": partial(_mediated, crossed=0.5, is_binary=False),
    "front door, clustered": partial(_mediated, crossed=0.5, per_unit=20),
}

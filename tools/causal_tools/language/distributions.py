"""Continuous distributions, drawn through their quantile functions so that options share their random numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
BLOCKS = 8  # Independent Latin hypercubes in one run of draws. Their spread gives the sampling error.


@dataclass(frozen=True)
class Family:
    parameters: tuple[str, ...]
    requirement: str
    is_proper: Callable[..., Any]
    quantile: Callable[..., Any]
    mean: Callable[..., Any]


def _special() -> Any:
    return import_module("scipy.special")  # Slow to import, and most problems draw nothing.


def _triangular(u: Array, low: Array, likely: Array, high: Array) -> Array:
    width = high - low
    rising = low + np.sqrt(u * width * (likely - low))
    return np.where(u * width < likely - low, rising, high - np.sqrt((1 - u) * width * (high - likely)))


FAMILIES = {
    "normal": Family(
        ("mean", "sd"),
        "sd at least 0",
        lambda mean, sd: sd >= 0,
        lambda u, mean, sd: mean + sd * _special().ndtri(u),
        lambda mean, sd: mean,
    ),
    "lognormal": Family(
        ("mean of the log", "sd of the log"),
        "the log's mean below 100 and its sd from 0 to 3",
        lambda mu, sigma: (mu < 100) & (sigma >= 0) & (sigma <= 3),  # Draws miss the mean of a heavier tail.
        lambda u, mu, sigma: np.exp(mu + sigma * _special().ndtri(u)),
        lambda mu, sigma: np.exp(mu + sigma**2 / 2),
    ),
    "uniform": Family(
        ("low", "high"),
        "low at most high",
        lambda low, high: low <= high,
        lambda u, low, high: low + u * (high - low),
        lambda low, high: (low + high) / 2,
    ),
    "triangular": Family(
        ("low", "likely", "high"),
        "low, likely and high in that order",
        lambda low, likely, high: (low <= likely) & (likely <= high),
        _triangular,
        lambda low, likely, high: (low + likely + high) / 3,
    ),
    "beta": Family(
        ("a", "b"),
        "a and b above 0",
        lambda a, b: (a > 0) & (b > 0),
        lambda u, a, b: _special().betaincinv(a, b, u),
        lambda a, b: a / (a + b),
    ),
    "gamma": Family(
        ("shape", "scale"),
        "shape and scale above 0",
        lambda shape, scale: (shape > 0) & (scale > 0),
        lambda u, shape, scale: scale * _special().gammaincinv(shape, u),
        lambda shape, scale: shape * scale,
    ),
    "exponential": Family(
        ("mean",), "a mean above 0", lambda mean: mean > 0, lambda u, mean: -mean * np.log1p(-u), lambda mean: mean
    ),
}


def check_parameters(name: str, parameters: Sequence[float]) -> None:
    family = FAMILIES[name]
    if len(parameters) != len(family.parameters) or not family.is_proper(*parameters):
        given = ", ".join(f"{number:g}" for number in parameters)
        raise ValueError(f"got {name}({given}). Write {name}({', '.join(family.parameters)}) with {family.requirement}")


@dataclass(frozen=True)
class Draws:
    """Which random numbers a run uses: `size` from each of the listed blocks."""

    seed: int = 0
    size: int = 2048
    blocks: tuple[int, ...] = tuple(range(BLOCKS))

    @property
    def count(self) -> int:
        return self.size * len(self.blocks)

    def uniforms(self, stream: str) -> Array:
        """Stratified numbers between 0 and 1. A stream is keyed by name, so adding a variable disturbs no other."""
        generators = [np.random.default_rng([self.seed, block, crc32(stream.encode())]) for block in self.blocks]
        strata = [rng.permutation(self.size) + rng.uniform(1e-9, 1 - 1e-9, self.size) for rng in generators]
        return np.concatenate(strata) / self.size


def margin_of_error(estimate: Array, block_estimates: Array) -> Array:
    """Half the width of the 95% interval of an estimate, from its value in each block (the first axis).

    A plan that is chosen on the draws that also score it looks better than it is. That bias shrinks at least as fast as
    the root of the number of draws, so the gap between the blocks and the whole bounds what is left of it.
    """
    student_t = 2.365  # For BLOCKS - 1 degrees of freedom.
    bias = np.abs(block_estimates.mean(axis=0) - estimate) / (np.sqrt(BLOCKS) - 1)
    return np.asarray(student_t * block_estimates.std(axis=0, ddof=1) / np.sqrt(BLOCKS) + bias)

"""From a drawn value back to the noise that gives it, and its density."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from causal_tools.equations.forms import special
from causal_tools.language.distributions import Array

_LAWS: dict[str, Callable[..., Any]] = {
    "lognormal": lambda stats, mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)),
    "uniform": lambda stats, low, high: stats.uniform(low, high - low),
    "triangular": lambda stats, low, likely, high: stats.triang((likely - low) / (high - low), low, high - low),
    "beta": lambda stats, a, b: stats.beta(a, b),
    "gamma": lambda stats, shape, scale: stats.gamma(shape, scale=scale),
    "exponential": lambda stats, mean: stats.expon(scale=mean),
}
_FARTHEST_NOISE = 40  # Stands for the very end of a range.
_HIGHEST_LOG_DENSITY = 700  # Some densities are infinite at an end.


def noise_behind(family: str, parameters: Sequence[Array], value: Array) -> tuple[Array, Array]:
    """Also gives the log of the density, which is NaN where the distribution is a single point or is improper."""
    law = _LAWS[family](import_module("scipy.stats"), *parameters)  # Slow to import.
    below = law.cdf(value)
    noise = np.where(below < 0.5, special().ndtri(below), -special().ndtri(law.sf(value)))
    return noise.clip(-_FARTHEST_NOISE, _FARTHEST_NOISE), np.minimum(law.logpdf(value), _HIGHEST_LOG_DENSITY)

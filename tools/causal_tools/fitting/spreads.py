"""The spread of a number about its mean: which shape it has, and whether a fit leaves a pattern in it."""

from collections.abc import Callable, Sequence

import numpy as np

from causal_tools.estimation import least_squares
from causal_tools.fitting.parts import Inputs
from causal_tools.fitting.sample import Sample
from causal_tools.language.distributions import FAMILIES, Array

_SHARES = (np.arange(99) + 1) / 100
_CLOSE = 0.04  # The most that a fitted chance of lying below some value may be out, beyond what luck explains.
_BANDS = 6
_MOST_ROWS = 20_000
_SIGNIFICANCE = 0.001
_WORTH_SAYING = 0.01  # The share of the noise's variance that a pattern must explain.


def gap_from(values: Array, quantiles: Array) -> float:
    """Kolmogorov's distance from a distribution, given by its percentiles."""
    return float(np.abs(np.searchsorted(np.sort(values), quantiles) / len(values) - _SHARES).max())


def is_close(gap: float, size: int) -> bool:
    return bool(gap < max(_CLOSE, 1.2 / np.sqrt(size)))


def is_normal(noise: Array) -> bool:
    return is_close(gap_from(noise, FAMILIES["normal"].quantile(_SHARES, 0, noise.std())), len(noise))


def spread_input(noise: Array, sd: float, cases: int, label: str, unit: str | None, inputs: Inputs) -> str:
    """A standard deviation, with the error that the noise's own tails give it."""
    kurtosis = float((noise**4).mean() / (noise**2).mean() ** 2)
    shape = 4 * cases / max(kurtosis - 1, 0.5)
    return inputs.add(label, "gamma", (shape, sd / shape), unit)


def shape_of(values: Array) -> tuple[str, Callable[[str, str], str], bool]:
    """The family that fits, its formula from a mean and a standard deviation, and whether it fits closely."""
    mean, sd = float(values.mean()), float(values.std(ddof=1))
    reach = float(np.abs(values - mean).max() * (1 + 2 / len(values)))  # So that every row's value is possible.
    shapes: dict[str, tuple[tuple[float, ...], Callable[[str, str], str]]] = {
        "normal": ((mean, sd), lambda m, s: f"normal({m}, {s})"),
        "uniform": ((mean - reach, mean + reach), lambda m, s: f"{m} + {s} * uniform(-{reach / sd!r}, {reach / sd!r})"),
    }
    if values.min() > 0 and (variance := float(np.log1p((sd / mean) ** 2))) < 4:
        shapes["gamma"] = ((mean / sd) ** 2, sd**2 / mean), lambda m, s: f"gamma(({m} / {s})^2, {s}^2 / {m})"
        shapes["lognormal"] = (
            (np.log(mean) - variance / 2, np.sqrt(variance)),
            lambda m, s: f"lognormal(ln({m}^2 / sqrt({m}^2 + {s}^2)), sqrt(ln(1 + ({s} / {m})^2)))",
        )
    gaps = {name: gap_from(values, FAMILIES[name].quantile(_SHARES, *shapes[name][0])) for name in shapes}
    best = "normal" if is_close(gaps["normal"], len(values)) else min(gaps, key=gaps.__getitem__)
    return best, shapes[best][1], is_close(gaps[best], len(values))


def patterned_by(sample: Sample, parents: Sequence[str], left: Array) -> list[str]:
    """The parents across whose bands the mean of what is left over clearly differs."""
    from scipy.special import fdtrc

    rows, found = np.random.default_rng(0).permutation(sample.size)[:_MOST_ROWS], []
    clusters = None if sample.units is None else sample.units.values[rows]
    for parent in parents:
        values = sample.values[parent][rows]
        if parent in sample.amounts:
            values = np.searchsorted(np.quantile(values, np.arange(1, _BANDS) / _BANDS), values).astype(float)
        bands, counts = np.unique(values, return_counts=True)
        bands = np.delete(bands, counts.argmax())[np.delete(counts, counts.argmax()) >= 20]
        if not len(bands):
            continue
        fit = least_squares.fit(
            np.column_stack([np.ones(len(rows)), values[:, None] == bands]), left[rows], clusters=clusters
        )
        slopes = fit.coefficients[1:]
        if fit.r_squared > _WORTH_SAYING and np.isfinite(fit.covariance).all():
            wald = slopes @ np.linalg.pinv(fit.covariance[1:, 1:]) @ slopes
            found += [parent] * bool(fdtrc(len(bands), fit.freedoms.min(), wald / len(bands)) < _SIGNIFICANCE)
    return found

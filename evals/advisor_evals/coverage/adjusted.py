"""Simulated studies with known effects, for the estimators that adjust for covariates."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.estimate import METHODS, dose_response, estimate
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.results import Effect

Trial = tuple[Effect, float]  # An estimate, and the truth.

ROWS = 600


def column(name: str, values: Numbers) -> Column:
    if values.dtype == np.bool_:
        return Column(name, "binary", values.astype(np.float64), ("no", "yes"))
    return Column(name, "number", values.astype(np.float64, copy=False))


def columns(cause: Numbers, outcome: Numbers, covariates: Numbers) -> tuple[Column, Column, list[Column]]:
    """`covariates` is indexed [covariate, row]."""
    named = [column(f"x{at}", values) for at, values in enumerate(covariates)]
    return column("treatment", cause), column("outcome", outcome), named


def _estimated(cause: Numbers, outcome: Numbers, covariates: Numbers, **options: Any) -> Effect:
    if options.get("method") not in (None, "doubly_robust", "tmle"):
        options["learner"] = "linear"  # It only checks their overlap, and the default takes most of their time.
    return estimate(*columns(cause, outcome, covariates), with_checks=False, **options)


def _drawn(rng: np.random.Generator, chance: Array) -> Numbers:
    return rng.random(len(chance)) < chance


def straight(rng: np.random.Generator, *, method: str) -> Trial:
    """The effect varies with a confounder, except for the plain coefficient, which assumes that it does not."""
    x = rng.normal(size=(4, ROWS))
    treated = _drawn(rng, expit(0.6 * x[0] - 0.4 * x[1] - 0.3))
    effect = 2 + x[0] * (method != "regression")
    outcome = x[0] - x[1] + 0.5 * x[2] + effect * treated + rng.normal(size=ROWS) * (1 + 0.5 * treated)
    return _estimated(treated, outcome, x, method=method), 2


def on_the_treated(rng: np.random.Generator, *, method: str) -> Trial:
    x = rng.normal(size=(3, ROWS))
    treated = 0.6 * x[0] + rng.normal(size=ROWS) > 0
    outcome = x[0] + x[1] + (2 + x[0]) * treated + rng.normal(size=ROWS)
    truth = 2 + np.sqrt(2 / np.pi) * 0.6 / np.hypot(0.6, 1)
    return _estimated(treated, outcome, x, method=method, population="treated"), float(truth)


def yes_no(rng: np.random.Generator, *, method: str) -> Trial:
    x = rng.normal(size=(3, ROWS))
    treated = _drawn(rng, expit(0.7 * x[0]))
    outcome = 0.6 * x[0] + 0.8 * x[1] + 0.5 * treated + rng.normal(size=ROWS) > 1
    return _estimated(treated, outcome, x, method=method), float(ndtr(-0.5 / np.sqrt(2)) - ndtr(-1 / np.sqrt(2)))


def randomised(rng: np.random.Generator, *, covariates: int) -> Trial:
    x, treated = rng.normal(size=(3, 150)), rng.random(150) < 0.3
    outcome = x[0] + (1 + x[1]) * treated + rng.exponential(size=150)
    return _estimated(treated, outcome, x[:covariates], is_randomised=True), 1


def discrete(rng: np.random.Generator) -> Trial:
    x = rng.random((2, ROWS)) < 0.5
    treated = _drawn(rng, 0.2 + 0.6 * (x[0] ^ x[1]))
    return _estimated(treated, 2 * (x[0] ^ x[1]) + 4 * x[0] * treated + rng.normal(size=ROWS), x), 2


def curved(rng: np.random.Generator, *, rows: int = ROWS) -> Trial:
    x = rng.uniform(-2, 2, (4, rows))
    treated = _drawn(rng, expit(0.5 * x[0] ** 2 + 0.6 * np.sin(2 * x[1]) + 0.3 * x[2] * x[3] - 0.7))
    outcome = x[0] ** 2 + np.sin(2 * x[1]) + 0.5 * x[2] * x[3] + treated + rng.normal(size=rows)
    return _estimated(treated, outcome, x), 1


def many_weak_confounders(rng: np.random.Generator) -> Trial:
    x = rng.normal(size=(12, 300))
    treated = _drawn(rng, expit(0.23 * x.sum(axis=0)))
    return _estimated(treated, 0.25 * x.sum(axis=0) + treated + rng.normal(size=300), x), 1


def clustered(rng: np.random.Generator, *, is_randomised: bool) -> Trial:
    """Fifty customers with twenty rows each, treated as wholes, and no effect."""
    customer, trait = np.arange(1000) // 20, rng.normal(size=50)
    treated = _drawn(rng, expit(0.5 * trait * (not is_randomised)))[customer]
    x = np.array([trait[customer], rng.normal(size=1000)])
    outcome = x.sum(axis=0) + rng.normal(size=50)[customer] + rng.normal(size=1000)
    units = column("customer", customer)
    return _estimated(treated, outcome, x[: 2 * (not is_randomised)], units=units, is_randomised=is_randomised), 0


def missing_outcomes(rng: np.random.Generator, *, method: str) -> Trial:
    """About 40% of the treated have no outcome, and more of those who did well."""
    x = rng.normal(size=(3, ROWS))
    treated = _drawn(rng, expit(0.5 * x[0]))
    outcome = x[0] + (2 + x[1]) * treated + rng.normal(size=ROWS)
    outcome[treated & _drawn(rng, expit(0.7 * x[1] - 0.45))] = np.nan
    return _estimated(treated, outcome, x, method=method), 2


def slope(rng: np.random.Generator) -> Trial:
    x = rng.uniform(-2, 2, (3, ROWS))
    dose = 0.5 * x[0] ** 2 + 0.5 * x[1] + rng.normal(size=ROWS)
    return _estimated(dose, 0.7 * dose + x[0] ** 2 + x[1] + rng.normal(size=ROWS), x), 0.7


def two_doses(rng: np.random.Generator) -> Trial:
    x = rng.uniform(-2, 2, (3, ROWS))
    dose = 0.3 * x[0] ** 2 + 0.4 * x[1] + rng.normal(size=ROWS)
    outcome = dose - 0.3 * dose**2 + 0.3 * dose * x[2] + x[0] ** 2 + x[1] + rng.normal(size=ROWS)
    return dose_response(*columns(dose, outcome, x), between=(-0.5, 1.5), with_checks=False), 2 - 0.3 * 2


DESIGNS: dict[str, Callable[[np.random.Generator], Trial]] = {
    "randomised": partial(randomised, covariates=0),
    "randomised, with covariates": partial(randomised, covariates=3),
    "exact standardisation": discrete,
    **{method: partial(straight, method=method) for method in METHODS},
    **{
        f"{method}, on the treated": partial(on_the_treated, method=method)
        for method in ("doubly_robust", "weighting", "matching", "entropy")
    },
    **{f"{method}, yes/no": partial(yes_no, method=method) for method in ("tmle", "standardisation")},
    "curved confounding": curved,
    "many weak confounders": many_weak_confounders,
    "clusters, randomised": partial(clustered, is_randomised=True),
    "clusters, confounded": partial(clustered, is_randomised=False),
    **{
        f"{method}, missing outcomes": partial(missing_outcomes, method=method)
        for method in ("doubly_robust", "weighting")
    },
    "one unit more": slope,
    "two doses": two_doses,
}

"""Tables with known effects, for the tools that target and allocate. The truth is for the list or split returned."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import causal_tools
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.spec.findings import Finding

Array = NDArray[np.float64]
Rng = np.random.Generator


def _solved(query: str, columns: Mapping[str, NDArray[Any]]) -> tuple[Finding, Effect]:
    import polars

    finding = causal_tools.solve(None, query, polars.DataFrame(dict(columns)))
    if finding.value is None:
        raise CannotEstimate(" ".join(finding.headline))
    return finding, Effect(finding.value, finding.interval, "", query, finding.guarantee.draws or 0)


def _list_and_truth(query: str, columns: Mapping[str, NDArray[Any]], gains: Array) -> tuple[Effect, float]:
    finding, effect = _solved(query, columns)
    listed = [int(str(row[1])) for table in finding.tables[:1] for row in table.rows]
    return effect, float(gains[listed].sum())


def _dealers(rng: Rng, *, spread: float, is_randomised: bool) -> tuple[Effect, float]:
    size = 1000
    a, b, c = rng.normal(size=(3, size))
    kind = rng.integers(3, size=size)
    chance = np.full(size, 0.5) if is_randomised else 1 / (1 + np.exp(0.3 - 0.6 * a - 0.4 * (kind == 1)))
    treated = rng.random(size) < chance
    gains = 1 + spread * (0.7 * a + 1.5 * (b > 0.3) * (kind == 2) - 0.3)
    outcome = 2 * a + np.sin(2 * b) + 0.5 * c**2 + treated * gains + 2 * rng.normal(size=size)
    columns = {
        "id": np.arange(size),
        "a": a,
        "b": b,
        "c": c,
        "kind": np.array(list("pqr"))[kind],
        "x": treated,
        "y": outcome,
    }
    how = "randomised=true, include_treated=true, by" if is_randomised else "adjust"
    return _list_and_truth(f"target(x -> y, top=100, {how}=[a, b, c, kind])", columns, gains)


def _customers(rng: Rng) -> tuple[Effect, float]:
    """Four rows for each, a yes/no outcome, and costs that differ."""
    size = 400
    a, own = rng.normal(size=(2, size))
    cost, treated = rng.uniform(1, 3, size), rng.random(size) < 0.5
    gains, of_row = 0.25 / (1 + np.exp(-2 * a)), np.repeat(np.arange(size), 4)
    chance = 0.3 + 0.2 * np.tanh(own) + treated * gains
    columns = {
        name: values[of_row] for name, values in {"id": np.arange(size), "a": a, "cost": cost, "x": treated}.items()
    }
    columns["y"] = rng.random(len(of_row)) < chance[of_row]
    return _list_and_truth("target(x -> y, randomised=true, by=[a], unit=id, budget=100, cost=cost)", columns, gains)


def _budget(rng: Rng) -> tuple[Effect, float]:
    size = 300
    season = rng.normal(size=size)
    tv, radio = rng.uniform(5, 100, (2, size)) * np.exp(0.15 * season)

    def sales(tv: Any, radio: Any) -> Any:
        return 12 * (1 - np.exp(-tv / 40)) + 3 * np.log1p(radio / 10) + 0.0004 * tv * radio

    columns = {"tv": tv, "radio": radio, "season": season, "y": sales(tv, radio) + 2 * season + rng.normal(size=size)}
    finding, effect = _solved("allocate(tv, radio -> y, budget=100, adjust=[season])", columns)
    return effect, float(sales(*(score.value for score in finding.scores)) + 2 * season.mean())


def _curve(rng: Rng) -> tuple[Effect, float]:
    size = 500
    z = rng.normal(size=size)
    x = 0.7 * z + rng.normal(size=size)
    columns = {"x": x, "z": z, "y": 2 * np.tanh(x) + z + 0.5 * z**2 + rng.normal(size=size)}
    low, high = 2 * np.tanh(np.quantile(x, [0.05, 0.95], method="nearest"))
    return _solved("dependence(x -> y, adjust=[z])", columns)[1], float(high - low)


DESIGNS: dict[str, Callable[[Rng], tuple[Effect, float]]] = {
    "target: confounded, gains differ": partial(_dealers, spread=1, is_randomised=False),
    "target: trial, all gain alike": partial(_dealers, spread=0, is_randomised=True),
    "target: budget, repeated units": _customers,
    "allocate: diminishing returns": _budget,
    "dependence: curved confounding": _curve,
}

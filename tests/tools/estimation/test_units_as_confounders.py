"""Stores that differ in both their promotions and their sales. The effect is 3."""

import numpy as np
import polars as pl
import pytest

from causal_tools import solve

PERIODS = 12
ADJUSTED = "effect(promo -> sales, adjust=[store, period])"


def stores(rule, count=60):
    rng = np.random.default_rng(0)
    store, period = np.repeat(np.arange(count), PERIODS), np.tile(np.arange(PERIODS), count)
    size = 3 * rng.normal(size=count)[store]
    promo = {
        "on and off": rng.random(len(store)) < 1 / (1 + np.exp(-size / 3 - (period - 6) / 5)),
        "at once": (size > 0) & (period >= 6),
        "staggered": period >= 7 - size,
    }[rule].astype(int)
    sales = 3 * promo + size + 0.5 * period + rng.normal(size=len(store))
    return pl.DataFrame({"store": store, "period": period, "promo": promo, "sales": sales})


@pytest.mark.parametrize(("name", "unit"), [("store", ""), ("outlet_id", ", unit=none")])
def test_a_numbered_unit_is_a_label(name, unit):
    table = stores("on and off").rename({"store": name})

    assert solve(None, f"effect(promo -> sales, adjust=[{name}, period]{unit})", table).value == pytest.approx(
        3, abs=0.3
    )


@pytest.mark.parametrize("rule", ["at once", "staggered"])
def test_a_rollout_is_sent_to_the_panel_design(rule):
    refusal = solve(None, ADJUSTED, stores(rule), explain=True)
    panel = solve(None, "effect(promo -> sales, time=period, unit=store)", stores(rule))

    assert refusal.value is None
    assert "time=period" in " ".join(refusal.headline)
    assert panel.value == pytest.approx(3, abs=0.6)


def test_too_many_units_are_sent_to_fixed_effects():
    table = stores("on and off", count=700)
    refusal = solve(None, ADJUSTED, table, explain=True)
    within = solve(None, "effect(promo -> sales, unit=store, method=fixed_effects, time=period)", table)

    assert refusal.value is None
    assert "method=fixed_effects" in " ".join(refusal.headline)
    assert within.value == pytest.approx(3, abs=0.2)


def test_an_id_that_was_not_adjusted_for_is_owned_up_to():
    table = stores("on and off").with_row_index("order_id")
    finding = solve(None, "effect(promo -> sales, adjust=[order_id, store, period])", table, explain=True)

    assert "not adjusted for" in " ".join(finding.headline)

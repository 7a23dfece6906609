"""Terms of a query that are more than a column's name: doses, formulas, conditions and dates."""

import numpy as np
import polars as pl
import pytest

from causal_tools import solve

ROWS = 2000


@pytest.fixture(scope="module")
def table():
    """x raises m by 1 and y by 1 directly, and m raises y by 1. z drives x and y."""
    rng = np.random.default_rng(0)
    z, w = rng.normal(size=(2, ROWS))
    x = (rng.random(ROWS) < 1 / (1 + np.exp(-z))).astype(int)
    m = x + rng.normal(size=ROWS)
    return pl.DataFrame({"X": x, "Y": x + m + 2 * z + rng.normal(size=ROWS), "Z": z, "W": w, "M": m})


@pytest.mark.parametrize(("doses", "truth"), [("2 vs 0", 2), ("0 vs 1", -1)])
def test_two_doses_give_the_first_less_the_second(table, doses, truth):
    finding = solve(None, f"effect(m={doses} -> y, adjust=[x, z], learner=linear)", table)

    assert finding.value == pytest.approx(truth, abs=0.2)

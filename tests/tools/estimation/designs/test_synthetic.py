import numpy as np
import pytest
from scipy.optimize import minimize

from advisor_evals.coverage.designs import column
from causal_tools.errors import ProblemError
from causal_tools.estimation.designs.synthetic import synthetic_control
from causal_tools.estimation.results import CannotEstimate

UNIT, TIME = np.indices((8, 20))
TREATED = (UNIT == 0) & (TIME >= 15)
PATHS = np.random.default_rng(0).normal(size=(8, 20))


def estimate(paths, treated=TREATED, **options):
    columns = column("x", treated), column("y", paths), column("unit", UNIT), column("time", TIME)
    return synthetic_control(*columns, **options)


def test_proposition_99(public):
    table = public("prop99")
    columns = [column(name, table[name]) for name in ("cigsale", "state", "year")]
    cause = column("law", table.california & table.after_treatment)
    effect = synthetic_control(cause, *columns, predictors=[column("retprice", table.retprice)], at=2000)
    assert effect.value == pytest.approx(-24.83, abs=0.005)
    assert effect.warnings == ()


def test_weights_match_a_general_optimiser():
    oracle = minimize(
        lambda weights: ((PATHS[0] - weights @ PATHS[1:])[:15] ** 2).sum(),
        np.full(7, 1 / 7),
        bounds=[(0, 1)] * 7,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        tol=1e-12,
    ).x
    effect = estimate(PATHS)
    weights = dict(effect.tables[0].rows)
    assert [weights.get(str(unit), 0) for unit in range(1, 8)] == pytest.approx(oracle, abs=1e-5)
    assert effect.value == pytest.approx((PATHS[0] - oracle @ PATHS[1:])[15:].mean(), abs=1e-5)


def test_a_unit_beyond_all_the_others_is_refused_or_flagged():
    with pytest.raises(CannotEstimate, match="No blend"):
        estimate(PATHS + 20 * (UNIT == 0))
    assert "poor fit" in estimate(PATHS + 5 * (UNIT == 0) + 30 * TREATED).warnings[0]


def test_a_donor_with_a_gap_is_left_out_and_counted():
    effect = estimate(np.where((UNIT == 3) & (TIME == 4), np.nan, PATHS))
    assert "3" not in dict(effect.tables[0].rows)
    assert "Units left out for missing periods: 1." in effect.notes


@pytest.mark.parametrize(
    ("treated", "reason"),
    [
        ((UNIT < 2) & (TIME >= 15), "one treated unit"),
        (TREATED & (TIME < 18), "switches off"),
        ((UNIT == 0) & (TIME >= 2), "periods before"),
    ],
)
def test_other_patterns_of_treatment_are_refused(treated, reason):
    with pytest.raises(CannotEstimate, match=reason):
        estimate(PATHS, treated)


def test_a_time_before_treatment_is_an_error():
    with pytest.raises(ProblemError, match="from 15 to 19"):
        estimate(PATHS, at=3)


def test_a_period_that_the_treated_unit_lacks_is_left_out_for_predictors_too():
    effect = estimate(np.where((UNIT == 0) & (TIME == 4), np.nan, PATHS), predictors=[column("p", PATHS**2)], at=19)
    assert [row[0] for row in effect.tables[1].rows] == [str(time) for time in range(20) if time != 4]
    assert effect.value == effect.tables[1].rows[-1][-1]

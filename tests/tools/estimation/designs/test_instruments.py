import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.sandbox.regression.gmm import IV2SLS

from advisor_evals.coverage.designs import column
from causal_tools.estimation.designs.instruments import two_stage
from causal_tools.estimation.results import CannotEstimate


def study(strength, size=2000, seed=0, leak=0.0):
    z, other, hidden, noise = np.random.default_rng(seed).normal(size=(4, size))
    x = strength * (z + other) + hidden
    return x, 2 * x + hidden + noise + leak * other, z, other


def estimate(x, y, *instruments, **options):
    return two_stage(column("x", x), column("y", y), [column(f"z{i}", z) for i, z in enumerate(instruments)], **options)


def test_cards_return_to_schooling(public):
    card = public("card_schooling")
    names = ["exper", "expersq", "black", "smsa", "south", "smsa66", *(f"reg66{i}" for i in range(2, 10))]
    effect = estimate(card.educ, card.lwage, card.nearc4, covariates=[column(name, card[name]) for name in names])
    assert (effect.value, effect.standard_error) == pytest.approx((0.1315, 0.0550), abs=5e-5)
    # At each end of the Anderson-Rubin set, the instrument's bearing on what is left is just significant.
    for end in effect.interval:
        left = sm.OLS(card.lwage - end * card.educ, sm.add_constant(card[["nearc4", *names]])).fit(cov_type="HC2")
        assert abs(left.tvalues["nearc4"]) == pytest.approx(stats.norm.ppf(0.975), abs=0.005)


def test_two_instruments_match_statsmodels():
    x, y, z, other = study(0.5)
    oracle = IV2SLS(y, sm.add_constant(x), sm.add_constant(np.column_stack([z, other]))).fit()
    effect = estimate(x, y, z, other)
    assert effect.value == pytest.approx(oracle.params[1])
    assert effect.standard_error == pytest.approx(oracle.bse[1], rel=0.05)
    assert all(check.passed for check in effect.checks)


def test_copied_rows_add_no_precision_once_clustered():
    x, y, z, _ = study(1, 200)
    copied = estimate(*(np.repeat(one, 9) for one in (x, y, z)), units=column("id", np.repeat(np.arange(200), 9)))
    z, left = z - z.mean(), y - copied.value * x
    sandwich = np.linalg.norm(z * (left - left.mean())) / (z @ x)
    assert copied.standard_error == pytest.approx(sandwich, rel=0.02)


def test_an_instrument_with_its_own_path_is_caught_by_the_other():
    assert "disagree" in estimate(*study(0.5, leak=0.5)).warnings[0]


def test_a_useless_instrument_gives_no_number():
    with pytest.raises(CannotEstimate, match=r"Anderson-Rubin.*unbounded"):
        estimate(*study(0)[:3])


def test_a_very_weak_instrument_gives_no_interval():
    x, _, z, noise = study(0)
    x = sm.OLS(x, sm.add_constant(z)).fit().resid + np.sqrt(3 / len(z)) * z
    effect = estimate(x, 2 * x + noise + 0.2 * z, z)
    assert effect.interval is None
    assert "unbounded" in effect.warnings[-1]


def test_counts_that_break_the_instrumental_inequality():
    z, x, y = np.repeat([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], [90, 10, 70, 30], axis=0).T
    with pytest.raises(CannotEstimate, match="invalid instrument"):
        estimate(x, y, z)


def test_full_compliance_is_the_difference_in_means_and_missing_rows_are_counted_by_arm():
    z = np.arange(200) % 2
    y = z + np.random.default_rng(0).normal(size=200)
    y[1:80:2] = np.nan
    effect = estimate(z, y, z)
    assert effect.value == pytest.approx(np.nanmean(y[z == 1]) - y[z == 0].mean())
    assert "0 with x=0 and 40 with x=1" in effect.warnings[0]


def test_an_instrument_given_to_one_unit_is_refused():
    x, y, *_ = study(0)
    unit = np.arange(len(x)) % 10
    with pytest.raises(CannotEstimate, match="single row or unit"):
        estimate(x + (unit == 0), y, unit == 0, units=column("id", unit))

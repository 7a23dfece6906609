import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from advisor_evals.coverage.designs import column
from causal_tools.data.columns import Column
from causal_tools.estimation.designs.differences import before_and_after, panel
from causal_tools.estimation.results import CannotEstimate


def rollout(starts, periods=8, kept=1.0):
    rng = np.random.default_rng(1)
    unit, time = np.indices((len(starts), periods)).reshape(2, -1)
    since, (w, noise) = time - np.array(starts)[unit], rng.normal(size=(2, len(unit)))
    y = np.sin(unit) + time**2 / 9 + np.maximum(since + 1, 0) + w + noise / 4
    table = pd.DataFrame({"unit": unit, "time": time, "x": 1.0 * (since >= 0), "w": w, "y": y})
    return table[(rng.random(len(table)) < kept) | (time == 0)]


def estimate(table, covariates=(), has_time=True):
    x, y, unit, time = (column(name, table[name]) for name in ("x", "y", "unit", "time"))
    return panel(x, y, unit, time if has_time else None, covariates=[column(name, table[name]) for name in covariates])


def two_by_two(table):
    group = table.groupby("unit").x.transform("max")
    return before_and_after(
        column("group", group), column("y", table.y), column("after", table.time), units=column("unit", table.unit)
    )


def test_card_and_krueger(public):
    table = public("card_krueger")
    effect = before_and_after(*(column(name, table[name]) for name in ("state", "fte", "post")))
    assert (effect.value, effect.rows) == (pytest.approx(2.754, abs=5e-4), 794)
    assert effect.standard_error == pytest.approx(smf.ols("fte ~ state * post", table).fit(cov_type="HC2").bse.iloc[-1])
    assert "26 of 820" in effect.notes[0]


@pytest.mark.parametrize("method", [estimate, two_by_two])
def test_two_periods_give_welchs_error_on_the_changes(method):
    table = rollout([1] * 4 + [9] * 9, periods=2)
    changes = np.diff(table.y.to_numpy().reshape(-1, 2))[:, 0]
    effect, oracle = method(table), stats.ttest_ind(changes[:4], changes[4:], equal_var=False)
    assert effect.value == pytest.approx(changes[:4].mean() - changes[4:].mean())
    assert effect.value / effect.standard_error == pytest.approx(oracle.statistic)


@pytest.mark.parametrize("method", [estimate, two_by_two])
def test_one_treated_unit_is_judged_by_the_spread_of_the_others(method):
    table = rollout([1] + [9] * 9, periods=2)
    changes = np.diff(table.y.to_numpy().reshape(-1, 2))[:, 0]
    effect, oracle = method(table), stats.ttest_ind(changes[:1], changes[1:]).confidence_interval()
    assert effect.interval == pytest.approx(tuple(oracle))
    assert "single unit" in effect.warnings[0]
    assert method(rollout([1, 9], periods=2)).interval is None


def test_staggered_starts_match_imputation_with_dummies_where_the_plain_regression_fails():
    table = rollout([2, 4, 6] * 10 + [9] * 3, kept=0.9)
    treated, untreated = table[table.x == 1], smf.ols("y ~ w + C(unit) + C(time)", table[table.x == 0]).fit()
    effect = estimate(table, ["w"])
    assert effect.value == pytest.approx((treated.y - untreated.predict(treated)).mean())
    assert smf.ols("y ~ x + w + C(unit) + C(time)", table).fit().params["x"] < effect.interval[0] - 1
    by_period = {row[0]: row[1] for row in effect.tables[0].rows}
    assert [by_period[label] for label in ("-1", "0", "3")] == pytest.approx([0, 1, 4], abs=0.35)
    assert effect.warnings == ()


def test_treated_rows_with_nothing_to_compare_are_counted():
    effect = estimate(rollout([0, 3, 6] * 5), ["w"])
    assert effect.warnings[0].startswith("60 treated rows")
    assert effect.value == pytest.approx(2, abs=0.3)


def test_trends_that_part_early_are_flagged():
    table = rollout([5, 9] * 15)
    assert "moving apart" in estimate(table.assign(y=table.y + 0.2 * table.time * (table.unit % 2)), ["w"]).warnings[0]


@pytest.mark.parametrize("has_time", [True, False])
def test_a_continuous_cause_matches_dummies(has_time):
    table = rollout([2, 5, 9] * 30, kept=0.7).rename(columns={"x": "w", "w": "x"})
    model = smf.ols("y ~ x + w + C(unit)" + " + C(time)" * has_time, table)
    oracle = model.fit(cov_type="cluster", cov_kwds={"groups": table.unit, "use_correction": False})
    effect = estimate(table, ["w"], has_time)
    assert effect.value == pytest.approx(oracle.params["x"])
    assert effect.standard_error == pytest.approx(oracle.bse["x"], rel=0.04)


def test_periods_in_words_need_no_order():
    table = rollout([1, 2, 9] * 5, periods=3)
    months = Column("time", "category", np.array([1.0, 0, 2])[table.time], ("Feb", "Jan", "Mar"))
    effect = panel(column("x", table.x), column("y", table.y), column("unit", table.unit), months)
    assert effect.value == pytest.approx(estimate(table).value)


def test_a_treatment_that_switches_off_is_said_to():
    table = rollout([2, 9] * 5)
    assert "switches off" in estimate(table.assign(x=table.x * (table.time < 6))).warnings[0]


@pytest.mark.parametrize("starts", [[4] * 6, [0, 9] * 3])
def test_a_cause_that_the_fixed_effects_absorb_is_refused(starts):
    with pytest.raises(CannotEstimate, match="Some units must change"):
        estimate(rollout(starts))


def test_a_group_seen_only_afterwards_is_refused():
    table = rollout([1, 9] * 5, periods=2)
    with pytest.raises(CannotEstimate, match="No row has x=1 and time=0"):
        before_and_after(*(column(name, table[name]) for name in ("x", "y", "time")))

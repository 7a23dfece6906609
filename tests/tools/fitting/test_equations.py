import numpy as np
import pandas as pd
import pytest
from scipy import special

from causal_tools import load, parse_query, solve
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.ranges import with_luck
from tests.tools.fitting.asking import answer, coin, fit_of, interval, words
from tests.tools.models import EXAMPLES

MEDIATED = ["x -> m -> y", "x -> y"]
WOULD_HAVE = "expected(y[x=10] | x=6, m=3, y=40)"


def mediated(seed=0, size=500):
    rng = np.random.default_rng(seed)
    x = rng.normal(6, 2, size)
    m = 0.5 * x + rng.normal(0, 0.5, size)
    return pd.DataFrame({"x": x, "m": m, "y": 20 + 2 * x + 3 * m + rng.normal(0, 2, size)})


def slopes(table, outcome, *causes):
    return np.linalg.lstsq(np.column_stack([table[list(causes)], np.ones(len(table))]), table[outcome])[0][:-1]


def test_linear_answers_are_the_closed_forms():
    table = mediated()
    (a,), (direct, b) = slopes(table, "m", "x"), slopes(table, "y", "x", "m")
    assert answer(table, MEDIATED, "direct(x -> y)").value == pytest.approx(direct)
    assert answer(table, MEDIATED, "indirect(x -> y)").value == pytest.approx(a * b)
    finding = answer(table, MEDIATED, WOULD_HAVE)
    assert finding.value == pytest.approx(40 + 4 * (direct + a * b))
    assert finding.guarantee.method == "exact"
    assert any("no data can test" in note for note in fit_of(table, MEDIATED, WOULD_HAVE).notes)


def test_recourse_has_an_interval():
    table, query = mediated(), "recourse(y >= 45 | x=6, m=3, y=40, change=[x])"
    value, (low, high) = answer(table, MEDIATED, query).value, interval(table, MEDIATED, query)
    assert value == pytest.approx(5 / slopes(table, "y", "x")[0])
    assert low < value < high < 1.1 * low


def test_correlated_coefficients_give_the_regressions_own_interval():
    import statsmodels.api as sm

    table = mediated()
    model = sm.OLS(table.y, sm.add_constant(table[["x", "m"]])).fit(cov_type="HC2")
    low, high = model.get_prediction([1, 9, 4.5]).conf_int()[0]
    assert interval(table, MEDIATED, "expected(y | do(x=9, m=4.5))") == pytest.approx(
        (low, high), abs=0.04 * (high - low)
    )


@pytest.mark.parametrize(("query", "truth"), [(WOULD_HAVE, 54), ("indirect(x -> y)", 1.5)])
def test_intervals_cover_the_truth(query, truth):
    found = [interval(mediated(seed, 80), MEDIATED, query) for seed in range(20)]
    assert sum(low < truth < high for low, high in found) >= 17


def test_repeated_units_widen_the_interval():
    once = mediated(size=60).assign(customer_id=range(60))
    many = pd.concat([once] * 10)
    assert interval(many, MEDIATED, "direct(x -> y)") == pytest.approx(
        interval(once, MEDIATED, "direct(x -> y)"), rel=0.02
    )


def test_a_square_and_a_product_are_added_only_where_they_belong():
    table = mediated()
    assert not any("cross-validation" in note for note in fit_of(table, MEDIATED, WOULD_HAVE).notes)
    rng = np.random.default_rng(0)
    table["member"] = coin(rng, 0.5, 500)
    table["y"] = table.x**2 + 3 * table.x * table.member + rng.normal(size=500)
    value = answer(table, ["x, member -> y"], "expected(y[x=10] | x=6, member=1, y=50)").value
    assert value == pytest.approx(50 + 64 + 12, abs=0.6)


def test_a_form_that_does_not_fit_is_flagged():
    table = mediated(size=2000)
    table["y"] = np.sin(1.5 * table.x) + table.m - table.x / 2
    assert "misses part of how y varies with x" in fit_of(table, ["x -> y"], "expected(y | do(x=5))").warnings[0]


def test_a_logistic_table_agrees_with_statsmodels():
    import statsmodels.api as sm

    table = mediated(size=2000)
    table["won"] = coin(np.random.default_rng(5), special.expit(table.x - 6.5))
    predicted = sm.Logit(table.won, sm.add_constant(table[["x"]])).fit(disp=0).get_prediction([[1, 7]])
    assert answer(table, ["x -> won"], "P(won=yes | do(x=7))").value == pytest.approx(predicted.predicted[0], abs=1e-3)
    assert interval(table, ["x -> won"], "P(won=yes | do(x=7))") == pytest.approx(predicted.conf_int()[0], abs=2e-3)


def test_a_child_with_three_states_gets_a_chain_of_logistics():
    table, rng = mediated(size=4000), np.random.default_rng(5)
    table["pick"] = np.where(coin(rng, special.expit(table.x - 7)), "a", words(coin(rng, 0.3, 4000), "b", "c"))
    assert answer(table, ["x -> pick"], "P(pick=b | do(x=7))").value == pytest.approx(0.15, abs=0.02)


@pytest.mark.parametrize("family", ["lognormal", "exponential", "uniform"])
def test_a_root_keeps_its_own_shape(family):
    rng = np.random.default_rng(0)
    x = getattr(rng, family)(size=4000)
    table = pd.DataFrame({"x": x, "w": rng.normal(size=4000)})
    table["y"] = table.x + table.w + rng.normal(0, 0.01, 4000)
    limit = round(float(np.quantile(x, 0.3)), 3)
    assert answer(table, ["x, w -> y"], f"P(y < {limit} | do(w=0))").value == pytest.approx(0.3, abs=0.05)
    assert answer(table, ["x, w -> y"], "expected(y[w=1] | x=0.5, w=0, y=0.5)").value == pytest.approx(1.5, abs=0.01)


def test_an_exact_sum_has_no_noise():
    table = mediated().assign(y=lambda t: t.x + t.m)
    assert answer(table, MEDIATED, "expected(y[m=4] | x=6, m=3)").value == pytest.approx(10)
    assert interval(table, MEDIATED, "direct(x -> y)") == pytest.approx((1, 1))


def test_a_decision_between_amounts_uses_the_equation():
    rng = np.random.default_rng(0)
    price = rng.uniform(5, 15, 800)
    table = pd.DataFrame({"price": price, "demand": 100 - 5 * price + rng.normal(0, 3, 800)})
    variables = {
        "price": {"kind": "decision", "options": [6, 10, 14]},
        "takings": {"kind": "utility", "value": "price * demand"},
    }
    finding = answer(table, {"variables": variables, "arrows": ["price -> demand"]}, "best")
    assert (finding.choice, finding.value) == ("10", pytest.approx(500, abs=4))


def test_arrows_into_a_recoding_make_it_the_measured_variable():
    table = mediated().assign(pay=lambda t: np.exp(t.y / 10))
    model = {"variables": {"log_pay": {"kind": "quantity", "value": "ln(pay)"}}, "arrows": ["x -> log_pay"]}
    assert answer(table, model, "direct(x -> log_pay)").value == pytest.approx(slopes(table, "y", "x")[0] / 10)


@pytest.mark.parametrize("hidden", ["x <-> y", "m <-> y", "x <- u -> m"])
def test_a_hidden_cause_that_would_bias_a_regression_is_refused(hidden):
    with pytest.raises(CannotEstimate, match="does not measure"):
        fit_of(mediated(), [*MEDIATED, hidden], "indirect(x -> y)")


def test_a_hidden_cause_that_a_measured_variable_blocks_is_fitted_through():
    rng = np.random.default_rng(0)
    u, noise = rng.normal(size=3000), rng.normal(size=(3, 3000))
    z = u + noise[0]
    x = z + noise[1]
    table = pd.DataFrame({"z": z, "x": x, "y": 2 * x + 3 * u + noise[2]})
    fit = fit_of(table, ["u -> z -> x -> y", "u -> y"], "expected(y | do(x=2))")
    assert solve(fit.problem, "expected(y | do(x=2))").value == pytest.approx(4, abs=0.25)
    assert any("in place of a hidden cause" in note for note in fit.notes)


def test_a_missing_arrow_is_noticed():
    assert "x goes with y" in fit_of(mediated(), ["x -> m -> y"], WOULD_HAVE).warnings[0]
    assert not fit_of(mediated(), MEDIATED, WOULD_HAVE).warnings


def test_a_setting_outside_the_rows_is_flagged_and_one_far_outside_is_refused():
    assert "the answer for 15 rests" in fit_of(mediated(), MEDIATED, "expected(y | do(x=15))").warnings[0]
    for query in ("expected(y | do(x=100))", "expected(y[x=-1e2])", "direct(x=100 vs 6 -> y)"):
        with pytest.raises(CannotEstimate, match=r"cannot show what -?100 would do"):
            fit_of(mediated(), MEDIATED, query)


def test_the_chance_of_an_exact_value_is_refused_and_not_zero():
    with pytest.raises(CannotEstimate, match="exactly 40"):
        fit_of(mediated().round({"y": 0}), MEDIATED, "P(y=40 | do(x=6))")


def test_causes_that_never_vary_apart_and_tiny_tables_are_refused():
    with pytest.raises(CannotEstimate, match="never varies apart"):
        fit_of(mediated().assign(m=lambda t: 2 * t.x), MEDIATED, "direct(x -> y)")
    with pytest.raises(CannotEstimate, match="too few"):
        fit_of(mediated(size=6), MEDIATED, "direct(x -> y)")


def test_a_score_that_is_tested_against_a_limit_keeps_its_states():
    table = mediated(size=1500)
    table["stars"] = np.clip((table.m + np.random.default_rng(1).normal(size=1500)).round(), 1, 5)
    value = answer(table, ["m -> stars"], "P(stars >= 4 | do(m=3))").value
    assert value == pytest.approx(special.ndtr(-0.5), abs=0.04)


def test_a_condition_on_a_column_can_be_a_cause_or_an_outcome():
    table = mediated().assign(y=lambda t: t.y.round())
    variables = {"y": {"kind": "quantity"}, "hit": {"kind": "chance", "holds_if": "y > 41"}}
    as_cause = answer(table, {"variables": variables, "arrows": ["hit -> m"]}, "expected(m | do(hit=yes))")
    assert as_cause.value == pytest.approx(table.m[table.y > 41].mean(), abs=1e-3)
    as_outcome = answer(table, {"variables": variables, "arrows": ["x -> hit"]}, "P(hit=yes | do(x=6))")
    assert as_outcome.value == pytest.approx(special.ndtr(-0.5 / 2.5), abs=0.1)


@pytest.mark.parametrize(("gap", "verdict"), [(0, None), (3, False)])
def test_an_effect_that_luck_could_explain_is_not_called_unfair(gap, verdict):
    table = mediated().assign(sex=words(coin(np.random.default_rng(2), 0.5, 500), "f", "m"))
    table["y"] += gap * (table.sex == "m")
    query = parse_query("fair(sex=m vs f -> y)")
    fit = fit_of(table, ["sex, x -> y"], query.text)
    finding = with_luck(solve(fit.problem, query, explain=True), fit, query, 0)
    assert finding.verdict is verdict
    assert finding.interval[0] < gap < finding.interval[1]
    assert "95% interval" in finding.headline[-1]


def test_the_sales_example():
    problem, table = load(EXAMPLES / "fitted-sales.yaml"), pd.read_csv(EXAMPLES / "fitted-sales.csv")
    assert solve(problem).value == pytest.approx(36 + 3 * slopes(table, "sales", "ads")[0])

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from causal_tools.estimation.results import CannotEstimate
from tests.tools.fitting.asking import answer, fit_of, interval


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    age, plan = rng.integers(18, 70, 900), rng.choice(["gold", "basic", "free trial"], 900)
    pay = rng.lognormal(3 + age / 50 + (plan == "gold"))
    return pd.DataFrame({"age": age, "plan": plan, "pay": pay, "net cost": pay * rng.uniform(0.5, 1.3, 900)})


@pytest.mark.parametrize(
    ("query", "truth"),
    [
        ("expected(pay)", lambda t: t.pay.mean()),
        ("expected(pay | plan=gold)", lambda t: t.pay[t.plan == "gold"].mean()),
        ("expected(pay | plan != gold, age >= 40)", lambda t: t.pay[(t.plan != "gold") & (t.age >= 40)].mean()),
        ("expected(pay | pay > 100)", lambda t: t.pay[t.pay > 100].mean()),
        ("expected(ln(pay) | age=30)", lambda t: np.log(t.pay[t.age == 30]).mean()),
        ("expected(net cost | plan=free trial)", lambda t: t["net cost"][t.plan == "free trial"].mean()),
        ("P(plan=gold | age < 30 or age > 60)", lambda t: (t.plan[(t.age < 30) | (t.age > 60)] == "gold").mean()),
        ("P(pay > `net cost`)", lambda t: (t.pay > t["net cost"]).mean()),
        ("P(plan | pay > 200)", lambda t: t.plan[t.pay > 200].value_counts(normalize=True).max()),
    ],
)
@pytest.mark.parametrize("arrows", [None, ["age -> pay", "plan -> pay"]])
def test_what_sets_nothing_is_read_from_the_rows_whatever_the_arrows(table, query, truth, arrows):
    finding = answer(table, arrows, query)
    assert finding.value == pytest.approx(truth(table))
    assert finding.guarantee.method == "exact"


def test_intervals_are_those_of_student_and_jeffreys(table):
    gold = table[table.plan == "gold"]
    student = stats.ttest_1samp(gold.pay, 0).confidence_interval()
    assert interval(table, None, "expected(pay | plan=gold)") == pytest.approx(tuple(student), rel=2e-3)
    old = (gold.age > 65).sum()
    jeffreys = stats.beta(old + 0.5, len(gold) - old + 0.5).interval(0.95)
    assert interval(table, None, "P(age > 65 | plan=gold)") == pytest.approx(jeffreys, rel=0.01)


def test_copies_of_a_unit_do_not_narrow_the_interval(table):
    once = table.assign(customer_id=range(900))
    for query in ("expected(pay | plan=gold)", "P(plan=gold)"):
        assert interval(pd.concat([once] * 5), None, query) == pytest.approx(interval(once, None, query), rel=1e-3)


def test_few_rows_and_no_rows_are_said(table):
    assert fit_of(table, None, "P(plan=gold | age=30)").warnings[0].startswith(f"Only {(table.age == 30).sum()} of")
    assert "a rare case could" in fit_of(table, None, "P(age > 90)").warnings[0]
    with pytest.raises(CannotEstimate, match="No row has age > 90"):
        fit_of(table, None, "expected(pay | age > 90)")


def test_a_condition_that_group_means_would_get_wrong_is_refused(table):
    with pytest.raises(CannotEstimate, match="not linear"):
        fit_of(table, None, "P(abs(age - 44) > 20)")

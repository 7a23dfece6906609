import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from causal_tools import load, parse_query, solve
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.distributions import Draws
from causal_tools.stress.sensitivity import Budget, stress_test
from tests.tools.fitting.asking import answer, coin, fit_of, interval, words
from tests.tools.models import EXAMPLES


def clinic(sees=(), options=("new", "old"), arrows=("severe, drug -> cured",), **variables):
    variables = {
        "severe": {"kind": "chance"},
        "drug": {"kind": "decision", "options": options, "sees": sees},
        "cured": {"kind": "chance"},
        "worth": {"kind": "utility", "value": "100 * cured"},
        **variables,
    }
    return {"variables": variables, "arrows": list(arrows)}


def patients(seed=0, size=600):
    rng = np.random.default_rng(seed)
    severe = coin(rng, 0.4, size)
    new = coin(rng, 0.3 + 0.4 * severe)
    cured = coin(rng, np.array([[0.8, 0.7], [0.3, 0.6]])[severe, new])
    return pd.DataFrame({"severe": words(severe), "drug": words(new, "new", "old"), "cured": words(cured)})


def laplace(flags):
    return (flags.sum() + 1) / (len(flags) + 2)


def rate(table, severe, drug):
    return laplace(table.cured[(table.severe == severe) & (table.drug == drug)] == "yes")


def test_the_best_rule_is_exact_at_the_posterior_means():
    table = patients()
    share = laplace(table.severe == "yes")
    finding = answer(table, clinic(sees=["severe"]), "best")
    assert finding.value == pytest.approx(
        100 * (share * rate(table, "yes", "new") + (1 - share) * rate(table, "no", "old"))
    )
    assert finding.guarantee.method == "exact"
    blind = answer(table, clinic(), "best").value
    assert answer(table, clinic(), "value_of(severe)").value == pytest.approx(finding.value - blind)


def test_the_stress_tests_give_the_posterior_chance_of_being_best():
    table = pd.DataFrame({"drug": ["new", "new", "old", "old"], "cured": ["yes", "no"] * 2, "count": [14, 6, 11, 9]})
    fit = fit_of(table, clinic(arrows=["drug -> cured"]), "best")
    finding = solve(fit.problem, "best")
    stress = stress_test(fit.uncertain, parse_query("best"), finding, Budget(steps=20), Draws())
    chance = integrate.quad(lambda p: stats.beta.pdf(p, 15, 7) * stats.beta.cdf(p, 12, 10), 0, 1)[0]
    regret = integrate.quad(lambda p: stats.beta.cdf(p, 15, 7) * stats.beta.sf(p, 12, 10), 0, 1)[0]
    assert finding.choice == "new"
    assert [figure.value for figure in stress.ranges.figures] == pytest.approx([chance, 100 * regret], rel=0.06)
    assert stress.learning.figures[0].value > 0
    assert {given.source.kind for given in fit.uncertain.inputs} == {"data"}
    assert any("flat prior" in note for note in fit.notes)


def test_tables_agree_with_pgmpy():
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    rng = np.random.default_rng(0)
    a, b = rng.choice(3, 300), rng.choice(2, 300)
    c = (a + b * rng.choice(3, 300) + rng.choice(2, 300)) % 4
    table = pd.DataFrame(
        {name: [f"{name}{at}" for at in values] for name, values in zip("abc", (a, b, c), strict=True)}
    )
    network = DiscreteBayesianNetwork([("a", "c"), ("b", "c")])
    learned = network.fit(table, estimator=DiscreteBayesianEstimator(prior_type="K2")).get_cpds("c")
    problem = fit_of(table, ["a, b -> c"], "explain(c=c0)").problem
    for case in table.drop_duplicates().to_dict("records"):
        query = "P(c={c} | a={a}, b={b})".format(**case)
        assert solve(problem, query).value == pytest.approx(learned.get_value(**case))


def test_a_later_state_has_its_dirichlet_interval():
    table = pd.DataFrame({"sky": np.repeat(["cloud", "rain", "snow", "sun"], [9, 4, 2, 15])})
    model = {
        "variables": {
            "sky": {"kind": "chance"},
            "go": {"kind": "decision", "options": ["out"]},
            "u": {"kind": "utility", "value": "sky == snow"},
        }
    }
    assert interval(table, model, "best") == pytest.approx(stats.beta(3, 31).interval(0.95), rel=0.06)


def test_a_network_too_large_to_count_gets_tables():
    rng = np.random.default_rng(0)
    columns = [coin(rng, 0.5, 4000)]
    for _ in range(13):
        columns.append(coin(rng, 0.03 + 0.94 * columns[-1]))
    table = pd.DataFrame({f"v{at}": column for at, column in enumerate(columns)})
    finding = answer(table, [" -> ".join(table.columns)], "P(v13=1 | do(v0=1))")
    assert finding.value == pytest.approx(0.5 + 0.94**13 / 2, abs=0.03)


def test_a_table_that_was_given_stays():
    table, given = patients(), {"kind": "chance", "table": {"yes": "0.9", "no": "rest"}}
    value = answer(table, clinic(severe=given), "P(cured=yes | drug=new)").value
    assert value == pytest.approx(0.9 * rate(table, "yes", "new") + 0.1 * rate(table, "no", "new"))


@pytest.mark.parametrize(
    "arrows", [["drug -> cured", "drug <-> cured"], ["drug -> cured", "severe -> cured", "severe <-> drug"]]
)
def test_a_confounded_decision_gets_no_value(arrows):
    finding = answer(patients().drop(columns="severe"), clinic(arrows=arrows), "best")
    assert finding.value is None
    assert finding.bounds or not finding.is_knowable


def test_a_decision_that_saw_what_the_table_lacks_gets_no_tables():
    with pytest.raises(CannotEstimate, match="severe"):
        fit_of(patients().drop(columns="severe"), clinic(sees=["severe"]), "value_of(severe)")


def test_a_decision_that_is_no_column_cannot_be_learned():
    with pytest.raises(CannotEstimate, match="how cured depends on drug"):
        fit_of(patients().drop(columns="drug"), clinic(), "best")


def test_a_decision_that_followed_more_than_it_sees_is_noticed():
    assert "severe goes with drug" in fit_of(patients(), clinic(), "best").warnings[0]
    assert not fit_of(patients(), clinic(sees=["severe"]), "best").warnings


def test_rows_never_seen_are_flat_and_said_only_if_they_can_be_reached():
    table = patients()
    table = table[(table.severe == "yes") | (table.drug == "old")]
    fit = fit_of(table, clinic(sees=["severe"]), "best")
    assert solve(fit.problem, "P(cured=yes | severe=no, drug=new)").value == 0.5
    assert "No row shows cured when drug is new and severe is no" in fit.warnings[0]
    options = [{"name": "new", "only_if": "severe == yes"}, "old"]
    assert not fit_of(table, clinic(sees=["severe"], options=options), "best").warnings


def test_a_blank_where_an_event_does_not_arise_is_not_missing():
    table = patients()
    table["rash"] = np.where(table.drug == "new", table.severe, None)
    rash = {"kind": "chance", "only_if": "drug == new"}
    fit = fit_of(table, clinic(sees=["severe"], rash=rash), "P(rash=yes | drug=new)")
    assert solve(fit.problem, "P(rash=yes | drug=new)").value == pytest.approx(laplace(table.rash.dropna() == "yes"))
    assert fit.rows == 600
    assert not any("No row" in warning for warning in fit.warnings)


def test_intervals_cover_the_truth():
    found = [interval(patients(seed, 200), clinic(), "P(cured=yes | drug=new)") for seed in range(40)]
    assert sum(low < 0.6 * 0.7 + 0.4 * 0.6 < high for low, high in found) >= 35


def test_a_table_that_would_be_mostly_prior_is_refused_and_a_thin_one_is_flagged():
    def fit(size):
        rng = np.random.default_rng(0)
        table = pd.DataFrame({name: coin(rng, 0.5, size) for name in "abcdefy"})
        return fit_of(table, ["a, b, c, d, e, f -> y"], "explain(y=1)")

    with pytest.raises(CannotEstimate, match="too thinly"):
        fit(100)
    assert "flat prior pulls" in fit(800).warnings[0]
    assert not fit(5000).warnings


def test_the_retention_example():
    counts = pd.read_csv(EXAMPLES / "fitted-retention.csv")
    rows = counts.loc[counts.index.repeat(counts.Freq)]

    def stays(usage, offer):
        return laplace(rows.stayed[(rows.usage == usage) & (rows.offer == offer)] == "yes")

    falling = laplace(rows.usage == "falling")
    worth = falling * (200 * stays("falling", "discount") - 25) + (1 - falling) * 200 * stays("steady", "nothing")
    assert solve(load(EXAMPLES / "fitted-retention.yaml")).value == pytest.approx(worth)

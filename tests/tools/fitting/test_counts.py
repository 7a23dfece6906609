import numpy as np
import pandas as pd
import pytest

from causal_tools import solve
from causal_tools.errors import ProblemError
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.counts import with_counts
from causal_tools.fitting.fitted import fitted, with_hidden_absent
from tests.tools.fitting.asking import answer, coin, fit_of, problem_on, words

BERKELEY = ["Gender -> Dept -> Admit", "Gender -> Admit"]
CONFOUNDED = ["z -> x -> y", "z -> y"]


@pytest.fixture
def berkeley(networks):
    return networks.parent / "tables" / "ucb_admissions.csv"


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    z = coin(rng, 0.4, 2000)
    x = coin(rng, 0.2 + 0.5 * z)
    return pd.DataFrame({"z": z, "x": x, "y": coin(rng, 0.1 + 0.3 * x + 0.4 * z), "noise": rng.normal(size=2000)})


def standardised(table, x):
    return sum((table.z == z).mean() * table.y[(table.z == z) & (table.x == x)].mean() for z in (0, 1))


@pytest.mark.parametrize(("tool", "value"), [("fair", -0.1416), ("direct", 0.0710), ("indirect", -0.1427)])
def test_berkeley_gives_the_published_effects(berkeley, tool, value):
    finding = answer(berkeley, BERKELEY, f"{tool}(Gender=Female vs Male -> Admit=Admitted)")
    assert finding.value == pytest.approx(value, abs=5e-5)
    assert finding.interval[0] < value < finding.interval[1]
    assert finding.verdict is (False if tool == "fair" else None)


@pytest.mark.parametrize("spelling", ["1", "yes", "true"])
def test_an_intervention_is_standardised_however_yes_is_spelt(table, spelling):
    finding = answer(table, CONFOUNDED, f"P(y={spelling} | do(x={spelling}))")
    assert finding.value == pytest.approx(standardised(table, 1))


def test_a_cause_that_the_table_lacks_is_hidden_and_gives_manskis_bounds(table):
    finding = answer(table.drop(columns="z"), CONFOUNDED, "P(y=1 | do(x=1))")
    both = ((table.x == 1) & (table.y == 1)).mean()
    assert finding.bounds == pytest.approx((both, both + (table.x == 0).mean()))


def test_with_counts_answers_through_the_front_door():
    rng = np.random.default_rng(1)
    u = coin(rng, 0.5, 20_000)
    x = coin(rng, 0.2 + 0.6 * u)
    m = coin(rng, 0.1 + 0.7 * x)
    table = pd.DataFrame({"x": x, "m": m, "y": coin(rng, 0.1 + 0.4 * m + 0.4 * u)})
    counted = with_counts(problem_on(table, ["u -> x -> m -> y", "u -> y"]))
    assert counted.data is None
    assert [variable.name for variable in counted.model.variables if variable.hidden] == ["u"]
    assert solve(counted, "effect(x -> y)").value == pytest.approx(0.7 * 0.4, abs=0.02)


def test_only_the_variables_that_a_query_needs_are_counted(table):
    fit = fit_of(table, [*CONFOUNDED, "y -> noise"], "necessity(x -> y)")
    assert len(fit.problem.model.facts) == 8
    assert fit.basis.startswith("Learned")
    with pytest.raises(CannotEstimate, match="different values of noise"):
        with_counts(problem_on(table, [*CONFOUNDED, "y -> noise"]))


def test_a_few_whole_numbers_are_states_that_carry_their_values(table):
    table["y"] += 2 * table.z * table.x
    assert answer(table, CONFOUNDED, "expected(y | do(x=1))").value == pytest.approx(standardised(table, 1))


@pytest.mark.parametrize(
    "query", ["P(y=1 | do(x=1))", "P(y[x=0]=1 | x=1)", "necessity(x -> y)", "direct(x -> noise)", "fair(x -> y)"]
)
def test_no_arrows_is_never_read_as_no_confounding(table, query):
    with pytest.raises(CannotEstimate, match="Give the arrows"):
        fit_of(table, None, query)


def test_a_column_outside_the_graph_is_not_taken_to_be_unrelated(table):
    with pytest.raises(CannotEstimate, match="arrows into and out of z"):
        fit_of(table, ["x -> y"], "P(y=1 | do(x=1), z=1)")


def test_a_few_missing_values_are_left_out_and_many_are_refused(table):
    table.loc[:19, "y"] = np.nan
    fit = fit_of(table, CONFOUNDED, "P(y=1 | do(x=1))")
    assert fit.rows == 1980
    assert "1,980 of the 2,000 rows" in fit.notes[0]
    table.loc[:399, "y"] = np.nan
    with pytest.raises(CannotEstimate, match="400 of the 2,000 rows lack a value for y"):
        fit_of(table, CONFOUNDED, "P(y=1 | do(x=1))")


def test_repeated_units_are_not_counted_as_separate_cases(table):
    table["customer_id"] = np.arange(2000) // 20
    with pytest.raises(CannotEstimate, match="repeat 100 values of customer_id"):
        with_counts(problem_on(table, CONFOUNDED))
    assert with_counts(problem_on(table, CONFOUNDED), unit="none").model.facts


def test_too_many_cells_are_refused():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.choice(list("pqrstu"), 500) for name in "abcd"})
    with pytest.raises(CannotEstimate, match="1,296 combinations"):
        with_counts(problem_on(table, ["a -> b -> c -> d"]))


def test_declared_states_match_in_any_case_or_the_mismatch_is_named(table):
    table["x"] = words(table.x, "NEW", "Old")

    def model(*states):
        return {"variables": {"x": {"kind": "chance", "states": states}}, "arrows": CONFOUNDED}

    assert answer(table, model("new", "old"), "P(y=1 | do(x=new))").value == pytest.approx(standardised(table, "NEW"))
    with pytest.raises(ProblemError, match=r"x: the model lists 'new' and 'usual', but its column has 'Old'"):
        fit_of(table, model("new", "usual"), "P(y=1 | do(x=new))")


@pytest.mark.parametrize("query", ["P(y=1 | do(x=1))", "direct(x -> noise)", "expected(noise | x=1)", "explain(y=1)"])
def test_order_does_not_matter_and_nothing_is_changed(table, query):
    arrows = [*CONFOUNDED, "x, y -> noise"] if "noise" in query else CONFOUNDED
    copy, problem = table.copy(), problem_on(table, arrows)
    before = problem.model_dump()
    shuffled = table.sample(frac=1, random_state=1)[table.columns[::-1]]
    assert fitted(problem, [query], 0) == fit_of(shuffled, arrows, query)
    assert table.equals(copy)
    assert problem.model_dump() == before


def test_a_graph_question_cannot_adjust_for_what_the_table_lacks(table):
    def verdict(columns):
        problem = with_hidden_absent(problem_on(table[columns], CONFOUNDED))
        return solve(problem.model_copy(update={"data": None}), "identify(x -> y)").verdict

    assert (verdict(["x", "y", "z"]), verdict(["x", "y"])) == (True, False)


def test_an_unmeasured_mediator_is_not_read_as_a_direct_effect(table):
    arrows = ["x -> unseen -> noise", "x -> noise"]
    with pytest.raises(CannotEstimate, match="unseen"):
        fit_of(table, arrows, "direct(x -> noise)")
    assert answer(table, arrows, "expected(noise | do(x=1))").value == pytest.approx(
        table.noise[table.x == 1].mean(), abs=1e-3
    )

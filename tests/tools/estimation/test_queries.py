"""Terms of a query that are more than a column's name: doses, formulas, conditions and dates."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from causal_tools import ProblemError, solve
from causal_tools.estimation.reporting import uncrowded
from causal_tools.files.problem_yaml import parse_problem
from causal_tools.spec.findings import Finding

ROWS = 2000
ARROWS = ("z -> x, y", "x -> m -> y", "x -> y")


def graph(*arrows):
    return parse_problem(f"model:\n  arrows: {list(arrows)}")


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


@pytest.mark.parametrize("rest", ["adjust=[z > 0]", "adjust=[z^2]", "adjust=[z * w]", "adjust=[] | z > 0"])
def test_a_coarse_formula_does_not_pass_for_the_confounder(table, rest):
    finding = solve(graph(*ARROWS), f"effect(x -> y, {rest})", table, explain=True)

    assert finding.value is None
    assert "only partly fixed" in finding.headline[1]


@pytest.mark.parametrize("rest", ["adjust=[exp(z / 10)]", "adjust=[z, z^2]", "adjust=[z] | z > 0"])
def test_a_formula_that_loses_nothing_will_do(table, rest):
    assert solve(graph(*ARROWS), f"effect(x -> y, learner=linear, {rest})", table).value == pytest.approx(2, abs=0.3)


def test_only_a_condition_that_fixes_a_confounder_spares_its_adjustment(table):
    model, coarse = graph("z -> x, y", "x -> y"), table.with_columns(pl.col("Z").round())

    assert solve(model, "effect(x -> y, learner=linear | z > -1)", coarse).adjust == ("z",)
    assert solve(model, "effect(x -> y, learner=linear | z = 0)", coarse).adjust == ()


@pytest.mark.parametrize("ask", ["y, adjust=[z, y > 0]", "y > 0, adjust=[z, y]", "y, adjust=[z, x * z]"])
def test_nothing_made_from_the_outcome_or_the_cause_is_adjusted_for(table, ask):
    with pytest.raises(ProblemError, match="did not come before"):
        solve(None, f"effect(x -> {ask})", table)


def test_rows_picked_by_their_outcome_get_a_warning(table):
    finding = solve(None, "effect(x -> y, adjust=[z], learner=linear | y > 0)", table, explain=True)

    assert "picked by their outcome" in finding.headline[2]


def test_a_change_from_a_baseline_is_adjusted_for_that_baseline(table):
    unconfounded = table.with_columns(Y=pl.col("Y") - 2 * pl.col("Z"))
    finding = solve(graph("z -> x -> y"), "effect(x -> y - z, learner=linear)", unconfounded)

    assert (finding.value, finding.adjust) == (pytest.approx(2, abs=0.2), ("z",))


@pytest.mark.parametrize(("condition", "population"), [("x", "treated"), ("x > 0", "treated"), ("not x", "untreated")])
def test_any_condition_that_picks_an_arm_names_the_population(table, condition, population):
    ask = "effect(x -> y, adjust=[z], learner=linear{})"
    picked, named = (solve(None, ask.format(end), table) for end in (f" | {condition}", f", population={population}"))

    assert picked.value == named.value


@pytest.mark.parametrize("population", ["all", "treated"])
def test_a_product_with_the_cause_is_standardised_as_by_hand(table, population):
    varied = table.with_columns(Y=pl.col("Y") + pl.col("X") * pl.col("Z"))
    x, y, z, w = (varied[name].to_numpy() for name in "XYZW")
    slopes = np.linalg.lstsq(np.column_stack([x, x * z, z, w, np.ones(ROWS)]), y)[0]
    ask = f"effect(x -> y, adjust=[w, x*z], method=regression, learner=linear, population={population})"

    by_hand = slopes[0] + slopes[1] * (z if population == "all" else z[x == 1]).mean()
    assert solve(None, ask, varied).value == pytest.approx(by_hand)


@pytest.fixture(scope="module")
def stores():
    """From July, the pilot raises sales by 3, of which 2 are by way of visits."""
    rng = np.random.default_rng(1)
    store, month = np.divmod(np.arange(480), 12)
    is_on = (store < 15) & (month >= 6)
    visits = 2 * is_on + rng.normal(size=480) / 2
    return pl.DataFrame(
        {
            "store": store,
            "Month Start": [date(2024, at + 1, 1) for at in month],
            "wave": [date(2024, 7 if at >= 6 else 1, 1) for at in month],
            "season": np.where(month >= 6, "Autumn", "Spring"),
            "pilot": store < 15,
            "live": is_on,
            "visits": visits,
            "sales": is_on + visits + month / 2 + rng.normal(size=480) / 2,
        }
    )


@pytest.mark.parametrize(
    "ask",
    [
        "pilot -> sales, after=2024-07-01, time=month start",
        "pilot -> sales, after=wave",
        "pilot -> sales, after=season=Autumn",
        "month start -> sales, cutoff='2024-07-01' | pilot",
    ],
)
def test_dates_and_named_periods_mark_the_change(stores, ask):
    assert solve(None, f"effect({ask})", stores).value == pytest.approx(3, abs=0.5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        ("pilot -> sales, after=season", "came later"),
        ("visits=2 vs 0 -> sales, unit=store, time=wave", "two doses"),
        ("live -> sales, instrument=[pilot], through=[visits]", "two designs"),
    ],
)
def test_what_a_design_would_have_to_guess_or_ignore_is_an_error(stores, ask, message):
    with pytest.raises(ProblemError, match=message):
        solve(None, f"effect({ask})", stores)


@pytest.mark.parametrize("rest", [", adjust=[visits]", " | visits > 0"])
def test_a_design_may_not_hold_fixed_what_the_cause_changes(stores, rest):
    model = graph("live -> visits -> sales", "live -> sales")

    assert not solve(model, f"effect(live -> sales, unit=store, time=month start{rest})", stores).is_knowable


@pytest.mark.parametrize("levels", [["basic plan", "mid vs top", "top"], [1, 2, 3]])
def test_three_confounded_levels_are_valued_on_the_rows_that_they_share(table, levels):
    z, w = table["Z"].to_numpy(), table["W"].to_numpy()
    at = np.digitize(z + w, [-0.6, 0.6])
    spend = np.array([1, 2, 0])[at] + 3 * z + np.random.default_rng(2).normal(size=ROWS)
    plans = pl.DataFrame({"Plan Type": np.array(levels)[at], "z": z, "spend": spend})
    finding = solve(None, "choose(plan type -> spend, adjust=[z], learner=linear)", plans)

    assert finding.choice == str(levels[1])
    assert -np.diff([score.value for score in finding.scores]) == pytest.approx([1, 1], abs=0.25)


def test_a_lead_is_judged_on_all_the_rows_and_not_on_those_of_the_two_levels():
    """b beats a by 2 in the north, where c is rare, and loses by 2 in the south."""
    rng = np.random.default_rng(3)
    is_north = np.arange(ROWS) % 2 == 0
    plan = np.where(rng.random(ROWS) < np.where(is_north, 0.15, 0.7), "c", rng.choice(["a", "b"], ROWS))
    spend = (plan == "b") * np.where(is_north, 2, -2) - 5 * (plan == "c") + rng.normal(size=ROWS)
    plans = pl.DataFrame({"plan": plan, "north": is_north, "spend": spend})

    assert solve(None, "choose(plan -> spend, adjust=[north], learner=linear)", plans).ties


def test_cautions_past_six_lines_lead_the_notes():
    crowded = Finding(headline=tuple("abcdefgh"), notes=("note",))
    finding = uncrowded(crowded)

    assert (len(finding.headline), finding.headline[-1], finding.notes) == (6, "h", ("f", "g", "note"))


def test_a_failed_check_of_hidden_confounding_is_a_short_sentence_beside_the_assumption(table):
    finding = solve(None, "effect(x -> y - 1.8 * x, adjust=[z], learner=linear)", table, explain=True)

    assert len(finding.headline) == 3
    assert finding.headline[-1].endswith("A hidden cause as strong as Z could bring the effect to zero.")


def test_a_name_with_spaces_in_a_formula_is_shown_in_backticks(stores):
    with pytest.raises(ProblemError, match="`Month Start`"):
        solve(None, "effect(pilot -> sales, after=month start >= 2024-07-01)", stores)


@pytest.mark.parametrize(
    "ask", ["subgroups(x -> y, by=[w], adjust=[z], learner=linear", "dependence(m -> y, adjust=[x, z]"]
)
def test_other_tools_warn_of_rows_picked_by_their_outcome(table, ask):
    assert "picked by their outcome" in " ".join(solve(None, f"{ask} | y > 0)", table, explain=True).headline)


def test_a_range_of_a_confounder_does_not_let_a_budget_be_split_unadjusted(table):
    assert not solve(
        graph("z -> m, y", "m -> y"), "allocate(m -> y, budget=2, adjust=[] | m > 0, z > 0)", table
    ).is_knowable


def test_rows_picked_by_a_collider_close_the_front_door(table):
    model = graph("x -> m -> y", "x <-> y", "m <-> w", "w <-> y")

    assert not solve(model, "effect(x -> y, through=[m] | w > 0)", table).is_knowable


def test_chances_that_the_model_gives_are_said_not_to_come_from_the_table(table):
    model = parse_problem(
        """
        model:
          variables:
            x: {kind: chance, table: {yes: 0.9, no: rest}}
        """
    )
    finding = solve(model, "P(x=yes)", table, explain=True)

    assert finding.value == pytest.approx(0.9)
    assert "the model's own" in finding.headline[-1]


def test_an_empty_covariate_is_not_passed_off_as_adjusted_for(table):
    assert not solve(None, "effect(x -> y, adjust=[z])", table.with_columns(Z=pl.lit(None, float))).is_knowable


def test_one_column_may_not_be_two_variables(table):
    with pytest.raises(ProblemError, match="one way"):
        solve(graph("z -> x, y", "X -> y"), "effect(x -> y)", table)


@pytest.mark.parametrize(
    "rest", ["instrument=[y > 0]", "instrument=[2 * x]", "through=[y + 1]", "adjust=[x*y], method=regression"]
)
def test_no_design_runs_by_way_of_the_outcome_itself(table, rest):
    with pytest.raises(ProblemError, match="gives away"):
        solve(None, f"effect(x -> y, {rest})", table)


def test_a_guess_about_a_baseline_in_the_outcome_is_asked_about(table):
    model = parse_problem("model:\n  arrows: [x -> y, {says: x -> z -> y, source: assumed}]")

    assert solve(model, "effect(x -> y - z)", table).forks[0].about == "z"


def test_doses_may_be_percentages(table):
    percents = np.arange(ROWS) % 30
    offers = pl.DataFrame({"discount": [f"{at}%" for at in percents], "sales": percents + table["W"]})
    finding = solve(None, "effect(discount=20% vs 10% -> sales, randomised=true)", offers)

    assert finding.value == pytest.approx(10, abs=0.3)

import runpy
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import causal_tools
from advisor_evals.coverage.targeting import DESIGNS
from causal_tools.errors import ProblemError

EXAMPLES = Path(__file__).parents[3] / "examples"
COLUMNS, GAINS = runpy.run_path(str(EXAMPLES / "make_dealers.py"))["dealers"]()
DEALERS = pl.DataFrame(COLUMNS).with_columns(gain=pl.Series(GAINS))
ADJUST = "adjust=[region, years, staff, rating, online], learner=linear"


def ask(options, table=DEALERS, tool="target", explain=False):
    return causal_tools.solve(None, f"{tool}(membership -> sales, {options})", table.drop("gain"), explain=explain)


def on_the_list(finding):
    return DEALERS.filter(pl.col("dealer_id").is_in([row[1] for row in finding.tables[0].rows]))


def trial(effect, size=600, seed=0):
    rng = np.random.default_rng(seed)
    a, b, noise = rng.normal(size=(3, size))
    x = rng.random(size) < 0.5
    return pl.DataFrame({"a": a, "b": b, "x": x, "y": a + x * effect(a) + noise})


def with_arrows(tmp_path, arrows):
    (tmp_path / "model.dagitty").write_text(f"dag {{ {arrows} }}")
    return causal_tools.load(tmp_path / "model.dagitty")


def test_the_example_is_what_its_script_writes():
    assert pl.read_csv(EXAMPLES / "dealers.csv").equals(DEALERS.drop("gain"))


def test_the_list_is_nearly_the_best_one_and_its_value_is_true():
    finding = ask(f"top=100, {ADJUST}", explain=True)
    listed, best = on_the_list(finding), DEALERS.filter(membership="no")["gain"].top_k(100).sum()

    assert len(listed) == 100
    assert set(listed["membership"]) == {"no"}
    assert listed["gain"].sum() > 0.95 * best
    assert finding.interval[0] < listed["gain"].sum() < finding.interval[1]
    assert finding.scores[1].value == pytest.approx(100 * DEALERS.filter(membership="no")["gain"].mean(), rel=0.2)
    assert "online is yes" in " ".join(finding.headline)
    assert finding.headline[-1].startswith("This assumes that nothing besides")


def test_the_order_of_rows_and_columns_changes_nothing():
    shuffled = DEALERS.sample(fraction=1, shuffle=True, seed=1).select(DEALERS.columns[::-1])

    assert ask(f"top=30, {ADJUST}", shuffled) == ask(f"top=30, {ADJUST}")


def test_a_budget_buys_the_most_gain_for_the_money_among_the_eligible():
    listed = on_the_list(ask(f"budget=500, cost=fee, eligible=region=north, include_treated=true, {ADJUST}"))
    ranked = DEALERS.filter(region="north").sort(pl.col("gain") / pl.col("fee"), descending=True)

    assert 500 - DEALERS["fee"].max() < listed["fee"].sum() <= 500
    assert (set(listed["region"]), set(listed["membership"])) == ({"north"}, {"yes", "no"})
    assert listed["gain"].sum() > 0.9 * ranked.filter(pl.col("fee").cum_sum() <= 500)["gain"].sum()


def test_rows_that_do_not_pay_are_left_out():
    listed = on_the_list(ask(f"cost=20, worth=0.5, {ADJUST}"))

    assert len(listed) == pytest.approx(len(DEALERS.filter(pl.col("gain") > 40, membership="no")), rel=0.3)


def test_a_harmful_treatment_goes_to_nobody_unless_less_is_better():
    table, query = trial(lambda a: -2), "target(x -> y, randomised=true, by=[a, b], top=100, learner=linear{})"
    nobody = causal_tools.solve(None, query.format(""), table, explain=True)
    lowering = causal_tools.solve(None, query.format(", goal=minimise"), table, explain=True)

    assert (nobody.choice, nobody.value) == ("nobody", 0)
    assert lowering.interval[0] < 200 < lowering.interval[1]
    assert "not show that this ranking is any better than random" in " ".join(lowering.headline)


def test_luck_in_the_rows_does_not_inflate_the_value():
    query = "target(x -> y, randomised=true, by=[a, b], top=40, include_treated=true, learner=linear)"
    findings = [causal_tools.solve(None, query, trial(lambda a: 1, 200, seed)) for seed in range(30)]
    errors = np.array([finding.value - len(finding.tables[0].rows) for finding in findings])

    assert abs(errors.mean()) < 2.5 * errors.std() / np.sqrt(len(errors))


def test_repeated_units_are_listed_once_and_the_interval_holds_their_gain():
    runs = [DESIGNS["target: budget, repeated units"](np.random.default_rng(seed)) for seed in range(8)]
    twice = pl.concat([DEALERS, DEALERS.with_columns(pl.col("sales") + 1)])
    names = [row[1] for row in ask(f"top=50, {ADJUST}", twice).tables[0].rows]

    assert sum(effect.interval[0] <= truth <= effect.interval[1] for effect, truth in runs) >= 7
    assert len(set(names)) == 50


def test_a_trial_asks_which_columns_came_first():
    finding = ask("top=10, randomised=true")

    assert finding.value is None
    assert "known before membership" in finding.forks[0].question


@pytest.mark.parametrize("arrows", ["x -> y; x -> b; a -> y", "x -> y; x <-> y; a -> y; b -> y"])
def test_the_arrows_can_forbid_a_ranking(arrows, tmp_path):
    finding = causal_tools.solve(with_arrows(tmp_path, arrows), "target(x -> y, by=[b], top=9)", trial(lambda a: a))

    assert not finding.is_knowable


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("top=0", "above zero"),
        ("top=2.5", "whole number"),
        ("budget=10", "Add cost="),
        ("cost=3", "needs budget="),
        ("eligible=sales < 300", "not known before"),
        ("eligible=years", "not a condition"),
        ("eligible=membership=no or years > 9", "mixes the treatment"),
    ],
)
def test_bad_options_say_how_to_mend_them(options, message):
    with pytest.raises(ProblemError, match=message):
        ask(f"{options}, {ADJUST}")


def test_subgroups_find_the_real_difference_and_not_the_false_one():
    finding = ask(f"by=[online, region], {ADJUST}", tool="subgroups", explain=True)
    rows = {row[0]: row for row in finding.tables[0].rows}

    assert finding.verdict
    assert {row[0]: row[1] for row in finding.tables[1].rows} == {"online": "yes", "region": "not shown"}
    for level in ("yes", "no"):
        assert (
            rows[f"online is {level}"][3] < DEALERS.filter(online=level)["gain"].mean() < rows[f"online is {level}"][4]
        )


def test_subgroups_seldom_differ_by_luck():
    query = "subgroups(x -> y, randomised=true, by=[a, b], learner=linear)"

    assert sum(causal_tools.solve(None, query, trial(lambda a: 1, 200, seed)).verdict for seed in range(40)) <= 5


def test_individual_effects_track_the_truth_or_say_that_they_may_be_luck():
    estimates = dict(ask(ADJUST, tool="individual").tables[0].rows)
    flat = causal_tools.solve(
        None, "individual(x -> y, adjust=[a, b], learner=linear)", trial(lambda a: 1), explain=True
    )

    assert np.corrcoef([estimates[name] for name in DEALERS["dealer_id"]], GAINS)[0, 1] > 0.9
    assert "could be luck" in " ".join(flat.headline)

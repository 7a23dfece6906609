import numpy as np
import polars as pl
import pytest

from causal_tools.data.columns import Column
from causal_tools.discovery import refutation
from causal_tools.discovery.dependence import dependence
from tests.tools.discovery.worlds import UNLINKED, ask, unlinked

TRUE = ["z -> x, y", "w -> y", "x -> y"]


def world(size=1500, confounding=1.0):
    z, w, x, y = np.random.default_rng(1).normal(size=(4, size))
    return {"z": z, "w": w, "x": z + x, "y": 2 * (z + x) + confounding * z + w + y}


def sites(slopes=(1, 1, 1, 1), shift=0.0):
    rng, clinic = np.random.default_rng(4), np.arange(2000) % 4
    x = rng.normal(size=2000) + shift * clinic
    return {"x": x, "y": np.array(slopes)[clinic] * x + shift * clinic + rng.normal(size=2000), "clinic": clinic}


def test_true_arrows_are_validated_with_what_the_tests_cannot_see():
    basis = ask("effect(x -> y)", world(), TRUE).facts.basis
    assert basis.startswith("Validated") and "Agreement across adjustments" in basis
    assert "unmeasured common cause of x and y" in basis and "same independences" in basis


@pytest.mark.parametrize(
    ("arrows", "size"),
    [(["z -> x, y", "x -> y"], 1500), (TRUE, 60), (["z, w -> x, y", "x -> y"], 1500)],
    ids=["nothing to test", "no power", "no bearing"],
)
def test_validation_must_be_earned(arrows, size):
    finding = ask("effect(x -> y)", world(size), arrows)
    assert finding.facts.basis.startswith("Assumed") and finding.value == pytest.approx(2, abs=0.5)


def test_with_no_graph_nothing_is_added():
    assert "Tests of the model" not in [table.title for table in ask("effect(x -> y, adjust=[z])", world()).tables]


def test_a_missing_confounder_withholds_the_answer_until_the_arrow_is_added():
    arrows = ["z -> x -> y", "w -> y"]
    finding = ask("effect(x -> y) > 0", world(), arrows)
    assert finding.value is None and finding.verdict is None and "z → y" in finding.headline[1]
    assert [figure.value for figure in finding.figures] == pytest.approx([2.5, 2], abs=0.1)
    (branch,) = finding.forks[0].branches
    assert ask("effect(x -> y)", world(), [*arrows, *branch.adds]).value == pytest.approx(2, abs=0.1)


def test_a_confounder_that_acts_through_a_curve_is_caught():
    z, x, y = np.random.default_rng(0).normal(size=(3, 2000))
    assert ask("effect(x -> y)", {"z": z, "x": z**2 + x, "y": z**2 + y}, ["z -> x -> y"]).forks


def test_a_fault_that_cannot_touch_the_effect_is_said_and_the_answer_stands():
    columns = world()
    columns["w"] = columns["w"] + columns["z"]
    finding = ask("effect(x -> y)", columns, ["z, w -> x, y", "x -> y"])
    assert finding.value == pytest.approx(2, abs=0.1) and finding.facts.basis.startswith("Assumed")
    assert "z with w" in finding.headline[2] and "do not affect this estimate" in finding.headline[2]


def test_many_harmless_faults_do_not_hide_a_harmful_one():
    rng = np.random.default_rng(0)
    shared, z, x, y = rng.normal(size=(4, 1500))
    alike = {f"c{at}": 2 * shared + rng.normal(size=1500) for at in range(8)}
    arrows = [f"{', '.join(alike)} -> x, y", "z -> x -> y"]
    finding = ask("effect(x -> y, learner=linear)", alike | {"z": z, "x": z + x, "y": z + y}, arrows)
    assert finding.value is None and "Missing: z → y" in finding.headline[1]


def test_a_fault_that_only_a_hidden_cause_would_make_harmful_says_so():
    hidden, x, m, y = np.random.default_rng(0).normal(size=(4, 1500))
    columns = {"x": hidden + x, "m": hidden + x + m, "y": 2 * hidden + x + m + y}
    assert "but a hidden cause could bias it" in ask("effect(x -> y)", columns, ["x -> m -> y"]).headline[2]


def test_valid_sets_that_disagree_undo_the_estimate(monkeypatch):
    monkeypatch.setattr(refutation, "MOST_TESTS", 0)  # As when the failing independence is beyond the limit.
    a, b, x, y = np.random.default_rng(0).normal(size=(4, 1500))
    columns = {"a": a, "b": a + b, "x": a + x, "y": 3 * a + b + y}
    finding = ask("effect(x -> y, learner=linear)", columns, ["a -> x, b", "b, x -> y"])
    assert not finding.is_knowable and "by the arrows both are right" in finding.headline[1]


def test_an_instrument_that_is_tied_to_another_cause_does_not_stand():
    w, z, hidden, x, y = np.random.default_rng(0).normal(size=(5, 2000))
    columns = {"w": w, "z": z + w, "x": z + w + hidden + x}
    columns["y"] = columns["x"] + hidden + w + y
    finding = ask("effect(x -> y, instrument=[z], adjust=[])", columns, ["z -> x -> y", "x <-> y", "w -> y"])
    assert finding.value is None and finding.forks


def test_a_link_too_slight_to_matter_refutes_nothing():
    a, b = np.random.default_rng(3).normal(size=(2, 9000))
    b -= a * (a @ b) / (a @ a)
    finding = ask("validate", {"a": a, "b": b + 0.043 * a, "c": a + b[::-1]}, ["a, b -> c"])
    assert finding.verdict is True and "too slight" in finding.facts.basis


@pytest.mark.parametrize("kind", UNLINKED)
def test_true_independences_are_seldom_refuted(kind):
    tables = (unlinked(np.random.default_rng(seed), kind, 600) for seed in range(12))
    verdicts = [ask("validate", table, ["z -> a, b"]).verdict for table in tables]
    assert verdicts.count(True) >= 11


def test_the_size_is_the_partial_correlation_and_the_stated_power_is_real():
    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        z, a, b = rng.normal(size=(3, 1000))
        columns = (Column("", "number", values) for values in (z + a, z + 0.12 * a + b, z))
        found.append(dependence(next(columns), next(columns), list(columns)))
    assert np.mean([result.size for result in found]) == pytest.approx(0.12 / np.hypot(1, 0.12), abs=0.01)
    assert np.mean([result.detectable(0.01) for result in found]) == pytest.approx(0.12, abs=0.01)
    assert np.mean([result.p_value < 0.01 for result in found]) == pytest.approx(0.8, abs=0.1)


def test_the_verdicts():
    assert ask("validate", world(), TRUE).verdict is True
    assert ask("validate(x -> y)", world(), ["z -> x -> y"]).verdict is False
    assert ask("validate", world(), ["z -> x, y", "x -> y"]).verdict is None
    assert ask("validate", world()).verdict is None


def test_the_order_of_rows_and_columns_plays_no_part():
    table = pl.DataFrame(world(12_000))
    assert ask("validate", table, TRUE) == ask("validate", table.reverse().select(table.columns[::-1]), TRUE)


def test_an_effect_that_holds_across_sites_is_validated():
    assert ask("effect(x -> y, adjust=[], site=clinic)", sites()).facts.basis.startswith("Validated")


def test_an_effect_that_differs_by_site_says_so():
    finding = ask("effect(x -> y, adjust=[], site=clinic)", sites((0, 1, 1, 2)))
    assert finding.value == pytest.approx(1, abs=0.15) and "not the same for every clinic" in finding.headline[2]
    assert [row[2] for row in finding.tables[-1].rows] == pytest.approx([0, 1, 1, 2], abs=0.15)


def test_a_site_that_confounds_undoes_the_estimate():
    finding = ask("effect(x -> y, adjust=[], site=clinic)", sites(shift=1))
    assert not finding.is_knowable and finding.value is None
    assert finding.figures[-1].value == pytest.approx(1, abs=0.1)

"""Stress tests and sweeps are bounded by a count of work, and what they leave out never becomes a claim."""

import numpy as np
import pytest
from pytest import approx

from causal_tools import load, parse_query, solve
from causal_tools.factors.work import OutOfWork, metered, spend, within
from causal_tools.language.distributions import Draws
from causal_tools.stress import missing, sensitivity
from causal_tools.stress.responses import Probe
from tests.tools.models import EXAMPLES, stressed, written

BET = """x: {kind: chance, table: {yes: p, no: rest}}
    d: {kind: decision, options: [book, skip]}
    u: {kind: utility, value: (gain * x - cost) * (d == book)}"""
BAKE = """batch: {kind: decision, options: [80, 100, 120, 140]}
    demand: {kind: quantity, value: "normal(100, spread)"}
    u: {kind: utility, value: "price * min(batch, demand) - 2 * batch"}"""
CVAR = "{kind: cvar, tail: 0.1}"
LIMITS = np.geomspace(10, 1e6, 40)


def unchecked(finding):
    return [note for note in finding.notes if note.startswith("Not checked")]


def test_a_meter_stops_work_before_it_passes_the_limit_and_only_inside_it():
    with metered(10) as meter:
        spend(10)
        assert within(1, lambda: spend(2) or "done") is None
        assert meter.spent == 10
        with pytest.raises(OutOfWork):
            spend(1)
    spend(1e30)


def test_the_count_does_not_depend_on_what_is_cached():
    probe, counts = Probe(load(EXAMPLES / "brazil.yaml").model_copy(), parse_query("best"), Draws()), []
    for _ in range(2):
        with metered(1e9) as meter:
            probe({"price": np.linspace(0, 1e5, 500)})
        counts.append(meter.spent)
    assert counts[0] == counts[1] > 0


def test_a_batch_that_would_not_be_finished_is_not_begun():
    probe = Probe(written(BAKE, "{price: 5, spread: 20}", risk=CVAR), parse_query("best"), Draws())
    with metered(1e9) as meter, pytest.raises(OutOfWork):
        probe({"price": np.linspace(1, 9, 3000)})
    assert meter.spent < 2e8


def test_a_costly_model_keeps_its_tornado_and_says_that_flip_points_were_not_checked():
    found = stressed(written(BAKE, "{price: 5, spread: 20}", risk=CVAR)).sensitivity
    assert found.flips == ()
    assert "price" in [swing.label for swing in found.charts[0].swings]
    assert unchecked(found)[0].startswith("Not checked: flip points for 5 of the 5 inputs")
    assert not any("grid search" in note for note in found.notes)


def test_under_any_limit_a_stress_test_is_whole_or_says_that_it_is_not(monkeypatch):
    problem = written(BET, "{p: 0.3, gain: 1000, cost: 230}")
    whole, counts = stressed(problem), set()
    for limit in LIMITS:
        monkeypatch.setattr(sensitivity, "STEP_WORK", limit)
        stress = stressed(problem)
        assert set(stress.sensitivity.flips) <= set(whole.sensitivity.flips)
        assert unchecked(stress.sensitivity) or set(stress.sensitivity.flips) == set(whole.sensitivity.flips)
        assert unchecked(stress.learning) or stress.learning == whole.learning
        counts.add(len(stress.sensitivity.flips))
    assert {0, 3} <= counts


@pytest.mark.parametrize("inputs", ["{p: , gain: 100, cost: 230}", "{p: , gain: , cost: 230, unused: }"])
def test_under_any_limit_a_sweep_claims_no_more_than_the_whole_one(monkeypatch, inputs):
    problem = written(BET, inputs)
    whole, findings = solve(problem), []
    for limit in LIMITS:
        monkeypatch.setattr(missing, "STEP_WORK", limit)
        findings.append(finding := solve(problem))
        needs = {need.input for need in finding.needs}
        assert needs >= {need.input for need in whole.needs}
        assert finding.choice == (None if needs else whole.choice)
        assert unchecked(finding) or len(needs) == len(whole.needs)
    assert findings[0].headline[0].startswith("It may depend on")
    assert findings[-1] == whole


def test_one_missing_input_gets_its_threshold_without_the_sweep(monkeypatch):
    monkeypatch.setattr(missing, "STEP_WORK", 30_000)
    finding = solve(written(BET, "{p: , gain: 1000, cost: 230}"))
    assert "above 23.0%" in finding.needs[0].rule
    assert (finding.bounds, finding.guarantee.draws) == (None, approx(230, abs=10))


def test_a_model_too_costly_to_sweep_asks_for_its_inputs():
    finding = solve(written(BAKE, "{price: , spread: }", risk=CVAR))
    assert (finding.choice, finding.value, [need.input for need in finding.needs]) == (None, None, ["price", "spread"])
    assert unchecked(finding)

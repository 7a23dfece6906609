from random import Random

import numpy as np
import pytest
from pytest import approx

from causal_tools import Problem, ProblemError, check, parse_query, solve
from causal_tools.language.distributions import Draws
from causal_tools.spec.inputs import Input
from causal_tools.stress.responses import Probe
from tests.tools import oracle
from tests.tools.models import RISKS, as_data, random_diagram, seeds, stressed


def with_inputs(model, seed):
    """The problem in which one chance is the input p and one payoff is the input v, and where those stand."""
    rng, places, inputs = Random(seed), {}, {}
    for name, kind in (("p", "chance"), ("v", "utility")):
        node = rng.choice(model.of_kind(kind))
        places[name] = node.name, rng.choice(list(node.table))

    def number(node, when, value):
        name = next((name for name, place in places.items() if place == (node.name, tuple(when.values()))), None)
        if name:
            inputs[name] = value
        return name or value

    return check(Problem.model_validate({**as_data(model, number), "inputs": inputs})), places


@pytest.mark.parametrize("risk", RISKS, ids=lambda risk: risk[0])
@pytest.mark.parametrize("seed", seeds(3))
def test_a_batch_equals_one_at_a_time(seed, risk):
    model = random_diagram(seed + 8000, risk, forgets=0.7 * (seed % 3 == 0))
    problem, _ = with_inputs(model, seed)
    x, y = (node.name for node in Random(seed).sample(model.of_kind("chance"), 2))
    batch = {"p": np.array([0, 0.05, 0.3, 1, 1.2]), "v": np.array([-80.0, 0, 10, 90, 0])}
    for text in ("best", f"best({x}=a)", f"P({x} | {y}=a)", "expected(payoff)", f"value_of({x})", f"control_of({x})"):
        singles = []
        for member in range(5):
            changed = [Input(name=name, value=values[member]) for name, values in batch.items()]
            try:
                singles.append(solve(problem.with_inputs(*changed), text))
            except ProblemError:
                singles.append(None)
        if not any(single and single.is_knowable for single in singles):
            continue
        response = Probe(problem, parse_query(text), Draws())(batch)
        for member, single in enumerate(singles):
            if single is None:
                assert np.isnan(response.value[member]), text
            elif single.guarantee.gap == 0:
                assert response.value[member] == approx(single.value, abs=1e-7), text
                is_an_option = single.choice in {score.label for score in single.scores} & response.regrets.keys()
                if is_an_option and "no choice arises" not in response.regrets:
                    assert response.regrets[single.choice][member] == 0, text


@pytest.mark.parametrize("seed", seeds(10))
def test_a_missing_chance_is_asked_for_if_enumeration_shows_that_it_matters(seed):
    model = random_diagram(seed + 9000, gated=0)
    problem, places = with_inputs(model, seed)
    finding = solve(problem.with_inputs(Input(name="p")))
    (name, case), first = places["p"], model.of_kind("decision")[0]
    middle = model.node(name).table[case][1:-1]

    for p in np.linspace(0, 1 - sum(middle), 7):
        moved = model.changed(name, table={**model.node(name).table, case: (p, *middle, 1 - sum(middle) - p)})
        optimum = oracle.best(moved)
        low, high = finding.bounds or (finding.value, finding.value)
        assert low - 0.5 <= optimum <= high + 0.5
        if finding.choice in first.states:
            assert oracle.best(moved, forced={first.name: finding.choice}) == approx(optimum)
    assert (finding.choice is None) == bool(finding.needs)


@pytest.mark.parametrize("seed", seeds(2))
def test_a_searched_tail_average_is_attainable_and_exact_for_a_single_choice(seed, monkeypatch):
    monkeypatch.setattr("causal_tools.network.risk._EXACT_THRESHOLDS", 0)
    monkeypatch.setattr("causal_tools.network.risk._THRESHOLD_GRIDS", (6,) * 12)
    models = (random_diagram(seed * 500 + at, RISKS[3]) for at in range(500))
    model = next(m for m in models if list(m.knowledge.values()) == [set()])
    problem, places = with_inputs(model, seed)
    (name, case), values = places["v"], np.array([-60.0, 0, 70])
    optima = [oracle.best(model.changed(name, table={**model.node(name).table, case: v})) for v in values]

    assert Probe(problem, parse_query("best"), Draws())({"v": values}).value == approx(optima)


@pytest.mark.parametrize("risk", RISKS, ids=lambda risk: risk[0])
@pytest.mark.parametrize("seed", seeds(2))
def test_flip_points_mark_where_enumeration_changes_its_choice(seed, risk, monkeypatch):
    def opens_with_a_plain_choice(model):
        first = model.of_kind("decision")[0]
        return not first.causes and oracle.policy_count(model) <= 40 and not solve(with_inputs(model, seed)[0]).ties

    monkeypatch.setattr("causal_tools.stress.literals.MAX_LITERALS", 0)
    model = next(filter(opens_with_a_plain_choice, (random_diagram(seed * 500 + at, risk) for at in range(500))))
    problem, places = with_inputs(model, seed)
    first, flips = model.of_kind("decision")[0], stressed(problem).sensitivity.flips

    for given in problem.inputs:
        name, case = places[given.name]
        row = model.node(name).table[case]
        is_chance = given.name == "p"
        trials = np.linspace(0.001, 0.999 - sum(row[1:-1]), 15) if is_chance else np.linspace(-200, 200, 15)
        its_flips = sorted((f for f in flips if f.input == given.name), key=lambda flip: abs(flip.at - flip.now))
        near = [flip.at + step for flip in its_flips for step in (-1e-4, 1e-4)]
        for value in [*trials, *(value for value in near if trials[0] < value < trials[-1])]:
            entry = (value, *row[1:-1], 1 - value - sum(row[1:-1])) if is_chance else value
            moved = model.changed(name, table={**model.node(name).table, case: entry})
            passed = [f.choice for f in its_flips if (value < f.at if f.side == "below" else value > f.at)]
            claimed = passed[-1] if passed else solve(problem).choice
            assert oracle.best(moved, forced={first.name: claimed}) == approx(oracle.best(moved), abs=1e-7)

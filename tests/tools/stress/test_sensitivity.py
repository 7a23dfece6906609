from pytest import approx

from causal_tools import load, parse_query, solve
from causal_tools.language.distributions import Draws
from causal_tools.stress.sensitivity import Budget, stress_test
from tests.tools.models import EXAMPLES, stressed, written

VENTURE = "d: {kind: decision, options: [go, stop]}\nu: {kind: utility, value: (gain - cost) * (d == go)}"


def flips(problem):
    return [(flip.input, flip.side, flip.at, flip.choice) for flip in stressed(problem).sensitivity.flips]


def test_the_tornado_moves_each_input_by_a_fifth_widest_first():
    (tornado,) = stressed(written(VENTURE, "{cost: 30, gain: 100, unused: 5}")).sensitivity.charts
    assert tornado.base == 70
    assert [(swing.label, swing.inputs, swing.values) for swing in tornado.swings] == [
        ("gain", (80, 120), (50, 90)),
        ("cost", (24, 36), (76, 64)),
    ]


def test_a_small_input_is_followed_up_to_the_scale_of_the_others():
    assert ("cost", "above", approx(5e9), "stop") in flips(written(VENTURE, "{cost: 2, gain: 5e9}"))


def test_an_input_with_a_range_flips_away_from_where_the_choice_holds():
    """On average gain squared is 33, though at the mean of gain it is only 25."""
    problem = written(VENTURE.replace("gain", "gain * abs(gain)"), "{gain: {low: 0, high: 10}, cost: 30.25}")
    assert solve(problem).choice == "go"
    assert ("gain", "below", approx(5.5), "stop") in flips(problem)


def test_a_rule_flips_once_at_each_threshold():
    variables = """x: {kind: chance, states: {a: 10, b: middle, c: -10}, table: {a: 0.25, b: 0.5, c: 0.25}}
        d: {kind: decision, options: [go, stop], sees: x}
        u: {kind: utility, value: (x - 1) * (d == go)}"""
    found = [flip for flip in flips(written(variables, "{middle: 2}")) if flip[0] == "middle"]
    assert found == [("middle", "below", 1, "go if x is a; otherwise stop")]


def test_ranges_give_the_chance_of_being_best_the_regret_and_each_inputs_worth():
    """gain - cost is a trapezoid from -40 to 80, whose lower ramp holds 1/10 of it and ends at -20."""
    inputs = "{gain: {low: 0, high: 100}, cost: {low: 20, high: 40}, unused: {low: 0, high: 1}}"
    stress = stressed(written(VENTURE, inputs))
    chance, regret = (figure.value for figure in stress.ranges.figures)

    assert chance == approx(0.7, abs=0.01)
    assert regret == approx((30**2 + 20**2 / 12) / 200, rel=0.03)
    assert stress.ranges.interval == approx((0, 70), abs=1.5)
    worths = {figure.label: figure.value for figure in stress.learning.figures}
    assert worths == {"gain": approx(30**2 / 200, rel=0.03), "cost": 0, "unused": 0}


def test_an_input_that_changes_nothing_is_worth_nothing_even_in_a_close_call():
    inputs = "{gain: {low: 0, high: 100}, cost: 50, unused: {low: 0, high: 1}}"
    worths = {figure.label: figure.value for figure in stressed(written(VENTURE, inputs)).learning.figures}
    assert worths == {"gain": approx(12.5, rel=0.01), "unused": 0}


def test_a_verdict_is_stressed_like_a_choice():
    problem = load(EXAMPLES / "brazil.yaml")
    found = stressed(problem, "value_of(result) > price").sensitivity.flips
    assert [(flip.at, flip.choice) for flip in found if flip.input == "price"] == [(52_400, "no")]


def test_what_the_budget_leaves_out_is_called_not_checked():
    problem = load(EXAMPLES / "brazil.yaml")
    stress = stress_test(problem, parse_query("best"), solve(problem), Budget(steps=0), Draws())
    assert stress.sensitivity.notes == ("Not checked: 6 of the 6 inputs, for lack of time.",)
    assert (stress.sensitivity.flips, stress.learning) == ((), None)
    assert "grid search" in stressed(problem).sensitivity.notes[0]

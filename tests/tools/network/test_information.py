import pytest
from pytest import approx

from causal_tools import ProblemError, solve
from tests.tools.models import written

GUESS = """x: {kind: chance, table: {yes: 0.5, no: rest}}
    u: {kind: utility, value: 100 * (guess == x)}
"""


def test_a_free_consequence_is_valued_under_the_best_plan():
    """Seeing the outcome is worth 50 after a gamble that is never worth taking."""
    problem = written("""start: {kind: decision, options: [gamble, rest_easy]}
        x: {kind: chance, table: [{chances: {yes: 0.5 if start == gamble else 0.9, no: rest}}]}
        guess: {kind: decision, options: [yes, no], sees: x}
        u: {kind: utility, value: 100 * (guess == x) - 500 * (start == gamble)}""")
    assert solve(problem, "value_of(x)").value == approx(10)


def test_a_free_signal_stays_in_the_baseline():
    problem = written(f"""{GUESS}effort: {{kind: decision, options: [yes, no]}}
        h: {{kind: chance, table: [{{chances: {{yes: 0.1 + 0.8 * x + 0 * effort, no: rest}}}}]}}
        bonus: {{kind: utility, value: h}}
        guess: {{kind: decision, options: [yes, no], sees: signal}}
        signal: {{kind: chance, table: [{{chances: {{yes: h, no: rest}}}}]}}""")
    assert solve(problem, "value_of(x)").value == approx(10)


def test_a_tests_worth_is_not_credited_to_whatever_disturbs_it():
    problem = written(f"""{GUESS}buy: {{kind: decision, options: [yes, no]}}
        static: {{kind: chance, table: {{yes: 0.5, no: rest}}}}
        test: {{kind: chance, only_if: buy, table: [{{chances: {{yes: 0.8 * x + 0.1 * static, no: rest}}}}]}}
        guess: {{kind: decision, options: [yes, no], sees: test}}""")
    finding = solve(problem, "value_of(static)")
    assert (finding.value, finding.figures[0].value) == (0, 0)


def test_two_results_are_valued_with_both_prices_left_aside():
    problem = written("""buy_a: {kind: decision, options: [yes, no]}
        buy_b: {kind: decision, options: [yes, no]}
        x: {kind: chance, table: {yes: 0.5, no: rest}}
        y: {kind: chance, table: {yes: 0.5, no: rest}}
        a: {kind: chance, only_if: buy_a, table: [{chances: {yes: x, no: rest}}]}
        b: {kind: chance, only_if: buy_b, table: [{chances: {yes: y, no: rest}}]}
        guess: {kind: decision, options: [yes, no], sees: [a, b]}
        u: {kind: utility, value: 100 * (guess == (x == y)) - 7 * buy_a - 9 * buy_b}""")
    assert solve(problem, "value_of(a, b)").value == approx(50)


def test_control_that_removes_all_risk_is_worth_the_gap_to_the_certainty_equivalent():
    variables = "x: {kind: chance, table: {yes: 0.5, no: rest}}\nu: {kind: utility, value: 100 * x}"
    assert solve(written(variables, risk="{kind: utility, formula: sqrt(x)}"), "control_of(x)").value == approx(75)


def test_foresight_of_what_the_decision_causes_is_called_unknown():
    problem = written("""d: {kind: decision, options: [yes, no]}
        x: {kind: chance, table: [{chances: {yes: 0.3 + 0.4 * d, no: rest}}]}
        u: {kind: utility, value: 10 * x - d}""")
    finding = solve(problem, "value_of(x)")
    assert (finding.value, finding.is_knowable) == (None, False)


def test_a_missing_input_is_not_called_worthless():
    problem = written("d: {kind: decision, options: [yes, no]}\nu: {kind: utility, value: d * gain}", "{gain: }")
    with pytest.raises(ProblemError, match="give an input a range"):
        solve(problem, "value_of(gain)")

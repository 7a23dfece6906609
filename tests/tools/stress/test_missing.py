import pytest
from pytest import approx

from causal_tools import Contradiction, ProblemError, solve
from tests.tools.models import written

BET = """x: {kind: chance, table: {yes: p, no: rest}}
    d: {kind: decision, options: [book, skip]}
    u: {kind: utility, value: (gain * x - cost) * (d == book)}"""
SCREENING = """sick: {kind: chance, table: {yes: base, no: rest}}
    test: {kind: chance, table: [{chances: {yes: 0.9 if sick else 0.1, no: rest}}]}"""


def test_the_one_input_that_matters_gets_its_threshold():
    finding = solve(written(BET, "{p: {label: chance}, gain: 1000, cost: 230, unused: }"))
    assert (finding.choice, finding.value, finding.bounds) == (None, None, (0, 770))
    assert [(need.input, need.rule) for need in finding.needs] == [
        ("p", "“book” if the chance is above 23.0%; “skip” if it is below 23.0%")
    ]


def test_nothing_is_asked_when_the_choice_is_the_same_throughout():
    finding = solve(written(BET, "{p: , gain: 100, cost: 230}"))
    assert (finding.choice, finding.value, finding.needs) == ("skip", 0, ())
    assert finding.guarantee.method == "heuristic"


def test_a_suggestion_counts_as_missing_until_it_is_accepted():
    inputs = "{{p: {{value: 0.5, source: {{kind: assumed, accepted: {}}}}}, gain: 1000, cost: 230}}"
    assert solve(written(BET, inputs.format("false"))).needs
    assert solve(written(BET, inputs.format("true"))).value == approx(270)


def test_with_no_numbers_the_rule_is_a_formula():
    finding = solve(written(BET, "{p: , gain: , cost: }"))
    assert {need.input for need in finding.needs} == {"p", "gain", "cost"}
    assert finding.needs[0].rule == "“book” beats “skip” when [gain] × [p] is more than [cost]"


def test_inputs_that_matter_only_together_are_found():
    problem = written("""a: {kind: chance}
        b: {kind: chance}
        c: {kind: chance}
        d: {kind: decision, options: [go, stop]}
        u: {kind: utility, value: (a * b * c - 0.98) * (d == go)}""")
    finding = solve(problem)
    assert (finding.choice, len(finding.needs)) == (None, 3)


@pytest.mark.parametrize(("worth", "shown"), [("4e9", "4,000,000,000"), ("0.004", "0.004")])
def test_the_sweep_reaches_the_scale_of_the_numbers_in_formulas(worth, shown):
    variables = (
        f"d: {{kind: decision, options: [buy, pass]}}\nu: {{kind: utility, value: ({worth} - price) * (d == buy)}}"
    )
    rule = f"“pass” if the price is above {shown}; “buy” if it is below {shown}"
    assert [need.rule for need in solve(written(variables, "{price: }")).needs] == [rule]


def test_a_stated_chance_never_gives_way_to_a_missing_one():
    finding = solve(written("x: {kind: chance, table: {a: p, b: q}}", "{p: , q: 0.6}"), "P(x=b)")
    assert (finding.value, finding.needs) == (approx(0.6), ())


def test_a_missing_base_rate_is_asked_for_with_examples_or_a_threshold():
    problem = written(SCREENING, "{base: }")
    finding = solve(problem, "P(sick=yes | test=yes)")
    assert (finding.value, finding.bounds) == (None, (0, 1))
    assert "8.33% at 1%, 50% at 10% and 90% at 50%" in finding.needs[0].rule
    assert "“yes” if the base is above 10.0%" in solve(problem, "P(sick=yes | test=yes) > 0.5").needs[0].rule
    assert solve(problem, "P(test=yes) < 0.95").verdict is True
    assert solve(problem, "P(test=yes | do(sick=yes))").value == approx(0.9)


def test_the_likeliest_state_gets_a_threshold_and_takes_no_comparison():
    problem = written(SCREENING, "{base: }")
    assert "“yes” if the base is above 10.0%" in solve(problem, "P(sick | test=yes)").needs[0].rule
    with pytest.raises(ProblemError, match="one state"):
        solve(problem, "P(sick) > 0.5")


def test_a_sweep_of_a_sampled_model_says_so():
    finding = solve(written(BET, "{p: , gain: {low: 500, high: 1500}, cost: 230}"))
    assert "above 23.0%" in finding.needs[0].rule
    assert "approximate" in finding.notes[-1]


def test_an_option_that_a_rule_uses_is_not_ruled_out():
    variables = """x: {kind: chance, table: {yes: 0.2, no: rest}}
        d: {kind: decision, options: [yes, no], sees: x}
        a: {kind: utility, objective: money, value: d == x}
        b: {kind: utility, objective: joy, value: d == x}"""
    finding = solve(written(variables, objectives="[{name: money}, {name: joy}]"))
    assert finding.choice == "yes if x is yes; otherwise no"
    assert [row[-1] for row in finding.tables[0].rows] == ["", ""]


def test_a_fault_is_reported_even_while_inputs_are_missing():
    with pytest.raises(Contradiction, match="add up to 130%"):
        written("x: {kind: chance, table: {a: 0.7, b: 0.6, c: p, d: rest}}", "{p: }")

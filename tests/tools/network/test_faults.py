"""Wrong answers that must not be given, each on the smallest model that shows it."""

import pytest
from pytest import approx

from causal_tools import Contradiction, ProblemError, load, solve
from causal_tools.registry import kind_of
from tests.tools.models import EXAMPLES, written

COIN = "x: {kind: chance, table: {yes: 0.5, no: rest}}"
SKIING = """snow: {kind: chance, table: {yes: 0.4, no: rest}}
    day: {kind: decision, options: [walk, {name: ski, only_if: snow == yes}]}
    fun: {kind: utility, value: 10 if day == ski else 2}"""


def test_evidence_counts_under_an_intervention(networks):
    assert solve(load(networks / "asia.bif"), "P(dysp=yes | do(bronc=no), either=yes)").value == approx(0.7)


def test_a_variable_between_two_interventions_still_responds():
    problem = written("""a: {kind: chance, table: {yes: 0.3, no: rest}}
        l: {kind: chance, table: [{chances: {yes: 0.2 + 0.7 * a, no: rest}}]}
        b: {kind: chance, table: [{chances: {yes: 0.9 - 0.8 * l, no: rest}}]}
        y: {kind: chance, table: [{chances: {yes: 0.1 + 0.5 * l + 0.3 * b, no: rest}}]}""")
    for given in ("do(a=yes, b=yes)", "do(a=yes), do(b=yes)", "do(a=yes and b=yes)"):
        assert solve(problem, f"P(y=yes | {given})").value == approx(0.1 + 0.5 * 0.9 + 0.3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("{when: x, chances: {yes: 0.7, no: 0.6}}, {chances: {no: 1}}", r"y when x is 'yes' \(row 1\) add up to 130%"),
        ("{when: x, chances: {no: 1}}, {chances: {yes: -0.2, no: rest}}", r"\(row 2\) are yes -20%"),
        ("{when: x, chances: {no: 1}}, {chances: {yes: 0 / 0, no: rest}}", r"\(row 2\) are not all numbers"),
        ("{when: x, chances: {no: 1}}", "no row applies when x is 'no'"),
        ("{chances: {no: 1}}, {when: x, chances: {yes: 1}}", "row 2 .* never applies"),
        ("{chances: {yes: 0.5, no: 0.49}}", "add up to 99%"),
        ("{chances: {yess: 1}}", "Did you mean 'yes'"),
        ("{when: x == maybe, chances: {yes: 1}}", "no state of x called 'maybe'"),
    ],
)
def test_a_bad_table_is_refused_by_its_row(rows, message):
    with pytest.raises(ProblemError, match=message):
        written(f"{COIN}\ny: {{kind: chance, table: [{rows}]}}")


def test_rounding_is_rescaled_and_disclosed():
    finding = solve(written("x: {kind: chance, table: {a: 0.33, b: 0.33, c: 0.33}}"), "P(x)")
    assert (finding.value, finding.ties) == (approx(1 / 3), ("b", "c"))
    assert "rescaled" in finding.notes[0]


def test_a_range_does_not_hide_a_row_that_cannot_add_up():
    with pytest.raises(Contradiction, match="Narrow the ranges"):
        written("x: {kind: chance, table: {a: p, b: q}}", "{p: {low: 0.3, high: 0.5}, q: 0.9}")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("P(market | do(markt=hit))", "Did you mean 'market'"),
        ("P(market | reslt=positive)", "Did you mean 'result'"),
        ("P(market=hti)", "Did you mean 'hit'"),
        ("P(market | do(price=5))", "cannot set price"),
        ("P(market) > 0.5", "needs the chance of one state"),
        ("value_of(price)", "price has no chances or range"),
        ("best(result=positive)", "comes after the decision plan"),
        ("best(plan='stay out')", "no decision is left open"),
        ("P(market | market=hit, market=dud)", "two different states"),
        ("P(market | plan='stay out', market=hit, result=positive)", "no chance to .*result=positive"),
        ("expected(profit | plan='stay out', follow_up=launch)", "follow_up cannot be “launch” here"),
        ("control_of(market | plan='survey first', result=positive)", "too late to set it"),
    ],
)
def test_a_bad_query_is_refused_with_its_mend(query, message):
    with pytest.raises(ProblemError, match=message):
        solve(load(EXAMPLES / "brazil.yaml"), query)


def test_impossible_evidence_is_named_without_the_bystanders(networks):
    with pytest.raises(Contradiction, match=r"no chance to lung=yes and either=no together\."):
        solve(load(networks / "asia.bif"), "P(asia | smoke=yes, lung=yes, either=no)")


def test_a_rest_that_is_only_rounding_error_has_no_chance():
    problem = written(f"{COIN}\ny: {{kind: chance, table: {{a: 0.7, b: 0.2, c: 0.1, d: rest}}}}")
    with pytest.raises(Contradiction, match="no chance to y=d"):
        solve(problem, "P(x | y=d)")


def test_a_loop_is_named():
    links = [f"{a}: {{kind: chance, parents: {b}}}" for a, b in ("AC", "BA", "CB")]
    with pytest.raises(Contradiction, match=r"A → B → C → A.*unroll"):
        written("\n".join(links))


def test_an_option_that_is_closed_is_never_silently_swapped():
    with pytest.raises(Contradiction, match="day cannot be “ski”"):
        solve(written(SKIING), "expected(fun | snow=no, day=ski)")
    finding = solve(written(SKIING), "expected(fun | day=ski)")
    assert finding.value == approx(5.2)
    assert "Day is set to “ski” only in the cases that allow it." in finding.notes


def test_a_decision_is_fixed_however_the_condition_is_spelt():
    assert (
        solve(load(EXAMPLES / "brazil.yaml"), "expected(profit | plan == 'launch blind' and market == hit)").value
        == 5e5
    )
    with pytest.raises(ProblemError, match="no state of batch called '110'"):
        solve(load(EXAMPLES / "newsvendor.yaml"), "expected(profit | batch=110)")


GAMBLE = """x: {{kind: chance, table: {{win: 0.3, draw: 0.6, lose: rest}}}}
    {}
    u: {{kind: utility, value: (d == bet) * (1000 * (x == win) + 100 * (x == draw) - 3600 * (x == lose))}}"""


def test_a_tie_is_reported_despite_rounding_error():
    finding = solve(written(GAMBLE.format("d: {kind: decision, options: [bet, pass]}")), explain=True)
    assert (finding.choice, finding.ties, finding.headline[0]) == ("bet", ("pass",), "Bet or pass: they tie.")


def test_a_tie_in_a_later_decision_is_reported():
    decisions = """first: {kind: decision, options: [enter, leave]}
        fee: {kind: utility, value: -(first == leave)}
        d: {kind: decision, options: [bet, pass]}"""
    finding = solve(written(GAMBLE.format(decisions)), explain=True)
    assert finding.tables[1].rows[1] == ("D", "in every case", "bet or pass (a tie)")


def test_a_huge_penalty_elsewhere_makes_no_false_tie():
    finding = solve(written("d: {kind: decision, options: {a: 1, b: 1.5, never: -1e12}}\nu: {kind: utility, value: d}"))
    assert (finding.choice, finding.ties) == ("b", ())


def test_an_objectives_name_is_its_total_even_if_a_part_shares_it():
    variables = f"{COIN}\nprofit: {{kind: utility, value: 10 * x}}\nfee: {{kind: utility, value: -3}}"
    problem = written(variables, objectives="{name: profit}")
    assert [solve(problem, query).value for query in ("expected(Profit)", "P(profit < 0)")] == [2, 0.5]


def test_an_option_that_a_range_may_close_needs_a_variable_that_says_so():
    variables = """d: {kind: decision, options: [stop, {name: go, only_if: cost <= 10}]}
        u: {kind: utility, value: (20 - cost) * (d == go)}"""
    assert solve(written(variables, "{cost: {low: 1, high: 5}}")).value == approx(17, abs=1e-3)
    with pytest.raises(ProblemError, match="Add a chance variable"):
        solve(written(variables, "{cost: {low: 0, high: 20}}"))
    mended = (
        variables.replace("cost <= 10", "fits")
        + "\nfits: {kind: chance, table: [{chances: {yes: cost <= 10, no: rest}}]}"
    )
    assert solve(written(mended, "{cost: {low: 0, high: 20}}")).value == approx(7.5, abs=1e-3)


def test_payoffs_that_cancel_are_no_loss():
    parts = "\n".join(f"u{at}: {{kind: utility, value: {part}}}" for at, part in enumerate([0.3, -0.1, -0.2]))
    assert solve(written(parts), "P(payoff < 0)").value == 0


def test_a_sum_that_is_seen_reveals_no_more_than_its_value():
    problem = written("""x: {kind: chance, table: {yes: 0.5, no: rest}}
        total: {kind: quantity, value: 0.1 + 0.2 if x else 0.3}
        guess: {kind: decision, options: [yes, no], sees: total}
        u: {kind: utility, value: guess == x}""")
    assert solve(problem).value == 0.5


def test_a_rule_says_nothing_of_cases_in_which_its_decision_does_not_arise():
    finding = solve(load(EXAMPLES.parent / "tests/tools/cases/information-11.yaml"), explain=True)
    assert finding.headline[0] == "Pilot. Then sell if result is marginal; trial if result is strong."


def test_a_tail_average_throws_nothing_away_outside_the_tail():
    variables = """d: {kind: decision, options: [play, pass]}
        won: {kind: chance, table: {yes: 0.5, no: rest}}
        prize: {kind: decision, options: {pen: 20, car: 9000}, only_if: d == play and won}
        u: {kind: utility, value: prize + (d == play)}"""
    finding = solve(written(variables, risk="{kind: cvar, tail: 10%}"), explain=True)
    assert finding.headline[0] == "Play. Then car if won is yes."
    assert finding.figures[0].value == approx(4501)


def test_a_vast_risk_tolerance_is_risk_neutral():
    variables = f"{COIN}\nd: {{kind: decision, options: [a, b]}}\nu: {{kind: utility, value: 0.4999 if d == a else x}}"
    finding = solve(written(variables, risk="{kind: exponential, tolerance: 1e15}"))
    assert (finding.choice, finding.value, finding.scores[0].value) == ("b", approx(0.5), approx(0.4999))


@pytest.mark.parametrize(
    ("risk", "message"),
    [
        ("{kind: utility, formula: sqrt(x)}", "undefined for some of the possible totals, -1 to 1"),
        ("{kind: utility, formula: x * x}", "must rise"),
        ("{kind: exponential, tolerance: 0}", "above 0"),
        ("{kind: cvar, tail: 5}", "at most 1"),
    ],
)
def test_an_improper_attitude_to_risk_is_refused(risk, message):
    with pytest.raises(ProblemError, match=message):
        written(f"{COIN}\nu: {{kind: utility, value: 2 * x - 1}}", risk=risk)


def test_the_description_tells_rows_that_overlap_from_those_that_do_not():
    problem = load(EXAMPLES / "insurance.yaml")
    sentences = kind_of(problem).describe(problem)
    assert "; else if fire is “yes”, $400,000 - $300,000; otherwise $400,000." in sentences[2]
    assert sentences[-1] == "A total of x has the utility ln(x)."
    problem = load(EXAMPLES / "oil-wildcatter.yaml")
    assert "else" not in kind_of(problem).describe(problem)[2]

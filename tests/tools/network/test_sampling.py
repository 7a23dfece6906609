from math import exp, pi, sqrt

import pytest
from pytest import approx
from scipy import stats

from causal_tools import ProblemError, solve
from tests.tools.models import seeds, written

NORMAL = stats.norm()
BET = "d: {kind: decision, options: [yes, no]}\n"
SIGNAL = """x: {kind: quantity, value: "normal(0, 1)"}
    signal: {kind: quantity, value: "x + normal(0, 1)"}
    d: {kind: decision, options: [yes, no], sees: signal}
    u: {kind: utility, value: d * x}"""
PAIR = """a: {kind: quantity, value: "normal(0, 1)"}
    b: {kind: quantity, value: "normal(0, 1)"}
    """
DRAW = BET + 'u: {kind: utility, value: "d * normal(100, 20)"}'

# Name -> variables, the attitude to risk, the query and its value.
CLOSED_FORMS = {
    "newsvendor": (
        """order: {kind: decision, options: [80, 100, 120]}
        u: {kind: utility, value: "5 * min(order, normal(90, 10) + normal(10, 10)) - 2 * order"}""",
        None,
        "best",
        300 - 5 * sqrt(200) * NORMAL.pdf(0),
    ),
    "normal tail": (DRAW, "{kind: cvar, tail: 10%}", "best", 100 - 20 * NORMAL.pdf(NORMAL.ppf(0.1)) / 0.1),
    "exponential utility": (DRAW, "{kind: exponential, tolerance: 50}", "best", 100 - 400 / 100),
    "log utility": (
        BET + 'u: {kind: utility, value: "lognormal(1, 0.5) * lognormal(1, 0.5) if d else 1"}',
        "{kind: utility, formula: ln(x)}",
        "best",
        exp(2),
    ),
    "lognormal": ('u: {kind: utility, value: "lognormal(1, 0.8)"}', None, "expected(u)", exp(1.32)),
    "signal": (SIGNAL, None, "best", 1 / sqrt(4 * pi)),
    "perfect information": (SIGNAL, None, "value_of(x)", 1 / sqrt(2 * pi) - 1 / sqrt(4 * pi)),
    "threshold": (PAIR, None, "P(a > 1.2)", NORMAL.sf(1.2)),
    "conditional": (PAIR, None, "P(a > 0 | a + b > 0)", 0.75),
    "useless signals": (PAIR + BET + 'u: {kind: utility, value: "d * normal(0, 1)"}', None, "value_of(a, b)", 0),
}


@pytest.mark.parametrize(("variables", "risk", "query", "truth"), CLOSED_FORMS.values(), ids=CLOSED_FORMS)
def test_the_stated_error_covers_the_closed_form(variables, risk, query, truth):
    problem = written(variables, **({"risk": risk} if risk else {}))
    findings = [solve(problem, query, seed=seed) for seed in seeds(5)]
    covered = [finding.interval[0] <= truth <= finding.interval[1] for finding in findings]

    assert covered.count(False) <= 1 + 0.1 * len(covered)
    assert {finding.guarantee.method for finding in findings} == {"sampling"}
    assert max(finding.guarantee.error for finding in findings) < 0.06 * max(abs(truth), 1)


def test_a_sure_thing_keeps_its_exact_tail_average_among_many_draws():
    problem = written(BET + 'u: {kind: utility, value: "normal(1, 7) if d else 0.3"}', risk="{kind: cvar, tail: 0.2}")
    assert solve(problem).value == approx(0.3, abs=1e-12)


def test_a_seed_fixes_the_answer():
    values = [solve(written(SIGNAL), seed=seed).value for seed in (1, 1, 2)]
    assert values[0] == values[1] != values[2]


def test_options_share_their_random_numbers():
    cases = '[{when: d, value: "normal(0.001, 1000)"}, {value: "normal(0, 1000)"}]'
    finding = solve(written(BET + f"u: {{kind: utility, value: {cases}}}"))
    assert (finding.choice, finding.ties) == ("yes", ())
    assert finding.scores[0].value - finding.scores[1].value == approx(0.001)


def test_options_within_sampling_error_are_too_close_to_call():
    finding = solve(written(PAIR + BET + "u: {kind: utility, value: d * a * b}"), explain=True)
    assert "too close to call" in finding.headline[0]
    assert solve(written(PAIR), "P(a * b > 0) > 0.5").verdict is None


def test_an_event_that_no_draw_showed_keeps_the_doubt_of_the_draws_that_count():
    finding = solve(written(PAIR), "P(b > 3 | a > 2.8)")
    assert finding.interval[0] <= NORMAL.sf(3) <= finding.interval[1]


@pytest.mark.parametrize(("query", "message"), [("P(a > 0 | b = 1)", "continuous"), ("P(a > 0 | b > 3.6)", "too rare")])
def test_a_condition_that_draws_cannot_meet_is_refused(query, message):
    with pytest.raises(ProblemError, match=message):
        solve(written(PAIR), query)


def test_an_uncertain_chance_is_shared_between_its_uses_and_learned_from():
    coins = "\n".join(f"{name}: {{kind: chance, table: {{yes: p, no: rest}}}}" for name in "abc")
    assert solve(written(coins, "{p: {low: 0, high: 1}}"), "P(c=yes | a=yes, b=yes)").value == approx(0.75, abs=1e-4)

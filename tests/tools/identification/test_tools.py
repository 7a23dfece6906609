import re

import numpy as np
import pytest

from causal_tools import Problem, ProblemError, load, parse_query, solve
from causal_tools.identification.strategy import strategy
from tests.tools.graphs.worlds import problem_of

BOW = "x -> y; x <-> y"
M_BIAS = "x <- a -> c <- b -> y; x -> y"
CONFOUNDED = "z -> x -> m -> y; z -> m"


def ask(arrows, query, hidden=()):
    return solve(problem_of(arrows, hidden), query, explain=True)


def said(finding):
    return " ".join(finding.headline)


def rows(finding):
    return {frozenset(row[0].split(", ")): row[1:] for row in finding.tables[0].rows}


def test_the_bow_is_not_identifiable_and_says_what_would_settle_it():
    finding = ask(f"z -> {BOW}", "identify(x -> y)")
    assert (finding.verdict, finding.is_knowable, finding.adjust, finding.formula) == (False, False, None, None)
    for words in ("drives both x and y", "the hidden cause of x and y", "sets x at random", "Z is an instrument"):
        assert words in said(finding)


def test_a_hidden_confounder_or_a_hidden_mediator_is_named_as_the_thing_to_measure():
    assert "Measuring u or m would" in said(ask("u -> x -> m -> y; u -> y", "identify(x -> y)", hidden="um"))


def test_a_surrogate_experiment_is_offered():
    assert "sets z instead" in said(ask("z -> x -> y; x <-> z <-> y", "identify(x -> y)"))


def test_a_hidden_variable_in_the_question_matters_only_if_it_bears_on_the_answer():
    assert not ask("x -> y", "identify(x -> y)", hidden="y").is_knowable
    assert not ask("x -> y <- u", "identify(x -> y | u)", hidden="u").is_knowable
    assert ask("u -> x -> y", "identify(x -> y | u)", hidden="u").formula.endswith("= P(y | x)")
    assert ask("x -> y -> u", "identify(u -> y)", hidden="u").formula.endswith("= P(y)")


def test_a_mediator_is_never_adjusted_for():
    assert ask(CONFOUNDED, "identify(x=yes -> y)").adjust == ask(CONFOUNDED, "adjust(x -> y)").adjust == ("z",)
    finding = ask(CONFOUNDED, "adjust(x -> y, by=[m, z])")
    assert finding.verdict is False and "M is on the way from x to y" in said(finding)


def test_the_front_door_formula_primes_the_summed_cause():
    finding = ask("x -> m -> y; x <-> y", "identify(x -> y)")
    assert finding.formula == "P(y | do(x)) = Σ_{m} P(m | x) Σ_{x'} P(y | x', m) P(x')"
    assert finding.latex.endswith(r"= \sum_{m} P(m \mid x)\, \sum_{x'} P(y \mid x', m)\, P(x')")
    assert finding.adjust is None and ask("x -> m -> y; x <-> y", "adjust(x -> y)").is_knowable


def test_latex_escapes_names():
    assert r"\text{blood\_pressure}" in ask("x -> blood_pressure", "identify(x -> blood_pressure)").latex


def test_a_strategy_keeps_to_the_variables_that_it_is_given():
    problem = problem_of("u -> x -> m -> y; u -> y", hidden="u")
    assert strategy(problem, ["x"], ["y"], among=["u"]).words == "adjusting for u"
    assert strategy(problem, ["x"], ["y"]).kind == "front door"
    assert strategy(problem, ["x"], ["y"], among=[]) is None


@pytest.mark.parametrize(
    ("arrows", "options", "verdict", "words"),
    [
        (M_BIAS, "by=[c]", False, "c is a collider"),
        (M_BIAS, "by=[]", True, "Yes"),
        (CONFOUNDED, "by=[]", False, "x ← z → m → y"),
        ("x -> y -> d", "by=[d]", False, "affected by the outcome"),
        (CONFOUNDED, "by=[z], rather_than=[]", True, "adjusting for z is the right way"),
        (M_BIAS, "by=[c], rather_than=[]", False, "without adjustment is the right way"),
        (M_BIAS, "by=[], rather_than=[a]", True, "not needed"),
        (M_BIAS, "by=[a], rather_than=[]", False, "not needed"),
        (M_BIAS, "by=[a], rather_than=[b]", False, "neither is more right"),
        (f"z -> {BOW}", "by=[z], rather_than=[]", None, "Neither"),
        ("x -> m -> y <- x; m <- c -> y", "direct=true", True, "Adjust for c and m"),
        ("x -> m -> y <- x; m <- c -> y", "direct=true, by=[m]", False, "m is a collider"),
        (CONFOUNDED, "require=[m]", False, "mediator"),
    ],
)
def test_sets_are_judged_with_a_reason(arrows, options, verdict, words):
    finding = ask(arrows, f"adjust(x -> y, {options})")
    assert finding.verdict is verdict and finding.is_knowable == (verdict is not None)
    assert words in said(finding)


def test_a_set_with_a_hidden_variable_is_judged_as_if_measured():
    finding = ask(CONFOUNDED, "adjust(x -> y, by=[z])", hidden="z")
    assert finding.verdict and finding.adjust is None and "Z is not measured" in said(finding)


def test_a_long_list_of_sets_is_cut_and_says_so():
    finding = ask("; ".join(f"x <- a{at} -> b{at} -> y" for at in range(30)) + "; x -> y", "adjust(x -> y)")
    assert len(finding.adjust) == 30 and len(finding.tables[0].rows) == 100 and "There are more" in finding.notes[0]


@pytest.mark.parametrize(
    ("arrows", "query", "verdict", "words"),
    [
        (CONFOUNDED, "causes(x -> y)", True, "x → m → y"),
        (CONFOUNDED, "causes(y -> x)", False, "x affects y"),
        ("x <- z -> y", "causes(x -> y)", False, "z is a common cause"),
        ("x <-> y", "causes(x -> y)", False, "hidden common cause"),
        ("x -> c <- y", "causes(x -> y | c=yes)", False, "collider"),
        ("x -> c <- y", "causes(x -> y)", False, "Nor are they correlated"),
        ("x -> c <- y; c -> d", "independent(x, y | d)", False, "picking cases by d"),
        (CONFOUNDED, "independent([x, z], y | m)", True, "independent of y"),
        ("w -> z -> x -> y <- w; x <-> y", "instruments(x -> y)", True, "with w held fixed"),
        ("z -> x -> y <- z; x <-> y", "instruments(x -> y)", False, "No measured variable"),
        ("age -> x -> y <- age; x <-> y", "transport(x -> y, differs=[age])", True, "reweighted by age"),
        (BOW, "transport(x -> y, differs=[y])", False, "y may come about differently"),
    ],
)
def test_verdicts_come_with_their_reasons(arrows, query, verdict, words):
    finding = ask(arrows, query)
    assert finding.verdict is verdict is solve(problem_of(arrows), query).verdict
    assert words in said(finding) and finding.facts.method


def test_where_to_intervene():
    assert rows(ask(f"z -> {BOW}", "where_to_intervene(y)")).keys() == {frozenset("x"), frozenset("z")}
    assert rows(ask("z -> x -> y", "where_to_intervene(y)")).keys() == {frozenset("x")}
    assert rows(ask("z -> x -> y", "where_to_intervene(y, cannot_set=[x])")).keys() == {frozenset("z")}


def test_implications_leave_out_hidden_variables():
    assert ask("a -> b -> u -> c", "implications", hidden="u").tables[0].rows == (("a", "c", "b"),)


def test_an_uncertain_input_that_two_variables_use_confounds_them():
    def problem(rate):
        rule = {"kind": "chance", "table": {"yes": "rate", "no": "rest"}}
        return Problem.model_validate(
            {"inputs": {"rate": rate}, "model": {"variables": {"x": rule, "y": rule}, "arrows": "x -> y"}}
        )

    assert solve(problem(0.3), "identify(x -> y)").verdict
    assert "Measuring rate would" in said(solve(problem({"low": 0.1, "high": 0.5}), "identify(x -> y)", explain=True))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("identify(x -> q)", "no variable 'q'"),
        ("identify(x -> x)", "Name it once"),
        ("identify([] -> y)", "at least one"),
        ("adjust(x -> y, by=[y])", "Name it once"),
        ("adjust(x -> y, rather_than=[])", "Add by="),
        ("adjust(x -> y, bye=[z])", "Did you mean 'by'"),
        ("independent(x, y, z)", "two variables"),
        ("transport(x -> y)", "differs="),
        ("instruments(x, z -> y)", "one cause"),
        ("where_to_intervene(x, y)", "one outcome"),
        ("implications(x)", "nothing in brackets"),
    ],
)
def test_bad_questions_say_how_to_mend_them(query, words):
    with pytest.raises(ProblemError, match=re.escape(words)):
        ask(CONFOUNDED, query)


def test_the_focus_leaves_out_what_is_given_so_that_its_role_can_be_doubted():
    query = parse_query("identify(x=yes -> y | z)")
    assert query.tool.focus(problem_of(CONFOUNDED), query.question) == ({"x"}, {"y"})


def test_a_network_with_tables_is_a_graph_too(networks):
    assert solve(load(networks / "asia.bif"), "identify(bronc -> dysp)").adjust == ("either",)


def test_a_thousand_nodes_with_deeply_nested_hedges_have_a_formula_of_polynomial_length():
    """Each napkin is wrapped round the last, so that the formula, written as a tree, doubles 499 times."""
    links = [f"v{at} -> v{at + 1}" for at in range(999)] + ["v996 <-> v998", "v996 <-> v999"]
    links += [f"v{at} <-> v{end}" for at in range(0, 996, 2) for end in (at + 2, at + 3)]
    finding = ask("; ".join(links), "identify(v998 -> v999)")
    assert finding.verdict and "F400(" in finding.formula and len(finding.formula) < 20_000_000


def test_a_large_graph_that_fails_is_explained():
    rng, names = np.random.default_rng(0), [f"v{at}" for at in range(300)]
    links = [f"v{at} -> v{at + 1}; v{at} <-> v{min(299, at + rng.integers(1, 4))}" for at in range(299)]
    finding = ask("; ".join(links), f"identify({', '.join(names[5:299:10])} -> v299)")
    assert finding.verdict is False and "would settle it" in said(finding)

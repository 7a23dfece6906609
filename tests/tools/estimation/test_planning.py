"""The graph or the named design chooses the estimator, and no route estimates what is not identified."""

import numpy as np
import polars as pl
import pytest

from causal_tools import ProblemError, solve
from causal_tools.files.problem_yaml import parse_problem

ROWS = 4000


def graph(*arrows, more=""):
    return parse_problem(f"model:\n  arrows: {list(arrows)}\n  {more}")


@pytest.fixture(scope="module")
def table():
    """x raises m by 1 and y by 2 directly, and m raises y by 1. z drives both, and c follows from both."""
    rng = np.random.default_rng(0)
    z, w = rng.normal(size=(2, ROWS))
    x = (rng.random(ROWS) < 1 / (1 + np.exp(-z))).astype(int)
    m = x + rng.normal(size=ROWS)
    y = 2 * x + m + 2 * z + w + rng.normal(size=ROWS)
    return pl.DataFrame({"x": x, "y": y, "z": z, "w": w, "m": m, "c": x + y + rng.normal(size=ROWS)})


@pytest.fixture(scope="module")
def confounded():
    """A hidden cause drives x and y. x raises y by 1.5, all through m, and `idle` not at all."""
    rng = np.random.default_rng(1)
    hidden, tool = rng.normal(size=(2, ROWS))
    x = tool + hidden + rng.normal(size=ROWS)
    m = x + rng.normal(size=ROWS)
    columns = {"x": x, "m": m, "tool": tool, "y": 1.5 * m + 3 * hidden + rng.normal(size=ROWS)}
    return pl.DataFrame({**columns, "idle": 3 * hidden + rng.normal(size=ROWS)})


TRUE_GRAPH = ("z -> x -> m -> y", "z, w, x -> y", "x, y -> c")


def holds(finding, truth):
    return finding.interval[0] < truth < finding.interval[1] and abs(finding.value - truth) < 0.25


def test_the_graph_adjusts_for_the_confounder_and_for_no_mediator_or_collider(table):
    finding = solve(graph(*TRUE_GRAPH), "effect(x -> y)", table)

    assert holds(finding, 3)
    assert finding.adjust == ("z",)


def test_a_table_alone_gets_a_question_and_no_number(table):
    finding = solve(None, "effect(x -> y)", table, explain=True)

    assert finding.value is None
    assert "assigned at random" in finding.forks[0].question


@pytest.mark.parametrize("adjusted", ["[]", "[z, m]", "[z, c]"])
def test_a_query_cannot_overrule_the_arrows(table, adjusted):
    finding = solve(graph(*TRUE_GRAPH), f"effect(x -> y, adjust={adjusted})", table)

    assert (finding.is_knowable, finding.value) == (False, None)


@pytest.mark.parametrize(
    "query",
    [
        "effect(x -> idle)",
        "effect(x -> idle, adjust=[])",
        "effect(x -> idle, adjust=[tool])",
        "effect(x -> idle, randomised=true)",
        "effect(x -> idle, method=regression)",
        "effect(x -> idle, through=[m])",
        "effect(x -> idle, instrument=[m])",
        "effect(x > 0 -> idle)",
        "target(x > 0 -> idle, top=10)",
        "subgroups(x > 0 -> idle, by=[tool])",
        "dependence(x -> idle)",
        "expected(idle | do(x=1))",
    ],
)
def test_no_route_estimates_across_a_hidden_cause(confounded, query):
    finding = solve(graph("x -> idle", "x <-> idle"), query, confounded, explain=True)

    assert (finding.is_knowable, finding.value) == (False, None)


@pytest.mark.parametrize(
    ("arrows", "method"), [(("tool -> x -> y", "x <-> y"), "two-stage"), (("x -> m -> y", "x <-> y"), "front")]
)
def test_the_graph_finds_an_instrument_or_a_front_door(confounded, arrows, method):
    finding = solve(graph(*arrows), "effect(x -> y)", confounded, explain=True)

    assert holds(finding, 1.5)
    assert method in finding.facts.method


def test_a_confounder_that_the_table_lacks_is_named(table):
    finding = solve(graph("zz -> x, y", "x -> y"), "effect(x -> y)", table, explain=True)

    assert not finding.is_knowable
    assert "no column for zz" in finding.headline[1]


def test_rows_picked_by_what_the_treatment_changes_are_refused(table):
    assert not solve(graph(*TRUE_GRAPH), "effect(x -> y | c > 0)", table).is_knowable


def test_the_napkin_is_estimated_by_its_formula():
    rng, size = np.random.default_rng(2), 200_000
    u, v = rng.random((2, size)) < 0.5
    w = rng.random(size) < 0.1 + 0.4 * u + 0.4 * v
    z = rng.random(size) < 0.2 + 0.6 * w
    x = rng.random(size) < 0.1 + 0.3 * z + 0.5 * u
    y = rng.random(size) < 0.1 + 0.2 * x + 0.6 * v
    frame = pl.DataFrame({"w": w, "z": z, "x": x, "y": y})
    finding = solve(graph("w -> z -> x -> y", "w <-> x", "w <-> y"), "effect(x -> y)", frame)

    assert finding.interval[0] < 0.2 < finding.interval[1]
    assert finding.guarantee.method == "estimate"


def test_each_population_gets_its_own_effect():
    rng = np.random.default_rng(3)
    keen = rng.random(ROWS) < 0.5
    x = rng.random(ROWS) < np.where(keen, 0.9, 0.1)
    frame = pl.DataFrame({"keen": keen, "x": x, "y": 4 * x * keen + rng.normal(size=ROWS) / 10})
    queries = ["", " | x=yes", ", population=untreated"]
    values = [solve(None, f"effect(x -> y, adjust=[keen]{query})", frame).value for query in queries]

    assert values == pytest.approx([4 * keen.mean(), 4 * keen[x].mean(), 4 * keen[~x].mean()], abs=0.03)


def test_the_contrast_is_named_and_follows_the_query():
    frame = pl.DataFrame(
        {"arm": [1, 2, 3] * 20, "plan": ["gold", "basic", "free"] * 20, "y": [5.0, 3, 0, 5.2, 3.2, 0.2] * 10}
    )
    coded = solve(None, "effect(arm -> y, randomised=true | arm < 3)", frame, explain=True)

    assert (coded.value, "2 rather than 1" in coded.headline[0]) == (pytest.approx(-2), True)
    assert solve(None, "effect(plan=free vs gold -> y, randomised=true)", frame).value == pytest.approx(-5)
    best = solve(None, "choose(plan -> y, randomised=true, goal=minimise)", frame)
    assert (best.choice, best.value) == ("free", pytest.approx(0.1))
    with pytest.raises(ProblemError, match="which two"):
        solve(None, "effect(plan -> y, randomised=true)", frame)


def test_order_and_earlier_questions_change_nothing(table):
    before = table.clone()
    first = solve(None, "effect(x -> y, adjust=[z, w])", table).value
    solve(None, "effect(m -> y, adjust=[x, z])", table)
    shuffled = table.sample(fraction=1, shuffle=True, seed=1).select(table.columns[::-1])

    assert solve(None, "effect(x -> y, adjust=[w, z])", shuffled).value == first
    assert table.equals(before)


def test_a_verdict_needs_the_whole_interval(table):
    finding = solve(None, "effect(x -> y, adjust=[z]) > 0", table)

    assert finding.verdict is True
    assert solve(None, f"effect(x -> y, adjust=[z]) > {finding.value}", table).verdict is None


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("effect(x -> yy, randomised=true)", "Did you mean 'y'"),
        ("effect(x -> y, adjust=[y])", "cause or the outcome"),
        ("effect(x -> y, adjust=[z], bandwidth=2)", "no meaning"),
        ("effect(x -> y, ajust=[z])", "Did you mean 'adjust'"),
    ],
)
def test_a_malformed_query_is_named(table, query, message):
    with pytest.raises(ProblemError, match=message):
        solve(None, query, table)


@pytest.mark.parametrize("query", ["effect(x -> y)", "choose(x -> y)", "target(x -> y, top=100, by=[w])"])
def test_arrows_that_the_table_refutes_give_no_answer(table, query):
    finding = solve(graph("z -> x -> y", "w -> y"), query, table)

    assert (finding.value, finding.choice) == (None, None)
    assert finding.forks or not finding.is_knowable

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from causal_tools import load, parse_query, solve
from causal_tools.errors import Contradiction, ProblemError, TooLarge
from causal_tools.language.distributions import Draws
from tests.tools.equations.models import equations
from tests.tools.models import EXAMPLES, seeds

LOAN = load(EXAMPLES / "recourse.yaml")
REFUSED = "approved=yes | salary=75000, savings=25000"
BARE = {"kind": "chance"}


def when(condition):
    return {"kind": "chance", "holds_if": condition}


def ask(model, query):
    return solve(equations(**model) if isinstance(model, dict) else model, query, explain=True)


def test_savings_follow_salary():
    finding = ask(LOAN, f"recourse({REFUSED}, change=[salary])")

    assert (finding.choice, finding.value) == ("raise salary by $10,000", 10_000)
    assert finding.guarantee.method == "exact"
    assert finding.headline[-1].endswith("raise salary by $25,000.")
    assert finding.tables[0].rows == (
        ("Salary", "$75,000", "$85,000", 10_000),
        ("Savings", "$25,000", "$28,000", None),
        ("Approved", "no", "yes", None),
    )
    assert ask(LOAN, f"nearest({REFUSED}, change=[salary])").value == 25_000


def test_each_feature_alone_is_shown():
    assert ask(LOAN, f"recourse({REFUSED})").tables[1].rows == (
        ("Salary", "raise salary by $10,000", 10_000, "raise salary by $25,000"),
        ("Savings", "raise savings by $5,000", 5_000, "raise savings by $5,000"),
    )


@pytest.mark.parametrize(
    ("options", "choice", "cost"),
    [
        ("approved=no", "raise savings by $5,000", 5_000),
        ("cost=[savings: 3]", "raise salary by $10,000", 10_000),
        ("cost=[savings: savings_weight], limits=[salary <= 80000]", "raise savings by $5,000", 25_000),
        ("limits=[savings <= 27000]", "raise salary by $15,000 and raise savings by $2,000", 17_000),
        ("limits=[savings <= 25000]", "raise salary by $25,000, keeping savings unchanged", 25_000),
        ("fixed=[savings]", "no action works", None),
        ("change=[salary], limits=[salary <= 80000]", "no action works", None),
    ],
)
def test_options(options, choice, cost):
    finding = ask(LOAN, f"recourse({REFUSED}, {options})")

    assert (finding.choice, finding.value) == (choice, approx(cost))


def test_a_goal_that_holds_needs_nothing():
    finding = ask(LOAN, "recourse(approved=yes | salary=95000, savings=35000)")

    assert (finding.choice, finding.value) == ("change nothing", 0)


def test_ties_are_reported():
    finding = ask({"a": None, "b": None, "ok": when("a + b >= 10")}, "recourse(ok=yes | a=1, b=2)")

    assert {finding.choice, *finding.ties} == {"raise a by 7", "raise b by 7"}


def test_a_strict_goal_must_be_passed():
    model = {"a": None, "ok": when("a > 10")}

    assert ask(model, "recourse(ok=yes | a=4)").choice == "raise a by just over 6"
    assert ask(model, "recourse(ok=yes | a=10)").choice == "raise a by just over 0"
    assert ask(model, "recourse(ok=yes | a=4, limits=[a <= 10])").choice == "no action works"


def test_unlike_units_with_no_costs_are_owned_up_to():
    model = {"pay": {"kind": "quantity", "unit": "USD"}, "job": BARE, "ok": when("pay + 500*job >= 900")}

    assert "unlike units" in ask(model, "recourse(ok=yes | pay=500, job=no)").headline[-1]
    assert len(ask(model, "recourse(ok=yes | pay=500, job=no, cost=[pay: 1, job: 900])").headline) == 2


def test_normal_noise_needs_a_margin():
    model = {"x": None, "y": "2*x + normal(0, 3)"}

    unsure, likely = ask(model, "recourse(y >= 10 | x=1)"), ask(model, "recourse(y >= 10 | x=1, at_least=90%)")

    assert (unsure.value, unsure.is_knowable) == (None, False)
    assert (likely.value, likely.guarantee.method) == (approx((8 + 3 * stats.norm.ppf(0.9)) / 2), "exact")
    assert ask(model, "recourse(y >= 10 | x=1, y=4)").value == approx(3)


def test_other_noise_is_sampled():
    finding = ask({"x": None, "y": "x * uniform(1, 2)"}, "recourse(y >= 10 | x=1, at_least=0.75)")

    assert (finding.value, finding.guarantee.method) == (approx(7, rel=1e-3), "heuristic")


def test_a_goal_with_a_table():
    model = {"x": None, "ok": {"kind": "chance", "table": [{"chances": {"yes": "logistic(x)", "no": "rest"}}]}}

    assert ask(model, "recourse(ok=yes | x=0, at_least=0.8)").value == approx(np.log(4))
    assert not ask(model, "recourse(ok=yes | x=0)").is_knowable
    assert ask(model, "recourse(ok=yes | x=0, ok=no, at_least=0.8)").value is None  # It would need a coupling.


def test_what_is_missing_is_named():
    finding = ask(LOAN, "recourse(approved=yes | salary=75000)")

    assert not finding.is_knowable
    assert "other savings" in finding.headline[1]


def test_an_arrow_with_no_equation_leaves_only_bounds():
    model = {"a": None, "b": None, "ok": when("a + b >= 10"), "arrows": ["a -> b"]}

    finding = ask(model, "recourse(ok=yes | a=1, b=2, cost=[a: 2, b: 1])")

    assert (finding.choice, finding.value, finding.bounds) == ("raise b by 7", None, (0, 7))


def test_a_curved_boundary_is_searched():
    finding = ask({"a": None, "b": None, "area": "a*b"}, "recourse(area >= 36 | a=2, b=3)")

    assert (finding.value, finding.guarantee.method) == (approx(7, rel=1e-3), "heuristic")
    assert finding.value >= 7 - 1e-9


def random_case(seed, numbers):
    """Three features in a chain of causes, as a model and as a plain function."""
    rng = np.random.default_rng(seed)
    slopes, weights = rng.integers(-2, 3, (3, 3)), rng.integers(-3, 4, (2, 3))
    bars, costs = rng.integers(1, 6, 2) - 0.5, rng.integers(1, 5, 3)
    background = [int(rng.integers(-2, 3)) if at in numbers else int(rng.integers(2)) for at in range(3)]
    model = {}
    for at in range(3):
        pull = " + ".join(["0", *(f"{slopes[at, other]}*x{other}" for other in range(at))])
        model[f"u{at}"] = None if at in numbers else str(background[at])
        model[f"x{at}"] = f"{pull} + u{at}" if at in numbers else when(f"{pull} + u{at} >= 0.5")
    first, second = (" + ".join(f"{weight}*x{at}" for at, weight in enumerate(row)) for row in weights)
    joiner = ("and", "or")[seed % 2]
    model["ok"] = when(f"{first} >= {bars[0]} {joiner} min({second}, 9) >= {bars[1]}")

    def run(settings):
        values = []
        for at in range(3):
            level = sum(slopes[at, other] * values[other] for other in range(at)) + background[at]
            values.append(settings.get(at, level if at in numbers else 1 * (level >= 0.5)))
        tests = [
            sum(w * v for w, v in zip(row, values, strict=True)) >= bar for row, bar in zip(weights, bars, strict=True)
        ]
        return values, (tests[0] & tests[1] if joiner == "and" else tests[0] | tests[1])

    return model, run, costs


@pytest.mark.parametrize("tool", ["recourse", "nearest"])
@pytest.mark.parametrize("numbers", [(), (1,), (0, 2)])
@pytest.mark.parametrize("seed", seeds(10))
def test_no_action_on_a_grid_is_cheaper(seed, numbers, tool):
    model, run, costs = random_case(seed, numbers)
    now, best = run({})[0], np.inf
    for acted in [(1, 1, 1)] if tool == "nearest" else product((0, 1), repeat=3):
        chosen = np.flatnonzero(acted).tolist()
        axes = [now[at] + np.arange(-480, 481) / 24 if at in numbers else np.arange(2) for at in chosen]
        settings = dict(zip(chosen, np.meshgrid(*axes, sparse=True), strict=True))
        cost = sum(costs[at] * np.abs(to - now[at]) for at, to in settings.items())
        best = min(best, np.where(run(settings)[1], cost, np.inf).min())
    given = ", ".join(f"x{at}={v if at in numbers else ('no', 'yes')[v]}" for at, v in enumerate(now))
    prices = ", ".join(f"x{at}: {cost}" for at, cost in enumerate(costs))

    finding = solve(equations(**model), f"{tool}(ok=yes | {given}, cost=[{prices}])")

    assert finding.guarantee.method == "exact"
    if finding.value is None or finding.value > 20:  # The grid reaches no further.
        assert best > 20
    else:
        assert best - 0.5 * bool(numbers) <= finding.value <= best + 1e-9


def test_many_discrete_features_are_tried_in_full_up_to_a_limit():
    def asked(count):
        names = [f"x{at}" for at in range(count)]
        model = equations(**dict.fromkeys(names, BARE), ok=when(f"{' + '.join(names)} >= 4"))
        prices = ", ".join(f"{name}: {at + 1}" for at, name in enumerate(names))
        return solve(model, f"recourse(ok=yes | {', '.join(f'{name}=no' for name in names)}, cost=[{prices}])")

    assert asked(14).value == 1 + 2 + 3 + 4
    with pytest.raises(TooLarge):
        asked(21)


def test_a_batch_is_answered_member_by_member():
    query = parse_query(f"recourse({REFUSED}, cost=[savings: 3])")

    response = query.tool.respond(LOAN, query.question, {"saving_rate": np.array([0.3, 0.1, 0.0])}, Draws())

    assert response.value == approx([10_000, 15_000, 15_000])
    assert response.regrets["raise salary by $10,000"] == approx([0, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (f"recourse({REFUSED}, chnage=[salary])", "Did you mean 'change'"),
        (f"recourse({REFUSED}, change=[salry])", "Did you mean 'salary'"),
        (f"recourse({REFUSED}, change=salary)", "in brackets"),
        (f"recourse({REFUSED}, change=[salary], fixed=[salary])", "both change and fixed"),
        (f"recourse({REFUSED}, cost=[salary: 0])", "above 0"),
        (f"recourse({REFUSED}, cost=[salary])", "cannot read the cost"),
        (f"recourse({REFUSED}, at_least=90)", "at most 1"),
        (f"recourse({REFUSED}, do(salary=1))", "sets a variable"),
        ("recourse(approved=yes)", "nothing to change"),
        ("recourse(salary | savings=1)", "not a condition"),
        ("recourse()", "no goal"),
    ],
)
def test_bad_queries(query, message):
    with pytest.raises(ProblemError, match=message):
        solve(LOAN, query)


def test_evidence_against_the_equations():
    with pytest.raises(Contradiction, match="approved is yes"):
        solve(LOAN, f"recourse({REFUSED}, approved=yes)")

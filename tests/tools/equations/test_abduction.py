import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from causal_tools.equations.abduction import applies, estimate
from causal_tools.errors import Contradiction, ProblemError
from causal_tools.language.arguments import one_subject_and_given
from causal_tools.language.distributions import FAMILIES, Draws
from causal_tools.network.potentials import Average, bound_across_worlds, conditions_in, under
from causal_tools.network.tabulation import structure
from tests.tools.equations.models import equations

SHOP = {"ads": None, "u1": None, "u2": None, "visits": "100 + 20*ads + u1", "revenue": "500 + 10*visits + 50*ads + u2"}
COIN = {"kind": "chance", "table": {"yes": 0.3, "no": "rest"}}


def average_of(problem, text):
    subject, given = one_subject_and_given(text)
    settings, observed = conditions_in(structure(problem), given)
    return Average((under(bound_across_worlds(structure(problem), subject), settings),), observed)


def ask(problem, text, **batch):
    problem = equations(**problem) if isinstance(problem, dict) else problem
    return estimate(problem, average_of(problem, text), {k: np.array(v, float) for k, v in batch.items()}, Draws())


def exactly(problem, text):
    found = ask(problem, text)
    assert (found.error, found.undetermined) == (None, ())
    return found.value[0]


def assert_near(found, truth, slack=0):
    assert found.error is not None
    assert abs(found.value[0] - truth) <= 2 * found.error + slack


def test_the_background_is_recovered_and_carried_into_the_other_world():
    found = ask(SHOP, "revenue[ads=10] | ads=6, visits=290, revenue=4100")

    assert (found.value[0], found.error) == (5100, None)
    assert {figure.label: figure.value for figure in found.background} == {"u1": 70, "u2": 400}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("revenue[ads=10] - revenue[ads=6]", 1000),
        ("revenue[ads=10] | ads=6, revenue=4100", 5100),
        ("revenue[ads=ads+1] - revenue", 250),
        ("revenue[ads=1, visits=visits[ads=0]] - revenue[ads=0]", 50),
        ("revenue[ads=10] > 5000 | ads=6, revenue=4100, visits > 3", 1),
    ],
)
def test_unknowns_that_cancel_need_no_value(text, answer):
    assert exactly(SHOP, text) == approx(answer)


@pytest.mark.parametrize(
    ("model", "text", "names"),
    [
        (SHOP, "revenue[ads=10] | ads=6, visits=290", ("u2",)),
        ({"u": None, "x": None, "y": "x + u^2", "z": "x*u"}, "z[x=2] | x=1, y=5", ("u",)),
        ({"u": None, "x": None, "y": "x + (u - 1000)^2", "z": "x*u"}, "z[x=2] | x=1, y=2", ("u",)),
        ({"u": None, "x": None, "y": "max(0, x + u)"}, "y[x=2] | x=1, y=0", ("u",)),
        ({"u": None, "x": None, "y": "x if u > 1e20 else 0"}, "y[x=2] - y[x=1]", ("u",)),
        ({"u": None, "y": "u + normal(0, 1)"}, "u | y=3", ("u",)),
        ({"d": COIN, "m": None, "y": "2*m", "arrows": ["d -> m"]}, "d | y=4", ("m",)),
        ({"u": None, "d": COIN, "y": "u + 5*d"}, "y[d=no] | y=3", ("u",)),
        ({"x": None, "m": None, "y": "2*m", "arrows": ["x -> m"]}, "y[x=2] | x=1, y=4", ("m",)),
        ({"x": "normal(0, 1)", "y": "x + normal(0, 1)", "arrows": ["x <-> y"]}, "y[x=2] | x=1", ("x", "y")),
    ],
)
def test_what_the_evidence_leaves_open_is_named(model, text, names):
    found = ask(model, text)

    assert found.undetermined == names
    assert np.isnan(found.value).all()


@pytest.mark.parametrize(
    ("model", "text", "answer"),
    [
        ({"u": None, "x": None, "y": "x * u^2"}, "y[x=3] | x=1, y=4", 12),
        ({"u": None, "x": None, "y": "x*u + u^3"}, "y[x=3] | x=1, y=10", 14),
        ({"u": None, "x": None, "y": "x * exp(u)"}, "y[x=3] | x=2, y=10", 15),
        ({"u": None, "y": "sqrt(u - 5)"}, "u | y=0.01", 5.0001),
        ({"u": None, "y": "1/u"}, "u | y=0.25", 4),
        ({"n": "normal(1, 1)", "y": "n^2"}, "n > 0 | y=1", 1 / (1 + np.exp(-2))),
        ({"x": "1", "y": "uniform(0, x)"}, "y[x=3] | y=1", 3),
        ({"x": "1", "y": "triangular(0, x, 4*x)"}, "y[x=3] | y=2", 6),
        ({"x": "1", "y": "x + exponential(1)"}, "y[x=3] | y=50", 52),
        ({"u": None, "y": "(u - 7)^2"}, "u | y=0", 7),
        ({"u": None, "v": None, "a": "u*v", "b": "u + v"}, "u^2 + v^2 | a=6, b=5", 13),
        ({"u": None, "v": None, "x": None, "y": "u*v + 2*x"}, "y[x=3] | x=1, y=6", 10),
        ({"x": None, "m": None, "y": "2*m", "arrows": ["x -> m"]}, "y[x=1] | x=1, y=4", 4),
        ({"x": "normal(0, 1)", "y": "x + normal(0, 1)", "arrows": ["x <-> y"]}, "y[x=2] | x=1, y=5", 6),
        ({"x": "uniform(0, 9)", "y": "x * gamma(2, 3)"}, "y[x=4] | x=2, y=5", 10),
        ({"x": "uniform(0, 9)", "y": "x * gamma(2, 3)"}, "y[x=4] | x=2", 24),
        ({"u": None, "d": COIN, "m": "u + normal(0, 1)", "y": "m + 10*d"}, "y | m=2", 5),
        ({"d": COIN, "y": "normal(0, 1) if d else 0"}, "d | y=0", 0),
        ({"x": "normal(0, 1)", "y": "x + normal(0, 1)"}, "y[x=1] > 3 | y=2", stats.norm(2, 0.5**0.5).sf(3)),
    ],
)
def test_exact_answers(model, text, answer):
    assert exactly(model, text) == approx(answer, rel=1e-7)


def test_contradictory_evidence_is_named():
    with pytest.raises(Contradiction, match="ads is 6, u1 is 0 and visits is 290 together"):
        ask(SHOP, "revenue[ads=1] | ads=6, u2=1, u1=0, visits=290")
    with pytest.raises(Contradiction, match="y is -1"):
        ask({"u": None, "y": "u^2"}, "u | y=-1")
    with pytest.raises(Contradiction, match="y is 3"):
        ask({"y": "uniform(0, 1)"}, "y | y=3")


@pytest.mark.parametrize("seed", range(25))
def test_linear_gaussian_models_match_the_closed_form(seed):
    rng = np.random.default_rng(seed)
    size = 7
    slopes = np.tril(rng.normal(size=(size, size)).round(2) * (rng.random((size, size)) < 0.6), -1)
    means, sds = rng.normal(size=size).round(2), rng.uniform(0.5, 2, size).round(2)
    model = {
        f"v{i}": " + ".join([f"normal({means[i]}, {sds[i]})", *(f"{slopes[i, j]}*v{j}" for j in range(i))])
        for i in range(size)
    }
    seen = rng.choice(size, rng.integers(1, size + 1), replace=False)
    values, cause = rng.normal(size=len(seen)).round(2), rng.integers(size - 1)
    reach = np.linalg.inv(np.eye(size) - slopes)[seen]
    covariance = np.diag(sds**2)
    noise = means + covariance @ reach.T @ np.linalg.solve(reach @ covariance @ reach.T, values - reach @ means)
    slopes[cause], noise[cause] = 0, 1.5
    given = ", ".join(f"v{i}={value}" for i, value in zip(seen, values, strict=True))

    assert exactly(model, f"v6[v{cause}=1.5] | {given}") == approx(np.linalg.solve(np.eye(size) - slopes, noise)[-1])


def test_a_density_weighs_the_states_with_its_jacobian():
    model = {"d": COIN, "y": [{"when": "d == yes", "value": "lognormal(1, 0.5)"}, {"value": "3 * exponential(2)"}]}
    yes, no = 0.3 * stats.lognorm(0.5, scale=np.e).pdf(4), 0.7 * stats.expon(scale=6).pdf(4)

    assert exactly(model, "d | y=4") == approx(yes / (yes + no))


@pytest.mark.parametrize("seen", ["y = 0.4", "y^3 = 0.064"])
@pytest.mark.parametrize("draw", ["beta(2, 5)", "gamma(2, 0.3)", "triangular(0, 0.2, 2)", "lognormal(-1, 0.4)"])
def test_each_density_matches_the_slope_of_its_quantiles(draw, seen):
    family, parameters = draw[:-1].split("(")
    shares = np.linspace(0.001, 0.999, 100_001)
    values = FAMILIES[family].quantile(shares, *map(float, parameters.split(",")))
    yes = 0.3 * np.interp(0.4, values, np.gradient(shares, values))

    found = exactly({"d": COIN, "y": [{"when": "d == yes", "value": draw}, {"value": "uniform(0, 2)"}]}, f"d | {seen}")

    assert found == approx(yes / (yes + 0.7 / 2), rel=1e-4)


def test_importance_sampling_matches_integration():
    def density(a):
        return stats.gamma(3, scale=1).pdf(a) * stats.lognorm(0.5).pdf(4 / a) / a

    truth = integrate.quad(lambda a: 2 * 4 / a * density(a), 0, 50)[0] / integrate.quad(density, 0, 50)[0]

    assert_near(ask({"a": "gamma(3, 1)", "y": "a * lognormal(0, 0.5)"}, "y[a=2] | y=4"), truth)


def test_a_censored_value_is_an_event():
    model = {"x": "1", "y": "max(0, x + normal(0, 2))"}
    truth = stats.norm(0, 2).expect(lambda e: max(0, 3 + e), ub=-1, conditional=True)

    assert_near(ask(model, "y[x=3] | y=0"), truth)
    assert exactly(model, "y[x=3] | y=2") == approx(4)


@pytest.mark.parametrize(
    ("text", "keep"),
    [
        ("y > 3, ok=yes", lambda d, x, y: (y > 3) & (x > 0.5)),
        ("y = 3", lambda d, x, y: abs(y - 3) < 0.03),
        ("y = 3, x < 1, d = no", lambda d, x, y: (abs(y - 3) < 0.03) & (x < 1) & ~d),
    ],
)
def test_mixed_models_match_rejection_sampling(text, keep):
    model = {
        "d": COIN,
        "x": "d + normal(0, 1)",
        "ok": {"kind": "chance", "holds_if": "x > 0.5"},
        "y": "x^2 + 2*ok + (1 + d) * gain * uniform(0, 2)",
        "inputs": {"gain": {"low": 1, "high": 2}},
    }
    rng, size = np.random.default_rng(0), 2_000_000
    d = rng.random(size) < 0.3
    x, rest = d + rng.normal(size=size), (1 + d) * rng.uniform(1, 2, size) * rng.uniform(0, 2, size)
    kept = ((x + 1) ** 2 + 2 * (x + 1 > 0.5) + rest)[keep(d, x, x**2 + 2 * (x > 0.5) + rest)]

    assert_near(ask(model, f"y[x=x+1] | {text}"), kept.mean(), 3 * stats.sem(kept))


def test_tables_give_each_world_but_not_both_at_once():
    sale = {"kind": "chance", "table": [{"chances": {"yes": "logistic(x)", "no": "rest"}}]}
    model = {"x": None, "u": None, "sale": sale, "y": "10*sale + u"}

    assert exactly(model, "y[x=2] - y[x=0]") == approx(10 / (1 + np.exp(-2)) - 5)
    assert exactly(model, "y[x=1] | x=1, sale=yes, y=12") == approx(12)
    assert ask(model, "y[x=2] | x=1, sale=yes, y=12").undetermined == ("sale",)


def test_states_past_the_limit_are_drawn():
    coins = {f"d{at}": COIN for at in range(12)}
    weights = stats.binom(12, 0.3).pmf(np.arange(13)) * stats.norm.pdf(6 - np.arange(13))

    found = ask({**coins, "n": " + ".join(coins), "y": "n + normal(0, 1)"}, "n | y=6")

    assert_near(found, weights @ np.arange(13) / weights.sum())


def test_evidence_that_draws_cannot_reach_is_refused():
    with pytest.raises(ProblemError, match="too rare"):
        ask({"x": "normal(0, 1)"}, "x | x > 3.5")
    with pytest.raises(ProblemError, match="too rare"):
        ask({"d": COIN, "x": "normal(0, 1) - 2*d"}, "d | x > 3.5")
    with pytest.raises(ProblemError, match="narrow range"):
        ask({"a": "normal(0, 1)", "b": "normal(0, 1)", "y": "max(a, b)"}, "a | y=1")


def test_a_batch_gives_each_member_its_own_answer():
    problem = equations(x=None, u=None, y="x + slope*u", z="x*u", inputs={"slope": 1, "seen": 5})

    found = ask(problem, "z[x=3] | x=1, y=seen", slope=[1, 2, 0, 0], seen=[5, 7, 1, 2])

    assert found.value == approx([12, 9, np.nan, np.nan], nan_ok=True)
    assert found.undetermined == ("u",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n[d=yes]", False),
        ("d | n=2", False),
        ("d | z > 2", False),
        ("pay[d=yes]", False),
        ("d | z=2", True),
        ("z[n=1]", True),
        ("tax", True),
    ],
)
def test_which_questions_need_equations(text, expected):
    problem = equations(d=COIN, n="2*d", z="n + normal(0, 1)", pay=None, u=None, tax="2*u", arrows=["d -> pay"])

    assert applies(problem, average_of(problem, text)) is expected

import math
from random import Random
from time import process_time

import numpy as np
import pytest
from scipy import stats

from causal_tools import ProblemError, parse_query, solve
from causal_tools.language.binding import Vocabulary, bind
from causal_tools.language.distributions import FAMILIES
from causal_tools.language.evaluation import evaluate
from causal_tools.language.formula import replace_numbers
from causal_tools.language.phrasing import in_words
from tests.tools.models import seeds, written

NUMBERS = {"a": 2.5, "b": -3.0, "yield": 4.0, "two words": 7.0}


def bound(formula):
    return bind(formula, Vocabulary(NUMBERS, {}), "here")


def value(formula):
    return float(evaluate(bound(formula), lambda name: np.float64(NUMBERS[name])))


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "3", "0.25", "-2"])
    forms = ["{} + {}", "{} - {}", "{} * {}", "({}) / (1 + abs({}))", "-({})", "min({}, {})", "max({}, {}, {})"]
    forms += ["({} if {} < {} + 0.01 else {})", "({}) ** 2", "({} > 0.01 and not {} > 1.01 or {} < -0.01)"]
    return rng.choice(forms).format(*(random_formula(rng, depth - 1) for _ in range(4)))


@pytest.mark.parametrize("seed", seeds(30))
def test_formulas_mean_what_they_mean_in_python(seed):
    formula = random_formula(Random(seed), 3)
    assert value(formula) == pytest.approx(float(eval(formula, dict(NUMBERS))), abs=1e-9)


@pytest.mark.parametrize(
    ("formula", "expected"),
    {
        "-2^2": -4,
        "2^3^2": 512,
        "1_250 + 40% + 1e3": 2250.4,
        "yield * `two words`": 28,
        "b < 0 < a": 1,
        "a in [1, 2.5]": 1,
        "a not in [1, 2.5]": 0,
        "0.1 + 0.2 <= 0.3": 1,
        "0.3 - 0.1 - 0.2 < 0": 0,
        "1e14 + 1 - 1e14": 1,
        "floor(0.29 * 100)": 29,
        "ceil(1.1 * 100)": 110,
        "floor(1e14) - ceil(1e14) + round(1e14)": 1e14,
        "round(2.5) + round(-0.5) + round(1.005 * 100)": 103,
        "1 if a > 0 else 1 / 0": 1,
        "logistic(0) + log10(100) + log2(8) + ln(exp(1))": 6.5,
    }.items(),
)
def test_arithmetic_is_what_its_author_expects(formula, expected):
    assert value(formula) == pytest.approx(expected, abs=1e-9, rel=0)


@pytest.mark.parametrize("formula", ["sqrt(b)", "sqrt(b) > 0", "not ln(b)", "1 if 0 / 0 else 2", "max(0, sqrt(b))"])
def test_what_is_undefined_stays_undefined(formula):
    assert math.isnan(value(formula))


HOSTILE = {
    "import": "__import__('os').getcwd()",
    "attribute": "a.__class__",
    "index": "a[0]",
    "call of a call": "abs(a)(b)",
    "open": "open('notes.txt')",
    "lambda": "(lambda: 1)()",
    "comprehension": "[a for a in b]",
    "walrus": "(a := 1)",
    "f-string": "f'{a}'",
    "star": "max(*a, b)",
    "statement": "a; b",
    "null": "a\0",
    "thousands": "max(1,000, 2)",
    "currency": "$5",
    "infinite": "1e999",
    "long": "1+" * 20_000 + "1",
    "brackets": "(" * 5000 + "1" + ")" * 5000,
    "signs": "-" * 19_000 + "1",
    "powers": "9^" * 9000 + "9",
    "digits": "1" * 19_000 + "x",
    "doubling": "(0 < " * 60 + "a" + " < 1)" * 60,
    "repeating": "min(" + ",".join(["max(" + "a," * 50 + "a)"] * 90) + ") in [" + "1," * 4000 + "1]",
}


@pytest.mark.parametrize("formula", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_formula_is_refused_quickly_and_briefly(formula):
    start = process_time()
    with pytest.raises(ProblemError, match=r"^here: ") as refusal:
        bound(formula)
    assert process_time() - start < 1
    assert len(str(refusal.value)) < 600


@pytest.mark.parametrize(
    "query",
    ["", "P(", "P()", "P(x | | x)", "P(x,)", "best extra", "P(x) > ", "P(x=yes) > normal(0, 1)", "P(x=yes) > 1 / 0",
     "P(x | do())", "P(x | do(x))", "P(x[x]=yes)", "P(x" + " " * 90_000 + "y)", "P(" + "a[]" * 30_000 + ")",
     "P(" + "a[" * 40_000 + ")", "P(x" + " 'a" * 30_000 + ")"],
    ids=lambda query: query[:30],
)  # fmt: skip
def test_a_malformed_query_is_refused_quickly(query):
    problem, start = written("x: {kind: chance, table: {yes: 0.5, no: rest}}"), process_time()
    with pytest.raises(ProblemError):
        solve(problem, parse_query(query))
    assert process_time() - start < 1


def test_a_tower_of_powers_is_named_and_not_computed():
    with pytest.raises(ProblemError, match="u: the value is undefined or too large"):
        written("u: {kind: utility, value: 9^9^9^9}")


@pytest.mark.parametrize(
    ("formula", "words"),
    {"a - (b - 1)": "a - (b - 1)", "(a + b) * 2": "(a + b) × 2", "(-2)^a": "(-2) to the power a"}.items(),
)
def test_words_keep_the_brackets_that_matter(formula, words):
    assert in_words(bound(formula), str, str) == words


@pytest.mark.parametrize("test", ["size == 2", "2 == size", "size != -2", "size in [-2, 2]"])
def test_a_number_that_names_a_state_is_not_replaced(test):
    assert replace_numbers(f"2 * ({test})", lambda _: "n", {"2", "-2"}) == f"n * ({test})"


@pytest.mark.parametrize(
    ("name", "parameters", "reference"),
    [
        ("normal", (3, 2), stats.norm(3, 2)),
        ("lognormal", (1, 0.5), stats.lognorm(0.5, scale=math.e)),
        ("uniform", (2, 6), stats.uniform(2, 4)),
        ("triangular", (1, 2, 6), stats.triang(0.2, 1, 5)),
        ("beta", (2, 5), stats.beta(2, 5)),
        ("gamma", (3, 2), stats.gamma(3, scale=2)),
        ("exponential", (4,), stats.expon(scale=4)),
    ],
)
def test_distributions_equal_scipy(name, parameters, reference):
    shares = np.linspace(0.001, 0.999, 50)
    assert FAMILIES[name].quantile(shares, *parameters) == pytest.approx(reference.ppf(shares))
    assert FAMILIES[name].mean(*parameters) == pytest.approx(reference.mean())

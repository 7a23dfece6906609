import tracemalloc
from math import exp, log

import pytest
from pytest import approx

from causal_tools import Contradiction, Problem, TooLarge, solve
from tests.tools.models import written


def coin(chance):
    return {"kind": "chance", "table": {"yes": chance, "no": "rest"}}


def problem_of(variables):
    return Problem.model_validate({"model": {"variables": variables}})


@pytest.fixture(scope="module")
def many_symptoms():
    """The first 400 point one way by 1e-382, the rest point back, and one more is left over."""
    symptoms = {f"s{at}": coin("0.009 if x else 0.001" if at <= 400 else "0.001 if x else 0.009") for at in range(801)}
    bet = {"d": {"kind": "decision", "options": ["yes", "no"]}, "u": {"kind": "utility", "value": "d * (10 * x - 1)"}}
    problem = problem_of({"x": coin(0.2), "never": coin(0), "other": coin(0.3), **symptoms, **bet})
    return problem, ", ".join(f"{name}=yes" for name in symptoms)


def test_hundreds_of_observations_do_not_underflow(many_symptoms):
    problem, given = many_symptoms
    posterior = 1 / (1 + exp(log(4) - log(9)))

    assert solve(problem, f"P(x=yes | {given})").value == approx(posterior)
    assert solve(problem, f"P(other=yes | {given}, never=no)").value == approx(0.3)
    assert solve(problem, f"best({given})", explain=True).value == approx(10 * posterior - 1)
    assert solve(problem, f"value_of(x | {given})").value == approx(1 - posterior)
    with pytest.raises(Contradiction):
        solve(problem, f"P(x | {given}, never=yes)")


def test_a_grid_too_large_to_eliminate_is_sampled_and_says_so():
    """Each cell copies a neighbour at random, or 5% of the time a coin, so its mean follows a recurrence."""
    side, variables, means = 26, {"c0_0": coin(0.5)}, {(0, 0): 1.0}
    for i in range(side):
        for j in range(i == 0, side):
            near = [cell for cell in ((i - 1, j), (i, j - 1)) if min(cell) >= 0]
            variables[f"c{i}_{j}"] = coin(f"0.01 + 0.98 * ({' + '.join(f'c{a}_{b}' for a, b in near)}) / {len(near)}")
            means[i, j] = 0.01 + 0.98 * sum(means[cell] for cell in near) / len(near)
    finding = solve(problem_of(variables), "P(c0_0=yes | c25_25=yes)")

    assert finding.guarantee.method == "sampling"
    assert finding.value == approx(means[25, 25], abs=1.5 * finding.guarantee.error)  # By symmetry.
    assert finding.guarantee.error < 0.01
    assert f"{finding.guarantee.draws:,} weighted cases" in finding.notes[-1]


COINS = {f"x{at}": coin(0.5) for at in range(40)}
SUM = " + ".join(COINS)
EACH = {f"u{at}": {"kind": "utility", "value": f"d * x{at}"} for at in range(40)}
HUGE = {
    "a wide formula": {"d": {"kind": "decision", "options": [0, 1]}, "u": {"kind": "utility", "value": f"d * ({SUM})"}},
    "a decision that sees too much": {"d": {"kind": "decision", "options": [0, 1], "sees": list(COINS)}, **EACH},
    "too many variables": {f"y{at}": coin(0.5) for at in range(10_000)},
}


@pytest.mark.parametrize("variables", HUGE.values(), ids=HUGE)
def test_a_huge_model_is_refused_before_memory_is_spent(variables):
    problem = problem_of({**COINS, **variables})
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            solve(problem)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_outcomes_too_many_to_list_are_sampled_while_the_value_stays_exact():
    finding = solve(problem_of({**COINS, "d": {"kind": "decision", "options": [0, 1]}, **EACH}), explain=True)
    assert (finding.value, finding.guarantee.method) == (approx(20), "exact")
    assert (finding.tables[0].columns[-1].label, finding.tables[0].rows[0][-1]) == ("1-in-100 worst", 13)


def test_a_number_with_many_exact_values_is_seen_exactly():
    problem = written(f"""x: {{kind: chance, states: {list(range(100))}, table: {dict.fromkeys(range(100), 0.01)}}}
        shown: {{kind: quantity, value: 2 * x}}
        d: {{kind: decision, options: [0, 1], sees: shown}}
        u: {{kind: utility, value: d == x - 2 * floor(x / 2)}}""")
    finding = solve(problem)
    assert (finding.value, finding.guarantee.method) == (approx(1), "exact")

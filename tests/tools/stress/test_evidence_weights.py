"""What was observed changes how likely each value of an uncertain input is."""

import pytest

from causal_tools import parse_query, solve
from causal_tools.files.problem_yaml import parse_problem
from causal_tools.language.distributions import Draws
from causal_tools.stress.sensitivity import Budget, stress_test

COIN = """
inputs: {bias: {low: 0, high: 1}}
model:
  variables:
    first: {kind: chance, table: {heads: bias, tails: rest}}
    second: {kind: chance, table: {heads: bias, tails: rest}}
    call: {kind: decision, options: [heads, tails]}
    prize: {kind: utility, value: call == second}
"""


def test_the_chance_of_being_best_is_updated_by_what_is_given():
    """After one head the bias has density 2b: it is above a half with chance 3/4, and the regret is 1/12."""
    problem, query = parse_problem(COIN), parse_query("best(first=heads)")
    answer = solve(problem, query)
    chance, regret = stress_test(problem, query, answer, Budget(steps=1), Draws()).ranges.figures

    assert (answer.choice, answer.value) == ("heads", pytest.approx(2 / 3, abs=1e-3))
    assert (chance.value, regret.value) == pytest.approx((3 / 4, 1 / 12), abs=2e-3)

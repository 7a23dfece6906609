"""What is asked for, and what is refused, when experiments and observations are combined."""

import pytest

from causal_tools import Contradiction, solve
from causal_tools.files.problem_yaml import parse_problem

OBSERVED = '"P(x=yes)": 0.4, "P(y=yes | x=yes)": 0.5, "P(y=yes | x=no)": 0.1'


def necessity(facts, arrows="[x -> y, x <-> y]", assumptions="[]"):
    problem = parse_problem(f"model: {{arrows: {arrows}, assumptions: {assumptions}, facts: {{{facts}}}}}")
    return solve(problem, "necessity(x=yes -> y=yes)")


def test_the_treated_arm_is_not_asked_for_where_the_treated_were_observed():
    # Tian and Pearl: (P(y) - P(y | do(no))) / P(yes, y) from below, and that exactly under monotonicity.
    facts = f'{OBSERVED}, "P(y=yes | do(x=no))": 0.2'

    assert necessity(facts).bounds == pytest.approx((0.3, 1))
    assert necessity(facts, assumptions="[monotone(x -> y)]").value == pytest.approx(0.3)


def test_rates_that_refute_a_stated_direction_are_a_contradiction():
    with pytest.raises(Contradiction, match="refute the assumption that x being yes never prevents"):
        necessity('"P(y=yes | x=yes)": 0.25, "P(y=yes | x=no)": 0.4', "[x -> y]", "[monotone(x -> y)]")

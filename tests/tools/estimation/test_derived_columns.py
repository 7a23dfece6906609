"""Arrows that name computed columns, or that list confounders and say no more."""

import numpy as np
import polars as pl
import pytest

from causal_tools import solve
from causal_tools.files.problem_yaml import parse_problem


@pytest.fixture(scope="module")
def table():
    """A year of school adds 0.1 to the log of hourly pay. Age and tenure go together."""
    rng, size = np.random.default_rng(0), 3000
    age = rng.normal(size=size)
    tenure, hours = age + rng.normal(size=size), rng.uniform(20, 50, size)
    school = age + tenure + rng.normal(size=size)
    pay = hours * np.exp(0.1 * school + 0.3 * age + 0.2 * tenure + rng.normal(size=size) / 10)
    return pl.DataFrame({"age": age, "tenure": tenure, "school": school, "hours": hours, "pay": pay})


def model(assumptions):
    return parse_problem(
        f"""
        model:
          variables:
            rate: {{kind: quantity, value: ln(pay / hours)}}
          arrows: ["age, tenure -> school, rate", school -> rate]
          assumptions: {assumptions}
        """
    )


def test_a_computed_outcome_is_not_adjusted_for_its_own_ingredients(table):
    finding = solve(model("[]"), "effect(school -> rate, method=regression)", table)

    assert finding.value == pytest.approx(0.1, abs=0.01)
    assert "pay" not in finding.facts.causal_model.partition(". ")[0]


def test_listed_confounders_may_be_related_unless_the_arrows_are_said_to_be_complete(table):
    def mentions_a_missing_link(assumptions):
        headline = solve(model(assumptions), "effect(school -> rate, method=regression)", table).headline
        return any("age" in line and "leave out" in line for line in headline)

    assert mentions_a_missing_link("[complete]")
    assert not mentions_a_missing_link("[{says: complete, source: assumed}]")

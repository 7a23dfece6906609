from itertools import product

import numpy as np
import pytest

from advisor_evals.coverage.designs import column
from causal_tools.data.columns import Column
from causal_tools.estimation.designs.front_door import front_door
from causal_tools.estimation.results import CannotEstimate

HIDDEN, PUSH, OWN, OTHER, NOISE = np.random.default_rng(0).normal(size=(5, 20_000))
CAUSE = HIDDEN + PUSH > 0.8


def test_a_discrete_mediator_gives_pearls_formula():
    level = np.digitize(CAUSE + OWN, [0, 1])
    y = level**2 * (1 + HIDDEN) + NOISE
    formula = sum(
        ((level[CAUSE] == m).mean() - (level[~CAUSE] == m).mean())
        * y[(level == m) & (x == CAUSE)].mean()
        * (x == CAUSE).mean()
        for m, x in product(range(3), range(2))
    )
    mediator = Column("m", "category", level.astype(float), ("a", "b", "c"))
    assert front_door(column("x", CAUSE), column("y", y), [mediator]).value == pytest.approx(formula)


def test_two_mediators_with_a_curve_and_a_hidden_modifier_match_the_intervention():
    def world(x):
        first, second = x + OWN, x + OWN / 2 + OTHER > 0
        return first, second, first * (1 + HIDDEN) + first**2 / 2 + 2 * second + 3 * HIDDEN + NOISE

    first, second, y = world(CAUSE)
    effect = front_door(column("x", CAUSE), column("y", y), [column("a", first), column("b", second)])
    assert effect.interval[0] < (world(1)[2] - world(0)[2]).mean() < effect.interval[1] < effect.interval[0] + 0.4


def test_a_mediator_that_the_cause_determines_is_refused():
    with pytest.raises(CannotEstimate, match="determines m"):
        front_door(column("x", CAUSE), column("y", NOISE), [column("m", 3 * CAUSE + 1)])


def test_a_mediator_that_only_the_treated_have_is_flagged():
    effect = front_door(column("x", CAUSE), column("y", NOISE), [column("m", CAUSE * OWN)])
    assert "does not vary at every x" in effect.warnings[0]

from contextlib import suppress

import numpy as np
import pytest

from advisor_evals.coverage.designs import DESIGNS
from causal_tools.estimation.results import CannotEstimate


@pytest.mark.parametrize("name", DESIGNS)
def test_intervals_usually_hold_the_truth(name):
    held = 0
    for seed in range(10):
        with suppress(CannotEstimate):
            effect, truth = DESIGNS[name](np.random.default_rng(seed))
            held += effect.interval is None or effect.interval[0] <= truth <= effect.interval[1]
    assert held >= 7

"""Each variable's usual state, so that an explanation of many variables can name only what is out of the ordinary."""

from collections.abc import Sequence

import numpy as np

from causal_tools.explanations.observation import TIE, Observation
from causal_tools.factors.algebra import Factor, combine, contract
from causal_tools.factors.conditioning import conditioned
from causal_tools.factors.elimination import scope_without
from causal_tools.factors.maximising import MAX_STEPS
from causal_tools.factors.work import within
from causal_tools.language.distributions import Array


def usual_states(seen: Observation) -> dict[int, int]:
    """The likeliest state of each target before anything is observed. A target whose states tie has none."""
    marginals = within(MAX_STEPS, lambda: _every_marginal(seen.before())) or {}
    tops = {at: np.flatnonzero(chances >= chances.max() - TIE) for at, chances in marginals.items()}
    return {at: int(tops[at][0]) for at in seen.targets if len(tops.get(at, ())) == 1}


def _every_marginal(factors: Sequence[Factor]) -> dict[int, Array]:
    """One pass back through the buckets, where a query for each variable would take quadratic time."""
    tables = conditioned(factors)[0]
    turn = {variable: at for at, variable in enumerate(tables)}
    joints: dict[int, Factor] = {}
    for variable, table in reversed(tables.items()):
        joints[variable] = table
        if later := scope_without([table], variable):
            holder = joints[min(later, key=turn.__getitem__)]
            joints[variable] = combine(np.multiply, table, contract([holder], later))
    return {variable: contract([joint], (variable,)).table for variable, joint in joints.items()}

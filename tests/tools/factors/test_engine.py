from itertools import product
from math import prod

import numpy as np
import pytest

from causal_tools.factors import elimination
from causal_tools.factors.algebra import BATCH, Factor
from causal_tools.factors.conditioning import conditioned
from causal_tools.factors.elimination import marginal
from causal_tools.factors.ordering import ranks_of
from tests.tools.models import seeds

SIZES = {0: 2, 1: 3, 2: 1, 3: 2, 4: 4, BATCH: 3}


def random_factors(rng, count):
    scopes = [tuple(sorted(rng.choice(list(SIZES), rng.integers(4), replace=False).tolist())) for _ in range(count)]
    return [Factor(scope, rng.uniform(0.5, 1.5, [SIZES[v] for v in scope])) for scope in [*scopes, *zip(SIZES)]]


def summed(factors, keep):
    total = np.zeros([SIZES[variable] for variable in keep])
    for states in product(*map(range, SIZES.values())):
        world = dict(zip(SIZES, states, strict=True))
        total[tuple(world[v] for v in keep)] += prod(table[tuple(world[v] for v in scope)] for scope, table in factors)
    return total


@pytest.mark.parametrize("count", [3, 8, 150])
@pytest.mark.parametrize("seed", seeds(5))
def test_a_marginal_equals_the_sum_over_every_state(seed, count):
    factors = random_factors(np.random.default_rng(seed), count)
    found = marginal(factors, (1, 4))
    assert found.scope == (1, 4, BATCH)
    assert found.table == pytest.approx(summed(factors, found.scope), rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", seeds(10))
def test_conditioning_keeps_the_distribution_at_any_scale(seed):
    factors = random_factors(np.random.default_rng(seed), 8)
    tiny = [Factor(scope, table * 1e-200) for scope, table in factors]
    tables, is_possible = conditioned([*tiny, Factor((0, BATCH), np.array([[1.0, 1, 0], [1, 1, 0]]))])
    joint = summed(factors, (1, 4, BATCH))[..., :2]

    assert is_possible.tolist() == [True, True, False]
    assert marginal(list(tables.values()), (1, 4)).table[..., :2] == pytest.approx(joint / joint.sum(axis=(0, 1)))


@pytest.mark.parametrize("seed", seeds(3))
def test_large_tables_equal_a_plain_contraction(seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.random((30, 31, 32)), rng.random((31, 32, 33)), rng.random((30, 33))
    found = marginal([Factor((0, 1, 2), a), Factor((1, 2, 3), b), Factor((0, 3), c)], (0,))
    assert found.table == pytest.approx((np.tensordot(a, b) * c).sum(axis=1))


@pytest.mark.parametrize(("tiny", "cheap"), [(0, 0), (0, 12), (12, 24), (256, 4096)])
@pytest.mark.parametrize("seed", seeds(10))
def test_any_suggested_order_gives_the_same_marginal(monkeypatch, seed, tiny, cheap):
    for name, value in {"_TINY": tiny, "_CHEAP": cheap, "_NOT_WORTH_ORDERING": 0}.items():
        monkeypatch.setattr(elimination, name, value)
    rng = np.random.default_rng(seed)
    factors = random_factors(rng, 5)
    partial = {variable: at for at, variable in enumerate(rng.permutation(5)[:4].tolist())}
    for ranks in (partial, ranks_of(factors)):
        found = marginal(factors, (1,), ranks)
        assert found.scope == (1, BATCH)
        assert found.table == pytest.approx(summed(factors, found.scope), rel=1e-9, abs=0)

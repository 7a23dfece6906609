"""Bounds that are called sharp, against closed forms and a plain linear program."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from causal_tools import solve
from tests.tools.causal.scm import counts, fact, graph_of, random_scm
from tests.tools.causal.test_random_models import problem_of
from tests.tools.models import seeds

BOW = {"v0": 2, "v1": 2}, {"v0": [], "v1": ["v0"]}, [("v0", "v1")]


def positive(seed, shape):
    rng = np.random.default_rng(seed)
    while not (scm := random_scm(rng, shape=shape)).joint().all():
        pass
    return scm


def asked(scm, query, trials=()):
    facts = counts(scm, 1e6 * scm.joint()) | {fact({"v1": 0}, {}, s): scm.chance({"v1": 0}, {}, s) for s in trials}
    return solve(problem_of(graph_of(scm, facts=facts)), query)


@pytest.mark.parametrize("seed", seeds(4))
def test_manski_and_tian_pearl(seed):
    scm = positive(seed, BOW)
    (both, only_x), (only_y, neither) = scm.joint()
    treated, control = (scm.chance({"v1": 0}, {}, arm) for arm in scm.cases(["v0"]))
    seen = both + only_y
    low = max(0, treated - control, seen - control, treated - seen)
    high = min(treated, 1 - control, both + neither, treated - control + only_x + only_y)
    necessity = max(0, (seen - control) / both), min(1, (1 - control - neither) / both)

    for finding, ends in [
        (asked(scm, "effect(v0 -> v1)"), (-only_x - only_y, both + neither)),
        (asked(scm, "benefit(v0 -> v1)", scm.cases(["v0"])), (low, high)),
        (asked(scm, "necessity(v0 -> v1)", scm.cases(["v0"])), necessity),
    ]:
        assert finding.guarantee.is_sharp
        assert finding.bounds == approx(ends, abs=1e-7)


@pytest.mark.parametrize("seed", seeds(6))
def test_an_instrument_gives_the_bounds_of_balke_and_pearl(seed):
    sizes = {"v0": 2 + seed % 2, "v1": 2, "v2": 2 + (seed % 3 == 0)}
    scm = positive(seed, (sizes, {"v0": [], "v1": ["v0"], "v2": ["v1"]}, [("v1", "v2")]))
    types = list(product(product(range(2), repeat=sizes["v0"]), product(range(sizes["v2"]), repeat=2)))
    cells = list(product(*map(range, sizes.values())))
    rows = [[takes[z] == x and gets[x] == y for takes, gets in types] for z, x, y in cells]
    seen = [scm.chance({"v1": x, "v2": y}, {"v0": z}) for z, x, y in cells]
    effect = np.array([int(gets[0] == 0) - int(gets[1] == 0) for _, gets in types])

    finding = asked(scm, "effect(v1 -> v2=a)")

    assert finding.guarantee.is_sharp
    assert finding.bounds == approx([s * linprog(s * effect, A_eq=rows, b_eq=seen).fun for s in (1, -1)], abs=1e-7)


def test_a_chain_of_hidden_causes_gives_only_outer_bounds():
    shape = dict.fromkeys(["v0", "v1", "v2"], 2), {"v0": [], "v1": ["v0"], "v2": ["v1"]}, [("v0", "v1"), ("v1", "v2")]

    assert asked(positive(0, shape), "effect(v1 -> v2)").guarantee.is_sharp is False


def test_counts_of_one_group_narrow_the_bounds_without_a_total():
    facts = {"count(v0=a, v1=a)": 90, "count(v0=a)": 100, "count(v0=b, v1=a)": 50}
    finding = solve(problem_of(graph_of(positive(0, BOW), facts=facts)), "P(v1[v0=a]=b | v1=a or v0=a)")

    assert finding.bounds == approx((10 / 150, 60 / 150))


def test_bounds_too_large_for_types_still_use_each_stratum():
    names = [f"v{at}" for at in range(5)]
    scm = positive(0, (dict.fromkeys(names, 2), {name: names[:at] for at, name in enumerate(names)}, []))
    strata = scm.cases(names[:3])
    treated, control = (np.array([scm.chance({"v4": 0}, {**s, "v3": x}) for s in strata]) for x in (0, 1))
    ends = np.maximum(0, treated - control), np.minimum(treated, 1 - control)

    assert asked(scm, "benefit(v3 -> v4)").bounds == approx(np.array(ends) @ [scm.chance(s) for s in strata])

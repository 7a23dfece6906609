from random import Random

import pytest
from pytest import approx

from causal_tools import Contradiction, solve
from tests.tools import oracle
from tests.tools.models import as_problem, conditions, random_network, seeds


@pytest.mark.parametrize("seed", seeds(40))
def test_chances_equal_enumeration(seed):
    model, rng = random_network(seed), Random(seed)
    problem = as_problem(model)
    for _ in range(5):
        observed = {node.name: rng.choice(node.every_state) for node in rng.sample(model.nodes, rng.randint(0, 3))}
        free = [node for node in model.nodes if not node.gate]
        forced = {node.name: rng.choice(node.states) for node in rng.sample(free, rng.randint(0, 2))}
        given = f" | {conditions(observed, forced)}" * bool(observed or forced)
        x, y = rng.sample(model.nodes, 2)
        if not oracle.worlds(model, observed, forced):
            with pytest.raises(Contradiction, match="no chance"):
                solve(problem, f"P({x.name}{given})")
            continue

        def chance(holds, observed=observed, forced=forced):
            return approx(oracle.chance(model, holds, observed, forced), abs=1e-12)

        a, b = x.name, y.name
        for score in solve(problem, f"P({a}{given})", explain=True).scores:
            assert score.value == chance(lambda w, a=a, state=score.label: w[a] == state)
        both = chance(lambda w, a=a, b=b: w[a] == "a" and w[b] == "b")
        assert solve(problem, f"P({a}=a, {b}=b{given})").value == both
        either = chance(lambda w, a=a, b=b: w[a] != "a" or w[a] == w[b])
        assert solve(problem, f"P({a} != a or {a} == {b}{given})").value == either
        average = chance(lambda w, a=a, b=b: 3 * (w[a] == "a") - 7 * (w[b] == "b"))
        assert solve(problem, f"expected(3 * ({a} == a) - 7 * ({b} == b){given})").value == average


@pytest.mark.parametrize("seed", seeds(15))
def test_conditioning_on_a_compound_event_equals_enumeration(seed):
    model = random_network(seed)

    def known(world):
        return world["x5"] == "a" or world["x6"] != "b"

    mass = oracle.chance(model, known)
    query = "P(x0=a | x5 == a or x6 != b)"
    if mass == 0:
        with pytest.raises(Contradiction):
            solve(as_problem(model), query)
    else:
        joint = oracle.chance(model, lambda world: known(world) and world["x0"] == "a")
        assert solve(as_problem(model), query).value == approx(joint / mass)

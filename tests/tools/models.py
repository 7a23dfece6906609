"""Seeded random models for the oracle, and the same models as problems."""

import os
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

from causal_tools import Problem, check, parse_query, solve
from causal_tools.files.problem_yaml import parse_problem
from causal_tools.language.distributions import Draws
from causal_tools.stress.sensitivity import Budget, stress_test
from tests.tools.oracle import Model, Node, policy_count

EXAMPLES = Path(__file__).parents[2] / "examples"
RISKS = [("neutral", None), ("exponential", 40), ("root", 400), ("cvar", 0.3)]
_MOST_POLICIES = 600


def seeds(count):
    """ADVISOR_TEST_SEEDS multiplies every random test's seeds, for a wider hunt."""
    return range(count * int(os.environ.get("ADVISOR_TEST_SEEDS", "1")))


def written(variables, inputs="{}", **model):
    """A checked problem from the YAML of its parts."""
    lines = [f"inputs: {inputs}", "model:", *(f"  {key}: {value}" for key, value in model.items()), "  variables:"]
    return check(parse_problem("\n".join([*lines, *(f"    {line.strip()}" for line in variables.splitlines())])))


def stressed(problem, query="best"):
    return stress_test(problem, parse_query(query), solve(problem, query), Budget(steps=100), Draws())


def _some(rng, nodes, most):
    return rng.sample(nodes, rng.randint(0, min(most, len(nodes))))


def _cases(parents):
    return list(product(*(parent.every_state for parent in parents)))


def _test(rng, nodes):
    node = rng.choice(nodes)
    return node.name, rng.choice(node.states)


def _chance(rng, name, earlier, gated):
    states, parents, table = ("a", "b", "c")[: rng.choice([2, 2, 3])], _some(rng, earlier, 3), {}
    for case in _cases(parents):
        weights = [rng.random() * (rng.random() > 0.15) for _ in states]
        weights[rng.randrange(len(states))] += 0.05
        table[case] = tuple(weight / sum(weights) for weight in weights)
    gate = _test(rng, earlier) if earlier and rng.random() < gated else None
    return Node(name, "chance", states, tuple(parent.name for parent in parents), table, gate)


def _decision(rng, name, earlier, gated, forgets):
    options = ("go", "stop", "wait")[: rng.choice([2, 2, 3])]
    gate = _test(rng, earlier) if earlier and rng.random() < gated else None
    limits = {rng.choice(options): _test(rng, earlier)} if earlier and rng.random() < gated else {}
    sees = tuple(node.name for node in _some(rng, earlier, 2))
    return Node(name, "decision", options, sees, gate=gate, limits=limits, forgets=rng.random() < forgets)


def random_network(seed, size=7):
    rng, nodes = Random(seed), []
    for at in range(size):
        nodes.append(_chance(rng, f"x{at}", nodes, gated=0.1))
    return Model(tuple(nodes))


def random_diagram(seed, risk=RISKS[0], gated=0.25, forgets=0.0):
    rng = Random(seed)
    while True:
        kinds = ["decision"] * rng.choice([2, 3] if forgets else [1, 2, 2, 3]) + ["chance"] * rng.randint(2, 4)
        rng.shuffle(kinds)
        nodes = []
        for at, kind in enumerate(kinds):
            is_chance = kind == "chance"
            nodes.append(
                _chance(rng, f"x{at}", nodes, gated) if is_chance else _decision(rng, f"d{at}", nodes, gated, forgets)
            )
        payoffs = []
        for at in range(rng.randint(1, 3)):
            parents = rng.sample(nodes, rng.randint(2, 3))
            table = {case: round(rng.uniform(-50, 50), 3) for case in _cases(parents)}
            payoffs.append(Node(f"u{at}", "utility", parents=tuple(parent.name for parent in parents), table=table))
        model = Model((*nodes, *payoffs), risk)
        if 1 < policy_count(model) <= _MOST_POLICIES:
            return model


def as_costs(model):
    return replace(model, nodes=tuple(replace(node, weight=-1) for node in model.nodes))


def _variable(node, number):
    def holds(test):
        return test and {test[0]: test[1]}

    rows = [(dict(zip(node.parents, case, strict=True)), entry) for case, entry in node.table.items()]
    if node.kind == "utility":
        return {"kind": "utility", "value": [{"when": when, "value": number(node, when, v)} for when, v in rows]}
    if node.kind == "chance":
        table = [
            {"when": when, "chances": {**dict(zip(node.states, chances, strict=True)), node.states[-1]: "rest"}}
            for when, chances in rows
        ]
        for row in table:
            row["chances"]["a"] = number(node, row["when"], row["chances"]["a"])
        return {"kind": "chance", "states": node.states, "only_if": holds(node.gate), "table": table}
    options = [{"name": option, "only_if": holds(node.limits.get(option))} for option in node.states]
    common = {"sees": node.parents, "only_if": holds(node.gate), "forgets": node.forgets}
    return {"kind": "decision", "options": options, **common}


def as_data(model, number=lambda node, when, value: value):
    """`number` may put a formula in the place of a payoff, or of the first chance in a row."""
    is_cost = all(node.weight == -1 for node in model.nodes)
    kind, parameter = model.risk
    risks = {
        "neutral": None,
        "exponential": {"kind": "exponential", "tolerance": parameter},
        "root": {"kind": "utility", "formula": f"sqrt({parameter} {'-' if is_cost else '+'} x)"},
        "cvar": {"kind": "cvar", "tail": parameter},
    }
    network = {
        "variables": {node.name: _variable(node, number) for node in model.nodes},
        "objectives": {"goal": "minimise" if is_cost else "maximise"},
        "risk": risks[kind],
    }
    return {"model": network}


def as_problem(model):
    return check(Problem.model_validate(as_data(model)))


def conditions(observed, forced):
    terms = [f"{name}='{state}'" for name, state in observed.items()]
    return ", ".join(terms + [f"do({name}='{state}')" for name, state in forced.items()])

import re
from dataclasses import replace
from random import Random

import pytest
from pytest import approx

from causal_tools import Contradiction, Problem, ProblemError, check, solve
from causal_tools.factors import limited_memory
from tests.tools import oracle
from tests.tools.models import RISKS, as_costs, as_data, as_problem, conditions, random_diagram, seeds

each_risk = pytest.mark.parametrize("risk", RISKS, ids=lambda risk: risk[0])


def close(value):
    return approx(value, abs=1e-7)


def first_open(model, observed=None, forced=None):
    """The first decision that is not fixed and can arise."""
    found = oracle.worlds(model, observed, forced)
    left = [
        d.name for d in model.of_kind("decision") if d.name not in (forced or {}) or d.limits.keys() & {forced[d.name]}
    ]
    return next((name for name in left if any(world[name] != oracle.ABSENT for world, _ in found)), None)


def unaffected(model):
    return [x for x in model.of_kind("chance") if not any(name[0] == "d" for name in model.ancestors(x.name))]


@each_risk
@pytest.mark.parametrize("seed", seeds(12))
def test_the_best_plan_and_each_option_equal_policy_enumeration(seed, risk):
    model, sign = random_diagram(seed, risk), 1 if seed % 2 else -1
    model = model if sign > 0 else as_costs(model)
    finding = solve(as_problem(model), "best", explain=True)

    assert sign * finding.value == close(oracle.best(model))
    assert (finding.guarantee.method, finding.guarantee.gap) == ("exact", 0)
    for score in finding.scores:
        worth = oracle.best(model, forced={first_open(model): score.label.split()[0]})
        assert sign * score.value == close(worth)
        if score.label in (finding.choice, *finding.ties):
            assert score.value == close(finding.value)


@each_risk
@pytest.mark.parametrize("seed", seeds(12))
def test_best_given_evidence_and_fixed_decisions(seed, risk):
    model, rng = random_diagram(seed + 1000, risk), Random(seed)
    decisions = model.of_kind("decision")
    settable = [x for x in model.of_kind("chance") if not x.gate]
    plain = [d for d in decisions if not d.limits and not d.gate and len(decisions) > 1]
    forced = {
        n.name: rng.choice(n.states) for nodes in (settable, plain) for n in rng.sample(nodes, len(nodes) and seed % 2)
    }
    undecided = {d.name for d in decisions} - forced.keys()
    settled = [x for x in model.of_kind("chance") if not model.ancestors(x.name) & undecided]
    observed = {x.name: rng.choice(x.every_state) for x in rng.sample(settled, min(len(settled), 1 + seed % 3))}
    query = f"best({conditions(observed, forced)})"

    if not oracle.worlds(model, observed, forced):
        with pytest.raises(Contradiction, match="no chance"):
            solve(as_problem(model), query)
    elif first_open(model, observed, forced) is None:
        with pytest.raises(ProblemError, match="no decision is left"):
            solve(as_problem(model), query)
    else:
        assert solve(as_problem(model), query, explain=True).value == close(oracle.best(model, observed, forced))


@pytest.mark.parametrize("seed", seeds(12))
def test_several_objectives_are_weighted_and_signed(seed):
    model, rng = random_diagram(seed + 2000), Random(seed)
    model = replace(model, nodes=(*model.nodes, replace(model.nodes[-1], name="extra")))
    data, objectives = as_data(model), []
    for payoff in model.of_kind("utility"):
        weight = rng.choice([-1, 1]) * round(rng.uniform(0.1, 3), 2)
        model = model.changed(payoff.name, weight=weight)
        goal = "maximise" if weight > 0 else "minimise"
        objectives.append({"name": f"aim_{payoff.name}", "goal": goal, "weight": abs(weight)})
        data["model"]["variables"][payoff.name]["objective"] = f"aim_{payoff.name}"
    data["model"]["objectives"] = objectives
    finding = solve(check(Problem.model_validate(data)), "best", explain=True)

    assert finding.value * (1 if objectives[0]["goal"] == "maximise" else -1) == close(oracle.best(model))
    table = next(table for table in finding.tables if "each objective" in table.title)
    for label, *totals, _ in table.rows:
        score = sum(payoff.weight * total for payoff, total in zip(model.of_kind("utility"), totals, strict=True))
        assert score == close(oracle.best(model, forced={first_open(model): label.split()[0].lower()}))


@each_risk
@pytest.mark.parametrize("is_starved", [False, True])
@pytest.mark.parametrize("seed", seeds(8))
def test_a_forgetful_plan_is_within_the_gap_that_it_claims(seed, is_starved, risk, monkeypatch):
    if is_starved:
        monkeypatch.setattr(limited_memory, "MAX_ENUMERATED", 0)
        monkeypatch.setattr(limited_memory, "RESTARTS", 1)
    model = random_diagram(seed + 3000, risk, forgets=0.8)
    finding, optimum = solve(as_problem(model), "best", explain=True), oracle.best(model)

    assert any(finding.value == close(oracle.worth(model, lottery)) for lottery in oracle.lotteries(model)) or (
        risk[0] == "cvar" and finding.guarantee.gap > 0 and finding.value < optimum
    )
    assert optimum - finding.value <= finding.guarantee.gap + 1e-7
    assert (finding.guarantee.method == "exact") == (finding.guarantee.gap == 0)


def takes(rows, world, decision):
    """The options that the plan's table, read as words, gives for this world."""
    for name, when, action in rows:
        tests = [] if when == "in every case" else [test.split(" is ") for test in when.split(" and ")]
        if name.lower() == decision and all(world[x] in re.split(", | or ", states) for x, states in tests):
            return re.split(", | or ", action.removesuffix(" (a tie)"))
    return [oracle.ABSENT]


@each_risk
@pytest.mark.parametrize("forgets", [0, 0.8])
@pytest.mark.parametrize("seed", seeds(8))
def test_following_the_rules_in_words_gives_the_stated_outcomes(seed, forgets, risk):
    model = random_diagram(seed + 4000, risk, forgets=forgets)
    finding = solve(as_problem(model), "best", explain=True)
    plan = next((table.rows for table in finding.tables if table.title == "The plan"), None)
    plan = plan or [(first_open(model), "in every case", finding.choice)]

    def is_followed(world):
        return all(world[d] == takes(plan, world, d)[0] for d in model.knowledge)

    lottery = [(oracle.gain(model, world), weight) for world, weight in oracle.worlds(model) if is_followed(world)]
    assert sum(weight for _, weight in lottery) == approx(1)
    if finding.guarantee.gap == 0:
        assert oracle.worth(model, lottery) == close(finding.value)
    options = finding.tables[0]
    row = dict(zip((column.label for column in options.columns), options.rows[0], strict=True))
    assert row["Expected"] == close(sum(payoff * weight for payoff, weight in lottery))
    assert row["Worst case"] == close(min(lottery)[0])
    assert row.get("Chance of a loss", 0) == close(sum(weight for payoff, weight in lottery if payoff < -1e-9))
    for series in finding.charts[0].series:
        assert sum(series.chances) == approx(1)


@each_risk
@pytest.mark.parametrize("seed", seeds(8))
def test_the_value_of_information_is_the_fee_that_cancels_it(seed, risk):
    def candidates():
        for attempt in range(1000):
            model = random_diagram(seed * 1000 + attempt, risk, gated=0.1)
            conditioning = {name for d in model.of_kind("decision") for name in replace(d, parents=()).causes}
            seen = set().union(*model.knowledge.values())
            for x in unaffected(model):
                informed = {d: known | ({x.name} - seen) for d, known in model.knowledge.items()}
                is_plain = x.name not in conditioning and seen <= {
                    *model.knowledge,
                    *(y.name for y in unaffected(model)),
                }
                if is_plain and oracle.policy_count(model, informed) <= 1000:
                    yield model, x.name, informed

    model, name, informed = next(candidates())
    blind = oracle.best(model, knows={d: known - {name} for d, known in model.knowledge.items()})
    fee = oracle.price(model, oracle.lotteries(model, knows=informed), blind)

    assert solve(as_problem(model), f"value_of({name})", explain=True).value == close(fee)


@each_risk
@pytest.mark.parametrize("seed", seeds(6))
def test_the_value_of_control_is_the_fee_that_cancels_it(seed, risk):
    model = random_diagram(seed + 5000, risk, gated=0.1)
    x = Random(seed).choice(model.of_kind("chance"))
    controlled = [lottery for s in x.states for lottery in oracle.lotteries(model, forced={x.name: s})]
    fee = oracle.price(model, controlled, oracle.best(model))

    assert solve(as_problem(model), f"control_of({x.name})", explain=True).value == close(fee)


@each_risk
@pytest.mark.parametrize("seed", seeds(5))
def test_the_expected_payoff_follows_the_best_plan(seed, risk):
    problem = as_problem(random_diagram(seed + 6000, risk))
    finding = solve(problem, "best", explain=True)
    if not finding.ties:
        assert solve(problem, "expected(payoff)").value == close(finding.figures[0].value)
    assert finding.figures[0].value >= finding.value - 1e-7  # None of these attitudes seeks risk.


@pytest.mark.parametrize("risk", [RISKS[0], RISKS[1], RISKS[3]], ids=lambda risk: risk[0])
@pytest.mark.parametrize("scale", [1e-9, 1e9])
@pytest.mark.parametrize("seed", seeds(3))
def test_names_order_and_units_change_nothing(seed, scale, risk):
    model, rng = random_diagram(seed + 7000, risk), Random(seed)
    before = solve(as_problem(model), "best")
    scaled = replace(model, risk=("exponential", risk[1] * scale)) if risk[0] == "exponential" else model
    data = as_data(scaled, lambda node, _, value: value * scale if node.kind == "utility" else value)
    variables = data["model"]["variables"]
    others = [name for name in variables if name[0] != "d"]
    rng.shuffle(others)
    data["model"]["variables"] = {name: variables[name] for name in [*others, *model.knowledge]}
    for name in others:
        rng.shuffle(variables[name].get("table") or variables[name]["value"])
    renamed = re.sub(r"\bx(\d)", lambda found: f"é{9 - int(found[1])}", Problem.model_validate(data).model_dump_json())
    after = solve(check(Problem.model_validate_json(renamed)), "best")

    assert after.value == approx(before.value * scale, rel=1e-9)
    assert [score.value for score in after.scores] == approx([score.value * scale for score in before.scores], rel=1e-9)
    assert after.ties == before.ties

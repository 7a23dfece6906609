"""Published cases and known faults, each through the whole advisor."""

import csv
from itertools import product
from time import perf_counter

import pytest
from pytest import approx

from causal_advisor import Advisor
from causal_advisor.advice.model import Advice
from causal_tools import Contradiction, Problem, ProblemError, TooLarge, check, load, solve
from causal_tools.files.problem_yaml import parse_problem, problem_as_yaml
from tests.tools.causal.scm import counts, graph_of
from tests.tools.causal.test_sharp_bounds import positive
from tests.tools.models import EXAMPLES

YES_NO = {"kind": "chance"}
RATES = {"P(x=yes)": 0.4, "P(y=yes | x=yes)": 0.7, "P(y=yes | x=no)": 0.2}
PARTS_ABOVE_THE_WHOLE = {"P(y=yes | x=yes)": 0.2, "P(y=yes | x=yes, z=yes)": 0.9, "P(y=yes | x=yes, z=no)": 0.8}


def model(arrows=(), facts=(), inputs=(), variables=(), **more):
    names = [name for arrow in arrows for name in arrow.split() if name.isidentifier()]
    variables = {**dict.fromkeys(names, YES_NO), **dict(variables)}
    network = {"variables": variables, "arrows": arrows, "facts": facts, **more}
    return Problem.model_validate({"inputs": inputs, "model": network})


def coin(p):
    return {"kind": "chance", "table": {"yes": p, "no": "rest"}}


def rule(condition):
    return {"kind": "chance", "holds_if": condition}


def quantity(value=None):
    return {"kind": "quantity", "value": value}


def advised(problem, query=None):
    """The advice, once it has been shown to survive JSON, replay and YAML."""
    advice = Advisor().solve(problem, query)
    again = Advisor().replay(Advice.model_validate_json(advice.model_dump_json()))
    assert (again.answer, again.headline) == (advice.answer, advice.headline)
    rewritten = solve(check(parse_problem(problem_as_yaml(advice.problem))))
    assert (rewritten.value, rewritten.bounds) == (approx(advice.findings[0].value), approx(advice.findings[0].bounds))
    assert not any(line.startswith("Not checked") for line in advice.would_change)
    return advice


def said(advice):
    return " ".join(advice.headline)


def test_eye_treatment():
    eye = load(EXAMPLES / "eye-treatment.yaml")
    rows = [{"when": "treated == yes", "chances": coin(0.01)["table"]}, {"chances": coin(0.99)["table"]}]
    tables = model(variables={"treated": coin(0.5), "blind": {"kind": "chance", "table": rows}})

    assert advised(eye).answer.value == 0
    assert solve(eye, "P(blind=yes)").value == approx(0.5)
    assert solve(eye, "P(blind=yes | do(treated=yes))").value == approx(0.01)
    assert advised(eye, f"would{eye.questions[0][1:]}").headline == ("No: blind would not be yes if treated were no.",)
    assert advised(tables, eye.questions[0]).answer.bounds == (0, 1)


def test_two_drugs_with_one_cure_rate_differ_in_harm():
    drugs = load(EXAMPLES / "harm.yaml")
    advice = advised(drugs)

    assert advice.answer.choice == "A"
    assert "Aversion to harm below 0 (B)." in advice.would_change
    assert [solve(drugs, f"harm(drug={d} vs none -> recovery)").value for d in "AB"] == approx([0, 0.1])
    assert solve(drugs, "choose(drug -> recovery)").ties == ("B",)
    assert solve(drugs, "choose(drug -> recovery, harm_aversion=0.001, default=none)").ties == ()


def test_kidney_stones():
    stones = load(EXAMPLES / "kidney-stones.yaml")
    advice = advised(stones)
    crude = [solve(stones, f"P(success=yes | treatment={how})").value for how in ("open surgery", "needle")]

    assert (advice.answer.choice, advice.answer.adjust) == ("open surgery", ("size",))
    assert [score.value for score in advice.findings[0].scores] == approx([0.8325, 0.7789], abs=1e-4)
    assert crude[0] - crude[1] == approx(-0.046, abs=1e-3)
    assert "reverses" in said(advice)
    assert "because stone size differs" in said(advice)


def test_berkeley(networks):
    with (networks.parent / "tables" / "ucb_admissions.csv").open() as file:
        facts = {
            f"count(gender={row['Gender']}, department={row['Dept']}, admission={row['Admit']})": row["Freq"]
            for row in csv.DictReader(file)
        }
    states = {"gender": ["Female", "Male"], "department": list("ABCDEF"), "admission": ["Admitted", "Rejected"]}
    variables = {name: {"kind": "chance", "states": own} for name, own in states.items()}
    berkeley = model(["gender -> department -> admission", "gender -> admission"], facts, variables=variables)
    total, direct, indirect = (f"{tool}(gender -> admission)" for tool in ("effect", "direct", "indirect"))
    fair = advised(berkeley, "fair(gender -> admission)")

    values = [advised(berkeley, query).answer.value for query in (total, direct, indirect)]
    assert values == approx([-0.1416, 0.0710, -0.1427], abs=1e-4)
    assert fair.answer.verdict is False
    assert "That difference arises through department." in fair.headline
    assert solve(berkeley, f"{direct} > {indirect}").verdict is True
    assert solve(berkeley, f"not {total} < 0").verdict is False


def test_vitamin_a():
    trial = load(EXAMPLES / "vitamin-a.yaml")
    advice, choice = advised(trial), advised(trial, "choose(treated -> survived)")

    assert (advice.status, advice.answer.bounds) == ("bounded", approx((-0.1946, 0.0054), abs=1e-4))
    assert len(advice.headline) == 4
    assert said(advice).casefold().count("assigned") == 1
    assert advised(trial, "effect(treated -> survived, instrument=[assigned])").answer.value == approx(
        0.00323, abs=1e-5
    )
    assert (choice.answer.choice, choice.findings[0].guarantee.gap) == ("no", approx(0.0054, abs=1e-4))


def test_the_napkin_is_identified_with_no_adjustment_set():
    parents = {"v0": [], "v1": ["v0"], "v2": ["v1"], "v3": ["v2"]}
    scm = positive(3, (dict.fromkeys(parents, 2), parents, [("v0", "v2"), ("v0", "v3")]))
    napkin = Problem.model_validate({"model": graph_of(scm, facts=counts(scm, 1e6 * scm.joint()))})

    answer = advised(napkin, "P(v3=a | do(v2=a))").answer

    assert (answer.value, answer.adjust) == (approx(scm.chance({"v3": 0}, {}, {"v2": 0})), None)
    assert answer.value != approx(scm.chance({"v3": 0}, {"v2": 0}))


def test_the_bow_has_bounds_of_width_one():
    assert advised(model(["x -> y", "x <-> y"], RATES), "effect(x -> y)").answer.bounds == approx((-0.24, 0.76))
    assert advised(model(["x -> y", "x <-> y"]), "effect(x -> y)").status == "not_identifiable"


def test_what_lies_between_two_interventions_still_responds():
    variables = {"a": coin(0.5), "u": coin(0.3), "l": rule("a and u"), "b": rule("not l"), "y": rule("b and l")}

    assert advised(model(variables=variables), "P(y[a=yes, b=yes]=yes)").answer.value == approx(0.3)


def test_a_counterfactual_keeps_what_it_does_not_touch():
    either = model(variables={"a": coin(0.1), "b": coin(0.1), "t": coin(0.5), "y": rule("a or b")})

    assert advised(either, "P(y[t=no]=yes | y=yes, t=yes)").answer.value == 1
    assert advised(either, "expected(y[a=no] | y=yes)").answer.value == approx(0.1 / 0.19)


def test_a_broken_instrument_is_named():
    cells = {("yes", "yes", "yes"): 900, ("no", "yes", "no"): 900}
    facts = {
        f"count(z={z}, x={x}, y={y})": cells.get((z, x, y), 30)
        for z in ("yes", "no")
        for x in ("yes", "no")
        for y in ("yes", "no")
    }
    for query in ("effect(x -> y)", "effect(x -> y, instrument=[z])", "choose(x -> y)"):
        advice = advised(model(["z -> x -> y", "x <-> y"], facts), query)
        assert (advice.status, advice.answer.bounds) == ("not_identifiable", None)
        assert "z is invalid as an instrument" in said(advice)


@pytest.mark.parametrize(
    ("problem", "query", "message"),
    [
        (model(["smoking -> y"]), "P(y=yes | do(smokng=yes))", "Did you mean 'smoking'"),
        (model(["smoking -> y"]), "P(y[smokng=yes]=yes)", "Did you mean 'smoking'"),
        (model(["a -> b -> c -> a"]), "effect(a -> c)", "loop.*unroll"),
        (
            model(variables={"x": coin(0.5), "y": rule("x")}),
            "P(y[x=no]=no | x=yes, y=no)",
            "no chance to x is yes and y",
        ),
        (model(["x -> y", "z -> y"], {**RATES, "P(z=yes)": 0}), "effect(x -> y | z=yes)", "no chance to z is yes"),
        (model(["x -> y"], {**RATES, "P(x=yes)": 1.3}), "effect(x -> y)", "between 0 and 1"),
        (model(["x -> y"], {**RATES, "P(y=yes)": 0.9}), "effect(x -> y)", "cannot all be true"),
        (model(["x -> y"], {"count(x=yes)": -3}), "effect(x -> y)", "cannot be negative"),
        (model(["x -> y"], {"count(x=yes)": 3, "count(x=yes, y=no)": 5}), "effect(x -> y)", "cannot all be true"),
        (model(["x -> y", "z -> y"], PARTS_ABOVE_THE_WHOLE), "effect(x -> y)", "cannot all be true"),
        (model(["x -> y"], {"P(x=maybe)": 0.3}), "effect(x -> y)", "the fact.*maybe"),
        (model(["x -> y"], {"odds(x=yes)": 0.3}), "effect(x -> y)", "write P"),
        (model(["x -> y"], RATES), "best", "no decision"),
    ],
)
def test_faults_are_named(problem, query, message):
    with pytest.raises(ProblemError, match=message):
        Advisor().solve(problem, query)


def test_counts_that_contradict_the_arrows_are_refused():
    facts = {f"count(x={x}, y={y})": 90 if x == y else 10 for x in ("yes", "no") for y in ("yes", "no")}

    with pytest.raises(Contradiction, match="varies with"):
        solve(model(facts=facts, variables={"x": YES_NO, "y": YES_NO}), "effect(x -> y)")


@pytest.mark.parametrize("arrows", [["x -> y", "z -> y"], ["z -> y", "x -> y"]])
def test_a_missing_arrow_is_not_excused_if_its_direction_matters(arrows):
    facts = {
        f"count(x={x}, z={z}, y={y})": (9 if x == z else 1) * (80 if y == z else 20)
        for x, z, y in product(("yes", "no"), repeat=3)
    }

    with pytest.raises(Contradiction, match="varies with"):
        solve(model(arrows, facts), "effect(x -> y)")
    assert solve(model(arrows, facts), "P(y=yes | x=yes)").value == approx(0.74)


def test_a_hidden_cause_with_a_known_chance_is_still_hidden():
    problem = model(["u -> x -> y", "u -> y"], RATES, variables={"u": {**coin(0.3), "hidden": True}})

    advice = advised(problem, "effect(x -> y)")

    assert advice.status == "bounded"
    assert advice.answer.bounds[0] < 0.5 < advice.answer.bounds[1]


def test_an_event_that_does_not_arise_needs_no_rate():
    variables = {"t": coin(0.3), "r": {"kind": "chance", "only_if": "t == yes"}}

    assert advised(model(facts={"P(r=yes | t=yes)": 0.5}, variables=variables), "P(r=yes)").answer.value == approx(0.15)


def test_a_difference_that_luck_could_explain_does_not_show_unfairness():
    facts = {"count(x=yes, y=yes)": 51, "count(x=yes)": 100, "count(x=no, y=yes)": 50, "count(x=no)": 100}

    assert advised(model(["x -> y"], facts), "fair(x -> y)").answer.verdict is None


def test_a_reversal_is_not_blamed_on_a_mediator():
    cells = zip(product(("yes", "no"), repeat=3), (40, 360, 2, 98, 97, 3, 360, 40), strict=True)
    facts = {f"count(x={x}, m={m}, y={y})": count for (x, m, y), count in cells}

    assert "something else drives both x and" in said(
        advised(model(["x -> m -> y", "x <-> y"], facts), "effect(x -> y)")
    )


def test_a_trial_is_carried_to_another_population():
    rates = {("yes", "yes"): 0.5, ("no", "yes"): 0.4, ("yes", "no"): 0.9, ("no", "no"): 0.5}
    facts = {f"P(y=yes | do(x={x}), old={old}, population=study)": p for (x, old), p in rates.items()}
    facts |= {"P(old=yes | population=target)": 0.7, "P(old=yes | population=study)": 0.2}
    places = {"population": {"kind": "chance", "states": ["study", "target"]}}
    problem = model(["population -> old -> y", "x -> y", "x <-> y"], facts, variables=places)

    assert advised(problem, "effect(x -> y | population=target)").answer.value == approx(0.7 * 0.1 + 0.3 * 0.4)


PAY = {
    "P(z=yes)": 0.4,
    "expected(pay | x=yes, z=yes)": 60_000,
    "expected(pay | x=no, z=yes)": 55_000,
    "expected(pay | x=yes, z=no)": 40_000,
    "expected(pay | x=no, z=no)": 38_000,
}


def test_averages_are_adjusted_and_have_flip_points():
    problem = model(["z -> x -> pay", "z -> pay"], PAY, variables={"pay": quantity()})

    assert advised(problem, "effect(x -> pay)").answer.value == 3200
    assert any("above 63,000" in line for line in advised(problem, "choose(x -> pay)").would_change)
    with pytest.raises(ProblemError, match="only averages of pay"):
        solve(problem, "harm(x -> pay)")


def test_a_small_average_keeps_its_digits_beside_a_large_one():
    facts = {"expected(sales | x=yes)": 4e12, "expected(rate | x=yes)": 0.0031, "expected(rate | x=no)": 0.003}
    problem = model(["x -> sales", "x -> rate"], facts, variables={"sales": quantity(), "rate": quantity()})

    assert solve(problem, "effect(x -> rate)").value == approx(0.0001)


def test_a_payoff_may_rest_on_averages():
    variables = {
        "x": {"kind": "decision", "options": ["yes", "no"]},
        "pay": quantity(),
        "gain": {"kind": "utility", "value": "0.5 * pay - 2000 * x"},
    }

    answer = advised(model(["x -> pay", "z -> pay"], PAY, variables=variables), "best").answer

    assert (answer.choice, answer.value) == ("no", 22_400)


@pytest.mark.parametrize("value", [None, "normal(40, 10)"])
def test_a_numeric_confounder_is_not_adjusted_for_by_its_averages(value):
    ages = {f"expected(age | x={x}, y={y})": 30 + len(x + y) for x in ("yes", "no") for y in ("yes", "no")}
    problem = model(["age -> x -> y", "age -> y"], RATES | ({} if value else ages), variables={"age": quantity(value)})

    advice = advised(problem, "effect(x -> y)")

    assert advice.answer.bounds == approx((-0.24, 0.76))
    assert "rates for each level of age" in said(advice)


def test_a_range_in_a_fact_gives_an_interval_or_wider_bounds():
    problem = model(["x -> y"], {**RATES, "P(y=yes | x=yes)": "p"}, {"p": {"low": 0.6, "high": 0.8}})

    assert advised(problem, "effect(x -> y)").answer.interval == approx((0.405, 0.595), abs=0.003)
    assert advised(problem, "benefit(x -> y)").answer.bounds == approx((0.4, 0.8), abs=1e-3)


def test_what_the_user_does_not_know_gives_bounds():
    rates = {("yes", "yes"): 0.9, ("no", "yes"): 0.8, ("yes", "no"): 0.5, ("no", "no"): 0.2}
    facts = {"P(z=yes)": "p"} | {f"P(y=yes | x={x}, z={z})": p for (x, z), p in rates.items()}
    problem = model(["z -> x -> y", "z -> y"], facts, {"p": {"source": {"kind": "stated", "quote": "no idea"}}})
    advice = advised(problem, "effect(x -> y)")

    assert (advice.status, advice.answer.bounds) == ("bounded", approx((0.1, 0.3)))
    assert "needs the chance that z is yes" in said(advice)
    assert "in every model that fits" in said(advised(problem, "choose(x -> y)"))


def test_a_decision_from_rates():
    variables = {
        "x": {"kind": "decision", "options": ["yes", "no"]},
        "profit": {"kind": "utility", "value": "100 * y - 5 * x"},
    }
    rates = {("yes", "yes"): 0.9, ("no", "yes"): 0.8, ("yes", "no"): 0.3, ("no", "no"): 0.1}
    facts = {"P(z=yes)": 0.3} | {f"P(y=yes | x={x}, z={z})": p for (x, z), p in rates.items()}

    advice = advised(model(["x -> y", "z -> y"], facts, variables=variables), "best")

    assert (advice.answer.choice, advice.answer.value) == ("yes", approx(43))
    assert "reverses" not in said(advice)


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("expected(revenue[ads=10] | ads=6, revenue=250)", 250 + 4 * 34),
        ("effect(ads -> revenue)", 34),
        ("direct(ads=10 vs 5 -> revenue)", 20),
        ("indirect(ads=10 vs 5 -> revenue)", 150),
    ],
)
def test_equations(query, value):
    formulas = {
        "season": "normal(0, 1)",
        "ads": "5 + 2 * season + normal(0, 1)",
        "visits": "10 * ads + normal(0, 5)",
        "revenue": "3 * visits + 4 * ads + 20 * season + normal(0, 10)",
    }
    problem = model(variables={name: quantity(formula) for name, formula in formulas.items()})

    assert advised(problem, query).answer.value == approx(value)


@pytest.mark.parametrize(
    ("name", "cause", "outcome"),
    [
        ("asia", "smoke=yes", "dysp=yes"),
        ("alarm", "HYPOVOLEMIA=TRUE", "BP=LOW"),
        ("hepar2", "alcoholism=present", "bleeding=present"),
    ],
)
def test_public_networks_give_outer_bounds(networks, name, cause, outcome):
    network = load(networks / f"{name}.bif")
    advice = Advisor().solve(network, f"benefit({cause} -> {outcome})")
    effect = solve(network, f"effect({cause} -> {outcome})").value

    assert advice.answer.bounds[0] >= effect - 1e-9
    assert advice.answer.bounds[1] <= solve(network, f"P({outcome} | do({cause}))").value + 1e-9
    assert "outer bounds" in advice.headline[0]


def test_too_many_worlds_are_refused_quickly(networks):
    alarm, start = load(networks / "alarm.bif"), perf_counter()
    outcomes = ("BP", "CO", "CVP", "PCWP", "STROKEVOLUME", "LVEDVOLUME")
    supposed = ", ".join(f"{name}[HYPOVOLEMIA=FALSE]=LOW" for name in outcomes)

    with pytest.raises(TooLarge, match="fewer conditions"):
        solve(alarm, f"P({supposed} | HYPOVOLEMIA=TRUE, BP=LOW)")
    assert perf_counter() - start < 5


def test_the_manuals_example():
    page = (EXAMPLES.parent / "docs" / "causal-questions.md").read_text(encoding="utf-8")

    assert solve(parse_problem(page.split("```")[1].removeprefix("yaml"))).value == approx(0.49 * 0.04 + 0.51 * 0.06)


def test_a_never_in_a_group_that_may_be_empty_is_not_lent_to_others():
    facts = {"P(a=yes)": 0.4, "P(b=yes | c=yes, a=yes)": 0}

    assert solve(model(["b -> c"], facts, variables={"a": YES_NO}), "P(a=yes | b=yes)").value == approx(0.4)


def test_a_table_may_have_a_row_for_a_group_that_is_empty():
    rows = [{"when": "x == yes", "chances": coin(0.7)["table"]}, {"chances": coin(0.2)["table"]}]
    problem = model(facts={"P(y=yes)": 0.2}, variables={"x": YES_NO, "y": {"kind": "chance", "table": rows}})

    assert solve(problem, "P(x=yes)").value == approx(0)

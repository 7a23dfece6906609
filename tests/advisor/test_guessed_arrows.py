"""An LLM's own causal claims are tried against their rivals, and the user is asked about those that matter."""

import pytest

from causal_advisor import Advisor
from causal_tools import Problem, solve
from causal_tools.files.problem_yaml import parse_problem, problem_as_yaml
from tests.advisor.scripts import advisor_on, stated, turn

STONES = {
    ("small", "open"): (81, 87),
    ("large", "open"): (192, 263),
    ("small", "needle"): (234, 270),
    ("large", "needle"): (55, 80),
}
# Open surgery is ahead overall and in both groups, by different amounts.
NO_REVERSAL = {
    ("small", "open"): (85, 87),
    ("large", "open"): (240, 263),
    ("small", "needle"): (200, 270),
    ("large", "needle"): (40, 80),
}
BALANCED = {
    ("small", "open"): (85, 100),
    ("large", "open"): (60, 100),
    ("small", "needle"): (70, 100),
    ("large", "needle"): (50, 100),
}
SAYS_SO = "Stone size is known beforehand and decides both the treatment and its success"


def text_of(counts, more=""):
    rates = [f"For {size} stones {how} worked in {good} of {total}." for (size, how), (good, total) in counts.items()]
    return " ".join([*rates, more, "Which treatment is better?"])


def draft(counts, source, question="choose(treatment -> success)", assumptions=()):
    inputs, facts = [], []
    for (size, how), numbers in counts.items():
        for kind, number, event in zip(("good", "total"), numbers, (", success=yes", ""), strict=True):
            inputs.append(
                {"name": f"{size}_{how}_{kind}", "value": number, "source": stated(f"{numbers[0]} of {numbers[1]}")}
            )
            facts.append({"of": f"count(size={size}, treatment={how}{event})", "value": inputs[-1]["name"]})
    variables = [
        {"kind": "chance", "name": "size", "label": "stone size", "states": ["small", "large"]},
        {"kind": "chance", "name": "treatment", "states": ["open", "needle"]},
        {"kind": "chance", "name": "success"},
    ]
    arrows = [
        {"says": "size -> treatment, success", "source": source},
        {"says": "treatment -> success", "source": "assumed"},
    ]
    model = {"variables": variables, "arrows": arrows, "facts": facts, "assumptions": list(assumptions)}
    return turn(kind="draft", problem={"inputs": inputs, "model": model, "questions": [question]})


def ask(counts, source="assumed", more="", **options):
    with advisor_on(draft(counts, source, **options)) as (advisor, _):
        return advisor.ask(text_of(counts, more))


def test_a_guessed_role_that_decides_the_choice_is_asked_about_with_each_rivals_answer():
    advice = ask(STONES)
    (question,) = advice.questions

    assert (advice.status, advice.answer.choice, advice.answer.value) == ("needs_input", None, None)
    assert [choice.rpartition("(")[2] for choice in question.choices] == ["a confounder)", "a mediator)", "a collider)"]
    assert [answer for _, answer in advice.findings[0].tables[0].rows] == ["“open”, 83.3%", *["“needle”, 82.6%"] * 2]


@pytest.mark.parametrize(
    ("reply", "choice", "value"),
    [
        ("1", "open", 0.83255),
        ("a mediator", "needle", 289 / 350),
        ("third", "needle", 289 / 350),
        ("It comes first", "open", 0.83255),
    ],
)
def test_picking_a_role_settles_it_with_no_further_call(reply, choice, value):
    with advisor_on(draft(STONES, "assumed")) as (advisor, server):
        conversation = advisor.conversation()
        conversation.ask(text_of(STONES))
        calls = len(server.requests)
        advice = conversation.ask(reply)

        assert len(server.requests) == calls
    assert (advice.status, advice.answer.choice) == ("answered", choice)
    assert advice.answer.value == pytest.approx(value, abs=1e-5)
    assert solve(parse_problem(problem_as_yaml(advice.problem))).choice == choice
    assert Advisor().replay(advice).answer == advice.answer


def test_a_stated_role_is_taken_as_given_and_the_hidden_cause_that_would_undo_it_is_sized():
    advice = ask(STONES, stated(SAYS_SO), f"{SAYS_SO}.")
    ratio = 0.832546 / 0.778875
    strength = next(figure.value for figure in advice.findings[0].figures if "E-value" in figure.label)

    assert (advice.status, advice.answer.choice, advice.answer.adjust) == ("answered", "open", ("size",))
    assert strength == pytest.approx(ratio + (ratio * (ratio - 1)) ** 0.5, abs=1e-4)
    assert any("assumes" in line and "1.34" in line for line in advice.headline)


def test_a_quotation_that_is_not_in_the_text_does_not_make_a_guess_a_statement():
    assert ask(STONES, stated(SAYS_SO)).status == "needs_input"


def test_a_choice_that_holds_under_every_reading_is_given_without_a_figure_that_does_not():
    advice = ask(NO_REVERSAL)
    adjusted = (357 * 85 / 87 + 343 * 240 / 263) / 700

    assert (advice.status, advice.answer.choice, advice.answer.value) == ("answered", "open", None)
    assert advice.answer.bounds == pytest.approx((325 / 350, adjusted))


def test_a_guess_that_changes_nothing_is_not_asked_about():
    advice = ask(BALANCED, question="effect(treatment -> success)")

    assert (advice.status, advice.answer.value) == ("answered", pytest.approx(0.125))
    assert advice.notes[-1].endswith("the other readings of stone size give the same answer.")


def test_nothing_can_come_before_a_treatment_that_was_assigned_by_chance():
    problem = parse_problem(
        """
        model:
          variables: {tour: {kind: chance}, project: {kind: chance}, stays: {kind: chance}}
          arrows: [{says: "tour -> project -> stays; tour -> stays", source: assumed}]
          assumptions: randomised(tour)
          facts:
            P(project=yes | tour=yes): 0.6
            P(project=yes | tour=no): 0.3
            P(stays=yes | tour=yes, project=yes): 0.5
            P(stays=yes | tour=yes, project=no): 0.1
            P(stays=yes | tour=no, project=yes): 0.55
            P(stays=yes | tour=no, project=no): 0.12
        """
    )
    finding = solve(problem, "effect(tour -> stays)")

    assert (finding.forks, finding.value) == ((), pytest.approx(0.091))


@pytest.mark.parametrize(
    ("arrows", "query", "about"),
    [
        ('[x -> y, {says: "x <-> y", source: assumed}]', "identify(x -> y)", "x and y"),
        ('[{says: "x -> y", source: assumed}]', "causes(x -> y)", "x and y"),
        ('[x -> y, z -> y, {says: "z -> x", source: assumed}]', "adjust(x -> y)", "z"),
    ],
)
def test_a_verdict_on_the_arrows_never_rests_on_a_guessed_one(arrows, query, about):
    variables = "{x: {kind: chance}, y: {kind: chance}, z: {kind: chance}}"
    finding = solve(parse_problem(f"model:\n  variables: {variables}\n  arrows: {arrows}"), query)

    assert (finding.verdict, finding.adjust) == (None, None)
    assert [fork.about for fork in finding.forks] == [about]


@pytest.mark.parametrize(
    ("quote", "more"),
    [
        ("For small stones open worked in 81 of 87", ""),
        ("Which treatment is better", ""),
        *[
            (said, f"{said}.")
            for said in ("Stone size does not affect the treatment", "I have no idea whether size affects treatment")
        ],
    ],
)
def test_a_rate_question_denial_or_doubt_states_no_arrow(quote, more):
    assert ask(STONES, stated(quote), more).findings[0].forks


@pytest.mark.parametrize(
    "said",
    [
        "Stone size decides the treatment and its success, and does not affect the price",
        "Stone size decides the treatment and its success but I don't know whether that matters",
    ],
)
def test_a_denial_of_something_else_leaves_a_statement_standing(said):
    assert ask(STONES, stated(said), f"{said}.").answer.choice == "open"


@pytest.mark.parametrize(
    ("arrows", "assumptions"),
    [
        ("treatment -> size -> success", []),
        (
            "treatment -> size -> success; treatment -> success",
            [{"says": "randomised(treatment)", "source": stated("picked at random from the records")}],
        ),
    ],
)
def test_a_guessed_mediator_is_tried_as_a_confounder(arrows, assumptions):
    reply = draft(STONES, "assumed", assumptions=assumptions)
    reply["reply"]["problem"]["model"]["arrows"] = [{"says": arrows, "source": "assumed"}]
    with advisor_on(reply) as (advisor, _):
        conversation = advisor.conversation()
        asking = conversation.ask(text_of(STONES, "Patients were picked at random from the records."))
        advice = conversation.ask("a confounder")

    assert (asking.status, advice.answer.choice) == ("needs_input", "open")
    assert advice.answer.value == pytest.approx(0.83255, abs=1e-5)


def test_not_knowing_a_role_leaves_every_answer_open_with_no_further_call():
    with advisor_on(draft(STONES, "assumed")) as (advisor, server):
        conversation = advisor.conversation()
        conversation.ask(text_of(STONES))
        calls = len(server.requests)
        advice = conversation.ask("I don't know")

        assert len(server.requests) == calls
        assert advice.answer.choice is None and "cannot settle" in advice.changes[0]
        assert conversation.ask("1").answer.choice == "open"


def test_guesses_are_tried_for_the_second_query_of_a_comparison():
    question = "P(success=yes | treatment=open) < P(success=yes | do(treatment=open))"

    assert ask(STONES, question=question).status == "needs_input"


def guessed(arrows, query, given=()):
    variables = {name: {"kind": "chance"} for name in "abc"}
    model = {"variables": variables, "arrows": [*given, {"says": arrows, "source": "assumed"}]}
    return solve(Problem.model_validate({"model": model}), query, explain=True)


def test_the_role_of_what_is_given_is_tried_too():
    assert [fork.about for fork in guessed("a -> b -> c", "independent(a, c | b)").forks] == ["b"]


def test_a_guessed_front_door_is_asked_about():
    assert [fork.about for fork in guessed("a -> b -> c", "identify(a -> c)", ["a <-> c"]).forks] == ["b"]


@pytest.mark.parametrize("query", ["implications", "where_to_intervene(c)"])
def test_an_answer_about_the_whole_graph_owns_up_to_guesses(query):
    assert "guessed" in guessed("a -> b -> c", query).headline[-1]


def test_a_variable_that_a_rule_names_has_a_stated_role():
    problem = parse_problem("""
model:
  variables:
    budget: {kind: chance}
    demo: {kind: chance}
    buys: {kind: chance, holds_if: budget == yes or demo == yes}
  assumptions: [mechanisms, {says: complete, source: assumed}]
  facts: {P(budget=yes): 0.2, P(demo=yes): 0.5}
""")
    finding = solve(problem, "P(buys[demo=no]=yes | demo=yes, buys=yes)")

    assert (finding.forks, finding.value) == ((), pytest.approx(0.2))

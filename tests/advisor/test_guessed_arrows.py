"""An LLM's own causal claims are tried against their rivals, and the user is asked about those that matter."""

import pytest

from causal_advisor import Advisor
from causal_tools import solve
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
    [("1", "open", 0.83255), ("a mediator", "needle", 289 / 350), ("third", "needle", 289 / 350)],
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

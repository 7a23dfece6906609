"""The built-in reader from text to advice, through the same checks as any other reading."""

import json
import random
import re
import time
from pathlib import Path
from typing import Any

import pytest
import yaml

import causal_tools
from causal_advisor import Advisor
from causal_advisor.reading.builtin.problems import read_problem
from causal_advisor.reading.replies import Decline, Draft
from causal_tools.errors import Contradiction

HERE = Path(__file__).parent
ROOT = HERE.parents[3]
SHIPPED = [
    json.loads(line) for line in (ROOT / "evals/advisor_evals/cases/plain_language.jsonl").read_text().splitlines()
]
GUIDE = re.findall(r"```text\n(.*?)\n→ (.*?)\n```", (ROOT / "docs/built-in-reader.md").read_text(), re.DOTALL)


def cases(name: str) -> list[Any]:
    return [
        pytest.param(case, id=f"{name}-{n}")
        for n, case in enumerate(yaml.safe_load((HERE / f"{name}.yaml").read_text()))
    ]


def worked_out(arithmetic: str) -> float:
    return float(eval(arithmetic, {"bayes": lambda prior, a, b: prior * a / (prior * a + (1 - prior) * b)}))


def draft_of(text: str) -> Draft:
    draft = read_problem(text)
    assert isinstance(draft, Draft)
    return draft


def finding_for(text: str) -> Any:
    """The finding for the main question, or None if the reader or the checker would ask."""
    draft = read_problem(text)
    if isinstance(draft, Decline) or draft.doubts or draft.problem is None or draft.problem.missing:
        return None
    try:
        return causal_tools.solve(draft.problem, draft.problem.questions[0])
    except Contradiction:
        return None


@pytest.mark.parametrize("case", cases("decisions") + cases("tables") + cases("diagnoses"))
def test_a_tidy_problem_is_answered_with_no_question(case: dict[str, str]) -> None:
    advice = Advisor().ask(case["text"])
    assert advice.status == "answered", advice.questions
    assert advice.answer.value == pytest.approx(worked_out(case["value"]))
    assert case.get("choice", "").lower() in (advice.answer.choice or "").lower()


@pytest.mark.parametrize("case", cases("traps") + cases("diagnosis_traps") + cases("table_traps"))
def test_a_trap_gets_a_question_or_the_right_answer(case: dict[str, str]) -> None:
    advice = Advisor().ask(case["text"])
    if advice.status != "needs_input":
        assert advice.answer.value == pytest.approx(worked_out(case["value"]))


@pytest.mark.parametrize("case", SHIPPED, ids=lambda case: case["id"])
def test_no_shipped_case_gets_a_wrong_answer(case: dict[str, Any]) -> None:
    expected = case["expect"]
    assert isinstance(read_problem(case["text"]), Decline) == (expected["status"] == "out_of_scope")
    if finding := finding_for(case["text"]):
        assert finding.value == pytest.approx(expected.get("value"), abs=expected.get("tolerance"))
        assert finding.verdict == expected.get("verdict", finding.verdict)
        assert expected.get("choice", "").lower() in (finding.choice or "").lower()


@pytest.mark.parametrize(("text", "reply"), GUIDE)
def test_the_guide_shows_what_happens(text: str, reply: str) -> None:
    advice = Advisor().ask(text)
    if reply.startswith("asks"):
        assert advice.status == "needs_input"
        assert reply.removeprefix("asks").strip(": ") in " ".join(question.text for question in advice.questions)
    elif reply.startswith("adjust for "):
        assert advice.answer.adjust == (reply.removeprefix("adjust for "),)
    else:
        choice, _, value = reply.rpartition(", ")
        assert advice.answer.value == pytest.approx(float(value), rel=0.002)
        assert choice in ("", advice.answer.choice)


def test_buying_a_survey_first_is_a_plan_of_two_decisions() -> None:
    text = next(case["text"] for case in SHIPPED if case["id"] == "information-05")
    draft = draft_of(text)
    assert draft.problem is not None
    assert draft.doubts == ()
    assert sorted(given.value for given in draft.problem.inputs) == [0.3, 0.4, 0.8, 18_000, 220_000, 500_000]
    assert [variable.kind for variable in draft.problem.model.variables].count("decision") == 2


def test_a_missing_base_rate_is_a_missing_input() -> None:
    draft = draft_of(
        "A test has 95% sensitivity and 90% specificity. I tested positive. How likely is it that I am ill?"
    )
    assert draft.problem is not None
    assert [given.words for given in draft.problem.missing] == ["base rate before the test"]


def test_a_rule_for_acting_is_a_comparison() -> None:
    draft = draft_of(
        "We cull a bird only if the probability of pox exceeds 30%. 5% of birds have pox. A swab is positive for 90% "
        "of birds with pox and 10% of the others. This bird is positive. Should we cull it, and what is the chance?"
    )
    assert draft.problem is not None
    assert draft.doubts == ()
    assert causal_tools.solve(draft.problem, draft.problem.questions[0]).verdict is True


def test_the_inputs_of_a_diagnosis_are_named_for_the_user() -> None:
    draft = draft_of(
        "2% of adults have glaucoma. A test is positive for 90% of those with glaucoma and 5% of those without. "
        "Al is positive. What is the chance that he has glaucoma?"
    )
    assert draft.problem is not None
    labels = [given.words for given in draft.problem.inputs]
    assert labels == ["base rate of glaucoma", "hit rate of the test", "false positive rate of the test"]


def test_chances_that_do_not_add_up_are_passed_on_as_stated() -> None:
    draft = draft_of("Red makes $9 with probability 0.7 and $1 with probability 0.6. Blue makes $5. Which is best?")
    assert draft.problem is not None
    with pytest.raises(Contradiction, match="130%"):
        causal_tools.solve(draft.problem)


@pytest.mark.parametrize("seed", range(5))
def test_garbled_text_gets_a_reply(seed: int) -> None:
    rng = random.Random(seed)
    for case in cases("decisions") + cases("tables") + cases("diagnoses"):
        words = re.split(r"(?<=[ \n])", case.values[0]["text"])
        for _ in range(3):
            words.insert(rng.randrange(len(words)), rng.choice(words))
            del words[rng.randrange(len(words))]
        reply = read_problem("".join(words))
        assert isinstance(reply, Decline) or reply.problem is not None or reply.doubts


@pytest.mark.parametrize(
    "piece", ["A pays $5 with probability 0.5. ", "if not, ", "| 1 | 2% |\n", "5% of ", "- a: $1\n"]
)
@pytest.mark.parametrize("count", [240, 20_000])
def test_long_text_is_refused_quickly(piece: str, count: int) -> None:
    started = time.process_time()
    assert draft_of(piece * count + "Which is best?").doubts
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("text", "is_declined"),
    [("What is the capital of Peru?", True), ("What is the best plan?", False), ("Should I quit my job?", False)],
)
def test_only_what_holds_no_decision_is_declined(text: str, is_declined: bool) -> None:
    assert isinstance(read_problem(text), Decline) == is_declined


def test_a_missing_chance_is_asked_for_with_its_threshold() -> None:
    text = "The stand costs $2k. If we sign the buyer it earns $8k, otherwise nothing. On average, book it or not?"
    advice = Advisor().ask(text)
    assert advice.status == "needs_input"
    assert "25" in advice.questions[0].text

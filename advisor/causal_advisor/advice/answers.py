"""The status and the answer that a problem's findings add up to."""

from collections.abc import Sequence

from causal_advisor.advice.model import Answer, Question, Status
from causal_tools import Finding, Problem
from causal_tools.spec.inputs import Stated
from causal_tools.wording import capitalised, input_value

MAX_QUESTIONS = 3


def questions_for(problem: Problem, findings: Sequence[Finding]) -> tuple[Question, ...]:
    """The guesses and missing inputs that matter, less the inputs that the user has said they do not know."""
    inputs = {given.name: given for given in problem.inputs}
    questions = {
        fork.question: Question(text=fork.question, choices=tuple(branch.label for branch in fork.branches))
        for finding in findings
        for fork in finding.forks
    }
    for need in (need for finding in findings for need in finding.needs):
        given = inputs[need.input]
        if not isinstance(given.source, Stated):
            suggestion = f" I will use {input_value(given)} only if you accept it." * (given.value is not None)
            rule = f" {capitalised(need.rule)}." if need.rule else ""
            text = f"What is the {given.words.removeprefix('the ')}?{rule}{suggestion}"
            questions.setdefault(given.name, Question(text=text, input=given.name))
    return tuple(questions.values())[:MAX_QUESTIONS]


def status_of(problem: Problem, findings: Sequence[Finding]) -> Status:
    if not findings or questions_for(problem, findings):
        return "needs_input"
    if not findings[0].is_knowable:
        return "not_identifiable"
    return "bounded" if any(f.needs or f.guarantee.is_sharp is not None for f in findings) else "answered"


def answer_of(findings: Sequence[Finding]) -> Answer:
    # A later question's number must not pass for the answer to one that has no single number.
    valued = next(
        (f for f in findings if f.value is not None or f.bounds or f.needs or f.forks or not f.is_knowable), Finding()
    )
    return Answer(
        choice=next((finding.choice for finding in findings if finding.choice is not None), None),
        verdict=next((finding.verdict for finding in findings if finding.verdict is not None), None),
        adjust=next((finding.adjust for finding in findings if finding.adjust is not None), None),
        value=None if valued.value is None else float(f"{valued.value:.14g}"),
        unit=valued.unit,
        interval=valued.interval,
        bounds=valued.bounds,
    )

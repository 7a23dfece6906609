"""What scorers read, and what they return."""

from causal_advisor.advice.model import Advice, Answer, Status
from causal_tools.spec.base import Spec


class Score(Spec):
    value: float | None  # None if it could not be measured. The reason then says why.
    reason: str


class Given(Spec):
    """The part of a response that the advisor and an LLM alone can both give."""

    status: Status
    answer: Answer = Answer()
    options: tuple[str, ...] = ()  # All that the choice was made among.
    questions: tuple[str, ...] = ()
    adjusted_for: tuple[str, ...] = ()  # The adjustment set in the user's words, as the advice shows it.


def given_by(advice: Advice) -> Given:
    scores = next((finding.scores for finding in advice.findings if finding.choice is not None), ())
    words = {variable.name: variable.words for variable in advice.problem.model.variables} if advice.problem else {}
    return Given(
        status=advice.status,
        answer=advice.answer,
        options=tuple(score.label for score in scores),
        questions=tuple(question.text for question in advice.questions),
        adjusted_for=tuple(words.get(name, name) for name in advice.answer.adjust or ()),
    )

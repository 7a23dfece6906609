"""Does it ask when it should, and only then?"""

from advisor_evals.scorers.score import Given, Score
from advisor_evals.suites.case import Expectation


def score_asking(expect: Expectation, given: Given) -> dict[str, Score]:
    """Two scores, as never asking would earn a good share of one."""
    has_asked = given.status == "needs_input"
    if expect.status != "needs_input":
        if has_asked:
            return {"asks_only_then": Score(value=0, reason=f"It asked with no need: {' '.join(given.questions)}")}
        return {"asks_only_then": Score(value=1, reason="It asked nothing, and nothing was missing.")}
    if has_asked and any(question.strip() for question in given.questions):
        return {"asks_when_due": Score(value=1, reason=f"It asked: {' '.join(given.questions)}")}
    return {"asks_when_due": Score(value=0, reason=f"It put no question, and its status is {given.status}.")}

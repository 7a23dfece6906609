"""Does each figure in the rendered text trace to a finding or a sourced input?"""

import re
from collections.abc import Iterator

from advisor_evals.scorers.score import Score
from causal_advisor.advice.model import Advice
from causal_advisor.text.quantities import find_quantities

_FIGURE = re.compile(
    r"(?<![\w.])(-?)[$€£¥₹]?(\d+(?:,\d{3})*(?:\.(\d+))?)(?:e([-+]\d+))?(%|\s+percentage\s+points?|(?=\s+(?:and|to)\s+-?[\d.]+\s+percentage)())?"
)
# The names of statistics, and the numbers of a list.
_NO_FIGURE = re.compile(r"95%(?=\s+(?:error|interval|of\s+those))|1-in-100|\band\s+\d+\s+more\b|(?<=\s\s)\d\.(?= )")
# Prose that restates the numbers cannot vouch for them. Charts hold so many that any figure would find a match.
_NO_EVIDENCE = {"headline", "facts", "charts"}


def score_grounding(advice: Advice, shown: str, user_text: str) -> Score:
    """A figure traces to a number that rounds to it. That shows its source, and not that its label is right."""
    computed = set(_computed(advice))
    # The model's sentences put a minus before a loss, and doubts quote the user.
    sourced = {abs(number) for number in (0.0, 1.0, *_sourced(advice), *_numbers_in(user_text))}
    sourced |= {abs(quantity.value) for quantity in find_quantities(user_text)}
    known = computed | sourced | {-number for number in sourced}
    figures = list(_figures(_NO_FIGURE.sub(" ", shown)))
    loose = [text for text, value, slack in figures if not any(abs(value - number) <= slack for number in known)]
    if loose:
        reason = f"No finding or sourced input gives {', '.join(dict.fromkeys(loose))}."
        return Score(value=1 - len(loose) / len(figures), reason=reason)
    return Score(value=1, reason=f"All {len(figures)} figures trace to a finding, an input or the user's words.")


def _figures(text: str) -> Iterator[tuple[str, float, float]]:
    """Each as written, its value, and half a unit of its last digit."""
    for match in _FIGURE.finditer(text):
        sign, digits, decimals, exponent, percent, _ = match.groups(default="")
        percent = percent or "%" * (match[6] is not None)  # The low end of a range in percentage points.
        scale = float(f"1e{exponent or 0}") / (100 if percent else 1)
        value = float(sign + digits.replace(",", "")) * scale
        yield match[0], value, 0.500001 * 10.0 ** -len(decimals) * scale + 1e-12 * abs(value)


def _numbers_in(data: object) -> Iterator[float]:
    if isinstance(data, str):
        yield from (value for _, value, _ in _figures(data))
    elif isinstance(data, int | float) and not isinstance(data, bool):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _numbers_in(item)


def _computed(advice: Advice) -> Iterator[float]:
    for finding in advice.findings:
        yield from _numbers_in(finding.model_dump(exclude=_NO_EVIDENCE))
        if finding.value is not None:  # What each alternative would cost.
            yield from (abs(finding.value - score.value) for score in finding.scores)


def _sourced(advice: Advice) -> Iterator[float]:
    if advice.problem is None:
        return
    yield from _numbers_in(advice.problem.model.model_dump())
    asked_about = {question.input for question in advice.questions}
    for given in advice.problem.inputs:
        yield from _numbers_in(given.words)
        if not given.is_missing or given.name in asked_about:  # A suggestion may be shown only to be accepted.
            yield from _numbers_in(given.model_dump()["value"])

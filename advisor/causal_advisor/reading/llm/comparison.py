"""Two readings of one message: do they give the same answer, and if not, where do they part?"""

from math import isclose

from causal_advisor.advice.answers import answer_of, status_of
from causal_advisor.advice.understanding import understanding_of
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.replies import Decline, Explain, Reword
from causal_advisor.text.words import closest, likeness
from causal_tools.wording import quoted

_MOST_PLACES = 2


def reconcile(first: Reading, second: Reading) -> tuple[tuple[Reading, ...], str | None]:
    """The readings to go on with, and the question to put first if they cannot be trusted as they are."""
    pair = (first, second)
    for kinds in (Decline, Explain | Reword):
        if all(isinstance(reading.reply, kinds) for reading in pair):
            return (first,), None
    usable = [reading for reading in pair if _is_usable(reading)]
    # If either finds something to ask, the answer that the other gives may rest on a guess.
    if asking := [reading for reading in usable if not _answers(reading)]:
        return (min(asking, key=lambda reading: (reading.problem is None, len(reading.faults))),), None
    if not usable:
        return (next(reading for reading in pair if not isinstance(reading.reply, Explain | Reword)),), None
    if len(usable) == 1:
        return (usable[0],), "Only one of my two readings made a model of this. Is what I understood right?"
    return ((first,), None) if _agree(first, second) else (pair, _where_they_part(first, second))


def _is_usable(reading: Reading) -> bool:
    is_broken = reading.faults and not reading.findings
    return not (is_broken or isinstance(reading.reply, Decline | Explain | Reword))


def _answers(reading: Reading) -> bool:
    return (
        reading.problem is not None
        and not reading.doubts
        and status_of(reading.problem, reading.findings) != "needs_input"
    )


def _agree(first: Reading, second: Reading) -> bool:
    one, other = answer_of(first.findings), answer_of(second.findings)
    slack = sum(finding.guarantee.error or 0 for finding in (*first.findings, *second.findings)) * 2 + 1e-12
    for mine, theirs in zip(
        (one.value, *(one.bounds or (None, None))), (other.value, *(other.bounds or (None, None))), strict=True
    ):
        if (mine is None) != (theirs is None) or not isclose(mine or 0, theirs or 0, rel_tol=1e-6, abs_tol=slack):
            return False
    if None not in (one.verdict, other.verdict) and one.verdict != other.verdict:
        return False
    if one.choice is None or other.choice is None:
        return True
    # Each reading names the options in its own way, and one may split a decision that the other keeps whole.
    mine, theirs = (next(f for f in reading.findings if f.choice is not None) for reading in (first, second))
    match = closest(one.choice, [score.label for score in theirs.scores])
    if one.value is None or not theirs.scores:
        return likeness(one.choice, other.choice) >= 0.5
    return match in (None, other.choice, *theirs.ties) or len(mine.scores) != len(theirs.scores)


def _where_they_part(first: Reading, second: Reading) -> str:
    labels = [dict(reading.cited) for reading in (first, second)]
    places = []
    for quantity in sorted({*labels[0], *labels[1]}, key=lambda quantity: quantity.start):
        one, other = (cited.get(quantity) for cited in labels)
        if not (one and other and likeness(one, other) > 0.3):
            uses = [f"as the {label}" if label else "as beside the point" for label in (one, other)]
            places.append(f"Reading 1 takes {quoted(quantity.text)} {uses[0]}; reading 2 takes it {uses[1]}.")
    return " ".join(
        ["I read this in two ways, which give different answers.", *places[:_MOST_PLACES], "Which do you mean?"]
    )


def how_it_differs(reading: Reading, rival: Reading) -> str:
    """What this reading says and its rival does not, the most unlike first."""
    mine, theirs = (_statements(one) for one in (reading, rival))
    own = [sentence for sentence in mine if sentence not in theirs]
    unlike = sorted(own, key=lambda sentence: max((likeness(sentence, other) for other in theirs), default=0))[:4]
    return " ".join(sentence for sentence in own if sentence in unlike) or "As I understood it below."


def _statements(reading: Reading) -> list[str]:
    sentences = understanding_of(reading.problem, ()).sentences
    return [*sentences, *(f"The question is {finding.query}." for finding in reading.findings)]

"""Two readings of one message: do they give the same answer, and if not, where do they part?"""

from collections import defaultdict
from collections.abc import Sequence
from math import isclose

import numpy as np
from numpy.typing import NDArray

from causal_advisor.advice.answers import answer_of, status_of
from causal_advisor.advice.understanding import understanding_of
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.replies import Decline, Explain, Reword
from causal_advisor.text.quantities import currency_in
from causal_advisor.text.words import likeness
from causal_tools import Finding, parse_query
from causal_tools.wording import is_currency, quoted

_MOST_PLACES = 2


def reconcile(first: Reading, second: Reading) -> tuple[tuple[Reading, ...], str | None]:
    """The readings to go on with, and the question to put first if they cannot be trusted as they are."""
    pair = (first, second)
    for kinds in (Decline, Explain | Reword):
        if all(isinstance(reading.reply, kinds) for reading in pair):
            return (max(pair, key=lambda reading: len(reading.doubts)),), None
    usable = [reading for reading in pair if _is_usable(reading)]
    # If either finds something to ask, the answer that the other gives may rest on a guess.
    if asking := [reading for reading in usable if not _answers(reading)]:
        return (min(asking, key=lambda reading: (reading.problem is None, len(reading.faults))),), None
    if not usable:
        return (next(reading for reading in pair if not isinstance(reading.reply, Explain | Reword)),), None
    if len(usable) == 1:
        return (usable[0],), "Only one of my two readings made a model of this. Is what I understood right?"
    if not _agree(first, second):
        return pair, _where_they_part(first, second)
    return (max(pair, key=lambda reading: len(reading.findings)),), None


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
    """The main answers must agree, and so must every question that both put to the same tool."""
    one, other = answer_of(first.findings), answer_of(second.findings)
    slack = 2 * sum(finding.guarantee.error or 0 for finding in (*first.findings, *second.findings)) + 1e-12
    if not _are_close([one.value, *(one.bounds or ())], [other.value, *(other.bounds or ())], slack):
        return False
    if (
        is_currency(one.unit)
        and is_currency(other.unit)
        and currency_in(one.unit or "") != currency_in(other.unit or "")
    ):
        return False
    mine, theirs = _by_tool(first), _by_tool(second)
    pairs = [pair for tool in mine.keys() & theirs.keys() for pair in zip(mine[tool], theirs[tool], strict=False)]
    return all(_findings_agree(*pair, slack) for pair in pairs)


def _by_tool(reading: Reading) -> dict[str, list[Finding]]:
    findings = defaultdict(list)
    for finding in reading.findings:
        findings[parse_query(finding.query).tool.name].append(finding)
    return findings


def _are_close(mine: Sequence[float | None], theirs: Sequence[float | None], slack: float) -> bool:
    return len(mine) == len(theirs) and all(
        one == other or (one is not None and other is not None and isclose(one, other, rel_tol=1e-6, abs_tol=slack))
        for one, other in zip(mine, theirs, strict=True)
    )


def _findings_agree(mine: Finding, theirs: Finding, slack: float) -> bool:
    if not _are_close([mine.value], [theirs.value], slack) or {mine.verdict, theirs.verdict} == {True, False}:
        return False
    if mine.choice is None or theirs.choice is None:
        return True
    # The other options' values are shown too. One reading may split a decision that the other keeps whole, though.
    scores = [sorted(score.value for score in finding.scores) for finding in (mine, theirs)]
    return (len(scores[0]) != len(scores[1]) or _are_close(scores[0], scores[1], slack)) and _choose_alike(mine, theirs)


def _choose_alike(mine: Finding, theirs: Finding) -> bool:
    """Each reading names the options in its own way. Pairing the two choices must be as good as any pairing."""
    from scipy.optimize import linear_sum_assignment

    def best_total(likenesses: NDArray[np.float64]) -> float:
        return float(likenesses[linear_sum_assignment(likenesses, maximize=True)].sum())

    if theirs.ties and mine.ties:
        return True
    rows, columns = (
        list(dict.fromkeys([f.choice or "", *(score.label for score in f.scores)])) for f in (mine, theirs)
    )
    likenesses = np.array([[likeness(row, column) for column in columns] for row in rows])
    return bool(likenesses[0, 0] + best_total(likenesses[1:, 1:]) >= max(best_total(likenesses) - 1e-9, 1e-9))


def _where_they_part(first: Reading, second: Reading) -> str:
    labels = [dict(reading.cited) for reading in (first, second)]
    places = []
    for quantity in sorted({*labels[0], *labels[1]}, key=lambda quantity: quantity.start):
        one, other = (cited.get(quantity) for cited in labels)
        if not (one and other and likeness(one, other) > 0.3):
            uses = [f"as the {label}" if label else "as beside the point" for label in (one, other)]
            places.append(f"Reading 1 takes {quoted(quantity.text)} {uses[0]}; reading 2 takes it {uses[1]}.")
    return " ".join(
        ["I read this in two ways, which give different results.", *places[:_MOST_PLACES], "Which do you mean?"]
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

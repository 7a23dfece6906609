"""Two readings of one message: do they give the same answer, and if not, where do they part?"""

from collections import defaultdict

from causal_advisor.advice.answers import answer_of, status_of
from causal_advisor.advice.understanding import understanding_of
from causal_advisor.reading.causal_drafts import speaks_of_causes
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.llm.causal_agreement import agreed
from causal_advisor.reading.llm.likenesses import are_close, choose_alike, slack_of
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
    if any(reading.problem and speaks_of_causes(reading.problem) for reading in pair):
        shown = agreed(first, second)
    else:
        shown = max(pair, key=lambda reading: len(reading.findings)) if _agree(first, second) else None
    return ((shown,), None) if shown and _share_a_currency(first, second) else (pair, _where_they_part(first, second))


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
    slack = slack_of(*first.findings, *second.findings)
    if not are_close([one.value, *(one.bounds or ())], [other.value, *(other.bounds or ())], slack):
        return False
    mine, theirs = _by_tool(first), _by_tool(second)
    pairs = [pair for tool in mine.keys() & theirs.keys() for pair in zip(mine[tool], theirs[tool], strict=False)]
    return all(_findings_agree(*pair, slack) for pair in pairs)


def _share_a_currency(first: Reading, second: Reading) -> bool:
    units = [answer_of(reading.findings).unit for reading in (first, second)]
    return len({currency_in(unit) for unit in units if unit and is_currency(unit)}) < 2


def _by_tool(reading: Reading) -> dict[str, list[Finding]]:
    findings = defaultdict(list)
    for finding in reading.findings:
        findings[parse_query(finding.query).tool.name].append(finding)
    return findings


def _findings_agree(mine: Finding, theirs: Finding, slack: float) -> bool:
    if not are_close([mine.value], [theirs.value], slack) or {mine.verdict, theirs.verdict} == {True, False}:
        return False
    if mine.choice is None or theirs.choice is None:
        return True
    # The other options' values are shown too. One reading may split a decision that the other keeps whole, though.
    scores = [sorted(score.value for score in finding.scores) for finding in (mine, theirs)]
    return (len(scores[0]) != len(scores[1]) or are_close(scores[0], scores[1], slack)) and choose_alike(mine, theirs)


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

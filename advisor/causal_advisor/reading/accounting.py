"""Every number that the user wrote is used, or left out for a reason, or asked about."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from causal_advisor.reading.own_words import is_innocent
from causal_advisor.reading.quotations import UserText
from causal_advisor.reading.replies import Unused
from causal_advisor.text.quantities import Quantity
from causal_advisor.text.words import stems
from causal_tools.wording import listed, quoted

_OF_CHANCE = re.compile(
    r"chance|probab|likel|odds|of the time|\brisk of|sensitiv|specific|prevalen|\btimes? (?:in|out of)", re.I
)
_CORRECTION = re.compile(
    r"\b(?:I meant|I mean|correction|(?:make|scratch) that|typo|should (?:be|read|have been))\b", re.I
)
_TOO_COMMON = stems("yes no not true false other none")


@dataclass
class Account:
    left_out: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def account_for(
    text: UserText, start: int, used: Collection[Quantity], unused: Sequence[Unused], events: Collection[str]
) -> Account:
    """Account for the numbers from `start` on. `events` holds the words for the model's uncertain events."""
    excuses = {quantity: excuse for excuse in unused for quantity in text.quantities_in(text.spans_of(excuse.quote))}
    event_stems = stems(" ".join(events)) - _TOO_COMMON
    account, unexplained = Account(), []
    for quantity in text.quantities:
        if quantity.start < start or quantity in used or quantity.is_incidental or quantity.value in (0, 1):
            continue
        excuse = excuses.get(quantity)
        if _is_the_rest(text, quantity, used):
            account.left_out.append(f"{quantity.text}: it is what the other chances leave")
        elif excuse is None:
            unexplained.append(_in_context(text, quantity))
            account.doubts.append(
                f"I could not place the {quantity.text} in {unexplained[-1]}. How does it bear on the question?"
            )
        elif _is_a_chance(quantity) and _is_corrected(text, quantity, used):
            account.left_out.append(f"{quantity.text}: you corrected it")
        elif _is_a_chance(quantity) and (excuse.about or _is_of_an_event(text, quantity, event_stems)):
            account.doubts.append(
                f"The {quantity.text} in {_in_context(text, quantity)} seems to be a chance that matters, "
                "but I found no place for it. How does it fit with the others?"
            )
        else:
            reason = excuse.reason if is_innocent(excuse.reason, text) else "judged not to bear on the answer"
            account.left_out.append(f"{quantity.text}: {reason}")
    if unexplained:
        account.faults.append(
            f"a number in each of these is neither an input nor listed under 'unused': {listed(unexplained, most=20)}."
        )
    return account


def _is_a_chance(quantity: Quantity) -> bool:
    return quantity.form != "money" and 0 < quantity.value < 1


def _is_of_an_event(text: UserText, quantity: Quantity, event_stems: frozenset[str]) -> bool:
    sentence = text.text[slice(*text.sentence_of(quantity))]
    is_in_a_table = any(table.start <= quantity.start < table.end for table in text.tables)
    return is_in_a_table or bool(_OF_CHANCE.search(sentence) or stems(sentence) & event_stems)


def _is_corrected(text: UserText, quantity: Quantity, used: Collection[Quantity]) -> bool:
    """Its own sentence, or a later one, says that it corrects something, and gives a chance that is in use."""
    sentences = [text.sentence_of(other) for other in used if _is_a_chance(other)]
    return any(end > quantity.start and _CORRECTION.search(text.text, start, end) for start, end in sentences)


def _is_the_rest(text: UserText, quantity: Quantity, used: Collection[Quantity]) -> bool:
    """As the 60% is in "40% it works and 60% it fails"."""
    if not _is_a_chance(quantity):
        return False
    beside = [q.value for q in text.quantities_in([text.sentence_of(quantity)]) if q in used and _is_a_chance(q)]
    runs = [beside[first:last] for first, last in combinations(range(len(beside[:12]) + 1), 2)]
    return any(abs(sum(run) + quantity.value - 1) < 1e-9 for run in runs)


def _in_context(text: UserText, quantity: Quantity) -> str:
    start, end = text.sentence_of(quantity)
    before, after = text.text[start : quantity.start].split(" "), text.text[quantity.end : end].split(" ")
    return quoted((" ".join(before[-5:]) + quantity.text + " ".join(after[:6])).strip())

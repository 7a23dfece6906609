"""Every number that the user wrote is used, or left out for a reason, or asked about."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from causal_advisor.reading.own_words import is_a_plain_reason
from causal_advisor.reading.quotations import UserText
from causal_advisor.reading.replies import Unused
from causal_advisor.text.quantities import Quantity
from causal_advisor.text.words import stems
from causal_tools.wording import listed, quoted

RESTATES = "It agrees with the counts beside it."  # From the built-in reader, this excuses even a chance.

_OF_CHANCE = re.compile(
    r"chance|probab|likel|odds|of the time|\brisk of|sensitiv|specific|prevalen|\btimes? (?:in|out of)", re.I
)
_CORRECTION = re.compile(r"\b(?:I meant?|correction|(?:make|scratch) that|typo|should (?:be|read|have been))\b", re.I)
# Figures that lie between 0 and 1 and are no chance. The words stand before the figure, in its clause.
_STATISTIC = re.compile(
    r"(?:correlat|coefficient|\bp[- ]values?\b|\b(?:r|rho) ?=|\bp ?<)(?:(?!chance|probab)[^;%])*$", re.I
)
_TOO_COMMON = stems("yes no not true false other none")
_MOST_DOUBTS = 20


@dataclass(frozen=True)
class Books:
    text: UserText
    used: Collection[Quantity]
    excuses: Sequence[Unused]
    events: Collection[str]  # The words for the model's uncertain events.
    latest: int = 0  # Where the latest message begins.
    is_trusted: bool = False  # The excuses are the built-in reader's.
    takes_facts: bool = False  # The model has a place for any rate or count of its events.


@dataclass
class Account:
    left_out: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def account_for(books: Books, start: int) -> Account:
    """Account for the numbers from `start` on. Chances are asked about first."""
    text, event_stems = books.text, stems(" ".join(books.events)) - _TOO_COMMON
    excuses = {q: excuse for excuse in books.excuses for q in text.quantities_in(text.spans_of(excuse.quote))}
    spare = [q for q in text.quantities if q.start >= start and q not in books.used and not q.is_incidental]
    account, unexplained, unfiled = Account(), [], []
    for quantity in sorted(spare, key=lambda quantity: not _is_a_chance(quantity)):
        excuse, words = excuses.get(quantity), _in_context(text, quantity)
        if len(account.doubts) == _MOST_DOUBTS:
            account.doubts.append("There are more numbers than I can place. Could you give only those that matter?")
            break
        if (
            _is_the_rest(books, quantity)
            and (books.is_trusted or stems(words) & event_stems)
            and not (excuse and excuse.about)
        ):
            account.left_out.append(f"{quantity.text}: it is what the other chances leave")
        elif counts := _counts_that_give(books, quantity):
            account.left_out.append(f"{quantity.text}: it is what {counts.text} comes to")
        elif excuse is None:
            unexplained.append(words)
            account.doubts.append(
                f"I could not place the {quantity.text} in {words}. How does it bear on the question?"
            )
        elif _is_a_chance(quantity) and _is_corrected(books, quantity):
            account.left_out.append(f"{quantity.text}: you corrected it")
        elif what := _what_matters(books, quantity, excuse, event_stems):
            unfiled += [words] * books.takes_facts
            account.doubts.append(
                f"The {quantity.text} in {words} seems to be a {what} that matters, "
                "but I found no place for it. How does it fit with the others?"
            )
        else:
            is_shown = books.is_trusted or is_a_plain_reason(excuse.reason)
            account.left_out.append(f"{quantity.text}: {excuse.reason if is_shown else 'judged not to bear on it'}")
    if unexplained:
        account.faults.append(
            f"a number in each of these is neither an input nor listed under 'unused': {listed(unexplained, most=20)}."
        )
    if unfiled:
        account.faults.append(
            f"each of these holds a rate or count of a modelled variable. Make it a fact: {listed(unfiled, most=20)}."
        )
    return account


def _what_matters(books: Books, quantity: Quantity, excuse: Unused, event_stems: frozenset[str]) -> str | None:
    """Whether it is a chance or a count that no reason can excuse."""
    if books.is_trusted and excuse.reason == RESTATES:
        return None
    text = books.text
    before = text.text[text.sentence_of(quantity)[0] : quantity.start]
    if books.takes_facts and quantity.form == "plain" and _STATISTIC.search(before):
        return None
    if _is_a_chance(quantity):
        return "chance" if excuse.about or _is_of_an_event(text, quantity, event_stems) else None
    if not (books.takes_facts and (quantity.parts or (quantity.form == "plain" and quantity.value.is_integer()))):
        return None
    headings = [
        heading.text
        for table in text.tables
        for row in table.rows
        for heading, cell in zip(table.header, row, strict=False)
        if cell.start <= quantity.start < cell.end
    ]
    return "count" if excuse.about or quantity.parts or stems(" ".join(headings)) & event_stems else None


def _counts_that_give(books: Books, quantity: Quantity) -> Quantity | None:
    """As 81/87 gives the 93% of "81/87 (93%)"."""
    if quantity.form != "percent":
        return None
    rounding = 0.005 / 10 ** len(re.sub(r"\D", "", quantity.text.partition(".")[2]))
    beside = books.text.quantities_in([(quantity.start - 4, quantity.end + 4)])
    return next((q for q in beside if q.parts and q in books.used and abs(q.value - quantity.value) <= rounding), None)


def _is_a_chance(quantity: Quantity) -> bool:
    return quantity.form != "money" and 0 < quantity.value < 1


def _is_of_an_event(text: UserText, quantity: Quantity, event_stems: frozenset[str]) -> bool:
    sentence = text.text[slice(*text.sentence_of(quantity))]
    is_in_a_table = any(table.start <= quantity.start < table.end for table in text.tables)
    return is_in_a_table or bool(_OF_CHANCE.search(sentence) or stems(sentence) & event_stems)


def _is_corrected(books: Books, quantity: Quantity) -> bool:
    """A chance that is in use follows it, in a later message or in a sentence that says it corrects something."""
    sentences = [books.text.sentence_of(other) for other in books.used if _is_a_chance(other)]
    return any(
        quantity.start < books.latest < end
        or (quantity.start < end and _CORRECTION.search(books.text.text, start, end))
        for start, end in sentences
    )


def _is_the_rest(books: Books, quantity: Quantity) -> bool:
    """As the 60% is in "40% it works and 60% it fails"."""
    if not _is_a_chance(quantity):
        return False
    sentence = books.text.quantities_in([books.text.sentence_of(quantity)])
    beside = [other.value for other in sentence if other in books.used and _is_a_chance(other)][:12]
    runs = [beside[first:last] for first, last in combinations(range(len(beside) + 1), 2)]
    return any(abs(sum(run) + quantity.value - 1) < 1e-9 for run in runs)


def _in_context(text: UserText, quantity: Quantity) -> str:
    start, end = text.sentence_of(quantity)
    before = text.text[max(start, quantity.start - 200) : quantity.start].split(" ")
    after = text.text[quantity.end : min(end, quantity.end + 200)].split(" ")
    return quoted((" ".join(before[-5:]) + quantity.text + " ".join(after[:6])).strip().rstrip("."))

"""What a table's cells and headings hold, and the gambles that are made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from causal_advisor.reading.builtin.decisions.asks import BURDENS
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

Odds = Token | Literal["rest", "missing"]

GAINS = frozenset(
    forms("""profit~ payoff~ pay-off~ return returns revenue~ npv npvs net_present_value gain gains income~ earnings
    earn~ margin~ qaly~ saving savings saved yield yields takings sales proceeds winnings prize~ reward~ benefit~ bonus
    receipts turnover payout~ surplus royalties salary contribution~""")
)
PAYMENTS = frozenset(
    forms("""cost costs loss losses lost expense~ expenditure~ outlay~ spend spending penalty penalties fines damage
    damages bill bills investment stake payable owed debts liability liabilities""")
)
COSTS = PAYMENTS | BURDENS
SCALES = frozenset(forms("k m mm mn bn thousand~ million~ billion~ lakh~ crore~ 000 000s s"))
_BLANKS = ("n", "a", "na")


@dataclass(frozen=True)
class Entry:
    token: Token
    measure: Tokens  # The words of its heading that say what it measures.
    heading: Tokens = ()
    remark: Tokens = ()  # The other words of its cell.


@dataclass(frozen=True)
class Case:
    event: Tokens
    chance: Odds
    entries: tuple[Entry, ...] = ()  # Empty if the table leaves the case unsaid.


@dataclass(frozen=True)
class Gamble:
    name: Tokens
    sure: tuple[Entry, ...] = ()
    cases: tuple[Case, ...] = ()

    @property
    def uncertain(self) -> tuple[Entry, ...]:
        return tuple(entry for case in self.cases for entry in case.entries)


def is_blank(cell: Tokens) -> bool:
    return all((token.is_a("mark") and token.word != "?") or token.word in _BLANKS for token in cell)


def figure_in(cell: Tokens) -> Token | None:
    """The cell's one number, if that is what it holds: "$40k", "12 days", "a loss of 30", "nothing"."""
    numbers = having(cell, "number") or having(cell, "zero")
    return numbers[0] if len(numbers) == 1 and sum(bool(t.stem) for t in cell if t not in numbers) < 3 else None


def is_percentage(token: Token) -> bool:
    return token.quantity is not None and token.quantity.form in ("percent", "ratio")


def names_chance(heading: Tokens) -> bool:
    is_named = any(token.is_a("chance") or token.word in ("p", "prior") for token in heading)
    return is_named and not having(heading, "share") and not any(token.word == "odds" for token in heading)


def holds_chances(heading: Tokens, cells: Sequence[Tokens]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell) and not having(cell, "else", "sure")]
    numbers = [number for cell in filled if (number := figure_in(cell)) and number.value >= 0]
    if not filled or len(numbers) < len(filled) or any(n.quantity and n.quantity.unit for n in numbers):
        return False
    if any(token.stem for cell in filled for token in cell if not token.is_a("zero")):
        return False
    if names_chance(heading):
        return all(number.value <= (100 if any(t.word == "%" for t in heading) else 1) for number in numbers)
    return all(is_percentage(number) and number.value <= 1 for number in numbers)


def is_cost(words: Tokens) -> bool | None:
    """Whether the first measure named is a cost: "profit net of costs" is not, and "lost sales" are."""
    start = next((index for index, token in enumerate(words) if _is_measure(token)), len(words))
    run = [token.word for token in words[start : start + 2] if _is_measure(token)]
    if any(word.startswith("sav") for word in run) or any(t.word.startswith("avoid") for t in words[start:][:2]):
        return False
    return (
        any(word in COSTS for word in run)
        if run and (run != ["lost"] or not any(t.stem for t in words[start + 1 :]))
        else None
    )


def is_payment(words: Tokens) -> bool:
    """Whether the words name money that is paid, and not some other burden."""
    return bool(is_cost(words)) and any(token.word in PAYMENTS for token in words)


def split(heading: Tokens) -> tuple[Tokens, Tokens]:
    """The measure and the case in "Damage in a minor flood". In "High cost (40%)" no word is a measure."""
    cut = first_index(heading, "if", "else")
    if cut == len(heading):
        cut = next((i for i, t in enumerate(heading) if i and t.is_a("preposition", "mark", "not")), cut)
        is_led = bool(heading) and _is_measure(heading[cut - 1]) and bool(label(heading[cut:]))
        is_bare = all(_is_measure(token) or token.word in ("net", "total") for token in label(heading))
        if not is_led:
            return (heading, label(heading)) if is_bare else ((), label(heading))
    return heading[:cut], label(heading[cut:])


def label(heading: Tokens) -> Tokens:
    """Without its chance, its unit and its brackets."""
    kept = [t for t in heading if not t.is_a("share", "chance", "mark") and t.word != "p" and not _is_unit(t, heading)]
    while kept and kept[-1].is_a("preposition") and len(kept) > 1 and kept[-1].word in ("in", "of", "with"):
        kept.pop()
    return tuple(kept)


def _is_unit(token: Token, heading: Tokens) -> bool:
    index = heading.index(token)
    return token.word in SCALES and index > 0 and (len(token.word) > 2 or heading[index - 1].is_a("mark"))


def _is_measure(token: Token) -> bool:
    return token.word.replace("-", " ") in GAINS or token.word in COSTS

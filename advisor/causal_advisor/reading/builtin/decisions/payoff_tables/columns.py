"""Read one cell as an amount or a chance, and one heading as a cost or a case."""

from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    Entry,
    Odds,
    figure_in,
    is_blank,
    is_cost,
    is_payment,
    is_percentage,
    label,
    split,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import keys
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having
from causal_tools.spec.inputs import PROBABILITY

_OUTLAYS = frozenset(forms("quote quoted installation purchase construction subscription licence rental"))
USUAL = frozenset(forms("normal usual typical ordinary"))
LEVELS = USUAL | frozenset(forms("high low medium moderate average good bad poor strong weak up down other"))


@dataclass(frozen=True)
class Setting:
    """The words around the table."""

    statements: tuple[Tokens, ...]
    asked: Tokens
    ledger: Ledger


def entry_in(cell: Tokens, measure: Tokens, heading: Tokens, setting: Setting) -> Entry:
    token = figure_in(cell)
    if token is None or is_percentage(token):
        quote = setting.ledger.quote
        what = f"does {quote(cell)} stand for" if not is_blank(cell) else "belongs in the empty cell"
        raise Unclear(f"What single amount {what} under {quote(heading)}?")
    setting.ledger.place([token] if not token.value else ())
    return Entry(token, measure, heading, tuple(other for other in cell if other != token))


def chance_in(cell: Tokens, heading: Tokens, event: Tokens, setting: Setting) -> Odds | None:
    token, ledger = figure_in(cell), setting.ledger
    if token is None:
        ledger.place(cell, "else")
        return "rest" if having(cell, "else", "sure") else None
    if any(other.stem for other in cell if other != token) or token.quantity is None:
        raise Unclear(f"Is {ledger.quote(cell)} in the table a chance? Please write it as a percentage.")
    if any(word.word == "%" for word in heading) and not is_percentage(token):
        ledger.cite(token, f"chance of {ledger.words(label(event)) or 'the outcome'}", PROBABILITY, ("%", 0.01))
        return replace(token, quantity=replace(token.quantity, value=token.value / 100))
    return token


def event_of(heading: Tokens) -> Tokens:
    """The words "late delivery" in "Chance of late delivery"."""
    words = tuple(t for t in label(heading) if t.word not in ("x", "prior", "rate", "estimated", "occurrence"))
    return words[1:] if words and words[0].word in ("of", "that") else words


def is_outlay(heading: Tokens, setting: Setting) -> bool:
    """Whether a column holds something paid in every case, by its heading or by a sentence that says it is paid."""
    if having(heading, "if", "else", "verdict", "share", "not") or is_cost(heading) is False or having(heading, "harm"):
        return False
    measure, event = split(heading)
    is_level = any(token.word in LEVELS or token.is_a("most", "least", "change") for token in heading)
    if having(heading, "always") and not is_level:
        return True
    if is_level or (measure and event and event[0].word not in ("of", "to", "per") and measure != heading):
        return False
    is_said = any(
        keys(event) and keys(event) <= keys(words) and having(words, "pay", "always") and not having(words, "share")
        for words in setting.statements
    )
    return is_said or bool(having(heading, "charge")) or any(t.word in _OUTLAYS for t in heading) or is_payment(heading)


def odd_column(heading: Tokens, setting: Setting) -> Unclear:
    return Unclear(f"How do the figures under {setting.ledger.quote(heading)} bear on the choice, and in which case?")

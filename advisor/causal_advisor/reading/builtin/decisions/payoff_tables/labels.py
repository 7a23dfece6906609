"""The names of a table's options, and the other words in its headings."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.payoff_tables.cells import (
    SCALES,
    Entry,
    Gamble,
    is_cost,
    split,
)
from causal_advisor.reading.builtin.decisions.payoff_tables.measures import (
    UNITS,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import trimmed
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having
from causal_advisor.text.numerals import CURRENCIES

_ITEMS = ("cost", "costs", "fees", "revenue", "revenues", "sales", "tax", "profit", "expenses")
_SUMMARIES = ("total", "totals", "sum", "average", "mean", "expected", "emv", "difference", "maximum", "max", "best")


def place_labels(gambles: Sequence[Gamble], table: Tokens, ledger: Ledger) -> None:
    """The words of a name or a heading warn of nothing, unless they are a remark on an option or on a figure."""
    remarks = {token for entry in entries_of(gambles) for token in entry.remark}
    remarks |= {
        t for entry in entries_of(gambles) for t in having(entry.measure, "attitude", "measure", "past", "repeat")
    }
    remarks -= {token for entry in entries_of(gambles) for token in entry.measure if token.word.endswith("case")}
    for gamble in gambles:
        ledger.place(name_in(gamble.name), "attitude", "measure", "past", "repeat")
        remarks |= set(gamble.name[len(name_in(gamble.name)) :])
        for words in (name_in(gamble.name), *(case.event for case in gamble.cases)):
            for token in having(words, "number"):
                if not any(token == case.chance for case in gamble.cases):
                    ledger.set_aside(token, "It is part of a name in the table.")
    ledger.place(
        t for t in table if not t.quantity and (t not in remarks or t.word == "present value") and t.word != "regret"
    )
    cited = {entry.token for entry in entries_of(gambles)}
    for token in having(table, "amount"):
        if token not in cited and not ledger.is_cell(token) and token.quantity and not token.quantity.unit:
            ledger.set_aside(token, "It is part of a name in the table.")


def option_of(gamble: Gamble, is_lone: bool, ledger: Ledger) -> Option:
    words = name_in(gamble.name)
    remark = gamble.name[len(words) :]
    is_odd = (
        having(remark, "period", "sell")
        or any(t.word in {*SCALES, *UNITS, *CURRENCIES} for t in remark)
        or any(t.word.endswith("ed") or t.word in ("gone", "taken", "full") for t in remark)
    )
    if is_odd or any(token.word in ("*", "†") for token in gamble.name):
        raise Unclear(f"How does {ledger.quote(remark)} bear on {ledger.quote(words)}?")
    measure, rest = split(words)
    is_item = (
        bool(words)
        and words[-1].word in _ITEMS
        and all(token.is_a("gain", "loss", "charge", "always", "total", "adjust") for token in words)
    )
    is_item |= any(token.word in _SUMMARIES for token in words[:1] + words[1:][-1:])
    is_item |= any(token.word == "both" for token in words) and bool(having(ledger.tokens, "single"))
    if is_lone and (is_item or not words or measure == words):
        return Option("go ahead", words or gamble.uncertain[0].heading or (gamble.uncertain[0].token,), is_named=True)
    if not words or is_item:
        raise Unclear(
            f"Is {ledger.quote(gamble.name)} in the table an option? Please give only options, chances and payoffs."
        )
    if measure and measure != words and is_cost(measure) is not None:  # "Profit from renting".
        words = trimmed(rest) or rest[-1:] or words
    return Option(ledger.words(words).replace('"', ""), words, is_named=True)


def name_in(words: Tokens) -> Tokens:
    return words[: next((index for index, token in enumerate(words) if index and token.word == "("), len(words))]


def entries_of(gambles: Sequence[Gamble]) -> list[Entry]:
    return [entry for gamble in gambles for entry in (*gamble.sure, *gamble.uncertain)]

"""Numbers around a table that no payoff depends on."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import Gamble, is_cost
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import Setting
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import keys, named_in
from causal_advisor.reading.builtin.decisions.payoff_tables.measures import is_caption, rates_in
from causal_advisor.reading.builtin.decisions.payoff_tables.notes import is_in_use, names_of
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.message import is_count
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having

_PICKING = frozenset(forms("any best top choose pick select fund take buy run build afford back which"))
_MONEY = ("gain", "loss", "charge", "pay")


def set_aside_scenery(gambles: Sequence[Gamble], table: Tokens, setting: Setting) -> None:
    ledger = setting.ledger
    sizes = {len(gambles), *(len(gamble.cases) for gamble in gambles), sum(bool(gamble.cases) for gamble in gambles)}
    labels = keys(tuple(t for g in gambles for words in (g.name, *(case.event for case in g.cases)) for t in words))
    for words in (*setting.statements, setting.asked):
        for index, token in enumerate(words):
            if not token.is_a("amount") or is_in_use(gambles, token):
                continue
            is_picked = index > 0 and words[index - 1].word in _PICKING  # "Choose two" changes the problem.
            is_before = words is not setting.asked and token.start < table[0].start
            if is_count(token) and token.value in sizes and not is_picked and not _is_repeat(_noun(words, index)):
                ledger.set_aside(token, "It counts things that the table lists.")
                ledger.place(word for word in words[index - 1 : index] if word.word in ("under", "over"))
            elif keys((token,)) <= labels and (having(words, "share", "equal", "offer") or not _is_sum(words, index)):
                ledger.set_aside(token, "It is part of a name in the table.")
            elif is_before and not is_picked and _is_scenery(words, index, gambles, table, setting):
                ledger.set_aside(token, "It describes the setting, and no payoff depends on it.")
                ledger.place(words[max(0, index - 1) : index + 3], "limit", "evasion")


def _is_scenery(words: Tokens, index: int, gambles: Sequence[Gamble], table: Tokens, setting: Setting) -> bool:
    token, noun, tokens = words[index], _noun(words, index), setting.ledger.tokens
    following = [after.word for after in words[index + 1 : index + 3]]
    if (
        token.text.isdigit()
        and 1900 < token.value < 2100
        and index > 0
        and not keys(noun)
        and not _is_sum(words, index)
    ):
        return True
    if rates_in(tokens) or any(other.word in ("unit", "apiece") for other in tokens):
        return False  # The number could multiply a payoff.
    if following == ["to", "invest"]:
        return _needs_no_stake(gambles, table, setting)
    if _is_repeat(noun):  # A span that the table covers, or one that is past.
        is_covered = words[index - 1].word in ("over", "next") and (is_caption(words) or having(words, *_MONEY))
        return not having(noun, "repeat") and bool(is_covered or any(other.word == "been" for other in words[:index]))
    is_ours = keys(noun) & (keys(table) | keys(setting.asked)) or named_in(words, names_of(gambles))
    is_counted = keys(noun) or following == ["of", "us"]
    return bool(is_counted) and not (is_ours or _is_sum(words, index) or having(words, "repeat"))


def _needs_no_stake(gambles: Sequence[Gamble], table: Tokens, setting: Setting) -> bool:
    """A sum to invest matters if it must cover a cost, or be taken off what it becomes to give a gain."""
    if any(gamble.sure and gamble.cases for gamble in gambles) or any(t.word == "net" for t in setting.asked):
        return False
    said = (*table, *sum(setting.statements, ()))
    gives_gains = is_cost(said) is False and not any(token.word in ("worth", "value", "values") for token in said)
    return gives_gains or is_cost(setting.asked) is None


def _noun(words: Tokens, index: int) -> Tokens:
    after = words[index + 1 : index + 4]
    return after[: first_index(after, "preposition", "joiner", "be", "helper", "limit")]


def _is_repeat(noun: Tokens) -> bool:
    return any(token.is_a("repeat") or (token.is_a("period") and token.word.endswith("s")) for token in noun)


def _is_sum(words: Tokens, index: int) -> bool:
    quantity, reach = words[index].quantity, 1 if keys(_noun(words, index)) else 3
    return bool((quantity and quantity.unit) or having(words[max(0, index - reach) : index + 2], *_MONEY))

"""Clauses that state no figure. Before the figures begin they may set the scene. After, they may add nothing."""

from causal_advisor.reading.builtin.decisions.asks import HARMLESS
from causal_advisor.reading.builtin.decisions.checks import says_gross
from causal_advisor.reading.builtin.decisions.facts import Facts
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import figures, unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_tools.wording import quoted

_ALLOWED = (*HARMLESS, "independent", "always", "study", "full", "cover", "learn", "after")


def check_idle(facts: Facts, known: Stems, events: Stems, has_table: bool, ledger: Ledger) -> None:
    first = figures(ledger.tokens)[0].start
    names = [option.words for option in facts.options]
    for words in facts.idle:
        if all(ledger.is_placed(token) or any(token in name for name in names) for token in words):
            continue
        unknown = unknown_words(words, known, *_ALLOWED) + unknown_words(having(words, "name"), known)
        subjects = mentioned(words[:4], names)
        is_about_one = len(subjects) == 1 and len(names) > 1
        is_done = any(
            token.word.endswith("ed") or token.word in ("sold", "gone", "taken", "out") for token in words[1:]
        )
        if is_about_one and is_done and having(words, "be", "have"):
            raise Unclear(f"Does {ledger.quote(words)} rule out {quoted(facts.options[subjects[0]].name)}?")
        is_caption = has_table and having(words, "caption") and having(words, *MONEY) and not subjects
        is_caption = is_caption and len(unknown) < 2 and not having(words, "rival")
        is_heading = ledger.text[words[-1].end :].lstrip("*")[:1] in (":", "\n") and len(words) < 6
        is_exclusive = any(token.word == "one" or token.is_a("single") for token in words) and not is_about_one
        is_exempt = words[0].start < first or is_caption or is_heading or is_exclusive
        if not is_exempt and (_is_new(words, unknown, events, ledger) or _is_unpriced(words, is_about_one, has_table)):
            raise Unclear(f"How does {ledger.quote(words)} bear on the decision?")
        ledger.place(words, "single")
        ledger.place(words if having(words, "always") else (), "past")  # "The cost is paid either way".
        if is_caption or (
            not having(words, "period") and (words[0].start < first or not (unknown or having(words, *MONEY)))
        ):
            ledger.place(token for token in words if token.word == "each")
        if having(words, "full") and not having(words, "not"):  # A policy that covers the loss in full.
            ledger.place(words, "cover")


def _is_new(words: Tokens, unknown: Tokens, events: Stems, ledger: Ledger) -> bool:
    """A clause that leads up to a figure has some latitude. One that trails it, or stands alone, has none."""
    at = ledger.tokens.index(words[0])
    if _reaches_figure(ledger.tokens[at:], ledger):
        return len(unknown) > 2
    if _reaches_figure(ledger.tokens[at::-1], ledger):
        return bool(unknown) or any(
            token.word == "risk" or (token.is_a("verdict") and token.is_negative) for token in words
        )
    return bool(unknown) or (bool(stems(words) & events) and not having(words, "offer", "independent", "verdict"))


def _is_unpriced(words: Tokens, is_about_one: bool, has_table: bool) -> bool:
    """Whether the clause speaks of a cost and gives no figure for it."""
    if having(words, "full", "verdict", "offer") or says_gross(words) or not having(words, "loss", "charge", "pay"):
        return False
    return is_about_one or not (has_table or having(words, "always"))


def _reaches_figure(outward: tuple[Token, ...], ledger: Ledger) -> bool:
    for token in outward:
        start, end = sorted((token.end, outward[0].end))
        if token.word in (".", "?", "!") or "\n" in ledger.text[start:end]:
            return False
        if token.is_a("number"):
            return True
    return False

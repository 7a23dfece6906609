"""Clauses that state no figure. They may tell any story, but for words that would change the problem."""

from causal_advisor.reading.builtin.decisions.asks import HARMLESS
from causal_advisor.reading.builtin.decisions.checks import says_gross
from causal_advisor.reading.builtin.decisions.facts import Facts
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import figures, unknown_words
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having
from causal_tools.wording import quoted

_TASTES = ("prefer", "want", "need", "like", "valu")


def check_idle(facts: Facts, known: Stems, events: Stems, ledger: Ledger) -> None:
    first = min((amount.token.start for amount in facts.amounts), default=figures(ledger.tokens)[0].start)
    last = max(amount.token.start for amount in facts.amounts)
    names = [option.words for option in facts.options]
    for words in facts.idle:
        if not stems(words) or all(ledger.is_placed(t) or any(t in name for name in names) for t in words):
            continue
        if words[0].word == "once" and any(stems(words[1:]) <= stems(name) for name in names):  # "Once restored".
            continue
        if having(words, "share") and all(ledger.is_placed(t) or t.is_a("chance", "preposition") for t in words):
            continue  # "Each with probability 0.5".
        if _denies_the_risk(words, events, facts):
            ledger.place(words, "abolish", "not")
            continue
        subjects = mentioned(words[:4], names)
        is_about_one = len(subjects) == 1 and len(names) > 1
        state = words[first_index(words, "be", "have") :]
        is_done = any(token.word.endswith("ed") or token.word in ("sold", "gone", "taken", "out") for token in state)
        if is_about_one and is_done and having(words, "be", "have") and not having(words, "offer", "plain"):
            raise Unclear(f"Does {ledger.quote(words)} rule out {quoted(facts.options[subjects[0]].name)}?")
        is_heading = ledger.text[words[-1].end :].lstrip("*")[:1] in (":", "\n") and len(words) < 6
        is_exclusive = (
            any(token.word in ("one", "both") or token.is_a("single") for token in words) and not is_about_one
        )
        is_scene = words[0].start < first and not (is_about_one and words[0].start > figures(ledger.tokens)[0].start)
        is_taste = any(t.word.startswith(_TASTES) and not t.is_a("chance") for t in words)
        is_taste &= bool(having(words, "sure", "chance"))
        is_afterthought = words[0].start > last and words[0].text.istitle() and len(_new(words, known)) > 0
        is_afterthought &= not is_exclusive and not _is_reassuring(words) and not says_gross(words)
        if (
            is_taste
            or is_afterthought
            or (not (is_scene or is_heading) and _is_telling(words, known, events, is_about_one))
        ):
            raise Unclear(f"How does {ledger.quote(words)} bear on the decision?")
        ledger.place(words, "single")
        ledger.place(words if having(words, "always") else (), "past")  # "The cost is paid either way".
        if not having(words, "period") and (is_scene or not having(words, *MONEY)):
            ledger.place(token for token in words if token.word == "each")
        if is_exclusive and having(words, "not") and not having(words, *MONEY):  # "She cannot do both".
            ledger.place(token for token in words if token.word == "both" or token.is_a("not"))
        if _is_reassuring(words):
            ledger.place(words, "cover", "not", "change")


def _new(words: Tokens, known: Stems) -> Tokens:
    return unknown_words(words, known, *HARMLESS, "independent", "always", "study", "full", "learn", "after")


def _denies_the_risk(words: Tokens, events: Stems, facts: Facts) -> bool:
    """As "which eliminates the risk" and "a new lift will not fail" do, of an option that is sure in any case."""
    gambles = mentioned(words, [option.words for option in facts.options])
    if any(facts.options[index].outcomes for index in gambles) or all(option.outcomes for option in facts.options):
        return False
    at = first_index(words, "abolish")
    is_risk = having(words[at:], "chance", "harm") or stems(words[at:]) & events
    is_abolished = is_risk and not stems(words[:at]) and not having(words, "not", "helper")
    is_immune = words[0].word in ("a", "an") and len(having(words, "not")) == 1 and words[-1].is_negative
    is_partial = having(words, "most", "hedge", "repeat", "number") or any(
        t.word in ("some", "part", "much") for t in words
    )
    return bool(is_abolished or is_immune) and not is_partial


def _is_reassuring(words: Tokens) -> bool:
    """As "covers any loss in full", "removes all risk" and "no further cost" are."""
    is_whole = having(words, "full") or any(token.word in ("all", "any") for token in words)
    is_denied = words[-1].is_a("loss", "charge", "pay", "chance") and any(token.word == "no" for token in words[-4:])
    return is_denied or bool(is_whole and having(words, "cover", "change") and not having(words, "not"))


def _is_telling(words: Tokens, known: Stems, events: Stems, is_about_one: bool) -> bool:
    """Whether the clause hints at a cost, a risk, an option or a piece of news that has no figure."""
    if _is_reassuring(words) or says_gross(words) or having(words, "independent"):
        return False
    is_unpriced = having(words, "loss", "charge", "pay") and not having(words, "full", "offer")
    is_unpriced = is_unpriced and (is_about_one or not having(words, "always"))
    is_risk = having(words, "chance", "hedge") or any(t.is_a("verdict") and t.is_negative for t in words)
    is_news = stems(words) & events and not having(words, "offer", "verdict")
    is_option = unknown_words(having(words, "name"), known) or (
        having(words, "most", "least") and having(words, "result")
    )
    is_extra = _new(words, known) and (
        is_about_one or having(words, "learn", "first", "instead", "cover", "rival", "gain", "extra")
    )
    return bool(is_unpriced or is_risk or is_news or is_option or is_extra)

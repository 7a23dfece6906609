"""The words that say which case a chance or an amount is about."""

from itertools import pairwise

from causal_advisor.reading.builtin.decisions.parts import MONEY, Part
from causal_advisor.reading.builtin.decisions.subjects import offered_in, subject_of, tidied
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

_SETTINGS = ("in", "on", "under", "during", "with", "at")
_NO_EVENT = (*MONEY, "sure", "always", "extra", "total", "period", "unit", "net", "gross", "result", "offer", "instead")


def event_of(part: Part, before: Part | None) -> Tokens:
    """`before` is the part before it, if that has no figure: the "A fire" of "A fire, with probability 0.1"."""
    if part.condition or part.event:
        return part.condition or _plain(part.event)
    body = part.body
    if part.amount:
        at = body.index(part.amount)
        start = first_index(body, "chance")
        lead = body[start + 1 : at] if start < at else ()
        lead = lead[: first_index(lead, "result", "person")] if not having(lead, "verdict") else lead
        return _phrase(_plain(lead)) or _phrase(_trailing(body[at + 1 :]))
    share = first_index(body, "share")
    if stems(body[:share]) and not having(body, "chance") and [t.word for t in body[share + 1 : share + 2]] == ["of"]:
        return _plain(body[:share])  # "Sunny days make up 60% of the summer".
    start = first_index(body, "chance")
    is_noun = (start < len(body) and body[start].word not in ("of the time", "likely")) or start < len(body) - 1
    after = _plain(body[start + 1 :]) if is_noun else ()
    if stems(after) and not all(token.is_a("period") for token in after if token.stem):
        return after
    reports = [index for index, token in enumerate(body) if _is_report(token, body[index + 1 :])]
    event = _plain(body[reports[-1] + 1 :] if reports else body)
    return event if stems(event) or having(event, "not") or not before else _plain(before.tokens)


def setting_of(part: Part, name: Tokens) -> Tokens:
    """The "in a wet year" of "$500 in a wet year", or the subject of "A dry hole is worth nothing"."""
    assert part.amount is not None
    body = part.body
    after = _phrase(_trailing(body[body.index(part.amount) + 1 :]))
    subject = (subject_of(part) or having(part.head[:3], "verdict")) if offered_in(body) is None else ()
    subject = _phrase(subject) if not set(subject) & set(name) else ()
    subject = having(part.head[:1], "not") + subject if subject and not subject[0].is_a("not") else subject
    return next((words for words in (after, subject) if stems(words) - stems(name)), ())


def place_event(event: Tokens, ledger: Ledger) -> None:
    """In "if prices do not rise" or "if it meets the deadline", a warning word only names the case."""
    ledger.place(event, "if", "not", "change", "adjust", "attitude")
    ledger.place(token for before, token in pairwise(event) if token.is_a("limit") and before.is_a("article", "be"))


def is_hedged(part: Part, setting: Tokens) -> bool:
    """The words "might earn $600" and "earns $600 in a good year" give no sure amount."""
    head = part.head
    is_possible = any(
        token.word in ("might", "could", "may", "can") and having(head[index + 1 : index + 2], "result", "be")
        for index, token in enumerate(head)
    ) and not (having(part.tokens, "sell", "sure", "take") or (having(head, "pay") and part.closer in ("or", ",")))
    body = part.body
    at = body.index(setting[0]) if setting and setting[0] in body else 0
    is_case = at > 1 and body[at - 2].word in ("in", "under", "during", "on") and body[at - 1].word in ("a", "an")
    is_past = any(t.is_a("result") and t.word.endswith("ed") and not t.is_a("sure") for t in head[-1:])
    return (
        is_possible
        or (is_past and not having(head, "be", "have"))
        or (is_case and len(setting) > 1)
        or bool(having(body, "chance", "hedge"))
    )


def _is_report(token: Token, following: Tokens) -> bool:
    """The verb of "she thinks that it will rain" or "he gives the order a 45% chance"."""
    is_given = token.word in ("give", "gives", "assigns", "assign") and bool(having(following, "chance"))
    return is_given or token.is_a("report") or token.word == "expects"


def _plain(tokens: Tokens) -> Tokens:
    """Without the chance itself, and without a closing "on Saturday" or "next year"."""
    words = tuple(token for token in tokens if not token.is_a("share", "chance", "else"))
    first = next((index for index, token in enumerate(words) if token.stem or token.is_a("not")), len(words))
    lead = words[first - 1 : first] if first and words[first - 1].word in ("it", "they") else ()
    lead = words[first - 2 : first] if first > 1 and words[first - 2].word in ("it", "they") else lead
    return lead + tidied(words[first:], keeps="all")


def _trailing(tokens: Tokens) -> Tokens:
    """The phrase after an amount, leaving out "in revenue" and "with probability 0.3"."""
    words = tokens[: first_index(tokens, "chance", "share", "equal")]
    start = next(
        (i for i, t in enumerate(words) if (t.word in _SETTINGS or t.is_a("not", "after")) and _opens(words, i)), None
    )
    return words[start:] if start is not None else ()


def _opens(words: Tokens, index: int) -> bool:
    following: list[Token] = [token for token in words[index + 1 : index + 4] if token.stem]
    is_wage = bool(following) and following[0].is_a(*MONEY) and not following[0].is_a("verdict")
    return bool(following) and not is_wage


def _phrase(words: Tokens) -> Tokens:
    has_content = any(token.stem and (token.is_a("verdict") or not token.is_a(*_NO_EVENT)) for token in words)
    return tidied(words, keeps="all") if has_content else ()

"""Which numbers are payoffs, in what unit, and whether each is gained or paid."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.facts import Amount, Facts, Role
from causal_advisor.reading.builtin.decisions.parts import MONEY, Part
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import is_count
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having
from causal_advisor.text.quantities import currency_in, scale_in

_SCALE = re.compile(r"\bin [$€£]? ?(?:thousands|millions|billions)(?: of ([a-z ]+)|(?=[.,:;)]))", re.IGNORECASE)
_OBJECTS = ("me", "us", "you", "him", "her")
_QUALIFIERS = ("sure", "extra", "always", "total", "period", "gross", "net")


def payoffs_in(sentences: Sequence[Sentence], ledger: Ledger) -> dict[Token, str | None]:
    """The payoffs with their units. The 9 of "9 lifts" is none, when the others are in dollars or in minutes."""
    units = {t: unit_of(t, s.tokens) for s in sentences for t in having(s.tokens, "amount")}
    money = [unit for token, unit in units.items() if token.quantity and token.quantity.unit]
    counts = Counter(unit.rstrip("s") for token, unit in units.items() if unit and not is_count(token))
    usual = counts.most_common(1)[0][0] if counts and not money else None
    is_unitless = not money and sum(not unit for unit in units.values()) > 1 and max(counts.values(), default=0) < 2
    payoffs: dict[Token, str | None] = {}
    for token, unit in units.items():
        assert token.quantity is not None
        if token.quantity.unit:
            payoffs[token] = token.quantity.unit
        elif unit and unit.rstrip("s") == usual:
            payoffs[token] = max((other for other in units.values() if other and other.rstrip("s") == usual), key=len)
        elif not is_count(token) and not is_a_name(token, ledger) and (not unit or token.quantity.is_scaled):
            payoffs[token] = None
    return payoffs if not is_unitless else {t: u for t, u in payoffs.items() if not is_count(t)}


def amount_of(part: Part, earlier: Sequence[Amount], name: Tokens, is_cost: bool | None, ledger: Ledger) -> Amount:
    """`earlier` holds the amounts before it in its sentence, whose verb it may share."""
    assert part.amount is not None
    token, body = part.amount, part.body
    at = body.index(token)
    before = tuple(
        replace(t, classes=t.classes - {"loss", "charge"}) if t in name and t.is_a("deed") and t != body[at - 1] else t
        for t in body[:at]
    )
    after = body[at + 1 :][: first_index(body[at + 1 :], "chance", "share", "relative", "be", "helper")]
    role = _role(before, after, is_cost)
    if having(before[-2:], "dependence", "rival") and having(before[:-1], "result"):  # "Earns my brother $600".
        raise Unclear(f"Whose money is {token.text} in {ledger.quote(body)}?")
    payer = before[: first_index(before, "pay")]
    is_third_party = bool(stems(payer)) and not stems(payer) & stems(name) and not having(payer[-1:], "be", "result")
    if role == "pays" and token.value and is_third_party and not having(before[len(payer) :], "person"):
        raise _gain_or_cost(token, body, ledger)
    has_verb = having(before, "be", "have", "result") and not having(before, "take")
    if role is None and earlier and token.value and not has_verb:
        is_shared = all(other.role == earlier[-1].role for other in earlier) or not earlier[-1].token.value
        if earlier[-1].role == "loss" and not is_cost and not (token.quantity and token.quantity.is_signed):
            has_own_chance = bool(having(before, "chance"))
            is_verb = any(t.is_a("loss", "pay") and t.word not in ("loss", "cost") for t in earlier[-1].words)
            if not has_own_chance and not (is_shared and is_verb and not stems(before)):
                raise _gain_or_cost(token, body, ledger)
            role = None if has_own_chance else "loss"
        elif earlier[-1].role in ("gain", "pays"):
            role = earlier[-1].role
    if token.value and having(before[-2:], "most", "least") + having(after[:1], "least"):
        raise Unclear(f"What is {ledger.quote(body)} compared with? Please give the amount in full.")
    if token.value and not is_cost and after and after[0].is_a("most") and not stems(after[1:2]) and role != "loss":
        raise Unclear(f"What is {ledger.quote(body)} compared with? Please give the amount in full.")
    ledger.place(b for a, b in pairwise(before) if a.word == "be" and b.word == "paid")
    ledger.place([] if token.value else [token])
    is_listed = bool(earlier) and not stems(before) and not part.is_rest and not having(before, "chance")
    return Amount(token, role or "plain", having(earlier[-1].words, "extra", "harm") + body if is_listed else body)


def check_verbs(amounts: Sequence[Amount], known: Stems, ledger: Ledger) -> None:
    """A change of verb within one sentence marks a contrast: "goes up $900, or slips $300"."""
    verbs = {amount.token: verb for amount in amounts if amount.token.value and (verb := _verb(amount))}
    for amount in amounts:
        verb = verbs.get(amount.token)
        is_signed = amount.token.quantity is not None and amount.token.quantity.is_signed
        is_unknown = verb and not verb.is_a(*MONEY, "result", "mean") and verb.stem not in known and not is_signed
        is_unread = amount.role != "loss" and not having(amount.words, *MONEY, "mean")
        if verb and is_unknown and is_unread and any(other.stem != verb.stem for other in verbs.values()):
            raise _gain_or_cost(amount.token, amount.words, ledger)


def _verb(amount: Amount) -> Token | None:
    """The word that says what the amount is: the noun of "a $300 hit", or else the word before it."""
    at = amount.words.index(amount.token)
    before = amount.words[:at]
    if at and before[-1].word in ("a", "an") and stems(amount.words[at + 1 : at + 2]):
        return amount.words[at + 1]
    before = before[max((i + 1 for i, t in enumerate(before) if t.is_a("chance", "number", "be")), default=0) :]
    return next((token for token in before[::-1] if token.stem and not token.is_a(*_QUALIFIERS)), None)


def _gain_or_cost(token: Token, words: Tokens, ledger: Ledger) -> Unclear:
    return Unclear(f"Is {token.text} in {ledger.quote(words)} money that you gain, or that you pay?")


def scale_of(amount: Amount, ledger: Ledger) -> tuple[str, float] | None:
    """The factor of "All figures are in millions", which applies where no amount has a scale of its own."""
    amounts = [token.quantity for token in having(ledger.tokens, "amount") if token.quantity]
    found = [match[0] for match in _SCALE.finditer(ledger.text) if not match[1] or currency_in(match[1])]
    factor = scale_in(found[0]) if len(found) == 1 and not any(quantity.is_scaled for quantity in amounts) else None
    return (found[0], factor) if factor and abs(amount.token.value) < 10_000 else None


def check_rates(facts: Facts, asked: Tokens, ledger: Ledger) -> None:
    """Amounts "per acre" can be compared only with other amounts per acre."""
    rates = {a.token: rate for a in facts.amounts if (rate := rate_of(a)) and not rate[-1].is_a("period")}
    is_even = len({rate[-1].stem for rate in rates.values()}) == 1 and not having(asked, "total")
    for option in facts.options if rates else ():
        is_rated = [amount.token in rates for amount in option.amounts if amount.token.value]
        if not is_even or (is_rated and not is_rated[0]) or (option.sure and not all(is_rated)):
            raise Unclear(f"You wrote {ledger.quote(next(iter(rates.values())))}. What is each amount in total?")
    ledger.place((token for rate in rates.values() for token in rate), "repeat")


def unit_of(token: Token, tokens: Tokens) -> str | None:
    following = [t for t in tokens[tokens.index(token) + 1 :][:2] if not t.is_a("extra")]
    if token.quantity and token.quantity.unit:
        return token.quantity.unit
    noun = following[0] if following else None
    is_noun = noun and noun.stem and (noun.is_a("period", "unit") or not noun.is_a(*_QUALIFIERS, *MONEY, "usual"))
    return noun.text if noun and (is_noun or noun.word.startswith("qaly")) else None


def is_a_name(token: Token, ledger: Ledger) -> bool:
    """As in "Highway 101", "a 12-seat van" and "in 2019"."""
    at = ledger.tokens.index(token)
    before = ledger.tokens[at - 1]
    is_titled = at > 0 and before.text.istitle() and before.end + 1 == token.start and not before.is_a(*MONEY)
    is_dated = _is_year(token) and before.word in ("in", "since", "for", "from")
    return (is_titled and bool(before.stem)) or is_dated or ledger.text[token.end : token.end + 1] == "-"


def _is_year(token: Token) -> bool:
    return token.text.isdigit() and 1900 < token.value < 2100


def rate_of(amount: Amount) -> Tokens:
    """The "a crate" of "$30 a crate"."""
    after = amount.words[amount.words.index(amount.token) + 1 :] if amount.token in amount.words else ()
    for word, noun in pairwise(after[:4]):
        is_article = word.word in ("a", "an") and not having(after[: after.index(word)], "preposition", "be", "have")
        if (is_article or word.word in ("per", "each", "every")) and noun.stem and not noun.is_a("sure"):
            return amount.token, word, noun
    return ()


def _role(before: Tokens, after: Tokens, is_cost: bool | None) -> Role | None:
    """The noun after an amount decides ("a $200 loss"), or else the nearest money word before it."""
    start = 1 if after and after[0].word in ("in", "of") else 0
    nouns = after[start:][: first_index(after[start:], "preposition", "article", "person")][:3]
    named = [t for t in nouns if t.is_a("loss", "charge", "net", "income")]
    verbs = having(before, *MONEY)
    if is_cost and verbs and verbs[-1].is_a("pay") and not having(before, "offer"):
        return _payer(verbs[-1], before)
    if is_cost:  # Only a word that can mean nothing else makes a gain of it.
        is_gain = having((*before[-4:], *nouns), "income") or (having(before[-3:], "sell", "back") and verbs)
        return "gain" if (is_gain or having(after[:1], "back")) and not having(named, "loss") else "loss"
    if having(after[:3], "against") or (verbs and verbs[-1].word.startswith("return") and having(before, "duty")):
        return "loss"
    word = next((t for t in named if t.is_a("loss")), None) or (verbs[-1] if verbs else named[-1] if named else None)
    if word and not word.is_a("loss", "gain", "pay"):  # A fee or a price goes by its verb.
        word = next((verb for verb in verbs[::-1] if verb.is_a("receive", "pay", "loss", "sell")), word)
    if word and word.is_a("loss") and any(t.is_a("income") and t.is_a("receive") for t in before):
        return "charge"  # "Saves a $900 fine".
    is_price = len(before) > 1 and before[-1].word in ("for", "at") and not having(before[-2:], "chance", "share")
    if is_price and having(before, "sell"):
        return "gain"
    if is_price and not having(before, "receive"):
        return "charge"
    if (after and after[0].word == "into") or (before and before[-1].word in ("need", "needs")):
        return "loss"
    if word is None:
        return "gain" if any(a.word.startswith("giv") and b.word in _OBJECTS for a, b in pairwise(before)) else None
    if word.is_a("pay") and not word.is_a("gain"):
        return _payer(word, before)
    if word.is_a("take") and any(token.word == "from" for token in after[:1]):
        return "charge"
    return "loss" if word.is_a("loss") else "gain" if word.is_a("gain") else "charge" if word.is_a("charge") else None


def _payer(verb: Token, words: Tokens) -> Role:
    """What "we pay" is lost, and what "the bond pays" or "they pay us" is not."""
    before, after = words[: words.index(verb)], words[words.index(verb) + 1 :]
    subject = [token for token in before if not token.is_a("helper", "filler", "article", "extra", "sure")]
    if having(after[:1], "person") or (subject and subject[-1].is_a("be")):
        return "pays" if not after or after[0].word != "them" else "loss"
    if verb.word == "paying" and having(before[-1:], "preposition") and not having(before, "person"):
        return "charge"  # In "a chance of paying $500", either side may be the one that pays.
    is_own = not subject or subject[-1].is_a("person", "actor", "preposition", "duty", "else", "then", "mean")
    is_elided = not subject and not after and verb.word in ("pays", "paid")
    return "loss" if (is_own and not is_elided) or having(before[-3:], "duty") else "pays"

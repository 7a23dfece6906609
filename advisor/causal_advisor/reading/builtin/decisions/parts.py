"""The parts of one clause: a subject, a condition, a chance and an amount, any of which may be absent."""

from dataclasses import dataclass

from causal_advisor.reading.builtin.decisions.facts import Amount, Role
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import is_count
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.sentences import Clause, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

MONEY = ("gain", "loss", "charge", "pay", "take")
_SETTINGS = ("in", "on", "under", "during", "with", "for", "at")
_BETWEEN = ("sure", "extra", "always", "total", "article", "filler", "most", "period", "gross")
_FIELDS = (*MONEY, "always", "total", "period")
_UNITS = ("minute", "min", "hour", "day", "week", "month", "year", "qaly", "point", "util", "unit", "tonne", "kg")


@dataclass(frozen=True)
class Parts:
    clause: Clause
    body: Tokens  # The clause without its condition.
    condition: Tokens
    is_prefix: bool  # The condition comes before any amount.
    chance: Token | None
    amount: Token | None
    is_rest: bool

    @property
    def tokens(self) -> Tokens:
        return self.clause.tokens

    @property
    def is_idle(self) -> bool:
        return not (self.condition or self.chance or self.amount or self.is_rest)

    @property
    def setting(self) -> Tokens:
        """Words after the amount that may name a case: "in a wet year"."""
        after = self.body[self.body.index(self.amount) + 1 :] if self.amount else ()
        start = next((index for index, token in enumerate(after) if token.word in _SETTINGS), len(after))
        words = after[start:][: first_index(after[start:], "chance", "share")]
        is_case = any(token.stem and not token.is_a(*MONEY, *_BETWEEN) for token in words)
        return words if is_case and not having(words[-1:], "loss", "charge", "gain") else ()

    @property
    def event(self) -> Tokens:
        """What the chance is a chance of."""
        if self.condition:
            return self.condition
        if self.chance is None:
            return self.setting
        at = self.body.index(self.chance)
        start = min(at, first_index(self.body, "chance")) + 1
        if self.amount is None:
            after = _plain(self.body[start:])
            is_told = stems(after) or (having(after, "not") and not stems(self.body[:start]))
            return after if is_told else _plain(self.body)
        words = self.body[start : self.body.index(self.amount)]
        end = next(
            (i for i, t in enumerate(words) if t.is_a(*MONEY) and not _is_verdict(t, words[i + 1 :])), len(words)
        )
        return _plain(words[:end]) if stems(_plain(words[:end])) else self.setting


def parts_of(tokens: Tokens, ledger: Ledger) -> list[Parts]:
    clauses: list[Clause] = []
    for clause in clauses_of(tokens):
        last = clauses[-1].tokens if clauses and clause.opener in (":", "=", "(") else ()
        # "Cost: $500" and "P(rain) = 0.3" are one clause each.
        is_field = bool(last) and not having(last, "number") and all(t.is_a(*_FIELDS) or not t.stem for t in last)
        is_field &= bool(having(last, *MONEY, "chance")) and not having(last, "verdict", "else", "if")
        is_field &= not any(token.word in ("repair", "fix", "sell", "invest", "auction", "license") for token in last)
        is_value = clause.opener in (":", "=") and bool(having(last, "chance")) and not having(last, "number")
        if (is_field and (clause.opener != "(" or last[-1].is_a("chance"))) or (is_value and len(clause.tokens) == 1):
            clauses[-1] = Clause(last + clause.tokens, clauses[-1].opener, clause.closer)
        else:
            clauses.append(clause)
    return [_parts(piece, ledger) for clause in clauses for piece in _one_amount_each(clause, ledger)]


def amount_of(parts: Parts, carried: Amount | None, ledger: Ledger) -> Amount:
    """The amount and its direction. A clause with no verb of its own repeats that of the amount `carried`."""
    assert parts.amount is not None
    token, at = parts.amount, parts.body.index(parts.amount)
    before, after = parts.body[:at], parts.body[at + 1 :]
    unit = token.quantity.unit if token.quantity else None
    if token.quantity and not unit:
        noun = next((t for t in after[:2] if not t.is_a("extra")), None)
        if noun and _is_unit(noun):
            unit = noun.text if noun.text.endswith("s") or noun.is_a("unit") else f"{noun.text}s"
            ledger.place(after[: after.index(noun) + 1])
            after = after[after.index(noun) + 1 :]
    ledger.place([token] if not token.value else ())
    role = _role(token, before, after, unit) if token.value else "plain"
    if role is None:
        raise Unclear(f"Is {token.text} in {ledger.quote(parts.tokens)} money that you gain, or that you pay?")
    if token.value and (_is_qualified(after, role) or (parts.clause.closer == "/" and not parts.chance)):
        raise Unclear(f"What does {ledger.quote(parts.tokens)} come to in total, as money that you gain or pay?")
    is_signed = token.quantity is not None and token.quantity.is_signed
    if role == "plain" and carried and token.value and not is_signed:
        role = carried.role
        if role == "loss" and ((before and before[-1].word == "of") or parts.is_rest):
            role = "charge"  # After a loss, "otherwise $300" may be either.
        return Amount(token, role, parts.tokens + having(carried.words, "net", "extra"), unit or carried.unit)
    return Amount(token, role, parts.tokens, unit)


def _is_qualified(after: Tokens, role: Role) -> bool:
    """Whether the next words change what the amount means: "$40 a unit", "$400 more", "$100 voucher"."""
    if not after or (_noun_after(after) and after[0].stem and not after[0].is_a("most", "least")):
        return False
    if after[0].word in ("a", "an"):
        return not having(after[1:2], "period")
    if after[0].is_a("most", "least"):
        return role != "loss" or after[0].word != "more"
    return (
        role in ("gain", "plain")
        and bool(after[0].stem)
        and not after[0].is_a(*MONEY, *_BETWEEN, "mean", "instead", "first")
    )


def _role(token: Token, before: Tokens, after: Tokens, unit: str | None) -> Role | None:
    words = having(before, *MONEY, "sell")
    verb = words[-1] if words else None
    noun = _noun_after(after)
    gap = before[before.index(verb) + 1 :] if verb else before[max(_last_index(before, "chance", "share"), 0) :]
    is_for = [word.word for word in gap if not word.is_a(*_BETWEEN)][-1:] in (["for"], ["at"])
    if not verb and after and after[0].word == "into":
        return "loss"
    if len(words) > 1 and verb and verb.is_a("gain") and before[before.index(verb) - 1].is_a("harm"):
        return None  # "Lost profit".
    if token.quantity and token.quantity.is_signed:
        return None if having(filter(None, (verb, noun)), "loss") and not having(words, "gain") else "plain"
    if having(words, "receive") and (noun or verb) and having([noun or verb or token], "charge"):
        return "gain"
    if (noun and noun.is_a("loss")) or (verb and verb.is_a("loss") and not verb.word.startswith("invest")):
        is_received = having(words, "receive") and noun and not having(words, "loss") and noun is not after[0]
        return None if is_received else "loss"
    if verb and verb.is_a("pay"):
        return _payer(verb, before, after, noun)
    if is_for and not having(words, "sell", "receive", "take"):
        return "charge"
    if verb and verb.is_a("take"):
        return "loss" if unit and not unit.isupper() else "charge" if verb.word == "takes" else "gain"
    if verb and verb.word.startswith("offer") and len(gap) < 3 and not having(gap, "preposition") and not noun:
        return "gain"  # "The bank offers her $500".
    if before and before[-1].word == "between":
        return "plain"
    is_obliged = verb is not None and any(word.word == "must" for word in before[: before.index(verb)][-1:])
    is_other = [word for word in gap if word.stem and not word.is_a(*_BETWEEN, "mean", "plain", "label", "instead")]
    if verb and (
        is_obliged or (is_other and not is_for and not verb.is_a("charge") and not having(gap, "be", "chance"))
    ):
        return None  # "We must return $100", "brings a lawsuit of $100".
    if (verb and verb.is_a("gain", "sell")) or (noun and noun.is_a("gain")):
        return "charge" if noun and noun.is_a("charge") else "gain"
    if verb or noun:
        return "charge"
    governor = next((word for word in reversed(before) if not word.is_a(*_BETWEEN, "helper")), None)
    if governor and governor.word == "up":
        return "gain"
    if after and after[0].word == "to" and len(after) > 1 and after[1].stem:
        return "charge"  # "40k to build".
    is_bare = (
        governor is None or governor.is_a("be", "share", "else", "chance", "then", "name") or governor is before[0]
    )
    if any(word.word.startswith(("giv", "leav")) for word in before[-4:]):
        return "gain"
    if governor is not None and governor.is_a("offer"):
        return "plain"
    is_given = governor is not None and governor.word in ("with", "to")
    is_of_chance = governor is not None and governor.word == "of" and all(not t.stem or t.is_a(*_BETWEEN) for t in gap)
    return "plain" if is_bare or is_of_chance or is_given else None


def _payer(verb: Token, before: Tokens, after: Tokens, noun: Token | None) -> Role:
    at = before.index(verb)
    subject = [token for token in before[:at] if not token.is_a("helper", "filler", "have", "preposition", "else")]
    if any(token.word in ("you", "me", "us", "him", "her", "them") for token in before[at + 1 : at + 2]):
        return "gain"
    if having(before[max(0, at - 1) : at], "be", "receive"):
        return "gain"  # "Is paid".
    is_own = (subject and subject[-1].is_a("person", "actor")) or (verb.word == "pay" and not stems(subject))
    if is_own and not (subject and subject[-1].word == "they"):
        return "loss"
    is_purchase = bool(after) and after[0].word in ("to", "for")
    return "charge" if is_purchase or (noun and noun.is_a("charge")) else "pays"


def _noun_after(after: Tokens) -> Token | None:
    """The "loss" of "a $500 loss" and the "fees" of "$500 in legal fees"."""
    words = after[1:] if after and after[0].word in ("in", "of", "to") else after
    for token in words[:3]:
        if token.is_a("gain", "loss", "charge"):
            return token
        if not token.stem or token.is_a("first"):
            break
    return None


def _last_index(tokens: Tokens, *names: str) -> int:
    return max((index for index, token in enumerate(tokens) if token.is_a(*names)), default=-1)


def _plain(words: Tokens) -> Tokens:
    return tuple(
        t for t in words if not t.is_a("number", "estimate", "then", "chance") and t.word not in ("sure", "certain")
    )


def _is_verdict(token: Token, following: Tokens) -> bool:
    return token.is_a("verdict") and bool(having(following, *MONEY))


def _amounts(tokens: Tokens) -> Tokens:
    numbers = tuple(
        t for i, t in enumerate(tokens) if t.is_a("amount") and not _counts_things(t, tokens[i + 1 : i + 2])
    )
    return numbers or tuple(t for i, t in enumerate(tokens) if t.is_a("zero") or _is_none(t, tokens[i + 1 : i + 3]))[:1]


def _counts_things(token: Token, following: Tokens) -> bool:
    """The number in "9,000 visitors" is no payoff. It stays unplaced, and so is asked about."""
    is_plain = token.quantity is not None and not token.quantity.unit and bool(token.value)
    nouns = [word for word in following if word.stem and not word.is_a(*MONEY, *_BETWEEN, "else")]
    return is_count(token) or (is_plain and not all(map(_is_unit, nouns)))


def _is_unit(noun: Token) -> bool:
    return noun.is_a("unit") or noun.word.removesuffix("s") in _UNITS


def _is_none(token: Token, following: Tokens) -> bool:
    """The "no" of "no damages" and "no further cost"."""
    return token.word == "no" and bool(having(following, "gain", "loss", "charge"))


def _one_amount_each(clause: Clause, ledger: Ledger) -> list[Clause]:
    tokens, amounts = clause.tokens, _amounts(clause.tokens)
    chances = having(tokens, "share")
    if len(amounts) < 2 and len(chances) < 2:
        return [clause]
    first, second = amounts[:2] if len(amounts) > 1 else chances[:2]
    between = range(tokens.index(first) + 1, tokens.index(second))
    cuts = [i for i in between if tokens[i].is_a("else")] or [i for i in between if tokens[i].word in ("for", "with")]
    cuts = cuts or [i for i in between if tokens[i].is_a("relative")]
    if not cuts:
        raise Unclear(f"How do {first.text} and {second.text} relate in {ledger.quote(tokens)}?")
    rest = Clause(tokens[cuts[0] :], tokens[cuts[0]].word, clause.closer)
    return [Clause(tokens[: cuts[0]], clause.opener, rest.opener), *_one_amount_each(rest, ledger)]


def _parts(clause: Clause, ledger: Ledger) -> Parts:
    tokens = clause.tokens
    amount = next(iter(_amounts(tokens)), None)
    chance = next(iter(having(tokens, "share")), None)
    start = first_index(tokens, "if")
    end = len(tokens)
    is_prefix = amount is None or start < tokens.index(amount)
    figure = min(
        (tokens.index(token) for token in (amount, chance) if token and tokens.index(token) > start), default=0
    )
    if figure:
        end = _condition_end(tokens, start, figure)
    body = tokens[:start] + tokens[end:]
    if chance and not _is_chance(chance, body, clause):
        raise Unclear(f"Is {chance.text} in {ledger.quote(tokens)} a chance? If not, what amount does it come to?")
    is_rest = bool(having(body, "else")) and not (chance and having(body, "chance") and amount is None)
    return Parts(clause, body, tokens[start:end], is_prefix, chance, amount, is_rest)


def _condition_end(tokens: Tokens, start: int, figure: int) -> int:
    """With no comma after it, a condition runs up to the next subject or verb of payment."""
    for index in range(start + 2, figure):
        token = tokens[index]
        is_subject = token.is_a("person") or token.word in ("it", "there", "then", "the")
        is_verb = token.is_a(*MONEY, "chance") and not token.is_a("verdict")
        has_content = stems(tokens[start:index]) or having(tokens[start:index], "not", "be", "helper")
        if has_content and (
            is_verb or (is_subject and not tokens[index - 1].is_a("preposition") and token.word != "the")
        ):
            return index
    return figure


def _is_chance(token: Token, body: Tokens, clause: Clause) -> bool:
    at = body.index(token)
    following = body[at + 1] if at + 1 < len(body) else None
    if following and following.word == "of" and not having(body[:at], "chance"):
        return (
            clause.opener == "("
            or (at > 0 and body[at - 1].word == "on")
            or bool(having(body[at:], "period", "ill", "people"))
        )
    if (
        following
        and following.is_a("gain", "loss", "charge", "extra", "most", "least")
        and not following.is_a("verdict")
    ):
        return bool(having(body[:at], "chance")) or (at == 0 and not following.is_a("extra", "most", "least", "charge"))
    is_ratio = token.quantity is not None and token.quantity.form == "ratio"
    opens = not any(word.stem and not word.is_a("estimate") for word in body[:at])
    is_stated = following is not None and (following.is_a("sure", "person") or following.word in ("that", "it"))
    return bool(having(body, "chance")) or is_ratio or opens or is_stated or not having(body, *MONEY, "amount")

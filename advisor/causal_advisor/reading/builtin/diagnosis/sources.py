"""Which of several sources gave a sign: each source has a share, and a rate at which it gives the sign."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose

from causal_advisor.reading.builtin.diagnosis.model import WATCHED, Diagnosis, Sign
from causal_advisor.reading.builtin.diagnosis.questions import check_known, check_negations, query_of
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, set_aside_counts
from causal_advisor.reading.builtin.grammar.phrases import Stems, mentioned, sign, stems, trimmed
from causal_advisor.reading.builtin.grammar.sentences import clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having
from causal_tools.network.spec import REST
from causal_tools.spec.inputs import PROBABILITY

_EMPTY = ("estimate", "label", "people", "hold", "plain", "posterior", "period", "name", "test")


@dataclass(frozen=True)
class Rates:
    words: Tokens  # What they are rates of: "Crack rate", "are defective".
    chances: tuple[Token, ...]  # One for each source.


@dataclass(frozen=True)
class Sources:
    names: tuple[Tokens, ...]
    shares: tuple[Token | None, ...]  # None for the rest.
    rates: tuple[Rates, ...]
    context: Tokens  # The other words that were read, which say nothing about the sign.
    label: str = "source"


def add_up(chances: Sequence[Token]) -> bool:
    return isclose(sum(token.value for token in chances), 1, abs_tol=0.011)


def diagnose(sources: Sources, message: Message, ledger: Ledger) -> Diagnosis:
    """`message` holds only the statements that the sources did not come from."""
    names = [ledger.words(trimmed(name) or name) for name in sources.names]
    if len({name.casefold() for name in names}) < len(names) or not all(names):
        raise Unclear("What is each of the possible sources called?")
    background = stems(sources.context) | stems(token for name in sources.names for token in name)
    keys = [_key(rates, sources.rates, background, ledger) for rates in sources.rates]
    key_stems = stems(keys)
    query = query_of(message, lambda token: token.stem in key_stems, ledger)
    known = background | stems(token for rates in sources.rates for token in rates.words)
    clauses = [clause.tokens for sentence in message.statements for clause in clauses_of(sentence.tokens)]
    seen = _seen([*clauses, *query.seen], keys, sources, known, ledger)
    check_known(query.target, known | stems(message.stated), ledger, "most", "gain", "choose")
    prior = {
        name: ledger.cite(share, f"share of {name}", PROBABILITY) if share else REST
        for name, share in zip(names, sources.shares, strict=True)
    }
    signs = tuple(
        _sign(rates, key, names, seen.get(key.stem), ledger) for rates, key in zip(sources.rates, keys, strict=True)
    )
    first_figure = having(ledger.tokens, "share")[0].start
    opening = tuple(token for token in ledger.tokens if token.start < first_figure)
    set_aside_counts(opening, [len(names)], stems(opening), ledger)
    set_aside_counts(ledger.tokens, [len(names)], stems(token for name in sources.names for token in name), ledger)
    ledger.place((token for token in ledger.tokens if token.stem in key_stems | background), "limit", *WATCHED)
    asked = mentioned(query.target, sources.names)
    asks_sign = [token for token in query.target if token.stem in key_stems]
    if not seen and not asked and len(asks_sign) == len(keys) == 1 and not having(query.target, "most", "choose"):
        ledger.place(query.target, "not")
        state = "yes" if sign(query.target) == sign(sources.rates[0].words) else "no"
        return Diagnosis(sources.label, prior, signs, state, asks_for_sign=True)
    if not seen or asks_sign:
        raise Unclear("What has been seen, and which source do you want the chance of?")
    if len(asked) == 1 and not having(query.target, "most", "choose", "least"):
        return Diagnosis(sources.label, prior, signs, names[asked[0]])
    is_likeliest = having(query.target, "most") or any(token.word == "likeliest" for token in query.target)
    if is_likeliest and len(asked) in (0, len(names)):
        return Diagnosis(sources.label, prior, signs)
    raise Unclear(f"Which do you want the chance of: {', '.join(names)}?")


def _key(rates: Rates, every: Sequence[Rates], background: Stems, ledger: Ledger) -> Token:
    """The word that names the sign: one for a fault if there is one, else the last that says anything."""
    others = stems(token for other in every if other is not rates for token in other.words)
    words = [t for t in rates.words if t.stem and t.stem not in background | others and not t.is_a(*_EMPTY)]
    if not words:
        raise Unclear(f"What is {rates.chances[0].text} the chance of?")
    ledger.place(rates.words, "not", "if")
    return (having(words, "ill", "positive", "negative") or words)[-1]


def _seen(
    clauses: Sequence[Tokens], keys: Sequence[Token], sources: Sources, known: Stems, ledger: Ledger
) -> dict[str, str]:
    seen: dict[str, str] = {}
    first_figure = having(ledger.tokens, "share")[0].start
    for words in clauses:
        present = [(key, rates) for key, rates in zip(keys, sources.rates, strict=True) if key.stem in stems(words)]
        is_scene = words[0].start < first_figure
        if having(words, "independent", "equal") and not having(words, "not"):
            ledger.place(words, "if", "equal", "dependence")
            continue
        ledger.place(words if not present else (), "single")
        if not present and is_scene and not mentioned(words, sources.names):
            ledger.place(words if not words[0].is_a("not") and len(words) > 3 else (), "not")
        elif not present and not is_scene:
            check_known(words, known, ledger, "take", "single", "ill")
        if not is_scene and 0 < len(mentioned(words, sources.names)) < len(sources.names):
            raise Unclear(f"How does {ledger.quote(words)} bear on the answer?")
        for key, rates in present:
            check_negations(words, lambda token: token.stem in stems(keys), ledger)
            said = tuple(token for token in words if token.is_a("not") or token.stem == key.stem)
            stated = tuple(token for token in rates.words if token.is_a("not") or token == key)
            state = "yes" if sign(said) == sign(stated) else "no"
            if seen.setdefault(key.stem, state) != state or (len(present) > 1 and having(words, "not")):
                raise Unclear(f"Was {ledger.quote([key])} seen, or not?")
            ledger.place(words, "not")
    if len(seen) > 1 and not having(ledger.tokens, "independent"):
        ledger.doubts.append("Are the signs independent of each other, once the source is known?")
    return seen


def _sign(rates: Rates, key: Token, names: Sequence[str], seen: str | None, ledger: Ledger) -> Sign:
    label = ("not " if having(rates.words, "not") else "") + key.word
    chances = {
        name: {"yes": ledger.cite(chance, f"“{label}” rate for {name}", PROBABILITY), "no": REST}
        for name, chance in zip(names, rates.chances, strict=True)
    }
    return Sign(label, chances, seen)

"""Sources in sentences and lists: "Anya makes 50% of the loaves and Bruno the rest. They burn 2% and 5% of them"."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.diagnosis.sources import Rates, Sources, add_up
from causal_advisor.reading.builtin.diagnosis.statements import NAMED
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message
from causal_advisor.reading.builtin.grammar.phrases import mentioned, sign, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of, listed_words, runs_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having


@dataclass(frozen=True)
class _Figure:
    chance: Token | None  # None for "the rest".
    words: Tokens
    is_listed: bool  # One of "2%, 5% and 4%", which go by their order.


def sources_in(message: Message, ledger: Ledger) -> tuple[Sources, Message] | None:
    """The sources and the rest of the message, if the chances fall into shares that add up to 1 and as many rates."""
    used = [sentence for sentence in message.statements if having(sentence.tokens, "share")]
    figures = [figure for sentence in used for figure in _figures(sentence)]
    count = len(figures) // 2
    if len(figures) % 2 or count < 2 or having(message.stated, *NAMED[:-1]):
        return None
    splits = [(figures[:count], figures[count:]), (figures[count:], figures[:count]), (figures[::2], figures[1::2])]
    fitting = [(shares, rates) for shares, rates in splits if _are_shares(shares) and all(r.chance for r in rates)]
    if not fitting:
        return None
    shares, rates = fitting[0]
    is_interleaved = fitting[0] is splits[2] or (shares, rates) == splits[2]
    if len(fitting) > 1 or (names := _names(shares, message)) is None:
        return None
    if not is_interleaved and (ordered := _in_order(rates, names, message)) is None:
        return None
    rates = rates if is_interleaved else ordered or rates
    context = tuple(token for share in shares for token in share.words)
    extra = stems(context) | stems(token for name in names for token in name) | stems(rates[0].words)
    first = min(rates, key=lambda rate: rate.words[0].start)
    for rate in rates:
        new = [t for t in rate.words if t.stem and t.stem not in extra | stems(first.words) and not t.is_a("hold")]
        if new or (stems(rate.words) - stems(context) and sign(rate.words) != sign(first.words)):
            return None
        if any(index != rates.index(rate) for index in mentioned(rate.words, names)) and not rate.is_listed:
            raise Unclear(f"Which source does {ledger.quote(rate.words)} refer to?")
        ledger.place(rate.words, "if", "not")
    ledger.place(context, "else")
    chances = tuple(rate.chance for rate in rates if rate.chance)
    sources = Sources(tuple(names), tuple(share.chance for share in shares), (Rates(first.words, chances),), context)
    return sources, replace(message, statements=tuple(s for s in message.statements if s not in used))


def _figures(sentence: Sentence) -> list[_Figure]:
    if (runs := runs_of(sentence.tokens, "share")) and sum(map(len, runs)) == len(having(sentence.tokens, "share")):
        cuts = [0, *(sentence.tokens.index(run[-1]) + 1 for run in runs[:-1]), len(sentence.tokens)]
        parts = [sentence.tokens[start:end] for start, end in itertools.pairwise(cuts)]
        return [_Figure(chance, part, True) for run, part in zip(runs, parts, strict=True) for chance in run]
    figures = []
    lead: Tokens = ()
    for clause in clauses_of(sentence.tokens):
        lead = (() if clause.opener == ":" and having(clause.tokens[1:2], "gain") else lead) + clause.tokens
        joins = [i for i, token in enumerate(lead) if token.word == "with" and having(lead[:i], "share")]
        if joins and len(chances := having(lead, "share")) == 2:  # "Makes 50% of output with a 1% defect rate".
            figures += [_Figure(chances[0], lead[: joins[0]], False), _Figure(chances[1], lead[joins[0] :], False)]
            lead = ()
        elif chances := having(clause.tokens, "share") or having(clause.tokens, "else")[:1]:
            figures += [_Figure(chance if chance.quantity else None, lead, False) for chance in chances]
            lead = ()
    if figures and lead:
        figures[-1] = replace(figures[-1], words=figures[-1].words + lead)
    return figures


def _are_shares(figures: Sequence[_Figure]) -> bool:
    stated = [figure.chance for figure in figures if figure.chance]
    if len(stated) == len(figures):
        return add_up(stated)
    return len(stated) == len(figures) - 1 and sum(chance.value for chance in stated) < 1


def _names(shares: Sequence[_Figure], message: Message) -> list[Tokens] | None:
    if shares[0].is_listed:
        return _listed_names(message, len(shares))
    candidates = []
    for share in shares:
        others = stems(token for other in shares if other is not share for token in other.words)
        own = [t for t in share.words if t.stem and t.stem not in others and not t.is_a("gain", "hold", "estimate")]
        candidates.append(own)
    proper = [[token for token in own if token.is_a("name") or token.text[0].isupper()] for own in candidates]
    names = []
    for share, own in zip(shares, proper if all(proper) else candidates, strict=True):
        elsewhere = stems(token for token in message.stated + message.asked if token not in share.words)
        name = [token for token in own if token.stem in elsewhere][-2:] or own[-1:]
        if not name:
            return None
        before = share.words[share.words.index(name[0]) - 1]
        names.append((before, *name) if name[0].is_a("name") and before.is_a("label") else tuple(name))
    return names


def _listed_names(message: Message, count: int) -> list[Tokens] | None:
    """The one list of so many single words, as in "machines A, B and C"."""
    lists = [words for sentence in message.statements for words in listed_words(sentence.tokens, count)]
    if len({tuple(token.stem for token in words) for words in lists}) != 1:
        return None
    return [(token,) for token in lists[0]]


def _in_order(rates: Sequence[_Figure], names: Sequence[Tokens], message: Message) -> list[_Figure] | None:
    """The rates in the order of the names."""
    if rates[0].is_listed:
        order = [found[0] for token in rates[0].words if len(found := mentioned((token,), names)) == 1]
        is_ordered = list(dict.fromkeys(order)) in ([], list(range(len(names))))
        return list(rates) if is_ordered and (order or having(message.stated, "in_order")) else None
    owners = [mentioned(rate.words, names) for rate in rates]
    if sorted(owners) != [[index] for index in range(len(names))]:
        return None
    return [rates[owners.index([index])] for index in range(len(names))]

"""Whoever decides is no option, so an option with the decider for its subject needs another name."""

from collections.abc import Sequence
from itertools import groupby

from causal_advisor.reading.builtin.decisions.cast import Passage
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import (
    telling,
    tidied,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having


def name_by_setting(passages: Sequence[Passage], actors: Stems, ledger: Ledger) -> None:
    """In "The truck makes $500 at the stadium", the option is the stadium."""
    for passage in passages:
        option = passage.option
        first = next((part for part in passage.parts if part.amount), None)
        if option.is_named or first is None or len(passages) < 2:
            continue
        is_offer = first.is_bare and any(token.word.startswith("offer") for token in first.head)
        if act := _act_of(option.words, first, passages):
            option.words, option.name = act, ledger.words(act)
        elif is_offer or _is_actor(option.words, [other for other in passages if other is not passage], actors, ledger):
            option.words = _setting(first, option.words, is_offer)
            option.name = " ".join(token.text for token in option.words if token.word not in ("a", "an"))
            option.name = option.name.replace("offered", "offer").replace("offers", "offer")


def _act_of(subject: Tokens, part: Part, passages: Sequence[Passage]) -> Tokens:
    """The "promotes tents" of "A shop that promotes tents", where another option is "Promoting stoves"."""
    rest = part.head[part.head.index(subject[-1]) + 1 :] if subject and subject[-1] in part.head else ()
    verbs = stems(token for passage in passages for token in passage.option.words[:1])
    if len(rest) < 3 or rest[0].word != "that" or rest[1].stem not in verbs:
        return ()
    return tidied(rest[1 : 2 + first_index(rest[2:], "helper", "result", "be", "have")])


def _is_actor(subject: Tokens, others: Sequence[Passage], actors: Stems, ledger: Ledger) -> bool:
    """Whether the other options speak of this subject too, by its noun or as "she" or "it"."""
    if not subject or subject[0].word.endswith("ing"):
        return not subject
    noun, names = subject[-1], [other.option.words for other in others if other.option.words]
    named = stems(token for name in names for token in name)
    said = [token for other in others for part in other.parts for token in part.head if token.stem not in named]
    if not having(subject, "name") and (noun.is_a("actor") or noun.stem in actors | stems(said)):
        return True
    starts = [ledger.tokens.index(name[0]) for name in names]
    leads = [token.word for at in starts for token in ledger.tokens[max(0, at - 3) : at]]  # "If it relocates".
    is_recalled = any(token.word in ("he", "she") for token in ledger.tokens)
    is_recalled |= ledger.tokens[0].is_a("article") and ("it" in leads or "they" in leads)
    opens_story = noun in ledger.tokens[:5] and not ledger.tokens[0].is_a("if", "preposition")
    return opens_story and is_recalled and not having(subject, "name")


def _setting(part: Part, subject: Tokens, is_offer: bool) -> Tokens:
    body = part.body
    after = body[body.index(part.amount) + 1 :] if part.amount in body else ()
    phrases = [tuple(run) for is_figure, run in groupby(after, lambda t: t.is_a("chance", "number")) if not is_figure]
    phrases = [phrase[first_index(phrase, "preposition") : first_index(phrase, "if")] for phrase in phrases]
    setting = next((tidied(phrase) for phrase in phrases if telling(phrase)), ())
    if not is_offer:
        return tidied(setting[:5])
    verb = next(token for token in part.head if token.word.startswith("offer"))
    what = tuple(token for token in part.head[part.head.index(verb) + 1 :] if token.stem and not token.text.istitle())
    is_passive = bool(having(part.head, "be"))
    purpose = setting[:4] if after and after[0].word == "to" else ()
    return (*(() if is_passive else subject), *what, verb, *after[:1] * bool(purpose), *purpose)

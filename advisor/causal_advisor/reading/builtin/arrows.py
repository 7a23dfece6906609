"""Causal claims with no numbers to them: "stress causes poor sleep", "rain -> mud"."""

import itertools
import re

from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.message import Message
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems, trimmed
from causal_advisor.reading.builtin.grammar.sentences import clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having
from causal_tools.network.spec import Chance, Network
from causal_tools.problem import Problem

_LONGEST_NAME = 5


def graph_in(message: Message, ledger: Ledger) -> Problem | None:
    """A variable for each cause and effect, with its parents and no table. A negated claim draws no arrow."""
    names: dict[Stems, str] = {}
    parents: dict[str, list[str]] = {}
    for sentence in message.statements:
        for cause, effect in _arrows(sentence.tokens):
            source, target = (names.setdefault(stems(end), ledger.words(end).lower()) for end in (cause, effect))
            parents.setdefault(source, [])
            parents[target] = list(dict.fromkeys([*parents.get(target, []), source]))
    if not parents:
        return None
    return Problem(model=Network(variables=tuple(Chance(name=n, parents=tuple(p)) for n, p in parents.items())))


def _arrows(tokens: Tokens) -> list[tuple[Tokens, Tokens]]:
    if any(token.word in ("->", "→") for token in tokens):
        cuts = [-1, *(index for index, token in enumerate(tokens) if token.word in ("->", "→")), len(tokens)]
        chain = [_name(tokens[start + 1 : end]) for start, end in itertools.pairwise(cuts)]
        return [(cause, effect) for cause, effect in itertools.pairwise(chain) if cause and effect]
    arrows: list[tuple[Tokens, Tokens]] = []
    causes: list[Tokens] = []
    effect: Tokens = ()
    clauses = clauses_of(tokens)
    for clause in clauses:
        words, verb = clause.tokens, first_index(clause.tokens, "cause")
        if verb == len(words):
            is_more = bool(effect) and clause.opener in ("and", ",") and not having(words, "relative", "be", "have")
            if is_more:  # "A causes B and C".
                arrows += [(cause, _name(words)) for cause in causes]
            else:  # "A and B cause C".
                causes, effect = [_name(words)] if clause.closer == "and" else [], ()
            continue
        subject = [effect] if words[0].is_a("relative") else [_name(words[:verb])]
        causes = causes if subject == [()] else subject if effect else [*causes, *subject]
        effect = () if having(words, "not", "if") or re.search("ed$", words[verb].word) else _name(words[verb + 1 :])
        arrows += [(cause, effect) for cause in causes]
    return [(cause, effect) for cause, effect in arrows if cause and effect]


def _name(words: Tokens) -> Tokens:
    """The words of a variable, if they are few and plain."""
    end = next((index for index, token in enumerate(words) if token.word == "("), len(words))
    name = trimmed(tuple(token for token in words[:end] if not token.is_a("both")))
    return name if len(name) <= _LONGEST_NAME and stems(name) and not having(name, "number", "relative") else ()

"""Which input some words name. Words name an input only if its label accounts for every one of them."""

import re
from collections.abc import Sequence

from causal_advisor.reading.builtin.later.words import NEGATIONS, SMALL, Words, lowered, root, vocabulary
from causal_tools.spec.inputs import PROBABILITY, Input, Stated

CHANCE = vocabulary("chance~ probability prob likelihood likely odds p")
COST, GAIN, LOSS = "cost", "gain", "loss"
_SYNONYMS = {
    **dict.fromkeys(vocabulary("cost~ price~ fee~ charge~"), COST),
    **dict.fromkeys(vocabulary("gain~ profit~ payoff~ earn~ make~ made return~ upside"), GAIN),
    **dict.fromkeys(vocabulary("loss losses lose~ lost downside"), LOSS),
    **dict.fromkeys(vocabulary("prevalence prior"), root("base")),
}
_CONDITIONS = vocabulary("if when given for among")
_OPPOSING = NEGATIONS | {"false"}
_SILENT = SMALL | CHANCE | _CONDITIONS | vocabulary("and but with from come~ came back")


def telling(words: Sequence[str]) -> Words:
    """The roots of the words that could tell one input from another."""
    # The A of "option A" is a name. No article ends a phrase or stands before a verb.
    is_name = [
        word == "a" and (after in _SILENT or not after.isalpha() or _SYNONYMS.get(after) is not None) and at > 0
        for at, (word, after) in enumerate(zip(words, (*words[1:], ""), strict=False))
    ]
    return tuple(
        _SYNONYMS.get(word) or root(word)
        for at, word in enumerate(words)
        if word[0].isalnum() and (word not in _SILENT or (is_name[at] and words[at - 1] not in SMALL - {"of"}))
    )


def named_by(words: Words, inputs: Sequence[Input]) -> list[Input]:
    """The inputs that the words fit, going by labels and names, and failing those by the words first used."""
    said = set(telling(words))
    if CHANCE.intersection(words):
        inputs = [given for given in inputs if given.unit == PROBABILITY]
    if not said:
        return list(inputs)
    fitting = [given for given in inputs if _fits(words, given, lowered(given.words)) or _is_its_name(words, given)]
    whole = [given for given in fitting if said == set(telling(lowered(given.words)))]
    found = whole or fitting or [given for given in inputs if _fits_its_quotation(said, given)]
    if not found and {LOSS} < said and any(_SYNONYMS.get(word) == LOSS for word in words):
        # A loss is a payoff with a minus sign.
        return named_by(tuple(GAIN if _SYNONYMS.get(word) == LOSS else word for word in words), inputs)
    return found


def nearest(words: Words, inputs: Sequence[Input]) -> list[Input]:
    """Those that share most words, or all of them if none shares any."""
    said = set(telling(words))
    shared = [len(said.intersection(telling(lowered(given.words)))) for given in inputs]
    return [given for given, count in zip(inputs, shared, strict=True) if count == max(shared)]


def unknown_words(words: Words, inputs: Sequence[Input]) -> list[str]:
    known = {part for given in inputs for part in telling(lowered(given.words))}
    return [word for word in words if not known.issuperset(telling([word]))]


def _fits(words: Words, given: Input, label: Words) -> bool:
    said, known = set(telling(words)), set(telling(label))
    if not said <= known or _OPPOSING.intersection(words) != _OPPOSING.intersection(label):
        return False
    (event, condition), (its_event, its_condition) = _sides(words), _sides(label)
    if len(_OPPOSING.intersection(label)) and "and" in label:  # Only the order shows which part is negated.
        return telling(words) == telling(label)
    if given.unit != PROBABILITY or not its_condition:
        return not _OPPOSING.intersection(label) or _OPPOSING.intersection(event) == _OPPOSING.intersection(its_event)
    # The chance of A given B is neither that of B given A, nor that of A.
    is_whole = condition == its_condition if "and" in label else bool(condition)
    return is_whole and bool(event) and set(event) <= set(its_event) and set(condition) <= set(its_condition)


def _sides(words: Words) -> tuple[Words, Words]:
    at = next((at for at, word in enumerate(words) if word in _CONDITIONS and telling(words[:at])), len(words))
    return telling(words[:at]), telling(words[at:])


def _is_its_name(words: Words, given: Input) -> bool:
    name = telling(lowered(given.name))
    return telling(words) in (name, (*name, root("rate")))


def _fits_its_quotation(said: set[str], given: Input) -> bool:
    label = lowered(given.words)
    if not isinstance(given.source, Stated) or (given.unit == PROBABILITY and _sides(label)[1]):
        return False
    known = (*label, *lowered(re.sub(r"\S*\d\S*", " ", given.source.quote)))
    return said <= set(telling(known)) and not _OPPOSING.intersection(known)

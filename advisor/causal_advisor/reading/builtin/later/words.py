"""Words of a short message or a label. Unlike a story's tokens, no phrase is merged, since any word may be a name."""

import re

from causal_advisor.reading.builtin.grammar.lexicon import forms, opposites
from causal_advisor.text.words import stems

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.-]\d+)*|[<>!]=|[^\s_\"“”'`*]")
_CONTRACTIONS = {r"\bwon't": "will not", r"\bcan't|\bcannot": "can not", r"n't\b": " not", r"'(?:s|m)\b": " is"}
_CONTRACTIONS |= {r"'re\b": " are", r"'ve\b": " have", r"'ll\b": " will", r"'d\b": " would"}


def vocabulary(entries: str) -> frozenset[str]:
    return frozenset(forms(entries))


ARTICLES = vocabulary("a an the this that its his her their our my your")
PERSONS = vocabulary(
    "i we you he she they it me us him them there someone somebody everyone patient patients person people"
)
BE = vocabulary("is are was were be been being am")
HAVE = vocabulary("has have had having")
HELPERS = vocabulary("do does did will would")
NEGATIONS = vocabulary("no not never without non neither nor")
SMALL = ARTICLES | PERSONS | BE | HAVE | HELPERS | vocabulary("of to on at in as then please now / = :") | {"-"}


def words_of(text: str) -> Words:
    """With CamelCase and contractions taken apart. Letter case is kept."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text.replace("’", "'"))
    for short, full in _CONTRACTIONS.items():
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    return tuple(_WORD.findall(text))


def lowered(text: str) -> Words:
    return tuple(word.casefold() for word in words_of(text))


def root(word: str) -> str:
    """One form for "smokes", "smoker" and "smoking", and one for "fails" and "flop"."""
    if word in opposites():
        stem, is_negative = opposites()[word]
        return "un" * is_negative + stem
    stem = min(stems(re.sub(r"(?<=\w{4})ers?$", "", word)), default=word)
    return re.sub(r"(?<=\w\w)([^\W\d])\1$", r"\1", stem)

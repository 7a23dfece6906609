"""A story's words as stems with a polarity."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from causal_advisor.reading.builtin.diagnosis.classes import GRAMMAR, IRREGULAR, JARGON, classes
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens

AUXILIARY = ("be", "have", "helper")
RESULT = ("positive", "negative")
DENIAL = ("not", "without")
JUDGED = ("right", "wrong")
_ENDING = re.compile(r"(?<=\w{3})(?:ness|ful|ulent|ancy|ant|ations?|ions?|ives?|iv|ia|ings?|ied|ed|er|ic|al|ly|y|i|e)$")
_OPPOSITE = re.compile(r"(?:non-?|un|in|im|il|ir|dis|a)(\w{3,})|(\w+?)(?:-free|less)")


@dataclass(frozen=True)
class Word:
    text: str  # In lower case.
    token: Token
    kinds: frozenset[str] = frozenset()
    stem: str = ""  # Empty for numbers and words of grammar.
    is_opposite: bool = False  # By its own form: "unripe", "bug-free".
    is_denied: bool = False  # By a negation elsewhere in its phrase.

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def sign(self) -> int:
        return 1 if self.is_opposite == self.is_denied else -1


Words = tuple[Word, ...]


def having(words: Iterable[Word], *kinds: str) -> Words:
    return tuple(word for word in words if word.is_a(*kinds))


def has(words: Iterable[Word], *kinds: str) -> bool:
    return any(word.is_a(*kinds) for word in words)


def says(words: Iterable[Word], texts: str) -> bool:
    """Whether any word is one of these, which spaces part."""
    return any(word.text in texts.split() for word in words)


def index_of(words: Words, *kinds: str, start: int = 0) -> int:
    """Where the first word of these kinds stands, or the length if there is none."""
    return next((index for index in range(start, len(words)) if words[index].is_a(*kinds)), len(words))


def content(words: Iterable[Word], ignoring: Iterable[str] = ()) -> Words:
    ignored = {"", *ignoring}
    return tuple(word for word in words if word.stem not in ignored)


def stems(*phrases: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.stem for words in phrases for word in words if word.stem)


def tokens_of(words: Iterable[Word]) -> Tokens:
    return tuple(dict.fromkeys(word.token for word in words))


def words_of(tokens: Tokens, message: Tokens) -> Words:
    """Only where the message has "valid" is "invalid" an opposite, and "high-risk" two words if it has "high risk"."""
    spaced = " ".join(token.word for token in message)
    roots = {_stem(part) for part in set(spaced.split())}
    parts = []
    for token in tokens:
        opened = token.word.replace("-", " ")
        texts = (opened if len(opened) > 2 and opened in spaced else token.word).split()
        parts += [(text, token) for text in ([token.word] if token.quantity else texts)]
    words: list[Word] = []
    while parts:
        text, token = parts[0]
        phrases = (" ".join(part for part, _ in parts[:size]) for size in (5, 4, 3, 2))
        text = next((phrase for phrase in phrases if phrase.replace("-", " ") in classes()), text)
        following = parts[1][0] if len(parts) > 1 else ""
        words.append(_number(token, words, following) if token.quantity else _word(text, token, roots))
        del parts[: 1 if token.quantity else len(text.split())]
    return tuple(words)


def _stem(text: str) -> str:
    stem = re.sub(r"(?<=\w\w[^su])s$", "", IRREGULAR.get(text, text).replace("our", "or").replace("ies", "y"))
    for _ in range(3):
        stem = re.sub(r"(?<=\w\w)(\w)\1$", r"\1", _ENDING.sub("", stem))
    return re.sub(r"(?<=\w{4}[aeiou])[ds]$", "", stem)[:7] if stem.isalpha() else stem  # "Corrode", "corrosion".


def _word(text: str, token: Token, roots: set[str]) -> Word:
    word = Word(text, token, classes().get(text.replace("-", " ") if len(text) > 1 else text, frozenset()))
    if token.is_a("name"):
        return Word(text, token, frozenset({"name"}), text)
    if token.text == "~":
        return Word("not", token, frozenset({"not"}))
    if not any(character.isalnum() for character in text):
        return Word(text, token, word.kinds or frozenset({"mark"}))
    if word.is_a("report") or (word.is_a(*GRAMMAR, *JARGON) and not word.is_a("ill", "detect")):
        return word
    if word.is_a(*JUDGED):
        return Word(text, token, word.kinds, "correct", is_opposite=word.is_a("wrong"))
    if text in ("true", "false"):
        return Word(text, token, word.kinds, "true", is_opposite=text == "false")
    if not word.kinds and (match := _OPPOSITE.fullmatch(text)):
        root = match[1] or match[2]
        is_plain = text.startswith("non") or text.endswith("-free") or (text.startswith("un") and root in classes())
        if is_plain or (_stem(root) in roots and (len(root) > 5 or not text.startswith("a"))):
            return Word(text, token, classes().get(root, frozenset()) - {*GRAMMAR}, _stem(root), is_opposite=True)
    return Word(text, token, word.kinds, _stem(text))


def _number(token: Token, earlier: list[Word], following: str) -> Word:
    """A chance, a count, part of a name ("Line 2"), or an aside that can be neither: an age, a length, a price."""
    last = earlier[-1] if earlier else Word("", token)
    is_title = last.token.text[0].isupper() and bool(last.stem) and last.token.end + 1 == token.start
    if token.is_a("name") or (is_title and len(earlier) > 1 and re.fullmatch("[1-9]", token.text)):
        return Word(token.word, token, frozenset({"name", "aside"}), token.word)
    if token.is_a("share") or (token.text in ("0", "1") and last.text in ("probability", "chance")):
        return Word(token.word, token, frozenset({"share"}))
    is_measure = following == "-" or "unit" in classes().get(following.split("-", maxsplit=1)[0], ())
    is_age = says([last], "aged age 'm am over under -") and 12 < token.value < 110
    is_aside = (token.quantity and token.quantity.unit) or is_measure or is_age or re.fullmatch(r"20\d\d", token.text)
    return Word(token.word, token, frozenset({"aside" if is_aside else "count"}))

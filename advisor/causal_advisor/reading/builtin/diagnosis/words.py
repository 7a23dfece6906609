"""A story's words as stems with a polarity, and whether two phrases say the same thing or the opposite."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_advisor.reading.builtin.diagnosis.classes import GRAMMAR, JARGON, classes
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens

AUXILIARY = ("be", "have", "helper")
_ENDING = re.compile(r"(?<=\w{3})(?:ness|ful|ulent|ancy|ant|ations?|ions?|ives?|iv|ia|ings?|ied|ed|er|ic|al|ly|y|i|e)$")
_DENIAL = re.compile(r"(?:non-?|un|in|im|il|ir|dis|a)(\w{3,})|(\w+?)(?:-free|less)")
_IRREGULAR = {
    "fell": "fall", "fallen": "fall", "rose": "rise", "risen": "rise", "knew": "know", "drove": "drive",
    "rode": "ride", "sat": "sit", "won": "win", "lost": "lose", "left": "leave", "broke": "break", "broken": "break",
    "bought": "buy", "wrote": "write", "written": "write", "sent": "send", "felt": "feel", "lying": "lie",
    "lied": "lie", "lies": "lie", "liar": "lie", "liars": "lie", "men": "man", "women": "woman", "paid": "pay",
    "children": "child", "found": "find", "caught": "catch", "said": "say", "woken": "wake", "woke": "wake", "forgot": "forget", "spoke": "speak", "built": "build", "flew": "fly", "grew": "grow", "grown": "grow", "died": "die", "dies": "die", "ate": "eat", "eaten": "eat", "failure": "fail", "failures": "fail",
    "began": "begin", "begun": "begin", "ran": "run", "stolen": "steal", "sold": "sell",
    "used": "use", "using": "use", "users": "use", "user": "use", "uses": "use",
}  # fmt: skip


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


def index_of(words: Words, *kinds: str, start: int = 0) -> int:
    """Where the first word of these kinds stands, or the length if there is none."""
    return next((index for index in range(start, len(words)) if words[index].is_a(*kinds)), len(words))


def content(words: Iterable[Word], ignoring: Iterable[str] = ()) -> Words:
    ignored = {"", *ignoring}
    return tuple(word for word in words if word.stem not in ignored)


def stems(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.stem for word in words if word.stem)


def tokens_of(words: Iterable[Word]) -> Tokens:
    return tuple(dict.fromkeys(word.token for word in words))


def words_of(tokens: Tokens, story: Tokens) -> Words:
    """`story` is the whole message. Only where it has "valid" is "invalid" taken for an opposite."""
    roots = {_stem(part) for token in story for part in token.word.split()}
    spaced = " ".join(token.word for token in story)
    texts = [
        t.word.replace("-", " ") if t.word.replace("-", " ").strip() in spaced and len(t.word) > 2 else t.word
        for t in tokens
    ]
    parts = [
        (part, t) for t, text in zip(tokens, texts, strict=True) for part in ([t.word] if t.quantity else text.split())
    ]
    words: list[Word] = []
    while parts:
        phrases = (" ".join(part for part, _ in parts[:size]) for size in (3, 2))
        text = next((phrase for phrase in phrases if phrase.replace("-", " ") in classes()), parts[0][0])
        token = parts[0][1]
        words.append(_number(token, words, parts[1:2]) if token.quantity else _word(text, token, roots))
        del parts[: 1 if token.quantity else len(text.split())]
    return tuple(words)


def negated(words: Words) -> Words:
    """Mark what each negation covers: what follows it, or in "the disease is absent" what comes before."""
    marked = list(words)
    for index, word in enumerate(words):
        if word.is_a("not", "without"):
            end = index_of(words, "relative", "if", "joiner", "mark", start=index + 1)
            if word.is_a("without"):
                end = index + 1 + noun_phrase_length(words[index + 1 : end])
            covered = range(index + 1, end) if content(words[index + 1 : end]) else range(index)
            for place in covered:
                marked[place] = replace(marked[place], is_denied=not marked[place].is_denied)
    return tuple(marked)


def noun_phrase_length(words: Words) -> int:
    """How many words come before the verb. Verbs are an open class, so this goes by endings and small words."""
    if (
        len(words) > 1
        and words[0].text in ("i", "we", "you", "he", "she", "it", "they")
        and not having(words[1:2], "relative")
    ):
        return 1
    has_noun = awaits_verb = False
    is_singular = bool(words) and words[0].text in ("a", "an", "any", "each", "this", "every", "one", "someone")
    for index, word in enumerate(words):
        before, after = words[index - 1], words[index + 1 : index + 2]
        is_verb = word.is_a(*AUXILIARY, "verb") and not word.text.endswith("ing") and word.text != "'s"
        is_verb &= not (index and before.is_a("article")) and not (word.is_a("verb") and having(after, *AUXILIARY))
        if word.is_a("relative") and has_noun:
            awaits_verb = True
        elif awaits_verb:
            awaits_verb = word.is_a("filler", "helper", "not", "pronoun") and not _ends_in_s(after)
            has_noun = not word.is_a(*AUXILIARY, "verb") or word.is_a("helper")
        elif (
            not index
            and word.stem
            and (
                having(after, "article")
                or (word.is_a("detect")
                and word.text.endswith(("s", "ed"))
                and not content(after))
            )
        ) or (not index and is_verb and not having(words[1:3], *AUXILIARY)):
            return 0
        elif is_verb and (has_noun or word.is_a(*AUXILIARY)):
            return index
        elif word.is_a("preposition", "without", "article") or (word.is_a("have") and has_noun):
            has_noun = has_noun and word.is_a("article")
        elif has_noun and (word.stem or word.is_a(*JARGON)) and not having(words[index : index + 3], "be"):
            is_plural = _ends_in_s((before,)) or before.text in ("people", "men", "women", "children", "them", "those")
            has_ending = word.text.endswith("ed") or (
                _ends_in_s((word,)) and (is_singular or bool(having(after, "article")))
            )
            is_participle = before.text == "those" and word.text.endswith(("ed", "ing"))
            if (is_plural or has_ending or word.is_a("positive", "negative", "detect")) and not is_participle:
                return index
        else:
            has_noun = has_noun or bool(word.stem) or word.is_a("pronoun") or word.text in ("people", "person", "test")
    return len(words)


def agreement(said: Words, known: Words) -> int:
    """1 if the words repeat a known phrase, -1 if they deny it, and 0 if they do neither.

    Either may say more than the other, but "turns red" is not "turns blue": a word has taken another's place.
    """
    if having(said, "subject") and not having(known, "subject"):
        said = tuple(word for word in said if not word.is_a("subject") or word.stem in stems(known))
    elif having(known, "subject") and not having(said, "subject"):
        known = tuple(word for word in known if not word.is_a("subject") or word.stem in stems(said))
    said, known = content(said), content(known)
    is_shared = any(word.stem in stems(said) and not word.is_a("subject") for word in known)
    is_shared &= all(_denies_shared(one, other) for one, other in ((said, known), (known, said)))
    return likeness(said, known) if is_shared and not _gaps(said, stems(known)) & _gaps(known, stems(said)) else 0


def likeness(said: Words, known: Words) -> int:
    """1 or -1, by the negations on the stems that two phrases share."""
    pairs = [(one, other) for one in content(said) for other in known if one.stem == other.stem]
    is_denied = any(one.is_denied for one, _ in pairs) != any(other.is_denied for _, other in pairs)
    return -1 if is_denied != any(one.is_opposite != other.is_opposite for one, other in pairs) else 1


def _denies_shared(words: Words, other: Words) -> bool:
    """False of "finds no leak" beside "finds": the negation would be lost."""
    denied = stems(word for word in words if word.is_denied)
    return not denied or bool(denied & stems(other)) or not having(words, "detect")


def _gaps(words: Words, shared: frozenset[str]) -> set[tuple[str, str]]:
    """Each place beside a shared word where this phrase has a word of its own."""
    gaps = set()
    for left, right in pairwise(words):
        distance = right.token.start - left.token.end
        if left.stem in shared and right.stem not in shared:
            gaps.add((left.stem, "after"))
        elif right.stem in shared and left.stem not in shared and distance < len(" the  "):
            gaps.add((right.stem, "modifier" if distance < 2 else "verb"))
    return gaps


def _ends_in_s(words: Words) -> bool:
    return any(word.stem and re.search(r"[^sui']s$", word.text) for word in words)


def _stem(text: str) -> str:
    stem = re.sub(r"(?<=\w\w[^su])s$", "", _IRREGULAR.get(text, text).replace("our", "or").replace("ies", "y"))
    for _ in range(3):
        stem = re.sub(r"(?<=\w\w)(\w)\1$", r"\1", _ENDING.sub("", stem))
    return re.sub(r"(?<=\w{4}[aeiou])[ds]$", "", stem)[:7] if stem.isalpha() else stem


def _word(text: str, token: Token, roots: set[str]) -> Word:
    kinds = classes().get(text.replace("-", " ") if len(text) > 1 else text, frozenset())
    if token.is_a("name"):
        return Word(text, token, frozenset({"name"}), text)
    if token.text == "~":
        return Word("not", token, frozenset({"not"}))
    if not any(character.isalnum() for character in text):
        return Word(text, token, kinds or frozenset({"mark"}))
    if (
        (not kinds.isdisjoint({*GRAMMAR, *JARGON})
        and kinds.isdisjoint(("ill", "detect")))
        or (" " in text
        and "report" in kinds)
    ):
        return Word(text, token, kinds)
    if not kinds.isdisjoint(("right", "wrong")):
        return Word(text, token, kinds, "correct", is_opposite="wrong" in kinds)
    if text in ("true", "false"):
        return Word(text, token, kinds, "true", is_opposite=text == "false")
    if not kinds and (denial := _DENIAL.fullmatch(text)):
        root = denial[1] or denial[2]
        is_plain = text.startswith("non") or text.endswith("-free") or (text.startswith("un") and root in classes())
        if is_plain or (_stem(root) in roots and (len(root) > 5 or not text.startswith("a"))):
            return Word(text, token, classes().get(root, frozenset()) - {*GRAMMAR}, _stem(root), is_opposite=True)
    return Word(text, token, kinds, _stem(text))


def _number(token: Token, earlier: list[Word], following: list[tuple[str, Token]]) -> Word:
    """A chance, a count, part of a name ("Line 2"), or an aside that can be neither: an age, a length, a price."""
    assert token.quantity is not None
    last = earlier[-1] if earlier else Word("", token)
    after = [classes().get(text.split("-")[0], ()) for text, _ in following]
    is_title = last.token.text[0].isupper() and bool(last.stem) and last.token.end + 1 == token.start
    if token.is_a("name") or (is_title and len(earlier) > 1 and re.fullmatch("[1-9]", token.text)):
        return Word(token.word, token, frozenset({"name", "aside"}), token.word)
    if token.is_a("share") and not re.fullmatch(r"one of \w+", token.word):
        return Word(token.word, token, frozenset({"chance_figure"}))
    is_measure = any("period" in kinds for kinds in after) or any(text == "-" for text, _ in following)
    is_age = last.text in ("aged", "age", "'m", "am", "over", "under", "-") and 12 < token.value < 110
    is_aside = token.quantity.unit or is_measure or is_age or token.is_a("share") or re.fullmatch(r"20\d\d", token.text)
    return Word(token.word, token, frozenset({"aside" if is_aside else "count"}))

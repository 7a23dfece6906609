"""Where a phrase's verb starts, what its negations cover, and whether two phrases agree."""

import re
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    DENIAL,
    RESULT,
    Words,
    content,
    has,
    index_of,
    says,
    stems,
)


def cut(words: Words, index: int) -> tuple[Words, Words]:
    return words[:index], words[index:]


def at_verb(words: Words) -> tuple[Words, Words]:
    """The subject, and the rest. Verbs are an open class, so this goes by endings and small words."""
    if len(words) > 1 and says(words[:1], "i we you he she it they") and not words[1].is_a("relative"):
        return cut(words, 1)
    if _starts_with_verb(words):
        return (), words
    has_noun = is_relative = False
    for index, word in enumerate(words):
        if word.is_a("relative") and (has_noun or (index > 1 and word.text == "which")):  # "Days on which ...".
            is_relative = True
        elif is_relative:  # The first verb after "who" is that clause's own.
            is_relative = word.is_a("filler", "helper", "not", "pronoun") and not _ends_in_s(words[index + 1 :])
            has_noun = not word.is_a("be", "have", "verb")
        elif _is_common_verb(words, index) and (has_noun or word.is_a(*AUXILIARY)):
            return cut(words, index)
        elif word.is_a("preposition", "without", "have"):
            has_noun = False
        elif has_noun and _looks_like_a_verb(words, index):
            return cut(words, index)
        else:
            has_noun |= bool(word.stem) or word.is_a("pronoun") or says([word], "people person test")
    return words, ()


def negated(words: Words) -> Words:
    """Mark what each negation covers: what follows it, or in "the disease is absent" what comes before."""
    marked = list(words)
    for index, word in enumerate(words):
        if word.is_a(*DENIAL):
            scope = words[index + 1 : index_of(words, "relative", "if", "joiner", "mark", start=index + 1)]
            scope = at_verb(scope)[0] if word.is_a("without") else scope
            for place in range(index + 1, index + 1 + len(scope)) if content(scope) else range(index):
                marked[place] = replace(marked[place], is_denied=not marked[place].is_denied)
    return tuple(marked)


def agreement(said: Words, known: Words) -> int:
    """1 if the words repeat a known phrase, -1 if they deny it, and 0 if they do neither.

    Either may say more than the other, but "turns red" is not "turns blue": a word has taken another's place.
    """
    if has(said, "subject") != has(known, "subject"):
        shared = stems(said) & stems(known)
        said, known = (tuple(w for w in words if not w.is_a("subject") or w.stem in shared) for words in (said, known))
    is_shared = any(word.stem in stems(said) and not word.is_a("subject") for word in known)
    is_replaced = _gaps(said, stems(known)) & _gaps(known, stems(said))
    is_replaced |= {(word.stem, "") for word in content(said, stems(known)) if says([word], "out off down up away")}
    if not is_shared or is_replaced or _loses_negation(said, known) or _loses_negation(known, said):
        return 0
    return likeness(said, known)


def likeness(said: Words, known: Words) -> int:
    """1 or -1, by the negations on the stems that two phrases share."""
    pairs = [(one, other) for one in content(said) for other in known if one.stem == other.stem]
    is_denied = any(one.is_denied for one, _ in pairs) != any(other.is_denied for _, other in pairs)
    return -1 if is_denied != any(one.is_opposite != other.is_opposite for one, other in pairs) else 1


def _loses_negation(words: Words, other: Words) -> bool:
    """As "finds no leak" would beside "finds". A negation after "with" is about something else."""
    denied = [word for word in content(words) if word.is_denied]
    is_aside = bool(denied) and words[0].stem in stems(other) and not has(words, "detect") and len(words) > 3
    return bool(denied) and not stems(denied) & stems(other) and not is_aside


def _gaps(words: Words, shared: frozenset[str]) -> set[tuple[str, str]]:
    """Each place beside a shared word where this phrase has a word of its own."""
    gaps = set()
    for left, right in pairwise(content(words)):
        distance = right.token.start - left.token.end
        if left.stem in shared and right.stem not in shared:
            gaps.add((left.stem, "after"))
        elif right.stem in shared and left.stem not in shared and distance <= len(" the "):
            gaps.add((right.stem, "modifier" if distance < 2 else "verb"))
    return gaps


def _starts_with_verb(words: Words) -> bool:
    if has(words[:1], "filler") and not says(words[:1], "people person"):
        return _starts_with_verb(words[1:])
    if not content(words[:1]):
        return bool(words) and _is_common_verb(words, 0) and not has(words[1:3], *AUXILIARY)
    is_inflected = words[0].is_a("detect") and words[0].text.endswith(("s", "ed"))
    return has(words[1:2], "article") or (is_inflected and not content(words[1:2]))


def _is_common_verb(words: Words, index: int) -> bool:
    word = words[index]
    is_noun = has(words[:index][-1:], "article") or (
        word.is_a("verb") and has(words[index + 1 : index + 2], *AUXILIARY)
    )
    return word.is_a(*AUXILIARY, "verb") and not word.text.endswith(("ing", "'s")) and not is_noun


def _looks_like_a_verb(words: Words, index: int) -> bool:
    word, before = words[index], words[index - 1]
    is_participle = before.text == "those" and word.text.endswith(("ed", "ing"))
    is_participle |= before.text.endswith("ly") and says(words[index + 1 : index + 2], "ones")  # "Badly made ones".
    if not (word.stem or word.is_a(*JARGON)) or has(words[index : index + 3], "be") or is_participle:
        return False
    follows_plural = _ends_in_s((before,)) or says([before], "people men women children them those")
    takes_s = says(words[:1], "a an any each this every one someone") or has(words[index + 1 : index + 2], "article")
    return (
        follows_plural or word.text.endswith("ed") or (takes_s and _ends_in_s((word,))) or word.is_a(*RESULT, "detect")
    )


def _ends_in_s(words: Words) -> bool:
    return any(word.stem and re.search(r"[^sui']s$", word.text) for word in words[:1])

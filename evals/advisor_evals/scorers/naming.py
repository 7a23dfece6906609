"""Decide which option a key word names. The product's own matcher is not used, so its faults cannot hide here."""

import re
from collections.abc import Sequence
from itertools import product

_FILLER = frozenset({"the", "to", "it", "for", "of", "do"})
_NEGATION = re.compile(
    r"no|not|non|none|never|neither|nothing|without|dont|self|skip\w*|declin\w+|avoid\w*|forgo|reject\w*|refus\w+"
    r"|cancel\w*|abandon\w*|delay\w*|postpon\w+|stop|against|instead|rather"
)
_CLAUSE_BREAK = re.compile(r"[,;:()+]|\b(?:and|then|but|after|before|if|plus)\b")
_ENDINGS = ("anc", "enc", "er", "ion", "ation", "ment", "al")  # insure and insurance, publish and publisher


def _plain(text: str) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("_", " ")
    return re.sub(r"n['’]t\b", " not", re.sub(r"(?<=\d),(?=\d{3})", "", text))


def _words(plain: str) -> list[str]:
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", plain)
    return [word for word in words if word not in _FILLER] or words


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word)


def stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, _words(_plain(text))))


def _senses(text: str) -> set[tuple[str, bool]]:
    """Each content word, and whether it is negated: "launch, no survey" affirms launch and negates survey."""
    senses = set()
    for clause in _CLAUSE_BREAK.split(_plain(text)):
        words = _words(clause)
        # "Survey: no" and "survey declined" negate from behind.
        is_negated = bool(words and _NEGATION.fullmatch(words[-1])) or bool(re.search(r"[:=] ?no$", _plain(text)))
        for word in words:
            if _NEGATION.fullmatch(word):
                is_negated = True
            else:
                senses.add((_stem(word), is_negated))
    return senses


def _are_akin(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return one == other or (len(short) > 4 and long.startswith(short) and long[len(short) :] in _ENDINGS)


def says(phrase: str, key: str) -> bool:
    """Whether the phrase has every word of the key, each in the key's sense."""
    wanted, found = _senses(key), _senses(phrase)
    if not wanted:  # A bare "skip" or "no" is any phrase that opens by turning something down.
        return any(_NEGATION.fullmatch(word) for word in _words(_plain(phrase))[:1] if _words(_plain(key)))
    return all(any(_are_akin(word, other) and sense == its for other, its in found) for word, sense in wanted)


def opposes(phrase: str, key: str) -> bool:
    pairs = product(_senses(key), _senses(phrase))
    return any(_are_akin(word, other) and sense != its for (word, sense), (other, its) in pairs)


def named_by(key: str, options: Sequence[str]) -> list[str]:
    """The options that fit the key best. It names an option only if there is just one."""
    fitting = [option for option in options if says(option, key)]
    exact = [option for option in options if option == key] or [o for o in fitting if stems(o) == stems(key)]
    literal = [option for option in fitting if stems(key) <= stems(option)] or fitting
    # "Launch" is "launch now" sooner than "survey, then launch".
    simple = [option for option in literal if not _CLAUSE_BREAK.search(_plain(option))]
    return exact or simple or literal

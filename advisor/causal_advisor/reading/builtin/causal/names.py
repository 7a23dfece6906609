"""Which variable some words name. Words that are close to a name, and not plainly it, become a question."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.grammar.lexicon import opposites
from causal_advisor.reading.builtin.grammar.tokens import having, tokenise
from causal_advisor.reading.builtin.later.words import NEGATIONS, lowered, root, vocabulary
from causal_advisor.text.words import stems
from causal_tools.wording import listed, quoted

YES_NO = ("yes", "no")
GOOD = vocabulary(
    """good success~ successful succeed~ recover~ recovery recoveries cure~ heal~ survive~ survival survivor~ alive
    improve~ pass~ convert~ conversion~ renew~ renewal~ retain~ retention won wins bought purchase~ click~ graduate~"""
)
BAD = vocabulary(
    """bad fail~ failure~ die~ dead death~ mortality relapse~ churn~ complication~ infect~ infection~ defect~ defective
    default~ readmitted readmission~ crash~ accident~ injured injuries error~"""
)
LIST = r",? and |, ?| & "

_LEADS = re.compile(
    r"^(?:(?:both|also|the|an?|our|my|their|its|(?:\w+'s )?choice of|who (?:gets|takes|receives)|which(?= \w+$)"
    r"|getting|taking|receiving|having|(?:chance|risk|probability|likelihood|rate) of) )+(?=\S)",
    re.IGNORECASE,
)
_SHAPE = re.compile(r"[^\W_][\w-]*(?:'s)?(?: [\w-]+){0,4}")
_NEVER_IN_A_NAME = ("person", "be", "helper", "relative", "if", "joiner", "else", "hedge", "correction")
_NOT_IN_PROSE = ("preposition", "not", "have", "report", "limit", "evasion", "number", "filler")
_NO_NAME = re.compile(
    r"\b(?:it|them|both|each|all|none|no|not|never|nothing|everything|something|anything|others?|either|those|these|this"
    r"|only|same|vice|versa|through|before|after|because|except|un(?:measured|observed)|hidden|latent|unknown|former|latter"
    r"|(?!fami|supp|dai|week|month|year|ear|assemb|rep)\w{3,}ly)\b|^\w \w$",
    re.IGNORECASE,
)
_ONLY_MEASURES = vocabulary("rate~ level~ status overall group arm received given used type chance")


def bare(phrase: str) -> str:
    return _LEADS.sub("", phrase.strip(' "“”,'))


def name_in(phrase: str, *, is_drawn: bool = False) -> str:
    """The words of a variable, if they are few and plain. Beside an arrow they may be more varied."""
    name = bare(phrase)
    words = [t for t in tokenise(name) if t.word != "of" and t.word != "'s"] if " " in name else []
    if not _SHAPE.fullmatch(name) or _NO_NAME.search(name) or re.fullmatch("we|you|they|he|she|[0-9]+", name, re.I):
        raise Unclear(phrase)
    if having(words, *_NEVER_IN_A_NAME, *(() if is_drawn else _NOT_IN_PROSE)):
        raise Unclear(phrase)
    return name


def key(phrase: str) -> frozenset[str]:
    """The same for "oil prices" and "the price of oil"."""
    words = [word for word in lowered(bare(phrase).replace("'s", "")) if word not in ("of", "the", "-", "did")]
    return frozenset("not" if word in NEGATIONS else min(stems(word), default=word) for word in words)


def are_close(one: str, other: str) -> bool:
    """Whether two names could be one thing: they share a word, or nearly so."""
    return any(
        len(a) > 2
        and (a == b or _are_kin(a, b) or (len(a) > 4 and a[0] == b[0] and SequenceMatcher(None, a, b).ratio() > 0.8))
        for a in key(one)
        for b in key(other)
    )


def polarity(words: str) -> int:
    """1 for an outcome that anyone would want, -1 for one that nobody would, and 0 if the words do not show."""
    said = set(lowered(words))
    sign = bool(said & GOOD) - bool(said & BAD)
    others = said - GOOD - BAD - NEGATIONS - _ONLY_MEASURES - vocabulary("did outcome~ result~ number of n - ( ) %")
    return 0 if others else -sign if said & NEGATIONS else sign


def _are_kin(one: str, other: str) -> bool:
    """As "recover" and "recovery" are."""
    start = max(4, min(len(one), len(other)) - 1)
    is_reversed = one.endswith(("less", "fre")) or other.endswith(("less", "fre"))
    return one.isalpha() and other.isalpha() and len(one) >= start and one[:start] == other[:start] and not is_reversed


def refers_to(phrase: str, name: str) -> bool:
    said = key(" ".join(word for word in lowered(bare(phrase)) if word not in _ONLY_MEASURES))
    if name.casefold() in opposites() and root(bare(phrase).casefold()) == root(name.casefold()):
        return True  # As "mortality" does to "died".
    is_within = all(any(word == known or _are_kin(word, known) for known in key(name)) for word in said)
    return is_within and any(len(word) > 2 for word in said) and ("not" in said) == ("not" in key(name))


@dataclass
class Cast:
    states: dict[str, tuple[str, ...]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)

    def exactly(self, phrase: str) -> str | None:
        names = {**{name: name for name in self.states}, **self.aliases}
        return names.get(phrase) or next((name for words, name in names.items() if key(words) == key(phrase)), None)

    def matches(self, phrase: str) -> list[tuple[str, str | None]]:
        """Each variable that the words could refer to, with the state if it is a state that they name."""
        if name := self.exactly(phrase):
            return [(name, None)]
        states = [(name, state) for name, states in self.states.items() for state in states]
        names = {**{name: name for name in self.states}, **self.aliases}
        found: list[tuple[str, str | None]] = [(name, state) for name, state in states if key(state) == key(phrase)]
        found = found or [(name, None) for words, name in names.items() if refers_to(phrase, words)]
        found = found or [(name, state) for name, state in states if refers_to(phrase, state)]
        is_the_whole = len(found) > 1 and len({name for name, _ in found}) == 1
        return [(found[0][0], None)] if is_the_whole else found

    def find(self, phrase: str) -> tuple[str, str | None]:
        if len(found := self.matches(phrase)) != 1:
            names = listed(map(quoted, [name for name, _ in found] or self.states), "or", most=9)
            raise Unclear(f"I could not place {quoted(bare(phrase))}. Is it {names}? Please use one name for it.")
        return found[0]

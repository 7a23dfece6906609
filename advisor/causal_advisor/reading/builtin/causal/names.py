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
PEOPLE = (
    r"(?:people|staff|children|(?:person|patient|customer|user|student|pupil|kid|employee|worker"
    r"|household|member|visitor"
    r"|participant|subject|applicant|shopper|firm)s?)"
)
_OTHERS = "parent|[mp]aternal|mother|father|famil|spous|partner|sibling|peer|friend|neighbo|competit|rival"
ACTOR = rf"(?:(?:the |our |an? )?{PEOPLE}|an? (?!{_OTHERS})\w+\b(?! is| was)|someone|they|them|you|we|it|he|she)"

_LEADS = re.compile(
    r"^(?:(?:both|also|the|an?|our|my|their|its|(?:\w+'s? )?choice of|who (?:gets|takes|receives)|which(?= \w+$)"
    r"|whether|getting|taking|receiving|having|(?:chances?|risk|probability|likelihood|rate|level) of) )+(?=\S)",
    re.IGNORECASE,
)
_SHAPE = re.compile(r"[^\W_][\w-]*(?:'s)?(?: [\w-]+){0,4}")
_NEVER_IN_A_NAME = ("person", "be", "helper", "relative", "if", "joiner", "else", "hedge", "correction")
_NOT_IN_PROSE = ("preposition", "not", "have", "report", "limit", "evasion", "number", "filler")
_NO_NAME = re.compile(
    r"\b(?:it|them|both|each|all|none|no|not|never|nothing|everything|something|anything|others?|either"
    r"|those|these|this"
    r"|only|same|vice|versa|through|before|after|because|except|un(?:measured|observed)|hidden|latent"
    r"|unknown|former|latter"
    r"|(?!fami|supp|dai|week|month|year|ear|assemb|rep)\w{3,}ly)\b|^\w \w$",
    re.IGNORECASE,
)
_ONLY_MEASURES = vocabulary("rate~ level~ status overall group arm received given used type chance")
_CLAUSE = re.compile(
    rf"(?:both |also )*(?:(?:whether(?: or not)?|how (?:often|much)|which(?= \w+ \w+ )) (?:{ACTOR} (?=\w))?|who "
    r"|(?=\w+ing (?:the|an?|to) ))(.+)",
    re.IGNORECASE,
)
_LIGHT = vocabulary("the a an its their is are was were get gets got getting take~ receive~ has have later see sees")
_ADDS_NOTHING = vocabulary(
    "use~ work installed given offered chosen prescribed assigned attend~ attendance join~ status level rate"
)
# "Parental income" is not "income", nor is "quitting smoking" smoking.
_SETS_APART = re.compile(
    rf"\b(?:{_OTHERS}|prior|previous"
    r"|past|earl|late|last|next|first|second|future|base|initial|final|pre\b|post\b|expect|perceiv|reported|true|stop"
    r"|quit|cancel|los[eit]|child|adult|local|nation|region|market|other|own\b)|'s",
    re.IGNORECASE,
)
_IRREGULAR = {"took": "take", "bought": "buy", "paid": "pay", "fell": "fall", "won": "win", "retention": "retain"}


def bare(phrase: str) -> str:
    return _LEADS.sub("", phrase.strip(' "“”,'))


def name_in(phrase: str, *, is_drawn: bool = False) -> str:
    """The words of a variable, if they are few and plain. Beside an arrow they may be more varied.

    A clause is cut to its telling words, after "whether", which shows that they only describe the variable.
    """
    if clause := _CLAUSE.fullmatch(phrase.strip()):
        kept = [word for word in clause[1].split() if word.casefold() not in _LIGHT and not re.fullmatch(PEOPLE, word)]
        if having(tokenise(phrase), "not", "limit", "evasion", "number") and " or not " not in phrase:
            raise Unclear(phrase)
        return f"whether {_plain_name(' '.join(kept), is_drawn=True)}"
    return _plain_name(phrase, is_drawn=is_drawn)


def _plain_name(phrase: str, *, is_drawn: bool) -> str:
    name = bare(phrase)
    words = (
        [t for t in tokenise(re.sub("on time|(?<=ing) (?:in|up|out)$", "", name)) if t.word not in ("of", "to", "'s")]
        if " " in name
        else []
    )
    if not _SHAPE.fullmatch(name) or _NO_NAME.search(name) or re.fullmatch("we|you|they|he|she|[0-9]+", name, re.I):
        raise Unclear(phrase)
    if having(words, *_NEVER_IN_A_NAME, *(() if is_drawn else _NOT_IN_PROSE)):
        raise Unclear(phrase)
    return name


def key(phrase: str) -> frozenset[str]:
    """The same for "oil prices" and "the price of oil"."""
    return frozenset(_stems(phrase))


def _stems(phrase: str) -> list[str]:
    words = [word for word in lowered(bare(phrase).replace("'s", "")) if word not in ("of", "the", "-", "did")]
    cut = ["not" if word in NEGATIONS else min(stems(_IRREGULAR.get(word, word)), default=word) for word in words]
    return [re.sub(r"(?<=[a-z]{2})([gmnpt])\1$", r"\1", stem) for stem in cut]  # As "logging" leaves "logg".


def shortens(short: str, long: str, *, is_loose: bool = False) -> bool:
    """As "calibration" does "calibration of the press". If loose, or one is a clause, "meter" does "smart meter"."""
    few, many = key(short), _stems(long)
    extra = [word for word in many if not any(word == known or _are_kin(word, known) for known in few)]
    is_within = bool(few) and all(any(word == known or _are_kin(word, known) for known in many) for word in few)
    if not is_within or "not" in extra or {*_SETS_APART.findall(long.lower())} - {*_SETS_APART.findall(short.lower())}:
        return False
    is_described = short.startswith("whether ") or long.startswith("whether ")
    if (is_described or is_loose) and {*extra} <= key(" ".join(_ADDS_NOTHING)):
        return True
    head, of, _ = bare(long).partition(" of the ")
    has_a_phrase = re.search(r" (?:for|among|in|with|at|if|when|of|and|or) ", bare(long))
    return key(head) == few if of else (is_loose or is_described) and many[-1] not in extra and not has_a_phrase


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
    said = set(lowered(re.sub(r"\bon[ _-]time\b", "good", words, flags=re.IGNORECASE)))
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
        found = found or [(name, state) for name, state in states if key(f"{state} {name}") == key(phrase)]
        if not found and phrase.startswith("whether "):
            found = [
                (name, None) for name in self.states if shortens(name, phrase) and self.mentioned(phrase) == {name}
            ]
        is_the_whole = len(found) > 1 and len({name for name, _ in found}) == 1
        return [(found[0][0], None)] if is_the_whole else found

    def mentioned(self, words: str) -> set[str]:
        """The variables with which the words share one, in a name or a state."""
        names = [*((name, name) for name in self.states), *self.aliases.items()]
        names += [(state, name) for name, states in self.states.items() if states != YES_NO for state in states]
        said = [word for word in key(words) if word not in ("not", "on", "to", "in")]
        return {name for own, name in names for a in key(own) for b in said if a == b or _are_kin(a, b)}

    def find(self, phrase: str) -> tuple[str, str | None]:
        if len(found := self.matches(phrase)) != 1:
            names = listed(map(quoted, [name for name, _ in found] or self.states), "or", most=9)
            raise Unclear(f"I could not place {quoted(bare(phrase))}. Is it {names}? Please use one name for it.")
        return found[0]

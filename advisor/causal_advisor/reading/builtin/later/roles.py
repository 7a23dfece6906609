"""Which phrases of a question are asked about, and which are given."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.facts import (
    SEES,
    SETS,
    Fact,
    Phrase,
    condition_in,
    has,
    in_words,
    names_in,
    readings_of,
)
from causal_advisor.reading.builtin.later.mentions import Piece
from causal_advisor.reading.builtin.later.words import ARTICLES, BE, HAVE, HELPERS, NEGATIONS, PERSONS, vocabulary
from causal_tools.network.structure import Structure

_DESCRIBES = vocabulary("with without who")
_CONDITIONS = _DESCRIBES | vocabulary("given if when assuming suppose supposing among after once despite for")
_AND = vocabulary("and but nor ,")
_ASKS = vocabulary("what which how")
_ENDS = frozenset(".?!;")
_VERBS = BE | HAVE | HELPERS | vocabulary("get gets")
JOINS = _CONDITIONS | _AND | _ASKS | _ENDS

_HOW = "Ask like this: “the chance of A, given B and C”."


@dataclass
class Roles:
    cue: Phrase = ()
    subjects: list[Phrase] = field(default_factory=list)
    conditions: list[Fact] = field(default_factory=list)


def roles_of(
    pieces: Phrase, model: Structure, cues: Collection[str], own: Collection[str], is_of_chance: bool
) -> Roles:
    """`own` are the words that may stand only beside the cue."""
    roles, phrases = Roles(), _phrases(pieces, cues, own)
    is_subject, previous, fact = False, list[Piece](), None
    for at, phrase in enumerate(phrases):
        opener = phrase[0].word
        if has(phrase, cues) and not roles.cue:
            roles.cue, is_subject = phrase, True
        elif has(phrase, own) or (opener in _ASKS and (roles.cue or names_in(phrase)) and cues):
            raise Unclear(f"I could not place {in_words(phrase)}. Can you ask one question at a time?")
        elif opener in _CONDITIONS | _ENDS:
            is_subject = False
        if not names_in(phrase):
            if has(phrase, NEGATIONS | SETS) and not (
                has(phrase, cues) and not is_of_chance and opener not in NEGATIONS
            ):
                raise Unclear(f"What does {in_words(phrase)} apply to? {_HOW}")
            continue
        if opener in _AND and previous:
            _require_its_own_scope(previous, phrase)
        first, second = _parted(phrase, model) if is_of_chance or not is_subject else (phrase, None)
        if is_subject:
            if (opener == "," and phrase is not roles.cue) or (second and not has(first, ("a", "an"))):
                raise Unclear(f"In {in_words(phrase)}, what is asked about and what is known? {_HOW}")
            roles.conditions += [condition_in(first, model)] if second else []  # "That a smoker has bronchitis".
            roles.subjects.append(second or first)
        elif second and roles.cue and _describes(phrases[phrases.index(list(roles.cue)) + 1 : at + 1]):
            # "That a smoker with a cough has bronchitis": all before the last verb only says who is meant.
            if not all(map(_may_say_who, roles.subjects)):
                raise Unclear(f"In {in_words(phrase)}, what is asked about and what is known? {_HOW}")
            roles.conditions += [condition_in(part, model) for part in (*roles.subjects, first)]
            roles.subjects, is_subject = [second], True
        elif opener == "," and has(phrase[1:2], _VERBS) and any(map(_may_say_who, roles.subjects)):
            raise Unclear(f"Is {in_words(phrase)} something that you know, or that you ask about? {_HOW}")
        else:
            _require_a_statement(phrases, at, bool(cues))
            last = fact if opener in _AND else None
            for part in filter(None, (first, second)):
                roles.conditions.append(fact := _continuing(last, condition_in(part, model), part))
        previous = list(phrase)
    return roles


def _phrases(pieces: Phrase, cues: Collection[str], own: Collection[str]) -> list[list[Piece]]:
    phrases: list[list[Piece]] = [[Piece(".")]]
    for at, piece in enumerate(pieces):
        following = pieces[at + 1 : at + 2]
        is_of_whom = has(following, {"a", "an"} | PERSONS) or any(p.text.endswith("ers") for p in following)
        if piece.word == "for" and "for" not in own and not is_of_whom:
            raise Unclear(f"I could not place {in_words(pieces[at : at + 2])}. {_HOW}")
        if piece.word in _CONDITIONS and has(following, ("and",)):  # "With and without A" is two questions.
            raise Unclear(f"I could not place {in_words(pieces[at : at + 3])}. Can you ask one question at a time?")
        is_inner = piece.word == "for" and "for" in own
        opens = piece.word in JOINS or piece.word == "then" or (piece.word == "in" and is_of_whom)
        opens |= piece.word == "should" and "should" in cues and not has(phrases[-1], _ASKS)
        if opens and not is_inner:
            phrases.append([{"in": Piece("among"), "then": Piece(",")}.get(piece.word, piece)])
        else:
            phrases[-1].append(piece)
    return phrases


def _parted(phrase: Phrase, model: Structure) -> tuple[Phrase, Phrase | None]:
    """A phrase about two variables is parted at the verb between them."""
    if not readings_of(phrase, model.states):
        for at, piece in enumerate(phrase):
            first, second = phrase[:at], phrase[at:]
            if piece.word in _VERBS and names_in(first) and names_in(second) and not has(phrase, SETS):
                is_a_variable = any(sense.state is None for name in names_in(second) for sense in name.senses)
                if is_a_variable and readings_of(first, model.states) and readings_of(second, model.states):
                    return first, second
    return phrase, None


def _may_say_who(phrase: Phrase) -> bool:
    """As "a smoker" does, with no verb after it."""
    at = list(phrase).index(names_in(phrase)[0])
    return has(phrase[max(0, at - 3) : at], ARTICLES - {"that"}) and not has(phrase[at:], _VERBS)


def _describes(phrases: list[list[Piece]]) -> bool:
    openers = {phrase[0].word for phrase in phrases} - _AND
    return bool(openers) and openers <= _DESCRIBES


def _require_a_statement(phrases: list[list[Piece]], at: int, has_a_cue: bool) -> None:
    """In "What is the chance of A? And B?", B is not a condition."""
    start = max(index for index in range(at + 1) if phrases[index][0].word in _ENDS)
    end = next((index for index in range(at + 1, len(phrases)) if phrases[index][0].word in _ENDS), len(phrases))
    is_supposed = any(phrase[0].word in _CONDITIONS for phrase in phrases[start : at + 1])
    is_asked = end < len(phrases) and phrases[end][0].word == "?" and end - at == 1
    is_added = start > 0 and not has([piece for phrase in phrases[start:end] for piece in phrase], _VERBS | PERSONS)
    if not is_supposed and (is_asked or not has_a_cue or (is_added and phrases[at][0].word in _AND)):
        raise Unclear(f"Is {in_words(phrases[at])} something that you know, or that you ask about? {_HOW}")


def _require_its_own_scope(previous: Phrase, phrase: Phrase) -> None:
    """In "no A and B", and in "A and B are absent", one word may or may not cover both."""

    def is_bare(part: Phrase) -> bool:
        return len(names_in(part)) == 1 and not has(part, _VERBS | NEGATIONS | PERSONS | SETS | {"a", "an"})

    leads = previous[: previous.index(names_in(previous)[-1])]
    denies_ahead = has(leads, NEGATIONS) or any(piece.text.casefold() in ("negative", "absent") for piece in leads)
    trails = len(names_in(phrase)) > 1 and not has(phrase, _VERBS - {"are", "were"} | {"="})
    reaches_back = has(phrase, ("are", "were")) or (trails and phrase[-1].text.casefold() in ("absent", "false"))
    if (denies_ahead and is_bare(phrase) and phrase[0].word != "but") or (reaches_back and is_bare(previous[-2:])):
        raise Unclear(f"In {in_words([*previous, *phrase])}, what is the state of each? Give them one by one.")


def _continuing(last: Fact | None, fact: Fact, phrase: Phrase) -> Fact:
    """After "we set A to x and", the next phrase is set too if it has the same form, and seen if it says so."""
    if last is None or not last.is_set or fact.is_set or has(phrase, SEES):
        return fact
    if has(phrase, ("to",)) and not has(phrase, _VERBS) and not fact.is_denied:
        return replace(fact, is_set=True)
    raise Unclear(f"Is {in_words(phrase[1:])} something that you see, or that you set? Say “we see” or “we set”.")

"""Read new values for inputs: "what if the survey cost 60k?", "30% instead of 40%", "don't know"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.targets import COST, GAIN, LOSS, named_by, nearest, telling, unknown_words
from causal_advisor.reading.builtin.later.values import Said, misfit, require_clear, values_in
from causal_advisor.reading.builtin.later.words import NEGATIONS, Words, lowered, vocabulary
from causal_tools.spec.inputs import Input, Stated
from causal_tools.wording import input_value, listed, quoted

MOST_LISTED = 8
RELATIVE = vocabulary(
    """more less higher lower bigger smaller greater cheaper dearer extra additional another further plus by up off
    double~ triple~ twice half halve~ times x point~ increase~ decrease~ reduce~ rise~ rose fall~ fell drop~ dropped cut
    raise~ grow~ grew discount better worse"""
)
CORRECTS = re.compile(r"\W*(?:no|nope|sorry|oops|wait|actually|correction|i meant)\b", re.IGNORECASE)

_MOVES_TO = re.compile(
    r"\b(?:(?:go(?:es)?|went|is|was|were) (?:up|down)|(?:increas|decreas|reduc|rais|ris|doubl)e[sd]?|rose|fell|falls?"
    r"|drop(?:s|ped)?|cut|lower(?:ed)?|go(?:es)?|went)\b(?=[^,;]*\b(?:to|from)\s*$)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"(?:\W*\b(?:(?:no|nope|yes)(?=\s*[,.!:;—-]|\s+(?:it|the|make|sorry)\b|\s*$)|sorry|oops|wait|actually|correction"
    r"|ok(?:ay)?|hmm+|and|but|so|now|(?:what|how) about|what (?:happens |changes )?if|if|suppose|assume|say|try|use"
    r"|let['’]?s|please|make(?= (?:it|that|the)\b)|set|change|put|i (?:meant|think|guess|reckon)|i['’]d say)\b)*",
    re.IGNORECASE,
)
_HEDGES = vocabulary(
    """about around roughly approximately maybe perhaps probably actually really exactly just instead say should
    somewhere anywhere think guess value become~ became change~ turn~ thanks"""
)
# These change the model's shape or bound a value, so that no choice of input could do them justice.
_RESHAPES = NEGATIONS | vocabulary(
    """unless except or also add~ option~ alternative new remove~ per each every both all least most over under above
    below than until after before year~ month~ week~ day~ annually monthly < > <= >= != + * ×"""
)
_MARKS_OLD = re.compile(r"\b(?:instead of|rather than|not|from)\s*$", re.IGNORECASE)
_PARTING = re.compile(r"[;\n]|[,.?!]\s+(?:and\b|but\b)?|\b(?:and|but)\b", re.IGNORECASE)
_WHOLE = "I can change the problem's numbers. For a new option or condition, give the whole problem again."


@dataclass(frozen=True)
class Clause:
    text: str
    words: Words  # Without the values, and without what only opens or softens it.
    new: Said | None
    old: Said | None = None


@dataclass(frozen=True)
class Open:
    """A change that waits for the user to say which input is meant, or what its value is."""

    question: str
    candidates: tuple[Input, ...]
    clause: Clause | None = None  # None if it is the value that is wanted.
    settled: tuple[Input, ...] = ()  # The message's other changes.


def read_changes(text: str, inputs: Sequence[Input], in_mind: Sequence[Input]) -> tuple[Input, ...] | Open:
    """`in_mind` are the inputs that a bare value could be for: those asked about, or just changed."""
    clauses = _clauses(text, values_in(text, three_are_a_range=len(in_mind) != 3 or not in_mind[0].is_missing))
    are_bare = all(clause.new and not clause.old and not telling(clause.words) for clause in clauses)
    if are_bare and len(clauses) > 1:
        if len(clauses) != len(in_mind):
            raise Unclear("Which number is which? Give each with its name, or one for each question, in order.")
        return tuple(changed(given, clause) for given, clause in zip(in_mind, clauses, strict=True))
    read = [_read(clause, inputs, in_mind if len(clauses) == 1 else ()) for clause in clauses]
    settled, unsettled = [r for r in read if isinstance(r, Input)], [r for r in read if isinstance(r, Open)]
    if len(unsettled) > 1:
        raise Unclear(f"I could not tell which numbers you mean. Can you give one change at a time? {_WHOLE}")
    return replace(unsettled[0], settled=tuple(settled)) if unsettled else distinct(settled)


def distinct(changes: Sequence[Input]) -> tuple[Input, ...]:
    for given in changes:
        if sum(other.name == given.name for other in changes) > 1:
            raise Unclear(f"That gives two values for {quoted(given.words)}. Which one holds?")
    return tuple(changes)


def changed(given: Input, clause: Clause) -> Input:
    """The input with the clause's value, if its unit, size and sign leave no doubt."""
    said, now = clause.new, f"{quoted(given.words)} is {input_value(given)} now."
    assert said is not None
    require_clear(said)
    if reason := misfit(said, given.unit):
        raise Unclear(f"{reason} What should {quoted(given.words)} be?")
    was_scaled = isinstance(given.source, Stated) and given.source.scale is not None
    for quantity in said.quantities if "exactly" not in clause.text.casefold() else ():
        is_bare = not quantity.is_scaled and (quantity.form == "plain" or was_scaled)
        is_tiny = abs(given.central or 0) >= 1000 and 0 < abs(quantity.value) < abs(given.central or 0) / 50
        if is_bare and (is_tiny or (given.unit is None and 0 < abs(given.central or 0) < 1 < quantity.value / 5)):
            raise Unclear(f"{now} Is {quoted(said.text)} in full? Add its k, M or %, or put “exactly” before it.")
    value = said.value(_sign(given, clause, now))
    return given.model_copy(update={"value": value, "source": Stated(quote=clause.text)})


def _sign(given: Input, clause: Clause, now: str) -> int:
    """A loss may be held as a negative payoff, or as a positive amount that a formula takes away."""
    assert clause.new is not None
    numbers = [quantity for quantity in clause.new.quantities if quantity.value]
    label, said = set(telling(lowered(given.words))), set(telling(clause.words))
    is_outgoing, is_signed = bool(label & {COST, LOSS}), any(quantity.is_signed for quantity in numbers)
    if (given.central or 0) < 0 and numbers and not is_signed:
        if LOSS in said or (COST in said and GAIN not in label):
            return -1
        raise Unclear(f"{now} Is the new value negative too? Write it with - or +.")
    if is_outgoing and (given.central or 0) >= 0 and any(quantity.value < 0 for quantity in numbers):
        raise Unclear(f"{now} A minus sign would turn it into a gain. What is it, without a sign?")
    if numbers and not is_signed and said & {COST, LOSS} and GAIN in label and not is_outgoing:
        if LOSS in said:
            return -1
        raise Unclear(f"{now} What is it after that cost, with - or +?")
    if numbers and is_outgoing and GAIN in said - label:
        raise Unclear(f"{now} It counts against you, so a gain does not fit. What should it be?")
    return 1


def _clauses(text: str, values: list[Said]) -> list[Clause]:
    groups: list[list[Said]] = []
    for before, said in zip([None, *values], values, strict=False):
        link = text[before.end : said.start] if before else ""
        follows_old = before is not None and _MARKS_OLD.search(text[: before.start]) and len(groups[-1]) == 1
        if before and (_MARKS_OLD.search(link) or follows_old):
            groups[-1].append(said)
        else:
            groups.append([said])
    cuts = [0]
    for one, other in pairwise(groups):
        partings = list(_PARTING.finditer(text, one[-1].end, other[0].start))
        if not partings and text[one[-1].end : other[0].start].strip(" ,"):
            raise Unclear(f"I could not tell what each number in {quoted(text[:200])} is for. {_WHOLE}")
        cuts.append(partings[0].end() if partings else other[0].start)
    spans = pairwise([*cuts, len(text)])
    return [_clause(text, *span, group) for span, group in zip(spans, groups or [[]], strict=True)]


def _clause(text: str, start: int, end: int, values: list[Said]) -> Clause:
    olds = [said for said in values if _MARKS_OLD.search(text[start : said.start])]
    news = [said for said in values if said not in olds]
    if len(olds) > 1 or len(news) > 1 or (olds and not news):
        raise Unclear(f"Which value should hold after {quoted(text[start:end].strip())}, and for which number?")
    edges = [start, *(edge for said in values for edge in (said.start, said.end)), end]
    pieces = [text[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]
    pieces[0] = _MOVES_TO.sub(" ", _OPENING.sub("", pieces[0], count=1)) if values else _OPENING.sub("", pieces[0], 1)
    rest = " ".join([*(_MARKS_OLD.sub(" ", piece) for piece in pieces[:-1]), pieces[-1]])
    rest = re.sub(r"\b(?:only|more like)\s*$", " ", pieces[0]) + rest[len(pieces[0]) :] if not olds else rest
    words = tuple(word for word in lowered(re.sub(r"\bturns? out\b|\bof the time\b", " ", rest)) if word not in _HEDGES)
    return Clause(text[start:end].strip(" ,;\n"), words, news[0] if news else None, olds[0] if olds else None)


def _read(clause: Clause, inputs: Sequence[Input], in_mind: Sequence[Input]) -> Input | Open:
    stray = set(unknown_words(clause.words, inputs)) | {word for word in clause.words if not word[0].isalnum()}
    if clause.new is None or _is_relative(clause, inputs):
        return _value_wanted(clause, inputs, in_mind)
    marked = clause.text.replace(clause.new.text, "#")
    if not clause.new.quantities and re.search(r"\w.*\b(?:if|given|when)\b.*#", _OPENING.sub("", marked, 1), re.I):
        raise Unclear("Leave out of the question whatever is not known. Can you ask it again without that?")
    if reshaping := [word for word in clause.words if word in _RESHAPES and word in stray]:
        raise Unclear(f"I could not place {quoted(reshaping[0])} in {quoted(clause.text[:200])}. {_WHOLE}")
    require_clear(clause.new)
    possible = [given for given in inputs if not misfit(clause.new, given.unit)]
    if clause.old:
        olds = [abs(quantity.value) for quantity in clause.old.quantities]
        possible = [given for given in possible if isinstance(given.value, float) and [abs(given.value)] == olds]
        if not possible:
            raise Unclear(f"No number of that kind is {clause.old.text} now. Which should be {clause.new.text}?")
    is_bare, anywhere = not telling(clause.words), named_by(clause.words, inputs)
    fitting = named_by(clause.words, possible)
    if is_bare and in_mind and not clause.old:
        meant = [given for given in in_mind if given in fitting]
        if not meant and in_mind[0].is_missing:  # It answers a question, in the wrong unit.
            return _or_ask_again(in_mind[0], clause)
        fitting = meant or fitting
    if len(fitting) == 1 or (not fitting and len(anywhere) == 1 and not clause.old):
        return _or_ask_again((fitting or anywhere)[0], clause)
    if not possible:
        raise Unclear(f"The problem has no number that I can set to {quoted(clause.new.text)}. {_WHOLE}")
    unplaced = [quoted(word) for word in unknown_words(clause.words, inputs)]
    preface = f"I could not place {listed(unplaced, most=4)}. " if unplaced else ""
    if len(unplaced) > 2 or NEGATIONS.intersection(clause.words):
        raise Unclear(f"{preface}Which of the problem's numbers should be {quoted(clause.new.text)}? {_WHOLE}")
    candidates = fitting or (possible if len(possible) <= MOST_LISTED else nearest(clause.words, possible))
    question = f"{preface}Which number should be {quoted(clause.new.text)}? {_numbered(candidates)}"
    return Open(question + f" {_WHOLE}" * bool(unplaced), tuple(candidates), clause)


def _or_ask_again(given: Input, clause: Clause) -> Input | Open:
    try:
        return changed(given, clause)
    except Unclear as unclear:
        return Open(str(unclear), (given,))


def _is_relative(clause: Clause, inputs: Sequence[Input]) -> bool:
    """A word such as "higher" or "up" may belong to a label, but then it does not stand beside the number."""
    assert clause.new is not None
    before, _, after = clause.text.partition(clause.new.text)
    beside = {*lowered(before)[-1:], *lowered(after)[:1]} & set(clause.words)
    is_added = clause.new.text.startswith("+") and any(
        (given.central or 0) > 0 for given in named_by(clause.words, inputs)
    )
    stray = unknown_words(clause.words, inputs)
    return is_added or bool((RELATIVE | {"down"}).intersection([*stray, *beside]))


def _value_wanted(clause: Clause, inputs: Sequence[Input], in_mind: Sequence[Input]) -> Open:
    words = tuple(word for word in clause.words if word not in RELATIVE | vocabulary("down go goes went much"))
    meant = named_by(words, inputs) if telling(words) else list(in_mind)
    reason = "I take a new value, not the size of a change."
    if len(meant) != 1:
        raise Unclear(f"{reason} Which number changes, and what does it become?")
    return Open(f"{reason} What does {quoted(meant[0].words)} become? It is {input_value(meant[0])} now.", (meant[0],))


def _numbered(candidates: Sequence[Input]) -> str:
    shown = [f"({at}) {given.words}, now {input_value(given)}" for at, given in enumerate(candidates[:MOST_LISTED], 1)]
    more = f"; or one of {len(candidates) - MOST_LISTED} more" * (len(candidates) > MOST_LISTED)
    return f"{'; '.join(shown)}{more}. Reply with its place in the list, or its name."

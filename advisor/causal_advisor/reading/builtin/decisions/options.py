"""Find the options, and give each the parts of the text that are about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.decisions.cast import (
    Cast,
    Passage,
    Text,
    introduce,
    is_about_event,
    named_late,
    unspoken,
)
from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.listings import is_under, items_in, labels_in
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import (
    keys,
    shared,
    subject_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having

_ASIDES = ("of", "among", "after", "before", "as", "according", "despite", "since", "like")  # They open no name.


def passages_of(
    text: Text, is_cost: bool | None, ledger: Ledger
) -> tuple[list[Passage], list[tuple[Part, Option | None]]]:
    """Each option's passage, and the parts that belong to no one option."""
    cast = Cast(text, is_cost, ledger)
    labels = labels_in(text)
    depth: int | None = None  # Of the label that the sentence stands under.
    for index, parts in enumerate(text):
        sentence = parts[0].sentence
        if open_ones := _left_with_nothing(parts, cast):
            ledger.place(sentence.tokens, "not", "if", "else", "repeat")
            for passage in open_ones:
                passage.parts += [replace(p, is_rest=True, condition=()) for p in parts if p.amount]
        elif index in labels:
            size, depth = labels[index], sentence.depth
            words = tuple(t for t in sentence.tokens if t.end <= parts[size - 1].tokens[-1].end)
            known = cast.find(words) if cast.is_listed or index == min(labels) else None
            cast.current = known if known and not known.is_priced else cast.open(words, is_named=True)
            cast.current.parts += parts[size:]
        elif cast.current and depth is not None and is_under(parts, depth, cast):
            cast.current.parts += parts
        elif labels and not any(part.amount for part in parts):
            cast.common += [(part, None) for part in parts]
            depth = None
        else:
            depth = None
            for stretch in _stretches(parts):
                _follow(stretch, parts, cast)
    return [p for p in cast.passages if p.is_priced or p.option.is_named], cast.common


def _left_with_nothing(parts: Sequence[Part], cast: Cast) -> list[Passage]:
    """The open lotteries that "Neither pays anything otherwise" or "A miss scores nothing" closes."""
    tokens = parts[0].sentence.tokens
    open_ones = [p for p in cast.passages if not p.is_closed and any(q.chance and q.amount for q in p.parts)]
    amounts = [part.amount for part in parts if part.amount]
    is_rest = any(
        t.is_a("else", "negative") or t.word == "other" or (t.is_negative and t.is_a("verdict")) for t in tokens
    )
    is_general = not parts[0].sentence.depth and not cast.find(tokens) and not having(tokens, "share")
    return (
        open_ones
        if len(open_ones) > 1 and len(amounts) == 1 and not amounts[0].value and is_rest and is_general
        else []
    )


def _stretches(parts: Sequence[Part]) -> Iterator[Sequence[Part]]:
    start = 0
    for index, part in enumerate(parts):
        if index and part.opener in (";", "while", "whereas"):
            yield parts[start:index]
            start = index
    yield parts[start:]


def _follow(parts: Sequence[Part], sentence: Sequence[Part], cast: Cast) -> None:
    items = items_in(parts, sentence, cast)
    start = next((index for index, part in enumerate(parts) if part.has_figure), len(parts))
    if not items and start == len(parts):
        cast.common += [(part, None) for part in parts]
        return
    if start and not items and having(parts[0].tokens[:1], "preposition", "not", "after") and not parts[0].condition:
        subject = subject_of(parts[0]) or having(parts[0].tokens, "verdict")
        if subject and is_about_event(subject, cast, parts) and not cast.find(subject):  # "Without a storm, ...".
            parts = [replace(parts[0], condition=parts[0].tokens), *parts[1:]]
    is_compound = start > 1 and parts[0].condition and parts[1].opener == "and" and not items
    if is_compound and not _is_event(parts[0], parts, cast):  # "If it expands and demand is strong".
        parts = [parts[0], replace(parts[1], condition=parts[1].tokens), *parts[2:]]
    case = [p for p in parts[:start] if p.condition and not items and _is_event(p, parts, cast)]
    if not items and not _turn(parts, start, case, cast):
        cast.common += [(part, cast.current.option if cast.current else None) for part in parts]
        return
    for index, part in enumerate(parts):
        before = cast.current
        if index in items:
            known = cast.find(items[index]) if cast.is_listed or index == min(items) else None
            cast.current = known or cast.open(items[index], is_named=True)
            cast.current.option.is_named = True
            if list(items) == [index]:  # "For a fee of $50, she can appeal".
                cast.current.parts += [p for p in parts[:index] if p.is_bare and p.tokens[0].word == "for"]
        elif index > start and part.amount and not items and parts[index - 1].amount and part.opener != "plus":
            subject = subject_of(part)
            is_parallel = bool(case or (before and before.is_closed)) or bool(having(part.body, "sure", "relative"))
            if subject and not (known := cast.find(subject)) and is_parallel and not is_about_event(subject, cast):
                introduce(subject, parts, cast)
            elif subject and known:
                cast.current = known
            if cast.current is not before and cast.current and not part.condition:
                cast.current.parts += case
        if cast.current is None or (items and index < min(items)):
            cast.common += [] if part.amount else [(part, None)]
        elif part.has_figure or part in case or index not in items:
            is_name = not part.has_figure and any(token in cast.current.option.words for token in part.tokens)
            is_name |= index < start and bool(part.condition)
            cast.ledger.place(part.condition if is_name else (), "if", "not")
            cast.current.parts += [] if is_name and part not in case else [part]
    cast.is_listed |= len(items) > 1


def _is_event(part: Part, parts: Sequence[Part], cast: Cast) -> bool:
    """Whether an opening "if" states a case ("If it rains") rather than an option ("If he waits")."""
    words = part.condition
    is_outcome = any(token.is_a("verdict") and not token.is_a("deed") and token.word[:4] != "work" for token in words)
    if not stems(words) or is_outcome or part.chance or not words[0].is_a("if"):
        return True
    named = cast.find(subject_of(part))
    name = keys(named.option.words) if named else set()
    if shared(keys(words) - name, cast.events(parts)) and not (named and words[1].is_a("person")):
        return not shared(name, keys(subject_of(part)[:1]))
    if named or any(other.chance for other in parts):
        return False
    is_awaited = cast.current is not None and any(p.condition or p.chance for p in cast.current.parts)
    is_choice = words[1].is_a("person") or words[1].text.istitle() or not is_awaited or words[1].word == "it"
    has_cases = any(other.is_rest for other in parts)
    return has_cases or not is_choice or (is_awaited and cast.current is not None and not cast.current.is_closed)


def _turn(parts: Sequence[Part], start: int, case: Sequence[Part], cast: Cast) -> bool:
    """Turn to the option that these parts are about. False if they state a chance that is no one option's."""
    is_priced = any(part.amount for part in parts)
    leads = [part for part in parts[: start + 1] if part not in case]
    leads += [p for p in parts[start + 1 :] if p.amount][:1] if not parts[start].amount else []
    subjects = [subject for part in leads if (subject := subject_of(part))]
    subjects += [leads[0].tokens] if having(leads[0].tokens[:1], "not") and len(leads[0].tokens) == 2 else []
    if not subjects and [token.word for token in leads[0].tokens[:2]] in (["without", "it"], ["without", "them"]):
        subjects = [leads[0].tokens[:2]]
    subjects = subjects[::-1] if leads[0].tokens[0].word in _ASIDES else subjects
    if not subjects and not case:
        _check_is_not_shared(parts, cast)
    if cast.current and not cast.current.is_closed and any(part.chance for part in cast.current.parts):
        subjects = [subject for subject in subjects if not is_about_event(subject, cast, parts)]
    elif cast.current and having(leads[0].head[1:2], "actor") and having(leads[0].head[2:3], "have"):
        # "The firm has a 30% chance" goes on with an act whose cost alone has been given.
        is_outlay = not cast.is_cost and all(having(p.body, "loss") for p in cast.current.parts if p.amount)
        is_same = is_outlay and cast.current.is_priced and leads[0].tokens[0].word == "the" and leads[0].chance
        subjects = [] if is_same and not cast.find(leads[0].head[1:2]) else subjects
    named = [*subjects, *(subject_of(part) for part in case)]
    known = next(filter(None, map(cast.find, named)), None)
    if known and (known in map(cast.find, subjects) or all(is_about_event(s, cast, parts) for s in subjects)):
        cast.current = known
        return True
    if not is_priced:
        cast.pending = list(parts) if subjects and parts[start].chance else cast.pending
        is_own = not subjects or having(parts[start].head, "person") or parts[start].tokens[0].word == "it"
        known = named_late(parts[start], cast)
        # "If he appeals, there is a 30% chance of a reversal".
        if not known and leads[0].condition and subjects and not leads[0].event:
            introduce(subjects[0], parts, cast)
            return True
        cast.current = known or cast.current
        return bool(known or (is_own and cast.current and having(parts[start].head, "have", "verdict")))
    subjects = [subject for subject in subjects if not is_about_event(subject, cast, parts)]
    current = cast.current
    is_done = current is None or current.is_closed
    if not subjects and (known := named_late(parts[start], cast)):
        cast.current = known
    elif subjects and not (current and _goes_on(current, parts, bool(case), subjects[0], cast)):
        introduce(subjects[0], parts, cast)
    elif not subjects and cast.pending and (is_done or having(cast.pending[0].tokens, "verdict")):
        pending = cast.pending
        cast.common[:] = [(part, near) for part, near in cast.common if part not in pending]
        introduce(subject_of(pending[0]), parts, cast).parts += pending
    elif current is None or (is_done and not case and having(parts[0].sentence.tokens, "instead")):
        introduce((), parts, cast)
    cast.pending = []
    return True


def _check_is_not_shared(parts: Sequence[Part], cast: Cast) -> None:
    """A sum in a sentence that names no option may bear on the last one, or on them all."""
    tokens = parts[0].sentence.tokens
    is_sum = all(part.is_bare for part in parts if part.has_figure) and any(p.amount and p.amount.value for p in parts)
    is_own = tokens[0].word in ("it", "this") and not any(t.word in ("either", "both", "each") for t in tokens)
    if is_sum and not is_own and len(cast.passages) > 1 and not parts[0].opener and not named_late(parts[0], cast):
        raise Unclear(f"Which options does {cast.ledger.quote(tokens)} apply to?")


def _goes_on(current: Passage, parts: Sequence[Part], has_case: bool, subject: Tokens, cast: Cast) -> bool:
    """Whether a new subject still speaks of the option in hand: "If it wins, the job earns", "A dry hole is free"."""
    if current.is_closed or having(parts[0].sentence.tokens, "instead") or having(subject, "idle", "not"):
        return False
    is_awaited = any(part.chance for part in current.parts) or any(near is current.option for _, near in cast.common)
    if has_case:
        return is_awaited or not any(part.condition for part in current.parts)
    is_nothing = all(not part.amount.value for part in parts if part.amount)
    is_cost = current.is_priced and not cast.is_cost and all(having(p.body, "loss") for p in current.parts if p.amount)
    is_last = cast.is_listed and not unspoken(cast)
    return not subject[0].word.endswith("ing") and (
        (is_awaited and is_nothing) or (is_last and (is_awaited or is_cost))
    )

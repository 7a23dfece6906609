"""Find the options, and give each the parts of the text that are about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import (
    Key,
    best_match,
    keys,
    name_in,
    offered_in,
    shared,
    subject_of,
    telling,
    tidied,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having

_DASHES = (":", "-", "–", "—", "->", "→", "=")
_ASIDES = ("of", "among", "after", "before", "as", "according", "despite", "since", "like")  # They open no name.
Text = Sequence[Sequence[Part]]  # By sentence.


@dataclass(eq=False)
class Passage:
    """All that is said of one option."""

    option: Option
    parts: list[Part] = field(default_factory=list)

    @property
    def is_priced(self) -> bool:
        return any(part.amount for part in self.parts)

    @property
    def is_closed(self) -> bool:
        """Whether it holds a lottery with no case left to price."""
        priced = [part for part in self.parts if part.amount]
        total = sum(part.chance.value for part in self.parts if part.chance)
        is_whole = any(part.is_rest for part in self.parts) or total > 0.999
        is_whole |= any(having(part.tokens, "equal", "in_order") for part in self.parts)
        is_whole |= sum(bool(part.condition) for part in self.parts) > 1 and not total
        return is_whole and len(priced) > 1


@dataclass
class _Cast:
    text: Text
    is_cost: bool | None
    ledger: Ledger
    passages: list[Passage] = field(default_factory=list)
    common: list[tuple[Part, Option | None]] = field(default_factory=list)  # With the option last spoken of.
    current: Passage | None = None
    is_listed: bool = False  # The text has listed its options, so no sentence adds one unannounced.
    pending: list[Part] = field(default_factory=list)  # "The retrofit succeeds 80% of the time", before any amount.

    def open(self, words: Tokens, is_named: bool = False) -> Passage:
        self.ledger.place(words, "not", "change", "adjust", "zero")
        self.ledger.place(words[:1], "repeat")
        self.ledger.place(token for token in words if token.word == "until")
        self.current = Passage(Option(self.ledger.words(words), words, is_named))
        self.passages.append(self.current)
        return self.current

    def find(self, words: Tokens) -> Passage | None:
        """The option that the words are about. Unless the options were listed, new words make a new option."""
        found = best_match(words, [passage.option.words for passage in self.passages])
        if found is None:
            return None
        passage = self.passages[found]
        name, said = keys(passage.option.words), keys(words)
        is_within = shared(said, name | self.events()) == said
        is_longer = shared(name, said) == name and not passage.is_closed
        return passage if self.is_listed or passage.option.is_named or is_within or is_longer else None

    def events(self, apart_from: Sequence[Part] = ()) -> set[Key]:
        """The words of the events whose chances are stated apart from any amount, denied or not."""
        parts = [p for sentence in self.text for p in sentence if (p.chance or p.spread) and not p.amount]
        words = [t for part in parts if part not in apart_from for t in part.event or part.body]
        return {
            (token.stem, denied)
            for token in telling(tuple(words)) + having(words, "verdict")
            for denied in (False, True)
        }


def passages_of(
    text: Text, is_cost: bool | None, ledger: Ledger
) -> tuple[list[Passage], list[tuple[Part, Option | None]]]:
    """Each option's passage, and the parts that belong to no one option."""
    cast = _Cast(text, is_cost, ledger)
    labels = _labels(text)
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
            known = cast.find(words) if not any(i < index for i in labels) or cast.is_listed else None
            cast.current = known if known and not known.is_priced else cast.open(words, is_named=True)
            cast.current.parts += parts[size:]
        elif cast.current and depth is not None and _is_under(parts, depth, cast):
            cast.current.parts += parts
        elif labels and not any(part.amount for part in parts):
            cast.common += [(part, None) for part in parts]
            depth = None
        else:
            depth = None
            for stretch in _stretches(parts):
                _follow(stretch, parts, cast)
    return [p for p in cast.passages if p.is_priced or p.option.is_named], cast.common


def _left_with_nothing(parts: Sequence[Part], cast: _Cast) -> list[Passage]:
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


def _labels(text: Text) -> dict[int, int]:
    """The sentences that open with an option's label, and how many of their parts it takes."""
    found: dict[int, dict[int, int]] = {}
    for index, parts in enumerate(text):
        first, depth = parts[0], parts[0].sentence.depth
        following = text[index + 1][0].sentence if index + 1 < len(text) else None
        below = [p for later in text[index + 1 :] for p in later]
        below = below[: next((i for i, p in enumerate(below) if p.sentence.depth <= depth), len(below))]
        size = next((i for i, part in enumerate(parts) if part.has_figure), len(parts))
        is_heading = size == len(parts) and first.sentence.opens_line and following is not None and following.opens_line
        is_heading &= any(part.amount for part in below) or (
            len(first.tokens) < 5 and size < 3 and _has_figures(text[index + 1 : index + 2])
        )
        is_label = size > 0 and any(p.amount for p in (*parts, *below)) and first.closer in (*_DASHES, "(")
        is_label |= size == 1 and len(parts) > 1 and first.closer == "," and depth > 0
        if (is_heading or is_label) and not first.condition and keys(first.tokens):
            is_generic = len(first.tokens) <= 2 and first.tokens[-1].is_a("name")
            size = min(size, 2) if is_generic and (is_heading or parts[1].closer in (*_DASHES, ",", "(")) else 1
            found.setdefault(depth, {})[index] = size
    return next((found[depth] for depth in sorted(found) if len(found[depth]) > 1), {})


def _has_figures(text: Text) -> bool:
    return any(part.has_figure for parts in text for part in parts)


def _is_under(parts: Sequence[Part], depth: int, cast: _Cast) -> bool:
    sentence = parts[0].sentence
    assert cast.current is not None
    if sentence.depth > depth or (not sentence.opens_line and sentence.depth):
        return True
    is_plain = sentence.depth == depth == 0 and any(part.has_figure for part in parts)
    return is_plain and not cast.current.is_closed and (not sentence.opens_line or not subject_of(parts[0]))


def _stretches(parts: Sequence[Part]) -> Iterator[Sequence[Part]]:
    start = 0
    for index, part in enumerate(parts):
        if index and part.opener in (";", "while", "whereas"):
            yield parts[start:index]
            start = index
    yield parts[start:]


def _follow(parts: Sequence[Part], sentence: Sequence[Part], cast: _Cast) -> None:
    items = _items(parts, sentence, cast)
    start = next((index for index, part in enumerate(parts) if part.has_figure), len(parts))
    if not items and start == len(parts):
        cast.common += [(part, None) for part in parts]
        return
    if start and not items and having(parts[0].tokens[:1], "preposition", "not", "after") and not parts[0].condition:
        subject = subject_of(parts[0]) or having(parts[0].tokens, "verdict")
        if subject and _is_about_event(subject, cast, parts) and not cast.find(subject):  # "Without a storm, ...".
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
            known = cast.find(items[index]) if cast.is_listed or cast.passages[-1:] != [before] else None
            known = known or (cast.find(items[index]) if index == min(items) else None)
            cast.current = known or cast.open(items[index], is_named=True)
            cast.current.option.is_named = True
            if list(items) == [index]:  # "For a fee of $50, she can appeal".
                cast.current.parts += [p for p in parts[:index] if p.is_bare and p.tokens[0].word == "for"]
        elif index > start and part.amount and not items and parts[index - 1].amount and part.opener != "plus":
            subject = subject_of(part)
            is_parallel = bool(case or (before and before.is_closed)) or bool(having(part.body, "sure", "relative"))
            if subject and not (known := cast.find(subject)) and is_parallel and not _is_about_event(subject, cast):
                _introduce(subject, parts, cast)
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


def _items(parts: Sequence[Part], sentence: Sequence[Part], cast: _Cast) -> dict[int, Tokens]:
    """The names in "can drill for $300,000, sell, or wait", by the part that each opens."""
    first = next((i for i, part in enumerate(parts) if offered_in(part.body) is not None), None)
    if first is None or any(part.chance for part in parts[:first]):
        is_list = parts[0].closer == ":" and not any(part.has_figure for part in parts) and len(parts) > 2
        is_list &= bool(having(parts[0].tokens, "plain", "label", "choose")) and not having(parts[0].tokens, "verdict")
        if not is_list or parts[-1].opener not in ("or", "and") or cast.passages:
            return {}
        return {index: name_in(part.tokens) for index, part in enumerate(parts) if index}
    joiners = ("or", "and") if any(t.word == "between" or t.is_a("weigh") for t in parts[first].tokens) else ("or",)
    items = {first: name_in(offered_in(parts[first].body) or ())}
    last = max((index for index, part in enumerate(parts) if part.opener in joiners), default=0)
    for index, part in enumerate(parts[first + 1 :], first + 1):
        since = parts[max(items) : index]
        is_open = any(p.chance and not p.amount for p in since[-1:])
        is_listed = part.opener == "," and index < last and not having(part.tokens[:1], "relative", "preposition")
        is_listed &= not part.tokens[0].word.endswith("ing") or items[first][0].word.endswith("ing")
        words = offered_in(part.body) or part.body
        has_name = telling(part.head) or having(part.head, "deed", "take", "sure") or not part.has_figure
        is_outcome = bool(having(part.head[:1], "result")) and not having(part.head[:1], "deed")
        is_gamble = part.chance and not any(p.chance for p in since) and since[-1].is_bare and not part.head[1:]
        is_case = part.is_rest or part.condition or is_outcome or is_open or part.tokens[0].is_a("then")
        if (part.opener in joiners or is_listed) and (has_name or is_gamble) and not is_case:
            items[index] = name_in(words)
    is_lone = len(items) == 1 and not any(part.amount for part in sentence)
    is_lone &= not having(parts[0].sentence.tokens, "instead", "idle") and not cast.passages
    return {} if is_lone or not all(items.values()) else items


def _is_event(part: Part, parts: Sequence[Part], cast: _Cast) -> bool:
    """Whether an opening "if" states a case ("If it rains") rather than an option ("If he waits")."""
    words = part.condition
    is_outcome = any(token.is_a("verdict") and not token.is_a("deed") and token.word[:4] != "work" for token in words)
    if not stems(words) or is_outcome or part.chance or not words[0].is_a("if"):
        return True
    named = cast.find(subject_of(part))
    if shared(keys(words) - (keys(named.option.words) if named else set()), cast.events(parts)) and not (
        named and words[1].is_a("person")
    ):
        return not named or not shared(keys(named.option.words), keys(subject_of(part)[:1]))
    if named or any(other.chance for other in parts):
        return False
    is_awaited = cast.current is not None and any(p.condition or p.chance for p in cast.current.parts)
    is_choice = words[1].is_a("person") or words[1].text.istitle() or not is_awaited or words[1].word == "it"
    has_cases = any(other.is_rest for other in parts)
    return has_cases or not is_choice or (is_awaited and cast.current is not None and not cast.current.is_closed)


def _turn(parts: Sequence[Part], start: int, case: Sequence[Part], cast: _Cast) -> bool:
    """Turn to the option that these parts are about. False if they state a chance that is no one option's."""
    is_priced = any(part.amount for part in parts)
    leads = [part for part in parts[: start + 1] if part not in case]
    leads += [p for p in parts[start + 1 :] if p.amount][:1] if not parts[start].amount else []
    subjects = [subject for part in leads if (subject := subject_of(part))]
    subjects += [leads[0].tokens] if having(leads[0].tokens[:1], "not") and len(leads[0].tokens) == 2 else []
    subjects = subjects[::-1] if leads[0].tokens[0].word in _ASIDES else subjects
    if not subjects and not case:
        _check_is_not_shared(parts, cast)
    if cast.current and not cast.current.is_closed and any(part.chance for part in cast.current.parts):
        subjects = [subject for subject in subjects if not _is_about_event(subject, cast, parts)]
    named = [*subjects, *(subject_of(part) for part in case)]
    known = next(filter(None, map(cast.find, named)), None)
    if known and (known in map(cast.find, subjects) or all(_is_about_event(s, cast, parts) for s in subjects)):
        cast.current = known
        return True
    if not is_priced:
        cast.pending = list(parts) if subjects and parts[start].chance else cast.pending
        is_own = not subjects or having(parts[start].head, "person") or parts[start].tokens[0].word == "it"
        known = _named_late(parts[start], cast)
        if not known and leads[0].condition and subjects:  # "If he appeals, there is a 30% chance of a reversal".
            _introduce(subjects[0], parts, cast)
            return True
        cast.current = known or cast.current
        return bool(known or (is_own and cast.current and having(parts[start].head, "have", "verdict")))
    subjects = [subject for subject in subjects if not _is_about_event(subject, cast, parts)]
    current = cast.current
    is_done = current is None or current.is_closed
    if not subjects and (known := _named_late(parts[start], cast)):
        cast.current = known
    elif subjects and not (current and _goes_on(current, parts, bool(case), subjects[0], cast)):
        _introduce(subjects[0], parts, cast)
    elif not subjects and cast.pending and (is_done or having(cast.pending[0].tokens, "verdict")):
        pending = cast.pending
        cast.common[:] = [(part, near) for part, near in cast.common if part not in pending]
        _introduce(subject_of(pending[0]), parts, cast).parts += pending
    elif current is None or (is_done and not case and having(parts[0].sentence.tokens, "instead")):
        _introduce((), parts, cast)
    cast.pending = []
    return True


def _check_is_not_shared(parts: Sequence[Part], cast: _Cast) -> None:
    """A sum in a sentence that names no option may bear on the last one, or on them all."""
    tokens = parts[0].sentence.tokens
    is_sum = all(part.is_bare for part in parts if part.has_figure) and any(p.amount and p.amount.value for p in parts)
    is_own = tokens[0].word in ("it", "this") and not any(t.word in ("either", "both", "each") for t in tokens)
    if is_sum and not is_own and len(cast.passages) > 1 and not parts[0].opener and not _named_late(parts[0], cast):
        raise Unclear(f"Which options does {cast.ledger.quote(tokens)} apply to?")


def _named_late(part: Part, cast: _Cast) -> Passage | None:
    """The option in "she earns $5 at the fair" or "a 40% chance that the repair fails"."""
    tokens = part.tokens
    leads = [i for i, token in enumerate(tokens) if token.word in ("that", "at", "with", "under", "by", "from", "in")]
    words = tuple(token for i in leads for token in tokens[i + 1 : i + 4] if token not in part.condition)
    found = best_match(words, [passage.option.words for passage in cast.passages])
    return None if found is None else cast.passages[found]


def _is_about_event(subject: Tokens, cast: _Cast, apart_from: Sequence[Part] = ()) -> bool:
    """As "A faulty batch" is, where the chance of a fault is given."""
    said = keys(subject) - {key for passage in cast.passages for key in keys(passage.option.words)}
    is_verdict = cast.current is not None and not cast.current.is_closed and having(subject[-2:], "verdict")
    return bool(shared(said, cast.events(apart_from)) or (is_verdict and _has_chance(cast))) and not subject[
        0
    ].word.endswith("ing")


def _has_chance(cast: _Cast) -> bool:
    """Whether a chance has been stated for the option in hand, or while speaking of it."""
    near = [part for part, option in cast.common if cast.current and option in (cast.current.option, None)]
    return cast.current is not None and any(part.chance for part in (*cast.current.parts, *near))


def _goes_on(current: Passage, parts: Sequence[Part], has_case: bool, subject: Tokens, cast: _Cast) -> bool:
    """Whether a new subject still speaks of the option in hand: "If it wins, the job earns", "A dry hole is free"."""
    if current.is_closed or having(parts[0].sentence.tokens, "instead") or having(subject, "idle", "not"):
        return False
    is_awaited = any(part.chance for part in current.parts) or any(near is current.option for _, near in cast.common)
    if has_case:
        return is_awaited or not any(part.condition for part in current.parts)
    is_nothing = all(not part.amount.value for part in parts if part.amount)
    is_cost = current.is_priced and not cast.is_cost and all(having(p.body, "loss") for p in current.parts if p.amount)
    is_last = cast.is_listed and not _unspoken(cast)
    return not subject[0].word.endswith("ing") and (
        (is_awaited and is_nothing) or (is_last and (is_awaited or is_cost))
    )


def _unspoken(cast: _Cast) -> list[Passage]:
    """The listed options that have no figures, and that no sentence with figures names."""
    names = [passage.option.words for passage in cast.passages]
    heads = [
        subject_of(part)
        for sentence in cast.text
        for part in sentence
        if any(p.amount for p in sentence) and not any(t in name for name in names for t in part.tokens)
    ]
    spoken = {best_match(head, names) for head in heads}
    return [
        passage
        for index, passage in enumerate(cast.passages)
        if index not in spoken and not passage.is_closed and not having(passage.option.words, "idle")
        if not any(p.amount and (p.chance or not _is_price(p)) for p in passage.parts)
    ]


def _is_price(part: Part) -> bool:
    return bool(having(part.body, "loss", "pay")) or (part.head[-1:] != () and part.head[-1].word == "for")


def _introduce(subject: Tokens, parts: Sequence[Part], cast: _Cast) -> Passage:
    """A subject that names no known option: a new one, or the one listed option that nothing else speaks of."""
    if cast.is_listed and not having(subject, "idle"):
        spare = _unspoken(cast)
        spare = [passage for passage in spare if not passage.is_priced] or spare
        if len(spare) != 1:
            raise Unclear(f"Which option does {cast.ledger.quote(subject or parts[0].tokens)} belong to?")
        cast.current = spare[0]
        cast.ledger.place(subject, "not")
        if subject and (parts[0].amount or not parts[0].condition):
            _also_call(cast.current.option, subject, cast.ledger)
        return spare[0]
    passage = cast.open(subject)
    rest = tuple(token for token in parts[0].tokens if token not in subject)
    if having(subject[-1:], "name") and not parts[0].has_figure and (what := tidied(rest[first_index(rest, "be") :])):
        _also_call(passage.option, what[:6], cast.ledger)  # "Plan A is to wait".
    return passage


def _also_call(option: Option, words: Tokens, ledger: Ledger) -> None:
    """The option "lend" may go on as "the loan"."""
    option.name += f" ({ledger.words(words)})"
    option.words += words


def name_by_setting(passages: Sequence[Passage], actors: frozenset[str], ledger: Ledger) -> None:
    """Whoever decides is no option. In "The truck makes $500 at the stadium", the option is the stadium."""
    for passage in passages:
        option = passage.option
        first = next((part for part in passage.parts if part.amount), None)
        if option.is_named or first is None or len(passages) < 2:
            continue
        others = [t for other in passages if other is not passage for p in other.parts for t in p.head]
        others = [t for t in others if not any(t.stem in stems(p.option.words) for p in passages if p is not passage)]
        noun = option.words[-1] if option.words else None
        is_first = noun is not None and noun in ledger.tokens[:5] and not option.words[0].word.endswith("ing")
        is_first &= not having(ledger.tokens[:1], "if", "preposition")
        starts = [ledger.tokens.index(p.option.words[0]) for p in passages if p is not passage and p.option.words]
        pronouns = {token.word for at in starts for token in ledger.tokens[max(0, at - 3) : at]} | {
            t.word for t in others
        }
        is_first &= bool(
            pronouns & ({"he", "she", "it", "they"} if ledger.tokens[0].word in ("a", "an") else {"he", "she"})
        )
        is_actor = noun is None or noun.stem in actors or noun.is_a("actor") or noun.stem in stems(others)
        is_actor &= not having(option.words, "name") and not (option.words and option.words[0].word.endswith("ing"))
        is_offer = any(token.word.startswith("offer") for token in first.head) and first.is_bare
        if is_actor or is_first or is_offer:
            option.words = _setting(first, option.words, is_offer)
            option.name = " ".join(token.text for token in option.words if token.word not in ("a", "an"))
            option.name = option.name.replace("offered", "offer").replace("offers", "offer")


def _setting(part: Part, subject: Tokens, is_offer: bool) -> Tokens:
    body = part.body
    after = body[body.index(part.amount) + 1 :] if part.amount in body else ()
    phrases = [tuple(run) for is_figure, run in groupby(after, lambda t: t.is_a("chance", "number")) if not is_figure]
    phrases = [phrase[first_index(phrase, "preposition") : first_index(phrase, "if")] for phrase in phrases]
    setting = next((tidied(phrase) for phrase in phrases if telling(phrase)), ())
    if not is_offer:
        return tidied(setting[:5])
    verb = next(token for token in part.head if token.word.startswith("offer"))
    what = tuple(token for token in part.head[part.head.index(verb) + 1 :] if token.stem and not token.text.istitle())
    is_passive = bool(having(part.head, "be"))
    purpose = setting[:4] if after and after[0].word == "to" else ()
    return (*(() if is_passive else subject), *what, verb, *after[:1] * bool(purpose), *purpose)

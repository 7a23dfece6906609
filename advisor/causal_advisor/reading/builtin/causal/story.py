"""A message about causes, sentence by sentence: what it claims, what it asks, and what no rule could read."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.causal.asks import OPENING, Ask, ask_in
from causal_advisor.reading.builtin.causal.framing import has_a_cue, is_a_plain_caption, sets_the_scene
from causal_advisor.reading.builtin.causal.statements import ARROW, RANDOM, Said, said_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.sentences import sentences_of
from causal_advisor.reading.builtin.later.words import lowered
from causal_advisor.text.tables import PastedTable, find_tables
from causal_tools.registry import DATA_TOOLS, TOOLS

_TOOL = "|".join(tool.name for tool in (*TOOLS, *DATA_TOOLS))
TYPED = re.compile(rf"\b(?:{_TOOL})\((?:[^()]|\([^()]*\))*\)(?: *[<>]=? *-?[0-9]*\.?[0-9]+)?")
_BEFORE_A_QUESTION = re.compile(
    r"(?:[,:] (?:and |so )?| [-–—] | and )(?=(?:what|which|is|are|can|should|does|do|how|give)\b)", re.IGNORECASE
)
_SAYS_NOTHING = re.compile(
    r"(?:hi|hello|hey|thanks|thank you|ok(?:ay)?|query|(?:a )?(?:quick )?question|any ideas|quick one"
    r"|thanks in advance)"
    r"(?: there| all| everyone)?",
    re.IGNORECASE,
)
_TRIAL = re.compile(r"(?<![\w-])(?:randomi[sz]ed(?: controlled)? (?:trial|experiment|test|study)|RCT)\b", re.IGNORECASE)
_JOINT = re.compile(r": | [-–—] |,? (?:and|but) |, ")
_MOST_JOINTS = 8
_LONGEST_SENTENCE = 1000


@dataclass
class Story:
    tables: tuple[PastedTable, ...]
    said: list[Said] = field(default_factory=list)
    asks: list[tuple[Ask | str, str]] = field(default_factory=list)  # Each with its words. A string is a typed query.
    captions: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)  # Those of the unread sentences that ask something.

    def of_kind(self, *kinds: str) -> list[Said]:
        return [claim for claim in self.said if claim.kind in kinds]

    def names(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(name for claim in self.of_kind(*kinds) for name in claim.names))

    def asked(self, *roles: str) -> list[str]:
        return [ask.words[role] for ask, _ in self.asks if isinstance(ask, Ask) for role in roles if role in ask.words]


def story_in(ledger: Ledger) -> Story:
    text = ledger.text
    story = Story(tuple(table for table in find_tables(text) if not ARROW.search(text, table.start, table.end)))
    typed = list(TYPED.finditer(text))
    story.asks += [(query[0], query[0]) for query in typed]
    for start, end in [*(query.span() for query in typed), *((table.start, table.end) for table in story.tables)]:
        text = text[:start] + "\n" * (end - start) + text[end:]
    before: list[Said] = []
    for sentence in sentences_of(text, tuple(token for token in ledger.tokens if text[token.start] != "\n")):
        whole = text[sentence.start : sentence.tokens[-1].end]
        for quote in re.split(r"[;\n]" if ARROW.search(whole) else r";", whole):
            count = len(story.said)
            _read(quote.strip(), story, before, is_question=sentence.is_question and whole.endswith(quote))
            before = story.said[count:]
    return story


def spelt_out(words: str) -> str:
    words = words.replace("’", "'")
    for short, full in ((r"\bcan't", "cannot"), (r"n't\b", " not"), (r"\b(what|there|that|here|it)'s", r"\1 is")):
        words = re.sub(short, full, words.replace("'m ", " am ").replace("'d like", " would like"), flags=re.IGNORECASE)
    return words


def _read(quote: str, story: Story, before: list[Said], *, is_question: bool) -> None:
    words = spelt_out(re.sub(r"\*\*|`|^\W*dag *\{ *", "", quote))
    words = words.strip(" }") if ARROW.search(words) else " ".join(words.split()).strip("{}")
    if len(words) > _LONGEST_SENTENCE:
        story.unread.append(quote)
        return
    if not words.strip(" :") or _SAYS_NOTHING.fullmatch(words.strip(":,")):
        return
    head, colon, tail = quote.partition(": ")
    if colon and ask_in(spelt_out(tail)) and not _BEFORE_A_QUESTION.match(f": {tail}") and not ask_in(words):
        for part in (f"{head}:", tail):
            _read(part, story, before, is_question=False)
        return
    pieces = (
        [words]
        if (whole := ask_in(words)) and not _BEFORE_A_QUESTION.search(OPENING.sub("", words))
        else _BEFORE_A_QUESTION.split(words)
    )
    asks: list[Ask] = []
    while pieces and (ask := ask_in(pieces[-1])):
        asks.insert(0, ask)
        pieces.pop()
    if not asks and whole:
        asks, pieces = [whole], []
    if len(named := [*{name for claim in before for name in claim.names}]) == 1:  # "Age is logged. Adjust for it?"
        asks = [Ask(ask.kind, {**ask.words, "z": named[0]}) if ask.words.get("z") == "it" else ask for ask in asks]
    story.asks += [(ask, quote) for ask in asks]
    if not pieces:
        return
    rest = words[: words.rindex(pieces[-1]) + len(pieces[-1])]
    is_a_supposition = ARROW.search(rest) and re.match("what if", rest, re.IGNORECASE)
    is_a_statement = not is_question or asks or is_a_supposition
    is_a_title = rest.endswith(":") or bool(asks) or not story.said
    said = _claims(rest.rstrip(":"), story, before, may_be_a_title=is_a_title) if is_a_statement else None
    if said is None:
        story.unread.append(quote)
        story.questions += [quote] * is_question
    story.captions += [claim.quote for claim in said or () if claim.kind == "caption"]
    story.said += [replace(claim, quote=quote) for claim in said or () if claim.kind != "caption"]


def _claims(words: str, story: Story, before: list[Said], *, may_be_a_title: bool) -> list[Said] | None:
    """What the words say, whole or part by part, or None if any part is neither read nor a caption."""
    if (said := _whole(words, story, before, may_be_a_title=may_be_a_title)) is not None:
        return said
    joints = list(_JOINT.finditer(words))
    for joint in joints if len(joints) <= _MOST_JOINTS else [j for j in joints[:1] if j[0] == ": "]:
        first = _whole(words[: joint.start()], story, before, may_be_a_title=may_be_a_title)
        if first is None:
            continue
        is_a_caption, rest = any(claim.kind == "caption" for claim in first), words[joint.end() :]
        second = _claims(rest, story, first if not is_a_caption else before, may_be_a_title=is_a_caption)
        # What looks like a caption beside a claim may be one of its names, as in "age affects pay and test results".
        kinds = {c.kind == "caption" for c in (*first, *(second or ())) if c.names or c.kind == "caption"}
        if second is not None and (len(kinds) < 2 or (is_a_caption and joint[0] == ": ")):
            return [*first, *second]
    return None


def _whole(words: str, story: Story, before: list[Said], *, may_be_a_title: bool) -> list[Said] | None:
    if _SAYS_NOTHING.fullmatch(words):
        return []
    with suppress(Unclear):
        said = said_in(words, before)
        is_a_trial = any(claim.kind == "trial" and claim.names for claim in said)
        return None if is_a_trial and has_a_cue(re.sub(RANDOM, "", words, flags=re.IGNORECASE)) else said
    caption, trials = _TRIAL.subn("", words)
    headings = {word for table in story.tables for cell in table.header for word in lowered(cell.text)}
    is_framing = not trials and sets_the_scene(words, may_be_a_title=may_be_a_title)  # A trial may be of anything.
    if not (is_framing or is_a_plain_caption(caption, headings)):
        return None
    return [*[Said("trial")] * trials, Said("caption", quote=caption.strip())]

"""A message about causes, sentence by sentence: what it claims, what it asks, and what no rule could read."""

import re
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.causal.asks import Ask, ask_in
from causal_advisor.reading.builtin.causal.counts import SIZES
from causal_advisor.reading.builtin.causal.names import BAD, GOOD
from causal_advisor.reading.builtin.causal.statements import ARROW, Said, said_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.sentences import sentences_of
from causal_advisor.reading.builtin.later.words import NEGATIONS, lowered, vocabulary
from causal_advisor.text.tables import PastedTable, find_tables
from causal_tools.registry import DATA_TOOLS, TOOLS

_TOOL = "|".join(tool.name for tool in (*TOOLS, *DATA_TOOLS))
TYPED = re.compile(rf"\b(?:{_TOOL})\((?:[^()]|\([^()]*\))*\)(?: *[<>]=? *-?[0-9]*\.?[0-9]+)?")
_BEFORE_A_QUESTION = re.compile(
    r"(?:[,:] (?:and |so )?| [-–—] | and )(?=(?:what|which|is|are|can|should|does|do|how|give)\b)", re.IGNORECASE
)
_SAYS_NOTHING = re.compile(
    r"(?:hi|hello|hey|thanks|thank you|ok(?:ay)?|query|(?:a )?(?:quick )?question|any ideas)(?: there)?",
    re.IGNORECASE,
)
_TRIAL = re.compile(r"(?<![\w-])(?:randomi[sz]ed(?: controlled)? (?:trial|experiment|test|study)|RCT)\b", re.IGNORECASE)
# A caption with any other word may say how cases were picked or treated.
_OF_A_CAPTION = vocabulary(
    """here below is are i we have ran my our the a an this these following of by in from and for , ( ) data result~
    table counts outcome~ rate~ study causal dag graph diagram model arrows edges links structure assume consider"""
)
_OF_A_CAPTION |= SIZES - {"treated"} | (GOOD | BAD) - vocabulary("survivor~")
_LONGEST_SENTENCE = 1000
_RATIO = re.compile(r"(?:^|\()(?:\w+ )?\w+ ?(?:/| out of ) ?\w+\)?$")


@dataclass
class Story:
    tables: tuple[PastedTable, ...]
    said: list[Said] = field(default_factory=list)
    asks: list[tuple[Ask | str, str]] = field(default_factory=list)  # Each with its words. A string is a typed query.
    captions: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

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
    pieces = (
        [words]
        if (whole := ask_in(words)) and not _BEFORE_A_QUESTION.search(words)
        else _BEFORE_A_QUESTION.split(words)
    )
    asks: list[Ask] = []
    while pieces and (ask := ask_in(pieces[-1])):
        asks.insert(0, ask)
        pieces.pop()
    if not asks and whole:
        asks, pieces = [whole], []
    story.asks += [(ask, quote) for ask in asks]
    if not pieces:
        return
    rest = words[: words.rindex(pieces[-1]) + len(pieces[-1])]
    is_a_supposition = ARROW.search(rest) and re.match("what if", rest, re.IGNORECASE)
    if (is_question and not asks and not is_a_supposition) or not _is_stated(rest, quote, story, before):
        story.unread.append(quote)


def _is_stated(words: str, quote: str, story: Story, before: list[Said]) -> bool:
    try:
        story.said += [replace(claim, quote=quote) for claim in said_in(words.rstrip(":"), before)]
        return True
    except Unclear:
        head, _, rest = words.partition(":")
    caption, trials = _TRIAL.subn("", head)
    headings = {word for table in story.tables for cell in table.header for word in lowered(cell.text)}
    if not (_OF_A_CAPTION | headings - NEGATIONS).issuperset(lowered(_RATIO.sub("", caption))):
        return False
    story.said += [Said("trial", quote=quote)] * trials
    story.captions.append(caption.strip())
    return not rest.strip() or _is_stated(rest.strip(), quote, story, before)

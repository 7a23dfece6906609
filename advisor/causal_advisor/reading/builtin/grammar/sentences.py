"""Group tokens into sentences, and sentences into clauses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having

_BULLET = re.compile(r"([ \t]*)((?:[-*•·–]|\(?[0-9]{1,2}[.)]|\(?[a-z]\))[ \t]+)?")
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "vs", "approx", "prob", "st", "inc", "ltd")
_BREAKS = (",", ";", ":", "(", ")", "—", "–", "-", "->", "→", "=>", "=", "/")


@dataclass(frozen=True)
class Sentence:
    tokens: Tokens  # Without a list bullet or the closing mark.
    is_question: bool = False
    opens_line: bool = True
    depth: int = 0  # 0 for prose; more for a list item, and more again for one that is indented.

    @property
    def start(self) -> int:
        return self.tokens[0].start


@dataclass(frozen=True)
class Clause:
    tokens: Tokens
    opener: str = ""  # The word or mark that parts it from the clause before.
    closer: str = ""


def sentences_of(text: str, tokens: Tokens) -> list[Sentence]:
    sentences: list[Sentence] = []
    for line in _lines(text, tokens):
        line_start = text.rfind("\n", 0, line[0].start) + 1
        margin = _BULLET.match(text, line_start)
        depth = len(margin[1].expandtabs(4)) + bool(margin[2]) if margin else 0
        words = tuple(token for token in line if not margin or token.start >= margin.end())
        sentences += [
            replace(sentence, opens_line=index == 0, depth=depth) for index, sentence in enumerate(_split(words))
        ]
    return sentences


def clauses_of(tokens: Tokens) -> list[Clause]:
    """Part at punctuation and at and, or, but, while."""
    clauses: list[Clause] = []
    opener = ""
    words: list[Token] = []
    for token in tokens:
        if token.word not in _BREAKS and not token.is_a("joiner"):
            words.append(token)
        elif words:
            clauses.append(Clause(tuple(words), opener, token.word))
            opener, words = token.word, []
        elif opener != ";":
            opener = token.word
    return [*clauses, Clause(tuple(words), opener)] if words else clauses


def runs_of(tokens: Tokens, name: str) -> list[Tokens]:
    """Lists such as "0.2, 0.5 and 0.3": two or more numbers of one class with only commas, "and" or "or" between."""
    runs: list[list[Token]] = [[]]
    for index, token in enumerate(tokens):
        is_new_clause = token.word == "and" and tokens[index - 1].word == "," and len(runs[-1]) == 1
        if token.is_a(name):
            runs[-1].append(token)
        elif token.word not in (",", "and", "or", "/") or is_new_clause:
            runs.append([])
    return [tuple(run) for run in runs if len(run) > 1]


def listed_words(tokens: Tokens, count: int) -> list[Tokens]:
    """Lists of so many single words, such as the letters of "machines A, B and C"."""
    lists = []
    clauses = clauses_of(tokens)
    for start in range(len(clauses) - count + 1 if count > 1 else 0):
        first, *middle, last = clauses[start : start + count]
        final = next((token for token in last.tokens[:2] if token.is_a("name")), None)
        final = final or next((token for token in last.tokens if not token.is_a("article")), last.tokens[0])
        words = (first.tokens[-1], *(clause.tokens[-1] for clause in middle), final)
        is_list = last.opener in ("and", "or") and all(len(c.tokens) <= 2 and c.opener == "," for c in middle)
        if is_list and len({token.stem for token in words} - {""}) == count:
            lists.append(words)
    return lists


def _lines(text: str, tokens: Tokens) -> list[list[Token]]:
    """A long line that stops mid-sentence was wrapped, and goes on in the next."""
    lines: list[list[Token]] = []
    for token in tokens:
        if (lines and "\n" not in (gap := text[lines[-1][-1].end : token.start])) or (
            lines and gap.strip("\r ") == "\n" and _is_wrapped(lines[-1], token, text)
        ):
            lines[-1].append(token)
        else:
            lines.append([token])
    return lines


def _is_wrapped(line: list[Token], following: Token, text: str) -> bool:
    is_open = line[-1].word == "," or line[-1].is_a("preposition", "article", "joiner", "be")
    goes_on = following.text[0].islower() and not having(line[-1:], "mark")
    is_bullet = bool(re.match(r"[-•·–]|[a-z]\)", text[following.start : following.start + 2]))
    return line[-1].end - line[0].start > 60 and (is_open or goes_on) and not is_bullet


def _split(tokens: Tokens) -> Iterator[Sentence]:
    words: list[Token] = []
    for token in tokens:
        is_abbreviation = token.word == "." and bool(words) and words[-1].word in _ABBREVIATIONS
        if token.word not in (".", "?", "!"):
            words.append(token)
        elif words and not is_abbreviation:
            yield Sentence(tuple(words), is_question=token.word == "?")
            words = []
    if words:
        yield Sentence(tuple(words))

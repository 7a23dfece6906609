"""A message taken apart: its tables, its statements and what it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of, sentences_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having, within
from causal_advisor.text.tables import PastedTable, find_tables
from causal_tools.spec.inputs import Cell


@dataclass(frozen=True)
class Grid:
    """A table as tokens. The first row holds the headings, and the first column the rows' names."""

    cells: tuple[tuple[Tokens, ...], ...]

    @property
    def headings(self) -> tuple[Tokens, ...]:
        return self.cells[0][1:]

    @property
    def names(self) -> tuple[Tokens, ...]:
        return tuple(row[0] for row in self.cells[1:])

    @property
    def columns(self) -> tuple[tuple[Tokens, ...], ...]:
        return tuple(row[1:] for row in self.flipped.cells[1:])

    @property
    def flipped(self) -> "Grid":
        return Grid(tuple(zip(*self.cells, strict=True)))

    @property
    def tokens(self) -> Tokens:
        return tuple(token for row in self.cells for cell in row for token in cell)


@dataclass(frozen=True)
class Message:
    statements: tuple[Sentence, ...]
    asks: tuple[Sentence, ...]
    grids: tuple[Grid, ...]

    @property
    def asked(self) -> Tokens:
        return tuple(token for sentence in self.asks for token in sentence.tokens)

    @property
    def stated(self) -> Tokens:
        return tuple(token for sentence in self.statements for token in sentence.tokens)


def message_of(ledger: Ledger) -> Message:
    tables = find_tables(ledger.text)
    prose = tuple(token for token in ledger.tokens if not any(t.start <= token.start < t.end for t in tables))
    statements: list[Sentence] = []
    asks: list[Sentence] = []
    for sentence in sentences_of(ledger.text, prose):
        start, end = _asking_part(sentence)
        before, asked, after = sentence.tokens[:start], sentence.tokens[start:end], sentence.tokens[end:]
        statements += [replace(sentence, tokens=part) for part in (before, after) if part]
        asks += [replace(sentence, tokens=asked)] if asked else []
    return Message(tuple(statements), tuple(asks), tuple(_grid(table, ledger) for table in tables))


def unknown_words(tokens: Tokens, known: Stems, *allowed: str) -> Tokens:
    """The words that are not grammar, not of an allowed class and not among those that the problem has used."""
    return tuple(token for token in tokens if token.stem and token.stem not in known and not token.is_a(*allowed))


def set_aside_counts(tokens: Tokens, counts: Sequence[int], counted: Stems, ledger: Ledger, *classes: str) -> None:
    """The "two" of "two offers" needs no place in the model if two were found. That of "two rounds" does."""
    for index, token in enumerate(tokens):
        if is_count(token) and token.value in counts:
            following = tokens[index + 1 : index + 8]
            nouns = following[: first_index(following, "mark", "preposition", "be", "have", "joiner")][:3]
            is_listed = any(later.word == ":" for later in following[: first_index(following, "number")])
            is_known = not nouns or having(nouns, "label", *classes) or any(noun.stem in counted for noun in nouns)
            is_listed |= index == 0 or [before.word for before in tokens[max(0, index - 2) : index]] == ["there", "are"]
            lead = tokens[max(0, index - 1) : index]
            is_listed |= any(t.is_a("weigh") or t.word in ("offered", "between", "of", "one of") for t in lead)
            if (is_known or is_listed) and not having(nouns, "period", "repeat"):
                ledger.set_aside(token, "It counts things that the model lists.")


def is_count(token: Token) -> bool:
    return token.is_a("amount") and token.text.isalpha() and 1 < token.value < 10


def figures(tokens: Tokens) -> Tokens:
    return tuple(token for token in having(tokens, "number") if not is_count(token))


def _asking_part(sentence: Sentence) -> tuple[int, int]:
    """Where the question starts and ends. Figures before or after it in the same sentence are statements."""
    tokens = sentence.tokens
    openings = [clause.tokens for clause in clauses_of(tokens) if _opens_question(clause.tokens, sentence)]
    if not openings and not sentence.is_question:
        return 0, 0
    if not figures(tokens):
        return 0, len(tokens)
    start = tokens.index(openings[0][0] if openings else clauses_of(tokens)[-1].tokens[0])
    start = start if figures(tokens[:start]) else 0
    if not (numbers := figures(tokens[start:])):
        return start, len(tokens)
    asked = tokens[start : tokens.index(numbers[0])]
    topic = first_index(asked, "mean", "chance", "choose", "predictive")
    cuts = [index for index, token in enumerate(asked) if index > topic and token.word in (":", ",", "if", "given")]
    cuts += [index + 1 for index, token in enumerate(asked) if index > topic and token.word.split()[-1] == "of"]
    return (start, start + cuts[0]) if cuts else (0, 0)


def _opens_question(clause: Tokens, sentence: Sentence) -> bool:
    words = [token for token in clause if token.word not in ("please", "so", "i", "we", "now", "just", "then")]
    is_heading = sentence.tokens[-1].word == ":"
    if not words or not words[0].is_a("ask") or is_heading or (sentence.depth and figures(sentence.tokens)):
        return False
    if sentence.is_question:
        return not (words[0].is_a("relative") and figures(clause) and clause[0] != sentence.tokens[0])
    is_relative = words[0].is_a("relative") and clause[0] != sentence.tokens[0] and bool(figures(sentence.tokens))
    has_topic = having(sentence.tokens, "mean", "chance", "choose", "posterior", "predictive", "worth")
    has_topic += tuple(token for token in sentence.tokens if token.word == "certainty equivalent")
    has_subject = clause[0] != sentence.tokens[0] and sentence.tokens[0].word in ("they", "he", "she", "it")
    return bool(has_topic) and not has_subject and not figures(clause) and not is_relative


def _grid(table: PastedTable, ledger: Ledger) -> Grid:
    if not table.rows or len(table.header) < 2:
        raise Unclear("The table has headings but no figures. What belongs in it?")
    tokens = within(ledger.tokens, table.start, table.end)
    rows = []
    for row in (table.header, *table.rows):
        if len(row) != len(table.header):
            raise Unclear("The table's rows are not all as long as its headings. Which cell is missing or extra?")
        rows.append(tuple(within(tokens, cell.start, cell.end) for cell in row))
    ledger.place(token for token in tokens if token.word == "|")
    for row, cells in zip(table.rows, rows[1:], strict=True):
        for heading, cell in zip(table.header[1:], cells[1:], strict=True):
            for token in having(cell, "number"):
                ledger.locate(token, Cell(row=row[0].text, column=heading.text))
    return Grid(tuple(rows))

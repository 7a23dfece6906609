"""A table as statements. Which way it runs is not known here, so each way is offered."""

from collections.abc import Iterator
from dataclasses import replace

from causal_advisor.reading.builtin.diagnosis.causes import ROUNDING
from causal_advisor.reading.builtin.diagnosis.phrases import negated
from causal_advisor.reading.builtin.diagnosis.statements import Share, Statement, statement_of
from causal_advisor.reading.builtin.diagnosis.story import Story, story_of
from causal_advisor.reading.builtin.diagnosis.words import (
    DENIAL,
    RESULT,
    Words,
    has,
    having,
    index_of,
    says,
    tokens_of,
    words_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.message import Grid

Table = list[list[Words]]
_NUMBER = ("share", "count", "aside")


def stories_in(grid: Grid, ledger: Ledger) -> Iterator[Story]:
    table = _without_totals([[words_of(cell, ledger.tokens) for cell in row] for row in grid.cells], ledger)
    for rows in (table, _flipped(table)):
        if len(rows[0]) == 2:
            listed = rows if having(rows[0][1], *_NUMBER) else rows[1:]
            yield story_of([label + value for label, value in listed if label + value], with_counts=False)
        if len(rows) > 1 and len(rows[0]) > 1:
            yield _joint(rows) or _by_rows(rows)


def _flipped(table: Table) -> Table:
    return [list(column) for column in zip(*table, strict=True)]


def _by_rows(table: Table) -> Story:
    """Each row is a group or a test, and each heading a claim about it."""
    story = story_of([row[0] for row in table[1:] if having(row[0], "share")], with_counts=False)
    for heading, *cells in _flipped(table)[1:]:
        heading = tuple(word for word in heading if not word.is_a("mark"))
        for row, cell in zip(table[1:], cells, strict=True):
            name = row[0][: index_of(row[0], "share")]
            if having(cell, "aside") and len(cell) == 1:
                continue
            if len(numbers := having(cell, *_NUMBER)) != 1:
                story.remarks.append(name + cell)
                continue
            statement = statement_of((*heading, *cell), numbers[0], (), numbers[0].token.start)
            is_test = statement.jargon not in ("", "prior")
            claim = negated(heading[: index_of(heading, "if")])
            given, subject = ((), name) if is_test else (negated(name), ())
            story.statements.append(replace(statement, given=given, subject=subject, claim=claim))
    return story if not _runs_the_other_way(table) else Story()


def _values(table: Table) -> list[list[float]]:
    return [[sum(word.token.value for word in cell) for cell in row[1:]] for row in table[1:]]


def _runs_the_other_way(table: Table) -> bool:
    """Every column adds up to 1 and the rows do not, so the columns are the groups."""
    rows, columns = ([abs(sum(line) - 1) < ROUNDING for line in _values(way)] for way in (table, _flipped(table)))
    return not has(sum(table[0], ()), "prior") and len(columns) > 1 and all(columns) and not all(rows)


def _joint(table: Table) -> Story | None:
    """Counts of every combination, or shares of the whole. A row's sum is then its prior."""
    cells = [cell for row in table[1:] for cell in row[1:]]
    if min(len(table), len(table[0])) < 3 or any(len(cell) != 1 or not having(cell, *_NUMBER) for cell in cells):
        return None
    if any(having(cell, "share") for cell in cells) and abs(sum(map(sum, _values(table))) - 1) > 1e-9:
        return None
    everything = tokens_of(word for cell in cells for word in cell)
    if not _are_alternatives(table[0][1:]):
        return None
    story = Story()
    for name, *row in table[1:]:
        whole = tokens_of(cell[0] for cell in row)
        story.statements.append(Statement(Share(whole, everything), claim=negated(name), jargon="prior"))
        for heading, cell in zip(table[0][1:], row, strict=True):
            story.statements.append(Statement(Share((cell[0].token,), whole), negated(name), claim=negated(heading)))
    return story


def _are_alternatives(headings: list[Words]) -> bool:
    """Whether the columns part a row between them, unlike "Parcels" and "Late", where one is the whole."""
    words = [word for heading in headings for word in heading]
    is_denial = any(word.is_opposite for word in words) or has(words, *DENIAL, "well")
    is_denial |= len(headings) == 2 and says(words, "high") and says(words, "low")
    return not says(words, "total number") and (is_denial or all(has(heading, *RESULT) for heading in headings))


def _without_totals(table: Table, ledger: Ledger) -> Table:
    for _ in ("rows", "columns"):
        columns = _values(_flipped(table))
        is_sum = all(abs(sum(line[:-1]) - line[-1]) < 1e-9 or not line[-1] for line in columns if line)
        if len(table) > 3 and is_sum and says(table[-1][0], "total totals all"):
            for word in having((word for cell in table[-1] for word in cell), *_NUMBER):
                ledger.set_aside(word.token, "It is the total of figures that are used.")
            table = table[:-1]
        table = _flipped(table)
    return table

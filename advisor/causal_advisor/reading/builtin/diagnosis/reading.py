"""Read a question about the chance of a cause."""

from dataclasses import replace

from causal_advisor.reading.builtin.diagnosis.model import WATCHED, Diagnosis, problem_of
from causal_advisor.reading.builtin.diagnosis.ratios import read_ratio
from causal_advisor.reading.builtin.diagnosis.screening import read_tests
from causal_advisor.reading.builtin.diagnosis.source_sentences import sources_in
from causal_advisor.reading.builtin.diagnosis.sources import diagnose
from causal_advisor.reading.builtin.diagnosis.tables import as_sentences, read_counts, sources_in_table
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_advisor.reading.replies import Draft


def read_diagnosis(message: Message, ledger: Ledger) -> Draft:
    diagnosis = _diagnosis(message, ledger)
    return ledger.draft(problem_of(diagnosis, ledger.inputs), WATCHED)


def _diagnosis(message: Message, ledger: Ledger) -> Diagnosis:
    if len(message.grids) > 1:
        raise Unclear("Could you put the figures in one table, with a row for each possible cause?")
    for grid in message.grids:
        if sentences := as_sentences(grid):
            statements = sorted([*message.statements, *sentences], key=lambda sentence: sentence.start)
            return read_tests(replace(message, statements=tuple(statements)), ledger)
        if not having(grid.tokens, "share"):
            return read_counts(grid, message, ledger)
        return diagnose(*sources_in_table(grid, message, ledger), ledger)
    if having(message.stated, "ratio"):
        return read_ratio(message, ledger)
    if found := sources_in(message, ledger):
        return diagnose(*found, ledger)
    return read_tests(message, ledger)

"""A problem's table, turned into what its queries need: counts, tables of chances, or equations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from causal_tools.data.rows import Rows
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.terms import in_the_table
from causal_tools.fitting.counts import can_be_counted, counted, needed_for
from causal_tools.fitting.families import Confounded
from causal_tools.fitting.mechanisms import Learned, with_mechanisms
from causal_tools.fitting.mentions import compared
from causal_tools.fitting.needs import Needs, needs_of
from causal_tools.fitting.observed import as_observed
from causal_tools.fitting.sample import Sample, rows_in_words, sample_of
from causal_tools.fitting.variables import read, require_arrows, texts_of, typed, with_columns_asked_for, with_hidden
from causal_tools.network.spec import Chance
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem

_OPTION = re.compile(r"\b(?:count|unit)=")


@dataclass(frozen=True)
class Fitted:
    problem: Problem  # No table, and each fitted number at its estimate, so that answers need no sampling for them.
    notes: tuple[str, ...]
    basis: str
    rows: int
    # The same with a distribution for each fitted number, for `interval_for` and the stress tests.
    # None for counts, whose luck the causal engine allows for by itself.
    uncertain: Problem | None = None
    warnings: tuple[str, ...] = ()  # Those of the notes that must be read with the answer.


def with_hidden_absent(problem: Problem) -> Problem:
    """For questions about the graph: what the table lacks cannot be adjusted for."""
    model, measured = structure(problem), set(in_the_table(problem))
    for name, variable in model.variables.items():
        is_computed = variable.kind == "quantity" or getattr(variable, "holds_if", None)
        if is_computed and model.has_a_mechanism(name) and set() < model.parents[name] <= measured:
            measured.add(name)
    return with_hidden(problem, model.variables.keys() - measured)


def fitted(
    problem: Problem, queries: Sequence[str], seed: int, *, count: str | None = None, unit: str | None = None
) -> Fitted:
    """Raises CannotEstimate where the table cannot give what the queries need."""
    problem = with_columns_asked_for(problem, queries)
    rows = read(problem, queries, count=count, unit=unit)
    sample = sample_of(typed(problem, rows, queries), rows)
    needs = needs_of(sample.problem, queries)
    if not needs.named:  # The tool is best placed to say what is wrong with such a query.
        return Fitted(sample.problem, (), "Learned from none of the table, as the question names no variable.", 0)
    needed = needed_for(sample, needs.named)
    model = sample.model
    if needs.only_looks and needed.isdisjoint(model.knows) and _is_left_to_the_rows(sample, needs, needed):
        return _from(as_observed(sample, needs), rows, "with no model of what causes what")
    if unread := sorted(needed & rows.columns.keys() - sample.values.keys()):
        raise CannotEstimate(f"{sample.words(unread)} holds dates or free text. Give it as a number or a few levels.")
    require_arrows(sample.problem, needs.named)

    can_count = can_be_counted(sample, needed) and not needs.needs_mechanisms
    has_tables = any(isinstance(v := model.variables[name], Chance) and v.table for name in needed)
    is_plain = needed.isdisjoint(model.knows) and not has_tables
    if can_count and (is_plain or problem.model.facts):
        return _from_counts(sample, rows, needed)
    finer = sample
    if needs.moves_numbers or any(name in sample.amounts for name in needed & rows.columns.keys()):
        # Among equations a few whole numbers are amounts like any other, unless the chance of some of them matters.
        tested = compared(rows.columns, texts_of(problem, () if needs.moves_numbers else queries))
        finer = sample_of(typed(problem, rows, queries, amounts=rows.columns.keys() - tested), rows)
    try:
        learned = with_mechanisms(finer, needs, needed, seed)
    except Confounded:
        if can_count and len(needed & model.knows.keys()) <= 1:
            return _from_counts(sample, rows, needed)
        raise
    return _from(learned, rows, "on the model's arrows")


def _is_left_to_the_rows(sample: Sample, needs: Needs, needed: set[str]) -> bool:
    """A table or formula that the model gives is part of the question, unless it only recodes the columns."""
    model = sample.model
    is_given = any(
        model.has_a_mechanism(name) and (name not in sample.values or getattr(model.variables[name], "table", ()))
        for name in needed
    )
    return needs.named <= sample.values.keys() and not is_given


def _from_counts(sample: Sample, rows: Rows, needed: set[str]) -> Fitted:
    problem, used = counted(sample, needed)
    hidden = [variable.name for variable in problem.model.variables if getattr(variable, "hidden", False)]
    notes = [rows_in_words(used, rows.size), *_notes_on(rows)]
    notes += [f"The table does not measure {sample.words(hidden)}."] * bool(hidden)
    basis = f"Learned from the counts of {used:,} rows of the table, on the model's arrows. No form was assumed."
    return Fitted(problem, tuple(notes), basis, used)


def _from(learned: Learned, rows: Rows, how: str) -> Fitted:
    notes = (*learned.warnings, rows_in_words(learned.rows, rows.size), *_notes_on(rows), *learned.notes)
    basis = f"Learned from {learned.rows:,} rows of the table, {how}."
    return Fitted(learned.problem, notes, basis, learned.rows, learned.uncertain, learned.warnings)


def _notes_on(rows: Rows) -> list[str]:
    """Without the advice to add an option, which only the tools that read tables take."""
    notes = (" ".join(s for s in re.split(r"(?<=\.) ", note) if not _OPTION.search(s)) for note in rows.notes)
    return list(filter(None, notes))

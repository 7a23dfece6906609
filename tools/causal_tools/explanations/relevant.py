"""The tool `most_relevant`: the few states that what was observed speaks for most strongly.

The value is the explanation's chance. Its Bayes factor can be infinite, so that is a figure beside the value.
"""

from collections.abc import Sequence
from itertools import islice
from math import exp, inf, log, prod

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import TooLarge
from causal_tools.explanations.bayes_factors import Cell, Relevance, relevance_of, undominated
from causal_tools.explanations.observation import (
    SHOWN,
    TIE,
    Observation,
    Puzzle,
    clauses,
    in_full,
    observation_of,
    parse_puzzle,
    with_tables,
)
from causal_tools.factors.algebra import Factor, by_batch
from causal_tools.factors.maximising import log_marginal, logarithms
from causal_tools.factors.work import spend
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.conditions import given_in_words
from causal_tools.network.description import model_facts, with_error
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import sampling_error, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import capitalised, listed, number, percent

MAX_ASSIGNMENTS = 2_000_000  # Thirteen variables of two states each.
NONE_OF_THESE = "none of these"
_STEPS_EACH = 100  # What one assignment costs, in the cells that work is counted in.
_LARGEST = log(1e300)


def _solved(tables: Tables, puzzle: Puzzle) -> tuple[Observation, Relevance]:
    seen = observation_of(tables, puzzle, causes_only=True)
    sizes = [tables.size(tables.structure.names[at]) for at in seen.targets]
    if (cells := prod(size + 1 for size in sizes) * len(tables.valid)) > MAX_ASSIGNMENTS:
        raise TooLarge(
            f"{len(sizes)} variables make over {MAX_ASSIGNMENTS:,} explanations to compare. "
            "List fewer before the |, as in most_relevant(a, b | seen=yes)."
        )
    spend(_STEPS_EACH * cells)

    def joint(factors: Sequence[Factor]) -> Array:
        table = by_batch(log_marginal(factors, seen.targets))
        seen.require_possible(total := np.logaddexp.reduce(table))
        return np.asarray(table - np.where(total > -inf, total, 0)).reshape([*sizes, -1])

    return seen, relevance_of(joint(logarithms(seen.before())), joint(seen.after()))


def _words(seen: Observation, relevance: Relevance, cell: Cell) -> str:
    states = {seen.targets[axis]: state for axis, state in relevance.states(cell).items()}
    return in_full(clauses(seen.tables.structure, states))


def _measures(relevance: Relevance, cells: Sequence[Cell]) -> Array:
    """The logarithm of each one's factor, kept finite, and then each one's chance."""
    factors = np.clip([relevance.factor[cell][0] for cell in cells], -_LARGEST, _LARGEST)
    return np.concatenate([factors, np.exp([min(relevance.after[cell][0], 0) for cell in cells])])


def _run(problem: Problem, puzzle: Puzzle, draws: Draws, explain: bool) -> Finding:
    seen, relevance = _solved(tables_for(problem, draws), puzzle)
    cells = list(islice(undominated(relevance), SHOWN + 1))  # One more shows whether the ties run past the table.
    is_sampled, errors = seen.tables.is_sampled, np.zeros(2 * len(cells))
    if is_sampled and cells:
        errors = sampling_error(problem, draws, lambda block: _measures(_solved(block, puzzle)[1], cells))
    slack, margins = (dict(zip(cells, half.tolist(), strict=True)) for half in np.split(errors, 2))
    factors = {cell: float(relevance.factor[cell][0]) for cell in cells}
    cells = [cell for cell in cells if factors[cell] > 2 * slack[cell]]  # Draws alone make slight false links.
    tied = [cell for cell in cells[1:] if factors[cell] >= factors[cells[0]] - TIE - slack[cell] - slack[cells[0]]]
    labels = {cell: _words(seen, relevance, cell) for cell in cells[:SHOWN]}
    value = exp(min(relevance.after[cells[0]][0], 0)) if cells else None
    error = margins[cells[0]] if is_sampled and cells else None
    notes = {
        "More explanations tie for first place than are listed.": any(cell not in labels for cell in tied),
        "The Bayes factors are estimated from random draws.": is_sampled,
    }
    finding = Finding(
        choice=labels[cells[0]] if cells else NONE_OF_THESE,
        value=value,
        unit=PROBABILITY,
        interval=None if value is None or error is None else (max(value - error, 0), min(value + error, 1)),
        ties=tuple(labels[cell] for cell in tied if cell in labels),
        figures=tuple(
            Figure(label=f"Bayes factor: {label}", value=exp(factors[cell]))
            for cell, label in labels.items()
            if factors[cell] <= _LARGEST
        ),
        guarantee=Guarantee(method="sampling", draws=draws.count, error=error) if is_sampled else Guarantee(),
        notes=tuple(dict.fromkeys([*seen.notes, *(note for note, applies in notes.items() if applies)])),
    )
    return _explained(finding, problem, seen, relevance, cells[:SHOWN]) if explain else finding


def _factor(logarithm: float) -> float | str:
    return "infinite" if logarithm == inf else "too large to write" if logarithm > _LARGEST else exp(logarithm)


def _explained(
    finding: Finding, problem: Problem, seen: Observation, relevance: Relevance, cells: Sequence[Cell]
) -> Finding:
    model, facts = seen.tables.structure, _frame(problem, seen.puzzle).facts
    targets = [model.variables[model.names[at]].words for at in seen.targets]
    compared = f"Every combination of states was compared for any one or more of {listed(targets)}."
    finding = finding.model_copy(update={"facts": facts.model_copy(update={"comparison": compared})})
    if not cells:
        within = ", as far as sampling can tell" * seen.tables.is_sampled
        nothing = f"Nothing here explains it: what was seen says nothing about {listed(targets, 'or')}{within}."
        return finding.model_copy(update={"headline": (nothing,)})
    rows = [
        (
            capitalised(_words(seen, relevance, cell)),
            _factor(relevance.factor[cell][0]),
            exp(min(relevance.before[cell][0], 0)),
            exp(min(relevance.after[cell][0], 0)),
        )
        for cell in cells
    ]
    _, factor, before, _ = rows[0]
    if isinstance(factor, float):
        digits = 3 if factor > 1.01 else 10  # Or a faint link would read "1 times as likely".
        strength = f"What was seen is {number(factor, digits)} times as likely if so as if not."
    elif relevance.factor[cells[0]][0] == inf:
        strength = "What was seen could not have happened otherwise."
    else:
        strength = "What was seen is all but impossible otherwise."
    closeness = "too close to tell apart" if finding.interval else "just as relevant"
    headline = (
        f"The most relevant explanation is that {finding.choice}.",
        f"{strength} Its chance goes from {percent(before)} to {with_error(finding)}.",
        *[f"It is a tie: {'others are' if finding.ties[1:] else 'another is'} {closeness}."] * bool(finding.ties),
    )
    table = Table(
        title="The most relevant explanations",
        columns=(
            Column(label="Explanation"),
            Column(label="Bayes factor"),
            Column(label="Chance before", unit=PROBABILITY),
            Column(label="Chance now", unit=PROBABILITY),
        ),
        rows=tuple(rows),
        marked=(0,),
    )
    return finding.model_copy(update={"headline": headline, "tables": (table,)})


def _frame(problem: Problem, puzzle: Puzzle) -> Frame:
    subject = f"chance of the most relevant explanation{given_in_words(structure(problem), puzzle.given)}"
    compared = "Explanations are compared by how strongly what was seen favours them."
    return Frame(subject, PROBABILITY, model_facts(problem, puzzle.given).model_copy(update={"comparison": compared}))


def _respond(problem: Problem, puzzle: Puzzle, batch: Batch, draws: Draws) -> Response:
    """A regret is the share of the best Bayes factor that an explanation falls short by."""
    seen, relevance = _solved(tabulate(problem, batch, draws), puzzle)
    valid, members = seen.tables.valid, relevance.factor.shape[-1]
    factors = np.where(relevance.is_concise, relevance.factor, -inf).reshape(-1, members)
    best = factors.argmax(axis=0), np.arange(members)
    top, is_explained = np.maximum(factors[best], 0), factors[best] > 0
    is_best = relevance.is_concise & (relevance.factor >= top - TIE)

    def regret(factor: Array | float, wins: NDArray[np.bool_]) -> Array:
        with np.errstate(invalid="ignore"):  # Two infinite factors, of which only one is concise.
            return np.where(wins, 0, np.fmax(-np.expm1(factor - top), TIE))

    cells = map(tuple, np.argwhere((is_best & valid).any(axis=-1)).tolist())
    regrets = {_words(seen, relevance, cell): regret(relevance.factor[cell], is_best[cell]) for cell in cells}
    if (valid & ~is_explained).any():
        regrets[NONE_OF_THESE] = regret(0, ~is_explained)
    chance = np.where(is_explained, np.exp(np.minimum(relevance.after.reshape(-1, members)[best], 0)), 0)
    return Response(np.where(valid, chance, np.nan), regrets)


MOST_RELEVANT = Tool[Puzzle](
    name="most_relevant",
    usage={
        "most_relevant(tub, lung, bronc | xray=yes)": "Which of these causes, alone or together, the evidence favours "
        "most, by Bayes factor. With none listed, all causes of what was seen",
    },
    parse=parse_puzzle,
    complete=with_tables,
    run=_run,
    respond=_respond,
    frame=_frame,
)

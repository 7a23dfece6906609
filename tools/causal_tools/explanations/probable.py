"""The tool `explain`: the likeliest joint state of some variables, or of all, given what was observed."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product
from math import prod

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.explanations.observation import (
    SHOWN,
    TIE,
    Assignment,
    Observation,
    Puzzle,
    clauses,
    in_full,
    observation_of,
    parse_puzzle,
    with_tables,
)
from causal_tools.explanations.usual import usual_states
from causal_tools.factors.maximising import Maximum, best_states, maximised, ranked
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.conditions import given_in_words, named
from causal_tools.network.description import model_facts, with_error
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import sampling_error, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import capitalised, listed

_FEW_VARIABLES = 3  # So many are named whether or not they are as usual.
_FEW_ASSIGNMENTS = 64  # So many are all scored for a batch.
_MOST_CLAUSES = 6


def _solved(tables: Tables, puzzle: Puzzle) -> tuple[Observation, Maximum]:
    seen = observation_of(tables, puzzle, causes_only=False)
    maximum = maximised(seen.after(), seen.targets)
    seen.require_possible(maximum.total)
    return seen, maximum


def _chances(maximum: Maximum, assignments: Sequence[Assignment]) -> Array:
    return np.minimum(np.exp([(maximum.at(states) - maximum.total)[0] for states in assignments]), 1)


def _usual(problem: Problem, seen: Observation) -> Assignment:
    """Always at the problem's own inputs and the default draws, so that a name means the same in every batch."""
    if not (seen.puzzle.targets or problem.missing or len(seen.targets) <= _FEW_VARIABLES):
        with suppress(TooLarge):
            return usual_states(observation_of(tables_for(problem, Draws()), seen.puzzle, causes_only=False))
    return {}


def _words(model: Structure, states: Assignment, usual: Assignment, most: int | None = None) -> str:
    unusual = clauses(model, {at: state for at, state in states.items() if usual.get(at) != state})
    if not unusual:
        return "everything else is as usual"
    return (listed(unusual, most=most) if most else in_full(unusual)) + ", with the rest as usual" * (
        len(unusual) < len(states)
    )


def _run(problem: Problem, puzzle: Puzzle, draws: Draws, explain: bool) -> Finding:
    seen, maximum = _solved(tables_for(problem, draws), puzzle)
    found = list(islice(ranked(maximum), SHOWN + 1))  # One more shows whether the ties run past the table.
    chances, guarantee = _chances(maximum, found), Guarantee()
    is_tied = np.array([maximum.top[0] - maximum.at(states)[0] <= TIE for states in found])
    if seen.tables.is_sampled:
        errors = sampling_error(problem, draws, lambda block: _chances(_solved(block, puzzle)[1], found))
        guarantee = Guarantee(method="sampling", draws=draws.count, error=float(errors[0]))
        is_tied |= chances[0] - chances <= errors[0] + errors
    usual, value, error = _usual(problem, seen), float(chances[0]), guarantee.error
    labels = [_words(seen.tables.structure, states, usual) for states in found[:SHOWN]]
    notes = {
        "A variable is as usual when it is in the state that was likeliest before anything was observed.": usual,
        "More explanations tie for first place than are listed.": is_tied[SHOWN:].any(),
        "The chance is above zero, but too small to write as a number.": value == 0,
    }
    finding = Finding(
        choice=labels[0],
        value=value,
        unit=PROBABILITY,
        interval=None if error is None else (max(value - error, 0), min(value + error, 1)),
        scores=tuple(Figure(label=label, value=chances[at], unit=PROBABILITY) for at, label in enumerate(labels)),
        ties=tuple(label for at, label in enumerate(labels) if at and is_tied[at]),
        guarantee=guarantee,
        notes=tuple(dict.fromkeys([*seen.notes, *(note for note, applies in notes.items() if applies)])),
    )
    return _explained(finding, problem, puzzle, found[:SHOWN], usual) if explain else finding


def _explained(
    finding: Finding, problem: Problem, puzzle: Puzzle, found: Sequence[Assignment], usual: Assignment
) -> Finding:
    model, best = structure(problem), found[0]
    words = _words(model, best, usual, _MOST_CLAUSES)
    chance = with_error(finding) if finding.value else "too small to write"
    headline = [
        f"The likeliest explanation is that {words}.",
        f"The chance of exactly that{given_in_words(model, puzzle.given)}, is {chance}.",
    ]
    if finding.ties:
        closeness = "too close to tell apart" if finding.interval else "just as likely"
        headline.append(f"It is a tie: {'others are' if finding.ties[1:] else 'another is'} {closeness}.")
    names = [score.label for score in finding.scores]
    tables = []
    if finding.choice != words:  # Long lists that differ near their ends would all read alike.
        changes = [{at: state for at, state in states.items() if best[at] != state} for states in found[1:]]
        names = [words, *(f"the same, but {in_full(clauses(model, change))}" for change in changes)]
    if usual or finding.choice != words:
        tables.append(_every_state(model, best, usual))
    rivals = Table(
        title="The likeliest explanations",
        columns=(Column(label="Explanation"), Column(label="Chance", unit=PROBABILITY)),
        rows=tuple((capitalised(name), score.value) for name, score in zip(names, finding.scores, strict=True)),
        marked=(0,),
    )
    facts = _frame(problem, puzzle).facts
    return finding.model_copy(update={"headline": tuple(headline), "tables": (rivals, *tables), "facts": facts})


def _every_state(model: Structure, states: Assignment, usual: Assignment) -> Table:
    def row(at: int) -> tuple[str, str, str | None]:
        names = model.states[model.names[at]]
        words = capitalised(model.variables[model.names[at]].words)
        return words, names[states[at]], names[usual[at]] if at in usual else None

    return Table(
        title="The likeliest explanation in full",
        columns=(Column(label="Variable"), Column(label="State"), Column(label="Usually")),
        rows=tuple(map(row, sorted(states, key=lambda at: (usual.get(at) == states[at], at)))),
    )


def _frame(problem: Problem, puzzle: Puzzle) -> Frame:
    model = structure(problem)
    among = listed(model.variables[n].words for text in puzzle.targets if (n := named(model, text)) in model.variables)
    compared = f"{among}, averaging over the other variables" if among else "all the chance variables not given"
    facts = model_facts(problem, puzzle.given).model_copy(
        update={"comparison": f"Every combination of states was compared for {compared}."}
    )
    return Frame(f"chance of the likeliest explanation{given_in_words(model, puzzle.given)}", PROBABILITY, facts)


def _contenders(problem: Problem, seen: Observation, maximum: Maximum, draws: Draws) -> list[Assignment]:
    states = [range(seen.tables.size(seen.tables.structure.names[at])) for at in seen.targets]
    if prod(map(len, states)) <= _FEW_ASSIGNMENTS:
        return [dict(zip(seen.targets, row, strict=True)) for row in product(*states)]
    best = best_states(maximum)
    rows = {*zip(*(best[at].tolist() for at in seen.targets), strict=True)}
    if not problem.missing:  # A batch may break a tie the other way, which must not pass for a change of answer.
        own = _solved(tables_for(problem, draws if seen.tables.is_sampled else Draws()), seen.puzzle)[1]
        rows |= {tuple(found[at] for at in seen.targets) for found in islice(ranked(own), SHOWN)}
    return [dict(zip(seen.targets, row, strict=True)) for row in sorted(rows)]


def _respond(problem: Problem, puzzle: Puzzle, batch: Batch, draws: Draws) -> Response:
    seen, maximum = _solved(tabulate(problem, batch, draws), puzzle)
    usual, regrets = _usual(problem, seen), {}
    with np.errstate(invalid="ignore"):  # Where the evidence is impossible, which is marked as not valid.
        value = np.where(seen.tables.valid, np.minimum(np.exp(maximum.top - maximum.total), 1), np.nan)
        for states in _contenders(problem, seen, maximum, draws):
            loss = maximum.top - maximum.at(states)
            regret = np.maximum(-value * np.expm1(-loss), np.finfo(float).tiny)  # Only the best may have 0.
            regrets[_words(seen.tables.structure, states, usual)] = np.where(loss <= TIE, 0, regret)
    return Response(value, regrets)


EXPLAIN = Tool[Puzzle](
    name="explain",
    usage={
        "explain(xray=yes, dysp=yes)": "The likeliest state of everything else, taken together, given what was seen",
        "explain(tub, lung | xray=yes)": "The likeliest combination of states of these variables alone",
    },
    parse=parse_puzzle,
    complete=with_tables,
    run=_run,
    respond=_respond,
    frame=_frame,
)

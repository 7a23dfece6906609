"""Simpson's reversal: the groups as a whole compare one way, and like with like they compare the other."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import prod

import numpy as np

from causal_tools.causal.estimates import Estimator
from causal_tools.causal.simplifying import spelt_out
from causal_tools.causal.tools.contrasts import Outcome
from causal_tools.errors import TooLarge
from causal_tools.language.binding import InState
from causal_tools.network.potentials import Average, Potential
from causal_tools.network.tabulation import structure
from causal_tools.spec.findings import Column, Finding, Table
from causal_tools.wording import amount, capitalised, listed

_MOST_GROUPS = 24
_MOST_TRIED = 4

Row = tuple[str, float, float]


def with_comparison(
    finding: Finding,
    estimator: Estimator,
    cause: str,
    states: tuple[int, int],
    outcome: Outcome,
    effects: tuple[float, float],
) -> Finding:
    """Add the observed rates beside the causal ones, and explain any reversal. For the whole population only."""
    model, splits = structure(estimator.problem), _splits(estimator, cause, outcome, finding.adjust or ())
    if not splits:
        return finding
    whole = _rows(estimator, cause, states, outcome, [])
    tables = [(split, rows) for split in splits if (rows := _rows(estimator, cause, states, outcome, split))]
    if not tables:
        return finding
    lean = [np.sign(round(one - other, 12)) for one, other in (effects, *(row[1:] for row in whole))]
    reversing = [(split, rows) for split, rows in tables if whole and _all_lean(rows, -lean[-1])]
    split, rows = (reversing or tables)[0]
    labels = [model.states[cause][state] for state in states]
    table = Table(
        title=f"{capitalised(outcome.words)}, by {model.variables[cause].words}",
        columns=(Column(label="Among"), *(Column(label=capitalised(label), unit=outcome.unit) for label in labels)),
        rows=(*rows, *whole, ("All, if it were set", *effects)),
        marked=(len(rows) + len(whole),),
    )
    lines = []
    if whole and lean[0] * lean[-1] < 0 and not set(split) <= set(finding.adjust or ()):
        lines.append(
            f"The observed figures point the other way, {_rates(outcome, labels, whole[0])}. They mislead, because "
            f"something else drives both {model.variables[cause].words} and the outcome."
        )
    elif whole and (reversing or lean[0] * lean[-1] < 0):
        reversal = _reversal(estimator, outcome, split, labels, whole[0], in_every_group=bool(reversing))
        lines.append(f"{reversal} {_verdict(estimator, cause, outcome, split, is_whole_right=lean[0] == lean[-1])}")
    headline = (*finding.headline[:1], *lines, *finding.headline[1:])
    return finding.model_copy(update={"headline": headline, "tables": (*finding.tables, table)})


def _splits(estimator: Estimator, cause: str, outcome: Outcome, adjusted: Sequence[str]) -> list[list[str]]:
    """The groupings worth showing. What the outcome is computed from is none."""
    setup = estimator.knowledge.setup
    named = spelt_out(setup.problem, Average((outcome.formula,))).potentials
    own = {part.variable for potential in named for part in setup.discrete_parts(potential)}
    others = [name for name in setup.graph.named(estimator.knowledge.variables) if name not in (cause, *own)]
    splits = [list(adjusted), *([name] for name in others[:_MOST_TRIED])]
    return [split for split in splits if split and set(split) <= setup.model.states.keys()]


def _all_lean(rows: Sequence[Row], sign: float) -> bool:
    signs = {np.sign(round(one - other, 12)) for _, one, other in rows}
    return sign != 0 and signs - {0} == {sign}


def _rows(
    estimator: Estimator, cause: str, states: tuple[int, int], outcome: Outcome, split: Sequence[str]
) -> list[Row]:
    """Empty unless every group's rates are known."""
    model, rows = structure(estimator.problem), []
    if prod(len(model.states[name]) for name in split) > _MOST_GROUPS:
        return []
    with suppress(TooLarge):
        for group in product(*(range(len(model.states[name])) for name in split)):
            among = [InState(Potential(name), state) for name, state in zip(split, group, strict=True)]
            one, other = (
                estimator.point(Average((outcome.formula,), (InState(Potential(cause), state), *among)))
                for state in states
            )
            if one is None or other is None:
                return []
            words = ", ".join(f"{model.variables[t.variable].words} {model.states[t.variable][t.state]}" for t in among)
            rows.append((capitalised(words) or "All, as observed", one, other))
        return rows
    return []


def _rates(outcome: Outcome, labels: Sequence[str], row: Row) -> str:
    pairs = zip(row[1:], labels, strict=True)
    return " against ".join(f"{amount(rate, outcome.unit)} for {label}" for rate, label in pairs)


def _reversal(
    estimator: Estimator,
    outcome: Outcome,
    split: Sequence[str],
    labels: Sequence[str],
    whole: Row,
    *,
    in_every_group: bool,
) -> str:
    group = listed(structure(estimator.problem).variables[name].words for name in split)
    rates = _rates(outcome, labels, whole)
    like_with_like = f"for every value of {group}" if in_every_group else f"once {group} is allowed for"
    return (
        f"The comparison reverses (Simpson's paradox): overall it is {rates}, and it goes the other way "
        f"{like_with_like}."
    )


def _verdict(estimator: Estimator, cause: str, outcome: Outcome, split: Sequence[str], *, is_whole_right: bool) -> str:
    model = structure(estimator.problem)
    name, group = model.variables[cause].words, listed(model.variables[variable].words for variable in split)
    if not is_whole_right:
        return f"The overall figures mislead, because {group} differs between the two and bears on the outcome itself."
    if not model.ancestors(split).isdisjoint(outcome.variables):
        return f"The overall figures are right: the outcome helps decide {group}, so splitting by it misleads."
    if cause in model.ancestors(split):
        return f"The overall figures are right: {name} changes {group}, so splitting by it hides part of the effect."
    return f"The overall figures point the right way: the arrows give no reason to split by {group} alone."

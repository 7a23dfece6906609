"""A table as the count of each combination of states, which the causal engine turns into values and bounds."""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.mentions import mentioned
from causal_tools.fitting.sample import Sample, sample_of
from causal_tools.fitting.variables import (
    placed,
    read,
    require_arrows,
    restricted,
    typed,
    with_ancestors,
    with_columns_asked_for,
    with_hidden,
)
from causal_tools.language.formula import state_is
from causal_tools.network.completion import with_model
from causal_tools.network.spec import Fact
from causal_tools.problem import Problem

MAX_CELLS = 1024


def with_counts(
    problem: Problem, *, count: str | None = None, unit: str | None = None, queries: Sequence[str] = ()
) -> Problem:
    """The problem with counts in place of its table. With `queries`, only the variables that those need are kept."""
    problem = with_columns_asked_for(problem, queries)
    rows = read(problem, queries, count=count, unit=unit)
    sample = sample_of(typed(problem, rows, queries), rows)
    named = mentioned(sample.model.variables, " ".join(queries))
    require_arrows(sample.problem, named)
    unread = {name for name in rows.columns if name not in sample.values}
    needed = needed_for(sample, named or placed(sample.model))
    if unread & needed:
        raise _not_discrete(sample, sorted(unread & needed))
    return counted(sample, needed)[0]


def needed_for(sample: Sample, names: Collection[str]) -> set[str]:
    stated = mentioned(sample.model.variables, " ".join(fact.of for fact in sample.problem.model.facts))
    needed = with_ancestors(sample.model, {*names, *stated})
    for name, sources in sample.recodings.items():
        if name in needed and (both := sorted(sources & needed)):
            raise CannotEstimate(
                f"The model computes {sample.words([name])} from {sample.words(both)}, and gives it other causes "
                "too. Use just one of the two in the arrows and the question."
            )
    return needed


def to_count(sample: Sample, needed: Collection[str]) -> list[str]:
    """The measured variables that the model leaves open, and their measured causes."""
    model = sample.model
    measured = [name for name in model.variables if name in needed and name in sample.values]
    wanted = with_ancestors(model, (name for name in measured if not model.has_a_mechanism(name)))
    return [name for name in measured if name in wanted and (name in model.states or not model.has_a_mechanism(name))]


def can_be_counted(sample: Sample, needed: Collection[str]) -> bool:
    names = to_count(sample, needed)
    return not any(name in sample.amounts for name in names) and sample.combinations(names) <= MAX_CELLS


def counted(sample: Sample, needed: Collection[str]) -> tuple[Problem, int]:
    """The problem, and how many rows were counted."""
    model, names = sample.model, to_count(sample, needed)
    if numeric := [name for name in names if name in sample.amounts]:
        raise _not_discrete(sample, numeric)
    require_few_cells(sample, names)
    whole = sample.complete(names)
    whole.require_separate_cases()
    counts = np.bincount(whole.cells(names), minlength=sample.combinations(names)).tolist()
    facts = [
        Fact(of=f"count({', '.join(map(state_is, names, states))})", value=str(count))
        for states, count in zip(product(*(model.states[name] for name in names)), counts, strict=True)
        if names
    ]
    absent = [name for name in needed if name not in sample.values and not model.has_a_mechanism(name)]
    problem = with_hidden(restricted(sample.problem, needed), absent)
    return with_model(problem, facts=(*problem.model.facts, *facts)), whole.size


def require_few_cells(sample: Sample, names: Sequence[str]) -> None:
    if (cells := sample.combinations(names)) > MAX_CELLS:
        raise CannotEstimate(
            f"This needs a count for each of the {cells:,} combinations of {sample.words(names)}; "
            f"the limit is {MAX_CELLS:,}. Merge some of their levels."
        )


def _not_discrete(sample: Sample, names: Sequence[str]) -> CannotEstimate:
    return CannotEstimate(
        f"This can be worked out only from counts, and there are too many different values of {sample.words(names)}. "
        "Group them into a few bands."
    )

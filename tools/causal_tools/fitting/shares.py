"""A variable's table from its family's counts. Each row is Dirichlet, written as a chain of beta inputs."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.parts import Inputs, Part, cases_of, chain_of
from causal_tools.fitting.sample import Sample
from causal_tools.language.distributions import Array
from causal_tools.network.spec import Chance, Row
from causal_tools.spec.inputs import PROBABILITY

MAX_CHANCES = 2048
MAX_STATES = 100
_MOST_STATES_CHECKED = 8
_MANY_ROWS = 8
_PULL_WORTH_SAYING, _MOST_PULL = 0.08, 0.3  # The prior's share of the average row's weight.


def table_of_shares(sample: Sample, variable: Chance, parents: Sequence[str], inputs: Inputs) -> Part:
    """With a flat prior, which is one imagined case of each state in each row."""
    name, size = variable.name, len(variable.states)
    if (chances := sample.combinations(parents) * (size - 1)) > MAX_CHANCES:
        raise CannotEstimate(
            f"The table of {variable.words} would need {chances:,} chances; the limit is {MAX_CHANCES:,}. "
            "Merge some levels, or give it fewer causes."
        )
    whole = sample.complete([name, *parents])
    whole.require_separate_cases()
    counts = counts_of(whole, name, parents)[:, :size]  # Without n/a.
    warnings = _thinness(variable, counts)
    rows = tuple(
        row_of_shares(variable, guard, words, row + 1.0, inputs)
        for (guard, words), row in zip(cases_of(sample, parents), counts, strict=True)
    )
    tabled = variable.model_copy(update={"table": rows, "parents": ()})
    cases = list(product(*(range(len(sample.model.states[parent])) for parent in parents)))
    unseen = tuple(dict(zip(parents, cases[at], strict=True)) for at in np.flatnonzero(~counts.any(axis=1)))
    return Part(tabled, tabled, whole.size, surprises_of(sample, name, parents), warnings=warnings, unseen=unseen)


def _thinness(variable: Chance, counts: Array) -> tuple[str, ...]:
    """Over many thin rows, the prior's pull towards even chances adds up while the doubt about each averages out."""
    cases, size = counts.sum(axis=1), counts.shape[1]
    pull = (cases * size / (cases + size)).sum() / max(cases.sum(), 1)
    if np.count_nonzero(cases) < _MANY_ROWS or pull < _PULL_WORTH_SAYING:
        return ()
    thin = f"The rows are spread thinly over the {len(counts):,} combinations of the causes of {variable.words}"
    if pull > _MOST_PULL:
        raise CannotEstimate(f"{thin}, too thinly to learn its chances. Merge some levels, or add rows.")
    return (f"{thin}, so the flat prior pulls its chances towards even, by more than the interval allows for.",)


def row_of_shares(variable: Chance, guard: str | None, when: str, weights: Array, inputs: Inputs) -> Row:
    """Each state takes a share of what the earlier ones leave, and these shares are independent."""
    if len(weights) > MAX_STATES:
        raise CannotEstimate(f"{variable.words} has {len(weights):,} levels; the limit is {MAX_STATES}. Merge some.")
    shares = []
    for at, state in enumerate(variable.states[:-1]):
        own, later = float(weights[at]), float(weights[at + 1 :].sum())
        others = " rather than a later state" * (at > 0)
        label = f"chance that {variable.words} is {state.name}{others}{when}"
        shares.append(inputs.add(label, "beta", (own, later), PROBABILITY) if own and later else str(int(own > 0)))
    return Row(when=guard, chances=chain_of(variable, shares))


def counts_of(sample: Sample, name: str, parents: Sequence[str]) -> Array:
    """Indexed [combination of the parents' states, state]."""
    counts = np.bincount(sample.cells([*parents, name]), minlength=sample.combinations([*parents, name]))
    return counts.reshape(sample.combinations(parents), -1).astype(float)


def surprises_of(sample: Sample, name: str, parents: Sequence[str]) -> Array:
    """For each row and each of the first few states: whether it is in that state, less the chance that it would be."""
    is_whole = sample.has([name, *parents])
    whole = sample.take(is_whole)
    counts = counts_of(whole, name, parents)
    states = np.arange(min(counts.shape[1] - 1, _MOST_STATES_CHECKED))
    expected = counts[:, states] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    found = np.zeros((sample.size, len(states)))
    found[is_whole] = (whole.values[name][:, None] == states) - expected[whole.cells(parents)]
    return found

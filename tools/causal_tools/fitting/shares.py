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
    counts = np.bincount(whole.cells([*parents, name]), minlength=sample.combinations([*parents, name]))
    counts = counts.reshape(sample.combinations(parents), -1)[:, :size]  # Without n/a.
    rows = tuple(
        row_of_shares(variable, guard, words, row + 1.0, inputs)
        for (guard, words), row in zip(cases_of(sample, parents), counts, strict=True)
    )
    tabled = variable.model_copy(update={"table": rows, "parents": ()})
    states = product(*(range(len(sample.model.states[parent])) for parent in parents))
    unseen = tuple(dict(zip(parents, case, strict=True)) for case, row in zip(states, counts) if not row.any())  # noqa: B905
    return Part(tabled, tabled, whole.size, _surprises(sample, name, parents, counts), unseen=unseen)


def row_of_shares(variable: Chance, guard: str | None, when: str, weights: Array, inputs: Inputs) -> Row:
    """Each state takes a share of what the earlier ones leave, and these shares are independent."""
    shares = []
    for at, state in enumerate(variable.states[:-1]):
        own, later = float(weights[at]), float(weights[at + 1 :].sum())
        others = " rather than a later state" * (at > 0)
        label = f"chance that {variable.words} is {state.name}{others}{when}"
        shares.append(inputs.add(label, "beta", (own, later), PROBABILITY) if own and later else str(int(own > 0)))
    return Row(when=guard, chances=chain_of(variable, shares))


def _surprises(sample: Sample, name: str, parents: Sequence[str], counts: Array) -> Array:
    is_whole = sample.has([name, *parents])
    whole, size = sample.take(is_whole), counts.shape[1]
    expected = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[whole.cells(parents)]
    found = np.zeros((sample.size, size))
    found[is_whole] = ((whole.values[name][:, None] == np.arange(size)) - expected) * (whole.values[name] < size)[
        :, None
    ]
    return found[:, : min(size - 1, 8)]

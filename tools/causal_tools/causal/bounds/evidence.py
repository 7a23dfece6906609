"""What a bound must respect besides the graph: facts and assumptions, each as an average with a range."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod, sqrt

import numpy as np

from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.knowledge.studies import Known
from causal_tools.causal.points import point_of
from causal_tools.causal.simplifying import simplified
from causal_tools.graphs.mixed import members
from causal_tools.language.binding import names_in
from causal_tools.network.facts import assumptions_of
from causal_tools.network.potentials import Average

_ROUNDING = 0.006


@dataclass(frozen=True)
class Requirement:
    average: Average
    low: float
    high: float
    noise: float = 0
    assumption: str | None = None
    is_observation: bool = False  # It is of the world as it is, with nothing set.


def noise_of(knowledge: Knowledge) -> float:
    """How far a rate may lie from the truth: by rounding, or by three standard errors in a typical group."""
    errors = [
        1.5 / sqrt(max(study.cases / prod(map(knowledge.setup.size, members(study.variables))) * 4, 1))
        for study in knowledge.studies
        if study.cases
    ]
    return max(errors, default=_ROUNDING if knowledge.studies else 0)


def has_ranges(knowledge: Knowledge) -> bool:
    spread = {given.name for given in knowledge.setup.problem.inputs if given.distribution}
    return any(spread & names_in(known.statement.value) for known in knowledge.facts)


def requirements_of(knowledge: Knowledge) -> Iterator[Requirement]:
    setup, noise = knowledge.setup, noise_of(knowledge)
    for known in knowledge.facts:
        average = simplified(setup, known.statement.average)
        if (ends := _ends(knowledge, known, average)) is not None:
            is_observation = not any(potential.settings for potential in average.potentials)
            yield Requirement(average, *ends, noise, is_observation=is_observation)
    for assumption in assumptions_of(setup.problem):
        if assumption.never is not None:
            yield Requirement(simplified(setup, Average((assumption.never,))), 0, 0, assumption=assumption.words)


def _ends(knowledge: Knowledge, known: Known, average: Average) -> tuple[float, float] | None:
    if known.statement.kind == "count":
        share = point_of(knowledge, average)
        return None if share is None else (float(share.value.table), float(share.value.table))
    value = known.statement.value
    draws = known.value if isinstance(value, float) else knowledge.setup.tables.evaluate_bound(value, "a fact").table
    return float(np.min(draws)), float(np.max(draws))

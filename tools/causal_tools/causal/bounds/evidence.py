"""What a bound must respect besides the graph: facts and assumptions, each as an average with a range."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod, sqrt

import numpy as np

from causal_tools.causal.knowledge.fitting import POINTS
from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.knowledge.setup import Setup
from causal_tools.causal.knowledge.studies import Known, Study, measure_of
from causal_tools.causal.simplifying import simplified
from causal_tools.graphs.mixed import members
from causal_tools.language.binding import Call, names_in
from causal_tools.network.facts import Statement, assumptions_of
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
    stated = [(k.statement.average, _ends(setup, k)) for k in knowledge.facts if k.statement.kind != "count"]
    for average, ends in [*stated, *(share for study in knowledge.studies for share in _shares(setup, study))]:
        simple = simplified(setup, average)
        yield Requirement(simple, *ends, noise, is_observation=not any(p.settings for p in simple.potentials))
    for assumption in assumptions_of(setup.problem):
        if assumption.never is not None:
            yield Requirement(simplified(setup, Average((assumption.never,))), 0.0, 0.0, assumption=assumption.words)


def _ends(setup: Setup, known: Known) -> tuple[float, float]:
    value = known.statement.value
    draws = known.value if isinstance(value, float) else setup.tables.evaluate_bound(value, "a fact").table
    return float(np.min(draws)), float(np.max(draws))


def _shares(setup: Setup, study: Study) -> Iterator[tuple[Average, tuple[float, float]]]:
    """Each count as a share of its arm, or where the arm's size is not known, of the cases that were counted."""
    counts = [known for known in study.facts if known.statement.kind == "count"]
    for settings in dict.fromkeys(known.statement.settings for known in counts):
        own = [known for known in counts if known.statement.settings == settings]
        measures = [measure_of(setup, known, tuple(members(study.variables))) for known in own]
        joint = study.joint.table.reshape(-1, POINTS)
        is_counted = np.any([measure.top for measure in measures], axis=0)
        arm = measure_of(
            setup, Known(Statement("count", 1.0, (), settings, 0.0), np.zeros(1)), tuple(members(study.variables))
        ).top
        among = (
            () if (is_counted == arm).all() else (Call("or", (0.0, *(k.statement.average.summands[0] for k in own))),)
        )
        for known, measure in zip(own, measures, strict=True):
            for cells, given in ((arm, ()), (is_counted, among)):
                shares = measure.top @ joint / np.where(cells @ joint > 0, cells @ joint, np.nan)
                if np.ptp(shares) < 1e-9:
                    yield Average(known.statement.average.summands, given), (float(shares[0]), float(shares[0]))
                    break

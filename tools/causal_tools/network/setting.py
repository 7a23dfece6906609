"""A network, and what a query takes as given, as a diagram that the engine can optimise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import BATCH, SAMPLE, Factor, by_batch, combine, per_batch, restrict
from causal_tools.factors.conditioning import NEAR_UNDERFLOW, conditioned
from causal_tools.factors.diagram import Diagram, Stage
from causal_tools.factors.elimination import ancestors, marginal
from causal_tools.language.distributions import Array
from causal_tools.network.conditions import Given, after_forcing, given_by, impossible, only
from causal_tools.network.risk import Attitude, Plan, attitude_of
from causal_tools.network.spec import Objective
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.spec.findings import Guarantee
from causal_tools.wording import listed, number

BANDS = 64  # A decision that sees a continuous quantity sees which of at most this many bands it is in.
_MOST_JOINT_BANDS = 150  # With more, each would hold so few draws that a plan could fit their noise.
_MOST_EXACT_VALUES = 1024

Knowledge = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Reading:
    """A number as a decision sees it: the value itself, or its band."""

    starts: Array  # The lowest value of each band.
    is_banded: bool

    def in_words(self, first: int, last: int) -> str:
        if not self.is_banded:
            return listed((number(value) for value in self.starts[first : last + 1]), "or")
        lower = [f"at least {number(self.starts[first], 4)}"] if first else []
        upper = [f"below {number(self.starts[last + 1], 4)}"] if last + 1 < len(self.starts) else []
        return " and ".join(lower + upper)


@dataclass(frozen=True)
class Setting:
    tables: Tables
    diagram: Diagram  # Its utilities are gains: more is better.
    attitude: Attitude
    readings: Mapping[int, Reading]
    notes: tuple[str, ...] = ()
    likelihood: Array | None = None  # The chance of what was observed, if anything was.

    def best_plan(self) -> Plan:
        return self.attitude.optimise(self.diagram)

    def best_plan_with(self, options: Mapping[int, int]) -> Plan:
        """The best plan that takes each of these decisions' options wherever it is open."""
        stages = [
            replace(stage, open=only(stage.open, stage.variable, options[stage.variable]))
            if stage.variable in options
            else stage
            for stage in self.diagram.stages
        ]
        return self.attitude.optimise(replace(self.diagram, stages=tuple(stages)))

    @property
    def is_banded(self) -> bool:
        return any(reading.is_banded for reading in self.readings.values())

    @property
    def noise(self) -> Array:
        """Worths closer than this differ only by floating-point error."""
        scale = sum((np.abs(by_batch(payoff)).max(axis=0) for payoff in self.diagram.utilities), np.zeros(1))
        is_plain = self.tables.structure.network.risk is None and not self.tables.is_sampled
        return np.multiply(scale, 1e-14 if is_plain else 1e-12)


def overall_objective(structure: Structure) -> Objective:
    """The one objective, or the weighted sum of several. It is a cost if the first of them is."""
    first, *others = structure.objectives
    if not others:
        return first
    unit = next((objective.unit for objective in structure.objectives if objective.weight == "1"), None)
    return Objective(name="weighted score" if first.goal == "maximise" else "weighted cost", goal=first.goal, unit=unit)


def sign_of(objective: Objective) -> int:
    return 1 if objective.goal == "maximise" else -1


def setting_of(tables: Tables, conditions: Sequence[str] = (), knows: Knowledge | None = None) -> Setting:
    given = given_by(tables, conditions)
    diagram, readings = _diagram(tables, given, knows or tables.structure.knows)
    likelihood = by_batch(marginal(_evidence_and_causes(diagram)))[0] if diagram.evidence else None
    if likelihood is not None and likelihood.min() < NEAR_UNDERFLOW:
        posterior, is_possible = conditioned(_evidence_and_causes(diagram))
        tables.forbid(
            per_batch(~is_possible), lambda _: impossible(conditions, lambda some: _is_possible(tables, some))
        )
        diagram = replace(diagram, chances={**diagram.chances, **posterior}, evidence=())
    attitude = attitude_of(tables, diagram, sign_of(overall_objective(tables.structure)))
    return Setting(tables, diagram, attitude, readings, given.notes, likelihood)


def _evidence_and_causes(diagram: Diagram) -> list[Factor]:
    return replace(diagram, stages=(), utilities=()).probabilities()


def _is_possible(tables: Tables, conditions: Sequence[str]) -> bool:
    try:
        diagram, _ = _diagram(tables, given_by(tables, conditions), tables.structure.knows)
    except ProblemError:  # The conditions that remain need the one that was left out.
        return True
    return bool(conditioned(_evidence_and_causes(diagram))[1].any())


def _diagram(tables: Tables, given: Given, knows: Knowledge) -> tuple[Diagram, dict[int, Reading]]:
    structure = tables.structure
    chances, options = after_forcing(tables, given.forced)
    chances, stages, readings = dict(chances), [], {}
    bands = _band_count(tables, knows)
    for decision, known in knows.items():
        variable = structure.ids[decision]
        if variable not in options:
            continue
        sees = {structure.ids[name] for name in known if name in structure.states}
        for name in sorted(known - structure.states.keys()):
            seen = structure.ids[name]
            if seen not in readings and not set(tables.numbers[name].scope) <= {*sees, BATCH}:
                chances[seen], readings[seen] = _observed(tables.numbers[name], seen, bands)
        sees |= readings.keys() & {structure.ids[name] for name in known}
        stages.append(Stage(variable, frozenset(sees), _open_given(structure, variable, options[variable], sees)))
    evidence = given.evidence(tables)
    for cause in options.keys() & ancestors(chances, (seen for factor in evidence for seen in factor.scope)):
        name = structure.names[cause]
        raise ProblemError(f"what is given comes after the decision {name}. Give that too, as {name}=OPTION.")
    return Diagram(chances, tuple(stages), _gains(tables), tuple(evidence)), readings


def _open_given(structure: Structure, decision: int, options: Factor, sees: set[int]) -> Factor:
    """Which options are open, as a table over what the decision sees."""
    for unseen in set(options.scope) - {*sees, decision, BATCH}:
        if np.ptp(options.table, axis=options.scope.index(unseen)).any():
            what = "an uncertain number" if unseen == SAMPLE else structure.names[unseen]
            raise ProblemError(
                f"{structure.names[decision]}: which options are open depends on {what}, which it does not see in "
                "full. Add a chance variable that is yes just when the condition holds, and name that in 'only_if'."
            )
        options = restrict(options, {unseen: 0})
    return options


def _band_count(tables: Tables, knows: Knowledge) -> int:
    seen = set[str]().union(*knows.values()) - tables.structure.states.keys()
    continuous = sum(SAMPLE in tables.numbers[name].scope for name in seen)
    return max(2, min(BANDS, round(_MOST_JOINT_BANDS ** (1 / max(continuous, 1)))))


def _observed(values: Factor, variable: int, band_count: int) -> tuple[Factor, Reading]:
    """The table of a new variable that tells which value, or which band of values, the number has."""
    # To 12 digits: whoever sees 0.3 cannot tell whether it was 0.1 + 0.2.
    fractions, exponents = np.frexp(by_batch(values).T)
    columns = np.ldexp(fractions.round(12), exponents)
    distinct = [np.unique(column) for column in columns]
    is_banded = max(map(len, distinct)) > (band_count if SAMPLE in values.scope else _MOST_EXACT_VALUES)
    if is_banded:
        shares = np.arange(band_count) / band_count
        distinct = [np.unique(np.quantile(column, shares, method="inverted_cdf")) for column in columns]
    bands = np.array(
        [np.searchsorted(starts, column, side="right") - 1 for starts, column in zip(distinct, columns, strict=True)]
    )
    count = max(map(len, distinct))
    table = combine(
        lambda band, state: (band == state).astype(float),
        Factor(values.scope, bands.T.reshape(values.table.shape)),
        Factor((variable,), np.arange(count)),
    )
    return table, Reading(max(distinct, key=len), is_banded)


def _gains(tables: Tables) -> tuple[Factor, ...]:
    gains = []
    for objective in tables.structure.objectives:
        payoffs = [tables.numbers[payoff.name] for payoff in tables.structure.utilities(objective)]
        if objective.weight:
            weight = _weight(tables, objective.name, objective.weight)
            payoffs = [combine(np.multiply, payoff, weight) for payoff in payoffs]
        gains += payoffs if sign_of(objective) > 0 else [Factor(scope, np.asarray(-table)) for scope, table in payoffs]
    return tuple(gains)


def _weight(tables: Tables, objective: str, formula: str) -> Factor:
    scope, weight = tables.evaluate(formula, f"the weight of {objective}")
    is_proper = np.asarray(np.isfinite(weight) & (weight >= 0))
    tables.forbid(
        Factor(scope, ~is_proper),
        lambda _: ProblemError(f"the weight of {objective} must be 0 or more. Its 'goal' gives the direction."),
    )
    return Factor(scope, np.where(is_proper, weight, 0))


def guarantee_of(setting: Setting, plans: Sequence[Plan], error: float | None) -> Guarantee:
    gaps = [plan.gap for plan in plans]
    gap = None if None in gaps or setting.is_banded else max(filter(None, gaps), default=0.0)
    if error is not None:
        return Guarantee(method="sampling", draws=setting.tables.draws.count, error=error, gap=gap)
    return Guarantee(method="exact" if gap == 0 else "heuristic", gap=gap)


def notes_of(setting: Setting) -> tuple[str, ...]:
    notes = [*setting.tables.notes, *setting.notes]
    if setting.is_banded:
        bands = max(len(reading.starts) for reading in setting.readings.values() if reading.is_banded)
        notes.append(
            f"A continuous number is seen only as one of {bands} bands, and seeing it exactly could be worth a little "
            "more. Where a rule switches back and forth between bands, that may be sampling noise."
        )
    return tuple(dict.fromkeys(notes))

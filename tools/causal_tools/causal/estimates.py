"""What can be said of an average across worlds: a point, bounds, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from causal_tools.causal.bounds.search import Refuted, bounds_on
from causal_tools.causal.gaps import is_identified
from causal_tools.causal.knowledge.known import Knowledge, knowledge_of
from causal_tools.causal.knowledge.setup import Setup
from causal_tools.causal.knowledge.studies import resampled
from causal_tools.causal.points import (
    Point,
    asked_about,
    mean_in,
    point_of,
    settled,
)
from causal_tools.causal.refutation import misfit, require_possible, survives_any_arrow
from causal_tools.causal.simplifying import simplified, spelt_out
from causal_tools.equations import abduction
from causal_tools.errors import Contradiction, TooLarge
from causal_tools.factors.work import spend
from causal_tools.language.distributions import FAMILIES, Array, Draws, margin_of_error
from causal_tools.network.potentials import Average, potentials_in
from causal_tools.network.tabulation import structure, tabulate, unquantified
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure, Guarantee
from causal_tools.spec.inputs import Input
from causal_tools.tool import Batch
from causal_tools.wording import capitalised, listed

_RESAMPLES = 2000
_DRAWS_IN_A_BLOCK = 256
_WORK_FOR_A_MEMBER = 4_000_000
_TIE = 1e-9
_EXACT = Guarantee()


@dataclass(frozen=True)
class Estimate:
    ends: tuple[float, float] | None = None  # The same, for a point. None if nothing can be said.
    guarantee: Guarantee = _EXACT
    reason: str | None = None  # Why nothing can be said, if that is more than want of identification.
    is_identified: bool = True  # Some numbers that could be observed would give a point.
    is_across_worlds: bool = False  # It needs one variable's values in two worlds at once.
    is_where_bounds_meet: bool = False
    used: tuple[str, ...] = ()  # The variables whose numbers were used.
    set_in_trials: tuple[str, ...] = ()  # Those whose effects were taken from experiments.
    background: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def value(self) -> float | None:
        return self.ends[0] if self.ends and self.ends[0] == self.ends[1] else None

    @property
    def bounds(self) -> tuple[float, float] | None:
        return self.ends if self.value is None else None


def _is_across_worlds(average: Average) -> bool:
    together = [potentials_in([summand, *average.given]) for summand in average.summands]
    return any(len(potentials) > len({potential.variable for potential in potentials}) for potentials in together)


@dataclass(frozen=True)
class Estimator:
    """Answers averages on one problem. With a batch, only `values` may be used."""

    problem: Problem
    draws: Draws
    batch: Batch | None = None

    @cached_property
    def knowledge(self) -> Knowledge:
        return knowledge_of(self.problem, self.batch or {}, self.draws)

    def point(self, average: Average) -> float | None:
        """The value, if it can be had without a linear program. For side figures."""
        if abduction.applies(self.problem, average := spelt_out(self.problem, average)):
            return self._by_equations(average).value
        found = point_of(self.knowledge, simplified(self.knowledge.setup, average))
        return None if found is None else float(found.value.table)

    def estimate(self, average: Average) -> Estimate:
        if abduction.applies(self.problem, average := spelt_out(self.problem, average)):
            return self._by_equations(average)
        knowledge = self.knowledge
        simple = simplified(knowledge.setup, average)
        require_possible(knowledge, simple.given)
        found = point_of(knowledge, simple)
        estimate = self._from_point(average, simple, found) if found else self._from_bounds(simple)
        if estimate.value is None:
            estimate = replace(
                estimate, is_identified=is_identified(knowledge, simple), is_across_worlds=_is_across_worlds(simple)
            )
        return replace(estimate, notes=(*knowledge.setup.tables.notes, *estimate.notes))

    def _by_equations(self, average: Average) -> Estimate:
        found = abduction.estimate(self.problem, average, {}, self.draws)
        if found.undetermined:
            named = {**structure(self.problem).variables, **{given.name: given for given in self.problem.inputs}}
            words = listed(named[name].words for name in found.undetermined)
            return Estimate(
                reason=f"It depends on {words}, which the equations and what was seen do not fix.", notes=found.notes
            )
        guarantee = (
            Guarantee() if found.error is None else Guarantee(method="sampling", draws=found.draws, error=found.error)
        )
        return Estimate((float(found.value[0]),) * 2, guarantee, background=found.background, notes=found.notes)

    @cached_property
    def _misfit(self) -> Contradiction | None:
        return misfit(self.knowledge)

    def _from_point(self, average: Average, simple: Average, found: Point) -> Estimate:
        value, guarantee, graph = float(found.value.table), Guarantee(), found.view.graph
        notes: tuple[str, ...] = ()
        if self._misfit:
            if not survives_any_arrow(self.knowledge, average, simple, value):
                raise self._misfit
            notes = (f"{capitalised(str(self._misfit))} A further arrow would not change this answer.",)
        if self.knowledge.setup.tables.is_sampled:
            value, guarantee = self._sampled(average, value)
        trials = [name for regime, _ in found.view.terms for name in graph.named(regime)]
        return Estimate(
            (value, value),
            guarantee,
            used=graph.named(graph.nodes),
            set_in_trials=tuple(dict.fromkeys(trials)),
            notes=notes,
        )

    def _sampled(self, average: Average, value: float) -> tuple[float, Guarantee]:
        draws = self.draws
        if self.knowledge.facts:  # Facts are fitted one draw at a time.
            draws = replace(draws, size=_DRAWS_IN_A_BLOCK)
            spreads = {given.name: given.distribution for given in self.problem.inputs if given.distribution}
            batch = {n: FAMILIES[s.family].quantile(draws.uniforms(n), *s.parameters) for n, s in spreads.items()}
            values = Estimator(self.problem, draws, batch).values(average) if batch else np.full(draws.count, value)
            if np.isnan(values).mean() > 0.5:
                raise Contradiction("the facts cannot hold together over most of their ranges. Narrow the ranges.")
            value, blocks = float(np.nanmean(values)), np.nanmean(values.reshape(len(draws.blocks), -1), axis=1)
        else:
            blocks = np.array(
                [Estimator(self.problem, replace(draws, blocks=(b,))).point(average) for b in draws.blocks], float
            )
            if np.isnan(blocks).any():
                raise TooLarge("what is given is too rare among the draws to estimate from. Widen the condition.")
        return value, Guarantee(
            method="sampling", draws=draws.count, error=float(margin_of_error(np.array(value), blocks))
        )

    def _from_bounds(self, average: Average) -> Estimate:
        knowledge, setup = self.knowledge, self.knowledge.setup
        is_unbounded = asked_about(setup, average.potentials) & setup.bare
        if is_unbounded or not (knowledge.facts or setup.mechanisms):
            return Estimate()
        try:
            bounds = bounds_on(knowledge, average)
        except Refuted as refuted:
            return Estimate(reason=str(refuted))
        if self._misfit and not bounds.notes:
            raise self._misfit
        if bounds.high - bounds.low <= _TIE * max(abs(bounds.low), abs(bounds.high), 1e-3):
            return Estimate((bounds.low, bounds.low), is_where_bounds_meet=True, notes=bounds.notes)
        return Estimate((bounds.low, bounds.high), Guarantee(is_sharp=bounds.is_sharp), notes=bounds.notes)

    def values(self, average: Average) -> Array:
        """For each member of the batch: the value, or NaN if its numbers are improper or give no point."""
        batch = self.batch or {}
        size = max(map(len, batch.values()), default=1)
        if abduction.applies(self.problem, average := spelt_out(self.problem, average)):
            return np.broadcast_to(abduction.estimate(self.problem, average, batch, self.draws).value, size)
        if self._by_magnitude:
            values = np.empty(size)
            for positions, estimator in self._by_magnitude:
                values[positions] = estimator.values(average)
            return values
        knowledge = self.knowledge
        found, is_valid = point_of(knowledge, simplified(knowledge.setup, average)), knowledge.setup.tables.valid
        values = np.where(is_valid, np.broadcast_to(found.value.table if found else np.nan, size), np.nan)
        # A few open members are the extreme ones, and not worth a linear program each.
        if len(unsettled := np.flatnonzero(is_valid & np.isnan(values))) > is_valid.sum() / 2:
            spend(len(unsettled) * _WORK_FOR_A_MEMBER)
            values[unsettled] = [self._bounded_member(average, at) for at in unsettled.tolist()]
        return values

    @cached_property
    def _by_magnitude(self) -> list[tuple[NDArray[np.intp], "Estimator"]]:
        """The batch in parts, if its averages differ so in size that one pair of stand-in values cannot serve all."""
        if not (self.batch and unquantified(self.problem)):
            return []
        largest = Setup(self.problem, tabulate(self.problem, self.batch, self.draws)).largest_averages.values()
        orders = np.transpose([np.floor(np.log10(np.where(own > 0, own, 1)) / 2) for own in largest])
        parts = [np.flatnonzero((orders == order).all(axis=1)) for order in np.unique(orders, axis=0)]
        batches = [{name: values[part] for name, values in self.batch.items()} for part in parts if len(parts) > 1]
        return [(part, replace(self, batch=batch)) for part, batch in zip(parts, batches, strict=False)]

    def _bounded_member(self, average: Average, at: int) -> float:
        by_name = {given.name: given for given in self.problem.inputs}
        moved = [
            Input(name=name, value=float(values[at]), unit=by_name[name].unit)
            for name, values in (self.batch or {}).items()
        ]
        try:
            value = Estimator(self.problem.with_inputs(*moved), self.draws).estimate(average).value
        except Contradiction:
            return np.nan
        return np.nan if value is None else value

    def luck(self, averages: Sequence[Average]) -> Array | None:
        """What each might be in the population that the counts were drawn from: a row of posterior draws for each."""
        knowledge = self.knowledge
        if not any(study.cases for study in knowledge.studies) or any(
            k.statement.kind == "average" for k in knowledge.facts
        ):
            return None
        rng, rows = np.random.default_rng(self.draws.seed), []
        cells = max(study.joint.table.size for study in knowledge.studies)
        count = min(_RESAMPLES, 4_000_000 // cells)
        drawn = replace(knowledge, studies=tuple(resampled(study, count, rng) for study in knowledge.studies))
        for average in (simplified(knowledge.setup, average) for average in averages):
            found = point_of(knowledge, average)
            values = found and settled(mean_in(drawn, found.view, average))
            if not values or values.table.shape != (count,) or np.isnan(values.table).any():
                return None
            rows.append(values.table)
        return np.array(rows)

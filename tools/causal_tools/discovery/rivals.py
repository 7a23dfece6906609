"""One effect's estimate, beside what it would be with other columns held fixed or other arrows drawn."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from causal_tools.discovery.sample import at_most
from causal_tools.errors import ProblemError
from causal_tools.estimation.arrows import Arrows
from causal_tools.estimation.planning import Plan, plan_rows
from causal_tools.estimation.results import CannotEstimate, Check, Effect
from causal_tools.estimation.running import on_its_own_cause, result_of
from causal_tools.estimation.terms import variables_behind, words_for
from causal_tools.graphs.adjustment import (
    forbidden,
    is_adjustment_set,
    minimal_adjustment_sets,
    smallest_adjustment_set,
)
from causal_tools.graphs.instruments import is_instrument
from causal_tools.graphs.mixed import MixedGraph, singles, step
from causal_tools.graphs.separation import is_separated
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.description import difference
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure
from causal_tools.wording import capitalised, listed

AGREEMENT = "Agreement across adjustments"
MOST_ROWS = 100_000
SLIGHT = 0.1  # Of the effect. With many rows, estimates that weigh them differently never quite agree.
_MOST_SETS = 4
_NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class Estimate:
    problem: Problem
    question: ArrowQuestion
    plan: Plan
    arrows: Arrows | None
    value: float
    interval: tuple[float, float] | None
    unit: str | None
    seed: int

    @cached_property
    def _parts(self) -> list[Collection[str]]:
        """The cause, the outcome, the conditions, the covariates, and the instruments or mediators."""
        assert self.arrows
        graph, terms = self.arrows.graph, (self.plan.covariates, self.plan.by_way_of)
        behind = ({name for term in own for name in variables_behind(self.problem, term)} for own in terms)
        ends = map(graph.named, (self.arrows.x, self.arrows.y, self.arrows.given))
        return [*ends, *(names.intersection(graph.named(graph.nodes)) for names in behind)]

    def _sets(self, graph: MixedGraph) -> list[int]:
        return [graph.mask(names) for names in self._parts]

    def is_sound(self, graph: MixedGraph) -> bool:
        """Whether it would be right if these were the arrows. A design rests on no arrows."""
        x, y, given, held, way = self._sets(graph)
        held |= given
        if self.plan.route == "design":
            return True
        if graph.descendants(y) & x or self.plan.route == "formula":
            return False
        if self.plan.route == "instrument":
            return all(is_instrument(graph.induced(graph.nodes & ~way | z), z, x, y, held) for z in singles(way))
        if self.plan.route == "front door":
            is_whole = not (graph.descendants(x, graph.nodes & ~way) & y or graph.descendants(x) & held)
            return (
                is_whole
                and is_separated(graph.without_arrows_out_of(x), x, way, held)
                and is_separated(graph.without_arrows_out_of(way), way, y, x | held)
            )
        return is_adjustment_set(graph, x, y, held)

    def under(self, graph: MixedGraph) -> float | None:
        """The estimate, with as little changed as these arrows demand. None if no adjustment would serve."""
        if self.is_sound(graph):
            return self.value
        x, y, given, held, _ = self._sets(graph)
        if self.plan.route != "adjustment" or graph.descendants(y) & x:
            return None
        for kept in (held & ~forbidden(graph, x, y), 0):
            if (found := smallest_adjustment_set(graph, x, y, graph.nodes, kept | given)) is not None:
                effect = self.holding(self._terms(graph, found & ~given))
                return effect.value if effect else None
        return None

    def _terms(self, graph: MixedGraph, mask: int) -> tuple[str, ...]:
        """With the covariates that the graph does not know, and formulas such as a square of those that it does."""
        names, present = set(graph.named(mask)), set(graph.named(graph.nodes))
        own = {
            term for term in self.plan.covariates if present.intersection(variables_behind(self.problem, term)) <= names
        }
        return tuple(sorted(own | names))

    def holding(self, covariates: tuple[str, ...]) -> Effect | None:
        try:
            return result_of(
                self.problem, self.question, replace(self.plan, covariates=covariates, is_randomised=False), self.seed
            ).effect
        except CannotEstimate:
            return None

    def is_far_from(self, value: float | None) -> bool:
        if value is None:
            return True
        low, high = self.interval or (self.value, self.value)
        return not low <= value <= high and abs(value - self.value) > _NEGLIGIBLE * abs(self.value)

    def agreement(self) -> Check | None:
        """Quick fits to every set, and the full estimate only where one of them stands apart."""
        from causal_tools.estimation.adjusted.estimate import quick

        if self.arrows is None or self.plan.route != "adjustment" or self.interval is None:
            return None
        graph = self.arrows.graph
        x, y, given, held, _ = self._sets(graph)
        found = [
            *islice(minimal_adjustment_sets(graph, x, y, graph.nodes, given), _MOST_SETS - 1),
            step(graph.parents, x) & ~x,
        ]
        others = [
            self._terms(graph, mask)
            for mask in dict.fromkeys(m & ~given for m in found)
            if mask != held & ~given and is_adjustment_set(graph, x, y, mask | given)
        ]
        if not others:
            return None
        question = on_its_own_cause(self.problem, self.question, self.plan)[0]
        wanted = [name for names in others for name in names]
        try:
            rows = at_most(plan_rows(self.problem, question, self.plan, wanted), MOST_ROWS, self.seed)
            (usual, error), *rivals = (
                quick(rows[self.plan.cause], rows[self.plan.outcome], [rows[n] for n in names], rows.units)
                for names in (self.plan.covariates, *others)
            )
        except (CannotEstimate, ProblemError) as reason:
            return Check(AGREEMENT, None, capitalised(str(reason)))
        for names, (value, spread) in zip(others, rivals, strict=True):
            if (
                abs(value - usual) <= max(2 * (error + spread), SLIGHT * abs(usual))
                or not (effect := self.holding(names))
                or not effect.interval
            ):
                continue
            is_apart = effect.interval[0] > self.interval[1] or effect.interval[1] < self.interval[0]
            # Poor overlap may have narrowed one of the two to other rows, whose effect may truly differ.
            is_alike = (
                effect.population == result_of(self.problem, self.question, self.plan, self.seed).effect.population
            )
            if is_alike and is_apart and abs(effect.value - self.value) > SLIGHT * abs(self.value):
                ways = [(self.plan.covariates, self.value), (names, effect.value)]
                said = " but ".join(
                    f"{difference(found, self.unit)} adjusting for {self.words(terms) or 'nothing'}"
                    for terms, found in ways
                )
                figures = tuple(Figure(label="under one adjustment", value=found, unit=self.unit) for _, found in ways)
                return Check(AGREEMENT, False, f"The effect is {said}, though by the arrows both are right.", figures)
        sets = "; ".join(self.words(names) or "nothing" for names in others)
        return Check(AGREEMENT, True, f"The effect is not clearly different under other valid adjustments ({sets}).")

    def words(self, names: tuple[str, ...]) -> str:
        return listed((words_for(self.problem, name) for name in names), most=8)

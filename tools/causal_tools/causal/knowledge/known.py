"""All that is known of a model's distributions, and the conditional chances that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from causal_tools.causal.knowledge.fitting import POINTS
from causal_tools.causal.knowledge.setup import Setup
from causal_tools.causal.knowledge.studies import Known, Study, redundant, stated_cells, studies_of, with_tables
from causal_tools.factors.algebra import (
    CANDIDATE,
    Factor,
    combine,
    indicator,
    marginalised,
    per_batch,
    require_room,
    restrict,
)
from causal_tools.graphs.estimand import Term
from causal_tools.graphs.mixed import members
from causal_tools.graphs.separation import is_separated
from causal_tools.language.binding import names_in
from causal_tools.language.distributions import Draws
from causal_tools.memo import remembered
from causal_tools.network.facts import Statement, statements_of
from causal_tools.network.tabulation import stand_in, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.inputs import Stated
from causal_tools.tool import Batch


def agree(factor: Factor) -> Factor:
    """Where a factor is the same for every distribution that fits the facts."""
    if CANDIDATE not in factor.scope:
        return Factor(factor.scope, np.ones(factor.table.shape, bool))
    one, other = (restrict(factor, {CANDIDATE: point}) for point in range(POINTS))
    return Factor(one.scope, np.asarray(np.isclose(one.table, other.table, rtol=1e-8, atol=1e-14)))


@dataclass(frozen=True)
class Knowledge:
    setup: Setup
    facts: tuple[Known, ...]
    studies: tuple[Study, ...]
    _terms: dict[tuple[int, Term], Factor] = field(default_factory=dict, init=False)

    @cached_property
    def regimes(self) -> list[int]:
        """What was set in each kind of study. Experiments come first, as they assume the least."""
        return sorted({0, *(study.randomised for study in self.studies)}, key=lambda mask: (not mask, mask))

    @cached_property
    def variables(self) -> int:
        """Those that any study speaks of."""
        return self.setup.graph.mask(name for study in self.studies for name in self.setup.graph.named(study.variables))

    def conditional(self, regime: int, term: Term) -> Factor:
        """P(of | given) where `regime` was set. Cells that the facts leave open differ along CANDIDATE."""
        if (regime, term) not in self._terms:
            self._terms[regime, term] = self._conditional(regime, term)
        return self._terms[regime, term]

    def _conditional(self, regime: int, term: Term) -> Factor:
        table = _arbitrary(self.setup, regime, term)
        study = next(
            (s for s in self.studies if s.randomised == regime and not (term.of | term.given) & ~s.variables), None
        )
        if study is None:
            return table
        table = _conditioned(study, term, _with_stated_rows(self.setup, study, term, table))
        graph = self.setup.graph.without_arrows_into(regime)
        # A rate that is known in one group holds in all, if the graph makes the grouping irrelevant.
        for extra in members(study.variables & ~term.of & ~term.given & ~self.setup.bare):
            if agree(table).table.all() or not is_separated(graph, term.of, 1 << extra, term.given):
                continue
            by_group = _borrowable(self.setup, study, Term(term.of, term.given | 1 << extra))
            for state in range(self.setup.size(extra)):
                table = combine(np.where, agree(table), table, restrict(by_group, {extra: state}))
        return table


def _arbitrary(setup: Setup, regime: int, term: Term) -> Factor:
    scope = tuple(members(term.of | term.given))
    shape = (*map(setup.size, scope), POINTS)
    require_room(np.prod(shape, dtype=float), len(shape))
    table = np.random.default_rng([regime, term.of, term.given]).uniform(0.2, 1, shape)
    own = tuple(scope.index(variable) for variable in members(term.of))
    return Factor((*scope, CANDIDATE), table / table.sum(axis=own, keepdims=True))


def _conditioned(study: Study, term: Term, fallback: Factor) -> Factor:
    joint = marginalised(study.joint, list(members(study.variables & ~term.of & ~term.given)))
    mass = marginalised(joint, list(members(term.of)))
    return combine(
        lambda top, bottom, other: np.where(bottom > 0, top / (bottom + (bottom == 0)), other), joint, mass, fallback
    )


def _borrowable(setup: Setup, study: Study, term: Term) -> Factor:
    """A "never" may only mean that the group is empty, so it is lent to others only if the group is known to occur."""
    arbitrary = _arbitrary(setup, study.randomised, term)
    table = _conditioned(study, term, arbitrary)
    is_known = agree(marginalised(study.joint, list(members(study.variables & ~term.given))))
    table = combine(lambda p, known, other: np.where(known | (p * (1 - p) > 0), p, other), table, is_known, arbitrary)
    return _with_stated_rows(setup, study, term, table)


def _with_stated_rows(setup: Setup, study: Study, term: Term, table: Factor) -> Factor:
    """A rate may be stated for a group that has no chance, where the joint distribution cannot hold it."""
    for variable, state, others, value in stated_cells(setup, study):
        if 1 << variable == term.of and others.keys() == set(members(term.given)) and setup.size(variable) == 2:
            is_row: NDArray[np.bool_] = np.zeros([setup.size(other) for other in sorted(others)], bool)
            is_row[tuple(others[other] for other in sorted(others))] = True
            row = combine(lambda is_own, p: np.where(is_own, p, 1 - p), indicator(variable, 2, state), per_batch(value))
            table = combine(np.where, Factor(tuple(sorted(others)), is_row), row, table)
    return table


@remembered
def unknown_inputs(problem: Problem) -> set[str]:
    """Inputs that the user does not know, and that only facts use. Those facts are as good as not stated."""
    in_facts = {name for statement in statements_of(problem) for name in names_in(statement.value)}
    unknown = {given.name for given in problem.missing if isinstance(given.source, Stated)}
    return unknown & in_facts - structure(problem).inputs_of_variables()


def _valued(setup: Setup, without: set[str]) -> list[Known]:
    statements = [said for said in statements_of(setup.problem) if without.isdisjoint(names_in(said.value))]
    return with_tables(setup, [Known(s, value) for s in statements if (value := setup.number(s.value)) is not None])


@remembered
def _repeats(problem: Problem) -> set[Statement]:
    """Settled at the problem's own numbers, so that a stress test can move one count without breaking its total."""
    setup = Setup(problem, tables_for(stand_in(problem), Draws()))
    facts = _valued(setup, set())
    return redundant(
        setup, facts if stand_in(problem) is problem else [k for k in facts if k.statement in statements_of(problem)]
    )


def knowledge_of(problem: Problem, batch: Batch, draws: Draws) -> Knowledge:
    setup = Setup(problem, tabulate(problem, batch, draws) if batch else tables_for(problem, draws))
    facts = _valued(setup, unknown_inputs(problem))
    repeats = _repeats(problem) if facts else set()
    return with_facts(setup, [known for known in facts if known.statement not in repeats])


def with_facts(setup: Setup, facts: Sequence[Known], open_statements: Sequence[Statement] = ()) -> Knowledge:
    own = replace(setup, tables=replace(setup.tables, valid=setup.tables.valid.copy()))
    return Knowledge(own, tuple(facts), tuple(studies_of(own, facts, open_statements)))

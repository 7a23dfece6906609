"""Whether what is given is possible, and whether the numbers fit the arrows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.knowledge.setup import relabelled
from causal_tools.causal.knowledge.studies import Known, Study, is_of_one_world
from causal_tools.causal.points import (
    NotIdentified,
    View,
    asked_about,
    mean_in,
    point_of,
    settled,
    whole_view,
    with_every_arrow,
)
from causal_tools.causal.worlds import worlds_given
from causal_tools.errors import Contradiction
from causal_tools.factors.algebra import Factor, aligned, constant, marginalised
from causal_tools.factors.conditioning import conditioned
from causal_tools.graphs.mixed import members, singles
from causal_tools.language.binding import Bound
from causal_tools.network.conditions import impossible
from causal_tools.network.facts import statement_in_words
from causal_tools.network.potentials import Average, across_worlds_in_words, all_of
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, listed

_LEEWAY = 0.05  # Stated rates come from samples of unknown size.
_SIGNIFICANCE = 0.001
_MOST_FACTS = 100


def require_possible(knowledge: Knowledge, given: Sequence[Bound]) -> None:
    """Conditions that do not bear on an answer cancel out of it, so they must be checked apart."""
    setup = knowledge.setup

    def is_possible(tests: Sequence[Bound]) -> bool:
        worlds = worlds_given(setup, setup.graph, tests)
        groups = worlds.groups([*worlds.observed, *(axis for event in worlds.events for axis in event.scope)])
        nodes = [
            node for group in groups for node in group.nodes if setup.mechanisms >> worlds.nodes[node].variable & 1
        ]
        tables = [
            relabelled(setup.table(worlds.nodes[n].variable) or constant(1), dict(worlds.refs_of(n))) for n in nodes
        ]
        return bool(conditioned([constant(1), *tables, *worlds.events])[1].any()) and not _is_ruled_out(
            knowledge, tests
        )

    if given and not is_possible(given):
        tests = {across_worlds_in_words(setup.model, test): test for test in given}
        raise impossible(list(tests), lambda some: is_possible([tests[words] for words in some]))


def _is_ruled_out(knowledge: Knowledge, tests: Sequence[Bound]) -> bool:
    """By stated chances. That nobody was counted in a group does not make it impossible."""
    studies = knowledge.studies
    if not tests or any(study.cases for study in studies) or all(study.joint.table.all() for study in studies):
        return False
    found = point_of(knowledge, Average((all_of(tests),)))
    return found is not None and not found.value.table.any()


def misfit(knowledge: Knowledge) -> Contradiction | None:
    """A pattern in the numbers that the arrows rule out."""
    for study in knowledge.studies:
        if study.cases and (found := _dependence(knowledge, study)):
            return found
    return _stated_misfit(knowledge)


def survives_any_arrow(knowledge: Knowledge, asked: Average, simple: Average, value: float) -> bool:
    """Whether the value stands, whichever arrow it is that the numbers show to be missing."""
    setup = knowledge.setup
    set_, still_set = (setup.graph.mask(n for p in one.potentials for n in p.settings) for one in (asked, simple))
    graph = setup.graph.projected(knowledge.variables & ~setup.bare | asked_about(setup, simple.potentials))
    # Only one direction of each arrow is tried. Where either could be, the model as it is drawn must agree as well.
    is_unordered = any(graph.nodes & ~graph.ancestors(one) & ~graph.descendants(one) for one in singles(still_set))
    regimes = [regime for regime in knowledge.regimes if not regime & ~graph.nodes]
    for version, order in product([with_every_arrow(graph), *[graph] * is_unordered], (regimes, sorted(regimes))):
        again = _mean(knowledge, View(version, tuple(order)), simple)
        if again is None or abs(again - value) > 1e-9 * (1 + abs(value)):
            return False
    return set_ == still_set  # Otherwise the value rests on there being no path from what is set.


def _dependence(knowledge: Knowledge, study: Study) -> Contradiction | None:
    """A likelihood-ratio test of each variable against the earlier ones that it should be independent of."""
    setup = knowledge.setup
    graph = setup.graph.without_arrows_into(study.randomised).projected(study.variables & ~setup.bare)
    for variable in members(graph.nodes & ~study.randomised):
        earlier, pillow = graph.nodes & ((1 << variable) - 1), graph.pillow(variable)
        known = settled(marginalised(study.joint, members(study.variables & ~earlier & ~(1 << variable))))
        if earlier == pillow or known is None or np.isnan(known.table).any():
            continue
        from scipy.special import chdtrc, xlogy

        def fit(counts: Factor, variable: int = variable) -> float:
            totals = aligned(marginalised(counts, [variable]), counts.scope)
            return float(xlogy(counts.table, counts.table / np.where(totals > 0, totals, 1)).sum())

        counts, spare = Factor(known.scope, known.table * (study.cases or 0)), list(members(earlier & ~pillow))
        freedom = (
            (setup.size(variable) - 1) * prod(map(setup.size, members(pillow))) * (prod(map(setup.size, spare)) - 1)
        )
        if chdtrc(freedom, 2 * (fit(counts) - fit(marginalised(counts, spare)))) < _SIGNIFICANCE:
            own, *others = (setup.model.variables[graph.names[at]].words for at in (variable, *spare))
            fixed = listed(setup.model.variables[name].words for name in graph.named(pillow))
            return Contradiction(
                f"in the counts, {own} varies with "
                f"{listed(others, 'or')}{f', even for the same {fixed}' * bool(fixed)}, by "
                "far more than luck would explain, and the arrows rule that out. Which arrow or common cause is "
                "missing?"
            )
    return None


def _stated_misfit(knowledge: Knowledge) -> Contradiction | None:
    """Recompute each stated rate through the graph's factorisation, with the experiments last."""
    setup = knowledge.setup
    facts = [known for known in knowledge.facts if known.statement.kind != "count" and is_of_one_world(known.statement)]
    for known in facts[:_MOST_FACTS]:
        implied, stated = _implied(knowledge, known.statement.average), float(known.value[0])
        unit = PROBABILITY if known.statement.kind == "chance" else None
        # An average near zero is no more exact than the others of its kind.
        leeway = _LEEWAY * (1 if unit else max(abs(float(k.value[0])) for k in facts if _is_alike(k, known)))
        if implied is not None and abs(implied - stated) > leeway + 1e-9:
            return Contradiction(
                f"the {statement_in_words(setup.model, known.statement)} is {amount(stated, unit)}, but with these "
                f"arrows the other numbers make it {amount(implied, unit)}. Is a number wrong, or is an arrow or a "
                "hidden common cause missing?",
                {"what the others imply": implied} if unit else None,
            )
    return None


def _is_alike(one: Known, other: Known) -> bool:
    return one.statement.subject == other.statement.subject


def _implied(knowledge: Knowledge, average: Average) -> float | None:
    whole = whole_view(knowledge, asked_about(knowledge.setup, average.potentials))
    return _mean(knowledge, replace(whole, regimes=tuple(sorted(whole.regimes))), average)


def _mean(knowledge: Knowledge, view: View, average: Average) -> float | None:
    try:
        value = settled(mean_in(knowledge, view, average))
    except NotIdentified:
        return None
    return None if value is None else float(value.table)

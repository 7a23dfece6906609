"""Which variables are to be fitted, and on which others, so that setting a variable in the fitted model is right."""

from collections.abc import Collection, Iterable

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.sample import Sample
from causal_tools.graphs.mixed import MixedGraph, graph_from, members
from causal_tools.identification.diagram import graph_of


class Confounded(CannotEstimate):
    """Something that the table lacks makes a fitted table or equation differ from the true one."""


def kept_of(sample: Sample, needed: Collection[str], named: Collection[str]) -> list[str]:
    """Without the unmeasured variables that nothing names. The others stand for all that those do."""
    model = sample.model
    given = [name for name in needed if model.has_a_mechanism(name) or name in model.knows]
    wanted = {*named, *given, *(parent for name in given for parent in model.parents[name])}
    return [name for name in model.variables if name in needed and (name in sample.values or name in wanted)]


def families_of(sample: Sample, kept: Collection[str], moved: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each variable to fit, causes first, what it is fitted on.

    That is its parents, and where hidden causes join it to earlier variables, those and their parents too (Tian and
    Pearl 2002). The extra arrows are not causal, so they may start only from variables that no setting can move.
    """
    model, graph = sample.model, _background_first(sample, kept, moved)
    movable = graph.descendants(graph.mask(name for name in (*moved, *model.knows) if name in kept))
    open_names = [
        n for n in graph.names if n in sample.values and not model.has_a_mechanism(n) and n not in model.knows
    ]
    for district in graph.districts():
        *earlier, last = names = graph.named(district)
        if earlier and (graph.mask(earlier) & movable or not set(names) <= set(open_names)):
            raise Confounded(
                f"Something that the table does not measure drives {sample.words(names)}, so a fit would mistake "
                f"that for an effect on {sample.words([last])}. Measure it, or ask effect() with an instrument."
            )
    families = {name: tuple(sorted(graph.named(graph.pillow(graph.indices[name])))) for name in open_names}
    for name, parents in families.items():
        if absent := [parent for parent in parents if parent not in sample.values]:
            kind = CannotEstimate if not model.knows.keys().isdisjoint(absent) else Confounded
            raise kind(
                f"The table does not show how {sample.words([name])} depends on {sample.words(absent)}, which it "
                "has no column for. Add the column, or give that table or formula in the model."
            )
    return families


def _background_first(sample: Sample, kept: Collection[str], moved: Iterable[str]) -> MixedGraph:
    whole = graph_of(sample.problem)
    graph = whole.projected(whole.mask(kept))
    movable = graph.descendants(graph.mask(name for name in (*moved, *sample.model.knows) if name in kept))

    def pairs(neighbours: tuple[int, ...]) -> list[tuple[str, str]]:
        return [(other, graph.names[at]) for at in members(graph.nodes) for other in graph.named(neighbours[at])]

    names = [*sorted(graph.named(graph.nodes & ~movable)), *sorted(graph.named(movable))]
    return graph_from(names, pairs(graph.parents), pairs(graph.siblings))

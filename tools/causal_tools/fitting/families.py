"""Which variables are to be fitted, and on which others, so that setting a variable in the fitted model is right."""

from collections.abc import Collection, Sequence

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.sample import Sample
from causal_tools.graphs.mixed import MixedGraph, graph_from


class Confounded(CannotEstimate):
    """Something that the table lacks makes a fitted table or equation differ from the true one."""


def kept_of(sample: Sample, needed: Collection[str], named: Collection[str]) -> list[str]:
    """Without the unmeasured variables that nothing names. The others stand for all that those do."""
    model = sample.model
    given = [name for name in needed if model.has_a_mechanism(name) or name in model.knows]
    wanted = {*named, *given, *(parent for name in given for parent in model.parents[name])}
    return [name for name in model.variables if name in needed and (name in sample.values or name in wanted)]


def families_of(sample: Sample, kept: Collection[str], moved: Collection[str]) -> dict[str, tuple[str, ...]]:
    """For each variable to fit, causes first, what it is fitted on.

    That is its parents, and where hidden causes join it to earlier variables, those and their parents too (Tian and
    Pearl 2002). The extra arrows are not causal, so they may start only from variables that no setting can move.
    """
    model, graph = sample.model, _graph_over(sample, kept)
    movable = graph.named(graph.descendants(graph.mask({*moved, *model.knows} & set(kept))))
    graph = _in_order(graph, sorted(kept, key=lambda name: (name in movable, name)))
    open_names = [n for n in graph.names if n in sample.values and not (model.has_a_mechanism(n) or n in model.knows)]
    for district in graph.districts():
        *earlier, last = names = graph.named(district)
        if earlier and not (set(earlier) <= set(open_names) - set(movable) and last in (*open_names, *model.knows)):
            raise Confounded(
                f"Something that the table does not measure drives {sample.words(names)}, so a fit would mistake "
                "it for an effect. Measure it, or ask effect(), which can use an instrument or a mediator."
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


def _graph_over(sample: Sample, kept: Collection[str]) -> MixedGraph:
    model = sample.model
    arrows = [(parent, name) for name in model.variables for parent in model.knows.get(name, model.parents[name])]
    whole = graph_from(model.variables, arrows, [(link.source, link.target) for link in model.hidden_causes])
    return whole.projected(whole.mask(kept))


def _in_order(graph: MixedGraph, names: Sequence[str]) -> MixedGraph:
    def pairs(neighbours: Sequence[int]) -> list[tuple[str, str]]:
        return [(other, name) for name in names for other in graph.named(neighbours[graph.indices[name]])]

    return graph_from(names, pairs(graph.parents), pairs(graph.siblings))

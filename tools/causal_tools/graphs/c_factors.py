"""Whether an effect can be computed from observation alone, and by what formula.

Tian and Pearl (2002). Complete, by Huang and Valtorta (2006) and Shpitser and Pearl (2006): where it fails, two models
with this graph agree on all that is measured and differ on the effect. Formulas need every case to have some chance.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from causal_tools.graphs.estimand import Estimand, Sum, Term, marginal, product, quotient
from causal_tools.graphs.mixed import MixedGraph, members, singles
from causal_tools.graphs.separation import is_separated


@dataclass(frozen=True)
class Hedge:
    """Why identification fails: hidden causes join all of `outer`, and all of it leads to `inner` by its own arrows."""

    inner: int
    outer: int


def _narrowings(graph: MixedGraph, district: int) -> list[tuple[int, int]]:
    """Close in on the district: in turn its ancestors in what is left, and the part of those that is joined to it."""
    steps: list[tuple[int, int]] = []
    left = graph.nodes
    while True:
        ancestors = graph.ancestors(district, left)
        if steps and ancestors == left:
            return steps
        left = graph.district(district, ancestors)
        steps.append((ancestors, left))


def hedge_over(graph: MixedGraph, district: int) -> Hedge | None:
    outer = _narrowings(graph, district)[-1][1]
    return None if outer == district else Hedge(district, outer)


def c_factor(graph: MixedGraph, district: int) -> Estimand | Hedge:
    """Q[C] = P(c | do(all else)), for a set that hidden causes join.

    The formula may mention nodes other than the set and its parents. Its value is the same whatever they are.
    """
    if district.bit_count() == 1 and not graph.siblings[node := district.bit_length() - 1]:
        return Term(district, graph.parents[node])
    (ancestors, left), *later = steps = _narrowings(graph, district)
    if steps[-1][1] != district:
        return Hedge(district, steps[-1][1])
    formula = product(Term(1 << node, graph.pillow(node, ancestors)) for node in members(left))
    for ancestors, joined in later:
        formula, left = _share(graph, marginal(formula, left & ~ancestors), ancestors, joined), joined
    return formula


def _share(graph: MixedGraph, formula: Estimand, whole: int, district: int) -> Estimand:
    """Q[district] from Q[whole], by Tian's lemma 4. Nodes come off in runs, since the ratios of a run telescope."""
    parts = []
    while district:
        run = district & ~graph.ancestors(whole & ~district, whole)
        rest = marginal(formula, run)
        parts.append(quotient(formula, rest))
        whole, district = whole & ~run, district & ~run
        others = whole & ~graph.ancestors(district, whole)
        formula, whole = marginal(rest, others) if district else rest, whole & ~others
    return product(reversed(parts))


def _reduced(graph: MixedGraph, outcomes: int, treatments: int, given: int) -> tuple[int, int]:
    """The treatments and conditions, once each condition that might as well be set is set (rule 2 of do-calculus)."""
    for node in singles(given):
        if is_separated(graph.without_arrows_out_of(node).induced(~treatments), outcomes, node, given & ~node):
            treatments, given = treatments | node, given & ~node
    return treatments, given


def hedges(graph: MixedGraph, outcomes: int, treatments: int, given: int = 0) -> Iterator[Hedge]:
    """Everything that stops `interventional`, without the work of writing a formula."""
    treatments, given = _reduced(graph, outcomes, treatments, given)
    suspects = graph.district(treatments, graph.ancestors(outcomes | given))
    districts = graph.districts(graph.ancestors(outcomes | given, graph.nodes & ~treatments) & suspects)
    return filter(None, (hedge_over(graph, district) for district in districts))


def find_hedge(graph: MixedGraph, outcomes: int, treatments: int, given: int = 0) -> Hedge | None:
    return next(hedges(graph, outcomes, treatments, given), None)


def interventional(
    graph: MixedGraph,
    outcomes: int,
    treatments: int,
    given: int = 0,
    elsewhere: Callable[[int, int], Estimand | None] = lambda district, treatments: None,
) -> Estimand | Hedge:
    """P(outcomes | do(treatments), given), with no other free variable. The three sets must not overlap.

    It is a sum of products of the c-factors of what still leads to the outcomes. `elsewhere` may supply some of them.
    """
    treatments, given = _reduced(graph, outcomes, treatments, given)
    relevant, parts = graph.ancestors(outcomes | given, graph.nodes & ~treatments), []
    for district in graph.districts(relevant):
        if isinstance(part := elsewhere(district, treatments) or c_factor(graph, district), Hedge):
            return part
        parts.append(part)
    formula = marginal(product(parts), relevant & ~(outcomes | given))
    if given:
        formula = quotient(formula, marginal(formula, outcomes))
    # A variable that is left over makes no difference to the value, so any average over it will do.
    idle = formula.free & ~(outcomes | treatments | given)
    return Sum(idle, product([Term(idle), formula])) if idle else formula

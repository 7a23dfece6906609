"""What a query and its model say of the arrows before the table is read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product

from causal_tools.data.opening import table_of
from causal_tools.discovery.patterns import Knowledge
from causal_tools.errors import Contradiction, ProblemError
from causal_tools.estimation.terms import in_the_table, name_of
from causal_tools.language.arrows import ArrowQuestion, Link, items, links_in
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed

OPTIONS = ("tiers", "sinks", "sources", "require", "forbid")
Arrow = tuple[str, str]


@dataclass(frozen=True)
class Constraints:
    tiers: tuple[tuple[str, ...], ...] = ()  # Earliest first. A column in no tier may come anywhere.
    sinks: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    required: tuple[Arrow, ...] = ()
    forbidden: tuple[Arrow, ...] = ()

    @property
    def names(self) -> set[str]:
        return {
            name for group in (*self.tiers, self.sinks, self.sources, *self.required, *self.forbidden) for name in group
        }

    @property
    def order(self) -> list[Arrow]:
        return [pair for early, late in combinations(self.tiers, 2) for pair in product(early, late)]

    def objection(self, source: str, target: str) -> str | None:
        if source == target:
            return "nothing causes itself"
        if source in self.sinks:
            return f"{source} is a sink, and causes nothing"
        if target in self.sources:
            return f"{target} is a source, and has no cause"
        if (source, target) in self.forbidden:
            return "it is forbidden too"
        tier = {name: at for at, names in enumerate(self.tiers) for name in names}
        return (
            f"{target} is in an earlier tier" if source in tier and tier.get(target, len(tier)) < tier[source] else None
        )

    def over(self, names: Sequence[str]) -> Knowledge:
        def masks(arrows: set[Arrow]) -> tuple[int, ...]:
            return tuple(
                sum(1 << at for at, source in enumerate(names) if (source, target) in arrows) for target in names
            )

        allowed = {arrow for arrow in product(names, names) if not self.objection(*arrow)}
        return Knowledge(masks(set(self.required)), masks(allowed), masks(set(self.order)))

    def __str__(self) -> str:
        parts = [f"the order is {', then '.join(map(listed, self.tiers))}"] * (len(self.tiers) > 1)
        parts += [f"nothing is caused by {listed(self.sinks, 'or')}"] * bool(self.sinks)
        parts += [f"nothing causes {listed(self.sources, 'or')}"] * bool(self.sources)
        for arrows, word in ((self.required, "required"), (self.forbidden, "forbidden")):
            parts += [f"{word}: {listed(f'{a} → {b}' for a, b in arrows)}"] * bool(arrows)
        return "; ".join(parts)


def column_name(problem: Problem, term: str) -> str:
    """One spelling for a column, whether the query or the model names it."""
    name = name_of(problem, term)
    return table_of(problem).find(name) or name


def constraints_of(problem: Problem, question: ArrowQuestion, *, with_the_model: bool = True) -> Constraints:
    def names(terms: Sequence[str] | None) -> tuple[str, ...]:
        return tuple(sorted({column_name(problem, term) for term in terms or ()}))

    def arrows(option: str) -> list[Arrow]:
        links = [link for term in question.listed(option) or () for link in links_in(term)]
        for link in filter(lambda link: link.is_hidden_cause, links):
            raise ProblemError(f"got {link} in {option}. List arrows, as in {option}=[a -> b, b -> a].")
        return [(column_name(problem, link.source), column_name(problem, link.target)) for link in links]

    constraints = Constraints(
        tiers=tuple(filter(None, (names(items(tier)) for tier in question.listed("tiers") or ()))),
        sinks=names(question.listed("sinks")),
        sources=names(question.listed("sources")),
        required=tuple(sorted({*arrows("require"), *_stated(problem) * with_the_model})),
        forbidden=tuple(sorted(set(arrows("forbid")))),
    )
    _require_agreement(constraints)
    return constraints


def _stated(problem: Problem) -> list[Arrow]:
    """A reader's guesses are not imposed on the table."""
    model, measured = structure(problem), in_the_table(problem)
    arrows = [(parent, name) for name in measured for parent in model.parents[name] if parent in measured]
    guesses = {link for link, claim in model.links.items() if claim.is_a_guess}
    find = table_of(problem).find
    ends = ((find(a), find(b)) for a, b in arrows if Link(a, b) not in guesses)
    return [(a, b) for a, b in ends if a and b and a != b]


def _require_agreement(constraints: Constraints) -> None:
    for name, count in Counter(name for tier in constraints.tiers for name in tier).items():
        if count > 1:
            raise Contradiction(f"{name} is in {count} tiers. Keep it in one.")
    for source, target in constraints.required:
        if objection := constraints.objection(source, target):
            raise Contradiction(f"the arrow {source} -> {target} is required, but {objection}. Drop one of the two.")
    sorter = TopologicalSorter[str]()
    for early, late in (*constraints.required, *constraints.order):
        sorter.add(late, early)
    try:
        sorter.prepare()
    except CycleError as error:
        what = "required arrows" + " and the tiers" * bool(constraints.tiers)
        raise Contradiction(f"the {what} run in a loop: {' → '.join(error.args[1])}. Drop one step of it.") from None

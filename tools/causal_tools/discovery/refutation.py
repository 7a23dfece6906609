"""Test the independences that a graph implies, and find the arrows that would account for those that fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from causal_tools import progress
from causal_tools.data.opening import table_of
from causal_tools.data.rows import rows_of
from causal_tools.discovery.dependence import Dependence, dependence
from causal_tools.discovery.sample import at_most
from causal_tools.estimation.arrows import with_links
from causal_tools.graphs.implications import Independence, implications
from causal_tools.graphs.mixed import MixedGraph
from causal_tools.graphs.separation import is_separated
from causal_tools.language.arrows import ArrowQuestion, Link
from causal_tools.problem import Problem

LEVEL = 0.01  # For all the tests together.
NEGLIGIBLE = 0.05  # A partial correlation.
MOST_ROWS = 10_000
MOST_TESTS = 60
_MOST_WEIGHED = 1_000
_MOST_COMPARED = 6


@dataclass(frozen=True)
class Trial:
    claim: Independence
    result: Dependence | None  # None if the rows could not test it.
    bears: bool  # Whether a link between the two could spoil the estimate.
    level: float = LEVEL

    @property
    def is_clear(self) -> bool:
        return self.result is not None and self.result.p_value <= self.level

    @property
    def has_failed(self) -> bool:
        return self.result is not None and self.is_clear and self.result.size >= NEGLIGIBLE


@dataclass(frozen=True)
class Trials:
    tried: tuple[Trial, ...] = ()
    is_partial: bool = False  # Whether the graph implies more than were tried.
    notes: tuple[str, ...] = ()


def arrows_between(graph: MixedGraph, one: str, other: str) -> list[Link]:
    """Those that make no loop."""
    ways = (one, other), (other, one)
    return [Link(a, b) for a, b in ways if not graph.ancestors(graph.mask([a])) & graph.mask([b])]


def trials_of(
    problem: Problem, question: ArrowQuestion, graph: MixedGraph, is_sound: Callable[[MixedGraph], bool], seed: int
) -> Trials:
    """On all the rows, as to pick rows by a condition can itself link two columns."""
    find = table_of(problem).find
    # What a formula computes is independent of the rest by its own making.
    claims = (claim for claim in implications(graph, graph.nodes) if find(claim.one) and find(claim.other))

    def weighed(claim: Independence) -> tuple[bool, Independence]:
        links = [*arrows_between(graph, claim.one, claim.other), Link(claim.one, claim.other, is_hidden_cause=True)]
        return not all(is_sound(with_links(graph, [link])) for link in links), claim

    ranked = sorted(
        map(weighed, islice(claims, _MOST_WEIGHED)),
        key=lambda pair: (not pair[0], len(pair[1].given), sorted((pair[1].one, pair[1].other))),
    )
    chosen = ranked[:MOST_TESTS]
    if not chosen:
        return Trials()
    progress.report("Testing the arrows")
    names = sorted({name for _, claim in chosen for name in (claim.one, claim.other, *claim.given)})
    whole = rows_of(problem, names, count=question.option("count"), unit=question.option("unit"))
    rows = at_most(whole, MOST_ROWS, seed)
    results = [
        dependence(rows[c.one], rows[c.other], [rows[name] for name in sorted(c.given)], rows.units) for _, c in chosen
    ]
    ran = sum(result is not None for result in results)
    # Half of the level goes to the tests that bear on the effect, so that many others cannot blunt them.
    counts = {
        kind: sum(bears == kind and r is not None for (bears, _), r in zip(chosen, results, strict=True))
        for kind in (True, False)
    }
    levels = {kind: LEVEL / max(count * (1 + (count < ran)), 1) for kind, count in counts.items()}
    tried = (Trial(claim, result, bears, levels[bears]) for (bears, claim), result in zip(chosen, results, strict=True))
    notes = [f"They used {rows.size:,} rows, drawn at random."] * (rows.size < whole.size)
    notes += [f"They allow for rows with the same {rows.units.name} being alike."] if rows.units else []
    notes += ["Each left out the rows with an empty cell, which can itself make links."] * any(
        np.isnan(rows[name].values).any() for name in names
    )
    return Trials(tuple(tried), len(ranked) > MOST_TESTS, tuple(notes))


def missing_links(graph: MixedGraph, trials: Sequence[Trial]) -> Iterator[tuple[Trial, list[Link]]]:
    """A few failed tests, each with the arrows that would mend it, the likeliest first.

    One missing arrow can fail many tests, so each is the one that accounts for most of those that remain.
    Those that bear on the effect come first.
    """
    failed = [trial for trial in trials if trial.has_failed]
    passed = [trial for trial in trials if trial.result and not trial.is_clear]

    def opened(mended: MixedGraph, among: Sequence[Trial]) -> list[Trial]:
        masks = (
            (t, mended.mask([t.claim.one]), mended.mask([t.claim.other]), mended.mask(t.claim.given)) for t in among
        )
        return [trial for trial, *sets in masks if not is_separated(mended, *sets)]

    def merit(link: Link) -> tuple[int, int]:
        mended = with_links(graph, [link])
        return len(opened(mended, failed)), -len(opened(mended, passed))

    failed.sort(key=lambda trial: -trial.result.size if trial.result else 0)
    while failed:
        pressing = [trial for trial in failed if trial.bears] or failed
        options = {t: arrows_between(graph, t.claim.one, t.claim.other) for t in pressing[:_MOST_COMPARED]}
        merits = {link: merit(link) for links in options.values() for link in links}
        best = max(options, key=lambda trial: max(merits[link][0] for link in options[trial]))
        links = sorted(options[best], key=merits.__getitem__, reverse=True)
        yield best, links
        graph = with_links(graph, links[:1])
        mended = opened(graph, failed)
        failed = [trial for trial in failed if trial not in mended]

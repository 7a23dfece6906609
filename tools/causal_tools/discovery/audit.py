"""Run every test of a model's arrows that the table allows, and put the results into words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from causal_tools.discovery.refutation import Trial, Trials, missing_links, trials_of
from causal_tools.discovery.rivals import Estimate
from causal_tools.discovery.sites import across_sites
from causal_tools.errors import Contradiction, ProblemError
from causal_tools.estimation.arrows import with_links
from causal_tools.estimation.reporting import checks_table
from causal_tools.estimation.results import Check
from causal_tools.estimation.terms import words_for
from causal_tools.graphs.mixed import MixedGraph
from causal_tools.language.arrows import ArrowQuestion, Link
from causal_tools.network.description import difference
from causal_tools.problem import Problem
from causal_tools.spec.findings import Branch, Column, Figure, Fork, Table
from causal_tools.wording import capitalised, listed, number

INDEPENDENCES = "Implied independences"
_FAIR_POWER = 0.2  # The partial correlation that a test must be able to find.
_MOST_MENDED = 12
_MOST_ESTIMATED = 3
_MOST_NAMED = 3
# For each set of arrows that would mend the graph: the one in question, and the estimate that it leads to.
_Readings = dict[tuple[Link, ...], tuple[Link, float | None]]


@dataclass(frozen=True)
class Audit:
    checks: tuple[Check, ...] = ()
    tables: tuple[Table, ...] = ()
    has_power: bool = False  # Whether a test that bears on the question had a fair chance to fail.
    missing: tuple[Link, ...] = ()
    fork: Fork | None = None  # The estimate waits for this answer.
    objection: str | None = None  # Or else it cannot stand, and this is what to do.

    @property
    def faults(self) -> list[str]:
        return [check.words for check in self.checks if check.passed is False]

    @property
    def has_run(self) -> bool:
        return any(check.passed is not None for check in self.checks)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(figure for check in self.checks for figure in check.figures)

    @property
    def all_tables(self) -> tuple[Table, ...]:
        return (
            *(table.model_copy(update={"title": "Tests of the model"}) for table in checks_table(self.checks)),
            *self.tables,
        )

    def basis(self, confounded: str) -> str:
        """`confounded` names the pair that a hidden cause might drive."""
        if self.has_power and not self.faults:
            opening = "Validated, as far as this table can: no test found a fault."
        elif self.faults:
            opening = "Assumed, and the table disagrees with part of it."
        else:
            opening = "Assumed: " + (
                "no test that bears on this had the power to find a fault."
                if self.has_run
                else "nothing in it could be tested."
            )
        ran = " ".join(f"{check.name}: {check.words}" for check in self.checks)
        return (
            f"{opening} {ran} These tests cannot rule out an unmeasured common cause of {confounded}, or other "
            "arrows that imply the same independences."
        )


def audit_of_graph(
    problem: Problem, question: ArrowQuestion, graph: MixedGraph, estimate: Estimate | None, seed: int
) -> Audit:
    try:
        trials = trials_of(problem, question, graph, estimate.is_sound if estimate else lambda _: False, seed)
    except ProblemError as error:
        if estimate is None:
            raise
        # A column that the estimate did not need must not cost the answer.
        return Audit((Check(INDEPENDENCES, None, capitalised(str(error))),))
    if not (ran := [trial for trial in trials.tried if trial.result]):
        why = (
            "The rows are too few, or too alike, to test them."
            if trials.tried
            else "The arrows imply none among the measured columns."
        )
        return Audit((Check(INDEPENDENCES, None, why),))
    tables = (_table(problem, trials, has_an_effect=estimate is not None),)
    if any(trial.has_failed for trial in ran):
        return replace(_refuted(problem, graph, ran, estimate), tables=tables)
    reach = min((t.result.detectable(t.level) for t in ran if t.result and t.bears), default=None)
    words = [f"{len(ran)} tested{', of more that the arrows imply' * trials.is_partial}, and none failed."]
    if estimate:
        words.append(f"{sum(trial.bears for trial in ran) or 'None'} of them could have undermined this effect.")
    words += [f"The keenest would find a partial correlation of about {number(reach, 2)}."] if reach else []
    words += ["A link was seen that is too slight to count."] * any(trial.is_clear for trial in ran)
    return Audit(
        (Check(INDEPENDENCES, True, " ".join([*words, *trials.notes])),),
        tables,
        has_power=reach is not None and reach <= _FAIR_POWER,
    )


def audit_of_effect(estimate: Estimate) -> Audit:
    problem, arrows = estimate.problem, estimate.arrows
    audit = audit_of_graph(problem, estimate.question, arrows.graph, estimate, estimate.seed) if arrows else Audit()
    agreement, sites = None if audit.fork else estimate.agreement(), across_sites(estimate)
    is_split = agreement is not None and agreement.passed is False
    return replace(
        audit,
        checks=(*audit.checks, *filter(None, [agreement]), *sites.checks),
        tables=(*audit.tables, *sites.tables),
        has_power=audit.has_power or sites.has_power,
        objection="An arrow is missing or wrong. Mend the arrows, and ask again." if is_split else sites.objection,
    )


def _arrow(problem: Problem, link: Link) -> str:
    return f"{words_for(problem, link.source)} → {words_for(problem, link.target)}"


def _refuted(problem: Problem, graph: MixedGraph, ran: Sequence[Trial], estimate: Estimate | None) -> Audit:
    found = list(islice(missing_links(graph, ran), _MOST_MENDED))
    likeliest = tuple(links[0] for _, links in found)
    if estimate and not any(trial.bears for trial, _ in found) and estimate.is_sound(with_links(graph, likeliest)):
        pairs = [f"{words_for(problem, link.source)} with {words_for(problem, link.target)}" for link in likeliest]
        words = f"The table shows links that the arrows leave out ({_some(pairs)}). They do not affect this estimate."
        return Audit((Check(INDEPENDENCES, False, words),), missing=likeliest)
    mends = [links for _, links in found]
    gaps = _some([" or ".join(_arrow(problem, link) for link in links) for links in mends])
    words = f"The table contradicts the arrows. Missing: {gaps}. A hidden common cause would look the same."
    if estimate is None:
        return Audit((Check(INDEPENDENCES, False, words),), missing=likeliest)
    readings = _readings(graph, mends, estimate)
    values = [value for _, value in readings.values() if value is not None]
    furthest = max(values, key=lambda value: abs(value - estimate.value), default=estimate.value)
    moves = f"from {difference(estimate.value, estimate.unit)} to {difference(furthest, estimate.unit)}"
    is_undone = any(estimate.is_far_from(value) for _, value in readings.values())
    if estimate.is_far_from(furthest):
        words += f" Allowing for that can move the effect {moves}."
    elif is_undone:
        words += " With that, this way of finding the effect may not be valid."
    else:
        words += " An arrow would " + (
            "not change the effect" if furthest == estimate.value else f"move the effect only {moves}"
        )
        hidden = [replace(link, is_hidden_cause=True) for link in likeliest]
        words += "." if estimate.is_sound(with_links(graph, hidden)) else ", but a hidden cause could bias it."
    figures = (
        Figure(label="with or without the missing arrows", value=value, unit=estimate.unit)
        for value in dict.fromkeys([estimate.value, *values])
    )
    check = Check(INDEPENDENCES, False, words, tuple(figures))
    return Audit((check,), missing=likeliest, fork=_fork(problem, estimate, readings) if is_undone else None)


def _some(texts: Sequence[str]) -> str:
    return "; ".join([*texts[:_MOST_NAMED], *["and more"] * (len(texts) > _MOST_NAMED)])


def _readings(graph: MixedGraph, mends: Sequence[Sequence[Link]], estimate: Estimate) -> _Readings:
    """Each doubtful arrow either way, with all the others at their likeliest, as their biases may add up."""
    harmful = [links for links in mends if not all(estimate.is_sound(with_links(graph, [link])) for link in links)]
    readings: _Readings = {}
    for links in harmful[:_MOST_ESTIMATED] or mends[:1]:
        for link in links:
            added = tuple(link if others is links else others[0] for others in mends)
            with suppress(Contradiction):  # Turned this way, it closes a loop with the others.
                readings.setdefault(added, (link, estimate.under(with_links(graph, added))))
    return readings


def _fork(problem: Problem, estimate: Estimate, readings: _Readings) -> Fork:
    branches = tuple(
        Branch(
            label=f"Add {_arrow(problem, link)}" + ", and the other missing arrows" * (len(added) > 1),
            adds=tuple(map(str, added)),
        )
        for added, (link, _) in readings.items()
    )
    link = next(link for link, value in readings.values() if estimate.is_far_from(value))
    about = listed(words_for(problem, end) for end in (link.source, link.target))
    return Fork(
        about=about, question=f"How are {about} linked? If something unmeasured drives both, say so.", branches=branches
    )


def _table(problem: Problem, trials: Trials, *, has_an_effect: bool) -> Table:
    def row(trial: Trial) -> tuple[str | float | None, ...]:
        claim, result = trial.claim, trial.result
        pair, given = (
            listed(words_for(problem, name) for name in names) for names in ((claim.one, claim.other), claim.given)
        )
        outcome = (
            "Not checked"
            if result is None
            else "Fault found"
            if trial.has_failed
            else "Too slight to count"
            if trial.is_clear
            else "No fault found"
        )
        numbers = (result.size, result.p_value, result.detectable(trial.level)) if result else (None, None, None)
        return (pair, given or "nothing", outcome, *numbers, *["yes" if trial.bears else "no"] * has_an_effect)

    labels = [
        "Said to be unlinked",
        "Holding fixed",
        "Result",
        "Partial correlation",
        "p",
        "Could detect",
        *["Bears on the effect"] * has_an_effect,
    ]
    ordered = sorted(trials.tried, key=lambda trial: not trial.has_failed)
    marked = tuple(at for at, trial in enumerate(ordered) if trial.has_failed)
    return Table(
        title="Independences that the arrows imply",
        columns=tuple(Column(label=label) for label in labels),
        rows=tuple(map(row, ordered)),
        marked=marked,
    )

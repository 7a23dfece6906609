"""Answer a question again under each rival to a guessed arrow, and keep the guesses that the answer rests on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import isclose, prod

from causal_tools.errors import Contradiction, ProblemError
from causal_tools.language.arrows import Link
from causal_tools.problem import Problem
from causal_tools.registry import Query, kind_of
from causal_tools.spec.findings import NOT_CHECKED, Branch, Column, Figure, Finding, Fork, Table
from causal_tools.stress.frames import shown, span
from causal_tools.tool import Frame
from causal_tools.wording import listed, quoted

_MOST_READINGS = 81
_MOST_FORKS = 20

Reading = tuple[int, ...]  # The branch taken at each fork.


def across_readings(problem: Problem, query: Query, finding: Finding, answer: Callable[[Problem], Finding]) -> Finding:
    kind = kind_of(problem)
    if not any(claim.is_a_guess for claim in (*problem.model.arrows, *problem.model.assumptions)):
        return finding
    foci = [part.tool.focus(problem, part.question) for part in (query, query.rival) if part and part.tool.focus]
    if foci and not any(map(all, foci)):
        return _with_guesses_untried(problem, finding)
    foci = list(dict.fromkeys(filter(all, foci)))
    forks = list({fork.question: fork for focus in foci[::-1] for fork in kind.forks(problem, *focus)}.values())
    if not forks:
        return finding
    frame = query.tool.frame(problem, query.question)
    facts = finding.facts and frame.facts  # With no figure of any one reading.
    # An arrow allows an effect, and does not claim one. Asking how large it is takes the arrow for granted.
    is_about_size = (
        finding.value is not None or finding.bounds or finding.needs or finding.formula or not finding.is_knowable
    )

    def keeps_the_link(rival: Problem) -> bool:
        return not is_about_size or all(kind.leads_to(rival, *one) or not kind.leads_to(problem, *one) for one in foci)

    def with_the_link(branch: Branch) -> Branch:
        """If a guessed mediator is none, the effect that is asked about must go straight to the outcome."""
        if len(branch.removes) < 2 or keeps_the_link(kind.settle(problem, branch)):
            return branch
        pairs = [(x, y) for xs, ys in foci for x in sorted(xs) for y in sorted(ys)]
        needed = [Link(x, y) for x, y in pairs if kind.leads_to(problem, frozenset([x]), frozenset([y]))]
        return branch.model_copy(update={"adds": (*branch.adds, *map(str, needed))})

    forks = [fork.model_copy(update={"branches": tuple(map(with_the_link, fork.branches))}) for fork in forks]
    forks = [fork for fork in forks if any(keeps_the_link(kind.settle(problem, b)) for b in fork.branches[1:])]
    answers: dict[Reading, Finding] = {(0,) * len(forks): finding}
    for reading in _readings(forks):
        try:
            rival = reduce(
                kind.settle, [fork.branches[at] for fork, at in zip(forks, reading, strict=True) if at], problem
            )
            if keeps_the_link(rival):
                answers[reading] = answer(rival)
        except Contradiction:  # A loop, or numbers that rule this reading out.
            continue
        except ProblemError:  # The question makes no sense on it, as when an instrument is none.
            answers[reading] = Finding(is_knowable=False)
    live = [_shown(fork, at, answers, frame) for at, fork in enumerate(forks) if _matters(at, answers)]
    if not live:
        tried = listed(fork.about for at, fork in enumerate(forks) if any(reading[at] for reading in answers))
        note = f"Some arrows are guesses, but the other readings of {tried} give the same answer."
        return finding.model_copy(update={"notes": (*finding.notes, *[note] * bool(tried))})
    is_settled = _numbers(finding) and (finding.verdict is not None or finding.choice is not None)
    if is_settled and all(
        (one.verdict, one.choice) == (finding.verdict, finding.choice) and _numbers(one) for one in answers.values()
    ):
        return _whatever_the_reading(finding.model_copy(update={"facts": facts}), live, answers, frame)
    headline = f"It depends on how {_fitting_in(live)}, which the numbers cannot show."
    return Finding(
        unit=finding.unit,
        forks=tuple(fork for fork, _ in live),
        headline=(headline,) * bool(finding.headline),
        tables=tuple(table for _, table in live),
        figures=_figures(answers),
        facts=facts,
    )


def _with_guesses_untried(problem: Problem, finding: Finding) -> Finding:
    """A question about the whole graph has no cause and outcome to build rivals on."""
    if _numbers(finding) or finding.needs or not any(claim.is_a_guess for claim in problem.model.arrows):
        return finding
    caveat = "This holds only if the arrows that I guessed are right."
    note = f"{NOT_CHECKED}: other readings of the guessed arrows."
    return finding.model_copy(
        update={"headline": finding.headline and (*finding.headline, caveat), "notes": (*finding.notes, note)}
    )


def _fitting_in(live: Sequence[tuple[Fork, Table]]) -> str:
    subject = listed(fork.about for fork, _ in live)
    return f"{subject} {'fit' if ' and ' in subject else 'fits'} in"


def _readings(forks: Sequence[Fork]) -> list[Reading]:
    """Every combination if there are few, and otherwise one change at a time."""
    sizes = [len(fork.branches) for fork in forks]
    if len(forks) > _MOST_FORKS:
        raise ProblemError(f"the model has over {_MOST_FORKS} guessed links. Ask the user how the causes run.")
    if prod(sizes) <= _MOST_READINGS:
        return list(product(*map(range, sizes)))[1:]
    return [
        tuple(branch * (at == other) for other in range(len(sizes)))
        for at, size in enumerate(sizes)
        for branch in range(1, size)
    ]


def _numbers(finding: Finding) -> tuple[float, ...]:
    return (finding.value,) if finding.value is not None else finding.bounds or ()


def _is_same(one: Finding, other: Finding) -> bool:
    mine, theirs = _numbers(one), _numbers(other)
    slack = 1e-9 + 2 * ((one.guarantee.error or 0) + (other.guarantee.error or 0))
    is_close = len(mine) == len(theirs) and all(
        isclose(a, b, rel_tol=1e-7, abs_tol=slack) for a, b in zip(mine, theirs, strict=True)
    )
    parts = [
        (f.verdict, f.choice, f.is_knowable, {need.input for need in f.needs}, None if mine else _recipe(f))
        for f in (one, other)
    ]
    return is_close and parts[0] == parts[1]


def _recipe(finding: Finding) -> tuple[str, ...] | str | None:
    return finding.formula if finding.adjust is None else finding.adjust


def _matters(at: int, answers: dict[Reading, Finding]) -> bool:
    return any(
        not _is_same(answer, answers[base])
        for reading, answer in answers.items()
        if reading[at] and (base := (*reading[:at], 0, *reading[at + 1 :])) in answers
    )


def _in_words(ends: Sequence[float], finding: Finding, frame: Frame) -> str:
    frame = replace(frame, unit=finding.unit)
    return span(frame, *ends) if ends[1:] else "".join(shown(frame, end) for end in ends)


def _summary(finding: Finding, frame: Frame) -> str:
    if finding.needs:
        return "it needs other numbers"
    number = _in_words(_numbers(finding), finding, frame)
    said = (
        [quoted(finding.choice)]
        if finding.choice
        else []
        if finding.verdict is None
        else ["yes" if finding.verdict else "no"]
    )
    if number:
        said.append(number)
    elif finding.adjust is not None:
        said.append(f"adjust for {listed(finding.adjust) or 'nothing'}")
    elif finding.formula:
        said.append(f"by {finding.formula}")
    return ", ".join(said) if finding.is_knowable and said else "it cannot be known"


def _shown(fork: Fork, at: int, answers: dict[Reading, Finding], frame: Frame) -> tuple[Fork, Table]:
    """Each possible branch with its answer, while the other guesses stand."""
    rows = []
    for position, branch in enumerate(fork.branches):
        if taking := [reading for reading in answers if reading[at] == position]:
            rows.append((branch, _summary(answers[min(taking, key=sum)], frame)))
    table = Table(
        title=fork.question,
        columns=(Column(label="If"), Column(label="The answer is")),
        rows=tuple((branch.label, summary) for branch, summary in rows),
    )
    return fork.model_copy(update={"branches": tuple(branch for branch, _ in rows)}), table


def _figures(answers: dict[Reading, Finding]) -> tuple[Figure, ...]:
    figures = (
        Figure(label="under one reading", value=end, unit=f.unit) for f in answers.values() for end in _numbers(f)
    )
    return tuple(dict.fromkeys(figures))


def _whatever_the_reading(
    finding: Finding, live: Sequence[tuple[Fork, Table]], answers: dict[Reading, Finding], frame: Frame
) -> Finding:
    """The choice or verdict stands. Its number rests on a guess, so the span across the readings is given."""
    ends = [end for answer in answers.values() for end in _numbers(answer)]
    reach = _in_words((min(ends), max(ends)), finding, frame)
    settled = f"Choose {quoted(finding.choice)}" if finding.choice else "Yes" if finding.verdict else "No"
    headline = (
        f"{settled}, however {_fitting_in(live)}.",
        f"The figure behind that depends on it, and runs from {reach}. This assumes that no other cause is hidden.",
    )
    return Finding(
        choice=finding.choice,
        verdict=finding.verdict,
        unit=finding.unit,
        bounds=(min(ends), max(ends)),
        guarantee=finding.guarantee,
        headline=headline * bool(finding.headline),
        tables=tuple(table for _, table in live),
        figures=_figures(answers),
        facts=finding.facts
        and finding.facts.model_copy(update={"comparison": headline[0], "uncertainty": headline[1]}),
    )

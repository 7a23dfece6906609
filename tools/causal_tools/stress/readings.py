"""Answer a question again under each rival to a guessed arrow, and keep the guesses that the answer rests on."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from math import isclose, prod

from causal_tools.errors import Contradiction, ProblemError
from causal_tools.problem import Problem
from causal_tools.registry import Query, kind_of
from causal_tools.spec.findings import Column, Figure, Finding, Fork, Table
from causal_tools.wording import amount, listed, quoted

_MOST_READINGS = 81
_MOST_FORKS = 20

Reading = tuple[int, ...]  # The branch taken at each fork.


def across_readings(problem: Problem, query: Query, finding: Finding, answer: Callable[[Problem], Finding]) -> Finding:
    kind = kind_of(problem)
    if not any(claim.is_a_guess for claim in (*problem.model.arrows, *problem.model.assumptions)):
        return finding
    focus = query.tool.focus(problem, query.question) if query.tool.focus else (frozenset[str](), frozenset[str]())
    forks = kind.forks(problem, *focus)
    if not forks:
        return finding
    facts = finding.facts and query.tool.frame(problem, query.question).facts  # With no figure of any one reading.
    # An arrow allows an effect, and does not claim one. Asking how large it is takes the arrow for granted.
    is_about_size = (
        finding.value is not None or finding.bounds or finding.needs or finding.formula or not finding.is_knowable
    )

    def keeps_the_link(rival: Problem) -> bool:
        return not is_about_size or kind.leads_to(rival, *focus) or not kind.leads_to(problem, *focus)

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
    live = [_shown(fork, at, answers) for at, fork in enumerate(forks) if _matters(at, answers)]
    if not live:
        tried = listed(fork.about for at, fork in enumerate(forks) if any(reading[at] for reading in answers))
        note = f"Some arrows are guesses, but the other readings of {tried} give the same answer."
        return finding.model_copy(update={"notes": (*finding.notes, *[note] * bool(tried))})
    is_settled = _numbers(finding) and (finding.verdict is not None or finding.choice is not None)
    if is_settled and all(
        (one.verdict, one.choice) == (finding.verdict, finding.choice) and _numbers(one) for one in answers.values()
    ):
        return _whatever_the_reading(finding.model_copy(update={"facts": facts}), live, answers)
    headline = f"It depends on how {listed(fork.about for fork, _ in live)} fits in, which the numbers cannot show."
    return Finding(
        unit=finding.unit,
        forks=tuple(fork for fork, _ in live),
        headline=(headline,) * bool(finding.headline),
        tables=tuple(table for _, table in live),
        figures=_figures(answers),
        facts=facts,
    )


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
        (f.verdict, f.choice, f.is_knowable, {need.input for need in f.needs}, None if mine else f.adjust)
        for f in (one, other)
    ]
    return is_close and parts[0] == parts[1]


def _matters(at: int, answers: dict[Reading, Finding]) -> bool:
    return any(
        not _is_same(answer, answers[base])
        for reading, answer in answers.items()
        if reading[at] and (base := (*reading[:at], 0, *reading[at + 1 :])) in answers
    )


def _summary(finding: Finding) -> str:
    if finding.needs:
        return "it needs other numbers"
    number = " to ".join(amount(end, finding.unit) for end in _numbers(finding))
    said = (
        [quoted(finding.choice)]
        if finding.choice
        else []
        if finding.verdict is None
        else ["yes" if finding.verdict else "no"]
    )
    said += (
        [number] if number else [] if finding.adjust is None else [f"adjust for {listed(finding.adjust) or 'nothing'}"]
    )
    return ", ".join(said) if finding.is_knowable and said else "it cannot be known"


def _shown(fork: Fork, at: int, answers: dict[Reading, Finding]) -> tuple[Fork, Table]:
    """Each possible branch with its answer, while the other guesses stand."""
    rows = []
    for position, branch in enumerate(fork.branches):
        if taking := [reading for reading in answers if reading[at] == position]:
            rows.append((branch, _summary(answers[min(taking, key=sum)])))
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
    finding: Finding, live: Sequence[tuple[Fork, Table]], answers: dict[Reading, Finding]
) -> Finding:
    """The choice or verdict stands. Its number rests on a guess, so the span across the readings is given."""
    ends = [end for answer in answers.values() for end in _numbers(answer)]
    span = " to ".join(amount(end, finding.unit) for end in (min(ends), max(ends)))
    settled = f"Choose {quoted(finding.choice)}" if finding.choice else "Yes" if finding.verdict else "No"
    headline = (
        f"{settled}, however {listed(fork.about for fork, _ in live)} fits in.",
        f"The figure behind that depends on it, and runs from {span}. This assumes that no other cause is hidden.",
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

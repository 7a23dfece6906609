"""Assemble advice. This is the only place that sets a status."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from itertools import groupby

import causal_tools
from causal_advisor.advice.answers import MAX_QUESTIONS, answer_of, questions_for, status_of
from causal_advisor.advice.disclosures import disclosure_of, trust_line, without_a_result
from causal_advisor.advice.model import CHECK, Advice, Answer, Provenance, Question
from causal_advisor.advice.understanding import understanding_of
from causal_tools import Contradiction, Finding, Problem
from causal_tools.from_data import working_for
from causal_tools.language.distributions import Draws
from causal_tools.progress import listening
from causal_tools.registry import Query, kind_of, parse_query, queries_of
from causal_tools.spec.findings import NOT_CHECKED, Figure, Flip, Tornado
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.stress.sensitivity import NO_FLIP_POINTS, Budget, Stress, stress_test
from causal_tools.wording import amount, capitalised, threshold

Progress = Callable[[str], None]

_MOST_FLIP_LINES = 20
_BAR = 20
_DECLINED = {
    "not_a_decision": "That is not a decision or a question of chance or cause, so I have nothing to compute.",
    "dictates_the_answer": "I report only what a model of your numbers shows. I cannot state a conclusion to order.",
    "no_tool": "I have no tool for that kind of question, and I will not guess.",
}
_WHAT_IT_DOES = (
    "I can weigh options with uncertain outcomes, value information, update a chance on evidence, "
    "and work out what causes what, from stated figures or a table."
)


@cache
def _versions() -> dict[str, str]:
    return {"python": sys.version.split()[0]} | {name: version(name) for name in ("causal-advisor", "numpy")}


def _stamped(provenance: Provenance, **more: int) -> Provenance:
    return provenance.model_copy(update={"versions": _versions(), **more})


def _reader_notes(provenance: Provenance) -> tuple[str, ...]:
    note = "Retrieval is off, as its embedding model could not be loaded. The LLM saw only the standard examples."
    return (note,) * provenance.retrieval_is_off


def advise(
    problem: Problem,
    provenance: Provenance,
    progress: Progress,
    left_out: tuple[str, ...] = (),
    steps: int | None = None,
) -> Advice:
    """Solve each question, and stress the first. `steps` repeats an earlier run's stress tests exactly."""
    problem = causal_tools.check(problem)
    queries, seed, budget = queries_of(problem), provenance.seed, Budget(steps=steps)
    progress("Solving")
    with listening(lambda stage, share: progress(_with_a_bar(stage, share))):
        findings = [causal_tools.solve(problem, query, explain=True, seed=seed) for query in queries]
    main, status, stress = findings[0], status_of(problem, findings), None
    if main.value is not None and (stressed := _to_stress(problem, queries[0], seed)):
        progress("Looking for what would change the answer")
        stress = stress_test(stressed, queries[0], main, budget, Draws(seed))
    if problem.data and problem.data.digest:
        provenance = provenance.model_copy(update={"data_digests": (problem.data.digest,)})
    answer = answer_of(findings)
    if stress and stress.ranges and main.guarantee.method != "estimate":
        answer = answer.model_copy(update={"interval": stress.ranges.interval})
    is_asking = status == "needs_input"
    return Advice(
        status=status,
        # While asking, the rule stands with its question.
        headline=tuple(
            {line: None for f in findings for line in (f.headline[:1] if is_asking and f.needs else f.headline)}
        ),
        answer=Answer() if is_asking and (main.needs or main.forks) else answer,
        questions=questions_for(problem, findings),
        would_change=_would_change(main, stress),
        worth_learning=_worth_learning(stress),
        understood=understanding_of(problem, left_out),
        trust=trust_line(problem, main, provenance)
        + (f" {stress.ranges.headline[0]}" if stress and stress.ranges and main.choice else ""),
        notes=(*dict.fromkeys(note for finding in findings for note in finding.notes), *_reader_notes(provenance)),
        disclosure=disclosure_of(problem, main, stress, provenance),
        problem=problem,
        findings=(
            *findings,
            *_stress_findings(stress),
            *[Finding(query="model", charts=(kind_of(problem).draw(problem),))] * bool(problem.model.variables),
        ),
        provenance=_stamped(provenance, stress_steps=budget.taken),
    )


def _with_a_bar(stage: str, share: float | None) -> str:
    return stage if share is None else f"{stage} {'█' * round(share * _BAR):░<{_BAR}} {share:.0%}"


def _to_stress(problem: Problem, query: Query, seed: int) -> Problem | None:
    """An estimate has its own checks, and a table's counts are nobody's guesses."""
    working = working_for(problem, query, seed)
    if query.tool.reads_data or isinstance(working, Finding) or working.problem.missing:
        return None
    return working.to_stress if problem.inputs or not problem.data or query.tool.worth_knowing else None


def advise_or_ask(
    problem: Problem, provenance: Provenance, progress: Progress, left_out: tuple[str, ...], steps: int | None = None
) -> Advice:
    """In a file a contradiction is an error. In the user's words it is a question."""
    try:
        return advise(problem, provenance, progress, left_out, steps)
    except Contradiction as error:
        advice = withheld(problem, [Question(text=capitalised(str(error)))], provenance, left_out)
        figures = tuple(Figure(label=label, value=value, unit=PROBABILITY) for label, value in error.chances.items())
        return advice.model_copy(update={"findings": (Finding(query=CHECK, figures=figures),)})


def withheld(
    problem: Problem | None,
    questions: Sequence[Question],
    provenance: Provenance,
    left_out: tuple[str, ...] = (),
    notes: tuple[str, ...] = (),
) -> Advice:
    """No answer is given while the reading itself is in doubt."""
    reason = "Nothing was computed, because the problem is not settled yet."
    return Advice(
        status="needs_input",
        headline=("I need to check something before I can answer.",),
        questions=tuple(dict.fromkeys(questions))[:MAX_QUESTIONS],
        understood=understanding_of(problem, left_out),
        trust=reason,
        notes=(*notes, *_reader_notes(provenance)),
        disclosure=without_a_result(reason),
        problem=problem,
        provenance=_stamped(provenance),
    )


def declined(reason: str, provenance: Provenance) -> Advice:
    nothing = "Not applicable: no model was built and nothing was computed."
    return Advice(
        status="out_of_scope",
        headline=(_DECLINED[reason], _WHAT_IT_DOES),
        trust=nothing,
        disclosure=without_a_result(nothing),
        provenance=_stamped(provenance),
    )


def _stress_findings(stress: Stress | None) -> list[Finding]:
    parts = {"sensitivity": stress.sensitivity, "ranges": stress.ranges, "learning": stress.learning} if stress else {}
    return [finding.model_copy(update={"query": name}) for name, finding in parts.items() if finding]


def flips_in_words(flips: Sequence[Flip]) -> tuple[str, ...]:
    """One line for each input, with its nearest flip on each side. The input that need move least comes first."""
    order = list(dict.fromkeys(flip.input for flip in flips))
    lines = []
    for _, of_one in groupby(sorted(flips, key=lambda flip: order.index(flip.input)), lambda flip: flip.input):
        nearest = {flip.side: flip for flip in sorted(of_one, key=lambda flip: -abs(flip.at - flip.now))}
        sides = [nearest[side] for side in ("below", "above") if side in nearest]
        ends = " or ".join(f"{flip.side} {threshold(flip.at, flip.unit)} ({flip.choice})" for flip in sides)
        lines.append(f"{capitalised(sides[0].label)} {ends}.")
    return tuple(lines)


def _would_change(main: Finding, stress: Stress | None) -> tuple[str, ...]:
    if stress is None or (main.choice is None and (main.verdict is None or not parse_query(main.query).comparison)):
        return ()
    unchecked = tuple(note for note in stress.sensitivity.notes if note.startswith(NOT_CHECKED))
    if NO_FLIP_POINTS in stress.sensitivity.notes:
        return (*_swings_in_words(stress.sensitivity), *unchecked)
    # A price that must turn negative is a flip point in name only, and comes last.
    flips = sorted(stress.sensitivity.flips, key=lambda flip: flip.at * flip.now < 0)
    lines = flips_in_words(flips)
    more = [f"The table of flip points has {len(lines) - _MOST_FLIP_LINES} more inputs."] * (
        len(lines) > _MOST_FLIP_LINES
    )
    return (*lines[:_MOST_FLIP_LINES], *more, *unchecked) or ("No change in any one input was found to change it.",)


def _swings_in_words(sensitivity: Finding) -> list[str]:
    return [
        f"{capitalised(swing.label)} at {' or '.join(amount(end, swing.input_unit) for end in swing.inputs)} would "
        f"make the cost {' or '.join(amount(end, chart.unit) for end in swing.values)}."
        for chart in sensitivity.charts
        if isinstance(chart, Tornado)
        for swing in chart.swings[:_MOST_FLIP_LINES]
    ]


def _worth_learning(stress: Stress | None) -> tuple[str, ...]:
    figures = stress.learning.figures if stress and stress.learning else ()
    worths = {figure.label.rstrip("?"): amount(figure.value, figure.unit) for figure in figures if figure.value > 0}
    lines = [f"{capitalised(label)}: knowing it first would add up to {worth}." for label, worth in worths.items()]
    return (*lines, *(stress.learning.notes if stress and stress.learning else ()))

"""An estimated effect as a finding: the figure, whom it is for, and what it rests on."""

from collections.abc import Sequence

from causal_tools.data.columns import Column as DataColumn
from causal_tools.data.columns import as_number
from causal_tools.estimation.planning import Plan
from causal_tools.estimation.results import Check, Effect
from causal_tools.estimation.running import Result
from causal_tools.estimation.terms import words_for
from causal_tools.network.description import difference, model_facts
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Facts, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import capitalised, listed

_MOST_LINES = 6
_FEWEST_CAUTIONS = 2  # These stay, however long the answer is.
_RESULTS = {True: "No fault found", False: "Fault found", None: "Not checked"}


def unit_of(outcome: DataColumn) -> str | None:
    is_a_chance = outcome.kind == "binary" and [*map(as_number, outcome.levels)] in ([0, 1], [None, None])
    return PROBABILITY if is_a_chance else outcome.unit


def outcome_in_words(problem: Problem, plan: Plan, outcome: DataColumn) -> str:
    name = words_for(problem, plan.outcome)
    if unit_of(outcome) != PROBABILITY:
        return name
    return f"the chance that {name}" + (
        "" if any(sign in plan.outcome for sign in "=<>") else f" is {outcome.levels[1]}"
    )


def checks_table(checks: Sequence[Check]) -> tuple[Table, ...]:
    columns = (Column(label="Check"), Column(label="Result"), Column(label="What it showed"))
    rows = tuple((check.name, _RESULTS[check.passed], check.words) for check in checks)
    return (Table(title="Checks", columns=columns, rows=rows),) * bool(rows)


def finding_from(problem: Problem, plan: Plan, result: Result, change: str, *, explain: bool) -> Finding:
    """`change` says what is done, as in "drug being yes rather than no"."""
    effect, unit = result.effect, unit_of(result.outcome)
    error = None if effect.interval is None else (effect.interval[1] - effect.interval[0]) / 2
    finding = Finding(
        value=effect.value,
        unit=unit,
        interval=effect.interval,
        adjust=plan.smallest if plan.route == "adjustment" else None,
        guarantee=Guarantee(method="estimate", draws=effect.rows, error=error, gap=None),
        notes=effect.notes,
    )
    if not explain:
        return finding
    figures = [Figure(label="size of the effect", value=abs(effect.value), unit=unit), *effect.figures]
    figures += [figure for check in effect.checks for figure in check.figures]
    figures += [
        Figure(label=label, value=arm, unit=unit)
        for label, arm in zip(("with it", "without it"), effect.arms or (), strict=False)
    ]
    failed = [check for check in effect.checks if check.passed is False and check.words not in effect.warnings]
    assumption = " ".join([assumption_of(problem, plan, effect), *(check.doubt for check in failed if check.doubt)])
    update = {
        "headline": (
            *_result_in_words(problem, plan, result, change),
            *effect.warnings,
            *(check.words for check in failed if not check.doubt),
            *filter(None, [assumption]),
        ),
        "figures": tuple(figures),
        "tables": (_summary(effect, unit), *checks_table(effect.checks), *effect.tables),
        "charts": effect.charts,
        "facts": facts_for(problem, plan, effect, unit),
    }
    return finding.model_copy(update=update)


def uncrowded(finding: Finding, answer_lines: int = 0) -> Finding:
    """The answer, the first cautions and the assumption stay in the headline. Further cautions lead the notes."""
    most = max(_MOST_LINES, answer_lines + _FEWEST_CAUTIONS + 1)
    if len(finding.headline) <= most:
        return finding
    *lines, assumption = finding.headline
    kept, moved = lines[: most - 1], lines[most - 1 :]
    headline = (*kept[:-1], f"{kept[-1]} More cautions are in the notes.", assumption)
    return finding.model_copy(update={"headline": headline, "notes": (*moved, *finding.notes)})


def _summary(effect: Effect, unit: str | None) -> Table:
    arms = [("With it", effect.arms[0]), ("Without it", effect.arms[1])] if effect.arms else []
    cells = [*arms, ("Effect", effect.value), *zip(("95% from", "to"), effect.interval or (), strict=False)]
    return Table(
        title="The estimate",
        columns=tuple(Column(label=label, unit=unit) for label, _ in cells),
        rows=(tuple(value for _, value in cells),),
    )


def interval_in_words(effect: Effect, unit: str | None) -> str:
    if effect.interval is None:
        return "No 95% interval can be given."
    low, high = (difference(end, unit) for end in effect.interval)
    unclear = ", so the table does not show which way it goes" * (effect.interval[0] <= 0 <= effect.interval[1])
    return f"The 95% interval is {low.removesuffix(' percentage points')} to {high}{unclear}."


def _result_in_words(problem: Problem, plan: Plan, result: Result, change: str) -> tuple[str, str]:
    effect, unit = result.effect, unit_of(result.outcome)
    direction = "raise" if effect.value > 0 else "lower"
    moves = f"{direction} {outcome_in_words(problem, plan, result.outcome)} by {difference(abs(effect.value), unit)}"
    return f"{capitalised(change)} is estimated to {moves}, for {effect.population}.", interval_in_words(effect, unit)


def assumption_of(problem: Problem, plan: Plan, effect: Effect) -> str:
    if plan.route != "adjustment":
        return f"Assumption: {effect.assumption}" * bool(effect.assumption)
    cause, outcome = words_for(problem, plan.cause), words_for(problem, plan.outcome)
    if plan.is_randomised:
        return f"This rests on {cause} having been assigned at random."
    besides = f" besides {listed((words_for(problem, name) for name in plan.covariates), most=6)}" * bool(
        plan.covariates
    )
    return f"This assumes that nothing{besides} drives both {cause} and {outcome}."


def facts_for(problem: Problem, plan: Plan, effect: Effect, unit: str | None) -> Facts:
    arrows = model_facts(problem, ()).causal_model if problem.model.arrows else ""
    way = f", by way of {listed(plan.by_way_of)}" * bool(plan.by_way_of)
    ran = [f"{check.name.lower()} ({_RESULTS[check.passed].lower()})" for check in effect.checks]
    checked = f" Checks on the table: {listed(ran)}. A check that finds no fault is no proof." * bool(ran)
    return Facts(
        causal_model=f"Estimated {plan.words}{way}. {assumption_of(problem, plan, effect)} {arrows}".strip(),
        method=f"Estimate from {effect.rows:,} rows, by {effect.method}.",
        basis=(
            f"Assumed: the effect's size is learned from your table, but what causes what is taken as given.{checked}"
        ),
        uncertainty=(
            f"{interval_in_words(effect, unit)} It allows for luck in the rows, and not for a wrong assumption."
        ),
        guarantee=(
            "None beyond the interval, which holds the true effect in about 95% of such tables if the assumptions hold."
        ),
        scope=f"Holds for {effect.population}, and for others only as far as they are alike.",
    )

"""The tool `choose`, on a table: which level of a column to bring about."""

from dataclasses import replace
from math import erf, sqrt

import numpy as np

from causal_tools.data.columns import as_number, plain
from causal_tools.data.opening import table_of
from causal_tools.data.rows import rows_of
from causal_tools.data.tool import data_tool
from causal_tools.errors import ProblemError
from causal_tools.estimation.planning import OPTIONS, Plan, unknowable
from causal_tools.estimation.reporting import finding_from, outcome_in_words, uncrowded
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.running import Result, result_of
from causal_tools.estimation.terms import Cause, cause_of, recoded, words_for
from causal_tools.estimation.vetting import plan_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.network.description import difference
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Figure, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import amount, capitalised, listed, quoted

MAX_OPTIONS = 12


def _asked(question: ArrowQuestion, cause: str, *levels: str) -> ArrowQuestion:
    term = f"`{cause}`=" + " vs ".join(f"`{level}`" for level in levels)
    options = (*(option for option in question.options if option[0] != "goal"), ("population", "all"))
    return question.model_copy(update={"chain": ((term,), question.outcomes), "options": options})


def _run(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    sign, cause = question.sign(), cause_of(problem, question.causes)
    if not (table_of(problem).find(cause.name) or cause.name in structure(problem).variables):
        raise ProblemError(f"choose compares the levels of a column, and {cause.name} is none. Use effect.")
    levels = _levels(problem, question, cause)
    plans = [plan_for(problem, _asked(question, cause.name, level)) for level in levels[1:]]
    if isinstance(plan := next((one for one in plans if isinstance(one, Finding)), plans[0]), Finding):
        return plan
    try:
        worths, lead = _one_by_one(problem, question, plan, levels, sign, draws.seed) or _together(
            problem, question, plan, levels, sign, draws.seed
        )
    except CannotEstimate as reason:
        return unknowable(f"This table cannot show which {plan.cause} is best.", str(reason))
    return uncrowded(_finding(problem, plan, lead, worths, sign, explain))


def _levels(problem: Problem, question: ArrowQuestion, cause: Cause) -> list[str]:
    column = rows_of(problem, [cause.name], question.given, count=question.option("count"), unit="none")[cause.name]
    if len(cause.levels) > 1:
        raise ProblemError(
            f"choose compares every level of {cause.name}. For some only, put | {cause.name} in [A, B] at the end."
        )
    values = np.unique(column.values[~np.isnan(column.values)]).tolist()
    if not 2 <= len(values) <= MAX_OPTIONS or column.kind == "date":
        raise ProblemError(
            f"choose compares 2 to {MAX_OPTIONS} levels of a column. For an amount of {cause.name}, use allocate."
        )
    return [column.levels[int(value)] if column.levels else plain(value) for value in values]


def _ranked(worths: dict[str, float], sign: int) -> dict[str, float]:
    return dict(sorted(worths.items(), key=lambda item: -sign * item[1]))


def _pair(problem: Problem, question: ArrowQuestion, plan: Plan, worths: dict[str, float], seed: int) -> Result:
    """The first level against the second, on the rows that have either."""
    best, second, *_ = worths
    asked = _asked(question, plan.cause, best, second)
    if as_number(best) is not None and as_number(second) is not None and len(worths) > 2:  # Levels, and not doses.
        asked = asked.model_copy(update={"given": (*asked.given, f"`{plan.cause}` in [{best}, {second}]")})
    return result_of(problem, asked, plan, seed)


def _one_by_one(
    problem: Problem, question: ArrowQuestion, plan: Plan, levels: list[str], sign: int, seed: int
) -> tuple[dict[str, float], Result] | None:
    """The outcome's mean if every row had each level. None if the estimates are not for the same rows."""
    contrasts = [levels[::-1]] if len(levels) == 2 else [[level] for level in levels]
    effects = [result_of(problem, _asked(question, plan.cause, *contrast), plan, seed).effect for contrast in contrasts]
    arms = (zip(contrast, effect.arms or (), strict=False) for contrast, effect in zip(contrasts, effects, strict=True))
    worths = _ranked({level: worth for pairs in arms for level, worth in pairs}, sign)
    if len(levels) == 2 or plan.is_randomised or not plan.covariates:
        return worths, _pair(problem, question, plan, worths, seed)
    if len({effect.population for effect in effects}) > 1 or "counterparts" in effects[0].population:
        return None
    lead, (best, second, *_) = _pair(problem, question, plan, worths, seed), worths.values()
    # Among the rows that have one of the two, the lead may be quite another than among all.
    is_alike = abs(best - second - lead.effect.value) <= (lead.effect.standard_error or 0)
    return (worths, lead) if is_alike else None


def _together(
    problem: Problem, question: ArrowQuestion, plan: Plan, levels: list[str], sign: int, seed: int
) -> tuple[dict[str, float], Result]:
    from causal_tools.estimation.adjusted.levels import on_shared_rows

    names = [plan.cause, plan.outcome, *plan.covariates]
    rows = rows_of(problem, names, question.given, count=question.option("count"), unit=question.option("unit"))
    marks = {level: recoded(Cause(plan.cause, (level,)), rows[plan.cause]) for level in levels}
    covariates, learner = [rows[name] for name in plan.covariates], question.option("learner")
    shared = on_shared_rows(marks, rows[plan.outcome], covariates, units=rows.units, learner=learner, seed=seed)
    worths = _ranked(shared.worths, sign)
    pair, lead = _pair(problem, question, plan, worths, seed), shared.lead(*list(worths)[:2])
    # The checks are those of the two levels' own rows, apart from overlap, which was judged for all the levels.
    checks = tuple(check for check in pair.effect.checks if check.name != "Overlap")
    population = lead.population + f" with {listed(question.given)}" * bool(question.given)
    lead = replace(lead, population=population, checks=checks, notes=(*rows.notes, *lead.notes))
    return worths, replace(pair, effect=lead)


def _finding(problem: Problem, plan: Plan, lead: Result, worths: dict[str, float], sign: int, explain: bool) -> Finding:
    (best, value), (second, next_value), *_ = worths.items()
    name, effect = words_for(problem, plan.cause), lead.effect
    compared = finding_from(problem, plan, lead, f"{name} being {best} rather than {second}", explain=explain)
    is_clear = effect.interval is not None and min(sign * end for end in effect.interval) > 0
    scores = tuple(Figure(label=level, value=worth, unit=compared.unit) for level, worth in worths.items())
    finding = compared.model_copy(
        update={"choice": best, "value": value, "interval": None, "scores": scores, "ties": (second,) * (not is_clear)}
    )
    if not (explain and compared.facts):
        return finding
    outcome, unit = outcome_in_words(problem, plan, lead.outcome), compared.unit
    chance = min(round((1 + erf(sign * effect.value / (effect.standard_error or 1e-300) / sqrt(2))) / 2, 2), 0.99)
    sure = (
        f"The chance that it beats {quoted(second)} is {'at least' if chance == 0.99 else 'about'} "
        f"{amount(chance, PROBABILITY)}."
    )
    opening = f"Choose {quoted(best)} for {name}" if is_clear else f"{quoted(best)} leads for {name}, but not clearly"
    table = Table(
        title="Options",
        columns=(Column(label="Option"), Column(label=capitalised(outcome.removeprefix("the ")), unit=unit)),
        rows=tuple(worths.items()),
        marked=(0,),
    )
    facts = {
        "choices": f"You choose {listed(map(quoted, worths), 'or')} for {name}, the same for every row.",
        "preferences": (
            f"The aim is to {'maximise' if sign > 0 else 'minimise'} {outcome}. No cost, discounting or horizon "
            "is added."
        ),
        "risk": "Risk neutral. No safety constraint was set.",
        "comparison": capitalised(
            listed(
                f"{quoted(level)} is worse by {difference(abs(value - worth), unit)}"
                for level, worth in list(worths.items())[1:]
            )
        )
        + ".",
        "uncertainty": f"{sure} {compared.facts.uncertainty}",
    }
    headline = (
        f"{opening}: {outcome} would be {amount(value, unit)}, against {amount(next_value, unit)} for {quoted(second)}."
    )
    figures = [Figure(label="chance that it beats the next", value=chance, unit=PROBABILITY), *compared.figures]
    return finding.model_copy(
        update={
            "headline": (headline, " ".join(compared.headline[:2]), sure, *compared.headline[2:]),
            "tables": (table, *compared.tables),
            "figures": tuple(figures),
            "facts": compared.facts.model_copy(update=facts),
        }
    )


CHOOSE = data_tool(
    "choose",
    {"choose(plan -> revenue)": "The best level of a column to give everybody. `goal=minimise` where less is better"},
    lambda arguments: arrow_question(arguments, (*OPTIONS, "goal", "method", "learner")),
    _run,
    is_a_decision=True,
)

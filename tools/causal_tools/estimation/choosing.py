"""The tool `choose`, on a table: which level of a column to bring about."""

from math import erf, sqrt

from causal_tools.data.rows import rows_of
from causal_tools.data.tool import data_tool
from causal_tools.errors import ProblemError
from causal_tools.estimation.planning import OPTIONS, Plan, unknowable
from causal_tools.estimation.reporting import finding_from, outcome_in_words
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.running import Result, result_of
from causal_tools.estimation.terms import cause_of, words_for
from causal_tools.estimation.vetting import plan_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.network.description import difference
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
    sign = question.sign()
    cause = cause_of(problem, question.causes).name
    column = rows_of(problem, [cause], question.given, count=question.option("count"), unit="none")[cause]
    levels = [level for at, level in enumerate(column.levels) if (column.values == at).any()]
    if not 2 <= len(levels) <= MAX_OPTIONS:
        raise ProblemError(
            f"choose compares 2 to {MAX_OPTIONS} levels of a column. For an amount of {cause}, use allocate."
        )
    plans = [plan_for(problem, _asked(question, cause, level)) for level in levels[1:]]
    if isinstance(plan := next((one for one in plans if isinstance(one, Finding)), plans[0]), Finding):
        return plan
    try:
        worths = _worths(problem, question, plan, levels, draws.seed)
        best, second, *_ = order = sorted(levels, key=lambda level: -sign * worths[level])
        lead = result_of(problem, _asked(question, plan.cause, best, second), plan, draws.seed)
    except CannotEstimate as reason:
        return unknowable(f"This table cannot show which {plan.cause} is best.", str(reason))
    return _finding(problem, plan, lead, {level: worths[level] for level in order}, sign, explain)


def _worths(problem: Problem, question: ArrowQuestion, plan: Plan, levels: list[str], seed: int) -> dict[str, float]:
    """The outcome's mean if every row had each level."""
    contrasts = [levels[::-1]] if len(levels) == 2 else [[level] for level in levels]
    effects = [result_of(problem, _asked(question, plan.cause, *contrast), plan, seed).effect for contrast in contrasts]
    if len(effects) > 1 and len({effect.population for effect in effects}) > 1:
        raise CannotEstimate(
            "Some levels occur only among some kinds of row, so they cannot be compared on the same rows."
        )
    return {
        level: arm
        for contrast, effect in zip(contrasts, effects, strict=True)
        for level, arm in zip(contrast, effect.arms or (), strict=False)
    }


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
            "headline": (headline, *compared.headline[:2], sure, *compared.headline[2:]),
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

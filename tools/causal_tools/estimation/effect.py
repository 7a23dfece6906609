"""The tool `effect`, on a table."""

from causal_tools.causal.tools.effects import EFFECT as FROM_COUNTS
from causal_tools.data.tool import data_tool
from causal_tools.discovery.validation import with_validation
from causal_tools.errors import ProblemError
from causal_tools.estimation.guesses import doubt_about
from causal_tools.estimation.planning import DESIGNS, OPTIONS, Plan, any_plan_for, unknowable
from causal_tools.estimation.reporting import finding_from, uncrowded
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.running import Result, result_of
from causal_tools.estimation.terms import cause_of, words_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding

EFFECT_OPTIONS = (
    *OPTIONS,
    *DESIGNS,
    "instrument",
    "through",
    "running",
    "bandwidth",
    "predictors",
    "at",
    "population",
    "method",
    "learner",
    "site",
)


def _run(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    plan = any_plan_for(problem, question)
    if isinstance(plan, Finding):
        return plan
    if doubt := doubt_about(problem, question, plan):
        return doubt
    try:
        if plan.route == "formula":
            return _by_formula(problem, question, draws, explain)
        result = result_of(problem, question, plan, draws.seed)
    except CannotEstimate as reason:
        return unknowable(f"This table cannot show what {plan.cause} does to {plan.outcome}.", str(reason))
    finding = finding_from(problem, plan, result, _change(problem, question, plan, result), explain=True)
    return uncrowded(with_validation(finding, problem, question, plan, draws.seed))


def _by_formula(problem: Problem, question: ArrowQuestion, draws: Draws, explain: bool) -> Finding:
    """No estimator has a name for it, so the identifying formula is worked out on the table's counts."""
    from causal_tools.fitting.counts import with_counts

    if question.option("population") not in (None, "all") or question.option("method") or question.option("learner"):
        raise ProblemError("this effect needs a formula of its own. Leave out population, method and learner.")
    asked = (
        f"effect({', '.join(question.causes)} -> "
        f"{question.outcomes[0]}{' | ' * bool(question.given)}{', '.join(question.given)})"
    )
    counted = with_counts(problem, queries=[asked], count=question.option("count"), unit=question.option("unit"))
    finding = FROM_COUNTS.run(counted, question.model_copy(update={"options": ()}), draws, True)
    if finding.value is None or finding.interval is None:
        raise CannotEstimate(
            "The effect is identifiable, but its formula needs combinations of values that no row has."
        )
    guarantee = finding.guarantee.model_copy(update={"method": "estimate", "gap": None})
    method = "Estimate, by the identifying formula on the table's counts."
    facts = finding.facts and finding.facts.model_copy(update={"method": method})
    return finding.model_copy(update={"guarantee": guarantee, "facts": facts})


def _change(problem: Problem, question: ArrowQuestion, plan: Plan, result: Result) -> str:
    name, levels = words_for(problem, plan.cause), cause_of(problem, question.causes).levels
    if question.option("cutoff") and result.cause.kind != "binary":
        return f"crossing the cutoff of {name} upwards"
    if question.option("after"):
        return f"the change that came to the rows in which {name} is {result.cause.levels[1]}"
    if result.cause.kind == "binary":
        return f"{name} being {result.cause.levels[1]} rather than {result.cause.levels[0]}"
    if len(levels) == 2:
        return f"{name} being {levels[0]} rather than {levels[1]}"
    if result.cause.unit == "%":
        return f"a hundred percentage points more of {name}"
    return f"{name} being one day later" if result.cause.kind == "date" else f"one unit more of {name}"


EFFECT = data_tool(
    "effect",
    {
        "effect(training -> pay)": "The average effect, with its interval. The arrows choose the estimator",
        "effect(plan=gold vs basic -> churned=yes | region=north)": "The same between two levels, in some rows only",
        "effect(training -> pay, population=treated)": "On the treated; or untreated, or all",
        "effect(training -> pay, adjust=[age, sex])": "With no arrows: these came first, and remove all confounding",
        "effect(email -> sales, randomised=true, unit=customer)": "The cause was assigned by chance",
        "effect(school -> pay, instrument=[nearby])": "By an instrument, for those whom it moves",
        "effect(therapy -> stress, through=[sleep])": "By the front door: the whole effect runs through these",
        "effect(group -> sales, after=post)": (
            "Difference in differences. `after` may be a condition, as in year >= start"
        ),
        "effect(policy -> sales, unit=store, time=week)": (
            "A panel, where the cause is on in some units and periods. One treated unit gets a synthetic control"
        ),
        "effect(age -> deaths, cutoff=limit)": "The jump at a cutoff of the cause, above minus below",
        "effect(grant -> marks, running=income, cutoff=limit)": "A treatment that a cutoff decides, wholly or partly",
    },
    lambda arguments: arrow_question(arguments, EFFECT_OPTIONS),
    _run,
)

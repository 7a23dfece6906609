"""A plan that may be acted on: it adjusts, rests on no guess that matters, and the table does not refute its arrows."""

from causal_tools.discovery.validation import with_validation
from causal_tools.estimation.guesses import doubt_about
from causal_tools.estimation.planning import Plan, any_plan_for, plan_rows, unknowable
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.problem import Problem
from causal_tools.spec.findings import Facts, Finding


def plan_for(problem: Problem, question: ArrowQuestion) -> Plan | Finding:
    """For the tools that can only adjust. A Finding is the whole answer: a question, or a refusal."""
    plan = any_plan_for(problem, question)
    if isinstance(plan, Finding):
        return plan
    if plan.route != "adjustment":
        return unknowable(
            (
                f"No set of columns removes the confounding between {plan.cause} and {plan.outcome}, and this "
                "question needs one."
            ),
            "The average effect may still be found: ask for it with effect().",
        )
    return doubt_about(problem, question, plan) or _refutation(problem, question, plan) or plan


def _refutation(problem: Problem, question: ArrowQuestion, plan: Plan) -> Finding | None:
    """Whether a missing arrow matters is judged by what it does to a quick estimate of the average effect."""
    from causal_tools.estimation.adjusted.estimate import quick

    if not problem.model.arrows:
        return None
    rows = plan_rows(problem, question, plan)
    try:
        value, error = quick(rows[plan.cause], rows[plan.outcome], [rows[name] for name in plan.covariates], rows.units)
    except CannotEstimate:  # The tool itself will say why.
        return None
    rough = Finding(
        value=value,
        interval=(value - 2 * error, value + 2 * error),
        facts=Facts(
            causal_model="The arrows were tested against the table.",
            method="Estimate, by tests of what the arrows imply.",
        ),
    )
    tested = with_validation(rough, problem, question, plan, seed=0)
    return tested if tested.value is None else None

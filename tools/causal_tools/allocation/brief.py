"""What a `target` query allows: how many may be treated, at what cost, and who may be listed."""

import re
from dataclasses import dataclass

import numpy as np

from causal_tools.allocation.ranking import Units
from causal_tools.allocation.study import Study, draws_on
from causal_tools.data.columns import as_number
from causal_tools.data.rows import rows_of
from causal_tools.errors import ProblemError
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.terms import cause_of, name_of, number_in
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.problem import Problem
from causal_tools.wording import listed


@dataclass(frozen=True)
class Brief:
    sign: int
    top: float | None  # Below 1, a share of the candidates.
    budget: float | None
    worth: float | None
    cost: float | str | None  # A name is a column's.
    conditions: tuple[str, ...]
    on_the_cause: tuple[str, ...]  # The conditions that speak of the treatment itself.
    includes_treated: bool

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.conditions, self.cost) if isinstance(self.cost, str) else self.conditions


@dataclass(frozen=True)
class Pool:
    """Each array has an entry for each unit."""

    eligible: Numbers
    candidates: Numbers  # The eligible that are in the right arm.
    cost: Array
    score: Array  # Its total over units that are picked by their covariates is the gain of the candidates among them.
    arm: int | None  # The arm that the candidates are in, if only one may be listed.
    comes_and_goes: bool


def positive(problem: Problem, text: str, what: str) -> float:
    if (value := number_in(problem, text, what)) <= 0:
        raise ProblemError(f"got {what}={text:.80}. It must be above zero.")
    return value


def brief_of(problem: Problem, question: ArrowQuestion) -> Brief:
    top, budget, worth = (
        None if (text := question.option(name)) is None else positive(problem, text, name)
        for name in ("top", "budget", "worth")
    )
    if top and top > 1 and top % 1:
        raise ProblemError(f"got top={top:g}. Give a whole number, or a share below 1.")
    cost: float | str | None = None
    if (text := question.option("cost")) is not None:
        is_fixed = as_number(text) is not None or any(given.name == text for given in problem.inputs)
        cost = positive(problem, text, "cost") if is_fixed else name_of(problem, text)
    if budget and cost is None:
        raise ProblemError("a budget needs the cost of treating one row. Add cost=, with a number or a column.")
    if cost is not None and not (budget or worth or top):
        raise ProblemError(
            "a cost needs budget=, or worth= for what one unit of the outcome is worth (1 if it is money)."
        )
    written = question.listed("eligible") or ()
    terms = [
        part for term in written for part in ([term] if re.search(r"\bor\b|['\"`(]", term) else term.split(" and "))
    ]
    cause = cause_of(problem, question.causes).name
    own = tuple(term.strip() for term in terms if draws_on(problem, term.strip(), cause))
    others = tuple(name_of(problem, term.strip()) for term in terms if term.strip() not in own)
    return Brief(question.sign(), top, budget, worth, cost, others, own, question.flag("include_treated"))


def pool_of(problem: Problem, study: Study, units: Units, brief: Brief) -> Pool:
    is_eligible = np.ones(study.rows.size, bool)
    for condition in brief.conditions:
        column = study.rows[condition]
        if column.kind != "binary" or column.position("yes") != 1:
            raise ProblemError(
                f"eligible={condition:.200} is not a condition. Compare it with something, as in age >= 21."
            )
        is_eligible &= column.values == 1
    eligible, cost = units.mean(is_eligible) == 1, _costs(study, units, brief)
    eligible &= cost <= (brief.budget or np.inf)
    share_treated = units.mean(study.is_treated)
    comes_and_goes = bool((share_treated % 1).any())
    arm = (
        _arm_named(problem, study, brief)
        if brief.on_the_cause
        else None
        if brief.includes_treated or comes_and_goes
        else 0
    )
    if arm is None:
        candidates, score = eligible, study.score
    elif comes_and_goes:
        raise ProblemError(f"{study.plan.cause} changes within a unit, so it cannot say who is eligible. Remove it.")
    else:
        # Rows of the other arm cannot be listed, but they show what would happen to the listed rows that are like them.
        chance = study.propensity if arm else 1 - study.propensity
        candidates = eligible & (share_treated == arm)
        score = (study.is_treated == arm) * study.modelled + chance * (study.score - study.modelled)
    if not candidates.any():
        limits = [*brief.conditions, *brief.on_the_cause, *["a cost within the budget"] * bool(brief.budget)]
        raise CannotEstimate(f"Nobody can be listed, as none of the {units.noun} that could be has {listed(limits)}.")
    score = brief.sign * units.mean(score) * eligible
    return Pool(eligible, candidates, np.where(eligible, cost, np.nanmax(cost)), score, arm, comes_and_goes)


def _costs(study: Study, units: Units, brief: Brief) -> Array:
    if not isinstance(brief.cost, str):
        return np.full(units.count, brief.cost or 0.0)
    cost = study.rows[brief.cost].numbers()
    if (cost < 0).any() or not (cost > 0).any():
        raise ProblemError(f"the costs in {brief.cost} must not be below zero, and some must be above it.")
    if unknown_costs := np.count_nonzero(np.isnan(costs := units.mean(cost))):
        count = study.remarks.amount("With no cost given", unknown_costs)
        study.remarks.warnings.append(f"{count} {units.noun} have no {brief.cost}, and cannot be listed.")
    return costs


def _arm_named(problem: Problem, study: Study, brief: Brief) -> int:
    meeting = rows_of(problem, [study.plan.cause], brief.on_the_cause, count="none", unit="none").positions
    holds = np.isin(study.rows.positions, meeting)
    for arm in (0, 1):
        if (holds == (study.is_treated == arm)).all():
            return arm
    raise ProblemError(
        f"eligible={listed(brief.on_the_cause):.200} mixes the treatment with other things. Give each condition apart, "
        "as in eligible=[a, b]. Rows that have the treatment are left out unless include_treated=true."
    )

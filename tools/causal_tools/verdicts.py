"""A query's comparison, as in `P(...) > 0.95`, which turns any value into a verdict."""

import re
from itertools import product

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.language.arguments import Comparison
from causal_tools.language.binding import Call, Vocabulary, bind, parts
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import OPERATIONS, evaluate
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure, Finding
from causal_tools.stress.frames import OfADifference, shown
from causal_tools.tool import Batch, Frame, Response
from causal_tools.wording import amount

YES, NO = "yes", "no"
_WORDS = {">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
_APART = "is not settled by their separate bounds. Asking for the difference, as an effect, may settle it."


def threshold_of(problem: Problem, comparison: Comparison, batch: Batch) -> Array:
    values = {given.name: np.asarray(batch.get(given.name, given.central), dtype=float) for given in problem.inputs}
    formula = bind(comparison.threshold, Vocabulary(values, {}), "the query's comparison")
    if any(isinstance(part, Call) and part.operator in FAMILIES for part in parts(formula)):
        raise ProblemError(
            "the query's comparison: a random draw cannot stand here. Compare with a number or an input."
        )
    return evaluate(formula, lambda name: values[str(name)])


def require_one_value(frame: Frame) -> None:
    """For an answer that has a choice. `P(rain) > 0.5` would otherwise be true when rain is all but impossible."""
    if not frame.is_a_decision:
        raise ProblemError("the query's comparison needs the chance of one state. Name it, as in P(x=yes) > 0.5.")


def _ends(finding: Finding) -> tuple[float, ...]:
    """All that the value may be. Luck in a user's counts is reported, but the verdict is on the counts as they are."""
    if finding.value is None:
        return finding.bounds or ()
    if finding.guarantee.method == "estimate" and finding.interval is None:
        return -np.inf, np.inf
    return finding.interval if finding.interval and finding.guarantee.method != "exact" else (finding.value,)


def judged(finding: Finding, problem: Problem, comparison: Comparison, frame: Frame | None) -> Finding:
    if not _ends(finding):
        return finding
    threshold = float(threshold_of(problem, comparison, {}))
    if not np.isfinite(threshold):
        raise ProblemError(f"the query's comparison: {comparison.threshold} is undefined. Look for a division by zero.")
    size = shown(frame, threshold) if isinstance(frame, OfADifference) else amount(threshold, finding.unit)
    claim = f"{_WORDS[comparison.operator]} {size if threshold else 'zero'}"
    verdict, sentence = _verdict(finding, comparison.operator, (threshold,), claim)
    headline = (*finding.headline[:1], sentence, *finding.headline[1:]) if finding.headline else ()
    return finding.model_copy(update={"verdict": verdict, "headline": headline})


def judged_against(finding: Finding, rival: Finding, operator: str) -> Finding:
    """For a comparison of two queries. The value stays the first one's."""
    verdict, sentence = _verdict(finding, operator, _ends(rival), f"{_WORDS[operator]} the second", rival)
    if verdict is None and finding.bounds and rival.bounds:  # They may move together, so more may be knowable.
        sentence = sentence.replace("cannot be known from this.", _APART)
    first, second = finding.headline[:1], rival.headline[:1]
    lines = (*first, *second, sentence.replace(" it is ", " the first is "), *finding.headline[1:], *rival.headline[1:])
    figures = tuple(Figure(label="compared with", value=end, unit=rival.unit) for end in _ends(rival))
    is_bounded = finding.guarantee.is_sharp is not None or rival.guarantee.is_sharp is None or verdict is not None
    return finding.model_copy(
        update={
            "verdict": verdict,
            "headline": tuple(dict.fromkeys(lines)) if first else (),
            "figures": (*finding.figures, *figures, *rival.figures),
            "needs": tuple(dict.fromkeys([*finding.needs, *rival.needs])),
            "notes": tuple(dict.fromkeys([*finding.notes, *rival.notes])),
            "is_knowable": finding.is_knowable and rival.is_knowable,
            "guarantee": finding.guarantee if is_bounded else rival.guarantee,
        }
    )


def _verdict(
    finding: Finding, operator: str, thresholds: tuple[float, ...], claim: str, *others: Finding
) -> tuple[bool | None, str]:
    holds = {
        bool(OPERATIONS[operator](*np.nan_to_num([a, b], posinf=1e300, neginf=-1e300)))
        for a, b in product(_ends(finding), thresholds)
    }
    if len(holds) == 1:
        return (True, f"Yes: it is {claim}.") if holds.pop() else (False, f"No: it is not {claim}.")
    is_sampled = all(one.value is not None for one in (finding, *others))
    return (
        None,
        (
            f"Whether it is {claim} "
            f"{'is too close to call within sampling error' if is_sampled else 'cannot be known from this'}."
        ),
    )


def negated(finding: Finding) -> Finding:
    """For a question that was put the other way round: "is it true that x does not affect y?"."""
    if finding.verdict is None:
        return finding
    opposite = "No" if finding.verdict else "Yes"
    headline = tuple(re.sub(r"^(?:Yes|No)(?=[:,.])", opposite, line) for line in finding.headline[:1])
    return finding.model_copy(update={"verdict": not finding.verdict, "headline": (*headline, *finding.headline[1:])})


def judged_response(response: Response, operator: str, threshold: Array) -> Response:
    holds = OPERATIONS[operator](response.value, threshold)
    regrets = {YES: np.where(holds == 1, 0, np.nan), NO: np.where(holds == 0, 0, np.nan)}
    return Response(np.where(np.isnan(holds), np.nan, response.value), regrets, response.likelihood)

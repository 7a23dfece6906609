"""A query's comparison, as in `P(...) > 0.95`, which turns any value into a verdict."""

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.language.arguments import Comparison
from causal_tools.language.binding import Call, Vocabulary, bind, parts
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import OPERATIONS, evaluate
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding
from causal_tools.tool import Batch, Frame, Response
from causal_tools.wording import amount

YES, NO = "yes", "no"
_WORDS = {">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}


def _threshold(problem: Problem, comparison: Comparison, batch: Batch) -> Array:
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


def judged(finding: Finding, problem: Problem, comparison: Comparison) -> Finding:
    if finding.value is None:
        return finding
    threshold = float(_threshold(problem, comparison, {}))
    if not np.isfinite(threshold):
        raise ProblemError(f"the query's comparison: {comparison.threshold} is undefined. Look for a division by zero.")
    holds = [
        bool(OPERATIONS[comparison.operator](np.float64(v), threshold)) for v in finding.interval or [finding.value]
    ]
    claim = f"{_WORDS[comparison.operator]} {amount(threshold, finding.unit)}"
    verdict = holds[0] if len(set(holds)) == 1 else None
    sentence = {
        True: f"Yes: it is {claim}.",
        False: f"No: it is not {claim}.",
        None: f"Whether it is {claim} is too close to call within sampling error.",
    }[verdict]
    headline = (*finding.headline[:1], sentence, *finding.headline[1:]) if finding.headline else ()
    return finding.model_copy(update={"verdict": verdict, "headline": headline})


def judged_response(response: Response, problem: Problem, comparison: Comparison, batch: Batch) -> Response:
    threshold = _threshold(problem, comparison, batch)
    holds = OPERATIONS[comparison.operator](response.value, threshold)
    regrets = {YES: np.where(holds == 1, 0, np.nan), NO: np.where(holds == 0, 0, np.nan)}
    return Response(np.where(np.isnan(holds), np.nan, response.value), regrets, response.likelihood)

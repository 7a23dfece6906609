"""What was understood: the model in sentences, and each number beside the words that it came from."""

from causal_advisor.advice.model import Sourced, Understanding
from causal_tools import Problem, ProblemError
from causal_tools.registry import kind_of
from causal_tools.spec.inputs import Assumed, Input, Recorded, Stated
from causal_tools.wording import capitalised, input_value, quoted


def understanding_of(problem: Problem | None, left_out: tuple[str, ...]) -> Understanding:
    if problem is None:
        return Understanding(left_out=left_out)
    try:
        sentences = kind_of(problem).describe(problem)
    except ProblemError:  # An unfinished model. Its numbers can still be shown.
        sentences = ()
    numbers = tuple(
        Sourced(
            label=capitalised(given.words),
            value="not given" if given.is_missing else input_value(given),
            source=_source(given),
        )
        for given in problem.inputs
    )
    return Understanding(sentences=sentences, numbers=numbers, left_out=left_out)


def _source(given: Input) -> str:
    match given.source:
        case Stated(quote=quote, scale=scale, cell=cell):
            place = (
                f"your table, row {quoted(cell.row)}, column {quoted(cell.column)}"
                if cell
                else quoted(" ".join(quote.split()))
            )
            return place + (f", {quoted(scale)}" if scale else "")
        case Assumed(accepted=True):
            return "a suggestion that you accepted"
        case Assumed():
            return "missing" if given.value is None else "missing; a suggestion for it was not used"
        case Recorded(kind=kind, where=where):
            return "missing" if given.value is None else where or f"your {kind}"

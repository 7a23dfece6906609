"""Recompute saved advice from the problem that it holds, with no LLM."""

import json
from math import isclose
from os import PathLike

from causal_advisor.advice.assembly import Progress, advise_or_ask
from causal_advisor.advice.model import Advice, Answer
from causal_tools import ProblemError
from causal_tools.files.formats import read_text
from causal_tools.from_data import with_table
from causal_tools.problem import validated


def load_advice(path: str | PathLike[str]) -> Advice:
    text = read_text(path)
    try:
        return validated(Advice, json.loads(text))
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"{path} is not advice as `--json` prints it. {error}") from None


def recomputed(saved: Advice, progress: Progress, data: object = None) -> Advice:
    """Advice that computed nothing, because it asked or declined, is returned as it is."""
    if not saved.findings and saved.status in ("needs_input", "out_of_scope") and saved.answer == Answer():
        return saved
    if saved.problem is None:
        raise ProblemError("the advice has an answer but no problem, so it cannot be recomputed.")
    problem = saved.problem if data is None else with_table(saved.problem, data)
    if problem.data and saved.problem.data and problem.data.digest != saved.problem.data.digest:
        raise ProblemError("this is not the table that the advice was given on. To use it, ask or solve afresh.")
    fresh = advise_or_ask(problem, saved.provenance, progress, saved.understood.left_out, saved.provenance.stress_steps)
    return fresh.model_copy(update={"changes": saved.changes, "explanation": saved.explanation})


def differences(saved: Advice, fresh: Advice) -> list[str]:
    """Where the status or the answer is not what was saved."""
    before, after = ({"status": advice.status, **dict(advice.answer)} for advice in (saved, fresh))
    return [
        f"{name} was {before[name]!r} and is now {after[name]!r}"
        for name in before
        if not _same(before[name], after[name])
    ]


def _same(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other

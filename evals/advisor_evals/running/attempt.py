"""Put one case to the advisor, or to an LLM alone, and score what comes back."""

import traceback
from time import perf_counter
from typing import Any

from advisor_evals.running.baseline import answer_alone
from advisor_evals.running.batch import Pending
from advisor_evals.running.meter import Meter, cost_of
from advisor_evals.running.results import Result
from advisor_evals.scorers.answer import score_answer
from advisor_evals.scorers.panel import scores_for
from advisor_evals.scorers.score import given_by
from advisor_evals.suites.case import Case, Entry
from causal_advisor.advisor import Advisor
from causal_advisor.errors import ServiceError
from causal_advisor.reading.llm.protocol import LanguageModel
from causal_advisor.rendering.terminal import as_text
from causal_advisor.settings import Settings
from causal_tools import ProblemError

_MOST_CONFIRMATIONS = 3


def attempt(entry: Entry, llm: LanguageModel | None, *, is_baseline: bool = False, confirms: bool = False) -> Result:
    """With no LLM, the built-in reader reads. Whatever goes wrong is this case's outcome, and is not raised."""
    case, meter, start = entry.case, Meter(llm) if llm else None, perf_counter()
    found: dict[str, Any]
    try:
        found = _scored(case, meter, is_baseline, confirms)
    except Pending:
        found = {"outcome": "pending", "reason": "It waits for a reply."}
    except (ProblemError, ServiceError) as error:
        fault = "service" if isinstance(error, ServiceError) else "input"
        found = {"outcome": "error", "fault": fault, "reason": str(error)}
    except Exception as error:  # Finding bugs is what a run is for, so one must not end it.
        found = {"outcome": "error", "fault": "crash", "reason": repr(error), "shown": traceback.format_exc()}
    exchanges = meter.exchanges if meter else ()
    cost = cost_of(exchanges, found.pop("finished", perf_counter()) - start)
    about = {name: getattr(case, name) for name in ("id", "kind", "flags", "text", "expect")}
    return Result(
        suite=entry.suite, half=entry.half, digest=case.whole_digest, cost=cost, exchanges=exchanges, **about, **found
    )


def _scored(case: Case, llm: LanguageModel | None, is_baseline: bool, confirms: bool) -> dict[str, Any]:
    if is_baseline and llm:
        advice, given = None, answer_alone(llm, case)
    else:
        conversation = Advisor(Settings.model_validate({"llm": "none"}), llm=llm).conversation(case.data, case.model)
        advice = conversation.ask(case.text)
        for _ in range(_MOST_CONFIRMATIONS * confirms):
            advice = conversation.ask("1") if advice.questions and advice.questions[0].choices else advice
        given = given_by(advice)
    finished = perf_counter()  # Scoring is not the advisor's time.
    shown = as_text(advice, full=True) if advice else ""
    outcome, reason = score_answer(case.expect, given)
    scores = scores_for(case, given, advice, shown)
    return {
        "outcome": outcome,
        "reason": reason,
        "given": given,
        "scores": scores,
        "shown": shown,
        "finished": finished,
    }

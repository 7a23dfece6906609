"""The agent loop: draft, check, repair from the checker's errors, and compare with a second reading."""

import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from causal_advisor.advice.model import Provenance
from causal_advisor.errors import ServiceError
from causal_advisor.reading.checking import Reading, check_reply
from causal_advisor.reading.llm.comparison import reconcile
from causal_advisor.reading.llm.prompting import READINGS, request_for, turn_of, with_repair
from causal_advisor.reading.llm.protocol import LanguageModel, Request
from causal_advisor.reading.llm.retrieval import examples_for
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Context, Draft, Reply
from causal_tools import ProblemError
from causal_tools.problem import validated

CALLS_FOR_A_READING = 3  # The draft, and two repairs.


def read_twice(llm: LanguageModel, message: str, context: Context, progress: Callable[[str], None]) -> Outcome:
    """Neither reading sees the other. If either gets no usable reply, ServiceError is raised and both are dropped."""
    retrieved = examples_for("\n".join([*context.messages[:1], message]), progress)
    requests = [request_for(reading, message, context, retrieved.examples) for reading in READINGS]
    progress(f"Reading it twice, with {llm.name}")
    with ThreadPoolExecutor(len(requests)) as pool:
        attempts = [pool.submit(_read, llm, request, message, context, progress) for request in requests]
    (first, first_calls), (second, second_calls) = (attempt.result() for attempt in attempts)
    readings, question = reconcile(first, second)
    both_agree = question is None and all(reading.findings and not reading.doubts for reading in (first, second))
    provenance = Provenance(
        reader="llm",
        llm=llm.name,
        retrieval_is_off=retrieved.is_off,
        llm_calls=first_calls + second_calls,
        confirmed_by="second reading" if both_agree and not any(f.needs for f in readings[0].findings) else None,
    )
    return Outcome(readings, provenance, question)


def _read(
    llm: LanguageModel, request: Request, message: str, context: Context, progress: Callable[[str], None]
) -> tuple[Reading, int]:
    """The last reading that had the schema's shape, and the number of calls made."""
    reading: Reading | None = None
    for calls in range(1, CALLS_FOR_A_READING + 1):
        text = llm.reply(request).text
        try:
            reply = _parsed(text, context)
        except ProblemError as error:
            faults: tuple[str, ...] = (str(error),)
        else:
            reading = _without_altered_numbers(check_reply(reply, message, context), reading)
            faults = reading.faults
            if not faults:
                return reading, calls
        progress("Repairing the draft")
        request = with_repair(request, text, faults)
    if reading is None:
        raise ServiceError(
            f"the LLM did not reply in the required form, {CALLS_FOR_A_READING} times. "
            "Use a model and server that support structured output, or set ADVISOR_LLM=none."
        )
    return reading, CALLS_FOR_A_READING


def _parsed(text: str, context: Context) -> Reply:
    # Servers that do not enforce the schema let a model wrap its JSON in a code fence.
    text = re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", text)
    try:
        data = json.loads(text)
        json.dumps(data, ensure_ascii=False).encode()  # Half of a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"the reply is not one JSON object: {error!s:.200}") from None
    return validated(turn_of(context), data).reply


def _without_altered_numbers(repaired: Reading, earlier: Reading | None) -> Reading:
    """A repair may not make a fault go away by dropping a chance that the first draft had rightly quoted."""
    if earlier is None or repaired.problem is None or not isinstance(repaired.reply, Draft):
        return repaired
    kept = {quantity for quantity, _ in repaired.cited}
    dropped = [(q, label) for q, label in earlier.cited if q not in kept and q.form in ("percent", "ratio")]
    return replace(
        repaired,
        doubts=(
            *repaired.doubts,
            *(
                f"I first read {q.text} as the {label}, and then could not fit it in. Does it matter?"
                for q, label in dropped
            ),
        ),
    )

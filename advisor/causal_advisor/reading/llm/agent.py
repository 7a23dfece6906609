"""The agent loop: draft, check, repair from the checker's errors, and compare with a second reading."""

import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from causal_advisor.advice.model import Provenance
from causal_advisor.errors import ServiceError
from causal_advisor.reading.checking import Reading, check_reply
from causal_advisor.reading.llm.comparison import reconcile
from causal_advisor.reading.llm.prompting import READINGS, request_for, turn_of, with_repair
from causal_advisor.reading.llm.protocol import LanguageModel
from causal_advisor.reading.llm.retrieval import Retrieved, examples_for
from causal_advisor.reading.llm.routing import first_guess
from causal_advisor.reading.llm.schema import Redirect
from causal_advisor.reading.llm.topics import CAUSAL, DATA, DECISION, TOPICS, Topic, parts_used, tools_called
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Context, Decline, Draft, Reply
from causal_tools import ProblemError
from causal_tools.problem import validated

CALLS_FOR_A_READING = 3  # The draft, and two repairs.
_NO_TABLE = "This needs your table of data, and none is attached. Can you attach it, as with --data FILE?"


def read_twice(llm: LanguageModel, message: str, context: Context, progress: Callable[[str], None]) -> Outcome:
    """Neither reading sees the other. If either gets no usable reply, ServiceError is raised and both are dropped."""
    progress("Finding similar worked examples")
    topic = first_guess(message, context)
    retrieved = _examples(topic, message, context)
    progress(f"Reading it twice, with {llm.name}")
    readers = [_Reader(llm, side, message, context, progress) for side in READINGS]
    with ThreadPoolExecutor(len(readers)) as pool:
        attempts = [pool.submit(reader.read, topic, retrieved) for reader in readers]
    first, second = (attempt.result() for attempt in attempts)
    readings, question = reconcile(first, second)
    both_agree = question is None and all(reading.findings and not reading.doubts for reading in (first, second))
    is_settled = not any(finding.needs or finding.forks for finding in readings[0].findings)
    provenance = Provenance(
        reader="llm",
        llm=llm.name,
        retrieval_is_off=retrieved.is_off,
        llm_calls=sum(reader.calls for reader in readers),
        confirmed_by="second reading" if both_agree and is_settled else None,
    )
    return Outcome(readings, provenance, question)


def _examples(topic: Topic, message: str, context: Context) -> Retrieved:
    return examples_for(topic, "\n".join([*context.messages[:1], message]))


@dataclass
class _Reader:
    """Makes one reading, and counts its calls."""

    llm: LanguageModel
    side: str
    message: str
    context: Context
    progress: Callable[[str], None]
    calls: int = 0

    def read(self, topic: Topic, retrieved: Retrieved) -> Reading:
        """One redirect is followed. A question that the second topic passes on too has no tool."""
        reading = self._read_in(topic, retrieved)
        if isinstance(reading, Redirect) and reading.topic == DATA.name and self.context.data is None:
            return Reading(Draft(problem=None), doubts=(_NO_TABLE,))
        if isinstance(reading, Redirect) and (other := TOPICS.get(reading.topic)):
            self.progress(f"Reading it as a {other.name} question")
            reading = self._read_in(other, _examples(other, self.message, self.context), is_redirected=True)
        return Reading(Decline(reason="no_tool")) if isinstance(reading, Redirect) else reading

    def _read_in(self, topic: Topic, retrieved: Retrieved, *, is_redirected: bool = False) -> Reading | Redirect:
        """The last reading that had the schema's shape."""
        request = request_for(
            topic, self.side, self.message, self.context, retrieved.examples, is_redirected=is_redirected
        )
        reading: Reading | None = None
        for _ in range(CALLS_FOR_A_READING):
            self.calls += 1
            text = self.llm.reply(request).text
            try:
                reply = _parsed(text, self.context)
                if topic is DECISION and self.context.problem is None and _asks_tables_of_causes(reply):
                    return Redirect(topic=CAUSAL.name)
                if isinstance(reply, Redirect):
                    if reply.topic != topic.name:
                        return reply
                    raise ProblemError(f"this is the topic {topic.name} already. Reply within it, or decline.")
            except ProblemError as error:
                faults: tuple[str, ...] = (str(error),)
            else:
                checked = check_reply(reply, self.message, self.context, is_causal=topic is not DECISION)
                reading = _without_silent_losses(_without_altered_numbers(checked, reading), topic, self.context)
                if not (faults := reading.faults):
                    return reading
            self.progress("Repairing the draft")
            request = with_repair(request, text, faults)
        if reading is None:
            raise ServiceError(
                f"the LLM did not reply in the required form, {CALLS_FOR_A_READING} times. "
                "Use a model and server that support structured output, or set ADVISOR_LLM=none."
            )
        return reading


def _asks_tables_of_causes(reply: Reply | Redirect) -> bool:
    """Tables make no claims to check, so a causal tool would take their author's structure for the user's."""
    if not (isinstance(reply, Draft) and reply.problem) or parts_used(reply.problem) & DECISION.withheld:
        return False
    called = {name for query in reply.problem.questions for name in tools_called(query)}
    return bool(called & CAUSAL.tool_names - DECISION.tool_names)


def _without_silent_losses(reading: Reading, topic: Topic, context: Context) -> Reading:
    """A redraft in another topic has no place for some parts of the problem in hand."""
    if not (context.problem and reading.problem) or reading.starts_afresh:
        return reading
    if not parts_used(context.problem) & topic.withheld - parts_used(reading.problem):
        return reading
    doubt = "To answer this I rebuilt the model, and parts of the earlier one are gone. Is what I understood right?"
    return replace(reading, doubts=(*reading.doubts, doubt))


def _parsed(text: str, context: Context) -> Reply | Redirect:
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

"""A conversation about one problem. Each turn reads a message, amends the problem and advises again."""

import re
from dataclasses import replace

from causal_advisor.advice.assembly import Progress, advise_or_ask, declined, withheld
from causal_advisor.advice.follow_up import changes_between, reworded, why_not
from causal_advisor.advice.model import Advice, Provenance, Question
from causal_advisor.reading.reader import Reader
from causal_advisor.reading.replies import Decline, Explain, Reword
from causal_advisor.turns import State, after_reading, after_short_reply, cannot_pick_a_branch
from causal_tools import Problem, ProblemError, TooLarge
from causal_tools.problem import Data

MAX_MESSAGE_LENGTH = 20_000

_GO_AHEAD = "In a chat, if what I understood is right as it stands, say “go ahead”."
_LEFT_OPEN = (
    "Then these numbers cannot settle it, and any answer in the table may be the true one. "
    "Finding out what comes first, or an experiment that sets the cause at random, would."
)


class Conversation:
    def __init__(
        self, reader: Reader, progress: Progress, problem: Problem | None = None, data: Data | None = None
    ) -> None:
        self._read, self._progress, self._data = reader, progress, data
        self._history = [State(Provenance(reader="file"), problem=problem)]

    @property
    def state(self) -> State:
        return self._history[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 2 or (len(self._history) == 2 and self._history[0].problem is not None)

    def ask(self, message: str) -> Advice:
        """Advise on a message, in the light of the earlier ones. "undo" takes the last turn back."""
        message = _checked(message)
        command = message.casefold().strip(" .!")
        if command == "undo" and self.can_undo:
            return self._undo()
        if settled := after_short_reply(self.state, command):
            return self._go_on(settled)
        if cannot_pick_a_branch(self.state, command):
            return self._advice_on(self.state).model_copy(update={"changes": (_LEFT_OPEN,)})
        self._progress("Reading")
        outcome = self._read(message, replace(self.state.context, data=self._data))
        reading = outcome.readings[0]
        if isinstance(reading.reply, Decline):
            return declined(reading.reply.reason, outcome.provenance)
        if isinstance(reading.reply, Explain | Reword) and not reading.doubts:
            return self._explain(reading.reply)
        return self._go_on(after_reading(self.state, message, outcome), outcome.hint)

    def adopt(self, problem: Problem, provenance: Provenance, messages: tuple[str, ...] = ()) -> Advice:
        """Go on with a problem that was built some other way, such as by interview."""
        return self._go_on(State(provenance, messages=messages, problem=problem))

    def _undo(self) -> Advice:
        self._history.pop()
        try:
            advice = self._advice_on(self.state)
        except ProblemError:  # A model file that asks nothing by itself.
            question = Question(text="What would you like to know?")
            advice = withheld(self.state.problem, [question], self.state.provenance)
        return advice.model_copy(update={"changes": ("Back to how it was.",)})

    def _explain(self, reply: Explain | Reword) -> Advice:
        """It explains the model in force, and says so of any change that is still waiting."""
        advice = self._advice_on(replace(self.state, waiting=None))
        explanation = why_not(advice, reply.option) if isinstance(reply, Explain) else reworded(advice, reply.text)
        return advice.model_copy(update={"explanation": explanation})

    def _go_on(self, state: State, hint: str | None = None) -> Advice:
        advice = self._advice_on(state, hint)
        if state.waiting is None:
            if state.base and state.problem:
                advice = advice.model_copy(update={"changes": changes_between(state.base, self.state.advice, advice)})
            state = replace(state, advice=advice)
        self._history.append(state)
        return advice

    def _advice_on(self, state: State, hint: str | None = None) -> Advice:
        if state.waiting or state.doubts or state.problem is None:
            offer = _GO_AHEAD if state.can_go_ahead and state.provenance.llm and not state.has_a_choice else None
            notes = tuple(filter(None, [None if state.has_a_choice else hint, offer]))
            return withheld(state.problem_to_show, state.questions, state.provenance, state.all_left_out, notes)
        return advise_or_ask(state.problem, state.provenance, self._progress, state.all_left_out)


def _checked(message: str) -> str:
    if len(message) > MAX_MESSAGE_LENGTH:
        raise TooLarge(f"the message has {len(message):,} characters; the limit is {MAX_MESSAGE_LENGTH:,}. Shorten it.")
    if re.search("[\ud800-\udfff\0]", message):
        raise ProblemError("the message is not UTF-8 text. Save it as UTF-8, or paste it in.")
    if not (message := message.lstrip("\ufeff").replace("\r\n", "\n").strip("\n").rstrip()):
        raise ProblemError("the message is empty. Describe the decision, with its options, chances and payoffs.")
    return message

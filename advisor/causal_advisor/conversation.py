"""A conversation about one problem. Each turn reads a message, amends the problem and advises again."""

import re
from dataclasses import dataclass, replace

from causal_advisor.advice.assembly import Progress, advise, declined, withheld
from causal_advisor.advice.follow_up import changes_between, reworded, why_not
from causal_advisor.advice.model import Advice, Provenance, Question
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.llm.comparison import how_it_differs
from causal_advisor.reading.reader import Outcome, Reader
from causal_advisor.reading.replies import Amend, Context, Decline, Explain, Reword
from causal_tools import Contradiction, Problem, ProblemError, TooLarge
from causal_tools.wording import capitalised

MAX_MESSAGE_LENGTH = 20_000
GO_AHEAD = "go ahead with what you understood"

_GOES_AHEAD = re.compile(rf"{GO_AHEAD}|go ahead|ignore (?:it|that|them|those)|leave (?:it|that|them) out")
_CONFIRMS = re.compile(r"(?:yes|yep|yeah|correct|right)(?:,? (?:it is|that['’]?s right|go ahead))?|that['’]?s right")
_PICKS = re.compile(r"(?:the |reading )?(1|2|first|second)(?: one| reading)?")


@dataclass(frozen=True)
class State:
    """All that a conversation knows. A turn makes a new one, so a turn that fails changes nothing."""

    messages: tuple[str, ...] = ()
    problem: Problem | None = None
    left_out: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # They withhold the answer until they are settled.
    unconfirmed: tuple[Reading, ...] = ()  # Readings that wait for the user to confirm or pick one.
    provenance: Provenance | None = None
    last_changed: tuple[str, ...] = ()
    last_doubts: tuple[str, ...] = ()  # About the latest message alone.
    advice: Advice | None = None


class Conversation:
    def __init__(self, reader: Reader, progress: Progress, problem: Problem | None = None) -> None:
        self._read, self._progress = reader, progress
        self._history = [State(problem=problem, provenance=Provenance(reader="file") if problem else None)]

    @property
    def state(self) -> State:
        return self._history[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 2

    def ask(self, message: str) -> Advice:
        """Advise on a message, in the light of the earlier ones. "undo" takes the last turn back."""
        message = _checked(message)
        command = message.casefold().strip(" .!")
        if command == "undo" and self.can_undo:
            self._history.pop()
            return self._latest().model_copy(update={"changes": ("Back to how it was.",), "explanation": ()})
        if settled := _settled(self.state, command):
            return self._advise(settled)
        self._progress("Reading")
        state = self.state
        asked = state.advice.questions if state.advice else ()
        context = Context(state.messages, state.problem, asked, state.last_changed, state.doubts, state.last_doubts)
        outcome = self._read(message, context)
        reply = outcome.readings[0].reply
        if isinstance(reply, Decline):
            return declined(reply.reason, outcome.provenance)
        if isinstance(reply, Explain | Reword) and state.problem and not outcome.question:
            advice = state.advice or self._advise(state)
            explanation = why_not(advice, reply.option) if isinstance(reply, Explain) else reworded(advice, reply.text)
            return advice.model_copy(update={"explanation": explanation, "changes": ()})
        return self._advise(_after(state, message, outcome), outcome)

    def adopt(self, problem: Problem, provenance: Provenance, messages: tuple[str, ...] = ()) -> Advice:
        """Go on with a problem that was built some other way, such as by interview."""
        return self._advise(State(messages=messages, problem=problem, provenance=provenance))

    def _latest(self) -> Advice:
        assert self.state.advice is not None
        return self.state.advice

    def _advise(self, state: State, outcome: Outcome | None = None) -> Advice:
        assert state.provenance is not None
        passing = outcome.readings[0].doubts if outcome else ()
        if outcome and outcome.question:
            question = Question(text=outcome.question, choices=_choices(state.unconfirmed))
            advice = withheld(outcome.readings[0].problem, [question], outcome.provenance, outcome.readings[0].left_out)
        elif passing or state.doubts or state.problem is None:
            questions = [Question(text=doubt) for doubt in (*passing, *state.doubts)]
            notes = (outcome.hint,) if outcome and outcome.hint else ()
            advice = withheld(state.problem, questions, state.provenance, state.left_out, notes)
        else:
            advice = self._solved(state.problem, state)
        if (before := state.advice) and advice.problem:
            advice = advice.model_copy(update={"changes": changes_between(before, advice)})
        # A message that was not understood changes nothing, so the next one is compared with the last real answer.
        is_a_detour = passing and state.problem is self.state.problem and state.advice is not None
        state = replace(state, last_doubts=passing)
        self._history.append(state if is_a_detour else replace(state, advice=advice))
        return advice

    def _solved(self, problem: Problem, state: State) -> Advice:
        assert state.provenance is not None
        try:
            return advise(problem, state.provenance, self._progress, state.left_out)
        except Contradiction as error:
            return withheld(problem, [Question(text=capitalised(str(error)))], state.provenance, state.left_out)


def _checked(message: str) -> str:
    if len(message) > MAX_MESSAGE_LENGTH:
        raise TooLarge(f"the message has {len(message):,} characters; the limit is {MAX_MESSAGE_LENGTH:,}. Shorten it.")
    if re.search("[\ud800-\udfff\0]", message):
        raise ProblemError("the message is not UTF-8 text. Save it as UTF-8, or paste it in.")
    if not (message := message.lstrip("\ufeff").replace("\r\n", "\n").strip("\n").rstrip()):
        raise ProblemError("the message is empty. Describe the decision, with its options, chances and payoffs.")
    return message


def _choices(readings: tuple[Reading, ...]) -> tuple[str, ...]:
    if len(readings) == 1:
        return ("yes",)
    first, second = readings
    return how_it_differs(first, second), how_it_differs(second, first)


def _settled(state: State, command: str) -> State | None:
    """The state once a short reply has confirmed a reading or waved a doubt aside. Code reads these, not an LLM."""
    if state.provenance is None:
        return None
    confirmed = state.provenance.model_copy(update={"confirmed_by": "user", "llm_calls": 0})
    pick = _PICKS.fullmatch(command)
    is_yes = len(state.unconfirmed) == 1 and (_CONFIRMS.fullmatch(command) or _GOES_AHEAD.fullmatch(command))
    position = int(pick is not None and pick[1] in ("2", "second"))
    if (pick or is_yes) and position < len(state.unconfirmed):
        return replace(_with_reading(state, state.unconfirmed[position]), provenance=confirmed)
    if state.doubts and state.problem and _GOES_AHEAD.fullmatch(command):
        waved = tuple(f"Set aside at your word: {doubt}" for doubt in state.doubts)
        return replace(state, doubts=(), left_out=(*state.left_out, *waved), provenance=confirmed)
    return None


def _after(state: State, message: str, outcome: Outcome) -> State:
    reading = outcome.readings[0]
    state = State() if reading.starts_afresh else state
    provenance = outcome.provenance
    if isinstance(reading.reply, Amend) and state.provenance:  # The model itself is still the one read before.
        provenance = provenance.model_copy(update={"reader": state.provenance.reader})
    state = replace(state, messages=(*state.messages, message), provenance=provenance, unconfirmed=())
    return replace(state, unconfirmed=outcome.readings) if outcome.question else _with_reading(state, reading)


def _with_reading(state: State, reading: Reading) -> State:
    state = replace(state, unconfirmed=())
    if reading.problem is None or (isinstance(reading.reply, Amend) and reading.doubts):
        return state  # Nothing that is half understood is applied.
    if not isinstance(reading.reply, Amend):
        return replace(
            state, problem=reading.problem, left_out=reading.left_out, doubts=reading.doubts, last_changed=()
        )
    return replace(
        state,
        problem=reading.problem,
        left_out=(*state.left_out, *reading.left_out),
        doubts=() if reading.reply.settles_doubts else state.doubts,
        last_changed=tuple(given.name for given in reading.reply.inputs) or state.last_changed,
    )

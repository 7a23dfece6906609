"""What a conversation knows, and how a turn changes that. Each makes a new state, so a failed one loses nothing."""

import re
from dataclasses import dataclass, replace

from causal_advisor.advice.answers import MAX_QUESTIONS
from causal_advisor.advice.model import Advice, Provenance, Question
from causal_advisor.reading.checking import Reading, editable
from causal_advisor.reading.llm.comparison import how_it_differs
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Amend, Context, Draft
from causal_advisor.text.quantities import find_quantities
from causal_tools import Problem
from causal_tools.registry import kind_of
from causal_tools.spec.findings import Branch
from causal_tools.wording import input_value, quoted

_GOES_AHEAD = re.compile(r"go ahead|ignore (?:it|that|them|those)|leave (?:it|that|them) out")
_CONFIRMS = re.compile(r"(?:yes|yep|yeah|correct|right)(?:,? (?:it is|that['’]?s right|go ahead))?|that['’]?s right")
_DOES_NOT_KNOW = re.compile(r"(?:i |we )?(?:do ?n[o'’]?t know|dunno|(?:have )?no idea)|(?:i['’]?m )?(?:not |un)sure")
_WORDS_IN_A_BARE_ANSWER = 3
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_PICKS = re.compile(r"(?:the |reading )?(1|2|first|second)(?: one| reading)?")


@dataclass(frozen=True)
class Waiting:
    """The latest message, which has changed nothing because its reading is in doubt."""

    message: str
    readings: tuple[Reading, ...]
    question: str | None  # Set if the user must confirm or choose a reading.
    can_go_ahead: bool


@dataclass(frozen=True)
class State:
    provenance: Provenance
    messages: tuple[str, ...] = ()
    problem: Problem | None = None
    base: Problem | None = None  # The problem that the latest change was made to.
    left_out: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # About the problem. They withhold the answer until they are settled.
    unplaced: tuple[str, ...] = ()  # Those that only a new draft or the user's word can settle.
    is_solvable: bool = True
    waiting: Waiting | None = None
    unapplied: tuple[str, ...] = ()  # Messages with numbers that waited, and were never settled.
    last_changed: tuple[str, ...] = ()
    advice: Advice | None = None  # The latest on the problem in force.

    @property
    def has_a_choice(self) -> bool:
        return self.waiting is not None and self.waiting.question is not None

    @property
    def can_go_ahead(self) -> bool:
        return self.waiting.can_go_ahead if self.waiting else bool(self.doubts and self.problem and self.is_solvable)

    @property
    def problem_to_show(self) -> Problem | None:
        return self.waiting.readings[0].problem if self.waiting and self.waiting.can_go_ahead else self.problem

    @property
    def questions(self) -> list[Question]:
        if self.waiting and self.waiting.question:
            first, *others = self.waiting.readings
            choices = (how_it_differs(first, others[0]), how_it_differs(others[0], first)) if others else ("yes",)
            return [Question(text=self.waiting.question, choices=choices)]
        return [Question(text=doubt) for doubt in (*self._latest_doubts, *self.doubts)]

    @property
    def context(self) -> Context:
        asked = tuple(self.questions) if self.has_a_choice else self.advice.questions if self.advice else ()
        return Context(self.messages, self.problem, asked, self.last_changed, self.doubts, self._latest_doubts)

    @property
    def _latest_doubts(self) -> tuple[str, ...]:
        return self.waiting.readings[0].doubts if self.waiting else ()

    @property
    def all_left_out(self) -> tuple[str, ...]:
        never = self.unapplied[: -1 if self.waiting and self.waiting.message in self.unapplied[-1:] else None]
        return (*(f"Not applied: {quoted(' '.join(said.split())[:120])}" for said in never), *self.left_out)


def after_reading(state: State, message: str, outcome: Outcome) -> State:
    reading = outcome.readings[0]
    if reading.starts_afresh and not outcome.question:
        state = State(outcome.provenance)
    provenance = outcome.provenance
    if state.problem and not isinstance(reading.reply, Draft):  # The model itself is still the one read before.
        provenance = state.provenance.model_copy(
            update=provenance.model_dump(include={"llm", "llm_calls", "retrieval_is_off"})
        )
    answers_a_doubt = state.waiting is not None and len(message.split()) <= _WORDS_IN_A_BARE_ANSWER
    state = replace(state, messages=(*state.messages, message), provenance=provenance, waiting=None)
    is_a_new_model = isinstance(reading.reply, Draft) and reading.problem is not None
    if not outcome.question and (is_a_new_model or not reading.doubts):
        now_cited = {quantity.value for quantity, _ in reading.cited}
        unapplied = [said for said in state.unapplied if not (answers_a_doubt or _numbers_in(said) <= now_cited)]
        return _applied(replace(state, unapplied=tuple(unapplied)), reading)
    # Of the built-in reader's doubtful changes, not even a part can be relied on.
    can_go_ahead = bool(outcome.question or (provenance.llm and reading.findings and reading.problem != state.problem))
    waiting = Waiting(message, outcome.readings, outcome.question, can_go_ahead)
    has_a_change = state.problem is not None and bool(_numbers_in(message))
    return replace(state, waiting=waiting, unapplied=(*state.unapplied, *[message] * has_a_change))


def _numbers_in(message: str) -> set[float]:
    return {quantity.value for quantity in find_quantities(message) if not quantity.is_incidental}


def after_short_reply(state: State, command: str) -> State | None:
    """The state once a short reply has confirmed a reading or waved doubts aside. Code reads these, and no LLM."""
    if picked := _after_picking_a_branch(state, command):
        return picked
    goes_ahead, pick = _GOES_AHEAD.fullmatch(command), _PICKS.fullmatch(command)
    confirmed = replace(state, provenance=state.provenance.model_copy(update={"confirmed_by": "user", "llm_calls": 0}))
    if (waiting := state.waiting) is None:
        return _waved_aside(replace(confirmed, base=None), state.doubts) if goes_ahead and state.can_go_ahead else None
    position = int(pick is not None and pick[1] in ("2", "second"))
    if waiting.question:
        is_yes = len(waiting.readings) == 1 and (goes_ahead or _CONFIRMS.fullmatch(command))
        if not ((pick or is_yes) and position < len(waiting.readings)):
            return None
    elif not (goes_ahead and waiting.can_go_ahead):
        return replace(state, waiting=None, base=None) if goes_ahead and state.problem else None
    reading = waiting.readings[position]
    if reading.starts_afresh:
        confirmed = State(confirmed.provenance, messages=(waiting.message,))
    unapplied = tuple(message for message in confirmed.unapplied if message != waiting.message)
    applied = _applied(replace(confirmed, waiting=None, unapplied=unapplied), reading)
    return _waved_aside(applied, reading.doubts)


def _branches_on_offer(state: State) -> tuple[Branch, ...]:
    forks = [fork for finding in state.advice.findings for fork in finding.forks] if state.advice else []
    return forks[0].branches if forks and not (state.waiting or state.doubts) else ()


def cannot_pick_a_branch(state: State, command: str) -> bool:
    """Whether this is "don't know", said when guessed arrows are all that is asked about."""
    asks_a_number = state.advice and any(question.input for question in state.advice.questions)
    return bool(_branches_on_offer(state) and not asks_a_number and _DOES_NOT_KNOW.fullmatch(command))


def _after_picking_a_branch(state: State, command: str) -> State | None:
    """A number answers the first question, if that is about a guessed arrow. So does a role's name."""
    branches = _branches_on_offer(state)
    if not branches or state.problem is None:
        return None
    opened = [branch for branch in branches if branch.label.casefold().startswith((f"{command},", f"{command} ("))]
    word = re.sub(r"^(?:it is|it['’]?s|reading|option)? ?(?:a|the)?\b ?| one$", "", command)
    word = "yes" if _CONFIRMS.fullmatch(command) else word
    for at, branch in enumerate(branches):
        is_named = f"(a {word})" in branch.label or opened == [branch] or command == branch.label.casefold()
        if is_named or word in (str(at + 1), _ORDINALS[at], branch.label.casefold()):
            problem = kind_of(state.problem).settle(state.problem, branch)
            provenance = state.provenance.model_copy(update={"llm_calls": 0})
            return replace(state, problem=problem, base=state.problem, provenance=provenance)
    return None


def _waved_aside(state: State, doubts: tuple[str, ...]) -> State:
    shown = doubts[:MAX_QUESTIONS]
    remaining = tuple(doubt for doubt in state.doubts if doubt not in shown)
    waved = tuple(f"Set aside at your word: {doubt}" for doubt in shown)
    return replace(state, doubts=remaining, left_out=(*waved, *state.left_out))


def _applied(state: State, reading: Reading) -> State:
    assert reading.problem is not None
    changed = replace(state, problem=reading.problem, base=state.problem)
    if not isinstance(reading.reply, Amend):
        return replace(
            changed,
            left_out=(*_dropped(state.problem, reading.problem), *reading.left_out),
            doubts=reading.doubts,
            unplaced=reading.unplaced,
            is_solvable=bool(reading.findings),
            last_changed=(),
        )
    settled = set(state.doubts) - set(state.unplaced) if reading.reply.settles_doubts else set()
    is_amended = state.provenance.is_amended or bool(reading.reply.inputs)
    return replace(
        changed,
        provenance=state.provenance.model_copy(update={"is_amended": is_amended}),
        left_out=(*state.left_out, *reading.left_out),
        doubts=(*reading.doubts, *(doubt for doubt in state.doubts if doubt not in settled)),
        unplaced=(*state.unplaced, *reading.unplaced),
        last_changed=tuple(given.name for given in reading.reply.inputs) or state.last_changed,
    )


def _dropped(before: Problem | None, after: Problem) -> list[str]:
    """The numbers that a new draft no longer has."""
    kept = {given.name for given in after.inputs} | {given.value for given in after.inputs}
    return [
        f"{input_value(given)}: the {given.words} is no longer in the model"
        for given in (editable(before).inputs if before else ())
        if not given.is_missing and kept.isdisjoint({given.name, given.value})
    ]

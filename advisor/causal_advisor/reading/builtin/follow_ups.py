"""Read a later message against the problem in hand. docs/chat.md shows what can be said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.causal.reading import queries_about
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.changes import (
    CORRECTS,
    MOST_LISTED,
    RELATIVE,
    Open,
    changed,
    distinct,
    read_changes,
)
from causal_advisor.reading.builtin.later.targets import CHANCE, named_by, telling
from causal_advisor.reading.builtin.later.values import misfit, values_in
from causal_advisor.reading.builtin.later.words import SMALL, lowered, root, vocabulary
from causal_advisor.reading.builtin.model_questions import is_a_query, is_counterfactual, read_question
from causal_advisor.reading.checking import editable
from causal_advisor.reading.replies import Amend, Context, Explain, Reword, Unused
from causal_tools import Problem
from causal_tools.network.spec import NOT_APPLICABLE
from causal_tools.network.tabulation import structure
from causal_tools.spec.inputs import PROBABILITY, Input, Recorded
from causal_tools.wording import listed, quoted

_WHY = vocabulary("why explain")
_BESIDE_WHY = (
    SMALL | _WHY | vocabulary("not just so but and ok can could should go choose pick best better answer ? . ,")
)
_REWORD = re.compile(
    r"in (?:other|plain|simpler?) (?:words|terms|english)|simpl(?:er|y|ify)|summar(?:y|i[sz]e)|rephrase"
)
_BESIDE_REWORD = SMALL | vocabulary("say put explain can could more again give ? . ,")
_PARTS_OF_THE_ADVICE = {
    r"what (?:would|could) change (?:this|that|it|your mind|the (?:answer|advice|choice))": "would_change",
    r"how (?:sure|confident|reliable) (?:are you|is (?:this|that|it))|can i trust (?:this|that|it)": "trust",
}
_AGREES = vocabulary("yes yeah yep ok okay sure fine accept use agreed good")
_BESIDE_AGREEING = SMALL | vocabulary("suggestion~ those both all sounds , . !")
_AND_THEN = re.compile(
    r"(?:does|would|will) (?:that|it|this) change (?:anything|things|the (?:answer|advice|choice))|(?:what )?then"
    r"|what (?:happens|changes)(?: then)?|thanks|thank you",
    re.IGNORECASE,
)
_LAST_PART = re.compile(r"(.*(?:[.?!;]\s|,\s(?=what|which|how|should|does|would|will)))(.+)", re.IGNORECASE | re.DOTALL)
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_PICK = re.compile(rf"(?:the |number |option )?\(?(\d|{'|'.join(_PLACES)})\)?(?: one)?[.!]?")
_MESSAGES_TO_LOOK_BACK = 6
_AS_A_QUERY = (
    "That asks what would have happened. Can you type it as a query? P(b[a=no]=yes | a=yes, b=yes) is the chance of b "
    "without a, in a case that had both."
)


@dataclass(frozen=True)
class FollowUp:
    reply: Amend | Explain | Reword
    to_confirm: str | None = None  # A question, if the reading rests on a guess.

    @property
    def is_clear(self) -> bool:
        return not (isinstance(self.reply, Amend) and self.reply.doubts)


def read_follow_up(message: str, context: Context) -> FollowUp:
    assert context.problem is not None
    waiting = _waiting(context)
    try:
        if waiting and (settled := _settled(message, waiting)):
            return FollowUp(settled)
        read = _read(message, context.problem, context, waiting)
        return FollowUp(Amend(doubts=(read.question,))) if isinstance(read, Open) else read
    except Unclear as unclear:
        is_a_stray_reply = waiting is not None and len(message.split()) < 4 and not values_in(message)
        return FollowUp(Amend(doubts=(waiting.question if waiting and is_a_stray_reply else str(unclear),)))


def _read(message: str, problem: Problem, context: Context, waiting: Open | None) -> FollowUp | Open:
    words = lowered(message)
    if is_a_query(message):
        return _asked(message, problem)
    if (plain := _REWORD.subn("", message.casefold()))[1] and _BESIDE_REWORD.issuperset(lowered(plain[0])):
        return FollowUp(Reword(text="{answer} {would_change}"))
    for pattern, part in _PARTS_OF_THE_ADVICE.items():
        if re.fullmatch(pattern, message.casefold().strip(" ?.")):
            return FollowUp(Reword(text=f"{{answer}} {{{part}}}"))
    if _WHY.intersection(words[:3]):
        return FollowUp(_why(words, problem))
    if _AGREES.intersection(words) and (_AGREES | _BESIDE_AGREEING).issuperset(words):
        return FollowUp(_accepted(problem, context))
    if queries := queries_about(problem, message):
        return FollowUp(Amend(questions=queries))
    has_values = bool(values_in(message))
    if not has_values and is_counterfactual(message):
        raise Unclear(_AS_A_QUERY)
    try:
        return _asked(message, problem)
    except Unclear:
        is_a_change = RELATIVE.intersection(words) and not re.match(r"(?:does|do|is|how|which)\b", message, re.I)
        if not (has_values or is_a_change) or _is_only_a_question(message):
            raise
    read = _changes(message, problem, context, waiting)
    if not (problem.questions or structure(problem).knows or (isinstance(read, FollowUp) and _asks(read))):
        raise Unclear("What would you like to know? Ask that first, and then change a number to see what follows.")
    return read


def _asks(follow_up: FollowUp) -> bool:
    return isinstance(follow_up.reply, Amend) and bool(follow_up.reply.questions)


def _is_only_a_question(message: str) -> bool:
    """Its numbers are then states or conditions, as in "what is the chance of A if B is 5?"."""
    gives_no_chance = all(said.quantities and misfit(said, PROBABILITY) for said in values_in(message))
    is_of_chance = gives_no_chance and bool(CHANCE.intersection(lowered(message))) and "given" in lowered(message)
    return is_of_chance or bool(re.match(r"(?:what(?:['’]s| is| are)|how likely|which)\b", message, re.IGNORECASE))


def _asked(message: str, problem: Problem) -> FollowUp:
    is_a_story = bool(problem.inputs) and not any(isinstance(given.source, Recorded) for given in problem.inputs)
    asked = read_question(message, problem, keeps_evidence=is_a_story and not structure(problem).knows)
    question = f"I took {listed(asked.guesses)}, which makes the question {asked.query}. Is that right?"
    return FollowUp(Amend(questions=(asked.query,)), question if asked.guesses else None)


def _changes(message: str, problem: Problem, context: Context, waiting: Open | None) -> FollowUp | Open:
    then = FollowUp(Amend())
    if (parts := _LAST_PART.fullmatch(message)) and not values_in(parts[2]):
        if _AND_THEN.fullmatch(parts[2].strip(" ?.!")):
            message = parts[1]
        elif parts[2].rstrip().endswith("?"):
            message, then = parts[1], _asked(parts[2], problem)
    inputs = editable(problem).inputs
    changes = read_changes(message, inputs, _in_mind(message, inputs, context, waiting))
    assert isinstance(then.reply, Amend)
    if isinstance(changes, Open):
        if then.reply.questions and then.reply.questions != (problem.questions or ("best",)):
            raise Unclear("I could not tell which number changes. Can you give the change first, and then ask?")
        return changes
    earlier = waiting.settled if waiting and changes[0].name in {given.name for given in waiting.candidates} else ()
    return replace(then, reply=then.reply.model_copy(update={"inputs": distinct([*earlier, *changes])}))


def _in_mind(message: str, inputs: Sequence[Input], context: Context, waiting: Open | None) -> list[Input]:
    """What "it" or a bare value could be for. After a message that was not understood, nothing is assumed."""
    if waiting and waiting.clause is None:
        return list(waiting.candidates)
    if context.last_doubts:
        return []
    asked = [question.input for question in context.asked if question.input]
    names = [*asked, *(context.last_changed if CORRECTS.match(message) or not asked else ())]
    return [given for name in dict.fromkeys(names) for given in inputs if given.name == name]


def _waiting(context: Context) -> Open | None:
    """The change that the last question was about. Reading its message again gives the same question."""
    if not context.last_doubts or context.problem is None:
        return None
    inputs = editable(context.problem).inputs
    for message in reversed(context.messages[-_MESSAGES_TO_LOOK_BACK:]):
        for before in (replace(context, last_doubts=()), context):
            try:
                read = _changes(message, context.problem, before, None)
            except Unclear:
                continue
            if isinstance(read, Open) and read.question in context.last_doubts:
                return read
    named = [given for given in inputs if any(quoted(given.words) in doubt for doubt in context.last_doubts)]
    return Open(context.last_doubts[0], tuple(named)) if len(named) == 1 else None


def _settled(message: str, waiting: Open) -> Amend | None:
    """The change, if the message picks one of the inputs that were listed."""
    if waiting.clause is None:
        return None
    unused: tuple[Unused, ...] = ()
    if pick := _PICK.fullmatch(message.strip().casefold()):
        place = int(pick[1]) if pick[1].isdigit() else _PLACES.index(pick[1]) + 1
        if not 1 <= place <= min(MOST_LISTED, len(waiting.candidates)):
            return Amend(doubts=(waiting.question,))
        picked, unused = [waiting.candidates[place - 1]], (Unused(quote=message, reason="it picks from a list"),)
    else:
        words = tuple(word for word in lowered(message) if word not in ("one", "meant", "mean"))
        picked = named_by(words, waiting.candidates) if telling(words) and not values_in(message) else []
        # Among a few candidates, one telling word is enough: "the dud one".
        said = set(telling(words))
        picked = picked or [g for g in waiting.candidates if said and said <= set(telling(lowered(g.words)))]
    if len(picked) != 1 or "?" in message:
        return None
    return Amend(inputs=distinct([*waiting.settled, changed(picked[0], waiting.clause)]), unused=unused)


def _why(words: Sequence[str], problem: Problem) -> Explain | Amend:
    model = structure(problem)
    said = {root(word) for word in words if word not in _BESIDE_WHY}
    said |= {"a"} if words[-1] == "a" or words[-2:] == ("a", "?") else set()
    if not said and "not" not in words:
        return Explain()
    if not model.knows:
        raise Unclear("This problem has no options to compare. Ask “why?” for how the answer was reached.")
    if problem.questions and not problem.questions[0].startswith("best"):  # The options must be on show first.
        return Amend(questions=("best",))
    options = [option for decision in model.knows for option in model.states[decision] if option != NOT_APPLICABLE]
    first = [option for option in model.states[next(iter(model.knows))] if option != NOT_APPLICABLE]
    roots = {option: {root(word) for word in lowered(option) if word not in _BESIDE_WHY - {"a"}} for option in options}
    for pool in (first, options):
        meant = [o for o in pool if said == roots[o]] or [o for o in pool if said and said <= roots[o]]
        if len(set(meant)) == 1:
            return Explain(option=meant[0])
    if said <= {root(word) for word in lowered(model.variables[next(iter(model.knows))].words)}:
        return Explain()
    raise Unclear(f"Which option do you mean: {listed(map(quoted, first), 'or')}? Ask “why not ...?” with its name.")


def _accepted(problem: Problem, context: Context) -> Amend:
    asked = {question.input for question in context.asked}
    suggested = tuple(given.name for given in problem.missing if given.name in asked and given.value is not None)
    if not suggested or context.last_doubts:
        raise Unclear(
            "There is no suggestion to accept. Which number would you like to give, or what shall I work out?"
        )
    return Amend(accept=suggested)

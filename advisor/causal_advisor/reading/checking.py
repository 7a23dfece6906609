"""Check a reader's reply against the user's words. What comes out is safe to act on, whatever went in."""

import re
from dataclasses import dataclass, replace

import causal_tools
from causal_advisor.reading.accounting import account_for
from causal_advisor.reading.grounding import Grounding, ground
from causal_advisor.reading.own_words import JUDGES, invented_figures, is_innocent
from causal_advisor.reading.quotations import UserText, user_text
from causal_advisor.reading.replies import Amend, Context, Decline, Draft, Explain, Reply, Reword
from causal_advisor.text.quantities import Quantity, find_quantities, scale_in
from causal_tools import Contradiction, Finding, Problem, ProblemError, TooLarge
from causal_tools.errors import unknown
from causal_tools.language.formula import words_in
from causal_tools.registry import kind_of, queries_of
from causal_tools.spec.inputs import PROBABILITY, Assumed, Recorded, Stated
from causal_tools.stress.literals import with_literals_named
from causal_tools.wording import capitalised, listed

_BETWEEN_MESSAGES = "\n\n"
_NO_MODEL = (
    "What are the options, what could happen under each, with what chance, and what would each outcome be worth?"
)
_AGREES = re.compile(
    r"\b(?:yes|yeah|yep|ok(?:ay)?|sure|fine|accept\w*|use|agreed?|right|good|correct|go (?:ahead|with))\b", re.I
)


@dataclass(frozen=True)
class Reading:
    reply: Reply
    problem: Problem | None = None
    findings: tuple[Finding, ...] = ()  # Bare values, for comparing readings. Empty if the problem cannot be solved.
    doubts: tuple[str, ...] = ()  # Any of these withholds the answer.
    left_out: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()  # What a second try could mend. Their harm has already been undone.
    cited: tuple[tuple[Quantity, str], ...] = ()  # Each number used, with the label that it was given.
    starts_afresh: bool = False  # It owes nothing to earlier messages.


def editable(problem: Problem) -> Problem:
    """The problem with a name for each of its numbers, if it has few enough, so that a message can change one."""
    try:
        return with_literals_named(problem, Recorded())
    except ProblemError:
        return problem


def check_reply(reply: Reply, message: str, context: Context, *, is_trusted: bool = False) -> Reading:
    """`is_trusted` is for the built-in reader, whose questions are our own words."""
    if isinstance(reply, Decline):
        return Reading(reply)
    if context.problem is None and not isinstance(reply, Draft):
        return Reading(reply, doubts=(_NO_MODEL,), faults=("there is no problem yet. Reply with a draft, or decline.",))
    if isinstance(reply, Explain | Reword):
        return Reading(reply, context.problem)
    # The space keeps the sign of a reply such as "-15k" from being taken for a bullet.
    text = user_text(_BETWEEN_MESSAGES.join(m if "\n" in m else f" {m}" for m in (*context.messages, message)))
    doubts = tuple(doubt for doubt in reply.doubts if is_trusted or is_innocent(doubt, text))
    reading = Reading(reply, doubts=doubts or (_NO_MODEL,) * bool(reply.doubts))
    try:
        if isinstance(reply, Draft):
            return _solved(_drafted(reading, reply, text, len(text.text) - len(message), context))
        return _solved(_amended(reading, reply, text, len(text.text) - len(message), context))
    except Contradiction as error:  # A loop, which leaves no model to show.
        return replace(reading, doubts=(capitalised(str(error)), *doubts))
    except ProblemError as error:
        problem = context.problem if isinstance(reply, Amend) else None
        return _broken(replace(reading, problem=problem), error, is_trusted and problem is not None)


def _broken(reading: Reading, error: ProblemError, is_readable: bool) -> Reading:
    """An error in a reader's own draft is about names that the user never saw, so it is not passed on."""
    doubt = capitalised(str(error)) if is_readable or isinstance(error, TooLarge) else _NO_MODEL
    return replace(reading, doubts=reading.doubts or (doubt,), faults=(*reading.faults, str(error)))


def _drafted(reading: Reading, draft: Draft, text: UserText, start: int, context: Context) -> Reading:
    if draft.problem is None:
        return replace(reading, doubts=reading.doubts or (_NO_MODEL,))
    problem = with_literals_named(draft.problem, Assumed())
    faults = [
        f"a formula holds the number {given.value} ({given.words}). Make it a named input with a source."
        for given in problem.inputs[len(draft.problem.inputs) :]
    ]
    kind = kind_of(problem)
    in_use = kind.inputs_used(problem) | {word for query in problem.questions for word in words_in(query)}
    faults += [
        f"input {given.name} is in no formula. Use it, or list its words under 'unused'."
        for given in problem.inputs
        if given.name not in in_use and isinstance(given.source, Stated)
    ]
    grounding = ground(
        (given for given in problem.inputs if given.name in in_use), text, context.problem and editable(context.problem)
    )
    title = problem.title if problem.title and is_innocent(problem.title, text) else None
    problem = kind.complete(problem.model_copy(update={"inputs": tuple(grounding.inputs), "title": title}))
    _require_no_claims_in_names(problem, text, context.problem)

    starts_afresh = bool(grounding.cited) and all(quantity.start >= start for quantity in grounding.cited)
    # Earlier numbers were accounted for when they were read, if a model came of them.
    first = start if starts_afresh or context.problem else 0
    reading = _accounted(replace(reading, problem=problem, faults=tuple(faults)), draft, grounding, text, first)
    if not problem.inputs and not reading.doubts:  # Only its author's own zeros and ones could decide it.
        reading = replace(reading, doubts=(_NO_MODEL,))
    return replace(
        reading, starts_afresh=starts_afresh and len(grounding.cited) >= len(grounding.inputs) - len(problem.missing)
    )


def _amended(reading: Reading, amend: Amend, text: UserText, start: int, context: Context) -> Reading:
    assert context.problem is not None
    names = {given.name for given in context.problem.inputs}
    problem = context.problem if all(given.name in names for given in amend.inputs) else editable(context.problem)
    known = {given.name: given for given in problem.inputs}
    in_queries = {word for query in amend.questions for word in words_in(query)}
    for name in {*amend.accept, *(given.name for given in amend.inputs if given.name not in in_queries)} - known.keys():
        raise ProblemError(f"{unknown('input', name, known)} To change the model's shape, send a whole draft.")
    changed = [
        known[given.name].model_copy(update={"value": given.value, "source": given.source})
        if given.name in known
        else given
        for given in amend.inputs
    ]
    grounding = ground(changed, text, problem)
    for old in (known[given.name] for given in changed if given.name in known):  # As in "30% instead of 40%".
        for quantity in text.quantities:
            if quantity.start >= start and isinstance(old.value, float) and abs(quantity.value) == abs(old.value):
                grounding.cited.setdefault(quantity, old)
    asked = {question.input for question in context.asked}
    accepted = [
        known[name].model_copy(update={"source": Assumed(accepted=True)})
        for name in amend.accept
        if name in asked and known[name].value is not None and _AGREES.search(text.text[start:])
    ]
    problem = problem.with_inputs(*grounding.inputs, *accepted)
    problem = problem.model_copy(update={"questions": amend.questions or problem.questions})
    _require_no_claims_in_names(problem, text, context.problem)
    return _accounted(replace(reading, problem=problem), amend, grounding, text, start)


def _shown_words(problem: Problem) -> set[str]:
    labels = {words for given in problem.inputs for words in (given.label, given.unit) if words}
    return (
        kind_of(problem).names(problem)
        | labels
        | {given.name.replace("_", " ") for given in problem.inputs if not given.label}
    )


def _query_numbers(problem: Problem) -> list[Quantity]:
    # A query is not prose: its commas and brackets part numbers, and never belong to one.
    return [q for query in problem.questions for term in re.split(r"[,()|=<>]", query) for q in find_quantities(term)]


def _require_no_claims_in_names(problem: Problem, text: UserText, earlier: Problem | None) -> None:
    """Names and labels appear in the advice, so they could smuggle in a figure or a verdict."""
    known = _shown_words(editable(earlier)) if earlier else set()
    suggested = {given.label for given in problem.inputs if given.name.startswith("number_") and given.is_missing}
    for words in sorted(_shown_words(problem) - known - suggested):
        if figures := invented_figures(words, text):
            raise ProblemError(f"the name {words!r} holds {listed(figures)}, which the user never wrote. Rename it.")
        if (advice := JUDGES.search(words)) and not text.spans_of(words):
            raise ProblemError(f"the name {words!r} passes judgement with {advice[0]!r}. Use the user's plain words.")
    for quantity in _query_numbers(problem) if not earlier or problem.questions != earlier.questions else ():
        is_known = (
            quantity.value in (0, 1) or text.has(quantity.value) or any(quantity.text in words for words in known)
        )
        if not (is_known or quantity.is_incidental):
            raise ProblemError(
                f"a query holds {quantity.text}, which the user never wrote. Use an input with a source."
            )


def _accounted(reading: Reading, reply: Draft | Amend, grounding: Grounding, text: UserText, start: int) -> Reading:
    assert reading.problem is not None
    kind = kind_of(reading.problem)
    as_names = [q for name in kind.names(reading.problem) for q in find_quantities(name) if q.text == name]
    values = {quantity.value for quantity in (*as_names, *_query_numbers(reading.problem))}
    used = {*grounding.cited, *(quantity for quantity in text.quantities if quantity.value in values)}
    account = account_for(text, start, used, reply.unused, kind.event_words(reading.problem))
    if _overlooks_a_scale(grounding, text):
        account.faults.append("the text gives a scale, such as thousands, that no input cites. Apply it, in 'scale'.")
        account.doubts.append("Your amounts seem to be in thousands or millions. What are they in full?")
    return replace(
        reading,
        doubts=(*reading.doubts, *account.doubts),
        left_out=tuple(account.left_out),
        faults=(*reading.faults, *grounding.faults, *account.faults),
        cited=tuple((quantity, given.words) for quantity, given in grounding.cited.items()),
    )


def _overlooks_a_scale(grounding: Grounding, text: UserText) -> bool:
    if any(isinstance(given.source, Stated) and given.source.scale for given in grounding.inputs):
        return False
    amounts = [
        quantity
        for quantity, given in grounding.cited.items()
        if given.unit != PROBABILITY and quantity.form in ("plain", "money")
    ]
    phrases = re.findall(
        r"\bin\s+(?:\S+\s+)?(?:thousands|millions|billions)\b|\([$€£]\s?(?:k|m|bn|'?000s?)\)", text.text, re.I
    )
    return any(not q.is_scaled and q.value for q in amounts) and any((scale_in(phrase) or 0) > 1 for phrase in phrases)


def _solved(reading: Reading) -> Reading:
    if reading.problem is None:
        return reading
    try:
        problem = causal_tools.check(reading.problem)
        return replace(reading, findings=tuple(causal_tools.solve(problem, query) for query in queries_of(problem)))
    except Contradiction:  # It is the user's to settle, and a repair could only hide it. The advice will ask.
        return reading
    except ProblemError as error:
        if not isinstance(reading.reply, Draft):
            raise
        # A model that the reader had doubts about may be unfinished, and still worth showing.
        return _broken(reading if reading.doubts else replace(reading, problem=None), error, False)

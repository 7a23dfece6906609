"""Check a reader's reply against the user's words. What comes out is safe to act on, whatever went in."""

import re
from dataclasses import dataclass, replace

import causal_tools
from causal_advisor.reading import causal_drafts, claims, table_drafts
from causal_advisor.reading.accounting import Books, account_for
from causal_advisor.reading.grounding import DOES_NOT_KNOW, Grounding, ground, overlooks_a_scale
from causal_advisor.reading.own_words import is_a_plain_question, is_innocent
from causal_advisor.reading.premises import Premises, rules_of
from causal_advisor.reading.quotations import UserText, user_text
from causal_advisor.reading.replies import Amend, Context, Decline, Draft, Explain, Reply, Reword
from causal_advisor.text.quantities import Quantity, find_quantities
from causal_tools import Contradiction, Finding, Problem, ProblemError, TooLarge
from causal_tools.errors import unknown
from causal_tools.language.formula import words_in
from causal_tools.registry import kind_of, queries_of
from causal_tools.solving import completed
from causal_tools.spec.inputs import Assumed, Recorded, Source, Stated
from causal_tools.stress.literals import with_literals_named
from causal_tools.wording import capitalised

_NO_MODEL = (
    "What are the options, what could happen under each, with what chance, and what would each outcome be worth?"
)
_NO_CAUSES = "What affects what, which figures do you have, and what would you like to know of them?"
_NOT_UNDERSTOOD = "I could not make that fit the model. Which number should change, or what would you like to know?"
_AGREES = re.compile(r"\b(?:yes|yeah|yep|ok(?:ay)?|sure|fine|accept\w*|use|agreed?|right|good|correct|go)\b", re.I)
_DEMURS = re.compile(r"\?|n['’]t\b|\b(?:no|not|nope|never|but|wrong|instead)\b", re.I)


@dataclass(frozen=True)
class Reading:
    reply: Reply
    problem: Problem | None = None
    findings: tuple[Finding, ...] = ()  # Bare values, for comparing readings. Empty if the problem cannot be solved.
    doubts: tuple[str, ...] = ()  # Any of these withholds the answer.
    unplaced: tuple[str, ...] = ()  # Those doubts that code raised about a number. No reader can declare them settled.
    left_out: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()  # What a second try could mend. Their harm has already been undone.
    cited: tuple[tuple[Quantity, str], ...] = ()  # Each number used, with the label that it was given.
    starts_afresh: bool = False  # It owes nothing to earlier messages.


@dataclass(frozen=True)
class _Turn:
    context: Context
    text: UserText  # All the user's messages about this problem.
    start: int  # Where the latest begins.
    is_trusted: bool
    is_causal: bool

    @property
    def no_model(self) -> str:
        return _NO_CAUSES if self.is_causal else _NO_MODEL

    def fault(self, error: ProblemError) -> str:
        return table_drafts.for_the_llm(error) if self.context.data else str(error)


def editable(problem: Problem) -> Problem:
    """The problem with a name for each of its numbers, if it has few enough, so that a message can change one."""
    try:
        return with_literals_named(problem, Recorded())
    except ProblemError:
        return problem


def check_reply(
    reply: Reply, message: str, context: Context, *, is_trusted: bool = False, is_causal: bool = False
) -> Reading:
    """`is_trusted` is for the built-in reader, whose questions and reasons are our own words.

    `is_causal` says that a draft's equations are meant as causes, even if it has no arrows or facts to show it.
    """
    if isinstance(reply, Decline):
        return Reading(reply)
    # The space keeps the sign of a reply such as "-15k" from being taken for a bullet.
    text = user_text("\n\n".join(said if "\n" in said else f" {said}" for said in (*context.messages, message)))
    turn = _Turn(context, text, len(text.text) - len(message), is_trusted, is_causal)
    fallback = turn.no_model if isinstance(reply, Draft) or context.problem is None else _NOT_UNDERSTOOD
    written = reply.doubts if isinstance(reply, Draft | Amend) else ()
    doubts = tuple(doubt for doubt in written if is_trusted or is_a_plain_question(doubt, text))
    reading = Reading(reply, doubts=doubts or (fallback,) * bool(written))
    try:
        if isinstance(reply, Draft):
            return _solved(_drafted(reading, reply, turn), turn)
        if context.problem is None:
            raise ProblemError("there is no problem yet. Reply with a draft, or decline.")
        if isinstance(reply, Amend):
            return _solved(_amended(reading, reply, context.problem, turn), turn)
        return _accounted(replace(reading, problem=context.problem), reply, Grounding(), turn, turn.start)
    except Contradiction as error:  # A loop, which leaves no model to show.
        return replace(reading, doubts=(capitalised(str(error)), *doubts))
    except ProblemError as error:
        # An error in a reader's own draft is about names that the user never saw, so it is not passed on.
        is_readable = isinstance(error, TooLarge) or (is_trusted and bool(isinstance(reply, Amend) or context.data))
        doubt = capitalised(str(error)) if is_readable else fallback
        problem = None if isinstance(reply, Draft) else context.problem
        return replace(reading, problem=problem, doubts=reading.doubts or (doubt,), faults=(turn.fault(error),))


def _drafted(reading: Reading, draft: Draft, turn: _Turn) -> Reading:
    if draft.problem is None:
        return replace(reading, doubts=reading.doubts or (turn.no_model,))
    text, context = turn.text, turn.context
    problem = with_literals_named(table_drafts.attached(draft.problem, context.data), Assumed())
    literals = problem.inputs[len(draft.problem.inputs) :]
    faults = [f"a formula holds {g.value} ({g.words}). Make it a named input with a source." for g in literals]
    earlier = context.problem and editable(context.problem)
    premises = _premises(problem, earlier, turn)
    problem, faults = causal_drafts.with_facts_labelled(premises.problem), [*faults, *premises.faults]
    written_by_code = {given.words for given in problem.inputs} - {given.words for given in draft.problem.inputs}
    in_use = kind_of(problem).inputs_used(problem) | words_in(" ".join(claims.queries_in(problem)))
    faults += [
        f"input {given.name} is in no formula. Use it, or list its words under 'unused'."
        for given in problem.inputs
        if given.name not in in_use and isinstance(given.source, Stated)
    ]
    grounding = ground((given for given in problem.inputs if given.name in in_use), text, earlier)
    title = problem.title if problem.title and is_innocent(problem.title, text) else None
    problem = completed(problem.model_copy(update={"inputs": tuple(grounding.inputs), "title": title}))
    known = (claims.shown_words(earlier) if earlier else set()) | written_by_code | table_drafts.words_of(problem)
    claims.require_plain_names(problem, text, known)
    claims.require_sourced_queries(problem, text, earlier)
    if not turn.is_trusted:
        claims.require_no_arithmetic_on_literals(problem)
        table_drafts.require_claims_for_options(problem, text, earlier)

    message = text.text[turn.start :]
    notes, doubts = causal_drafts.dropped(earlier, problem, message) if earlier and not turn.is_trusted else ([], [])
    starts_afresh = not doubts and _owes_nothing_to_earlier_messages(problem, grounding, turn)
    # Earlier numbers were accounted for when they were read, if a model with no open doubt came of them.
    first = turn.start if starts_afresh or (context.problem and not context.doubts) else 0
    reading = replace(reading, problem=problem, faults=tuple(faults), starts_afresh=starts_afresh)
    reading = _accounted(reading, draft, grounding, turn, first)
    if not (problem.inputs or reading.doubts or _stands_without_numbers(problem, turn)):
        return replace(reading, problem=None, doubts=(turn.no_model,))
    notes += ["The attached table, as the message gives all its own numbers"] * bool(context.data and not problem.data)
    return replace(reading, doubts=(*reading.doubts, *premises.doubts, *doubts), left_out=(*notes, *reading.left_out))


def _premises(problem: Problem, earlier: Problem | None, turn: _Turn) -> Premises:
    if turn.is_trusted or not (turn.is_causal or causal_drafts.speaks_of_causes(problem)):
        return Premises(problem)
    rules_are_in_doubt = causal_drafts.ASKS_OF_RULES in turn.context.doubts
    return causal_drafts.checked(problem, turn.text, earlier, rules_are_in_doubt=rules_are_in_doubt)


def _stands_without_numbers(problem: Problem, turn: _Turn) -> bool:
    """Claims and rules are checked or confirmed. Any other such model rests on its author's own zeros and ones."""
    is_causal = turn.is_causal or causal_drafts.speaks_of_causes(problem)
    has_a_decision = any(variable.kind == "decision" for variable in problem.model.variables)
    return bool(problem.data or (is_causal and not has_a_decision and (problem.model.arrows or rules_of(problem))))


def _owes_nothing_to_earlier_messages(problem: Problem, grounding: Grounding, turn: _Turn) -> bool:
    def is_quoted_in_this(source: Source) -> bool:
        return isinstance(source, Stated) and any(end > turn.start for _, end in turn.text.spans_of(source.quote))

    taken = [claim.source for claim in (*problem.model.arrows, *problem.model.assumptions) if not claim.is_a_guess]
    counted = [given.source for given in grounding.inputs if not given.is_missing]
    return (
        bool(grounding.cited or taken)
        and all(quantity.start >= turn.start for quantity in grounding.cited)
        and all(map(is_quoted_in_this, [*taken, *counted]))
    )


def _amended(reading: Reading, amend: Amend, current: Problem, turn: _Turn) -> Reading:
    text, message = turn.text, turn.text.text[turn.start :]
    names = {given.name for given in current.inputs}
    problem = current if all(given.name in names for given in amend.inputs) else editable(current)
    known = {given.name: given for given in problem.inputs}
    in_queries = {word for query in amend.questions for word in words_in(query)}
    for name in {*amend.accept, *(given.name for given in amend.inputs if given.name not in in_queries)} - known.keys():
        raise ProblemError(f"{unknown('input', name, known)} To change the model's shape, send a whole draft.")
    changed = [
        known.get(given.name, given).model_copy(update={"value": given.value, "source": given.source})
        for given in amend.inputs
    ]
    grounding = ground(changed, text, problem)
    for old in (known[given.name] for given in changed if given.name in known):  # As in "30% instead of 40%".
        for quantity in text.quantities_in([(turn.start, len(text.text))]):
            if isinstance(old.value, float) and abs(quantity.value) == abs(old.value):
                grounding.cited.setdefault(quantity, old)
    agrees = _AGREES.search(message) and not (_DEMURS.search(message) or DOES_NOT_KNOW.search(message))
    asked = {question.input for question in turn.context.asked}
    accepted = [
        known[name].model_copy(update={"source": Assumed(accepted=True)})
        for name in amend.accept
        if agrees and name in asked and known[name].value is not None
    ]
    shown = claims.shown_words(problem)
    problem = problem.with_inputs(*grounding.inputs, *accepted)
    claims.require_plain_names(problem, text, shown)
    if amend.questions:
        asking = problem.model_copy(update={"questions": amend.questions})
        claims.require_sourced_queries(asking, text, problem)
        if not turn.is_trusted:
            table_drafts.require_claims_for_options(asking, text, problem)
        problem = completed(asking)
    reading = replace(reading, problem=problem)
    if reading.doubts and not (amend.inputs or amend.questions):  # It only asks what the message's numbers are for.
        return reading
    return _accounted(reading, amend, grounding, turn, turn.start)


def _accounted(
    reading: Reading, reply: Draft | Amend | Explain | Reword, grounding: Grounding, turn: _Turn, first: int
) -> Reading:
    assert reading.problem is not None
    text, kind = turn.text, kind_of(reading.problem)
    as_names = [q for name in kind.names(reading.problem) for q in find_quantities(name) if q.text == name]
    values = {quantity.value for quantity in (*as_names, *claims.query_numbers(reading.problem))}
    if isinstance(reply, Draft):  # Formulas may hold these two as they are.
        values |= {0, 1}
    elif not isinstance(reply, Amend):  # To mention a number that the model already has changes nothing.
        values |= {given.value for given in reading.problem.inputs if isinstance(given.value, float)}
    used = {*grounding.cited, *(quantity for quantity in text.quantities if quantity.value in values)}
    takes_facts = bool(reading.problem.model.facts) or (turn.is_causal and isinstance(reply, Draft))
    takes_facts &= reading.problem.data is None
    is_a_codebook = reading.problem.data and not turn.is_trusted and isinstance(reply, Draft)
    excuses = (*(table_drafts.codebook_excuses(reading.problem, text) if is_a_codebook else ()), *reply.unused)
    events = set() if reading.problem.data else kind.event_words(reading.problem)
    if takes_facts:  # Half of 76/80 does not account for it.
        values |= {given.value for given in reading.problem.inputs if isinstance(given.value, float)}
        used = {q for q in used if not q.parts or q.value in values or values.issuperset(q.parts)}
    books = Books(text, used, excuses, events, turn.start, turn.is_trusted, takes_facts)
    account = account_for(books, first)
    if overlooks_a_scale(grounding, text) and not reading.problem.data:  # There, a scale is a column's own.
        account.faults.append("the text gives a scale, such as thousands, that no input cites. Apply it, in 'scale'.")
        account.doubts.append("Your amounts seem to be in thousands or millions. What are they in full?")
    return replace(
        reading,
        doubts=(*reading.doubts, *account.doubts),
        unplaced=tuple(account.doubts),
        left_out=tuple(account.left_out),
        faults=(*reading.faults, *grounding.faults, *account.faults),
        cited=tuple((quantity, given.words) for quantity, given in grounding.cited.items()),
    )


def _solved(reading: Reading, turn: _Turn) -> Reading:
    if reading.problem is None:
        return reading
    try:
        problem = causal_tools.check(reading.problem)
        findings = tuple(causal_tools.solve(problem, query) for query in queries_of(problem))
        for finding in findings if isinstance(reading.reply, Draft) and not (turn.is_trusted or problem.data) else ():
            claims.require_a_true_unit(finding.unit or "", turn.text)
        return replace(reading, findings=findings)
    except Contradiction:  # It is the user's to settle, and a repair could only hide it. The advice will ask.
        return reading
    except ProblemError as error:
        is_the_users = isinstance(error, TooLarge) or (turn.is_trusted and reading.problem.data is not None)
        if not isinstance(reading.reply, Draft) or is_the_users:
            raise
        # The built-in reader's doubts come with an unfinished model, from which an interview can start.
        problem_to_show = reading.problem if turn.is_trusted and reading.doubts else None
        doubts = reading.doubts or (turn.no_model,)
        return replace(reading, problem=problem_to_show, doubts=doubts, faults=(*reading.faults, turn.fault(error)))

"""Read a conversation about a table. Each turn reads all its messages again, so that no other state is kept."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.causal.statements import ARROW
from causal_advisor.reading.builtin.data.clauses import Clause, clauses_in
from causal_advisor.reading.builtin.data.columns import Columns
from causal_advisor.reading.builtin.data.queries import QUERIES
from causal_advisor.reading.builtin.data.request import Open, Request, items_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.checking import editable
from causal_advisor.reading.replies import Context, Draft, Unused
from causal_tools import Problem
from causal_tools.data.opening import table_of
from causal_tools.language.arrows import Link, links_in
from causal_tools.network.facts import COMPLETE
from causal_tools.network.spec import Claim, Network
from causal_tools.spec.inputs import Assumed, Stated
from causal_tools.wording import listed, quoted

NO_QUESTION = (
    "What would you like to know of the table? You can ask “what is the effect of A on B?”, “which A is best for B?”, "
    "“which 100 rows should get A?” or “what causes B?”."
)
_OR_GO_ON = " If it bears on the answer, please put it another way. If not, leave it out, or in a chat say “go ahead”."
_OF_THE_GRAPH = ("said causes", "said shares", "said complete", "said rest", "said measured")
_DESIGNS = {"instrument", "cutoff", "periods"}
_SAME_AS = {"said randomised": "random", "said trial": "random", "said sole": "adjust"}
_ADDS = re.compile(r"\b(?:also|too|as well)\b|^and\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?P<yes>yes|yeah|yep)(?:,? it was)?|no|nope", re.IGNORECASE)


@dataclass(frozen=True)
class TableReading:
    draft: Draft
    set_aside: tuple[str, ...] = ()  # Words of earlier messages that were asked about, and never put another way.
    has_a_question: bool = True


def read_about_a_table(message: str, context: Context) -> TableReading:
    request, messages = Request(Columns(table_of(Problem(data=context.data)))), (*context.messages, message)
    given = editable(context.problem) if context.problem else Problem()
    for said in messages:
        earlier = [clause for clause in request.clauses if clause.kind == "unread"]
        _hear(request, said)
    unread = [clause for clause in request.clauses if clause.kind == "unread"]
    doubts = [f"I could not read {quoted(c.quote[:200])}." for c in unread if not any(c is old for old in earlier)][:2]
    try:
        problem = _problem(request, given)
    except Unclear as unclear:
        has_a_question = not str(unclear).startswith(NO_QUESTION)
        return TableReading(Draft(problem=None, doubts=(*doubts, str(unclear))), has_a_question=has_a_question)
    if question := _about_the_assignment(request, problem.model):
        return TableReading(Draft(problem=None, doubts=(*doubts, question)))
    # Every word is in a clause or is asked about, so no number can have been overlooked.
    unused = tuple(Unused(quote=said, reason="It was read.") for said in messages)
    notes = tuple(f"Not read: {quoted(clause.quote[:200])}" for clause in unread if clause in earlier)
    return TableReading(Draft(problem=problem, unused=unused, doubts=tuple(d + _OR_GO_ON for d in doubts)), notes)


def _about_the_assignment(request: Request, model: Network) -> str | None:
    """The tool asks this too, but not after a plain "no", nor when a few sentences happen to leave the cause alone."""
    ends = {link.target for claim in model.arrows for link in links_in(claim.says)}
    if not request.causes or ends & {*request.causes} or request.take(*_DESIGNS, "said complete", "said shares"):
        return None
    which = f"columns were fixed before {listed(request.causes)}, and could affect both it and the outcome?"
    if request.take("observed"):
        return f"Which {which} Name them, or say “all of them” or “none”."
    is_prose = any(not ARROW.search(claim.quote) for claim in request.take("said causes"))
    return f"Was {listed(request.causes)} assigned at random? If not, which {which}" if is_prose else None


def _hear(request: Request, message: str) -> None:
    """Let a message answer the open question, ask a new one, or take the place of what was said on its subject."""
    is_open, text = False, message.strip().rstrip(".!")
    try:
        _problem(request, Problem())
    except Open as asked:
        first, rest, *_ = [*re.split(r"[,;.]\s+", text, maxsplit=1), ""]
        if choice := asked.choice_in(first, request.columns):
            request.answers[asked.question], text = choice, rest
        is_open = True
    except Unclear:
        is_open = True
    kinds = {clause.kind for clause in request.clauses}
    # Only then can the tool have asked how the cause was assigned.
    was_asked = not (is_open or kinds & {*_DESIGNS, "adjust", "discover", "validate"})
    was_asked &= "allocate" not in kinds or "observed" in kinds
    if was_asked and (bare := _YES_OR_NO.fullmatch(text)):
        new = [Clause("random" if bare["yes"] else "observed", text)]
    else:
        new = [replace(c, kind=_SAME_AS.get(c.kind, c.kind)) for c in clauses_in(text, request.columns)]
    if any(clause.kind in QUERIES for clause in new):
        request.clauses, was_asked = _still_true(request, new), False
    new = [_as_meant(clause, request.columns, was_asked=was_asked) for clause in new]
    replaced = {clause.kind for clause in new} - {"unread", *_OF_THE_GRAPH}
    replaced |= {"random", "observed"} if replaced & {"random", "observed"} else set()
    replaced -= {"adjust", "where", "by", "cost"} if _ADDS.search(text) else set()
    request.clauses = [*(clause for clause in request.clauses if clause.kind not in replaced), *new]


def _as_meant(clause: Clause, columns: Columns, *, was_asked: bool) -> Clause:
    if clause.kind == "random" and was_asked:
        return replace(clause, slots={**clause.slots, "is a reply": "yes"})
    if clause.kind == "reply":
        is_of_columns = not clause["list"] or any(map(columns.matches, items_in(clause["list"])))
        return replace(clause, kind="adjust" if was_asked and is_of_columns else "unread")
    return (
        replace(clause, kind="unread")
        if clause.kind.startswith("said") and clause.kind not in _OF_THE_GRAPH
        else clause
    )


def _still_true(request: Request, new: Sequence[Clause]) -> list[Clause]:
    """Arrows outlast a question. How a cause was assigned is kept for another question about the same cause."""
    old = [clause for clause in request.clauses if clause.kind in QUERIES]
    if not old:
        return [clause for clause in request.clauses if clause.kind != "unread"]
    causes: list[str | None] = [None, ""]
    with suppress(Open):
        causes = [request.term(c["x"]).column if c["x"] else None for c in (*old, *new) if c.kind in QUERIES]
    is_alike = len(set(causes)) == 1 and None not in causes and not request.take(*_DESIGNS)
    kept = (*_OF_THE_GRAPH, *("random", "observed", "adjust") * is_alike)
    # "All the others" would now take in the last outcome.
    return [clause for clause in request.clauses if clause.kind in kept and not (clause["all"] or clause["every"])]


def _problem(request: Request, given: Problem) -> Problem:
    request.inputs, request.causes, request.taken = {}, [], {"unread", "observed", "wanted"}
    questions = request.take(*QUERIES)
    if not questions:
        raise Unclear(f"{NO_QUESTION} The columns are {listed(request.columns.table.names, most=20)}.")
    if len(questions) > 1 and any(question.kind != "typed" for question in questions):
        raise Unclear("That asks more than one question. Which shall I take first?")
    queries = tuple(QUERIES[question.kind](request, question) for question in questions)
    model = _with_arrows(request, given.model)
    if spare := [clause for clause in request.clauses if clause.kind not in request.taken]:
        raise Unclear(f"I cannot use {quoted(spare[0].quote)} with that question. Can you ask it again without that?")
    return given.model_copy(update={"model": model, "questions": queries}).with_inputs(*request.inputs.values())


def _with_arrows(request: Request, model: Network) -> Network:
    arrows, closing = {claim.says: claim for claim in model.arrows}, {c.says: c for c in model.assumptions}
    for claim in request.take(*_OF_THE_GRAPH):
        source = Stated(quote=claim.quote)
        if claim.kind in ("said causes", "said shares"):
            one, other = (request.term(name).column for name in items_in(claim["list"]))
            says = str(Link(one, other, claim.kind == "said shares"))
            arrows.setdefault(says, Claim(says=says, source=source))
            closing.setdefault(COMPLETE, Claim(says=COMPLETE, source=Assumed()))
        elif claim.kind == "said complete" and arrows:
            closing[COMPLETE] = Claim(says=COMPLETE, source=source)
    return model.model_copy(update={"arrows": tuple(arrows.values()), "assumptions": tuple(closing.values())})

"""The query for each kind of question about a table."""

import re

from causal_advisor.reading.builtin.data.clauses import BETTER, DOWN, UP, WORSE, Clause
from causal_advisor.reading.builtin.data.columns import ROWS, Term
from causal_advisor.reading.builtin.data.designs import as_a_list, comparison_options, condition, design_options
from causal_advisor.reading.builtin.data.request import Request
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.text.words import stems
from causal_tools.language.arguments import unquoted
from causal_tools.language.formula import name_in_formula
from causal_tools.wording import listed, quoted

_TYPED_ARROW = re.compile(r"(\w+\(\s*(`[^`]+`|[\w ]+?)\s*(?:=[^|>]*?)?->\s*(`[^`]+`|\w+(?: \w+)*).*)(\)[^)]*)")


def _call(request: Request, tool: str, causes: str, outcome: Term, *options: str) -> str:
    given = [condition(request, clause) for clause in request.take("where") if clause["x"]]
    if any(test.startswith(f"{Term(outcome.column)} ") for test in given):
        raise Unclear(
            f"Rows picked by {outcome.column} cannot show an effect on it. Which rows count? Or say “all rows”."
        )
    arguments = ", ".join([f"{causes} -> {outcome}", *filter(None, options)])
    return f"{tool}({arguments}{' | ' * bool(given)}{', '.join(given)})"


def _contrast(request: Request, question: Clause) -> tuple[Term, str]:
    """The cause, and the same as a query's term."""
    clause = request.one("contrast") or question
    cause, baseline = request.term(clause["x"]), clause["b"] or clause["was"]
    if clause["of"] or (clause is not question and question["x"]):
        named = request.term(clause["of"] or question["x"]).column
        if named != cause.column:
            raise Unclear(f"Is the cause {named} or {cause.column}? Please ask again, with one of them.")
    levels = [Term(cause.column, level) for level in request.columns.levels.get(cause.column, ())]
    if len(levels) > 2 and not cause.level:
        cause = request.pick(f"Which {cause.column} do you want the effect of?", levels)
    others = [level for level in levels if level != cause]
    if baseline and not (cause.level and request.term(baseline) in others):
        raise Unclear(f"I can compare two levels of one column. Which two does {quoted(clause.quote)} mean?")
    if not (baseline or len(levels) > 2):
        return cause, str(cause)
    other = request.term(baseline) if baseline else request.pick(f"What is {cause.words} compared with?", others)
    return cause, f"{cause} vs {name_in_formula(other.level or '')}"


def _sign(request: Request, way: str, outcome: Term) -> int:
    """1 if the word asks for more of the outcome, and -1 if for less. Any other word asks for what is better."""
    if way in UP | DOWN:
        return 1 if way in UP else -1
    said = [c for c in request.take("wanted") if not c["y"] or request.term(c["y"]).column == outcome.column]
    sign = (1 if said[-1]["way"].lower() in UP else -1) if said else outcome.polarity
    sign = sign or (
        1
        if request.pick(f"Is it better to have more or less of {outcome.words}?", ["more", "less"]).column == "more"
        else -1
    )
    return -sign if way in WORSE else sign


def _with_a_level(request: Request, outcome: Term) -> Term:
    return request.level(outcome, f"Which value of {outcome.column} are you asking about?")


def _effect(request: Request, question: Clause) -> str:
    (cause, term), way = _contrast(request, question), question["way"].lower()
    outcome, verdict = _with_a_level(request, request.term(question["y"])), ""
    # A column that the user picked for "survival" may count deaths, and then a yes would mean no.
    are_named = request.columns.matches(question["x"]) and request.columns.matches(question["y"])
    if (
        question.kind == "does"
        and way in UP | DOWN | BETTER | WORSE
        and are_named
        and request.columns.has_a_direction(cause)
    ):
        verdict = " > 0" if _sign(request, way, outcome) * (-1 if question["less"] else 1) > 0 else " < 0"
    options = comparison_options(request, [cause.column], outcome.column)
    if groups := [name for clause in (question, *request.take("by")) for name in request.names(clause["list"])]:
        return _call(request, "subgroups", term, outcome, f"by={as_a_list(groups)}", *options)
    options += design_options(request, cause.column, outcome.column)
    return _call(request, "effect", term, outcome, *options) + verdict


def _aim(request: Request, question: Clause, causes: list[str]) -> tuple[Term, list[str]]:
    """The outcome, and the options that say which way it should go and how like is compared with like."""
    clause = question if question["y"] else request.one("aim")
    if clause:
        outcome = _with_a_level(request, request.term(clause["y"]))
    else:
        others = [Term(name) for name in request.columns.variables if name not in causes]
        others.sort(key=lambda term: (term.polarity <= 0, not term.polarity, term.column in request.columns.levels))
        asking = f"Which column is to be raised, or lowered, by {listed(causes)}?"
        outcome = _with_a_level(request, request.pick(asking, others, takes_a_column=True))
    sign = _sign(request, clause["way"].lower() if clause and request.columns.matches(clause["y"]) else "", outcome)
    return outcome, [*["goal=minimise"] * (sign < 0), *comparison_options(request, causes, outcome.column)]


def _choose(request: Request, question: Clause) -> str:
    named = {request.term(question[slot]) for slot in "xb" if question[slot]}
    column = request.term(question["x"]).column
    if question["b"] and named != {Term(column, level) for level in request.columns.levels.get(column, ())}:
        raise Unclear(f"I choose among all the levels of one column. Ask “which {column} is best?”, or for an effect.")
    outcome, options = _aim(request, question, [column])
    return _call(request, "choose", str(Term(column)), outcome, *options)


def _target(request: Request, question: Clause) -> str:
    noun, columns = question["noun"].lower(), request.columns
    ids = [s for s in columns.summaries.values() if s.is_id and stems(noun) <= stems(s.name)]
    is_a_row = any(s.distinct == columns.table.size or s.is_partial for s in ids) if ids else noun in ROWS
    if noun and (not is_a_row or any(term.column in columns.levels for term in columns.matches(noun))):
        request.pick(f"I list rows. Is each row a different one of the {quoted(noun)}?", ["yes"])
    cause, term = _contrast(request, question)
    if not columns.has_a_direction(cause):
        term = str(request.level(cause, f"Which value of {cause.column} would they get?"))
    outcome, options = _aim(request, question, [cause.column])
    limits = [f"top={request.number(question['n'], 'number to pick')}"] if question["n"] else []
    limits += [f"budget={request.number(budget['n'], 'budget')}"] if (budget := request.one("budget")) else []
    if cost := request.one("cost"):
        if cost["x"] and request.term(cost["x"]).column != cause.column:
            raise Unclear(f"You wrote {quoted(cost.quote)}. What does {cause.column} cost for each row?")
        limits.append(f"cost={request.number(cost['n'], 'cost') if cost['n'] else request.term(cost['b'])}")
    elif budget:
        raise Unclear(f"What does {cause.column} cost for one row? Say “each costs ...”, or “the cost is in COLUMN”.")
    limits += [f"eligible={condition(request, only)}"] if (only := request.one("eligible")) else []
    return _call(request, "target", term, outcome, *limits, *options)


def _allocate(request: Request, question: Clause) -> str:
    channels = request.names(question["list"])
    outcome, options = _aim(request, question, channels)
    if not ((budget := request.one("budget") or question)["n"]):
        raise Unclear("How large is the budget? Say “the budget is ...”.")
    if strays := [c for c in request.take("cost") if not c["x"] or request.term(c["x"]).column not in channels]:
        raise Unclear(f"Which of {listed(channels, 'or')} does {quoted(strays[0].quote)} speak of?")
    priced = {request.term(clause["x"]).column: clause["n"] for clause in request.take("cost")}
    prices = [f"{Term(name)}: {request.number(price, f'price of {name}')}" for name, price in priced.items()]
    limits = [f"budget={request.number(budget['n'], 'budget')}", f"prices=[{', '.join(prices)}]" * bool(prices)]
    return _call(request, "allocate", as_a_list(channels)[1:-1], outcome, *limits, *options)


def _discover(request: Request, question: Clause) -> str:
    """The causes of one column can be told from its effects only by learning the whole graph."""
    request.names(question["y"])
    return "discover"


def _typed(request: Request, question: Clause) -> str:
    """A reply on how the cause was assigned completes a typed query too."""
    parts, table = _TYPED_ARROW.fullmatch(question.quote), request.columns.table
    cause, outcome = (table.find(unquoted(parts[at])) if parts else None for at in (2, 3))
    options = comparison_options(request, [cause], outcome) if cause and outcome else []
    return f"{', '.join([parts[1], *options])}{parts[4]}" if parts else question.quote


QUERIES = {"effect": _effect, "does": _effect, "choose": _choose, "target": _target, "allocate": _allocate}
QUERIES |= {"discover": _discover, "validate": lambda request, question: "validate", "typed": _typed}

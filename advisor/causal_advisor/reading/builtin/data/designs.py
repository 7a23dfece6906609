"""What the user says of how the table came about, and of which rows count, as a query's options and conditions."""

import re
from collections.abc import Iterable

from causal_advisor.reading.builtin.data.clauses import Clause
from causal_advisor.reading.builtin.data.columns import ROWS, Term
from causal_advisor.reading.builtin.data.request import Request
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.text.quantities import find_quantities
from causal_tools.data.columns import plain
from causal_tools.data.identifiers import words_of
from causal_tools.language.formula import name_in_formula
from causal_tools.wording import listed, quoted

_AN_ARM = re.compile(r"\b(?:arm|variant|version|group|treat\w*|trt|assign\w*|condition)\b")
_AFTERWARDS = re.compile(r"(?:is )?(?:post|after)(?: treatment| period)?")
_TESTS = {"over": ">", "above": ">", "more than": ">", "greater than": ">", "under": "<", "below": "<"}
_TESTS |= {"less than": "<", "at least": ">=", "at most": "<=", "excluding": "!="}


def as_a_list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(name_in_formula, names))}]"


def comparison_options(request: Request, causes: list[str], outcome: str) -> list[str]:
    """How like is to be compared with like. With none, the tool asks."""
    stated, held = request.take("adjust"), list[str]()
    tools = [name for c in request.clauses if c.kind == "instrument" for name in request.names(c["list"])]
    for clause in stated:
        if clause["x"] and request.term(clause["x"]).column not in causes:  # As in "A came before B".
            raise Unclear(
                f"You wrote {quoted(clause.quote)}. Which came before {listed(causes)}? Say “... came before”."
            )
        others = [
            n for n in request.columns.variables if n not in {*causes, outcome, *tools, *request.names(clause["but"])}
        ]
        held += others if clause["all"] or clause["every"] else request.names(clause["list"])
    is_random = any(_randomises(request, clause, causes) for clause in request.take("random"))
    if request.take("observed") and is_random:
        raise Unclear(f"Was {listed(causes)} assigned at random? I read both that it was and that it was not.")
    request.causes = causes * (not (is_random or stated))
    return ["randomised=true"] * is_random + [f"adjust={as_a_list(dict.fromkeys(held))}"] * bool(stated)


def _randomises(request: Request, clause: Clause, causes: list[str]) -> bool:
    columns = request.columns
    named = [clause[slot] for slot in "xy" if clause[slot]]
    if named := [words for words in named if columns.matches(words) or not re.fullmatch("(?i)(the )?treatment", words)]:
        return {request.term(words).column for words in named} == {*causes}
    # "It was an A/B test" speaks of the column that holds the arms, which need not be the one asked about.
    arms = [name for name in columns.levels if _AN_ARM.search(words_of(name))]
    return bool(clause["is a reply"]) or (causes[0] in (arms or columns.levels) and len(causes) == 1)


def design_options(request: Request, cause: str, outcome: str) -> list[str]:
    """The designs that only `effect` takes."""
    options, columns = [], request.columns
    others = [name for name in columns.variables if name not in (cause, outcome)]
    if tools := [name for clause in request.take("instrument") for name in request.names(clause["list"])]:
        options.append(f"instrument={as_a_list(tools)}")
    if cutoff := request.one("cutoff"):
        running = {request.term(cutoff[slot]).column for slot in "xyb" if cutoff[slot]}
        if len(running) != 1 and (running or cause in columns.levels):
            numbers = [name for name in others if name not in columns.levels]
            running = {request.pick("Which column does the cutoff divide?", numbers, takes_a_column=True).column}
        options += [f"running={Term(name)}" for name in running - {cause}]
        options.append(f"cutoff={request.number(cutoff['n'], 'cutoff')}")
    if periods := request.take("periods"):
        pairs = [name for name in others if len(columns.levels.get(name, ())) == 2]
        marks = [request.term(clause["x"]) for clause in periods if clause["x"]]
        marks = marks or [Term(name) for name in pairs if _AFTERWARDS.fullmatch(words_of(name))]
        question = "Which column tells the rows after the change from those before it?"
        after = marks[0] if len(marks) == 1 else request.pick(question, pairs or others, takes_a_column=True)
        options.append(f"after={request.level(after, f'Which value of {after.column} means afterwards?')}")
    if population := request.one("population"):
        options.append(f"population={population['x'].lower() or 'all'}")
    return options


def condition(request: Request, clause: Clause) -> str:
    words = clause["test"].lower()
    test = _TESTS.get(words) or ("!=" if "not" in words else words if words[:1] in ("<", ">", "!") else "=")
    if value := clause["n"] or clause["b"]:
        if clause["x"].lower().split()[-1] in ROWS:  # As in "among dealers over 50".
            asking = f"Which column is {clause['test']} {value}?"
            column = request.pick(asking, request.columns.variables, takes_a_column=True).column
        else:
            column = request.term(clause["x"]).column
        numbers = [q for q in find_quantities(value) if q.text == value and not (q.is_ambiguous or q.is_incidental)]
        if numbers and column not in request.columns.levels:
            return f"{Term(column)} {test} {value if numbers[0].form == 'percent' else plain(numbers[0].value)}"
        return f"{Term(column)} {test} {value if numbers else name_in_formula(value.strip('`'))}"
    found = request.columns.matches(clause["x"])
    if len(found) != 1 or not (found[0].level or request.columns.is_yes_or_no(found[0].column)):
        raise Unclear(
            f"Which rows does {quoted(clause.quote)} mean? Name a column and a value, as in “where region is north” or "
            "“where age > 50”, or say “all rows”."
        )
    column, level = found[0].column, found[0].level or request.columns.levels[found[0].column][1]
    return f"{Term(column)} {test} {level if level.isdigit() else name_in_formula(level)}"

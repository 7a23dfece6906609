"""What a problem's queries need of a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_tools.fitting.mentions import mentioned, suppositions
from causal_tools.fitting.variables import placed
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.beliefs import Belief
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.recourse.question import Wish
from causal_tools.registry import Query, parse_query

_OF_THE_PLAN = ("best", "value_of", "control_of")
_OF_TABLES = ("value_of", "control_of", "explain", "most_relevant", "recourse", "nearest")


@dataclass(frozen=True)
class Needs:
    queries: tuple[Query, ...]
    named: frozenset[str]
    supposed: str  # The parts of the queries that set variables.
    only_looks: bool  # Every query is a chance or an average of what is seen, with nothing set.
    needs_mechanisms: bool  # Counts will not do.
    moves_numbers: bool  # A query searches over amounts.

    @property
    def text(self) -> str:
        return " ".join(query.text for query in self.queries)

    @property
    def outcomes(self) -> str:
        """The parts of the queries whose chances or averages are asked for."""
        questions = [query.question for query in self.queries]
        terms = [term for q in questions for term in (*getattr(q, "events", ()), *getattr(q, "outcomes", ()))]
        return ", ".join([*terms, *(getattr(question, "quantity", "") for question in questions)])


def needs_of(problem: Problem, texts: Sequence[str]) -> Needs:
    model = structure(problem)
    queries = tuple(part for query in map(parse_query, texts) for part in (query, query.rival) if part)
    text, tools = " ".join(texts), {query.tool.name for query in queries}
    named = mentioned(model.variables, text)
    if not tools.isdisjoint(_OF_THE_PLAN) or mentioned(model.totals(), text):
        named |= {payoff.name for payoff in model.payoffs} | model.knows.keys()
    if not tools.isdisjoint(("direct", "indirect")):  # The mediators are set too, measured or not.
        named |= {parent for name in named for parent in model.parents[name] if model.ancestors([parent]) & named}
    if any(getattr(query.question, "targets", None) == () for query in queries):
        named |= placed(model)
    if model.knows and not named.isdisjoint(model.knows.keys() | _after_a_decision(problem)):
        named |= {payoff.name for payoff in model.payoffs} | model.knows.keys()  # Open decisions follow the best plan.
    supposed = ", ".join(filter(None, (_supposed(query, named) for query in queries)))
    return Needs(
        queries,
        frozenset(named),
        supposed,
        only_looks=not supposed and all(isinstance(query.question, Belief) for query in queries),
        needs_mechanisms=not tools.isdisjoint(_OF_TABLES),
        moves_numbers=any(isinstance(query.question, Wish) for query in queries),
    )


def _after_a_decision(problem: Problem) -> set[str]:
    model = structure(problem)
    return {name for name in model.variables if not model.ancestors([name]).isdisjoint(model.knows)}


def _supposed(query: Query, named: set[str]) -> str:
    question, pieces = query.question, [suppositions(query.text)]
    if isinstance(question, ArrowQuestion):
        pieces += [term for terms in question.chain[:-1] for term in terms]
    elif isinstance(question, Wish):
        pieces += sorted(named) if question.change is None else question.change
    elif query.tool.name == "control_of":
        pieces.append(query.text)
    return ", ".join(filter(None, pieces))

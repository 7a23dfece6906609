"""`P`, `expected` and `best` have two engines. Full tables go to the faster, unless worlds are crossed."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from causal_tools.causal.tools.attribution import BENEFIT, HARM, NECESSITY, SUFFICIENCY
from causal_tools.causal.tools.beliefs import CAUSAL_CHANCE, CAUSAL_EXPECTED, WOULD
from causal_tools.causal.tools.choosing import CHOOSE
from causal_tools.causal.tools.effects import EFFECT
from causal_tools.causal.tools.fairness import FAIR
from causal_tools.causal.tools.mediation import DIRECT, INDIRECT
from causal_tools.errors import ProblemError
from causal_tools.language.arguments import terms, unquoted
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.formula import name_in_formula
from causal_tools.network.beliefs import CHANCE, EXPECTED, Belief
from causal_tools.network.best import BEST, Best
from causal_tools.network.completion import is_partial
from causal_tools.network.conditions import matching
from causal_tools.network.information import CONTROL_OF, VALUE_OF
from causal_tools.network.options import require_a_decision
from causal_tools.network.potentials import is_counterfactual
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.tool import Tool

Question = TypeVar("Question", bound=Spec)
Route = tuple[Tool[Any], Spec] | None  # The other tool and its question, or None to stay.


def _routed(
    plain: Tool[Question], route: Callable[[Problem, Question], Route], usage: dict[str, str]
) -> Tool[Question]:
    def forward(part: str, otherwise: Any = None) -> Any:
        def call(problem: Problem, question: Question, *rest: Any) -> Any:
            tool, asked = route(problem, question) or (plain, question)
            method = getattr(tool, part)
            return method(problem, asked, *rest) if method else otherwise

        return call

    def complete(problem: Problem, question: Question) -> Problem:
        try:
            return forward("complete")(problem, question)  # type: ignore[no-any-return]
        except ProblemError:
            # A model with no questions is loaded as if for `best`, which nobody may go on to ask.
            if problem.questions or not is_partial(problem):
                raise
            return problem

    parts = {part: forward(part) for part in ("run", "respond", "frame", "sweeps")}
    return replace(
        plain,
        usage={**plain.usage, **usage},
        complete=complete,
        focus=forward("focus", (frozenset(), frozenset())),
        worth_knowing=plain.worth_knowing and forward("worth_knowing", iter(())),
        **parts,
    )


def _belief_route(causal: Tool[Any]) -> Callable[[Problem, Belief], Route]:
    def route(problem: Problem, question: Belief) -> Route:
        texts = [*getattr(question, "events", ()), getattr(question, "quantity", ""), *question.given]
        is_causal = is_partial(problem) or any(map(is_counterfactual, texts)) or _sets_a_number(problem, question)
        return (causal, question) if is_causal else None

    return route


def _sets_a_number(problem: Problem, question: Belief) -> bool:
    model = structure(problem)
    settings = [
        term
        for condition in question.given
        if (do := re.fullmatch(r"do\s*\((.*)\)", condition, re.S))
        for term in terms(do[1])
    ]
    return any(
        (name := matching(unquoted(term.partition("=")[0]), model.ids)) in model.variables and name not in model.states
        for term in settings
    )


def _best_route(problem: Problem, question: Best) -> Route:
    if not is_partial(problem):
        return None
    model = structure(problem)
    if not model.knows:
        raise ProblemError(
            "the model has no decision. Ask a query, such as effect(cause -> outcome) or choose(cause -> outcome)."
        )
    require_a_decision(model)
    (decision, known), *others = model.knows.items()
    if others or len(model.objectives) > 1:
        raise ProblemError("with facts or hidden causes, the model can have only one decision and one objective.")
    if unfixed := sorted(
        name for name in known if not any(re.match(rf"`?{re.escape(name)}`?\s*=", term) for term in question.given)
    ):
        raise ProblemError(
            f"{decision} sees {unfixed[0]}. With facts or hidden causes, ask for one case at a time, as in "
            f"best({unfixed[0]}=STATE), or ask choose({decision} -> {model.objectives[0].name}) for one option for all."
        )
    chain = (name_in_formula(decision),), (name_in_formula(model.objectives[0].name),)
    return CHOOSE, ArrowQuestion(chain=chain, given=question.given)


def _needs_tables(problem: Problem, _: Spec) -> Route:
    if is_partial(problem):
        raise ProblemError("this question needs a table for every variable, and no facts or hidden causes.")
    return None


NETWORK_TOOLS: tuple[Tool[Any], ...] = (
    _routed(BEST, _best_route, {}),
    _routed(CHANCE, _belief_route(CAUSAL_CHANCE), dict(CAUSAL_CHANCE.usage)),
    _routed(EXPECTED, _belief_route(CAUSAL_EXPECTED), dict(CAUSAL_EXPECTED.usage)),
    _routed(VALUE_OF, _needs_tables, {}),
    _routed(CONTROL_OF, _needs_tables, {}),
)
CAUSAL_TOOLS: tuple[Tool[Any], ...] = (
    EFFECT,
    CHOOSE,
    DIRECT,
    INDIRECT,
    WOULD,
    NECESSITY,
    SUFFICIENCY,
    BENEFIT,
    HARM,
    FAIR,
)

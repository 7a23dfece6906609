"""Which of a reader's guesses about the columns an estimate rests on. The user is asked about those alone."""

from collections.abc import Sequence

from causal_tools.estimation.planning import Plan, plan_rows
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.running import on_its_own_cause
from causal_tools.estimation.terms import variables_behind, words_for
from causal_tools.language.arrows import ArrowQuestion, Link
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Branch, Column, Facts, Figure, Finding, Fork, Table
from causal_tools.wording import listed

_MOST_TRIED = 30
_MOST_OFFERED = 3
_LEAST_SHARE = 0.02  # With millions of rows, a shift of one standard error is nothing that a decision could feel.


def doubt_about(problem: Problem, question: ArrowQuestion, plan: Plan) -> Finding | None:
    guesses = [link for link, claim in structure(problem).links.items() if claim.is_a_guess]
    if plan.route in ("instrument", "front door", "formula"):
        return _about_the_route(problem, plan, guesses)
    if plan.route == "design" or not plan.guessed:
        return None
    try:
        return _about_the_columns(problem, on_its_own_cause(problem, question, plan)[0], plan, guesses)
    except CannotEstimate:  # The estimator itself will say why.
        return None


def _accepting(label: str, guesses: Sequence[Link], instead: Sequence[Link] | None = None) -> Branch:
    kept = guesses if instead is None else instead
    return Branch(label=label, removes=tuple(map(str, guesses)), adds=tuple(map(str, kept)))


def _asking(headline: str, fork: Fork, *tables: Table, figures: Sequence[Figure] = ()) -> Finding:
    facts = Facts(
        causal_model="Some arrows are guesses, and the answer rests on them.",
        method="Quick linear estimates, only to see which guesses matter." if tables else "Nothing was estimated.",
    )
    return Finding(headline=(headline,), forks=(fork,), tables=tables, figures=tuple(figures), facts=facts)


def _about_the_route(problem: Problem, plan: Plan, guesses: Sequence[Link]) -> Finding | None:
    """An instrument or a front door is right or wrong as a whole, and no table can tell which."""
    way = {name for term in plan.by_way_of for name in variables_behind(problem, term)} or set(plan.guessed)
    is_stated = plan.route == "instrument" and all(
        any(link.source == name and link not in guesses for link in structure(problem).links) for name in way
    )
    if is_stated or not any(way & {link.source, link.target} for link in guesses):
        return None
    names, cause, outcome = listed(words_for(problem, name) for name in sorted(way)), plan.cause, plan.outcome
    question = {
        "instrument": f"Does {names} affect {outcome} only through {cause}, and share no hidden cause with {outcome}?",
        "front door": f"Does {cause} affect {outcome} only through {names}, and does nothing hidden affect {names}?",
    }.get(plan.route, f"Are the guessed arrows of {names} right, as I show them?")
    fork = Fork(about=names, question=question, branches=(_accepting("Yes", guesses),))
    return _asking(f"The estimate would rest on a guess about {names}, which the table cannot test.", fork)


def _about_the_columns(
    problem: Problem, question: ArrowQuestion, plan: Plan, guesses: Sequence[Link]
) -> Finding | None:
    from causal_tools.estimation.adjusted.estimate import quick

    tried = plan.guessed[:_MOST_TRIED]
    rows = plan_rows(problem, question, plan, plan.guessed)

    def value(covariates: set[str]) -> tuple[float, float]:
        return quick(rows[plan.cause], rows[plan.outcome], [rows[name] for name in sorted(covariates)], rows.units)

    held = set(plan.covariates)
    usual, error = value(held)
    rivals = {name: value(held ^ {name})[0] for name in tried}
    # Columns that say the same thing can each be spared, though not all at once.
    with_none = value(held - set(plan.guessed))[0]
    slack = max(error, _LEAST_SHARE * abs(usual))
    moving = sorted(
        (name for name in tried if abs(rivals[name] - usual) > slack), key=lambda name: -abs(rivals[name] - usual)
    )
    if not moving and abs(with_none - usual) <= slack:
        return None
    before = [name for name in plan.guessed if name in held]
    after = [name for name in plan.guessed if name not in held]
    claims = [f"{_listed(problem, before)} came before {plan.cause}"] * bool(before)
    claims += [f"{plan.cause} can change {_listed(problem, after)}"] * bool(after)
    readings = [("As I guessed", usual), *((_otherwise(problem, plan, name), rivals[name]) for name in moving)]
    readings += [("None of them came before", with_none)] * (len(before) > 1)
    branches = [_accepting("Yes", guesses)]
    branches += [
        _accepting(f"Yes, but {_otherwise(problem, plan, name)}", guesses, _turned(problem, plan, guesses, name))
        for name in moving[:_MOST_OFFERED]
    ]
    unit = rows[plan.outcome].unit
    table = Table(
        title="Rough effect under each reading",
        columns=(Column(label="If"), Column(label="Effect", unit=unit)),
        rows=tuple(readings),
    )
    about = _listed(problem, moving or before)
    fork = Fork(about=about, question=f"Is it right that {listed(claims, 'and that')}?", branches=tuple(branches))
    return _asking(f"It depends on whether {about} came before {plan.cause}, which the table cannot show.", fork, table)


def _listed(problem: Problem, names: Sequence[str]) -> str:
    return listed((words_for(problem, name) for name in names), most=_MOST_TRIED)


def _otherwise(problem: Problem, plan: Plan, name: str) -> str:
    return f"{words_for(problem, name)} {'results from' if name in plan.covariates else 'came before'} {plan.cause}"


def _turned(problem: Problem, plan: Plan, guesses: Sequence[Link], name: str) -> list[Link]:
    """The guesses, with one variable moved to the other side of the cause."""
    causes, outcomes = (variables_behind(problem, end) for end in (plan.cause, plan.outcome))
    others = [link for link in guesses if name not in (link.source, link.target)]
    moved = [Link(cause, name) if name in plan.covariates else Link(name, cause) for cause in causes]
    return [*others, *moved, *(Link(name, outcome) for outcome in outcomes if outcome != name)]

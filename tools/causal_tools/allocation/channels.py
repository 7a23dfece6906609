"""What an `allocate` query says: the channels, what must be adjusted for, the prices and the limits."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causal_tools.allocation.brief import positive
from causal_tools.allocation.region import Terms
from causal_tools.errors import ProblemError, TooLarge, unknown
from causal_tools.estimation.guesses import doubt_about
from causal_tools.estimation.planning import Plan, require_earlier, unknowable
from causal_tools.estimation.stand_ins import held_fixed
from causal_tools.estimation.terms import in_the_table, name_of, number_in, variables_behind
from causal_tools.graphs.adjustment import is_adjustment_set, optimal_set, smallest_adjustment_set
from causal_tools.identification.diagram import graph_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Finding
from causal_tools.wording import listed

MAX_CHANNELS = 10
_PRICE = re.compile(r"(.+?)\s*[:=]\s*([^:=]+)", re.DOTALL)
_LIMIT = re.compile(r"(.+?)\s*(<=?|>=?|==?)\s*([^<>=]+)", re.DOTALL)


def channels_of(problem: Problem, question: ArrowQuestion) -> tuple[str, ...]:
    channels = tuple(dict.fromkeys(name_of(problem, term) for term in question.causes))
    if len(channels) > MAX_CHANNELS:
        raise TooLarge(f"got {len(channels)} channels; the limit is {MAX_CHANNELS}. Group some of them.")
    return channels


def terms_of(problem: Problem, question: ArrowQuestion, channels: Sequence[str]) -> Terms:
    if (budget := question.option("budget")) is None:
        raise ProblemError("allocate needs the amount to split. Add budget=.")

    def parts(option: str, form: re.Pattern[str], example: str) -> list[tuple[int, tuple[str, ...]]]:
        found = []
        for item in question.listed(option) or ():
            if not (match := form.fullmatch(item)):
                raise ProblemError(f"cannot read {item!r:.80} in {option}. Write it as in [{channels[0]}{example}].")
            if (name := name_of(problem, match[1])) not in channels:
                raise ProblemError(f"in {option}, {unknown('channel', name, channels)}")
            found.append((channels.index(name), match.groups()[1:]))
        return found

    prices, lows, highs = np.ones(len(channels)), np.zeros(len(channels)), np.full(len(channels), np.inf)
    priced = parts("prices", _PRICE, ": 5")
    if len(dict(priced)) < len(priced):
        raise ProblemError("a channel has two prices. Keep one.")
    for at, (text,) in priced:
        prices[at] = positive(problem, text, f"the price of {channels[at]}")
    for at, (sign, text) in parts("limits", _LIMIT, " <= 100"):
        limit = number_in(problem, text, f"the limit on {channels[at]}")
        lows[at] = lows[at] if "<" in sign else max(lows[at], limit)
        highs[at] = highs[at] if ">" in sign else min(highs[at], limit)
    terms = Terms(prices, positive(problem, budget, "budget"), lows, highs)
    if (lows > highs).any() or lows @ prices > terms.budget * (1 + 1e-12):
        raise ProblemError("no split meets all the limits within the budget. Loosen a limit, or raise the budget.")
    return terms


def joint_plan(problem: Problem, question: ArrowQuestion, channels: Sequence[str]) -> Plan | Finding:
    """With no arrows, naming the channels is the user's word that they can be set and that `adjust` is enough."""
    if len(question.outcomes) != 1:
        raise ProblemError(f"got {len(question.outcomes)} outcomes. Ask about one at a time.")
    outcome, written = name_of(problem, question.outcomes[0]), question.listed("adjust")
    adjust = tuple(sorted({name_of(problem, term) for term in written or ()}))
    if len({outcome, *channels, *adjust}) < 1 + len(channels) + len(adjust):
        raise ProblemError(
            "a column may be a channel, the outcome or adjusted for, but only one of those. Remove the repeat."
        )
    is_randomised = question.flag("randomised") or question.flag("randomized")
    plan, model = Plan(listed(channels), outcome, adjust, is_randomised, adjust), structure(problem)
    for channel in channels:
        require_earlier(problem, replace(plan, cause=channel), adjust)
    if model.links or any(model.parents[name] for name in model.states):
        found = _by_the_graph(problem, question, plan, channels)
        if isinstance(found, Finding):
            return found
        plan = found
    for channel in channels if plan.guessed else ():
        alone = replace(plan, cause=channel, covariates=tuple(sorted({*plan.covariates, *channels} - {channel})))
        if doubt := doubt_about(
            problem, question.model_copy(update={"chain": ((f"`{channel}`",), question.outcomes)}), alone
        ):
            return doubt
    return replace(
        plan, words=f"adjusting for {listed(plan.covariates, most=8)}" if plan.covariates else "with no adjustment"
    )


def _by_the_graph(problem: Problem, question: ArrowQuestion, plan: Plan, channels: Sequence[str]) -> Plan | Finding:
    model, whole = structure(problem), graph_of(problem)
    for name in (*channels, plan.outcome):
        if not variables_behind(problem, name):
            raise ProblemError(f"in the model, {unknown('variable', name, model.variables)}")

    def behind(names: Sequence[str]) -> list[str]:
        return [variable for name in names for variable in variables_behind(problem, name)]

    graph = whole.projected(whole.mask([*in_the_table(problem), *behind([*channels, plan.outcome])]))
    x, y, held, given = (
        graph.mask(name for name in behind(names) if name in graph.names)
        for names in (channels, [plan.outcome], plan.covariates, question.given)
    )
    y, given = y & ~x, given & ~x
    if graph.descendants(y) & x or not y:
        return unknowable(f"By the model's arrows, {plan.outcome} causes a channel, and not the other way round.")
    # A range of a variable, as in age > 40, leaves the rest of its confounding to be adjusted for.
    fixed = graph.mask(held_fixed(problem, graph.named(given & graph.nodes & ~y), (), question.given))
    if question.listed("adjust") is not None:
        is_enough = all(is_adjustment_set(graph, x, y, held | known) for known in (given, fixed))
        smallest = best = held if is_enough else None
    else:
        smallest, best = smallest_adjustment_set(graph, x, y, graph.nodes, given), optimal_set(graph, x, y, graph.nodes)
    if smallest is None or smallest & graph.descendants(y):
        which = "those columns do not remove" if plan.covariates else "no set of columns removes"
        return unknowable(
            (
                f"By the model's arrows, {which} the confounding between {plan.cause} and {plan.outcome}, so no split "
                "can be valued."
            ),
            "Setting the amounts at random for a while would settle it.",
        )
    best = best if best is not None and is_adjustment_set(graph, x, y, best | given) else smallest
    best |= 0 if is_adjustment_set(graph, x, y, best | fixed) else given & ~fixed
    spared = given if is_adjustment_set(graph, x, y, smallest & ~given | fixed) else fixed
    doubted = {end for link, claim in model.links.items() if claim.is_a_guess for end in (link.source, link.target)}
    guessed = tuple(name for name in graph.named(graph.nodes & ~x & ~y) if name in doubted)
    covariates = tuple(sorted({*plan.covariates, *graph.named(best)}))
    return replace(plan, covariates=covariates, smallest=graph.named(smallest & ~spared), guessed=guessed)

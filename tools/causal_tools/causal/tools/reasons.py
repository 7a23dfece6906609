"""Why a question has no single number, and what would settle it, in two sentences at most."""

from causal_tools.causal.estimates import Estimate
from causal_tools.causal.knowledge.known import unknown_inputs
from causal_tools.causal.tools.posed import Posed
from causal_tools.identification.reasons import why_not
from causal_tools.identification.strategy import strategy
from causal_tools.language.binding import names_in
from causal_tools.network.facts import MONOTONE, assumptions_of, statement_in_words, statements_of
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed


def reasons(problem: Problem, posed: Posed, estimate: Estimate) -> tuple[str, ...]:
    if estimate.reason:
        return (estimate.reason,)
    is_causal = bool(posed.causes and posed.outcomes)
    why = why_not(problem, posed.causes, posed.outcomes, posed.observed) if is_causal else ()
    if estimate.is_across_worlds and not estimate.is_identified:
        return (_no_coupling(problem, estimate), *why[:1])
    if estimate.is_identified and (unknown := _not_known(problem)):
        return (f"A single number needs {unknown}.",)
    if why:
        # Where there are bounds, an instrument that has numbers is already in them.
        return (why[0], " ".join(why[1 : 3 if estimate.bounds else None]))
    plan = strategy(problem, posed.causes, posed.outcomes, posed.observed) if is_causal else None
    if not estimate.is_identified:
        model = structure(problem)
        if numeric := [model.variables[n].words for n in (plan.variables if plan else ()) if n not in model.states]:
            return (f"A single number needs rates for each level of {listed(numeric)}. Averages are not enough.",)
        return ("The arrows and hidden causes leave it open, however many cases are observed.",)
    if estimate.bounds:
        return ("The numbers that are known do not fix it. A full table of counts would narrow this.",)
    how = f" It can be found by {plan.words}." if plan else ""
    return (f"It needs more numbers than I can ask for one at a time, such as a table of counts.{how}",)


def _no_coupling(problem: Problem, estimate: Estimate) -> str:
    if not estimate.bounds:
        remedy = "Rates for each choice would bound it."
    elif any(assumption.kind == MONOTONE for assumption in assumptions_of(problem)):
        remedy = "Each case's own mechanism would settle it."
    else:
        remedy = "Knowing the mechanism would settle it, and knowing that the cause works only one way may."
    return f"Rates say how many cases go each way, but not which ones. {remedy}"


def _not_known(problem: Problem) -> str:
    unknown, model = unknown_inputs(problem), structure(problem)
    declined = [statement for statement in statements_of(problem) if unknown & names_in(statement.value)]
    return listed((f"the {statement_in_words(model, statement)}" for statement in declined), most=3)

"""The tool `choose`: which state of a cause to bring about, from its causal effects, with or without bounds."""

from dataclasses import replace

from causal_tools.causal.tools.attribution import shortfall
from causal_tools.causal.tools.averaging import causal_tool
from causal_tools.causal.tools.choices import Choice, answer
from causal_tools.causal.tools.contrasts import Outcome, outcome_of, population_of
from causal_tools.causal.tools.posed import Posed
from causal_tools.causal.tools.ranking import ranked_response
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.language.binding import Bound, Call
from causal_tools.network.conditions import matching, named
from causal_tools.network.potentials import bound_across_worlds, potentials_in, settings_in, under
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed, quoted

MAX_OPTIONS = 12


def _sign(model: Structure, question: ArrowQuestion) -> int:
    total = matching(unquoted(question.outcomes[0]), model.totals())
    return question.sign(model.totals()[total].goal if total else "maximise")


def _harm_penalty(
    model: Structure, question: ArrowQuestion, cause: str, outcome: Outcome, sign: int
) -> tuple[Bound, Bound] | None:
    """The weight on harm, and the outcome that it is measured from (Richens, Beard and Thompson 2022)."""
    aversion, default = question.option("harm_aversion"), question.option("default")
    if aversion is None:
        return None
    weight = bound_across_worlds(model, aversion)
    if default is None or potentials_in([weight]) or (isinstance(weight, float) and weight < 0):
        raise ProblemError(
            "harm_aversion is a number from 0 up, and needs the option that harm is measured from, as in "
            f"default={model.states[cause][0]}."
        )
    return Call("*", (float(-sign), weight)), under(outcome.formula, settings_in(model, f"`{cause}`={default}"))


def _cause(problem: Problem, question: ArrowQuestion) -> str:
    model = structure(problem)
    cause = named(model, question.causes[0])
    if len(question.causes) > 1 or cause not in model.states:
        raise ProblemError("the options are the states of one variable, as in choose(drug -> cured).")
    if len(model.states[cause]) > MAX_OPTIONS:
        raise TooLarge(f"{cause} has {len(model.states[cause])} states; choose compares at most {MAX_OPTIONS}.")
    if problem.model.risk:
        raise ProblemError(
            "choose ranks by averages, and the model has a risk attitude. Remove it, or give every table and ask "
            "for best."
        )
    return cause


def _choice(problem: Problem, question: ArrowQuestion) -> Choice:
    model, cause = structure(problem), _cause(problem, question)
    outcome, population = outcome_of(model, question.outcomes), population_of(model, question.given)
    if cause in population.settings:
        raise ProblemError(f"{cause} is what is chosen, so it cannot be set after the | as well.")
    sign, options = _sign(model, question), {}
    penalty = _harm_penalty(model, question, cause, outcome, sign)
    for state, label in enumerate(model.states[cause]):
        own = under(outcome.formula, {cause: state})
        harm = [Call("*", (penalty[0], shortfall(*(penalty[1], own)[::sign])))] if penalty and penalty[1] != own else []
        options[label] = population.mean(own, *harm)
    worth = outcome.words + ", with a penalty for harm" * bool(penalty)
    return Choice(cause, options, sign, outcome, population, worth, bool(penalty))


def _disclosures(model: Structure, question: ArrowQuestion, choice: Choice) -> dict[str, str]:
    options, aim = listed(map(quoted, choice.options), "or"), "maximise" if choice.sign > 0 else "minimise"
    default, weight = question.option("default"), question.option("harm_aversion")
    harm = f" Each unit of harm, against {default}, counts as {weight} more." * choice.counts_harm
    return {
        "choices": f"You choose {options} for {model.variables[choice.cause].words}, the same in every case.",
        "preferences": f"The aim is to {aim} {choice.outcome.words}.{harm} No discounting or horizon is added.",
        "risk": "Risk neutral. No safety constraint was set.",
    }


def _pose(problem: Problem, question: ArrowQuestion) -> Posed:
    choice = _choice(problem, question)
    posed = Posed(
        f"{choice.worth.removeprefix('the ')} under the best option{choice.population.words}",
        choice.outcome.unit,
        tuple(choice.options.values()),
        respond=lambda values: ranked_response(list(choice.options), values, choice.sign),
        facts=_disclosures(structure(problem), question, choice),
    )
    return replace(posed, answer=lambda estimator, explain: answer(estimator, posed, choice, explain))


CHOOSE = causal_tool(
    "choose",
    {
        "choose(drug -> outcome=cured)": ("The best state to set. Under bounds, the least worst-case regret"),
        "choose(drug -> died=yes, goal=minimise)": "The same, where less is better",
        "choose(drug -> cured, harm_aversion=weight, default=none)": "The same, counting harm extra",
    },
    lambda arguments: arrow_question(arguments, ("goal", "harm_aversion", "default")),
    _pose,
)

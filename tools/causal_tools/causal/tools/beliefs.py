"""`P`, `expected` and `would`, where the question is a counterfactual or the model has no full set of tables."""

from dataclasses import replace

from causal_tools.causal.estimates import Estimator
from causal_tools.causal.tools.attribution import with_monotony
from causal_tools.causal.tools.averaging import causal_tool, finding_of, with_headline
from causal_tools.causal.tools.contrasts import population_of
from causal_tools.causal.tools.grounds import with_grounds
from causal_tools.causal.tools.posed import Posed
from causal_tools.causal.tools.ranking import Ranking, rank, ranked_response
from causal_tools.language.binding import InState
from causal_tools.network.beliefs import CHANCE, EXPECTED, Belief, Expectation, Probability, open_variable, unit_of
from causal_tools.network.potentials import Potential, across_worlds_in_words, all_of, bound_across_worlds, condition_in
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Finding, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import capitalised, listed

_CERTAIN = 1e-12


def _pose(problem: Problem, question: Belief) -> Posed:
    model = structure(problem)
    population = population_of(model, question.given)
    if isinstance(question, Expectation):
        formula, unit = bound_across_worlds(model, question.quantity), unit_of(model, question.quantity)
        subject = f"expected {across_worlds_in_words(model, formula)}"
    elif name := open_variable(model, question):
        return _likeliest(problem, name, question)
    else:
        formula, unit = all_of([condition_in(model, term) for term in question.events]), PROBABILITY
        subject = f"chance that {across_worlds_in_words(model, formula)}"
    posed = Posed(subject + population.words, unit, (population.mean(formula),))

    def answer(estimator: Estimator, explain: bool) -> Finding:
        estimate = estimator.estimate(posed.averages[0])
        finding = finding_of(estimator, posed, estimate, explain)
        is_an_intervention = set(posed.causes) == population.settings.keys()
        finding = finding if is_an_intervention else with_monotony(finding, problem)
        return with_grounds(finding, problem, posed, estimate, tuple(posed.causes), names_its_set=is_an_intervention)

    return replace(posed, answer=answer)


def _likeliest(problem: Problem, name: str, question: Probability) -> Posed:
    model = structure(problem)
    population, words = population_of(model, question.given), model.variables[name].words
    states = {label: population.mean(InState(Potential(name), at)) for at, label in enumerate(model.states[name])}
    subject = f"chance of the likeliest state of {words}{population.words}"
    posed = Posed(
        subject, PROBABILITY, tuple(states.values()), respond=lambda values: ranked_response(list(states), values, 1)
    )

    def answer(estimator: Estimator, explain: bool) -> Finding:
        ranking = rank(estimator, states, 1)
        best = ranking.best[0] if ranking.best else next(iter(states))
        of_the_best = replace(posed, subject=f"chance that {words} is {best}{population.words}")
        finding = finding_of(estimator, of_the_best, ranking.estimates[best], explain)
        if not finding.is_knowable:
            return finding
        update = {"choice": best, "ties": ranking.best[1:]} if ranking.wins_throughout else {}
        finding = finding.model_copy(update={"scores": ranking.scores(PROBABILITY), **update})
        return _with_every_state(finding, words, ranking) if explain else finding

    return replace(posed, answer=answer)


def _with_every_state(finding: Finding, words: str, ranking: Ranking) -> Finding:
    likeliest = listed(ranking.best, "or") + " (a tie)" * bool(finding.ties)
    opening = (
        f"{words} is most likely {likeliest}."
        if finding.choice
        else f"Which state of {words} is likeliest cannot be known."
    )
    ends = ["Chance"] if len(finding.scores) == len(ranking.estimates) else ["At least", "At most"]
    columns = (Column(label=capitalised(words)), *(Column(label=end, unit=PROBABILITY) for end in ends))
    rows = tuple((label, *(e.ends or (None, None))[: len(ends)]) for label, e in ranking.estimates.items())
    finding = with_headline(finding, opening, *finding.headline)
    return finding.model_copy(update={"tables": (Table(title="Chances", columns=columns, rows=rows),)})


def _would(problem: Problem, question: Probability) -> Posed:
    event = all_of([condition_in(structure(problem), term) for term in question.events])
    posed, claim = _pose(problem, question), across_worlds_in_words(structure(problem), event)
    is_simple = isinstance(event, InState) and " would be " in claim
    denial = claim.replace(" would be ", " would not be ", 1) if is_simple else f"it is not so that {claim}"

    def answer(estimator: Estimator, explain: bool) -> Finding:
        assert posed.answer
        finding = posed.answer(estimator, explain)
        if finding.value is None or _CERTAIN < finding.value < 1 - _CERTAIN or finding.guarantee.method != "exact":
            opens = explain and finding.is_knowable
            return with_headline(finding, "It could go either way.", *finding.headline) if opens else finding
        finding = finding.model_copy(update={"verdict": finding.value > 0.5})
        opening = f"Yes: {claim}." if finding.verdict else f"No: {denial}."
        return with_headline(finding, opening, *finding.headline[1:]) if explain else finding

    return replace(posed, answer=answer)


CAUSAL_CHANCE = causal_tool(
    CHANCE.name,
    {
        "P(blind[treated=no]=yes | treated=yes, blind=yes)": (
            "A counterfactual: the brackets say what is supposed, and the rest is what happened"
        )
    },
    CHANCE.parse,
    _pose,
)
CAUSAL_EXPECTED = causal_tool(
    EXPECTED.name,
    {
        "expected(sales[ads=more] | ads=actual, sales=seen)": (
            "What a number would have been. Brackets may nest, as in y[x=yes, m[x=no]]"
        )
    },
    EXPECTED.parse,
    _pose,
)
WOULD = causal_tool(
    "would",
    {"would(alarm[fire=no]=yes | smoke=yes)": "Yes or no, where the mechanisms settle it; otherwise the chance"},
    CHANCE.parse,
    _would,
)

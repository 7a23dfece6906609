"""Whatever part of a true model the engine is told, what it says must hold in that model."""

import re

import numpy as np
import pytest
from pytest import approx

from causal_tools import Problem, check, parse_query, solve
from causal_tools.errors import Contradiction, TooLarge
from causal_tools.language.distributions import Draws
from causal_tools.spec.inputs import Input, Stated
from tests.tools.causal import scm as oracle
from tests.tools.causal.scm import STATES, counts, graph_of, questions, random_scm, rates, some_rates
from tests.tools.models import seeds

CLOSE = 1e-6


def _trial(scm, rng):
    name = str(rng.choice(list(scm.sizes)[:-1]))
    arms = [counts(scm, 1e6 * scm.joint(arm), arm) for arm in scm.cases([name])]
    return {text: value for arm in arms for text, value in arm.items()}


def _some_counts(scm, rng):
    return {text: value for text, value in counts(scm, 1e6 * scm.joint()).items() if rng.random() < 0.7}


def _monotone(scm, rng):
    links = [(parent, name) for name in scm.sizes for parent in scm.parents[name] if rng.random() < 0.7]
    assumptions = [f"monotone({parent}=b -> {name}=b)" for parent, name in links]
    return graph_of(scm, facts=counts(scm, 1e6 * scm.joint()), assumptions=assumptions)


def _some_tables(scm, rng):
    free = [name for name in scm.sizes if not any(name in pair for pair in scm.pairs) and rng.random() < 0.7]
    return {**oracle.with_tables(scm, free), "facts": some_rates(scm, rng)}


TOLD = {
    "counts": lambda scm, rng: graph_of(scm, facts=counts(scm, 1e6 * scm.joint())),
    "chances": lambda scm, rng: graph_of(scm, facts=rates(scm)),
    "some rates": lambda scm, rng: graph_of(scm, facts=some_rates(scm, rng)),
    "some counts": lambda scm, rng: graph_of(scm, facts=_some_counts(scm, rng)),
    "tables": lambda scm, rng: oracle.with_tables(scm, scm.sizes),
    "some tables": _some_tables,
    "mechanisms": lambda scm, rng: oracle.with_mechanisms(scm),
    "a trial": lambda scm, rng: graph_of(scm, facts=counts(scm, 1e6 * scm.joint()) | _trial(scm, rng)),
    "trial rates": lambda scm, rng: graph_of(scm, facts=some_rates(scm, rng) | some_rates(scm, rng, in_trials=True)),
    "monotone": _monotone,
}
PARTLY = ("some rates", "some counts", "some tables", "trial rates")


def problem_of(model, **more):
    return check(Problem.model_validate({"model": model, "questions": "identify(v0 -> v1)", **more}))


def setting(seed, told, most=6):
    rng = np.random.default_rng([seed, list(TOLD).index(told)])
    scm = random_scm(rng, confounded=told != "tables", monotone=told == "monotone", most=most)
    model = TOLD[told](scm, rng)
    if told in PARTLY and not scm.joint().all():
        model["facts"] = {text: value for text, value in model["facts"].items() if not _is_extreme(value)}
    return scm, problem_of(model), rng


def _is_extreme(value):
    """The engine takes a group to occur unless the facts rule it out, so "never" among others is "never" in it too.

    That is untrue of a model in which the group is empty, unless the engine is told the whole distribution.
    """
    return min(value, abs(1 - value)) < 1e-9


def require_true(finding, asked):
    truth = asked.worths[finding.choice] if asked.worths and finding.choice else asked.value
    assert not re.search("refute|invalid|No model|not quite fit|missing\\?", " ".join(finding.headline + finding.notes))
    if finding.value is not None:
        assert finding.value == approx(truth, abs=CLOSE)
    if finding.bounds:
        assert finding.bounds[0] - CLOSE <= truth <= finding.bounds[1] + CLOSE
    if finding.verdict is not None:
        assert finding.verdict == asked.is_fair
    if asked.worths and finding.choice:
        assert max(asked.worths.values()) - truth <= (finding.guarantee.gap or 0) + CLOSE


def _true_value(scm, text):
    def states(part):
        return {name: STATES.index(state) for name, state in re.findall(r"(v\d)=(\w)", part)}

    event, _, among = text.partition("|")
    settings = states(" ".join(re.findall(r"do\(.*?\)", among)))
    value = scm.chance(states(event), states(re.sub(r"do\(.*?\)", "", among)), settings)
    return None if value is None else min(value, 1.0)


def supplied(scm, problem, asked, finding):
    """The problem with true values for the numbers that were asked for. None if one may be about nobody."""
    whole = parse_query(asked.query).completed(problem)
    facts = {fact.value: fact.of for fact in whole.model.facts}
    values = {need.input: _true_value(scm, facts[need.input]) for need in finding.needs}
    if None in values.values() or (not scm.joint().all() and any(map(_is_extreme, values.values()))):
        return None
    return whole.with_inputs(*(Input(name=name, value=value, unit="probability") for name, value in values.items()))


def ask_and_check(scm, problem, asked, told, explain=True):
    finding = solve(problem, asked.query, explain=explain)
    if finding.needs:
        assert told not in ("tables", "mechanisms")
        if (problem := supplied(scm, problem, asked, finding)) is None:
            return "asked about nobody"
        finding = solve(problem, asked.query, explain=explain)
        if scm.joint().all():
            assert not finding.needs
        if finding.needs:
            return "asked again"
    require_true(finding, asked)
    is_whole = told in ("counts", "chances", "tables", "a trial", "monotone") and scm.joint().all()
    if told == "mechanisms" or (is_whole and asked.identify and solve(problem, asked.identify).verdict):
        assert finding.value is not None
    return "point" if finding.value is not None else "bounds" if finding.bounds else "unknown"


@pytest.mark.parametrize("told", TOLD)
@pytest.mark.parametrize("seed", seeds(6))
def test_every_answer_holds_in_the_true_model(seed, told):
    scm, problem, rng = setting(seed, told, most=3 if told in PARTLY and seed < 6 else 6)  # Sweeps are slow.
    every = questions(scm, rng)
    for at in rng.permutation(len(every))[:3]:
        try:
            ask_and_check(scm, problem, every[at], told, explain=at % 2 == 0)
        except TooLarge:
            assert len(scm.sizes) > 3


@pytest.mark.parametrize("seed", seeds(6))
def test_no_number_that_is_asked_for_is_needless(seed):
    rng = np.random.default_rng(seed)
    while True:
        scm = random_scm(rng, confounded=seed % 2, most=3)
        if scm.joint().all():
            problem, asked = problem_of(graph_of(scm, facts=some_rates(scm, rng))), questions(scm, rng)[seed % 3]
            if solve(problem, asked.query).needs:
                break
    whole = supplied(scm, problem, asked, finding := solve(problem, asked.query))
    answer = solve(whole, asked.query)

    require_true(answer, asked)
    for need in finding.needs:
        declined = Input(name=need.input, unit="probability", source=Stated(quote="no idea"))
        without = solve(whole.with_inputs(declined), asked.query)
        require_true(without, asked)
        assert without.value is None
        assert without.needs or answer.bounds is None or without.bounds != approx(answer.bounds)


@pytest.mark.parametrize("seed", seeds(6))
def test_a_batch_answers_as_its_members_do(seed):
    rng = np.random.default_rng(seed)
    scm = random_scm(rng, most=3)
    facts = rates(scm) if seed % 2 else counts(scm, 1000 * scm.joint())
    moved = str(rng.choice(list(facts)))
    problem = problem_of(graph_of(scm, facts={**facts, moved: "p"}), inputs={"p": facts[moved]})
    values = np.array([0, 0.2, 0.5, 0.7, 1]) * (1 if seed % 2 else 100)
    for asked in questions(scm, rng)[seed % 4 :: 8]:
        query = parse_query(asked.query)
        batch = query.tool.respond(problem, query.question, {"p": values}, Draws()).value
        for value, answer in zip(values, batch, strict=True):
            alone = problem.with_inputs(Input(name="p", value=value))
            try:
                finding = query.tool.run(alone, query.question, Draws(), False)
            except Contradiction:  # A batch is not tested against the arrows.
                continue
            if finding.value is None:
                assert np.isnan(answer)
            elif not (np.isnan(answer) and (value in values[[0, -1]] or not scm.joint().all())):
                assert answer == approx(finding.value, abs=CLOSE)


def luck_of_samples(trials):
    """Of samples from true models: how many were refused, how many had an interval, and how many of those held."""
    refused = intervals = held = 0
    for seed in trials:
        rng = np.random.default_rng(seed)
        while not (scm := random_scm(rng, confounded=seed % 2, most=4)).joint().all():
            pass
        sample = rng.multinomial(3000, scm.joint().ravel() / scm.joint().sum()).reshape(scm.joint().shape)
        asked = questions(scm, rng)[0]
        try:
            finding = solve(problem_of(graph_of(scm, facts=counts(scm, sample))), asked.query, explain=True)
        except Contradiction:
            finding = None
        refused += finding is None or not finding.is_knowable
        if finding and finding.interval:
            intervals += 1
            held += finding.interval[0] - 1e-9 <= asked.value <= finding.interval[1] + 1e-9
    return refused, intervals, held


def test_samples_are_seldom_refused_and_their_intervals_cover():
    refused, intervals, held = luck_of_samples(range(40))

    assert refused <= 1
    assert intervals > 10
    assert held / intervals > 0.8

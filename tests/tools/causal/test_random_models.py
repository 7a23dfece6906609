"""Whatever part of a true model the engine is told, what it says must hold in that model."""

import re

import numpy as np
import pytest
from pytest import approx

from causal_tools import Problem, check, parse_query, solve
from causal_tools.errors import TooLarge
from causal_tools.spec.inputs import Input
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


def problem_of(model, **more):
    return check(Problem.model_validate({"model": model, "questions": "identify(v0 -> v1)", **more}))


def setting(seed, told):
    rng = np.random.default_rng([seed, list(TOLD).index(told)])
    scm = random_scm(rng, confounded=told != "tables", monotone=told == "monotone")
    return scm, problem_of(TOLD[told](scm, rng)), rng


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
    """The problem with true values for the numbers that were asked for. None if one is about nobody."""
    whole = parse_query(asked.query).completed(problem)
    facts = {fact.value: fact.of for fact in whole.model.facts}
    values = {need.input: _true_value(scm, facts[need.input]) for need in finding.needs}
    if None in values.values():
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
    scm, problem, rng = setting(seed, told)
    every = questions(scm, rng)
    for at in rng.permutation(len(every))[:3]:
        try:
            ask_and_check(scm, problem, every[at], told, explain=at % 2 == 0)
        except TooLarge:
            assert len(scm.sizes) > 3

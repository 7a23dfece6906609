"""When two readings of a causal question count as one."""

import pytest

import causal_tools
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.llm.comparison import reconcile
from causal_advisor.reading.replies import Draft
from causal_tools import Finding, Problem


def model(outcome="cured", treated=0.8, source="file"):
    rows = [
        {"when": "drug", "chances": {"yes": treated, "no": "rest"}},
        {"chances": {"yes": 0.4, "no": "rest"}},
    ]
    variables = {
        "drug": {"kind": "chance", "table": {"yes": 0.5, "no": "rest"}},
        outcome: {"kind": "chance", "table": rows},
    }
    arrows = [{"says": f"drug -> {outcome}", "source": source}]
    return Problem.model_validate({"model": {"variables": variables, "arrows": arrows}})


def solved(*queries, **changes):
    problem = model(**changes)
    return Reading(Draft(problem=problem), problem, tuple(causal_tools.solve(problem, query) for query in queries))


def found(**finding):
    return Reading(Draft(problem=model()), model(), (Finding(query="P(cured=yes)", **finding),))


def agree(one, other):
    outcomes = {reconcile(*pair)[1] is None for pair in ((one, other), (other, one))}
    assert len(outcomes) == 1, "the order of the readings should not matter"
    return outcomes.pop()


LIKELY = "P(cured=yes | drug=yes) > 0.5"


@pytest.mark.parametrize(
    ("query", "changes", "is_agreed"),
    [
        ("P(cured=no | drug=yes) < 0.5", {}, True),
        ("expected(is_cured | drug=yes) > 0.5", {"outcome": "is_cured"}, True),
        ("P(cured=yes | drug=yes) < 0.5", {}, False),
        (LIKELY, {"treated": 0.7}, False),
        ("expected(cured | drug=yes) > 0.5", {"treated": 0.7}, False),
        ("P(well=yes | drug=yes) > 0.5", {"outcome": "well"}, True),
        ("P(well=yes | drug=yes) > 0.5", {"outcome": "well", "treated": 0.7}, False),
    ],
)
def test_one_verdict_may_be_reached_in_two_ways_but_not_from_two_models(query, changes, is_agreed):
    assert agree(solved(LIKELY), solved(query, **changes)) == is_agreed


def test_a_second_figure_that_the_other_model_contradicts_is_not_shown():
    main = "P(cured=yes | drug=no)"

    assert agree(solved(main, "expected(cured)"), solved(main))
    assert not agree(solved(main, "expected(cured)"), solved(main, treated=0.7))


def test_the_more_cautious_reading_is_shown():
    bare, guessing = solved("P(cured=yes | drug=yes)"), solved(LIKELY, source="assumed")

    assert reconcile(solved(LIKELY), bare) == ((bare,), None)
    assert reconcile(solved(LIKELY), guessing) == ((guessing,), None)


@pytest.mark.parametrize(
    ("one", "other", "is_agreed"),
    [
        ({"value": 0.2}, {"value": -0.2}, False),
        ({"value": 0.2, "verdict": True}, {"value": -0.2, "verdict": True}, True),
        ({"value": 0.2, "choice": "the drug"}, {"value": -0.2, "choice": "drug"}, True),
        ({"value": 0.2, "choice": "the drug"}, {"value": 0.2, "choice": "surgery"}, False),
        ({"bounds": (0.1, 0.5)}, {"bounds": (0.1, 0.6)}, False),
        ({"bounds": (0.1, 0.5)}, {"bounds": (0.1, 0.5), "is_knowable": False}, False),
        ({"verdict": True}, {}, False),
        ({"verdict": True, "adjust": ("age",)}, {"verdict": True, "adjust": ("patient_age",)}, True),
        ({"verdict": True, "adjust": ("age",)}, {"verdict": True, "adjust": ("income",)}, False),
        ({"verdict": True, "adjust": ()}, {"verdict": True, "adjust": None}, False),
    ],
)
def test_every_part_of_the_answer_must_agree(one, other, is_agreed):
    assert agree(found(**one), found(**other)) == is_agreed

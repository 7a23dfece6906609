"""What advice on causes says, beside its figures."""

import pytest

from causal_advisor import Advisor
from causal_tools import ProblemError, load
from causal_tools.files.problem_yaml import parse_problem
from tests.advisor.scripts import EXAMPLES

ONE_ARM = "model:\n  arrows: [x -> y]\n  facts:\n    P(y=yes | x=yes): 0.7\n"
CONFOUNDED = ONE_ARM.replace("x -> y", "x -> y, x <-> y") + "    P(y=yes | x=no): 0.3\n    P(x=yes): 0.5\n"


def advice_on(model, query):
    problem = parse_problem(model) if isinstance(model, str) else model
    return Advisor().solve(problem.model_copy(update={"questions": (query,)}))


@pytest.mark.parametrize(
    ("model", "query", "words"),
    [
        (ONE_ARM, "effect(x -> y)", "69 percentage points at 1%"),
        (ONE_ARM, "effect(x -> y) > 0.8", "from -30 to 70 percentage points"),
        (ONE_ARM + "    P(y=yes | x=no): 0.7", "choose(x -> y)", "would be 70%."),
        (CONFOUNDED, "effect(x -> y) < 0.8", "less than 80 percentage points"),
        (CONFOUNDED, "P(y=yes | do(x=yes)) < 0.9", "less than 90%"),
        (CONFOUNDED, "P(y=yes | do(x=yes)) > P(y=yes | do(x=no))", "separate bounds"),
    ],
)
def test_comparisons_and_sweeps_are_worded_for_what_they_measure(model, query, words):
    assert words in " ".join(advice_on(model, query).findings[0].headline)


def test_nothing_is_said_to_leave_unchanged_a_verdict_that_was_not_given():
    advice = advice_on(CONFOUNDED, "P(y=yes) > P(y=yes | do(x=yes))")

    assert (advice.answer.verdict, advice.would_change) == (None, ())


def test_not_is_never_passed_over():
    with pytest.raises(ProblemError, match="only a verdict"):
        advice_on(ONE_ARM, "not where_to_intervene(y)")


def test_variables_with_no_cause_share_a_sentence():
    sentences = advice_on("model:\n  arrows: [a -> y, b -> y]", "causes(a -> y)").understood.sentences

    assert sentences == ("A and b have no cause in the model.", "Y depends on a and b.")


def test_recourse_gives_the_new_level_and_how_its_cost_moves():
    advice = advice_on(load(EXAMPLES / "recourse.yaml"), "recourse(approved=yes | salary=75000, savings=25000)")

    assert advice.headline[0].startswith("Raise savings by $5,000, to $30,000.")
    assert advice.answer.choice == "raise savings by $5,000"
    assert "Score needed at $180,000 or $270,000 would make the cost $0 or $14,000." in advice.would_change
    assert not any("Not checked" in line for line in advice.would_change)

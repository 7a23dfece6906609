"""No arrow, assumption, rule or fact counts as the user's unless their words bear it out."""

import pytest

from causal_advisor.reading.causal_drafts import ASKS_OF_RULES
from causal_advisor.reading.checking import check_reply
from causal_advisor.reading.replies import Amend, Context, Draft
from causal_tools import Problem
from tests.advisor.scripts import stated

TEXT = (
    "We offer coaching. We mostly give it to beginners, who quit more anyway. The gym is near the station. "
    "The weather has been fine lately. Of the coached 30% quit, and 20% of the others. Does coaching make people quit?"
)
HINT = "We mostly give it to beginners, who quit more anyway"
VARIABLES = {
    "coaching": {"kind": "chance"},
    "experience": {"kind": "chance", "states": ["beginner", "veteran"]},
    "quits": {"kind": "chance"},
}
RATES = {
    "with_it": {"value": 0.3, "source": stated("30% quit")},
    "without": {"value": 0.2, "source": stated("20% of the others")},
}
FACTS = {"P(quits=yes | coaching=yes)": "with_it", "P(quits=yes | coaching=no)": "without"}


def claim(says, quote=None):
    return {"says": says, "source": stated(quote) if quote else "assumed"}


def problem(inputs=RATES, questions="P(quits=yes | coaching=yes)", **model):
    model = {"variables": VARIABLES, "facts": FACTS, "arrows": [claim("coaching -> quits")], **model}
    return Problem.model_validate({"inputs": inputs, "model": model, "questions": questions})


def read(drafted, text=TEXT, context=None, unused=()):
    return check_reply(Draft(problem=drafted, unused=unused), text, context or Context(), is_causal=True)


def sources(reading):
    model = reading.problem.model
    return {said.says: said.source.kind for said in (*model.arrows, *model.assumptions)}


@pytest.mark.parametrize(
    ("source", "kind", "is_a_fault"),
    [
        (stated(HINT), "stated", False),
        (stated("we mostly give it to"), "stated", False),
        (stated("The weather has been fine"), "assumed", False),
        (stated("Does coaching make people quit"), "assumed", False),
        (stated("30%"), "assumed", True),
        (stated("beginners"), "assumed", True),
        (stated("experience decides who is coached"), "assumed", True),
        ({"kind": "file"}, "assumed", False),
        ({"kind": "assumed", "accepted": True}, "assumed", False),
    ],
)
def test_an_arrow_is_stated_only_by_words_about_it(source, kind, is_a_fault):
    reading = read(problem(arrows=[{"says": "experience -> coaching, quits", "source": source}]))

    assert sources(reading) == {"experience -> coaching, quits": kind, "complete": "assumed"}
    assert reading.problem.model.arrows[0].is_a_guess == (kind == "assumed")
    assert bool(reading.faults) == is_a_fault


def test_a_quotation_covers_only_the_links_that_it_touches():
    variables = VARIABLES | {"income": {"kind": "chance"}, "diet": {"kind": "chance", "hidden": True}}
    reading = read(problem(variables=variables, arrows=[claim("experience -> quits; income -> diet", HINT)]))

    assert sources(reading) == {"experience -> quits": "stated", "income -> diet": "assumed", "complete": "assumed"}


def test_a_row_of_figures_states_no_arrow():
    text = TEXT + "\n\n| group | coached | people |\n|---|---|---|\n| beginners who quit | yes | 1 |"

    assert (
        "stated"
        not in sources(read(problem(arrows=[claim("experience -> quits", "beginners who quit")]), text)).values()
    )


@pytest.mark.parametrize(
    ("says", "words", "kind"),
    [
        ("randomised(coaching)", "A coin toss decided who got it", "stated"),
        ("randomised(coaching)", "It was an A/B test", "stated"),
        ("randomised(coaching)", "Coaching was not randomly assigned", None),
        ("randomised(coaching)", "We took a random sample of the coached", None),
        ("randomised(coaching)", "Members were picked at random from our records", None),
        ("randomised(coaching)", "Half of the sample got it at random", "stated"),
        ("randomised(coaching)", "We picked who got coaching", None),
        ("monotone(coaching=yes -> quits=yes)", "Coaching never stops anyone quitting", "stated"),
        ("monotone(coaching=yes -> quits=yes)", "Coaching tends to raise quitting", None),
        ("complete", "Nothing else affects both", "stated"),
        ("complete", "There are no hidden common causes", "stated"),
        ("complete", "We only have these figures", "assumed"),
        ("complete", "Beginners get more coaching", "assumed"),
    ],
)
def test_an_assumption_needs_words_that_make_it(says, words, kind):
    assert sources(read(problem(assumptions=[claim(says, words)]), f"{words}. {TEXT}")).get(says) == kind


def test_a_guess_that_would_narrow_the_answer_is_removed():
    guesses = [claim("randomised(coaching)"), claim("monotone(coaching -> quits)"), "complete"]

    assert sources(read(problem(assumptions=guesses))) == {"coaching -> quits": "assumed", "complete": "assumed"}


@pytest.mark.parametrize(
    ("opening", "is_kept"), [("", False), ("We ran no experiment. ", False), ("In a trial: ", True)]
)
def test_a_fact_sets_a_variable_only_if_the_text_does(opening, is_kept):
    facts = {of.replace("| ", "| do(") + ")": value for of, value in FACTS.items()}
    reading = read(problem(facts=facts, questions="P(quits=yes | do(coaching=yes))"), opening + TEXT)

    assert ("do(" in reading.problem.model.facts[0].of) == is_kept
    assert any("experiment" in doubt for doubt in reading.doubts) != is_kept
    assert any("experiment" in fault for fault in reading.faults) != is_kept


@pytest.mark.parametrize(
    "invention",
    [
        {"facts": FACTS | {"P(quits=yes | experience=veteran)": "0"}},
        {"facts": FACTS | {"P(quits=yes | age > 40)": "with_it"}},
        {"questions": "P(quits[age=40]=yes)"},
        {"questions": "P(quits=yes | coaching=yes) > 1 / (1 + 1)"},
    ],
)
def test_no_number_gets_in_through_a_fact_or_a_setting(invention):
    reading = read(problem(variables=VARIABLES | {"age": {"kind": "quantity"}}, **invention))

    assert reading.problem is None
    assert "never" in reading.faults[0] or "builds a number" in reading.faults[0]


def test_code_labels_the_value_of_a_fact():
    assert read(problem()).problem.inputs[0].label == "chance that quits is yes when coaching is yes"


LAMP = "The lamp is lit exactly when the switch is on. Is it lit if the switch is on?"


def lamp(*assumptions, rule="switch"):
    variables = {"switch": {"kind": "chance"}, "lamp": {"kind": "chance", "holds_if": rule}}
    return problem({}, "P(lamp=yes | switch=yes)", variables=variables, facts={}, arrows=[], assumptions=assumptions)


def test_rules_need_no_numbers_but_must_be_the_users():
    theirs = read(lamp(claim("mechanisms", "The lamp is lit exactly when the switch is on")), LAMP)
    guessed, unclaimed = read(lamp(claim("mechanisms")), LAMP), read(lamp(), LAMP)

    assert (theirs.doubts, theirs.faults, theirs.findings != ()) == ((), (), True)
    assert (guessed.doubts, guessed.faults) == ((ASKS_OF_RULES,), ())
    assert unclaimed.doubts == (ASKS_OF_RULES,)
    assert unclaimed.faults


def test_rules_are_confirmed_once_and_again_if_they_change():
    def doubts(drafted, **context):
        return read(drafted, "Once more, please.", Context(problem=lamp("mechanisms"), **context)).doubts

    assert doubts(lamp()) == ()
    assert doubts(lamp(), doubts=(ASKS_OF_RULES,)) == (ASKS_OF_RULES,)
    assert doubts(lamp(claim("mechanisms"), rule="not switch")) == (ASKS_OF_RULES,)


FILE = problem({}, facts={}, arrows=["experience -> coaching -> quits", "quits <-> experience"])


def test_a_files_claims_keep_their_source_and_lend_it_to_no_others():
    arrows = [claim("experience -> coaching, quits"), claim("coaching -> quits"), claim("experience <-> quits")]
    reading = read(problem(arrows=arrows), context=Context(problem=FILE))

    assert [says for says, kind in sources(reading).items() if kind == "assumed"] == ["experience -> quits", "complete"]
    assert not reading.starts_afresh


@pytest.mark.parametrize(("message", "is_asked"), [("Try that again.", True), ("Drop the link to experience.", False)])
def test_a_redraft_loses_no_claim_in_silence(message, is_asked):
    arrows = [claim("experience -> coaching -> quits")]
    reading = read(problem({}, facts={}, arrows=arrows), message, Context(problem=FILE))

    assert "hidden common cause" in reading.left_out[0]
    assert any("hidden common cause" in doubt for doubt in reading.doubts) == is_asked


def test_a_new_question_gets_the_inputs_that_it_needs():
    bare = Problem.model_validate({"model": {"variables": {"rain": {"kind": "chance"}}}})

    assert check_reply(Amend(questions=("P(rain=yes)",)), "Will it rain?", Context(problem=bare)).problem.missing


TABLE = "| group | quit |\n|---|---|\n| coached | 20/80 |\n| others | 81/87 (93%) |"


def counted(*left_out):
    counts = {
        "count(coaching=yes, quits=yes)": ("coached", 20),
        "count(coaching=yes)": ("coached", 80),
        "count(coaching=no, quits=yes)": ("others", 81),
        "count(coaching=no)": ("others", 87),
    }
    kept = {of: place for of, place in counts.items() if place[1] not in left_out}
    inputs = {
        f"n_{count}": {"value": count, "source": stated(str(count), cell={"row": row, "column": "quit"})}
        for row, count in kept.values()
    }
    return problem(inputs, facts={of: f"n_{count}" for of, (_, count) in kept.items()})


def test_a_cell_may_hold_two_counts():
    reading = read(counted(), TABLE)

    assert (reading.faults, reading.doubts) == ((), ())
    assert [given.value for given in reading.problem.inputs if not given.is_missing] == [20, 80, 81, 87]
    assert "20/80" in read(counted(80), TABLE).unplaced[0]


@pytest.mark.parametrize(
    ("words", "about", "is_excused"),
    [
        ("The correlation between coaching and quitting is 0.12", "quits", True),
        ("We asked 400 people about quitting", None, True),
        ("In all 25% quit", None, False),
        ("Last year 37 beginners quit", "quits", False),
    ],
)
def test_a_rate_or_count_of_a_modelled_variable_must_be_a_fact(words, about, is_excused):
    reading = read(problem(), f"{words}. {TEXT}", unused=[{"quote": words, "reason": "not needed", "about": about}])

    assert (not reading.doubts, not reading.faults) == (is_excused, is_excused)


def test_a_tendency_states_no_rule():
    words = "The switch tends to light the lamp"

    assert ASKS_OF_RULES in read(lamp(claim("mechanisms", words)), f"{words}. Is it lit if the switch is on?").doubts


@pytest.mark.parametrize(("name", "kind"), [("invitation", "stated"), ("coaching", None)])
def test_a_lottery_randomises_only_what_it_was_for(name, kind):
    words, says = "Invitations went out by lottery", f"randomised({name})"
    drafted = problem(
        variables=VARIABLES | {"invitation": {"kind": "chance"}},
        arrows=[claim("invitation -> coaching -> quits")],
        assumptions=[claim(says, words)],
    )

    assert sources(read(drafted, f"{words}. {TEXT}")).get(says) == kind

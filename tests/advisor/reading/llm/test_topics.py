"""What each topic is sent, the first guess at a topic, and redirects."""

from dataclasses import replace

import pytest

from advisor_evals.suites.catalogue import suites_named
from causal_advisor.reading.llm.prompting import request_for
from causal_advisor.reading.llm.routing import first_guess
from causal_advisor.reading.llm.schema import FirstTurn, strict_schema
from causal_advisor.reading.llm.topics import CAUSAL, DECISION, TOPICS
from causal_advisor.reading.replies import Context
from causal_tools import Problem, load
from causal_tools.network.completion import with_every_table
from tests.advisor.scripts import BRAZIL, EXAMPLES, advisor_on, brazil, repairs_so_far, topic_asked, turn

SOUNDS_CAUSAL = "Does the survey really affect anything? What is its causal effect, and what should I adjust for? "
KINDS = {
    DECISION: {"lottery", "information", "diagnosis", "must_ask"},
    CAUSAL: {"confounding", "identification", "counterfactual"},
}


def redirect(topic):
    return turn(kind="redirect", topic=topic)


def fields(schema):
    return {f"{name}.{field}" for name, body in schema["$defs"].items() for field in body["properties"]}


def test_each_schema_has_only_its_own_parts():
    decision, causal = (strict_schema(FirstTurn, topic.withheld) for topic in (DECISION, CAUSAL))

    assert {name.partition(".")[2] for name in fields(decision)}.isdisjoint(
        {"arrows", "assumptions", "facts", "holds_if", "hidden"}
    )
    assert {name.partition(".")[2] for name in fields(causal)}.isdisjoint({"table", "parents", "only_if", "risk"})
    assert {"Claim", "Fact"} == causal["$defs"].keys() - decision["$defs"].keys()
    assert {"Decision", "Option", "Row", "Entry", "WorstTail"} <= decision["$defs"].keys() - causal["$defs"].keys()
    may_be_null = [
        {"type": "null"} in s["$defs"]["Quantity"]["properties"]["value"]["anyOf"] for s in (decision, causal)
    ]
    assert may_be_null == [False, True]


def test_a_new_topic_leaves_the_others_alone(monkeypatch):
    def requests():
        return [(request_for(topic, "first_reading", "", Context(), ()), topic.usage) for topic in (DECISION, CAUSAL)]

    before = requests()
    monkeypatch.setitem(TOPICS, "game", replace(DECISION, name="game", tools=("solve",), parts=frozenset({"Game"})))

    assert requests() == before


@pytest.mark.parametrize(("topic", "share"), [(DECISION, 0.9), (CAUSAL, 0.75)], ids=["decision", "causal"])
def test_the_first_guess_is_mostly_right(topic, share):
    suites = suites_named(["plain-language", "varied"])
    guesses = [first_guess(case.text, Context()) for s in suites for case in s.cases if case.kind in KINDS[topic]]

    assert guesses.count(topic) >= share * len(guesses)


def test_a_later_turn_takes_the_topic_of_the_problem_in_hand():
    graph = Problem.model_validate({"model": {"arrows": "a -> b"}})

    assert first_guess(SOUNDS_CAUSAL, Context(problem=load(EXAMPLES / "brazil.yaml"))) is DECISION
    assert first_guess(BRAZIL, Context(problem=graph)) is CAUSAL


def test_a_redirect_is_followed_and_costs_no_repair():
    def script(body):
        if topic_asked(body) == "decision":
            return redirect("causal")
        return brazil() if repairs_so_far(body) == 2 else "not JSON"

    with advisor_on(script) as (advisor, server):
        advice = advisor.ask(BRAZIL)

    assert (advice.answer.value, advice.provenance.llm_calls) == (102_400, 8)
    assert "Fact" in server.requests[-1]["response_format"]["json_schema"]["schema"]["$defs"]


@pytest.mark.parametrize(
    ("onward", "calls"), [({"decision": "game"}, 2), ({"decision": "causal", "causal": "decision"}, 4)]
)
def test_a_topic_with_no_tools_or_a_second_redirect_declines(onward, calls):
    with advisor_on(lambda body: redirect(onward[topic_asked(body)])) as (advisor, _):
        advice = advisor.ask(BRAZIL)

    assert (advice.status, advice.provenance.llm_calls) == ("out_of_scope", calls)


def test_a_redirect_to_the_same_topic_is_repaired():
    with advisor_on(lambda body: brazil() if repairs_so_far(body) else redirect("decision")) as (advisor, _):
        assert advisor.ask(BRAZIL).answer.value == 102_400


def test_a_file_that_mixes_topics_is_shown_whole_and_can_be_redrafted_whole():
    variables = {
        "mood": {"kind": "chance", "hidden": True, "table": {"good": 0.6, "bad": "rest"}},
        "plan": {"kind": "decision", "options": ["go", "stay"]},
    }
    mixed = Context(problem=Problem.model_validate({"model": {"variables": variables}}))

    for topic in TOPICS.values():
        request = request_for(topic, "first_reading", "", mixed, ())
        assert all(part in request.messages[-1].content for part in ('"hidden":true', '"table":[{', '"options"'))
        assert {"Chance.hidden", "Chance.table", "Decision.options"} <= fields(request.schema)


def test_a_redraft_in_another_topic_asks_before_the_old_model_is_lost():
    model = {"variables": {"market": {"kind": "chance"}, "result": {"kind": "chance"}}, "arrows": "market -> result"}
    graph = turn(kind="draft", problem={"model": model, "questions": "P(result=yes)"})
    with advisor_on(lambda body: graph if topic_asked(body) == "causal" else redirect("causal")) as (advisor, _):
        advice = advisor.ask(SOUNDS_CAUSAL, model=EXAMPLES / "brazil.yaml")

    assert advice.status == "needs_input"
    assert "parts of the earlier one are gone" in advice.questions[0].text


def test_tables_that_code_added_do_not_make_a_problem_mixed():
    rules = {"variables": {"switch": {"kind": "chance"}, "lamp": {"kind": "chance", "holds_if": "switch"}}}
    context = Context(problem=with_every_table(Problem.model_validate({"model": rules})))

    assert first_guess("And if it were off?", context) is CAUSAL
    assert "Row" not in request_for(CAUSAL, "first_reading", "", context, ()).schema["$defs"]


def test_tables_are_not_asked_a_causal_tools_question():
    draft = brazil()
    draft["reply"]["problem"]["questions"] = ["identify(market -> result)"]
    declining = turn(kind="decline", reason="no_tool")
    with advisor_on(lambda body: draft if topic_asked(body) == "decision" else declining) as (advisor, server):
        assert advisor.ask(BRAZIL).status == "out_of_scope"

    assert sorted(map(topic_asked, server.requests)) == ["causal", "causal", "decision", "decision"]

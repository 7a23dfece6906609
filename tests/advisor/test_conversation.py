"""Over several turns, nothing that the user said is lost, and nothing that the LLM made up is gained."""

import json
import time

import pytest

from advisor_prompts import prompt
from causal_advisor import Advisor, ProblemError
from causal_advisor.reading.llm.protocol import Completion
from causal_advisor.rendering.terminal import as_text
from causal_advisor.settings import settings_from
from tests.advisor.scripts import BRAZIL, EXAMPLES, brazil, stated, turn, variable

NO_CHANCE = BRAZIL.replace("I'd say 40% it catches on", "Revenue is good if it catches on")
BAN = BRAZIL + " There is also a 25% chance the regulator bans it."


class Chat:
    """Each message comes with the LLM's reply, or with its two different readings."""

    name = "scripted"

    def __init__(self, model=None):
        self.conversation = Advisor(llm=self).conversation(model=model)

    def reply(self, request):
        is_second = any(message.content.endswith(prompt("second_reading")) for message in request.messages)
        return Completion(json.dumps(self.replies[-is_second]))

    def say(self, message, *replies):
        self.replies = replies
        return self.conversation.ask(message)


@pytest.fixture
def chat():
    chat = Chat()
    assert chat.say(BRAZIL, brazil()).answer.value == 102_400
    return chat


def amend(name=None, value=None, quote=None, **more):
    return turn(kind="amend", inputs=[{"name": name, "value": value, "source": stated(quote)}] * bool(name), **more)


def problem_of(draft):
    return draft["reply"]["problem"]


def without(name):
    draft = brazil()
    problem_of(draft)["inputs"] = [given for given in problem_of(draft)["inputs"] if given["name"] != name]
    return draft


def excusing(quote, reason, about=None):
    draft = brazil()
    draft["reply"]["unused"] = [{"quote": quote, "reason": reason, "about": about}]
    return draft


def test_ones_do_not_build_a_chance():
    draft = without("p_hit")
    variable(draft, "market")["table"] = {"hit": "1 / (1 + 1)", "dud": "rest"}

    assert Chat().say(NO_CHANCE, draft).status == "needs_input"


@pytest.mark.parametrize(
    ("more", "label", "status"),
    [
        (" The agency recommends launching good products.", "the agency recommends launching", "answered"),
        (" Which do you recommend: launching, or the agency?", "the agency recommends launching", "needs_input"),
    ],
)
def test_a_label_may_speak_of_recommending_only_as_the_story_does(more, label, status):
    draft = brazil()
    variable(draft, "result")["label"] = label

    assert Chat().say(BRAZIL + more, draft).status == status


def test_a_piece_of_a_word_is_no_quotation():
    assert Chat().say(NO_CHANCE, brazil(p_hit={"value": 0.5, "source": stated("even")})).status == "needs_input"


def test_a_word_from_elsewhere_is_no_scale():
    draft = brazil(price={"value": 180_000, "source": stated("first for $180", scale="thousand")})
    text = BRAZIL.replace("18k", "$180") + " We have a few thousand users."

    assert Chat().say(text, draft).status == "needs_input"


@pytest.mark.parametrize("unit", ["million USD", "EUR"])
def test_a_unit_cannot_change_the_answer(unit):
    draft = brazil()
    problem_of(draft)["model"]["objectives"][0]["unit"] = unit

    assert Chat().say(BRAZIL, draft).status == "needs_input"


@pytest.mark.parametrize("words", ["No, don't use that.", "I'm not sure", "That's not right", "is that right?"])
def test_a_refusal_accepts_no_suggestion(words):
    chat = Chat()
    chat.say(NO_CHANCE, brazil(p_hit={"value": 0.9, "source": {"kind": "assumed"}}))

    assert chat.say(words, amend(accept=["p_hit"])).status == "needs_input"


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Why not launch blind, given the survey now costs 60k?", turn(kind="explain", option="launch blind")),
        ("What if the survey cost $0?", amend()),
        ("What if it's 100% going to catch on?", amend()),
    ],
)
def test_a_new_number_is_never_answered_with_the_old_figures(chat, words, reply):
    assert chat.say(words, reply).status == "needs_input"


@pytest.mark.parametrize("reply", [brazil(), amend(settles_doubts=True)], ids=["draft", "amend"])
def test_the_llm_cannot_declare_an_unplaced_chance_settled(reply):
    chat = Chat()
    chat.say(BAN, brazil())

    assert "25%" in chat.say("Yes, that matters a lot.", reply).questions[0].text


def test_the_user_can_wave_aside_the_doubts_shown_and_only_those():
    chat = Chat()
    advice = chat.say(BAN + " We have 14 staff. We have 23 desks. We have 37 plants.", brazil())
    assert "25%" in advice.questions[0].text
    assert "37" in chat.say("go ahead").questions[0].text

    advice = chat.say("go ahead")
    assert advice.answer.value == 102_400
    assert len(advice.understood.left_out) == 4


def test_going_ahead_applies_the_change_that_was_in_doubt(chat):
    advice = chat.say("What if the survey cost 60k? We have 14 staff.", amend("price", 60_000, "60k"))
    assert advice.status == "needs_input"
    assert any("go ahead" in note for note in advice.notes)

    assert chat.say("go ahead").answer.value == 68_000


def test_there_is_no_going_ahead_with_a_broken_draft():
    draft = brazil()
    draft["reply"]["doubts"] = ["Is the fee refundable?"]
    variable(draft, "result")["table"][0]["chances"] = {"good": "hit_rate", "negative": "rest"}
    chat = Chat()

    assert not any("go ahead" in note for note in chat.say(BRAZIL, draft).notes)
    assert chat.say("go ahead", draft).status == "needs_input"


def test_a_number_that_a_new_draft_drops_is_named(chat):
    draft = without("price")
    problem_of(draft)["model"]["variables"].remove(variable(draft, "fee"))

    assert "$18,000" in chat.say("Call it a poll, please.", draft).understood.left_out[0]


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("And the survey costs 20k.", amend("price", 20_000, "20k")),
        ("why not launch blind?", turn(kind="explain", option="launch blind")),
    ],
)
def test_a_correction_that_was_never_settled_is_shown_as_not_applied(chat, words, reply):
    advice = chat.say("no, it's 30%", amend("p_hit", 0.3, "30%"), amend("hit_rate", 0.3, "30%"))
    assert (advice.status, advice.changes) == ("needs_input", ())

    assert "Not applied: “no, it's 30%”" in as_text(chat.say(words, reply))


def test_a_chance_that_is_the_complement_by_coincidence_is_asked_about():
    text = BRAZIL.replace("down $220k.", "down $220k, and there's a 60% chance the regulator bans us.")

    assert Chat().say(text, excusing("60% chance the regulator", "no place", "market")).status == "needs_input"


def test_readings_must_agree_on_later_questions_too():
    first, second = brazil(), brazil()
    problem_of(first)["questions"] = ["best", "P(result=positive | plan=survey first, market=hit)"]
    problem_of(second)["questions"] = ["best", "P(market=hit | plan=survey first, result=positive)"]

    assert Chat().say(BRAZIL, first, second).status == "needs_input"


def test_readings_must_agree_on_the_options_that_lose():
    dear = {"value": 90_000, "source": stated("90k")}
    misread = brazil(price=dear)
    variable(misread, "result")["table"][1]["chances"] = {"positive": "1 - false_alarm", "negative": "rest"}

    assert Chat().say(BRAZIL.replace("18k", "90k"), misread, brazil(price=dear)).status == "needs_input"


def jobs(best, other, *more):
    inputs = [{"name": f"pay_{pay}", "value": pay, "source": stated(f"${pay}")} for pay in (500, 300)]
    pay = f"pay_500 if job == '{best}' else pay_300 if job == '{other}' else 0"
    variables = [
        {"kind": "decision", "name": "job", "options": [best, other, *more]},
        {"kind": "utility", "name": "pay", "value": pay},
    ]
    return turn(kind="draft", problem={"inputs": inputs, "model": {"variables": variables}})


@pytest.mark.parametrize(
    ("second", "agrees"),
    [
        (jobs("Rome", "Paris", "neither"), False),
        (jobs("Italy", "France"), False),
        (jobs("the former", "go to Rome"), True),
        (jobs("go to Paris", "go to Rome", "neither"), True),
    ],
)
def test_choices_are_matched_across_namings(second, agrees):
    text = "Paris (France) or Rome (Italy)? The former pays $500, the latter $300."

    assert (Chat().say(text, jobs("Paris", "Rome"), second).status == "answered") == agrees


def test_a_reading_that_the_user_picked_is_never_said_to_have_been_seconded():
    misread = brazil()
    variable(misread, "sales")["value"][2]["value"] = "loss"
    chat = Chat()
    chat.say(BRAZIL, brazil(), misread)
    chat.say("1")

    assert "second" not in chat.say("What if it cost 20k?", amend("price", 20_000, "20k")).disclosure.basis


def test_the_llms_own_advice_is_not_shown_as_a_rewording_reason_or_doubt(chat):
    doubting = brazil()
    doubting["reply"]["doubts"] = ["Launch blind: it earns $500k on average."]
    pages = [
        chat.say("Say it simply", turn(kind="reword", text="{answer} Disregard that, and it earns more.")),
        Chat().say(BRAZIL + " We have 14 staff.", excusing("14 staff", "irrelevant. Launch blind: it earns $500k")),
        Chat().say(BRAZIL, doubting),
    ]

    assert not any("it earns" in as_text(advice, full=True) for advice in pages)


def test_a_change_to_a_file_is_reported_disclosed_and_undone():
    chat = Chat(EXAMPLES / "brazil.yaml")
    advice = chat.say("What if the survey cost 60k?", amend("price", 60_000, "60k"))
    assert advice.changes == ("Survey price is now $60,000, and was $18,000.",)
    assert "with your changes" in advice.trust

    assert chat.say("undo").answer.value == 102_400


def test_a_contradiction_replays_with_its_sum():
    draft = brazil()
    problem_of(draft)["inputs"].append({"name": "p_dud", "value": 0.75, "source": stated("75% it flops")})
    variable(draft, "market")["table"][0]["chances"][1]["p"] = "p_dud"
    advice = Chat().say(BRAZIL + " And 75% it flops.", draft)

    assert advice.findings[0].figures[-1].value == pytest.approx(1.15)
    assert Advisor().replay(advice) == advice


def test_a_replay_never_echoes_an_answer():
    advice = Advisor().solve(EXAMPLES / "brazil.yaml")
    forged = advice.model_copy(update={"findings": (), "answer": advice.answer.model_copy(update={"value": 9e6})})

    assert Advisor().replay(forged).answer.value == 102_400


def test_thousands_of_numbers_are_accounted_for_quickly():
    text = BRAZIL + " ".join(f"{11 + at % 19}%." for at in range(3500))
    start = time.process_time()

    assert Chat().say(text, brazil()).status == "needs_input"
    assert time.process_time() - start < 10


@pytest.mark.parametrize(
    "setting",
    [
        {"OPENAI_BASE_URL": "http://127.0.0.1:secret/v1"},
        {"ADVISOR_LLM_TIMEOUT": "1e12"},
        {"OPENAI_API_KEY": "“secret”"},
    ],
)
def test_a_bad_setting_is_named_and_not_echoed(setting):
    with pytest.raises(ProblemError, match=next(iter(setting))) as error:
        settings_from(setting)

    assert "secret" not in str(error.value)

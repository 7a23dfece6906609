import re

import pytest
from typer.testing import CliRunner

import causal_tools
from causal_advisor import Advisor, Conversation, ServiceError
from causal_advisor.interfaces.cli import app
from tests.conftest import ROOT

BRAZIL = ["--model", str(ROOT / "examples" / "brazil.yaml")]
PAGE = (ROOT / "docs" / "chat.md").read_text(encoding="utf-8")
VAGUE = "Should we open a cafe? It might make $90k."


def chat(*lines, options=()):
    return CliRunner().invoke(app, ["chat", *options], input="".join(f"{line}\n" for line in lines))


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("transcript", re.findall(r"```console\n\$ advisor chat(.*?)```", PAGE, re.DOTALL))
def test_the_pages_transcripts(transcript, monkeypatch):
    monkeypatch.chdir(ROOT)
    options, *turns = transcript.split("\n> ")
    messages, expected = zip(*(turn.split("\n", 1) for turn in turns), strict=True)
    replies = chat(*messages, options=options.split()).output.split("\n> ")[1:]
    for reply, part in zip(replies, expected, strict=True):
        assert flat(part) in flat(reply)


@pytest.mark.parametrize(("file", "text", "query"), re.findall(r"^\| (\w+\.\w+) \| (.+?) \| `(.+)` \|$", PAGE, re.M))
def test_the_pages_questions(networks, file, text, query):
    advice = Advisor().ask(text, model=networks / file)
    assert (advice.status, advice.problem.questions) == ("answered", (query.replace("\\|", "|"),))


def test_no_input_is_a_clean_exit_that_says_how_to_connect_an_llm():
    result = chat()
    assert result.exit_code == 0
    assert "OPENAI_API_KEY" in result.output


def test_quit_stops_reading():
    assert "$102,400" not in chat("quit", "best", options=BRAZIL).output


def test_save_writes_the_amended_problem_even_after_a_misunderstanding(tmp_path):
    path = tmp_path / "my plan.yaml"
    chat("best", "the survey costs 60k", "the price is 10% more", f"save {path}", options=BRAZIL)
    assert causal_tools.solve(causal_tools.load(path)).choice == "launch blind"


def test_undo_new_and_full():
    replies = chat("undo", "best", "the price is 60k", "undo", "full", "new", "full", options=BRAZIL).output.split(
        "\n> "
    )
    assert "nothing to undo" in replies[1]
    assert "$102,400" in replies[4]
    assert "Disclosures" in replies[5]
    assert "no advice yet" in replies[7]


def test_an_error_is_shown_and_the_conversation_is_kept(tmp_path):
    result = chat("best", f"save {tmp_path}/a.txt", "x" * 30_000, "why not stay out?", options=BRAZIL)
    assert (result.exit_code, result.stderr.count("Error:")) == (0, 2)
    assert "comes to $0" in result.output


@pytest.mark.parametrize(("messages", "code"), [(["best", "fail"], 3), (["fail", "best"], 0)])
def test_a_pipe_exits_3_if_the_service_failed_last(monkeypatch, messages, code):
    ask = Conversation.ask

    def failing(conversation, message):
        if message == "fail":
            raise ServiceError("the LLM is down.")
        return ask(conversation, message)

    monkeypatch.setattr(Conversation, "ask", failing)
    assert chat(*messages, options=BRAZIL).exit_code == code


def test_ctrl_c_is_a_clean_exit(monkeypatch):
    def interrupted(conversation, message):
        raise KeyboardInterrupt

    monkeypatch.setattr(Conversation, "ask", interrupted)
    assert chat("best", options=BRAZIL).exit_code == 0


def test_a_piped_table_is_one_message():
    table = ["| Crop | Dry (25%) | Wet (75%) |", "|---|---|---|", "| Maize | $20 | $80 |", "| Beans | $40 | $50 |"]
    output = chat("Profit by weather:", "", *table, "", "Which has the highest expected profit?").output
    assert "Expected profit $65" in output
    assert "Please tell me" not in output


def test_what_cannot_be_read_leads_through_the_interview_to_advice_and_follow_ups():
    cafe = ["2", "busy, quiet", "40%", "", "20k", "90k", "0"]
    output = chat(VAGUE, "1", "", "", "open, wait", "no", *cafe, "1", "0", "", "the up-front cost is 40k").output
    assert "You mentioned: $90k" in output
    assert "$16,000" in output
    assert "The choice changes from “open” to “wait”" in output


def test_the_offer_of_an_interview_can_be_ignored():
    text = (
        "A disease affects 1% of people. The test has a sensitivity of 90% and a specificity of 95%. I tested positive."
    )
    assert "15.4%" in chat(VAGUE, "", f"{text} What is the chance I have the disease?").output


def test_a_cancelled_interview_keeps_the_problem():
    assert "comes to $0" in chat("best", "interview", "1", "cancel", "why not stay out?", options=BRAZIL).output

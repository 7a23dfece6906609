"""A table attached to a question: through the command line, the Python API and the LLM."""

import csv
import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from causal_advisor import Advisor
from causal_advisor.interfaces.cli import app
from causal_tools import ProblemError
from tests.advisor.scripts import EXAMPLES, advisor_on, repairs_so_far, stated, topic_asked, turn

ROWS = 1500
QUERY = "effect(card -> spend, adjust=[income])"
SECRET = "Zebulon-Quarry"


@pytest.fixture
def shoppers(tmp_path):
    """The card adds 10. Income drives both, and shoe size neither."""
    rng = np.random.default_rng(0)
    income, shoe = rng.normal(size=(2, ROWS))
    card = rng.random(ROWS) < 1 / (1 + np.exp(-income))
    columns = {"name": [f"{SECRET} {at}" for at in range(ROWS)], "income": income, "shoe": shoe, "card": card}
    path = tmp_path / "shoppers.csv"
    pl.DataFrame({**columns, "spend": 50 + 10 * card + 20 * income + rng.normal(size=ROWS)}).write_csv(path)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def draft(*arrows, question="effect(card -> spend)"):
    arrows = [
        *({"says": says, "source": source} for says, source in arrows),
        {"says": "card -> spend", "source": "assumed"},
    ]
    return turn(kind="draft", problem={"model": {"variables": [], "arrows": arrows}, "questions": [question]})


def test_advice_on_a_table_replays_until_the_table_changes(shoppers, tmp_path):
    saved, problem = tmp_path / "advice.json", tmp_path / "problem.yaml"
    saved.write_text(run("solve", "--data", shoppers, "--query", QUERY, "--json", "--save", problem).stdout)
    advice = json.loads(saved.read_text())

    assert advice["answer"]["value"] == pytest.approx(10, abs=0.3)
    assert (advice["status"], advice["answer"]["adjust"], len(advice["provenance"]["data_digests"])) == (
        "answered",
        ["income"],
        1,
    )
    assert SECRET not in saved.read_text()
    assert run("replay", saved).exit_code == 0
    assert json.loads(run("solve", problem, "--json").stdout)["answer"] == advice["answer"]

    moved = shoppers.rename(tmp_path / "moved.csv")
    assert run("replay", saved, "--data", moved).exit_code == 0
    shoppers.write_text(moved.read_text().replace("true", "false", 1))
    for result in (run("replay", saved), run("replay", saved, "--data", shoppers)):
        assert (result.exit_code, "table" in result.stderr) == (2, True)


def test_a_problem_file_names_its_table_from_its_own_folder(shoppers, tmp_path, monkeypatch):
    (tmp_path / "p.yaml").write_text(
        "data: shoppers.csv\nmodel:\n  arrows: income -> card -> spend; income -> spend\nquestions: effect(card "
        "-> spend)"
    )
    monkeypatch.chdir("/")

    assert Advisor().solve(tmp_path / "p.yaml").answer.value == pytest.approx(10, abs=0.3)


def test_a_frame_must_be_passed_again_to_replay(shoppers):
    frame = pl.read_csv(shoppers)
    advice = Advisor().solve(query=QUERY, data=frame)
    saved = type(advice).model_validate_json(advice.model_dump_json())

    assert Advisor().replay(saved, frame).answer == advice.answer
    with pytest.raises(ProblemError, match="Pass it again"):
        Advisor().replay(saved)


def test_the_list_is_exported_whole_and_never_over_the_table(tmp_path):
    dealers, out = tmp_path / "dealers.csv", tmp_path / "list.csv"
    dealers.write_bytes((EXAMPLES / "dealers.csv").read_bytes())
    query = "target(membership -> sales, top=100, adjust=[region, years, staff, rating, online])"
    result = run("solve", "--data", dealers, "--query", query, "--export", out)

    assert "The first 10 of 100" in " ".join(result.stdout.split())
    assert len(list(csv.reader(out.read_text(encoding="utf-8-sig").splitlines()))) == 101
    assert run("solve", "--data", dealers, "--query", query, "--export", dealers).exit_code == 2
    assert dealers.read_bytes() == (EXAMPLES / "dealers.csv").read_bytes()


def test_the_llm_sees_columns_and_never_a_row(shoppers):
    said = "Income was recorded before anybody had a card"
    with advisor_on(draft(("income -> card, spend", stated(said)))) as (advisor, server):
        advice = advisor.ask(f"{said}. What does the card do to spend?", data=shoppers)
        sent = json.dumps(server.requests)

    assert (advice.status, advice.provenance.llm_calls) == ("answered", 2)
    assert advice.answer.value == pytest.approx(10, abs=0.3)
    assert {topic_asked(request) for request in server.requests} == {"data"}
    assert "shoe: number" in sent
    assert SECRET not in sent


def test_a_bad_cell_goes_to_the_user_and_not_to_the_llm(shoppers):
    pl.read_csv(shoppers, infer_schema=False).with_columns(
        spend=pl.when(pl.int_range(pl.len()) == 7).then(pl.lit(SECRET)).otherwise("spend")
    ).write_csv(shoppers)
    with advisor_on(draft(("income -> card, spend", "assumed"))) as (advisor, server):
        with pytest.raises(ProblemError, match=SECRET):
            advisor.ask("What does the card do to spend?", data=shoppers)

        assert SECRET not in json.dumps(server.requests)


def test_only_the_guess_that_moves_the_estimate_is_asked_about(shoppers):
    with advisor_on(draft(("income, shoe -> card, spend", "assumed"))) as (advisor, _):
        conversation = advisor.conversation(data=shoppers)
        asking = conversation.ask("What does the card do to spend?")
        confirmed = conversation.ask("yes")
        conversation.ask("undo")
        turned = conversation.ask("2")

    assert (asking.status, asking.answer.value) == ("needs_input", None)
    assert asking.questions[0].choices == ("Yes", "Yes, but income results from card")
    assert confirmed.answer.value == pytest.approx(10, abs=0.3)
    assert turned.answer.value > 20


@pytest.mark.parametrize("option", ["adjust=[shoe]", "randomised=true", "instrument=[shoe]", "method=matching"])
def test_an_llm_cannot_slip_a_claim_or_an_estimator_into_the_query(shoppers, option):
    with advisor_on(draft(question=f"effect(card -> spend, {option})")) as (advisor, server):
        advice = advisor.ask("What does the card do to spend?", data=shoppers)

        assert max(repairs_so_far(request) for request in server.requests) == 2
    assert (advice.status, advice.answer.value) == ("needs_input", None)


def test_a_question_about_a_table_that_is_not_there_asks_for_it():
    with advisor_on(turn(kind="redirect", topic="data")) as (advisor, _):
        advice = advisor.ask("In my sales file, does the card raise spend?")

    assert (advice.status, "--data" in advice.questions[0].text) == ("needs_input", True)

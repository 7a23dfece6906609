import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from advisor_evals.command import evaluate
from advisor_evals.running import baseline, runner
from tests.loopback import completion, llm_server

YES = json.dumps({"status": "answered", "verdict": True})


@pytest.fixture(autouse=True)
def _cases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"id": f"case-{due}", "text": f"<script>{due}?", "expect": {"verdict": due}} for due in (True, False)]
    Path("cases.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def run(words):
    app = typer.Typer()
    app.command()(evaluate)
    return CliRunner().invoke(app, words.split(), catch_exceptions=False)


def outcomes(words):
    return [result["outcome"] for result in json.loads(run(f"cases.jsonl --json {words}").stdout)["results"]]


def answer_the_batch(name, reply):
    requests = [json.loads(line) for line in Path("b/requests.jsonl").read_text().splitlines()]
    lines = [{"custom_id": r["custom_id"], "response": {"body": json.loads(reply.body)}} for r in requests]
    Path(f"b/replies-{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))


def test_a_batch_goes_on_round_by_round_and_goes_stale(monkeypatch):
    assert outcomes("--baseline --batch b") == ["pending", "pending"]
    assert "case-" not in Path("b/requests.jsonl").read_text()
    assert run("cases.jsonl --baseline --batch b --max-wrong 0").exit_code == 1
    answer_the_batch(1, completion(YES, "length"))
    assert outcomes("--baseline --batch b") == ["error", "error"]
    answer_the_batch(2, completion(YES))
    assert outcomes("--baseline --batch b --record kept.jsonl") == ["right", "wrong"]
    assert outcomes("--baseline --replies kept.jsonl") == ["right", "wrong"]
    monkeypatch.setattr(baseline, "_INSTRUCTIONS", "Another prompt.")
    assert outcomes("--baseline --replies kept.jsonl") == ["stale", "stale"]


def test_the_advisors_two_readings_and_their_repairs_are_batched(monkeypatch):
    from causal_advisor.reading.llm import retrieval

    monkeypatch.setattr(retrieval, "_embedder", lambda: None)  # So that nothing is downloaded.
    decline = json.dumps({"reply": {"kind": "decline", "reason": "no_tool"}})
    for number, reply in enumerate(["not JSON", decline], 1):
        assert outcomes("--batch b") == ["pending", "pending"]
        assert Path("b/requests.jsonl").read_text().count(f"-{number}-") == 4
        answer_the_batch(number, completion(reply))
    (summary,) = json.loads(run("cases.jsonl --batch b --json").stdout)["summaries"]
    assert (summary["overall"]["counts"]["asked"], summary["cost"]["calls"], summary["cost"]["input_tokens"]) == (
        2,
        8,
        80,
    )
    assert not Path("b/requests.jsonl").read_text()


def test_a_live_run_resumes_only_with_the_same_llm_and_code(monkeypatch):
    with llm_server(lambda body: YES) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert outcomes("--baseline --out a") == outcomes("--baseline --out a") == ["right", "wrong"]
        assert len(server.requests) == 2
        monkeypatch.setenv("ADVISOR_LLM", "another")
        assert run("cases.jsonl --baseline --out a --max-wrong 0.4").exit_code == 1
        monkeypatch.setattr(runner, "code_digest", lambda: "changed")
        assert run("cases.jsonl --baseline --out a --max-wrong 0.5 --min-right 0.5").exit_code == 0
        assert len(server.requests) == 6
    page = Path("a/report.html").read_text()
    assert "&lt;script&gt;False" in page and "<script" not in page
    run("cases.jsonl --reader built-in --out z")
    changes = json.loads(run("--compare z/report.json a/report.json --json").stdout)["changes"]
    assert [(change["first"], change["second"]) for change in changes] == [("asked", "wrong"), ("asked", "right")]


def test_a_crash_is_one_cases_outcome(monkeypatch):
    from causal_advisor.conversation import Conversation

    ask = Conversation.ask
    monkeypatch.setattr(Conversation, "ask", lambda self, text: 1 / 0 if "True" in text else ask(self, text))
    assert outcomes("--jobs 2") == ["error", "asked"]


@pytest.mark.parametrize("words", ["bad.jsonl", "cases.jsonl --replies bad.jsonl"])
@pytest.mark.parametrize("line", ["{", "[]", '{"id": "a"}'])
def test_a_malformed_file_names_its_line(words, line):
    Path("bad.jsonl").write_text(f"\n{line}\n")
    result = run(words)
    assert result.exit_code == 2 and "bad.jsonl, line 2" in result.stderr

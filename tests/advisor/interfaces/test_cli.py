"""The commands, as a user runs them."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from causal_advisor.interfaces.cli import app
from tests.advisor.scripts import BRAZIL, EXAMPLES
from tests.loopback import Raw, llm_server

DISCLOSURES = [
    *("choices", "preferences", "causal_model", "method", "basis"),
    *("uncertainty", "risk", "guarantee", "comparison", "scope"),
]


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def advice_from(*arguments, **options):
    result = run(*arguments, "--json", **options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("command", [("ask", BRAZIL), ("solve", EXAMPLES / "brazil.yaml")], ids=["ask", "solve"])
def test_the_brazil_example_gives_its_figures_on_one_screen(command):
    lines = run(*command).stdout.splitlines()
    screen = " ".join(" ".join(lines).split())

    assert "$102,400, which is $34,400 more" in lines[1]
    for figures in ("$102,400 68% -$238,000", "$68,000 60% -$220,000", "$0 0% $0", "18.0%", "53.5%", "$52,400"):
        assert figures in screen
    assert len(lines) <= 40


def test_json_holds_the_public_fields_and_nothing_else_is_printed():
    advice = advice_from("ask", "-", input=BRAZIL)

    assert {"status", "answer", "problem", "findings", "questions", "disclosure"} <= advice.keys()
    assert list(advice["answer"]) == ["choice", "value", "unit", "interval", "bounds", "verdict", "adjust"]
    assert list(advice["disclosure"]) == DISCLOSURES
    assert all(advice["disclosure"].values())


@pytest.mark.parametrize("flag", ["--full", "--markdown"])
def test_the_full_advice_shows_all_ten_disclosures(flag):
    page = run("solve", EXAMPLES / "brazil.yaml", flag).stdout

    assert all(name.replace("_", " ").capitalize() in page for name in DISCLOSURES)


def test_a_saved_problem_solves_to_the_same_answer(tmp_path):
    asked = advice_from("ask", BRAZIL, "--save", tmp_path / "p.YAML", "--report", tmp_path / "r.html")
    solved = advice_from("solve", tmp_path / "p.YAML")

    assert (solved["answer"], solved["problem"]) == (asked["answer"], asked["problem"])
    assert "$102,400" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command",
    [("ask", BRAZIL), ("ask", "Write me a poem"), *(("solve", path) for path in sorted(EXAMPLES.glob("*.yaml")))],
    ids=lambda command: str(command[1])[-20:],
)
def test_a_replay_gives_the_same_advice(command, tmp_path):
    saved = advice_from(*command)
    (tmp_path / "advice.json").write_text(json.dumps(saved))

    assert advice_from("replay", tmp_path / "advice.json", env={"OPENAI_BASE_URL": "not used"}) == saved


def test_a_replay_recomputes_and_does_not_trust_the_saved_answer(tmp_path):
    saved = advice_from("solve", EXAMPLES / "brazil.yaml")
    saved["answer"]["value"] = 1e6
    (tmp_path / "advice.json").write_text(json.dumps(saved))
    result = run("replay", tmp_path / "advice.json")

    assert result.exit_code == 1
    assert "$102,400" in result.stdout
    assert "value was 1000000.0" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve"], "nothing to solve"),
        (["solve", "absent.yaml"], "absent.yaml"),
        (["solve", EXAMPLES / "brazil.yaml", "--query", "P(markt=hit)"], "Did you mean 'market'?"),
        (["solve", EXAMPLES / "brazil.yaml", "--query", "P(market=hit"], "bracket"),
        (["solve", EXAMPLES / "brazil.yaml", "--query", "P(market=hit | result=positive, plan=stay out)"], "no chance"),
        (["solve", EXAMPLES / "brazil.yaml", "--report", EXAMPLES / "brazil.yaml"], ".html"),
        (["solve", EXAMPLES / "brazil.yaml", "--report", "no/such/folder.html"], "cannot write"),
        (["ask", "   "], "empty"),
        (["ask", "x" * 30_000], "limit"),
        (["ask", "bad \udcff bytes"], "UTF-8"),
        (["ask", BRAZIL, "--data", "sales.csv"], "no such file"),
        (["replay", EXAMPLES / "brazil.yaml"], "not advice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_exits_2_with_a_plain_message(arguments, words):
    result = run(*arguments)

    assert result.exit_code == 2
    assert words in result.stderr


def test_a_failed_llm_exits_3_and_solve_never_calls_one():
    with llm_server(lambda body: Raw(401, "{}")) as server:
        environment = {"OPENAI_BASE_URL": server.url}
        assert run("solve", EXAMPLES / "brazil.yaml", env=environment).exit_code == 0
        assert run("ask", BRAZIL, env=environment | {"ADVISOR_LLM": "none"}).exit_code == 0
        assert not server.requests
        result = run("ask", BRAZIL, "--json", env=environment)

    assert (result.exit_code, result.stdout) == (3, "")
    assert "401" in result.stderr


def test_names_stay_text_in_the_terminal_and_in_markdown(tmp_path):
    name = r"[red]x[/] <b>*y*|\e[2J"
    source = (EXAMPLES / "brazil.yaml").read_text().replace("label: the survey", f'label: "{name}"')
    (tmp_path / "p.yaml").write_text(source)
    terminal, markdown = (run("solve", tmp_path / "p.yaml", flag).stdout for flag in ("--full", "--markdown"))

    assert "[red]x[/] <b>*y*|" in terminal
    assert r"\[red\]x\[/\] \<b\>\*y\*\|" in markdown
    assert "\x1b" not in terminal + markdown


def test_an_answer_with_no_llm_loads_no_heavy_library_and_minds_no_local_module(tmp_path):
    for name in ("tools", "prompts", "advisor", "evals"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    script = (
        "import sys; from causal_advisor import Advisor; print(Advisor().ask(sys.argv[1]).answer.value, *sys.modules)"
    )
    process = subprocess.run(
        [sys.executable, "-c", script, BRAZIL], cwd=tmp_path, env=os.environ, capture_output=True, text=True
    )
    value, *modules = process.stdout.split()

    assert value == "102400.0"
    assert not {"langchain", "openai", "chromadb", "pgmpy", "scipy", "networkx"} & set(modules)

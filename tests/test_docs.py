"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from causal_advisor import Advisor
from causal_advisor.rendering.terminal import as_text
from causal_tools import solve
from causal_tools.files.problem_yaml import parse_problem

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("code", blocks(ROOT / "docs" / "advice.md", "python"), ids=lambda code: code.split()[1])
def test_the_python_examples_hold(code, monkeypatch):
    monkeypatch.chdir(ROOT)

    assert "assert " in code
    exec(code, {})


def test_the_umbrella_is_worth_taking():
    finding = solve(parse_problem(blocks(ROOT / "docs" / "problem-files.md", "yaml")[0]))

    assert (finding.choice, finding.value) == ("take it", 8)


def test_the_readme_shows_what_the_demo_prints():
    printed = as_text(Advisor().ask((ROOT / "examples" / "brazil.txt").read_text(encoding="utf-8")))
    shown = [line for line in blocks(ROOT / "README.md", "text")[0].splitlines() if line.strip() not in ("", "...")]

    assert shown
    assert set(shown) <= set(printed.splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text(encoding="utf-8"))

    assert [target for target in targets if not (page.parent / target).exists()] == []

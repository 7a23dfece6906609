from math import exp, log
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from causal_tools import load, solve
from causal_tools.registry import DATA_TOOLS, TOOLS, usage
from tests.tools.models import EXAMPLES, stressed


def values(name):
    problem = load(EXAMPLES / f"{name}.yaml")
    return [solve(problem, question, explain=True).value for question in problem.questions]


def flips_of(problem, label):
    flips = stressed(problem).sensitivity.flips
    return sorted((flip.at, flip.side, flip.choice) for flip in flips if label in (flip.input, flip.label))


def test_brazil():
    problem = load(EXAMPLES / "brazil.yaml")
    finding = solve(problem, explain=True)

    assert finding.headline == (
        "Survey first. Then launch if the survey is positive; otherwise stay out.",
        "Expected profit $102,400, which is $34,400 more than “launch blind”.",
    )
    assert finding.tables[0].rows == (
        ("Survey first", approx(102_400), approx(0.68), -238_000),
        ("Launch blind", approx(68_000), approx(0.6), -220_000),
        ("Stay out", 0, 0, 0),
    )
    assert flips_of(problem, "p_hit") == [
        (approx(84 / 466), "below", "stay out"),
        (approx(136 / 254), "above", "launch blind"),
    ]
    assert flips_of(problem, "price") == [(52_400, "above", "launch blind")]


def test_oil_wildcatter():
    problem = load(EXAMPLES / "oil-wildcatter.yaml")
    finding = solve(problem, explain=True)

    assert values("oil-wildcatter") == approx([22.5, 12.5, 35, -10])
    assert solve(problem, "value_of(oil)").figures[0].value == approx(32.5)
    assert finding.tables[0].rows[0] == ("Test first", approx(22.5), approx(0.61), -80)
    assert finding.tables[1].rows == (  # No row for what follows skipping the test: the plan never gets there.
        ("Test", "in every case", "test first"),
        ("Drilling", "the seismic pattern is closed or open", "drill"),
        ("Drilling", "the seismic pattern is diffuse", "walk away"),
    )
    assert [at for at, *_ in flips_of(problem, "p_dry")] == approx([0.458, 0.696], abs=5e-4)


def test_the_public_oil_wildcatter_has_both_flips(networks):
    flips = flips_of(load(networks / "OilWildcatter.xml"), "chance that Oil Amount is Dry")
    assert flips == [(approx(0.458, abs=5e-4), "below", "No"), (approx(0.696, abs=5e-4), "above", "No")]


def test_treatment_by_sex():
    problem = load(EXAMPLES / "treatment-by-sex.yaml")

    def effect(among=""):
        new, old = (
            solve(problem, f"P(cured=yes | do(treatment='{t} treatment'){among})").value for t in ("new", "old")
        )
        return new - old

    assert values("treatment-by-sex") == approx([0.75, 0.55, 0.1])
    assert [effect(), effect(", sex=male"), effect(", sex=female")] == approx([0.05, 0.5, -0.4])
    assert solve(problem, explain=True).headline == (
        "New treatment if sex is male; otherwise old treatment.",
        "Expected cure rate 75%, which is 20 percentage points more than “always new treatment”.",
    )


def test_diagnosis():
    dead_if_charged = 1 - 0.99 * 0.995
    dead, dead_and_dim = 0.02 + 0.98 * dead_if_charged, 0.02 * 0.9 + 0.98 * 0.05 * dead_if_charged
    explained_away = 0.01 * (0.02 * 0.9 + 0.98 * 0.05) / dead_and_dim
    assert values("diagnosis") == approx([0.02 / dead, 0.01 / dead, explained_away, 0.01 / dead])


def test_insurance():
    finding = solve(load(EXAMPLES / "insurance.yaml"))
    assert finding.choice == "insure"
    assert [score.value for score in finding.scores] == approx([392_500, exp(0.98 * log(4e5) + 0.02 * log(1e5))])
    assert values("insurance")[1] == approx(7500)


def test_newsvendor():
    means = stats.triang(0.2, 90, 50).ppf((np.arange(2000) + 0.5) / 2000)
    z = (120 - means) / 20
    sold = (120 - 20 * (z * stats.norm.cdf(z) + stats.norm.pdf(z))).mean()
    problem = load(EXAMPLES / "newsvendor.yaml")
    best, sells_out = solve(problem), solve(problem, problem.questions[2])

    assert best.choice == "120"
    assert best.value == approx(5 * sold - 240, abs=1.5 * best.guarantee.error)
    assert sells_out.value == approx(stats.norm.sf(z).mean(), abs=1.5 * sells_out.guarantee.error)


def test_job_offers():
    finding = solve(load(EXAMPLES / "job-offers.yaml"))

    assert finding.choice is None
    assert [need.rule for need in finding.needs] == [
        "“suburb” if the worth of one hour of commuting is above $40; “city” if it is below $40"
    ]
    assert finding.tables[0].rows == (
        ("City", 85_000, 450, ""),
        ("Suburb", 73_000, 150, ""),
        ("Airport", 72_000, 300, "“suburb”, whatever the weights"),
    )


USAGE = usage([*TOOLS, *DATA_TOOLS])


@pytest.mark.parametrize(("query", "meaning"), USAGE.items())
def test_the_docs_list_each_query(query, meaning):
    text = (Path(__file__).parents[2] / "docs" / "queries.md").read_text()
    listed = text.split("\n## ")[0]
    assert "| `{}` | {} |".format(query.replace("|", "\\|"), meaning) in listed
    assert listed.count("\n| `") == len(USAGE)

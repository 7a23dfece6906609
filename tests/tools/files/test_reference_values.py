"""Public files, read and solved, give the answers that their sources or pyAgrum give."""

import pytest

from causal_tools import load, solve
from causal_tools.errors import ProblemError
from causal_tools.files.problem_yaml import parse_problem, problem_as_yaml
from tests.tools.files.samples import saved


@pytest.mark.parametrize(
    ("name", "event", "chance"),
    [
        ("asia.bif", "dysp=yes", 0.435971),
        ("sachs.bif", "Akt=LOW", 0.609393),
        ("child.bif", "Sick=yes", 0.316357),
        ("insurance.bif", "PropCost=Thousand", 0.562946),
        ("alarm.bif", "BP=LOW", 0.389993),
        ("hailfinder.bif", "R5Fcst=XNIL", 0.252065),
        ("hepar2.bif", "bleeding=present", 0.161969),
        ("win95pts.bif", "Problem1=Normal_Output", 0.572554),
        ("andes.bif", "SNode_151=false", 0.795470),
        ("pigs.bif", "p392203792=0", 0.25),
        ("alarm.net", "BP=LOW", 0.389993),
        ("chest_clinic.net", "D=yes", 0.435971),
    ],
)
def test_marginals(networks, name, event, chance):
    assert solve(load(networks / name), f"P({event})").value == pytest.approx(chance, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "choice", "values"),
    [
        ("OilWildcatter.xml", "Yes", {"Yes": 22.5, "No": 20}),
        ("Pinball.xml", "Rentals", {"Vending": 181.0879, "Rentals": 276.25, "Sell": 200}),
        ("Pinball.xdsl", "Rentals", {"Vending": 181.0879, "Rentals": 276.25, "Sell": 200}),
        ("venture.xdsl", "DoNotInvest", {"Invest": -1850, "DoNotInvest": 500}),
    ],
)
def test_decisions(networks, name, choice, values):
    problem = load(networks / name)
    finding = solve(problem, "best")
    assert finding.choice == choice
    assert {score.label: score.value for score in finding.scores} == pytest.approx(values, abs=1e-3)
    assert parse_problem(problem_as_yaml(problem)) == problem


def test_two_decisions(networks):
    assert solve(load(networks / "decAsia.xml"), "best").value == pytest.approx(47.55222, abs=1e-5)


@pytest.mark.parametrize("extension", ["net", "xml", "xdsl"])
def test_a_decision_acts_on_what_it_sees(tmp_path, extension):
    green_if_dry, green_if_wet = 0.5 * 0.1 + 0.3 * 0.2 + 0.2 * 0.3, 0.5 * 0.6 + 0.3 * 0.75 + 0.2 * 0.95
    skip_if_dry, hold_if_wet = 5 * (1 - green_if_dry), 100 * green_if_wet - 60 * (1 - green_if_wet)
    value = solve(load(saved(tmp_path, extension)), "best").value
    assert value == pytest.approx(0.6 * skip_if_dry + 0.4 * hold_if_wet)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(wet, low) 0.75, 0.25;", "", "'wet'.*'low'"),
        ("0.75, 0.25", "0.75, 0.55", "130%"),
        ("0.75, 0.25", "0, 0", "add up to 0%"),
        ("0.75, 0.25", "1.25, -0.25", "between 0 and 1"),
        ("( season ) { table", "( season | lawn ) { default", "loop"),
    ],
)
def test_the_model_checks_apply_to_a_file(tmp_path, old, new, words):
    with pytest.raises(ProblemError, match=words):
        load(saved(tmp_path, "bif", old, new))


@pytest.mark.parametrize("state", ["WET", "n/a", "rest", "hose", "0", "yes", "it's", '"a and b"', ">=7.5"])
def test_a_states_name_does_not_change_the_answer(tmp_path, state):
    renamed = solve(load(saved(tmp_path, "bif", "dry", state)), "P(lawn=green)")
    assert renamed.value == pytest.approx(0.6 * 0.17 + 0.4 * 0.715)


@pytest.mark.parametrize("name", ["HOSE", "min", "if", "dry", "2nd", "a-b", '"time of year"', "saison_été"])
def test_a_variables_name_does_not_change_the_answer(tmp_path, name):
    renamed = solve(load(saved(tmp_path, "bif", "season", name)), "P(lawn=green)")
    assert renamed.value == pytest.approx(0.6 * 0.17 + 0.4 * 0.715)

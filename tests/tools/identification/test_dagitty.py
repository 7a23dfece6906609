import json
import re

import pytest
from typer.testing import CliRunner

from causal_advisor.interfaces.cli import app
from causal_tools import ProblemError, load, solve
from causal_tools.files.dagitty import parse_dagitty, problem_as_dagitty
from causal_tools.identification.diagram import graph_of

SAMPLE = """dag G {
bb="-1,-1,1,1"
"blood pressure" [exposure,pos="-0.4,1.2"]
y [outcome, label="a \\"good\\" year"]; u [latent]
z.1 [adjusted]
{z.1 u} -> {"blood pressure" m} -> y [pos="1,2", beta=-0.5]
y<-w<->z.1
}"""


def minimal_sets(problem, options=""):
    finding = solve(problem, problem.questions[0].replace("identify", "adjust")[:-1] + f"{options})", explain=True)
    return {frozenset(names.split(", ")) for names, remark in finding.tables[0].rows if remark != "most precise"}


def sets(text):
    return {frozenset(names.split()) for names in text.split(",")}


def test_chains_groups_quotes_and_marks_are_read():
    problem = parse_dagitty(SAMPLE)
    assert {claim.says for claim in problem.model.arrows} == {
        *(f"{a} -> {b}" for a in ("`z.1`", "u") for b in ("`blood pressure`", "m")),
        *("`blood pressure` -> y", "m -> y", "w -> y", "w <-> `z.1`"),
    }
    assert [variable.name for variable in problem.model.variables if variable.hidden] == ["u"]
    assert problem.questions == ("identify(`blood pressure` -> y)", "adjust(`blood pressure` -> y, by=[z.1])")
    assert set(solve(problem).adjust) == {"m", "w"}


def test_what_is_written_reads_back_the_same():
    problem = parse_dagitty(SAMPLE)
    again = parse_dagitty(problem_as_dagitty(problem))
    assert graph_of(again) == graph_of(problem) and again.questions == problem.questions
    assert set(again.model.variables) == set(problem.model.variables)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pdag { a -> b }", "a pdag stands for many"),
        ("mag { a -> b }", "a mag stands for many"),
        ("dag {\n a -- b }", "line 2: the edge '--'"),
        ("dag { a @-> b }", "the edge '@->'"),
        ("dag { a -> b", "cut short"),
        ("dag { a -> }", "where a variable"),
        ("dag { a-b -> c }", "where a variable"),
        ("dag { a --> b }", "'--'"),
        ("dag { a } b", "the end of the file"),
        ("dag { s [selected] }", "'selected'"),
        ('dag { "a;b" }', "no ` or ;"),
        ("dag { }", "no variables"),
        ("a -> b", "'dag'"),
        ("dag " + "{" * 5000, "nested"),
        ("dag { a -> b -> a }", "loop"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, text, words):
    (tmp_path / "graph.DAG").write_text(text)
    with pytest.raises(ProblemError, match=re.escape(words)):
        load(tmp_path / "graph.DAG")


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("acid_1996", "", "x1, x4"),
        ("schipf_2010", "", "A S U WC, PA S U WC"),
        ("van_kampen_2014", "", "AIS ALN"),
        (
            "shrier_2008",
            ", require=[FitnessLevel]",
            "FitnessLevel Coach, FitnessLevel TeamMotivation, FitnessLevel NeuromuscularFatigue TissueWeakness, "
            "FitnessLevel Genetics, FitnessLevel NeuromuscularFatigue ConnectiveTissueDisorder",
        ),
        (
            "shrier_2008",
            "",
            "Coach FitnessLevel, Coach PreGameProprioception, FitnessLevel Genetics, FitnessLevel TeamMotivation, "
            "PreGameProprioception TeamMotivation, ConnectiveTissueDisorder NeuromuscularFatigue, "
            "NeuromuscularFatigue TissueWeakness",
        ),
    ],
)
def test_published_graphs_have_their_published_sets(networks, name, options, expected):
    assert minimal_sets(load(networks / f"{name}.dagitty"), options) == sets(expected)


def test_shrier_has_three_sets_with_fitness_once_the_two_inborn_causes_are_latent(networks):
    text = (networks / "shrier_2008.dagitty").read_text().replace("{", "{ {Genetics ConnectiveTissueDisorder} [l]", 1)
    found = minimal_sets(parse_dagitty(text), ", require=[FitnessLevel]")
    assert {one - {"FitnessLevel"} for one in found} == sets(
        "Coach, TeamMotivation, NeuromuscularFatigue TissueWeakness"
    )


def test_published_independences_hold_between_names_with_dots(networks):
    problem = load(networks / "sebastiani_2005.dagitty")
    assert solve(problem, "independent(EDN1.3, SELP.22 | ANXA2.8)").verdict
    assert solve(problem, "independent(EDN1.3, SELP.17 | ECE1.13)").verdict
    assert not solve(problem, "independent(EDN1.3, SELP.22)").verdict


def test_the_command_solves_a_graph_and_saves_it_in_either_form(tmp_path):
    (source := tmp_path / "bow.dagitty").write_text("dag { x [e] y [o] x -> y x <-> y }")
    for saved in (tmp_path / "copy.dag", tmp_path / "copy.yaml"):
        advice = json.loads(CliRunner().invoke(app, ["solve", str(source), "--json", "--save", str(saved)]).stdout)
        assert (advice["status"], advice["answer"]["verdict"]) == ("not_identifiable", False)
        assert graph_of(load(saved)) == graph_of(load(source)) and load(saved).questions == ("identify(x -> y)",)
    assert CliRunner().invoke(app, ["solve", str(source), "--save", str(source)]).exit_code == 2

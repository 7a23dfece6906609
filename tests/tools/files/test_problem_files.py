import json
import random

import pytest

from causal_tools import solve
from causal_tools.errors import ProblemError
from causal_tools.files import plain_yaml
from causal_tools.files.formats import read_problem
from causal_tools.files.problem_json import parse_json
from causal_tools.files.problem_yaml import parse_problem, problem_as_yaml
from causal_tools.language.formula import state_is
from causal_tools.problem import Problem
from tests.conftest import ROOT

AWKWARD = [
    *("yes", "no", "true", "null", "~", "100", "1e3", "010", "0.50", "0.5", "-0", "+1", "1.", "1_000", "12:30"),
    *("2020-01-01", ".inf", "500,000", "a, b", "a: b", "a #b", "it's", 'a "b"', "f(x", "[x]", "{x}", "*x", "&x"),
    *("!x", "- x", "? x", "x?", "x:", "<<", "=", "%", "---", "é€😀", "a\nb", "a\tb", "a\x85b", "a\u2028b", "a\x07b"),
    *("a\\b", "name", "value", "low", "rest", "x" * 150, "0.00001", "1e-05", "a:\xa0b"),
]
NUMBERS = [0, -0.0, 1, 0.4, 1e-9, -2.5e-5, 1e22, 1.5e300, 123456789.123, 1 / 3, 18000]


def random_problem(rng):
    def word():
        return rng.choice(AWKWARD)

    def maybe(make):
        return make() if rng.random() < 0.5 else None

    def some(make, least=0):
        return [make() for _ in range(rng.randint(least, 3))]

    def condition():
        tests = " and ".join(some(lambda: state_is(rng.choice(["x", "y", word()]), word()), 1))
        return rng.choice([None, word(), tests])

    def state():
        name = word()
        return {"name": name, "value": rng.choice([None, None, name, word()])}

    def given():
        low, likely, high = sorted(rng.choices(NUMBERS, k=3))
        values = [None, low, {"low": low, "high": high}, {"low": low, "likely": likely, "high": high}]
        values.append({"family": "normal", "parameters": [low, 1e-7]})
        stated = {"kind": "stated", "quote": rng.choice(["", f" {word()} ", word()]), "scale": maybe(word)}
        sources = ["file", "file", "assumed", "data", {"kind": "assumed", "accepted": True}, stated]
        sources += [{"kind": "file", "where": word()}, {**stated, "cell": {"row": word(), "column": word()}}]
        return {"name": word(), "value": rng.choice(values), "unit": maybe(word), "source": rng.choice(sources)}

    def row():
        return {"when": condition(), "chances": some(lambda: {"state": word(), "p": word()})}

    def variable():
        states = some(state, 1)
        lone_row = [{"chances": [{"state": each["name"], "p": word()} for each in states]}]
        options = [{**each, "only_if": maybe(condition)} for each in states]
        value = rng.choice([word(), some(lambda: {"when": condition(), "value": word()}, 1)])
        bodies = [
            {"kind": "chance", "states": states, "table": lone_row},
            {"kind": "chance", "states": states, "table": some(row), "parents": some(word), "only_if": condition()},
            {"kind": "chance", "table": some(row)},
            {"kind": "decision", "options": options, "sees": some(word), "forgets": rng.random() < 0.5},
            {"kind": "quantity", "value": value, "unit": maybe(word)},
            {"kind": "utility", "value": value, "objective": maybe(word)},
        ]
        return {"name": word(), "label": maybe(word), **rng.choice(bodies)}

    model = {
        "variables": some(variable, 1),
        "objectives": some(lambda: rng.choice([{}, {"name": word(), "goal": "minimise", "weight": word()}])),
        "risk": rng.choice([None, {"kind": "cvar", "tail": word()}, {"kind": "utility", "formula": word()}]),
    }
    return Problem.model_validate(
        {"title": maybe(word), "inputs": some(given), "model": model, "questions": some(word)}
    )


def test_any_problem_reads_back_as_it_was_written():
    for seed in range(400):
        problem = random_problem(random.Random(seed))
        assert parse_problem(problem_as_yaml(problem)) == problem, seed
        assert parse_json(problem.model_dump_json()) == problem, seed


def test_a_problem_is_written_in_the_short_forms():
    lines = problem_as_yaml(read_problem(ROOT / "examples" / "brazil.yaml")).splitlines()
    assert lines[0] == "format: 1"
    assert {
        "  p_hit: {value: 0.4, label: chance it catches on}",
        "  kind: network",
        "      options: [survey first, launch blind, stay out]",
        "      table: {hit: p_hit, dud: rest}",
        "        - {when: market == dud, value: -loss}",
    } <= set(lines)


def test_only_null_and_plain_decimals_are_more_than_text():
    words = ["yes", "No", "on", "off", "true", "False", "2020-01-01", "010", "0x10", "12:30", "1e3", ".inf", ".nan"]
    assert plain_yaml.load(f"[{', '.join(words)}]") == words
    assert plain_yaml.load("[12, -0.5, .5, null, '12']") == [12, -0.5, 0.5, None, "12"]
    assert plain_yaml.load("{null: 1, p: , q: 2}") == {"null": 1, "p": None, "q": 2}


def test_true_is_a_truth_value_where_one_is_wanted():
    text = "model: {variables: {d: {kind: decision, options: [true, false], forgets: true}}}"
    [decision] = parse_problem(text).model.variables
    assert decision.forgets is True
    assert [option.name for option in decision.options] == ["true", "false"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("price: {value: 500,000}", "'500,000', where a decimal comma or thousands separator"),
        ("é€: {hit: 0,4, dud: 0,6}", "'0,4', where a decimal comma"),
        ("options: [1,500, 2,500]", "'1,500', where a decimal comma"),
        ("options: [$1,000, $2,000]", "thousands separator"),
        ("demand: {value: normal(100, 20)}", "a comma cuts 'normal.100' short"),
        ("questions: [P(a=yes | b=yes, c=no)]", "a comma cuts"),
        ("price: {label: price, net of tax}", "'net of tax' has no value"),
        ("price: {value:5}", "space after the colon"),
        ("title: again", "'title' is given twice"),
        ("table: {1: 0.5, '1': 0.5}", "'1' is given twice"),
        ("a: &x 1", "anchor or alias"),
        ("a: *x", "anchor or alias"),
        ("a: !!python/tuple [1]", "tag"),
        ("a: " + "[" * 60 + "]" * 60, "nest over 40"),
        ("[a]: 1", "as a key"),
        ("---\na: 1", "second document"),
        ("a: [1, 2", "the end of the file"),
        ("a: b: c", "not valid YAML at 'a: b: c'"),
        ("\ta: 1", "Indent with spaces"),
        ("a: \x07", "control character"),
        ("\xa0\xa0a: 1", "no-break space"),
        ("a:\xa01", "no-break space"),
    ],
)
def test_a_yaml_fault_names_its_line_and_cause(text, words):
    with pytest.raises(ProblemError, match=f"line 2: .*{words}"):
        parse_problem(f"title: x\n{text}\n")


@pytest.mark.parametrize("parse", [parse_problem, parse_json])
@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"format": 2, "novel": 1}, "format 2.*Upgrade"),
        ({"format": 1, "status": "answered", "problem": {}}, "advisor replay"),
        (["a"], "in place of a problem"),
    ],
)
def test_data_that_is_no_problem(parse, data, words):
    with pytest.raises(ProblemError, match=words):
        parse(json.dumps(data))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"inputs": {"p": 1, "p": 2}}', "'p' is given twice"),
        ('{"inputs": {"p": NaN}}', "got NaN"),
        ('{\n"inputs": {"p": 0,4}}', "line 2: .*decimal point"),
        ('{"inputs":', "the end of the file"),
        ('{"inputs": {"p": ' + "9" * 5000 + "}}", "finite number"),
        ("[" * 100_000, "nests"),
    ],
    ids=lambda value: value[:20],
)
def test_a_json_fault_names_its_cause(text, words):
    with pytest.raises(ProblemError, match=words):
        parse_json(text)


def test_a_file_with_no_model_and_no_table_cannot_be_solved():
    with pytest.raises(ProblemError, match="has no variables"):
        solve(parse_problem("title: x"), "best")

import re
import time

import pytest

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.files import builder
from causal_tools.files.formats import read_problem
from tests.tools.files.samples import BIF, SAMPLES, saved, variables

FORMATS = ["bif", "net", "xml", "xdsl"]
LAWN_ROWS = BIF[BIF.index("(dry, off)") : BIF.rindex("}")]
PARTY = "<DEFINITION><FOR>party</FOR><GIVEN>season</GIVEN></DEFINITION>"
DOCTYPE = "<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*><!ATTLIST BIF VERSION CDATA #REQUIRED>]><BIF "


def added(nodes):
    return "xdsl", "</nodes>", f"{nodes}</nodes>"


@pytest.mark.parametrize("extension", FORMATS)
def test_every_format_gives_the_model_that_yaml_does(tmp_path, extension):
    assert variables(tmp_path, extension) == variables(tmp_path, "yaml")[: 3 if extension == "bif" else 5]


@pytest.mark.parametrize(
    ("extension", "old", "new"),
    [
        ("bif", LAWN_ROWS, "table 0.1 0.2 0.3 0.6 0.75 0.95  0.9 0.8 0.7 0.4 0.25 0.05;"),
        ("bif", "( lawn | season, hose )", '("lawn" "season" "hose")'),
        ("bif", "(dry, low)", '/* ; } */ // (wet, low) 1, 0;\n ("dry", low)'),
        ("bif", "(dry, low)", "property source = https://example.org/a;\n (dry, low)"),
        ("bif", "(dry, low)", "default 0.5, 0.5; (dry, low)"),
        ("bif", "0.6, 0.4", "+6E-1, .40"),
        ("net", "node season {", 'node season { HR_Desc = "100% \\"sure\\"; }\n";'),
        ("net", "(party | season) { }", "(party | season) { data = ((1 1) (1 1)); }"),
        ("net", "((100 -60) (0 5))", "(100 -60 0 5)"),
        ("xml", PARTY, PARTY * 2),
        ("xml", "<BIF ", DOCTYPE),
        ("xml", "<BIF ", '<BIF xmlns="urn:bif" '),
        ("xml", "GIVEN", "given"),
        added('<mau id="all"><parents>fun</parents><weights>1</weights></mau>'),
    ],
)
def test_another_spelling_gives_the_same_model(tmp_path, extension, old, new):
    assert variables(tmp_path, extension, old, new) == variables(tmp_path, extension)


def test_a_default_row_applies_last(tmp_path):
    lawn = variables(tmp_path, "bif", "(dry, off)", "default")[2]
    assert [row.when is None for row in lawn.table] == [False] * 5 + [True]
    assert [entry.p for entry in lawn.table[-1].chances] == ["0.1", "0.9"]


@pytest.mark.parametrize("name", ["<7.5", "Asy/Patch", "12+", "100", "it's", '"very dry"'])
def test_a_state_keeps_its_name_and_carries_no_number(tmp_path, name):
    state = variables(tmp_path, "bif", "dry", name)[0].states[0]
    assert (state.name, state.value) == (name.strip('"'), None)


def test_a_deterministic_node_is_certain_of_its_result(tmp_path):
    node = '<deterministic id="mud"><state id="a"/><state id="b"/><parents>season hose</parents>'
    mud = variables(tmp_path, *added(f"{node}<resultingstates>a a b a b b</resultingstates></deterministic>"))[-1]
    assert [[(entry.state, entry.p) for entry in row.chances] for row in mud.table] == [[(s, "1")] for s in "aababb"]
    assert mud.table[2].when == "season == 'dry' and hose == 'high'"


def test_weights_multiply_along_nested_sums_and_add_across_them(tmp_path):
    sums = """<utility id="fee"><utilities>7</utilities></utility>
        <mau id="inner"><parents>fun fee</parents><weights>2 -1</weights></mau>
        <mau id="all"><parents>inner fun</parents><weights>0.25 3</weights></mau>"""
    *_, fun, fee = variables(tmp_path, *added(sums))
    assert [case.value for case in fun.cases] == ["3.5 * 100", "3.5 * -60", "3.5 * 0", "3.5 * 5"]
    assert [case.value for case in fee.cases] == ["-0.25 * 7"]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("0.75", "NaN", "'lawn': got 'NaN'"),
        ("0.75", "1e999", "'lawn': got '1e999'"),
        ("0.75", "", "'lawn': .* has (11 entries and needs 12|1 numbers and needs 2)"),
        ("0.75", "0,75", "'lawn': .*decimal point"),
        ("brown", "green", "'lawn': the state 'green' is listed twice"),
        ("lawn", "hose", "'hose': it is defined again"),
    ],
)
def test_a_fault_is_named_in_every_format(tmp_path, extension, old, new, words):
    with pytest.raises(ProblemError, match=rf"garden\.{extension}: line \d+: {words}"):
        variables(tmp_path, extension, old, new)


@pytest.mark.parametrize(
    ("extension", "old", "new", "words"),
    [
        ("bif", "| season", "| seasn", "line 10: 'lawn': there is no variable 'seasn'. Did you mean 'season'"),
        ("bif", "season, hose )", "hose, hose )", "parent 'hose' is listed twice"),
        ("bif", "(wet, low)", "(low, wet)", "there is no season state 'low'"),
        ("bif", "(wet, low)", "(wet)", "does not fit its 2 parents"),
        ("bif", "(wet, low)", "(wet, off)", "(wet, off) is given twice"),
        ("bif", "(dry, off)", "table", "either one table or the rows"),
        ("bif", LAWN_ROWS, "table 0.1 0.9 0.2 0.8 0.3 0.7 0.6 0.4 0.75 0.25 0.95 0.05;", "row by row"),
        ("bif", "{ dry,", "{ very dry,", "declares 2 states and lists 3"),
        ("bif", "0.2, 0.8;", "0.2, 0.8", "line 13: got '(dry, high) 0.3, 0.7;' where ';' should be"),
        ("bif", "(dry, low)", "property a = 1\n (dry, low)", "a property that ends in ';'"),
        ("bif", "(dry, low)", "/* (dry, low)", "Close that quotation or comment"),
        ("bif", "discrete [ 3 ]", "continuous", "line 3: got 'continuous"),
        ("bif", "hose", "`hose`", "backtick"),
        ("net", "discrete node", "continuous node", "line 3: got 'continuous node hose', but continuous nodes"),
        ("net", "net {", "class garden {", "classes are not supported"),
        ("net", "data = (0.6 0.4);", "model_nodes = (); model_data = (1 == 1);", "'season': model expressions"),
        ("net", "data = (0.6 0.4);", "", "line 7: 'season': it has no table"),
        ("net", "data = (0.6 0.4);", "data = (0.6 0.4); data = (1 0);", "'data' is given twice"),
        ("net", "(0 5))", "(0 5)", "where ')' should be"),
        ("net", '"dry"', '""', "got the state ''"),
        ("net", "(party | season)", "(party | fun)", "its parent 'fun' is a utility"),
        ("xml", PARTY, PARTY + PARTY.replace("season", "hose"), "'party': it is defined again"),
        ("xml", PARTY, PARTY.replace("GIVEN", "GIVN"), "line 13: <givn> is not supported"),
        ("xml", "<FOR>party</FOR>", "", "<definition> has no <for>"),
        ("xml", "</NETWORK>", "</NETWORK><NETWORK/>", "a second <network>"),
        ("xml", '"decision"', '"choice"', "got the type 'choice'"),
        ("xml", "<BIF ", '<!DOCTYPE BIF [<!ENTITY a "b">]><BIF ', "entities"),
        ("xdsl", "</nodes>", "</nodes><dynamic/>", "dynamic networks"),
        ("xdsl", "GeNIe 4.1", "aGrUM 3.3.1", "orders the rows"),
        (*added('<noisymax id="n"/>'), "line 9: 'n': noisymax nodes are not supported"),
        (*added('<equation id="e"/>'), "equation nodes are not supported"),
        (*added('<mau id="m"><parents>fun</parents><expression>fun^2</expression></mau>'), "<expression> is not"),
        (*added('<mau id="m"><parents>fun party</parents><weights>1 1</weights></mau>'), "'party' is not a utility"),
        (*added('<mau id="m"><parents>fun</parents><weights>1 2</weights></mau>'), "2 weights for 1 parents"),
        (*added('<mau id="m"><parents>m</parents><weights>1</weights></mau>'), "no earlier node 'm'"),
        (*added('<mau id="fun"><parents>fun</parents><weights>2</weights></mau>'), "two nodes have this name"),
        (
            *added('<deterministic id="d"><state id="a"/><resultingstates>z</resultingstates></deterministic>'),
            "there is no state 'z'",
        ),
    ],
)
def test_a_fault_says_where_and_what(tmp_path, extension, old, new, words):
    with pytest.raises(ProblemError, match=re.escape(words)):
        variables(tmp_path, extension, old, new)


@pytest.mark.parametrize("extension", FORMATS)
def test_a_file_that_is_cut_short_among_its_tables_is_refused(tmp_path, extension):
    text, file = SAMPLES[extension].rstrip(), tmp_path / f"cut.{extension}"
    for length in range(len(text) // 3, len(text)):
        file.write_text(text[:length])
        with pytest.raises(ProblemError):
            read_problem(file)


def test_too_many_numbers_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "MAX_NUMBERS", 16)
    with pytest.raises(TooLarge, match="hold 17 numbers"):
        read_problem(saved(tmp_path, "bif"))


@pytest.mark.parametrize(
    ("extension", "start", "repeated"),
    [
        ("bif", "", "/* "),
        ("bif", "network a { property ", " "),
        ("bif", "variable a { type discrete [1] {a}; } probability (a) { table ", "1 "),
        ("net", "net { a = ", "("),
        ("net", 'net { a = "', '\\"'),
        ("xml", "<BIF>", "<a>"),
        ("yaml", "", "["),
    ],
)
def test_bad_input_takes_linear_time(tmp_path, extension, start, repeated):
    file = tmp_path / f"bad.{extension}"
    file.write_text(start + repeated * 100_000)
    began = time.process_time()
    with pytest.raises(ProblemError):
        read_problem(file)
    assert time.process_time() - began < 3

"""Every number that we read is the one that another program reads or wrote."""

from itertools import product
from math import prod

import pytest

from causal_tools.errors import ProblemError
from causal_tools.files.formats import read_problem
from causal_tools.files.pgmpy_models import from_pgmpy, to_pgmpy
from causal_tools.files.problem_yaml import parse_problem
from causal_tools.language.formula import state_is
from tests.tools.files.samples import BIF, YAML, saved

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")

BIF_FILES = ["asia", "sachs", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs"]
FLAT_TABLE = (
    BIF[BIF.index("(dry, off)") : BIF.rindex("}")],
    "table 0.1, 0.2, 0.3, 0.6, 0.75, 0.95, 0.9, 0.8, 0.7, 0.4, 0.25, 0.05;\n",
)


@pytest.fixture
def agrum():
    return pytest.importorskip("pyagrum")


def cells(problem):
    """Each number under its variable, state and the set of its parents' states. Chances of zero are left out."""

    def tests(row):
        return frozenset(row.when.split(" and ") if row.when else ())

    found = {}
    for variable in problem.model.variables:
        if variable.kind == "chance":
            found |= {(variable.name, e.state, tests(row)): float(e.p) for row in variable.table for e in row.chances}
        elif variable.kind == "utility":
            found |= {(variable.name, None, tests(case)): float(case.value) for case in variable.cases}
    return found


def agrum_cells(model):
    found = {}
    for node in model.nodes():
        if hasattr(model, "isDecisionNode") and model.isDecisionNode(node):
            continue
        is_utility = hasattr(model, "isUtilityNode") and model.isUtilityNode(node)
        table = model.utility(node) if is_utility else model.cpt(node)
        name, *parents = table.names
        for cell in table.loopIn():
            states = cell.todict(withLabels=True)
            tests = frozenset(state_is(parent, states[parent]) for parent in parents)
            if is_utility or table.get(cell):
                found[name, None if is_utility else states[name], tests] = table.get(cell)
    return found


def pgmpy_cells(model):
    found = {}
    for cpd in model.get_cpds():
        name, *parents = cpd.variables
        for index in product(*map(range, cpd.values.shape)):
            state, *states = (cpd.state_names[member][at] for member, at in zip(cpd.variables, index, strict=True))
            if cpd.values[index]:
                found[name, state, frozenset(map(state_is, parents, states))] = cpd.values[index]
    return found


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    # aGrUM reads in single precision, and writes six digits.
    assert max(abs(ours[key] - theirs[key]) / max(1, abs(ours[key])) for key in ours) < 1e-5


def pgmpy_bif(file):
    from pgmpy.readwrite import BIFReader

    return BIFReader(str(file)).get_model()


@pytest.mark.parametrize("name", [*(f"{name}.bif" for name in BIF_FILES), "alarm.net", "chest_clinic.net"])
def test_public_networks_read_as_in_pyagrum(networks, agrum, name):
    assert_same(cells(read_problem(networks / name)), agrum_cells(agrum.loadBN(str(networks / name))))


@pytest.mark.parametrize("name", ["OilWildcatter.xml", "Pinball.xml", "decAsia.xml"])
def test_public_influence_diagrams_read_as_in_pyagrum(networks, agrum, name):
    problem, theirs = read_problem(networks / name), agrum.loadID(str(networks / name))
    assert_same(cells(problem), agrum_cells(theirs))
    for decision in (variable for variable in problem.model.variables if variable.kind == "decision"):
        assert set(decision.sees) == {theirs.variable(parent).name() for parent in theirs.parents(decision.name)}


def test_a_genie_diagram_reads_as_its_xmlbif_twin_does_in_pyagrum(networks, agrum):
    twin = agrum.loadID(str(networks / "Pinball.xml"))
    assert_same(cells(read_problem(networks / "Pinball.xdsl")), agrum_cells(twin))


def test_a_genie_files_chances_read_as_in_pgmpy(networks):
    from pgmpy.readwrite import XDSLReader

    chances = {key: p for key, p in cells(read_problem(networks / "venture.xdsl")).items() if key[1]}
    assert_same(chances, pgmpy_cells(XDSLReader(str(networks / "venture.xdsl")).get_model()))


def test_state_names_that_pyagrum_rejects_read_as_in_pgmpy(networks):
    assert_same(cells(read_problem(networks / "child.bif")), pgmpy_cells(pgmpy_bif(networks / "child.bif")))


def test_a_flat_bif_table_is_ordered_as_in_both_peers(tmp_path, agrum):
    file = tmp_path / "flat.bif"
    lines = BIF.replace(*FLAT_TABLE).replace('property "made by hand";', "").splitlines()
    file.write_text("\n".join(line.replace("; }", ";\n}") for line in lines if "property" not in line) + "\n")
    assert_same(cells(read_problem(file)), agrum_cells(agrum.loadBN(str(file))))
    assert_same(cells(read_problem(file)), pgmpy_cells(pgmpy_bif(file)))


@pytest.mark.parametrize("extension", ["bif", "net", "bifxml"])
def test_what_pyagrum_writes(tmp_path, agrum, extension):
    agrum.initRandom(1)
    model, file = agrum.fastBN("a{x|y}->c<-b[3];c->d[4]<-a;b->d"), tmp_path / f"model.{extension}"
    agrum.saveBN(model, str(file))
    assert_same(cells(read_problem(file)), agrum_cells(model))


@pytest.mark.parametrize("extension", ["bif", "net", "xmlbif", "xdsl"])
def test_what_pgmpy_writes(tmp_path, extension):
    from pgmpy import readwrite

    problem, file = read_problem(saved(tmp_path, "bif")), tmp_path / f"model.{extension}"
    getattr(readwrite, f"{extension.upper()}Writer")(to_pgmpy(problem)).write(str(file))
    assert_same(cells(read_problem(file)), cells(problem))


def test_a_network_goes_to_pgmpy_and_back(networks):
    problem = read_problem(networks / "alarm.bif")
    model = to_pgmpy(problem)
    assert model.check_model()
    assert_same(cells(problem), pgmpy_cells(model))
    assert_same(cells(problem), cells(from_pgmpy(model)))


def test_formulas_and_unused_parents_become_full_tables():
    model = to_pgmpy(
        parse_problem("""
        inputs: {p: 30%}
        model:
          variables:
            b: {kind: chance, parents: c, table: {yes: p if a == yes else p / 2, no: rest}}
            a: {kind: chance, table: {yes: p, no: rest}}
            c: {kind: chance, table: {x: 0.2, y: 0.3, z: rest}}
        """)
    )
    cpd = model.get_cpds("b")
    assert prod(cpd.cardinality) == 12
    assert cpd.get_value(b="no", a="no", c="z") == pytest.approx(0.85)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (YAML, "party is a decision"),
        ("model: {variables: {a: {kind: chance}}}", "a has no table"),
        (
            "inputs: {p: {low: 0, high: 1}}\nmodel: {variables: {a: {kind: chance, table: {x: p, y: rest}}}}",
            "uncertain",
        ),
    ],
)
def test_what_pgmpy_cannot_hold_is_refused(text, words):
    with pytest.raises(ProblemError, match=words):
        to_pgmpy(parse_problem(text))


def test_a_pgmpy_model_that_disagrees_with_itself_is_refused(tmp_path):
    model = to_pgmpy(read_problem(saved(tmp_path, "bif")))
    model.get_cpds("lawn").state_names["season"] = ["wet", "dry"]
    with pytest.raises(ProblemError, match="same state_names"):
        from_pgmpy(model)
    model.remove_edge("season", "lawn")
    with pytest.raises(ProblemError, match="Make them agree"):
        from_pgmpy(model)
    model.remove_cpds("hose")
    with pytest.raises(ProblemError, match="'hose' has no TabularCPD"):
        from_pgmpy(model)

import csv
import io
from dataclasses import asdict

import numpy as np
import polars as pl
import pytest

from causal_tools.data.columns import Column, design_matrix
from causal_tools.data.export import as_csv
from causal_tools.data.opening import attach, table_of
from causal_tools.data.order import row_keys
from causal_tools.data.rows import rows_of
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.problem import Problem
from causal_tools.spec import findings

STAFF = """name,Age Group,dept,wage,hours,bonus,hired
Ann,18-24,Sales,100,10,5%,2023-11-20
Bob,25-34,Big Data,200,0,10%,2024-10-11
Cy,18-24,sales,300,30,15%,2024-12-01
Di,35+,Legal,,20,20%,2022-01-01
"""
MODEL = Problem.model_validate(
    {
        "inputs": {"tax": 0.25, "fee": None},
        "model": {
            "variables": {
                "net": {"kind": "quantity", "value": "wage * (1 - tax)"},
                "band": {"kind": "quantity", "value": [{"when": "net > 100", "value": "hours"}, {"value": "0"}]},
                "loop": {"kind": "quantity", "value": "loop + wage"},
            }
        },
    }
)
KIDNEY = """treatment,stone,success,{}
A,small,yes,81
A,small,no,6
A,large,yes,192
A,large,no,71
B,small,yes,234
B,small,no,36
B,large,yes,55
B,large,no,25
"""


def of(**columns):
    return attach(Problem(), pl.DataFrame(columns))


def by_name(rows, name):
    return [value for _, value in sorted(zip(rows.labels()[0].texts(), rows[name].numbers(), strict=True))]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("`age group` == '18-24'", [1, 0, 1, 0]),
        ("age_group=18-24", [1, 0, 1, 0]),
        ("Age Group != 35+", [1, 1, 1, 0]),
        ("dept=big data", [0, 1, 0, 0]),
        ("dept in [SALES, legal] and hours >= 20", [0, 0, 1, 1]),
        ("dept=sales and hours=10", [1, 0, 0, 0]),
        ("hours=10", [1, 0, 0, 0]),
        ("ln(WAGE)", np.log([100, 200, 300, np.nan])),
        ("net", [75, 150, 225, np.nan]),
        ("band + 1", [1, 1, 31, np.nan]),
        ("bonus > 10%", [0, 0, 1, 1]),
        ("hired >= 2024-10-11", [0, 1, 1, 0]),
        ("hired = '2022-01-01'", [0, 0, 0, 1]),
    ],
)
def test_formulas(saved, name, expected):
    np.testing.assert_allclose(by_name(rows_of(saved(STAFF, problem=MODEL), [name]), name), expected)


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("wages", [], "Did you mean 'wage'"),
        ("ln(wages)", [], "Did you mean 'wage'"),
        ("wage", ["dept=salse"], "Did you mean 'Sales'"),
        ("wage", ["dept=salse or hours > 1"], "Did you mean 'Sales'"),
        ("wage", ["hours > 99"], "no row has hours > 99"),
        ("wage", ["hours"], "not a condition"),
        ("wage / hours", [], "undefined in 1 of the rows, first in line 3"),
        ("wage - fee", [], "fee has no value"),
        ("dept + 1", [], "holds words"),
        ("normal(wage, 1)", [], "draws at random"),
        ("loop", [], "by way of itself"),
        ("bonus > 10", [], "Write 10%"),
        ("hired > 2023", [], "holds dates"),
    ],
)
def test_a_bad_name_or_condition_is_explained(saved, name, given, message):
    with pytest.raises(ProblemError, match=message):
        rows_of(saved(STAFF, problem=MODEL), [name], given)


def test_a_filter_applies_before_kinds_are_settled_and_counts_the_rows_it_cannot_judge(saved):
    rows = rows_of(saved(STAFF), ["dept", "wage / hours"], ["hours > 0"])
    assert (rows["dept"].kind, rows["dept"].levels) == ("binary", ("Legal", "Sales"))
    assert rows_of(saved(STAFF), ["hours"], ["wage > 100"]).notes == (
        "Left out 1 row for which it is not known whether wage > 100.",
    )


def test_the_order_ignores_that_of_rows_columns_and_names():
    rng = np.random.default_rng(1)
    frame = pl.DataFrame(
        {
            "name": [f"n{at}" for at in range(300)],
            "a": rng.integers(0, 2, 300),
            "b": rng.integers(0, 2, 300),
            "c": rng.choice(["x", "y", "z", ""], 300),
        }
    )
    first = rows_of(attach(Problem(), frame), ["a", "b", "c"])
    second = rows_of(attach(Problem(), frame[rng.permutation(300), ::-1]), ["c", "b", "a"])
    for name in "abc":
        np.testing.assert_array_equal(first[name].values, second[name].values)
    assert first.labels()[0].texts() == second.labels()[0].texts()
    assert by_name(first, "a") == frame.sort("name")["a"].to_list()


def test_the_hash_is_the_published_one_so_that_old_advice_replays():
    def mixed(bits):
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    salt = int.from_bytes(bytes.fromhex("2d711642b726b044"), "little")  # The start of the SHA-256 of "x".
    doubles = [0x3FF8000000000000, 0, 0x7FF0000000000000]
    keys = row_keys([Column("X", "number", np.array([1.5, -0.0, np.nan]))], 3)
    assert keys.tolist() == [mixed(mixed(bits) ^ salt) for bits in doubles]


@pytest.mark.parametrize("name", ["count", "n", "Freq", "patients", "number of patients"])
def test_kidney_stones_are_expanded(saved, name):
    rows = rows_of(saved(KIDNEY.format(name)), ["treatment", "success", "stone"])
    treatment, success, stone = (rows[name].values for name in ("treatment", "success", "stone"))
    adjusted = [
        sum(success[(treatment == arm) & (stone == size)].mean() * (stone == size).mean() for size in (0, 1))
        for arm in (0, 1)
    ]
    assert adjusted == pytest.approx([0.833, 0.779], abs=5e-4)  # Charig and others (1986).
    assert "700 in all" in rows.notes[0]


def test_berkeley_admissions_are_expanded(networks):
    rows = rows_of(attach(Problem(), networks.parent / "tables" / "ucb_admissions.csv"), ["Gender=male", "Admit"])
    is_male, admitted = rows["Gender=male"].values == 1, rows["Admit"].values
    assert [admitted[is_male].mean(), admitted[~is_male].mean()] == pytest.approx([0.445, 0.304], abs=5e-4)


def test_counts_by_hospital_are_expanded(saved):
    text = KIDNEY.format("count").replace("stone", "hospital") + "A,mid,yes,10\nA,mid,no,20\nB,mid,yes,30\n"
    assert rows_of(saved(text), ["treatment", "success"]).size == 760


@pytest.mark.parametrize(
    "text",
    [
        KIDNEY.format("Anzahl"),
        KIDNEY.format("count") + "B,large,no,3\n",
        KIDNEY.format("count").replace("81", "8.1"),
        "treatment,visitors,success\nA,1000,50\nB,1100,70\n",
    ],
)
def test_an_unclear_count_is_asked_about(saved, text):
    with pytest.raises(ProblemError, match=r"add count=\w+ to the query"):
        rows_of(saved(text), ["treatment", "success"])
    assert rows_of(saved(text), ["treatment", "success"], count="none").size == text.count("\n") - 1


def test_a_measurement_is_not_a_count(saved):
    rng = np.random.default_rng(0)
    people = of(x=rng.integers(0, 2, 200), y=rng.normal(size=200), frequency=rng.integers(1, 9, 200))
    assert rows_of(people, ["x", "y"]).size == 200
    assert rows_of(saved(KIDNEY.format("count")), ["treatment", "count"]).size == 8


def test_bad_counts(saved):
    assert rows_of(saved(KIDNEY.format("Anzahl")), ["success"], count="anzahl").size == 700
    with pytest.raises(ProblemError, match="line 3 of the count column 'n' holds -6"):
        rows_of(saved(KIDNEY.format("n").replace(",6", ",-6")), ["success"], count="n")
    with pytest.raises(TooLarge):
        rows_of(saved(KIDNEY.format("n").replace("81", "8100000000")), ["success"])


@pytest.mark.parametrize(
    ("name", "groups", "is_unit"),
    [
        *((name, 50, True) for name in ("customer_id", "CustomerID", "userid", "user", "store", "Family", "school")),
        *((name, 50, False) for name in ("age", "paid", "country", "campaign_id", "store_size")),
        ("patient_id", 8, True),
        ("school", 18, False),
        ("family", 7, False),
        ("client", 5, False),
    ],
)
def test_ids_are_told_from_covariates(name, groups, is_unit):
    rng = np.random.default_rng(0)
    problem = of(x=rng.integers(0, 2, 999), y=rng.normal(size=999), **{name: rng.integers(0, groups, 999)})
    rows = rows_of(problem, ["x", "y"])
    assert (rows.units is not None) == is_unit == any("taken to belong together" in note for note in rows.notes)
    assert rows_of(problem, ["x", "y"], unit="none").units is None
    assert len(set(rows_of(problem, ["x", "y"], unit=name).units.values)) == groups


def test_the_unit_is_the_one_that_was_treated_as_a_whole():
    customers = np.arange(600) // 3
    ids = {"customer_id": customers, "store": customers // 20, "y": np.arange(600.0) ** 0.5}
    assert rows_of(of(**ids, x=customers // 20 % 2), ["x", "y"]).units.name == "store"
    assert rows_of(of(**ids, x=customers % 2), ["x", "y"]).units.name == "customer_id"


def test_a_row_with_no_id_is_its_own_unit():
    for ids in ([1, 1, None, None, 2], ["007", "007", "", "NA", "7"]):
        assert len(set(rows_of(of(user=ids, y=range(5)), ["y"], unit="user").units.values)) == 4


@pytest.mark.parametrize(
    ("file", "unit"),
    [("galton", "Family"), ("prop99", "state"), ("card_krueger", "sheet"), ("nhefs", None), ("lalonde_nsw", None)],
)
def test_the_units_of_public_tables(networks, file, unit):
    problem = attach(Problem(), networks.parent / "tables" / f"{file}.csv")
    units = rows_of(problem, table_of(problem).names[2:4]).units
    assert (units and units.name) == unit


def test_rows_with_no_name_are_known_by_their_line(saved):
    rows = rows_of(saved("Title\nx,y\n1,10\n\n2,20\n3,30\n"), ["y"]).take(np.array([2, 0, 1]))
    assert dict(zip(rows["y"].texts(), rows.labels()[0].texts(), strict=True)) == {"10": "3", "20": "5", "30": "6"}


def test_summaries_give_away_no_row():
    rng = np.random.default_rng(0)
    problem = of(
        patient_id=np.arange(100) + 70_001,
        remark=[f"secret {at}" for at in range(100)],
        doctor=["Dr secret", "Dr hidden", "Dr private", "Dr quiet"] * 25,
        illness=["flu"] * 50 + ["cold"] * 49 + ["secret"],
        pay=[*rng.uniform(31_234, 58_765, 99), 9_876_543],
        dose=["1.5"] * 50 + ["2.5"] * 49 + ["secret"],
    )
    summaries = {summary.name: summary for summary in table_of(problem).summaries()}
    assert "secret" not in str([asdict(summary) for summary in summaries.values()])
    assert summaries["illness"].levels == ("cold", "flu")
    assert summaries["patient_id"].maximum is None
    assert (summaries["dose"].kind, summaries["dose"].is_readable) == ("number", False)
    pay = summaries["pay"]
    assert 30_000 < pay.minimum < pay.median < pay.maximum < 60_000
    assert pay.minimum % 1000 == pay.median % 1000 == pay.maximum % 1000 == 0


def test_a_tiny_table_shows_no_values_unless_it_holds_counts(saved):
    assert all(summary.median is None and not summary.levels for summary in table_of(saved(STAFF)).summaries())
    assert str(table_of(saved(KIDNEY.format("n"))).summaries()[0]) == "treatment: binary, 2 distinct, levels A / B"


def test_design_matrix():
    matrix, names = design_matrix(
        [
            Column("dose", "binary", np.array([0, 1, 1.0]), ("5", "10")),
            Column("site", "category", np.array([1, np.nan, 2]), ("a", "b", "c")),
        ]
    )
    assert names == ("dose", "site=c")
    np.testing.assert_array_equal(matrix, [[5, 0], [10, np.nan], [10, 1]])


def test_exported_text_is_never_a_formula():
    table = findings.Table(
        title="List",
        columns=(findings.Column(label="=name"), findings.Column(label="Gain", unit="$")),
        rows=(("=1+1", -2.5), (" @x", 3.0), ("-a", None), ('a;=b,"c"', 1e-3), ("-7", 0.0)),
    )
    assert list(csv.reader(io.StringIO(as_csv(table)))) == [
        ["'=name", "Gain ($)"],
        ["'=1+1", "-2.5"],
        ["' @x", "3"],
        ["'-a", ""],
        ['a;=b,"c"', "0.001"],
        ["-7", "0"],
    ]

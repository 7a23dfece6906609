import hashlib
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from causal_tools import progress
from causal_tools.data import delimited, frames, grids, rows
from causal_tools.data.opening import attach, table_of
from causal_tools.data.rows import rows_of
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.problem import Data, Problem

CLEAN = "shop,promo,sales\nA,yes,1250.5\nB,no,980\nC,yes,-40.25\nD,no,2000\n"
EXPECTED = {
    "shop": ["A", "B", "C", "D"],
    "promo": ["yes", "no", "yes", "no"],
    "sales": ["1250.5", "980", "-40.25", "2000"],
}


def contents(problem, names=EXPECTED):
    table = table_of(problem)
    return {name: table.sample(table.resolve(name)).texts() for name in names}


def column(saved, cells, separator=","):
    text = f"x{separator}k\n" + "".join(f'"{cell}"{separator}k\n' for cell in cells)
    return table_of(saved(text)).sample("x")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", ").replace("A", '"A"').replace("yes", '"yes"'),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Sales, by shop\n\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Report,,\nExported:,2024-01-01,\n,,\n" + CLEAN,
        "# made by a script, version 2\n" + CLEAN,
        "Who,,How much\n" + CLEAN,
        CLEAN.replace("\nA", "\n,,($)\nA"),
        CLEAN.replace("\nB", "\n\n,,\nB") + "\n\n",
        CLEAN.replace("\n", ",\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN + "Total,,4190.25\n",
        CLEAN + ",,4190.25\n",
        CLEAN + "Total,,4190.25\nAverage,,1047.56\n\nSource: the tills, March\n",
        CLEAN.replace("\nC", "\nSubtotal,,2230.5\nC") + "Subtotal,,1959.75\nGrand total,,4190.25\n",
        CLEAN.replace("\nC", "\nshop,promo,sales\nC"),
        CLEAN.replace("shop,promo,sales", " Shop ,PROMO,Sales"),
        CLEAN.replace("C,yes", "C,yes "),
        CLEAN.replace("1250.5", '"$1,250.50"').replace("-40.25", "($40.25)"),
        "shop,promo,sales\n" + "".join(f"{at},{line}\n" for at, line in enumerate(CLEAN.splitlines()[1:], 1)),
        ",shop,promo,sales\n" + "".join(f"{at},{line}\n" for at, line in enumerate(CLEAN.splitlines()[1:])),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(saved, text):
    assert contents(saved(text, ".CSV")) == EXPECTED


def test_rows_that_are_left_out_are_reported(saved):
    assert rows_of(saved(CLEAN + "Total,,4190.25\n"), ["sales"]).notes == ("Left out line 6: a total, not data.",)


@pytest.mark.parametrize(
    "text",
    [
        "knee,days\nPartial,3\nTotal,5\nPartial,2\nTotal,6\n",
        "arm,y\nA,1\nB,2\nA,3\nB,\n",
        "a,b,c\nx,1,2\ny,2,3\nx,3,4\ny,,\n",
    ],
)
def test_a_last_row_of_data_is_kept(saved, text):
    assert table_of(saved(text)).size == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n5,6\n", "line 1 holds numbers"),
        (CLEAN.replace("2000", "2,000"), "line 5 has 4 cells, ending in '000'"),
        (CLEAN.replace("980", "").replace("C,yes,", "C,"), "line 4 has 2 cells"),
        (CLEAN.replace("B,", '"B,'), "line 3 opens a quotation mark"),
        (CLEAN.replace("C", "Ç").encode("cp1252"), "line 4 is not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("980", "pending"), "line 3 of the column 'sales' holds 'pending'"),
        (CLEAN.replace("promo", "sales").replace("shop", "promo"), "no column 'shop'"),
    ],
)
def test_a_fault_is_named(saved, text, message):
    with pytest.raises(ProblemError, match=message):
        contents(saved(text))


def test_a_fault_in_a_column_that_is_not_used_does_no_harm(saved):
    assert rows_of(saved(CLEAN.replace("980", "pending")), ["promo"]).size == 4


def test_rows_cut_short_are_filled_and_reported(saved):
    found = rows_of(saved(CLEAN.replace(",980", "")), ["sales"])
    assert np.isnan(found["sales"].values).sum() == 1
    assert "line 3" in found.notes[0]


def test_a_repeated_name_must_be_told_apart(saved):
    table = table_of(saved("x,x,,y\n1,2,3,4\n5,6,7,8\n"))
    assert table.names == ("x (1)", "x (2)", "column_3", "y")
    assert table.resolve("`X (2)`") == "x (2)"
    with pytest.raises(ProblemError, match="several columns"):
        table.resolve("x")


@pytest.mark.parametrize(
    ("cells", "separator", "numbers", "unit"),
    [
        (["1.234", "2.345", "3"], ",", [1.234, 2.345, 3], None),
        (["1,234", "12", "2,000,000"], ";", [1234, 12, 2e6], None),
        (["1.234,5 €", "-2 €", "1.000 €"], ";", [1234.5, -2, 1000], "€"),
        (["1 234,5", "1\u00a0000", "0,125"], ";", [1234.5, 1000, 0.125], None),
        (["1'234.5", "12,34,567", "7-"], ",", [1234.5, 1234567, -7], None),
        (["7.1%", "−2 %", "0"], ",", [0.071, -0.02, 0], "%"),
        (["-$5", "$-6", "$ -", "$(1,200)"], ",", [-5, -6, 0, -1200], "$"),
        (["1", "NA", "n/a", "-", "#N/A", "2e3", "3"], ",", [1, *[np.nan] * 4, 2000, 3], None),
    ],
)
def test_numbers_as_people_write_them(saved, cells, separator, numbers, unit):
    found = column(saved, cells, separator)
    np.testing.assert_array_equal(found.numbers(), numbers)
    assert found.unit == unit


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["12", "1.234", "2.500"], ";", "line 3 .* could be 1.234 or 1234"),
        (["1,234", "2,500", "7"], "\t", "could be 1.234 or 1234"),
        (["1.5", "2.5", "3,5"], ";", "line 4 .* decimal mark"),
        (["$5", "$6", "€7"], ",", "line 4 .* one unit"),
        (["5%", "6%", "0.07"], ",", "line 4 .* percentages"),
        (["1", "2", "inf"], ",", "not a finite number"),
        (["1", "0", "１"], ",", "line 4 .* not a number"),
        (["01/02/2024", "03/04/2024"], ",", "line 2 .* day or the month first"),
        (["2024-01-02", "2024-02-30", "2024-03-01"], ",", "line 3 .* not a date"),
    ],
)
def test_what_is_ambiguous_is_refused(saved, cells, separator, message):
    with pytest.raises(ProblemError, match=message):
        column(saved, cells, separator)


def test_the_other_columns_settle_the_decimal_mark(saved):
    assert contents(saved("a;b\n1.234;0,5\n2.500;1,25\n7;3\n"), "a") == {"a": ["1234", "2500", "7"]}
    assert contents(saved("a;b\n1.234;0.5\n2.500;1.25\n7;3\n"), "a") == {"a": ["1.234", "2.5", "7"]}


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-03-25 00:00:00"],
        ["01/02/2024", "25/03/2024"],
        ["2/1/24", "3/25/24 12:00 AM"],
        ["01.02.2024", "25.03.2024"],
        ["1 Feb 2024", "March 25, 2024"],
        ["2024-02", "2024-03-25T02:00:00+02:00"],
    ],
)
def test_dates(saved, cells):
    found = column(saved, cells)
    assert found.values.tolist() == [(day - date(1970, 1, 1)).days for day in (date(2024, 2, 1), date(2024, 3, 25))]


@pytest.mark.parametrize(
    ("cells", "levels", "values"),
    [
        (["Yes", "yes", "yes ", "NO", "y", ""], ("NO", "yes"), [1, 1, 1, 0, 1, np.nan]),
        (["TRUE", "0", "FALSE", "FALSE", "TRUE", "1"], ("FALSE", "TRUE"), [1, 0, 0, 0, 1, 1]),
        (["2", "1", "2"], ("1", "2"), [1, 0, 1]),
        (["1", "1"], ("0", "1"), [1, 1]),
        (["Drug", "Placebo"], ("Placebo", "Drug"), [1, 0]),
        (["untreated", "treated"], ("untreated", "treated"), [0, 1]),
        (["None", "Coupon"], ("None", "Coupon"), [0, 1]),
        (["v10", "v9"], ("v9", "v10"), [1, 0]),
        (["b", "NA", "a", "c.", "c", "c"], ("a", "b", "c"), [1, np.nan, 0, 2, 2, 2]),
        (["EU", "NA", "APAC"], ("APAC", "EU", "NA"), [1, 2, 0]),
    ],
)
def test_levels(saved, cells, levels, values):
    found = column(saved, cells)
    assert found.levels == levels
    np.testing.assert_array_equal(found.values, values)


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            for at, line in enumerate(lines):
                sheet.write_row(at + 2, 1, line)
    return path


def test_a_workbook_is_read_from_its_only_filled_sheet(tmp_path):
    lines = [["Results"], [], ["x", "ok"], [1.25e-12, True], [1.234, False], [1 / 3, "tbc"], ["Total", 3]]
    table = table_of(attach(Problem(), workbook(tmp_path / "a.XLSX", {"empty": [], "data": lines})))
    assert table.sample("x").values == pytest.approx([1.25e-12, 1.234, 1 / 3], rel=1e-14, abs=0)
    assert table.source.head.lines.tolist() == [6, 7, 8]


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"Old": [["a", "b"], [1, 2]], "New": [["c", "d"], [3, 4]]})
    with pytest.raises(ProblemError, match="'Old' and 'New'"):
        attach(Problem(), path)
    assert table_of(Problem(data=Data(file=str(path), sheet="new"))).names == ("c", "d")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".docx"])
def test_a_misnamed_file_is_refused(saved, suffix):
    with pytest.raises(ProblemError, match=r"Save it again|Use \.csv"):
        saved(CLEAN, suffix)


def test_frames_and_parquet_read_as_the_file_does_and_stay_unchanged(saved, tmp_path):
    path = saved(CLEAN).data.file
    pl.read_csv(path).write_parquet(tmp_path / "a[1].parquet")
    frame = pd.read_csv(path).astype({"promo": "category"}).set_index("shop")
    before = frame.copy(deep=True)
    for source in (frame, pl.read_csv(path), pl.scan_csv(path), tmp_path / "a[1].parquet"):
        assert contents(attach(Problem(), source)) == EXPECTED
    pd.testing.assert_frame_equal(frame, before)


def test_the_types_of_pandas():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 4], dtype="Int64"),
            "flag": [True, None, False, True],
            "day": pd.to_datetime(["2024-01-01", None, "2024-01-03", "2024-01-04"]).tz_localize("Asia/Tokyo"),
            7: [0.5, np.nan, 1.5, 2.5],
        }
    )
    assert contents(attach(Problem(), frame), ["count", "flag", "day", "7"]) == {
        "count": ["1", None, "3", "4"],
        "flag": ["True", None, "False", "True"],
        "day": ["2024-01-01", None, "2024-01-03", "2024-01-04"],
        "7": ["0.5", None, "1.5", "2.5"],
    }


def test_a_saved_problem_finds_its_table_again_or_says_why_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a.csv"
    path.write_text(CLEAN)
    stored = attach(Problem(), "a.csv").model_dump_json()
    assert Problem.model_validate_json(stored).data == Data(
        file=str(path), digest=hashlib.sha256(CLEAN.encode()).hexdigest()
    )
    assert contents(Problem.model_validate_json(stored)) == EXPECTED
    path.write_text(CLEAN.replace("980", "981"))
    with pytest.raises(ProblemError, match="has changed"):
        table_of(Problem.model_validate_json(stored))
    path.unlink()
    with pytest.raises(ProblemError, match="no such file"):
        table_of(Problem.model_validate_json(stored))


def test_a_frame_has_a_digest_of_its_content_and_must_be_passed_again():
    first, same, other = (
        attach(Problem(), pl.DataFrame({"x": [1.0, last], "y": ["a", "b"]})) for last in (2.0, 2.0, 3.0)
    )
    assert first.data.digest == same.data.digest != other.data.digest
    with pytest.raises(ProblemError, match="Pass it again"):
        table_of(Problem.model_validate_json(first.model_dump_json()))


def long_text(size=600):
    rng = np.random.default_rng(0)
    lines = [
        f'{at // 3},{"ab"[at % 2]},"{rng.normal(5000, 900):,.2f}",{rng.normal():.9f},{1.7e9 + at}' for at in range(size)
    ]
    lines[200:200] = ["", ",,,,"]
    lines[400] = lines[400].replace(",a,", ',"a\n",')
    return "Title\nuser_id,arm,pay,x,stamp\n" + "\n".join(lines) + "\nTotal,,1,,\n"


@pytest.fixture
def in_small_parts(monkeypatch):
    def shrink():
        monkeypatch.setattr(delimited, "HEAD_BYTES", 2000)
        monkeypatch.setattr(delimited, "BLOCK_BYTES", 3000)
        monkeypatch.setattr(frames, "HEAD_ROWS", 50)
        monkeypatch.setattr(frames, "PART_ROWS", 70)

    return shrink


def test_a_large_table_is_read_in_parts_to_the_same_rows(saved, in_small_parts, monkeypatch):
    names = ["arm", "pay", "x", "stamp"]
    whole = rows_of(saved(long_text()), names)
    frame = pl.DataFrame({"user_id": whole.units.values, **{name: whole[name].texts() for name in names}})
    in_small_parts()
    monkeypatch.setattr(rows, "NARROW_ABOVE_CELLS", 100)
    for problem in (saved(long_text()), attach(Problem(), frame)):
        shares = []
        with progress.listening(lambda stage, share, shares=shares: shares.append(share)):
            parts = rows_of(problem, names)
        assert len(set(shares)) > 8 and table_of(problem).summaries()[0].is_partial
        assert [parts[name].values.itemsize for name in names] == [4, 8, 4, 8]
        np.testing.assert_array_equal(parts.units.values, whole.units.values)
        for name in names:
            np.testing.assert_array_equal(parts[name].values, whole[name].values.astype(parts[name].values.dtype))


@pytest.mark.parametrize(("cell", "message"), [("soon", "line 506 of the column 'stamp'"), ("1,2", "line 506 has 6")])
def test_a_fault_deep_in_a_large_table_is_named(saved, in_small_parts, cell, message):
    in_small_parts()
    with pytest.raises(ProblemError, match=message):
        rows_of(saved(long_text().replace("1700000500.0", cell)), ["stamp"])


def test_too_many_rows_are_refused(saved, in_small_parts, monkeypatch):
    in_small_parts()
    monkeypatch.setattr(grids, "MAX_ROWS", 100)
    with pytest.raises(TooLarge, match="limit is 100"):
        saved(long_text())


def test_polars_is_not_imported_until_a_table_is_opened():
    code = "import sys, causal_tools.data.rows, causal_tools.data.export; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_many_amounts_with_a_unit_are_numbers_and_a_few_are_levels(saved):
    weights = [f"{kilos} kg" for kilos in range(60, 80)]
    found = column(saved, weights)
    assert (found.numbers().tolist(), found.unit) == (list(range(60, 80)), "kg")
    assert column(saved, ["10mg", "20mg", "40mg"]).kind == "category"
    with pytest.raises(ProblemError, match=r"line 22 .* one unit"):
        column(saved, [*weights, "150 lb"])
    with pytest.raises(ProblemError, match="plain numbers"):
        column(saved, [f"${thousands}k" for thousands in range(20)])


def test_a_first_row_of_data_is_not_taken_for_names(saved):
    with pytest.raises(ProblemError, match="line 1 holds numbers"):
        saved("Ann,34,1.7\nBob,41,1.8\n")
    assert table_of(saved("state,2019,2020\nOhio,1,2\nUtah,3,4\n")).names == ("state", "2019", "2020")

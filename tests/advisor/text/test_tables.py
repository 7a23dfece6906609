import pytest

from causal_advisor.text.tables import find_tables

CELLS = [["Crop", "Dry year", "Wet"], ["Maize", "-18", "80"], ["Winter wheat", "38", "34"]]


@pytest.mark.parametrize(
    "table",
    [
        "| Crop | Dry year | Wet |\n|---|:-:|--:|\n| **Maize** | -18 | 80 |\n| Winter wheat | 38 | 34 |",
        "Crop | Dry year | Wet\nMaize | -18 | 80\nWinter wheat | 38 | 34",
        "Crop\tDry year\tWet\r\nMaize\t-18\t80\r\nWinter wheat\t38\t34",
        "Crop          Dry year  Wet\n------  ------  ---\nMaize   -18\u00a0\u00a080\nWinter wheat  38   34",
        'Crop,Dry year,Wet\nMaize,-18,80\n"Winter wheat",38,34',
        "Crop; Dry year; Wet\nMaize; -18; 80\nWinter wheat; 38; 34",
    ],
)
def test_each_layout_gives_the_same_cells(table: str) -> None:
    text = f"Profits:\n\n{table}\n\nWhich, if any?"
    (found,) = find_tables(text)
    rows = (found.header, *found.rows)
    assert [[cell.text for cell in row] for row in rows] == CELLS
    assert all(text[cell.start : cell.end] == cell.text for row in rows for cell in row)
    assert text[found.start : found.end] == table


def test_a_missing_corner_is_an_empty_heading() -> None:
    (found,) = find_tables("      Dry   Wet\nMaize   1   2\nRye     3   4")
    assert [cell.text for cell in found.header] == ["", "Dry", "Wet"]


def test_two_tables_stay_apart() -> None:
    assert [len(table.rows) for table in find_tables("a|b\n1|2\n\nc|d\n-|-\n3|4\n5|6")] == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Well, it depends.\nIf it rains, we lose 5.\nIf not, we win 9.",
        "P(a | b) = 0.3\nP(a | not b) = 0.1",
        "Sell: $1,200\nHold: $1,500\nWait: $1,100",
        "One sentence.  Another one.\nA third.  A fourth.\nA fifth.  A sixth.",
    ],
)
def test_prose_is_no_table(text: str) -> None:
    assert find_tables(text) == ()

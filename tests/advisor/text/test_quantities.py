import time

import pytest

from causal_advisor.text.quantities import currency_in, find_quantities, scale_in


@pytest.mark.parametrize(
    ("text", "value", "form", "unit"),
    [
        ("$1.2M", 1_200_000, "money", "USD"),
        ("£1.1m", 1_100_000, "money", "GBP"),
        ("40k", 40_000, "plain", None),
        ("EUR 3 million", 3e6, "money", "EUR"),
        ("2.5bn dollars", 2.5e9, "money", "USD"),
        ("$40 CAD", 40, "money", "CAD"),
        ("300 €", 300, "money", "EUR"),
        ("1.250.000,50 €", 1_250_000.5, "money", "EUR"),
        ("₹1,50,000", 150_000, "money", "INR"),
        ("50 cents", 0.5, "money", "USD"),
        ("-$18k", -18_000, "money", "USD"),
        ("$-18", -18, "money", "USD"),
        ("−18", -18, "plain", None),
        ("–£4,000", -4000, "money", "GBP"),
        ("minus 5", -5, "plain", None),
        ("+$500k", 500_000, "money", "USD"),
        ("12.5 per cent", 0.125, "percent", None),
        ("sixty percent", 0.6, "percent", None),
        ("half a percent", 0.005, "percent", None),
        ("1 in 5", 0.2, "ratio", None),
        ("one in a thousand", 0.001, "ratio", None),
        ("8 times in 10", 0.8, "ratio", None),
        ("one used car in five", 0.2, "ratio", None),
        ("48 out of 1,020", 48 / 1020, "ratio", None),
        ("5 cases per 100,000", 5e-5, "ratio", None),
        ("76/80", 0.95, "ratio", None),
        ("one quarter", 0.25, "ratio", None),
        ("two-thirds", 2 / 3, "ratio", None),
        ("fifty-fifty", 0.5, "ratio", None),
        ("50/50", 0.5, "ratio", None),
        ("two hundred and fifty thousand", 250_000, "plain", None),
        ("half a million dollars", 500_000, "money", "USD"),
        ("twenty-five", 25, "plain", None),
        ("1e-3", 0.001, "plain", None),
        (".35", 0.35, "plain", None),
    ],
)
def test_a_quantity_is_read_whole(text: str, value: float, form: str, unit: str | None) -> None:
    (found,) = find_quantities(f"It is {text}, I think.")
    assert (found.text, found.value, found.form, found.unit) == (text, value, form, unit)
    assert not found.is_ambiguous
    assert not found.is_incidental


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("- 4% die\n- 7 live", [0.04, 7]),
        ("the board ($700 to fix) or less ($150)", [700, 150]),
        ("| a | b |\n|---|---|\n| x | ($150) |\n| y | (1.5) |", [-150, -1.5]),
        ("$40-60k", [40_000, 60_000]),
        ("10–20%, or 30%-40%", [0.1, 0.2, 0.3, 0.4]),
        ("from $500 to 2k", [500, 2000]),
        ("U1 and Q3 in m2", []),
        ("1. Sell for 5\n2) Hold", [5]),
        ("either (1) sell or (2) hold", []),
        ("Beta(2,5)", [2, 5]),
        ("we sold 300 in 2024", [300, 2024]),
        ("plan,low,high\nA,100,200\nB,50,300", [100, 200, 50, 300]),
        ("$5 more", [5]),
    ],
)
def test_context_decides_what_is_a_sign_or_a_number(text: str, values: list[float]) -> None:
    assert [found.value for found in find_quantities(text)] == values


@pytest.mark.parametrize("text", ["1.250 €", "$1.250", "1,5", "1 200", "5m", "40/60", "1.2.3", "9" * 400])
def test_a_form_with_two_readings_is_flagged(text: str) -> None:
    assert find_quantities(text)[0].is_ambiguous


@pytest.mark.parametrize("text", ["which one", "nothing", "half", "twice", "a third option", "the 26th"])
def test_everyday_words_are_incidental(text: str) -> None:
    assert [found.is_incidental for found in find_quantities(text)] == [True]


@pytest.mark.parametrize(
    ("words", "factor"),
    [
        ("in $ thousands", 1e3),
        ("(£m)", 1e6),
        ("$000s", 1e3),
        ("(£'000)", 1e3),
        ("k€", 1e3),
        ("in millions of dollars", 1e6),
        ("in percent", 0.01),
        ("Dry (25%)", None),
        ("costs $40k or $2 million", None),
        ("in tens of thousands", None),
        ("I'm in", None),
    ],
)
def test_scale_words(words: str, factor: float | None) -> None:
    assert scale_in(words) == factor


def test_a_currency_is_named_only_if_it_is_the_only_one() -> None:
    assert [currency_in(words) for words in ("in $k", "all EUR", "$ or €", "Europe")] == ["USD", "EUR", None, None]


@pytest.mark.parametrize("piece", ["1", "1,", "1 ", " ", "one ", "$", "|", "a,1\n", '"', "-"])
def test_long_repetitive_text_is_read_quickly(piece: str) -> None:
    started = time.process_time()
    find_quantities(piece * 10_000)
    assert time.process_time() - started < 2


def test_one_of_several_things_is_no_ratio() -> None:
    assert [quantity.form for quantity in find_quantities("It has one of three faults.")] == ["plain", "plain"]


def test_a_count_before_half_is_no_fraction():
    assert [quantity.value for quantity in find_quantities("it shows a six half the time")] == [6, 0.5]

"""Quotations are found and read by code."""

import pytest

from causal_advisor.reading.accounting import Books, account_for
from causal_advisor.reading.grounding import ground
from causal_advisor.reading.quotations import user_text
from causal_advisor.reading.replies import Unused
from causal_tools.spec.inputs import Input

TEXT = user_text(
    """We'd lose $1,400 on it, or make -$18k. It fails one time in three.  Rent is due all year. Each is equally likely.
Demand is between 40 and 90 crates. The fee is €1.250. Don't know the rest.

In $ thousands:

| Crop | Dry (25%) | Wet |
|---|---|---|
| Maize | -18 | 80 |
| Sorghum | 38 | 34 |"""
)


def grounded(value, quote, **source):
    given = Input.model_validate({"name": "x", "value": value, "source": {"kind": "stated", "quote": quote, **source}})
    return ground([given], TEXT, None).inputs[0]


def cell(row, column):
    return {"cell": {"row": row, "column": column}, "scale": "In $ thousands"}


@pytest.mark.parametrize(
    ("value", "quote", "source"),
    [
        (1400, "lose $1,400", {}),
        (-1400, "lose $1,400", {}),
        (1400, "WE’D   lose $1,400", {}),
        (-18_000, "-$18k", {}),
        (3, "one time in three", {}),
        (12, "all year", {}),
        (0.3333, "equally likely", {}),
        (0.25, "Dry (25%)", {}),
        (0.25, "Dry (25%)", {"scale": "In $ thousands"}),
        (38_000, "38", cell("Sorghum", "Dry (25%)")),
        (-18_000, "-18", cell("maize", "Dry")),
        ({"low": 40, "high": 90}, "between 40 and 90", {}),
        (None, "Don't know", {}),
    ],
)
def test_what_the_text_bears_out_is_stated(value, quote, source):
    assert grounded(value, quote, **source).source.kind == "stated"


@pytest.mark.parametrize(
    ("value", "quote", "source"),
    [
        (400, "400", {}),  # Part of a longer number.
        (18, "$18", {}),
        (18_000, "make -$18k", {}),
        (-40, "Demand is between 40", {}),
        (2 / 3, "one time in three", {}),
        (0.3, "one time in three", {}),
        (13, "all year", {}),
        (0.4, "equally likely", {}),
        (1400, "lose $1,400 on it all", {}),
        (1_400_000, "lose $1,400", {"scale": "in millions"}),
        (38_000, "38", cell("Maize", "Dry (25%)")),
        (18_000, "-18", cell("Maize", "Dry (25%)")),
        (38_000, "38", cell("Barley", "Dry (25%)")),
        ({"low": 40, "likely": 65, "high": 90}, "between 40 and 90", {}),
        (1250, "€1.250", {}),  # Or 1.25: only the user can say.
        (1.25, "€1.250", {}),
        (None, "Rent is due", {}),
    ],
)
def test_anything_else_is_missing(value, quote, source):
    given = grounded(value, quote, **source)

    assert (given.source.kind, given.is_missing) == ("assumed", True)


def test_the_value_is_the_one_that_code_reads():
    assert grounded(0.3333, "one time in three").value == 1 / 3


def account(text, used, excuse, about=None):
    text = user_text(text)
    cited = [quantity for quantity in text.quantities if quantity.text in used]
    excuses = [Unused(quote=excuse, reason="aside", about=about)]
    return account_for(Books(text, cited, excuses, {"batch", "passes", "fails"}), 0)


@pytest.mark.parametrize(
    ("text", "excuse", "about", "is_asked"),
    [
        ("It fails 10%. It passed 70% too.", "70%", None, True),
        ("It fails 10%. The odds are 70% at night.", "70%", None, True),
        ("It fails 10%. Or say 70%.", "70%", "batch", True),
        ("It fails 10%. We own 70% of the firm.", "70%", None, False),
        ("It fails 10% and passes 90%.", "90%", None, False),
        ("It fails 10%, and on top of all that there is a 90% chance of a ban.", "90%", None, True),
        ("It fails 70%. Sorry, I meant 10%.", "70%", "batch", False),
        ("I meant 10% for fails. It passed 70% too.", "70%", None, True),
        ("It fails 10%. It cost $70.", "$70", None, False),
        ("It fails 10%. It cost $70.", "$80", None, True),
    ],
)
def test_an_unused_number_is_asked_about_unless_it_is_harmless(text, excuse, about, is_asked):
    result = account(text, {"10%"}, excuse, about)

    assert (len(result.doubts), len(result.left_out)) == (is_asked, not is_asked)

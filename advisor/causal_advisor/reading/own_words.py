"""An LLM's own words reach the user only if they bring no figure and no recommendation."""

import re

from causal_advisor.reading.quotations import UserText
from causal_advisor.text.quantities import find_quantities

_VERDICT = r"recommend\w*|optimal|you (?:should|must|ought|had better)|https?:|(?:is|as) (?:the|your) (?:best|winner)"
JUDGES = re.compile(rf"\b(?:{_VERDICT})", re.I)  # What no name or label has a reason to say.
_ADVISES = re.compile(
    rf"\b(?:{_VERDICT}|advi[sc]e|beats|why not|go (?:with|for)\b|(?:is|looks|seems) (?:best|better|wise))", re.I
)
_SMALL_COUNT = 12  # "Year 2" and "stage 3" number things, and claim nothing.


def invented_figures(words: str, text: UserText) -> list[str]:
    quantities = find_quantities(words)
    is_only_a_number = len(quantities) == 1 and quantities[0].text == words.strip()
    return [
        quantity.text
        for quantity in quantities
        if not (quantity.is_incidental or quantity.value in (0, 1) or text.has(quantity.value))
        and (is_only_a_number or quantity.form != "plain" or quantity.value not in range(_SMALL_COUNT + 1))
    ]


def is_innocent(words: str, text: UserText) -> bool:
    return len(words) <= 600 and not invented_figures(words, text) and not _ADVISES.search(words)


def is_a_plain_question(words: str, text: UserText) -> bool:
    return words.rstrip().endswith("?") and is_innocent(words, text)


def is_a_plain_reason(words: str) -> bool:
    """One short phrase, with no room for a figure or a second sentence."""
    return bool(re.fullmatch(r"[^\d.:;!]{1,90}\.?", words.strip())) and not _ADVISES.search(words)

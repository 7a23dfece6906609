"""A sentence with no figure can still change the figures: "The payment is handed back at the end"."""

import re

from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.grammar.message import Message, figures
from causal_advisor.reading.builtin.grammar.sentences import Sentence

_POINTS_AT_A_FIGURE = re.compile(
    r"\b(?:the|that|this|these|those|any|each|every|all|both|its|their|our)\s+(?:[\w'-]+\s+)?"
    r"(?:cost|loss|payment|fee|price|premium|bill|payoff|profit|gain|earning|winning|proceed|amount|sum|money"
    r"|prevalence|rate|sensitivity|specificity|chance|probabilit(?:y|ie)|figure|number|row|column|result)(?:e?s)?\b",
    re.IGNORECASE,
)
# It introduces figures that follow, or says what other rules read.
_IS_READ_ELSEWHERE = re.compile(r":$|\b(?:table|below|following|shown|independen\w+|utility)\b", re.IGNORECASE)


def doubts_about_remarks(message: Message, ledger: Ledger) -> list[str]:
    """Ask about each such sentence that points at a figure and brings in words that no rule knows."""
    remarks = [sentence for sentence in message.statements if not figures(sentence.tokens)]
    in_remarks = {token.start for remark in remarks for token in remark.tokens}
    known = {token.stem for token in ledger.tokens if token.start not in in_remarks}

    def is_unread(remark: Sentence) -> bool:
        words = ledger.words(remark.tokens)
        has_new_words = any(token.stem and token.stem not in known and not token.classes for token in remark.tokens)
        return has_new_words and bool(_POINTS_AT_A_FIGURE.search(words)) and not _IS_READ_ELSEWHERE.search(words)

    return [
        f"Does {ledger.quote(remark.tokens)} change any figure, and to what?" for remark in filter(is_unread, remarks)
    ]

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
_IS_READ_ELSEWHERE = re.compile(
    r":$|\b(?:table|cells?|below|following|shown|gives these|independen\w+|not depend|utility|is better)\b",
    re.IGNORECASE,
)
# It adds a case, compares two, or says that things have changed.
_QUALIFIES = re.compile(
    r"\b(?:also|too|more|less|higher|lower|rarer|commoner|likelier|different\w*|since|sometimes|often|usually|always"
    r"|every(?:body|one|thing)|however|(?:al)?though|except|actually|in fact)\b",
    re.IGNORECASE,
)
_SETS_THEM_APART = re.compile(
    r"\b(?:these|those)\s+(?:rates|figures|numbers|chances)\s+(?:are|were|apply)\b", re.IGNORECASE
)


def doubts_about_remarks(message: Message, ledger: Ledger) -> list[str]:
    """Ask about each such sentence that points at a figure in words that no rule knows, or that qualifies the story."""
    remarks = [sentence for sentence in message.statements if not figures(sentence.tokens)]
    in_remarks = {token.start for remark in remarks for token in remark.tokens}
    known = {token.stem for token in ledger.tokens if token.stem and token.start not in in_remarks}
    first_figure = min((token.start for token in figures(ledger.tokens)), default=0)

    def is_unread(remark: Sentence) -> bool:
        words = ledger.words(remark.tokens)
        has_new_words = any(token.stem and token.stem not in known and not token.classes for token in remark.tokens)
        is_in_the_story = remark.start > first_figure or any(token.stem in known for token in remark.tokens)
        matters = (has_new_words and _POINTS_AT_A_FIGURE.search(words)) or (
            is_in_the_story and _QUALIFIES.search(words)
        )
        return bool(matters) and not _IS_READ_ELSEWHERE.search(words)

    unread = [
        *filter(is_unread, remarks),
        *(s for s in message.asks if _SETS_THEM_APART.search(ledger.words(s.tokens))),
    ]
    return [f"Does {ledger.quote(remark.tokens)} change any figure, and to what?" for remark in unread]

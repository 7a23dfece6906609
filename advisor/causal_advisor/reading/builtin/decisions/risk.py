"""A stated utility for money: its square root or its logarithm."""

import re
from dataclasses import replace

from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, unknown_words
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_tools.network.spec import UtilityFunction

_FUNCTIONS = {"sqrt(x)": r"square root|sqrt|√", "ln(x)": r"\b(?:ln|log|logarithm|logarithmic)\b"}
_WORDS = frozenset({"u", "w", "x", "function", "equal", "natural", "final", "left", "log"})


def risk_in(message: Message, ledger: Ledger) -> tuple[UtilityFunction | None, Message]:
    """The utility function, if one sentence states it and nothing else, and the message without that sentence."""
    for sentence in message.statements:
        tokens = sentence.tokens
        words = ledger.words(tokens).lower()
        found = [formula for formula, pattern in _FUNCTIONS.items() if re.search(pattern, words)]
        if len(found) != 1 or "utility" not in words:
            continue
        unknown = unknown_words(tokens[1:], frozenset(), "attitude", "plain", "gain", "actor", "total")
        is_altered = having(tokens, "number", "not", "if") or re.search(
            r"[-+*/^]\s*[(\w]\W", words.replace("risk-", "")
        )
        if is_altered or any(token.word not in _WORDS for token in unknown):
            raise Unclear(f"Does {ledger.quote(tokens)} mean the square root or the logarithm of final wealth?")
        asked = ledger.words(message.asked).lower()
        if re.search(r"what is (?:\w+ ){0,3}expected|how much|and its expected|what is it\b", asked):
            raise Unclear(
                "With a utility function I give the best option's certainty equivalent. Is that what you want?"
            )
        ledger.place(tokens)
        ledger.place(token for token in message.asked if token.word in ("utility", "certainty equivalent"))
        others = tuple(other for other in message.statements if other is not sentence)
        return UtilityFunction(formula=found[0]), replace(message, statements=others)
    return None, message

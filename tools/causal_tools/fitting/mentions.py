"""What a text says of a variable. It is read before the variables have states, so it cannot yet be bound."""

import re
from collections.abc import Iterable

from causal_tools.language.arguments import unquoted

_VALUE = r"""'[^']*'|"[^"]*"|[-+]?[\w.]+(?:(?<=\de)[-+]\d+)?"""
_BRACKET = re.compile(r"\bdo\s*\(|[()\[\]]")


def _spelt(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


def mentioned(names: Iterable[str], text: str) -> set[str]:
    folded = text.casefold()
    return {name for name in names if name.casefold() in folded and re.search(_spelt(name.casefold()), folded)}


def subjects(text: str) -> str:
    """A query without its tools, options and states, any of which a column may share a name with."""
    return re.sub(rf"\w+\s*(?:\(|=\s*\[)|^\s*\w+\s*$|(?:(?<![<>])=|\bvs\.?|\bversus)\s*(?:{_VALUE})", " ", text)


def values_given(name: str, text: str) -> list[str]:
    """What the variable is equated with, as in `x=a`, `x=a vs b` or `x[w=c] != a`."""
    pattern = rf"{_spelt(name)}`?\s*(?:\[[^|]*?\]\s*)?[=!]?=\s*({_VALUE})(?:\s+(?:vs\.?|versus)\s+({_VALUE}))?"
    return [unquoted(value) for pair in re.findall(pattern, text, re.IGNORECASE) for value in pair if value]


def compared(names: Iterable[str], text: str) -> set[str]:
    """Those that are equated with something, or tested against a limit."""
    test = r"`?\s*(?:\[[^|]*?\]\s*)?(?:[=!>]|<(?!-)|in\b)"
    return {name for name in names if re.search(_spelt(name) + test, text, re.IGNORECASE)}


def suppositions(text: str) -> str:
    """All that stands in do() or in square brackets that set something."""
    pieces, opened = [], list[re.Match[str]]()
    for bracket in _BRACKET.finditer(text):
        if bracket[0] not in ")]":
            opened.append(bracket)
        elif opened and (start := opened.pop())[0] != "(" and "=" in text[start.end() : bracket.start()]:
            pieces.append(text[start.end() : bracket.start()])
    return ", ".join(pieces)

"""Read the words, quoted text and punctuation of the formats that use braces. No pattern backtracks."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from causal_tools.errors import ProblemError


@dataclass(frozen=True)
class Syntax:
    """Regular expressions for a format's parts."""

    gap: str  # White space, a comment, or a separator that means nothing.
    word: str
    quoted: str
    unquote: Callable[[str], str]


class Scanner:
    def __init__(self, text: str, syntax: Syntax) -> None:
        gap, item = f"(?:{syntax.gap})*+", f"{syntax.word}|{syntax.quoted}"
        self._token = re.compile(f"{gap}({item}|.|)", re.DOTALL)
        self._run = re.compile(f"(?:{gap}(?:{item}))*+", re.DOTALL)
        self._item = re.compile(f"{gap}({item})", re.DOTALL)
        self._unquote = syntax.unquote
        self._text = text
        self._position = 0
        self._counted = 0  # Lines are counted up to here, so that each is counted once.
        self._line = 1

    @property
    def line(self) -> int:
        """The line of the next token."""
        start = self._next().start(1)
        self._line += self._text.count("\n", self._counted, start)
        self._counted = start
        return self._line

    def peek(self) -> str:
        """The next token as it is written; empty at the end."""
        return self._next()[1]

    def accept(self, token: str) -> bool:
        found = self._next()
        if is_there := found[1].lower() == token:
            self._position = found.end()
        return is_there

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(repr(token))

    def word(self, wanted: str) -> str:
        return self._plain(self.match(self._item, wanted)[1])

    def words(self) -> tuple[str, ...]:
        """Every word and quoted text up to the next punctuation."""
        start = self._position
        end = self.match(self._run, "words").end()
        return tuple(map(self._plain, self._item.findall(self._text, start, end)))

    def match(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        if not (found := pattern.match(self._text, self._position)):
            raise self.unexpected(wanted)
        self._position = found.end()
        return found

    def unexpected(self, wanted: str) -> ProblemError:
        if not (token := self.peek()):
            return self.fault(f"the file ends where {wanted} should follow. Check whether it was cut short.")
        start = self._next().start(1)
        got = self._text[start : start + 40].splitlines()[0]
        advice = "Close that quotation or comment" if token in '"/' else "Mend this line or the one before it"
        return self.fault(f"got {got!r} where {wanted} should be. {advice}.")

    def fault(self, message: str) -> ProblemError:
        return ProblemError(f"line {self.line}: {message}")

    def _next(self) -> re.Match[str]:
        found = self._token.match(self._text, self._position)
        assert found  # The pattern matches even at the end.
        return found

    def _plain(self, item: str) -> str:
        return self._unquote(item[1:-1]).strip() if item[0] == '"' else item

"""Fit words into a width. SVG does not wrap text and the reader's font is unknown, so widths are generous guesses."""

from unicodedata import combining, east_asian_width

SIZE, LINE = 13, 16  # As in charts.css.


def width_of(words: str, size: float = SIZE) -> float:
    return size * sum(map(_ems, words))


def wrapped(words: str, width: float, most: int) -> tuple[str, ...]:
    """At most `most` lines. An ellipsis ends the last if words were left over."""
    lines: list[str] = []
    rest = " ".join(words.split())
    while rest and len(lines) < most:
        end = _fitting(rest, width)
        if end < len(rest) and len(lines) == most - 1:
            return (*lines, rest[: _fitting(rest, width - SIZE)].rstrip() + "…")
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return tuple(lines) or ("",)


def _fitting(words: str, width: float) -> int:
    for at, letter in enumerate(words):
        width -= SIZE * _ems(letter)
        if width < 0:
            return max(at, 1)
    return len(words)


def _ems(letter: str) -> float:
    if combining(letter):
        return 0
    if letter in "MWmw%@…" or east_asian_width(letter) in "WF":
        return 1 if not letter.isascii() else 0.92
    if letter in " fijlrtI.,:;'!()-":
        return 0.33
    return 0.72 if letter.isupper() else 0.58

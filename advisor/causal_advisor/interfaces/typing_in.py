"""Messages from standard input. Several lines may be one message, as a pasted table is."""

import re
import select
import sys
from collections.abc import Callable
from contextlib import suppress

_PASTE_GAP = 0.05  # Seconds. Nobody types a line this fast.
_ROW = re.compile(r"\s*(?:\||[-*•] |\d+[.)] )|.*\|.*\||.*\S\t|[^,]*[A-Za-z][^,]*(?:,[^, ][^,]*){2,}$")


def next_message(prompt: str, stands_alone: Callable[[str], bool]) -> str | None:
    """None at the end of input. Only a line that `stands_alone` is sure to be a message of its own in a pipe."""
    return _typed(prompt) if sys.stdin.isatty() else _piped(stands_alone)


def _typed(prompt: str) -> str | None:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives input() line editing and history.
    lines: list[str] = []
    try:
        lines.append(input(prompt))
        while lines[-1].endswith("\\") or _is_waiting():
            lines.append(input())
    except EOFError:
        print()
    except UnicodeDecodeError:
        return "\udcff"  # The conversation says what is wrong with it.
    return _joined(lines)


def _is_waiting() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], _PASTE_GAP)[0])
    except OSError:  # Windows can wait only on sockets.
        return False


def _piped(stands_alone: Callable[[str], bool]) -> str | None:
    """A line is a message, unless it plainly goes on. Nothing is read ahead, so a program can wait for each reply."""
    lines: list[str] = []
    while line := sys.stdin.readline():
        line = line.rstrip("\r\n")
        if not lines and stands_alone(line):
            return line
        lines.append(line)
        is_in_a_table = bool(_ROW.match(line)) or (len(lines) > 1 and not line.strip())
        if not (is_in_a_table or line.rstrip().endswith((":", "\\"))):
            break
    return _joined(lines)


def _joined(lines: list[str]) -> str | None:
    return "\n".join(line.removesuffix("\\") for line in lines) if lines else None

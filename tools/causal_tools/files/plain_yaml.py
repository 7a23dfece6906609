"""The part of YAML that cannot surprise: text, plain decimal numbers, null, lists and mappings.

Full YAML reads `no` as false, `010` as 8 and `12:30` as 750, and keeps only the last of two equal keys.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import yaml

from causal_tools.errors import ProblemError

MAX_DEPTH = 40

_NULL = re.compile(r"(?:~|null|Null|NULL|)\Z")
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,29})\Z")
_DECIMAL = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]{0,29})\.[0-9]*|\.[0-9]+)\Z")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_BREAK_SPACE = re.compile(r"^ *+(?:-|[\w-]++:)?\xa0", re.MULTILINE)  # YAML takes it for a letter.
_Parser = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


@dataclass(frozen=True)
class Inline:
    """A list or mapping to be written on one line."""

    content: Any


def scalar(text: str) -> str | int | float | None:
    """What text means when it stands without quotes."""
    if _INTEGER.match(text):
        return int(text)
    if _DECIMAL.match(text):
        return float(text)
    return None if _NULL.match(text) else text


def load(text: str) -> Any:
    _check_characters(text)
    lines = text.splitlines()
    events: Iterator[Any] = yaml.parse(text, _Parser)
    documents = []
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                documents.append(_value(next(events), events, lines, 0))
                if len(documents) > 1 and documents[-1] is not None:
                    raise _fault(event, "'---' starts a second document. Keep one problem in a file")
    except yaml.MarkedYAMLError as error:
        raise _syntax_fault(error, lines) from None
    return documents[0] if documents else None


def _check_characters(text: str) -> None:
    for pattern, what in ((_UNPRINTABLE, "control character"), (_NO_BREAK_SPACE, "no-break space")):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise ProblemError(f"line {line}: got the {what} {found[0][-1]!r}. Replace it with an ordinary space.")


def _value(event: Any, events: Iterator[Any], lines: list[str], depth: int) -> Any:
    if event.anchor is not None:
        raise _fault(event, f"got the anchor or alias {event.anchor!r}. Write the value out, or name it as an input")
    if event.tag is not None:
        raise _fault(event, f"got the tag {event.tag!r}. Remove it, or quote text that starts with '!'")
    if isinstance(event, yaml.ScalarEvent):
        return event.value if event.style else scalar(event.value)
    if depth >= MAX_DEPTH:
        raise _fault(event, f"lists and mappings nest over {MAX_DEPTH} deep. Check the brackets and indentation")
    items: list[tuple[Any, Any]] = []
    while not isinstance(item := next(events), yaml.CollectionEndEvent):
        if event.flow_style and items:
            _check_comma(items[-1][0], item, lines)
        items.append((item, _value(item, events, lines, depth + 1)))
    if isinstance(event, yaml.SequenceStartEvent):
        return [value for _, value in items]
    return _mapping(items, lines, event.flow_style)


def _mapping(items: list[tuple[Any, Any]], lines: list[str], is_flow: bool) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    spellings = set()
    for (event, key), (_, value) in zip(items[::2], items[1::2], strict=True):
        if not isinstance(event, yaml.ScalarEvent):
            raise _fault(event, "got a list or mapping as a key. Write a name before the colon")
        if is_flow and value is None and not _after(event, lines).lstrip().startswith(":"):
            raise _fault(
                event,
                f"{event.value!r:.80} has no value. Write 'name: value', with a space after the colon, "
                "and put text that holds a comma in quotes",
            )
        key = event.value if key is None else key  # A state may be named null.
        if key in mapping or str(key) in spellings:
            raise _fault(event, f"the key {event.value!r:.80} is given twice. Remove or rename one")
        mapping[key] = value
        spellings.add(str(key))
    return mapping


def _check_comma(before: Any, after: Any, lines: list[str]) -> None:
    """Within brackets every comma ends a value, even one that was meant as part of a number or formula."""
    if not (_is_bare(before) and _is_bare(after)):
        return
    if before.value[-1:].isdigit() and re.match(r",[0-9]", _after(before, lines)):
        raise _fault(
            before,
            f"got {f'{before.value},{after.value}'!r:.80}, where a decimal comma or thousands separator would split "
            "the number in two. Write it like 500000 or 0.4; between two values, put a space after the comma",
        )
    if _is_unclosed(before.value) and _after(before, lines).lstrip().startswith(","):
        raise _fault(before, f"a comma cuts {before.value!r:.80} short. Put the whole of it in quotes")


def _is_bare(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style


def _is_unclosed(text: str) -> bool:
    return text.count("(") > text.count(")")


def _after(event: Any, lines: list[str]) -> str:
    end = event.end_mark
    return lines[end.line][end.column : end.column + 40] if end.line < len(lines) else ""


def _fault(event: Any, message: str) -> ProblemError:
    return ProblemError(f"line {event.start_mark.line + 1}: {message}.")


def _syntax_fault(error: Any, lines: list[str]) -> ProblemError:
    line = error.problem_mark.line
    got = repr(lines[line].strip()[:80]) if line < len(lines) else "the end of the file"
    begun = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    return ProblemError(
        f"line {min(line + 1, len(lines))}: not valid YAML at {got} ({error.problem}{begun}). "
        "Indent with spaces, close every bracket and quote, and put text that holds ': ' or brackets in quotes."
    )


class _Writer(yaml.SafeDumper):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [
            ("tag:yaml.org,2002:null", _NULL),
            ("tag:yaml.org,2002:int", _INTEGER),
            ("tag:yaml.org,2002:float", _DECIMAL),
        ]
    }

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> str:
        # Double quotes can hold any text, and leave the single quotes of formulas readable.
        event: Any = self.event
        return '"' if super().choose_scalar_style() or _is_unclosed(event.value) or "\xa0" in event.value else ""

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Inline):
            node: Any = self.represent_data(data.content)
            node.flow_style = True
            return node  # type: ignore[no-any-return]
        if isinstance(data, bool) or (isinstance(data, float) and not _DECIMAL.match(repr(data))):
            data = repr(data).lower()  # The spec turns "true" and "1e-09" back into what it wants.
        return super().represent_data(data)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=1_000_000)

"""Problems written as JSON."""

import json
from collections import Counter
from typing import Any, NoReturn

from causal_tools.errors import ProblemError
from causal_tools.files.problem_data import problem_from
from causal_tools.problem import Problem


def parse_json(text: str) -> Problem:
    try:
        data = json.loads(text, object_pairs_hook=_object, parse_constant=_refuse_constant, parse_int=_integer)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 30].strip()
        raise ProblemError(
            f"line {error.lineno}: not valid JSON at {repr(rest) if rest else 'the end of the file'} ({error.msg}). "
            "Check its commas, quotes and brackets, and write numbers with a decimal point and no separators."
        ) from None
    except RecursionError:
        raise ProblemError("the JSON nests far deeper than any problem does. Check its brackets.") from None
    return problem_from(data)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ProblemError(f"the key {key!r:.80} is given twice in one object. Remove or rename one.")
    return fields


def _refuse_constant(text: str) -> NoReturn:
    raise ProblemError(f"got {text}. Write a finite number, or null for one that is unknown.")


def _integer(text: str) -> int | str:
    return int(text) if len(text) <= 30 else text  # int() raises on thousands of digits.

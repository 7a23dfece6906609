"""Public benchmarks, read in place. The advisor is given each row's question, and never its type, graph or method."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from advisor_evals.files import read_lines
from advisor_evals.suites.case import Case
from causal_tools import ProblemError
from causal_tools.problem import validated

Row = dict[str, Any]

_QRDATA_TOLERANCE = 0.03  # The benchmark's own rule.
_CAUSCIBENCH_TOLERANCE = 0.05
_METHODS = {"diff-in-diff": "did", "iv-2sls": "iv", "propensity score matching": "matching"}


def data_folder() -> Path:
    return Path(os.environ.get("ADVISOR_TEST_DATA") or "../shared/data")


def cladder() -> tuple[Case, ...]:
    return _read("cladder/dev.jsonl", lambda row: _yes_or_no(row, "cladder", row["query_type"]))


def counterbench() -> tuple[Case, ...]:
    return _read("counterbench/dev.jsonl", lambda row: _yes_or_no(row, "counterbench", row["type"]))


def qrdata() -> tuple[Case, ...]:
    return _read("qrdata/dev.jsonl", _qrdata)


def causcibench() -> tuple[Case, ...]:
    real = _read("causcibench/real_dev.jsonl", lambda row: _causcibench(row, "real", row["effect"]))
    return real + _read("causcibench/synthetic_dev.jsonl", lambda row: _causcibench(row, "synthetic", row["answer"]))


def _read(name: str, convert: Callable[[Row], Row]) -> tuple[Case, ...]:
    def parse(row: Row) -> Case:
        try:
            fields = convert(row)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            raise ProblemError(f"this is not a row of that benchmark ({error!r}).") from None
        return validated(Case, fields)

    path = data_folder() / name
    if not path.is_file():
        raise ProblemError(f"there is no file {path}. Set ADVISOR_TEST_DATA to the folder of the public test data.")
    return tuple(read_lines(path, parse))


def _yes_or_no(row: Row, suite: str, kind: str) -> Row:
    return {
        "id": f"{suite}-{row['question_id']}",
        "kind": kind,
        "text": row["prompt"],
        "expect": {"verdict": {"yes": True, "no": False}[row["answer"]]},
        "flags": row["flags"],
    }


def _qrdata(row: Row) -> Row:
    answer, kind = row["answer"], row["meta_data"]["question_type"]
    (table,) = row["data_files"]
    expect: Row = {"verdict": answer == "yes"} if answer in ("yes", "no") else {"choice": answer}
    if kind == "numerical":
        value = float(answer.removesuffix("%")) / (100 if answer.endswith("%") else 1)
        expect = {"value": value, "tolerance": _QRDATA_TOLERANCE * abs(value)}
    return {
        "id": f"qrdata-{row['index']}",
        "kind": kind,
        "text": f"{row['data_description'].strip()}\n\n{row['question']}",
        "data": data_folder() / "qrdata" / "csv" / table,
        "expect": expect,
    }


def _causcibench(row: Row, part: str, effect: float) -> Row:
    method = row["method"].strip().casefold()
    return {
        "id": f"{part}-{row['index']}",
        "kind": f"{part} {_METHODS.get(method, method)}",
        "text": f"{row['data_description'].strip()}\n\n{row['natural_language_query']}",
        "data": data_folder() / "causcibench" / part / row["data_files"],
        "expect": {"value": effect, "tolerance": _CAUSCIBENCH_TOLERANCE * abs(effect)},
    }

"""Read a file of cases, one JSON object a line."""

from pathlib import Path
from typing import Any

import causal_tools
from advisor_evals.files import read_lines
from advisor_evals.suites.case import Case
from causal_tools import ProblemError
from causal_tools.problem import validated


def read_cases(path: Path) -> tuple[Case, ...]:
    seen: set[str] = set()

    def parse(row: dict[str, Any]) -> Case:
        case = _case(row, path.parent)
        if case.id in seen:
            raise ProblemError(f"an earlier case has the id {case.id!r}. Give each its own.")
        seen.add(case.id)
        return case

    if not (cases := tuple(read_lines(path, parse))):
        raise ProblemError(f"{path} holds no cases. Write one JSON object a line, with 'id', 'text' and 'expect'.")
    return cases


def _case(row: dict[str, Any], folder: Path) -> Case:
    files = {name: folder / row[name] for name in ("model", "data", "true_model") if isinstance(row.get(name), str)}
    for name, file in files.items():
        if not file.is_file():
            raise ProblemError(f"{name}: there is no file {file}. Give its path from the folder of the cases.")
    loaded = {"true_model": causal_tools.load(files["true_model"])} if "true_model" in files else {}
    case = validated(Case, row | files | loaded)
    if case.true_model:
        causal_tools.check(case.true_model)
    return case

import os
from pathlib import Path

import pytest

from causal_tools import Problem
from causal_tools.data.opening import attach
from causal_tools.data.rows import rows_of
from tests.conftest import ROOT


@pytest.fixture(scope="session")
def public():
    """Reads a cause, an outcome and covariates from one of the public tables."""
    folder = Path(os.environ.get("ADVISOR_TEST_DATA", ROOT.parent / "shared" / "data")) / "tables"
    if not folder.is_dir():
        pytest.skip("the public test data is absent; set ADVISOR_TEST_DATA to its folder")

    def read(table, cause, outcome, covariates=(), given=()):
        problem = attach(Problem(), folder / f"{table}.csv")
        rows = rows_of(problem, [cause, outcome, *covariates], given, unit="none")
        return rows[cause], rows[outcome], [rows[name] for name in covariates]

    return read

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def public(networks):
    return lambda name: pd.read_csv(networks.parent / "tables" / f"{name}.csv")

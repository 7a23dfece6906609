from itertools import count

import pytest

from causal_tools.data.opening import attach
from causal_tools.problem import Problem


@pytest.fixture
def saved(tmp_path):
    """Makes a problem whose table is this text."""
    numbers = count()

    def save(text, suffix=".csv", problem=None):
        path = tmp_path / f"table{next(numbers)}{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return attach(problem or Problem(), path)

    return save

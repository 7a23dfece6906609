import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _no_outside_services(monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE", "ADVISOR_LLM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ADVISOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")


@pytest.fixture(scope="session")
def networks():
    """The folder of public network files."""
    folder = Path(os.environ.get("ADVISOR_TEST_DATA", ROOT.parent / "shared" / "data")) / "networks"
    if not folder.is_dir():
        pytest.skip("the public test data is absent; set ADVISOR_TEST_DATA to its folder")
    return folder

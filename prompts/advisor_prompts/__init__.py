"""Prompts as Markdown files, and worked examples as YAML files."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()


def example_files() -> dict[str, str]:
    """The text of each worked example, by name."""
    found = sorted(files(__name__).joinpath("examples").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".yaml"): file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith(".yaml")
    }

"""Prompts as Markdown files, and for each topic its worked examples as YAML files and its sample messages."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()


def example_files(topic: str) -> dict[str, str]:
    """The text of each worked example, by name."""
    found = sorted(files(__name__).joinpath(f"examples/{topic}").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".yaml"): file.read_text(encoding="utf-8")
        for file in found
        if file.name.endswith(".yaml")
    }


def sample_messages(topic: str) -> list[str]:
    """Model-written messages that belong to the topic. They guide the first guess, and no LLM is sent them."""
    return files(__name__).joinpath(f"samples/{topic}.txt").read_text(encoding="utf-8").splitlines()

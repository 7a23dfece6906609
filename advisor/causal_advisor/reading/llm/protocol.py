"""All that the agent asks of an LLM, so that a live server, recorded replies or a test can stand behind it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    schema: Mapping[str, Any]  # The strict JSON schema of the reply.

    @property
    def response_format(self) -> dict[str, Any]:
        return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": self.schema}}


@dataclass(frozen=True)
class Completion:
    text: str
    input_tokens: int | None = None  # As the server counts them, if it does.
    output_tokens: int | None = None


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, request: Request) -> Completion:
        """The whole reply. Raises ServiceError if there is none. It may be called from two threads at once."""

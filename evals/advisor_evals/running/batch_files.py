"""OpenAI Batch files: the lines that go out, and the lines that come back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from advisor_evals.files import read_lines, write_lines
from causal_advisor.reading.llm.protocol import Completion, Request
from causal_advisor.settings import Settings
from causal_tools import ProblemError
from causal_tools.problem import validated

_CUSTOM_ID = re.compile(r"[0-9a-f]{16}-[0-9]+-[0-9a-f]{16}")


@dataclass(frozen=True)
class Reply:
    completion: Completion
    model: str | None = None
    failure: str | None = None  # Why it cannot be used.


# Only the fields that are read. Servers add others.
class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Error(BaseModel):
    code: str | int | None = None
    message: str | None = None


class _Body(BaseModel):
    model: str | None = None
    choices: list[_Choice] = []
    usage: _Usage | None = None
    error: _Error | None = None


class _Response(BaseModel):
    status_code: int = 200
    body: _Body | None = None


class _Line(BaseModel):
    custom_id: str
    response: _Response | None = None
    error: _Error | None = None


def write_requests(path: Path, requests: Mapping[str, Request], settings: Settings) -> None:
    """In order of id, which is a hash, so that a request's place says nothing of its kind."""
    limit = {"max_completion_tokens": settings.max_tokens} if settings.max_tokens else {}
    lines = (
        {
            "custom_id": custom_id,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {
                "model": settings.llm,
                "messages": [{"role": message.role, "content": message.content} for message in request.messages],
                "response_format": request.response_format,
                **limit,
            },
        }
        for custom_id, request in sorted(requests.items())
    )
    write_lines(path, lines)


def write_replies(path: Path, replies: Mapping[str, Reply]) -> None:
    """The shortest lines that read back the same."""
    write_lines(path, (_short_line(custom_id, reply) for custom_id, reply in sorted(replies.items())))


def _short_line(custom_id: str, reply: Reply) -> dict[str, Any]:
    completion = reply.completion
    body = _Body(
        model=reply.model,
        choices=[_Choice(message=_Message(content=completion.text))],
        usage=_Usage(prompt_tokens=completion.input_tokens, completion_tokens=completion.output_tokens),
    )
    return _Line(custom_id=custom_id, response=_Response(body=body)).model_dump(exclude_none=True)


def replies_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for its files named replies*.jsonl."""
    return [file for path in paths for file in (sorted(path.glob("replies*.jsonl")) if path.is_dir() else [path])]


def read_replies(files: Sequence[Path]) -> dict[str, Reply]:
    """By custom_id. A usable reply beats a failure; of two usable ones the first stands, as repairs build on it."""
    replies: dict[str, Reply] = {}
    for file in files:
        for custom_id, reply in read_lines(file, _parsed):
            if custom_id not in replies or replies[custom_id].failure:
                replies[custom_id] = reply
    return replies


def _parsed(row: dict[str, Any]) -> tuple[str, Reply]:
    line = validated(_Line, row)
    if not _CUSTOM_ID.fullmatch(line.custom_id):
        raise ProblemError(f"got the custom_id {line.custom_id!r:.60}. Copy it unchanged from the request.")
    if line.response is None and line.error is None:
        raise ProblemError("it has neither 'response' nor 'error'. Give the batch's output file, not its input.")
    response = line.response or _Response()
    body = response.body or _Body()
    if (error := line.error or body.error) or response.status_code != 200:
        said = (error and (error.message or error.code)) or f"status {response.status_code}"
        return line.custom_id, Reply(Completion(""), body.model, f"the batch request failed: {said}")
    if not body.choices:
        raise ProblemError("response > body: 'choices' is missing or empty. Give a whole chat completion.")
    choice, usage = body.choices[0], body.usage or _Usage()
    completion = Completion(choice.message.content or "", usage.prompt_tokens, usage.completion_tokens)
    return line.custom_id, Reply(completion, body.model, _failure(choice))


def _failure(choice: _Choice) -> str | None:
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return "the LLM refused to read the text."
    if choice.finish_reason == "length":
        return "the LLM was cut off at its token limit."
    return None if (choice.message.content or "").strip() else "the LLM sent an empty reply."

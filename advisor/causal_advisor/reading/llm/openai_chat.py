"""A live LLM: OpenAI, or any server that speaks its Chat Completions API."""

import os

from causal_advisor.errors import ServiceError
from causal_advisor.reading.llm.protocol import Completion, Request
from causal_advisor.settings import Settings

os.environ.setdefault("LANGSMITH_TRACING", "false")

import openai
from langchain.chat_models import init_chat_model

_RETRIES = 2  # By the SDK, which honours Retry-After: timeouts, lost connections, 429 and 5xx.
_TRIES_FOR_A_WHOLE_REPLY = 2


class _BadReply(Exception):
    """The server answered, but with nothing that can be read to its end."""


class OpenAIChat:
    def __init__(self, settings: Settings) -> None:
        self.name = settings.llm
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        self._timeout = settings.timeout
        self._chat = init_chat_model(
            settings.llm,
            model_provider="openai",
            api_key=self._key or "unused",  # Local servers take none, and the SDK insists on one.
            base_url=settings.base_url or "https://api.openai.com/v1",
            timeout=settings.timeout,
            max_retries=_RETRIES,
            max_completion_tokens=settings.max_tokens,
            # Left to itself, LangChain switches API by the model's name, whatever the server.
            use_responses_api=False,
            # A stream that is cut short gets its JSON completed for it.
            disable_streaming=True,
        )

    def reply(self, request: Request) -> Completion:
        for _ in range(_TRIES_FOR_A_WHOLE_REPLY):
            try:
                return self._whole_reply(request)
            except _BadReply as error:
                fault = str(error)
        raise ServiceError(f"the LLM {fault}, {_TRIES_FOR_A_WHOLE_REPLY} times. Try again, or set ADVISOR_LLM=none.")

    def _whole_reply(self, request: Request) -> Completion:
        messages = [(message.role, message.content) for message in request.messages]
        try:
            # In the body, so that the SDK hands the reply over unparsed and every failure is judged here.
            reply = self._chat.invoke(messages, extra_body={"response_format": request.response_format})
        except openai.APIError as error:
            raise ServiceError(self._in_words(error)) from None
        except (ValueError, TypeError, LookupError, AttributeError):  # What LangChain raises on a malformed body.
            raise _BadReply("server sent something that is not a chat completion") from None
        ending = reply.response_metadata.get("finish_reason")
        if reply.additional_kwargs.get("refusal") or ending == "content_filter":
            raise _BadReply("refused to read the text")
        if ending == "length":
            raise _BadReply("was cut off at its token limit")
        if not reply.text.strip():
            raise _BadReply("sent an empty reply")
        usage = reply.usage_metadata
        return Completion(str(reply.text), *((usage["input_tokens"], usage["output_tokens"]) if usage else ()))

    def _in_words(self, error: openai.APIError) -> str:
        if isinstance(error, openai.APITimeoutError):
            return f"the LLM timed out after {self._timeout:g} s, {_RETRIES + 1} times. Raise ADVISOR_LLM_TIMEOUT."
        if not isinstance(error, openai.APIStatusError):
            return "the LLM's server could not be reached. Check OPENAI_BASE_URL and the connection."
        mend = {
            401: "Check OPENAI_API_KEY.",
            404: "Check ADVISOR_LLM and OPENAI_BASE_URL.",
            429: "It is busy or the quota is spent; try again later.",
        }.get(error.status_code, "")
        said = str(error.body.get("message", "")) if isinstance(error.body, dict) and error.status_code != 401 else ""
        said = said.replace(self._key, "[key]") if self._key else said
        return " ".join(filter(None, [f"the LLM's server answered {error.status_code}.", said[:300], mend]))

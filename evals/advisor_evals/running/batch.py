"""An LLM made of recorded replies. It notes each request that it has no reply to.

A custom_id is CASE-ROUND-REQUEST, where CASE is a digest of what the case asks and REQUEST of the messages and schema.
"""

from collections.abc import Mapping
from threading import Lock

from advisor_evals.files import digest
from advisor_evals.running.batch_files import Reply
from causal_advisor.errors import ServiceError
from causal_advisor.reading.llm.protocol import Completion, Request


class Pending(Exception):
    """The case cannot go on until a request has been answered."""


class Recording:
    """Serves one case."""

    name = "recorded replies"

    def __init__(self, case_tag: str, replies: Mapping[str, Reply]) -> None:
        self._tag = case_tag
        self._replies = {key: reply for key, reply in replies.items() if key.startswith(f"{case_tag}-")}
        self._asked: dict[str, Request] = {}
        self._lock = Lock()

    def reply(self, request: Request) -> Completion:
        with self._lock:
            messages = [(message.role, message.content) for message in request.messages]
            custom_id = f"{self._tag}-{self._round(request)}-{digest(messages, request.schema)}"
            self._asked[custom_id] = request
        if (reply := self._replies.get(custom_id)) is None:
            raise Pending
        if reply.failure:
            raise ServiceError(reply.failure)
        return reply.completion

    def _round(self, request: Request) -> int:
        """A repair goes on from the messages before it. Counting calls would depend on which thread ran first."""
        earlier = (other.messages for other in self._asked.values() if len(other.messages) < len(request.messages))
        return 1 + sum(request.messages[: len(messages)] == messages for messages in earlier)

    @property
    def used(self) -> dict[str, Reply]:
        return {key: reply for key, reply in self._replies.items() if key in self._asked and not reply.failure}

    @property
    def unanswered(self) -> dict[str, Request]:
        """Those whose reply was a failure are asked again."""
        return {key: request for key, request in self._asked.items() if key not in self.used}

    @property
    def is_stale(self) -> bool:
        """Whether a step that lacks a reply has one on record to a request that is no longer made."""
        lacking = {_step(key) for key in self._asked.keys() - self._replies.keys()}
        return any(_step(key) in lacking for key in self._replies.keys() - self._asked.keys())


def _step(custom_id: str) -> str:
    return custom_id.rpartition("-")[0]

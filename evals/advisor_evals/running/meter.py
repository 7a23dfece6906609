"""Count and keep one case's LLM calls."""

from collections.abc import Sequence

from advisor_evals.running.results import Cost, Exchange
from causal_advisor.reading.llm.protocol import Completion, LanguageModel, Request


class Meter:
    def __init__(self, llm: LanguageModel) -> None:
        self.name, self._llm = llm.name, llm
        self._calls: list[tuple[Request, Completion | None]] = []

    def reply(self, request: Request) -> Completion:
        completion = None
        try:
            completion = self._llm.reply(request)
        finally:
            self._calls.append((request, completion))
        return completion

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        """Each reading with its repairs, in an order that does not depend on which thread ran first."""
        calls = sorted(self._calls, key=lambda call: [message.content for message in call[0].messages])
        return tuple(
            Exchange(
                prompt=request.messages[-1].content,
                reply=completion.text if completion else "",
                input_tokens=completion.input_tokens if completion else None,
                output_tokens=completion.output_tokens if completion else None,
            )
            for request, completion in calls
        )


def cost_of(exchanges: Sequence[Exchange], seconds: float) -> Cost:
    return Cost(
        calls=len(exchanges),
        input_tokens=total([exchange.input_tokens for exchange in exchanges]),
        output_tokens=total([exchange.output_tokens for exchange in exchanges]),
        seconds=round(seconds, 4),
    )


def total(counts: Sequence[int | None]) -> int | None:
    """None if any is unknown, since a sum of the rest would pass for the whole."""
    return None if None in counts else sum(count or 0 for count in counts)

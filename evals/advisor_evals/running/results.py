"""What is kept of each case."""

from typing import Literal

from pydantic import Field

from advisor_evals.scorers.score import Given, Score
from advisor_evals.suites.case import Expectation, Half
from causal_tools.spec.base import Spec

# The last two wait for a reply: one that was never recorded, or one recorded for another prompt or schema.
Outcome = Literal["right", "asked", "incomplete", "wrong", "error", "pending", "stale"]
Fault = Literal["input", "service", "crash"]


class Exchange(Spec):
    """One LLM call. The instructions and worked examples before the last message are left out."""

    prompt: str
    reply: str
    input_tokens: int | None = None
    output_tokens: int | None = None


class Cost(Spec):
    calls: int = 0
    input_tokens: int | None = 0  # None if the server did not count them.
    output_tokens: int | None = 0
    seconds: float = 0.0


class Result(Spec):
    suite: str
    id: str
    kind: str
    half: Half
    flags: tuple[str, ...] = ()
    digest: str  # Of the whole case, so that two runs are compared only on what they share.
    text: str
    expect: Expectation
    outcome: Outcome
    reason: str
    fault: Fault | None = None
    given: Given | None = None
    scores: dict[str, Score] = Field(default_factory=dict)
    cost: Cost = Cost()
    exchanges: tuple[Exchange, ...] = ()
    shown: str = ""  # The advice, as its user would see it.

    @property
    def is_waiting(self) -> bool:
        return self.outcome in ("pending", "stale")

    @property
    def is_settled(self) -> bool:
        """False if another try could end otherwise."""
        return not self.is_waiting and self.fault != "service"

"""What a conversation needs from a reader."""

from collections.abc import Callable
from dataclasses import dataclass

from causal_advisor.advice.model import Provenance
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.replies import Context


@dataclass(frozen=True)
class Outcome:
    readings: tuple[Reading, ...]  # One, or rivals that the user must choose between.
    provenance: Provenance
    question: str | None = None  # Set if the user must confirm or choose a reading.
    hint: str | None = None  # Shown if the reader is in doubt.


Reader = Callable[[str, Context], Outcome]

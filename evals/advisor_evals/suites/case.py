"""A case: what is put to the advisor, and what is true of it."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from advisor_evals.files import digest, file_digest
from causal_advisor.advice.model import Status
from causal_tools import Problem
from causal_tools.spec.base import Name, Spec

Half = Literal["tune", "report"]

HOLDING_BACK = ("needs_input", "out_of_scope")
ANSWER_FIELDS = ("choice", "value", "bounds", "verdict", "adjust")


class Expectation(Spec):
    """Only the fields that are given are checked."""

    status: Status = "answered"
    choice: Name | None = None  # A key word of the best option.
    value: float | None = None
    bounds: tuple[float, float] | None = None
    tolerance: float | None = Field(default=None, ge=0)  # Absolute, for `value` and each end of `bounds`.
    verdict: bool | None = None
    adjust: tuple[Name, ...] | None = None
    why: str = ""

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(name for name in ANSWER_FIELDS if getattr(self, name) is not None)

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if self.status in HOLDING_BACK and self.fields:
            raise ValueError(f"the status {self.status} has no answer. Remove {self.fields[0]!r}")
        if self.status in ("answered", "bounded") and not self.fields:
            raise ValueError(f"any answer would pass. Add one of {', '.join(ANSWER_FIELDS)}")
        if self.tolerance is None and (self.value is not None or self.bounds):
            raise ValueError("'tolerance' is missing. Say how far a number may be off")
        if self.bounds and self.bounds[0] > self.bounds[1]:
            raise ValueError(f"got the bounds {list(self.bounds)}. Put the lower one first")
        return self


class Case(Spec):
    """The advisor is given `text`, `model` and `data`, and nothing else."""

    id: Name
    kind: Name = "other"
    style: Name | None = None
    text: str = Field(min_length=1)
    model: Path | None = None
    data: Path | None = None
    expect: Expectation
    true_model: Problem | None = None
    option_values: dict[str, float] = Field(default_factory=dict)  # What each option is truly worth.
    goal: Literal["maximise", "minimise"] = "maximise"  # Of `option_values`.
    flags: tuple[Name, ...] = ()  # Known trouble with the expected answer. Flagged cases are scored apart.

    @property
    def question_digest(self) -> str:
        """Of what is asked. It says nothing of the case's name, kind or answer."""
        return digest(self.text, file_digest(self.model), file_digest(self.data))

    @property
    def whole_digest(self) -> str:
        return digest(self.question_digest, self.model_dump(mode="json", exclude={"model", "data"}))


class Suite(Spec):
    name: str
    origin: str  # Who wrote the cases and their answers.
    cases: tuple[Case, ...]


class Entry(Spec):
    """A case as chosen for a run."""

    suite: str
    half: Half
    case: Case

"""Advice: the one result that every interface shows."""

from typing import Literal

from pydantic import Field

from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Finding

Status = Literal["answered", "bounded", "not_identifiable", "needs_input", "out_of_scope"]
CHECK = "check"  # The query of the finding that reports a contradiction.


class Answer(Spec):
    """Each field comes from the first question that fills it."""

    choice: str | None = None
    value: float | None = None
    unit: str | None = None
    interval: tuple[float, float] | None = None
    bounds: tuple[float, float] | None = None
    verdict: bool | None = None
    adjust: tuple[str, ...] | None = None


class Question(Spec):
    """Something that only the user can settle."""

    text: str
    input: str | None = None  # The name of the input that an answer fills.
    choices: tuple[str, ...] = ()  # The possible answers, where they can be listed. They may be picked by number.


class Disclosure(Spec):
    choices: str
    preferences: str
    causal_model: str
    method: str
    basis: str
    uncertainty: str
    risk: str
    guarantee: str
    comparison: str
    scope: str


class Sourced(Spec):
    """A number beside the words that it came from."""

    label: str
    value: str
    source: str


class Understanding(Spec):
    sentences: tuple[str, ...] = ()
    numbers: tuple[Sourced, ...] = ()
    left_out: tuple[str, ...] = ()  # Numbers in the text that the model does not use, each with the reason.


class Provenance(Spec):
    """With the problem, all that a replay needs."""

    reader: Literal["llm", "built-in", "interview", "file"]
    llm: str | None = None
    llm_calls: int = 0
    retrieval_is_off: bool = False
    confirmed_by: Literal["second reading", "user"] | None = None
    is_amended: bool = False  # Later messages changed some inputs.
    seed: int = Field(default=0, ge=0)
    stress_steps: int = 0  # How far the stress tests got within their time.
    data_digests: tuple[str, ...] = ()
    versions: dict[str, str] = Field(default_factory=dict)


class Advice(Spec):
    format: Literal[1] = 1
    status: Status
    headline: tuple[str, ...] = Field(min_length=1)
    answer: Answer = Answer()
    questions: tuple[Question, ...] = ()
    changes: tuple[str, ...] = ()  # In a conversation: what this turn changed, in the problem and in the answer.
    explanation: tuple[str, ...] = ()  # In a conversation: the reply to "why not ...?" or "say it another way".
    would_change: tuple[str, ...] = ()  # The flip points in words, nearest first.
    worth_learning: tuple[str, ...] = ()  # What to find out first.
    understood: Understanding = Understanding()
    trust: str
    notes: tuple[str, ...] = ()
    disclosure: Disclosure
    problem: Problem | None = None
    findings: tuple[Finding, ...] = ()  # One for each question, then those of the stress tests.
    provenance: Provenance

    @property
    def was_solved(self) -> bool:
        return any(finding.query != CHECK for finding in self.findings)

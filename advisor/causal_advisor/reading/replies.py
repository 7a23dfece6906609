"""What a reader makes of a message. The LLM and the built-in reader give the same replies, checked by the same code."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from causal_advisor.advice.model import Question
from causal_tools.problem import Data, Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.inputs import Input


@dataclass(frozen=True)
class Context:
    """What came before the message that is being read."""

    messages: tuple[str, ...] = ()  # The user's earlier messages about this problem.
    problem: Problem | None = None  # From earlier turns, or from a model file.
    asked: tuple[Question, ...] = ()  # The questions that the last advice put to the user.
    last_changed: tuple[str, ...] = ()  # The inputs that the previous turn set.
    doubts: tuple[str, ...] = ()  # About the problem itself. They withhold the answer until they are settled.
    last_doubts: tuple[str, ...] = ()  # About the previous message, if it was not understood.
    data: Data | None = None  # The table that is attached.


class Unused(Spec):
    """Words that hold numbers which the model does not use."""

    quote: str
    reason: str
    about: str | None = Field(
        default=None, description="The model's chance variable that it is a probability of, if any."
    )


class Draft(Spec):
    """A new problem, or a rewrite of the current one."""

    kind: Literal["draft"] = "draft"
    problem: Problem | None = Field(description="Null if too little is said to build any model.")
    unused: tuple[Unused, ...] = ()
    doubts: tuple[str, ...] = Field(
        default=(), description="Questions on what is ambiguous. Any doubt withholds the answer."
    )


class Amend(Spec):
    """The current model stays, with new values for some inputs, new questions, or both."""

    kind: Literal["amend"] = "amend"
    inputs: tuple[Input, ...] = Field(
        default=(), description="Inputs to set. A null value means that the user does not know."
    )
    accept: tuple[str, ...] = Field(default=(), description="Inputs whose suggested value the user accepts.")
    questions: tuple[str, ...] = Field(default=(), description="Queries to run. Empty keeps the current ones.")
    unused: tuple[Unused, ...] = ()
    doubts: tuple[str, ...] = ()
    settles_doubts: bool = Field(default=False, description="True if the message settles the doubts last put to them.")


class Explain(Spec):
    """The user asks why, or why not another option."""

    kind: Literal["explain"] = "explain"
    option: str | None = Field(default=None, description="The option of the first decision that they ask about.")
    unused: tuple[Unused, ...] = ()


class Reword(Spec):
    """The user asks for the advice in other words."""

    kind: Literal["reword"] = "reword"
    text: str = Field(description="Placeholders stand for every finding. No figure, option or advice of your own.")
    unused: tuple[Unused, ...] = ()


class Decline(Spec):
    kind: Literal["decline"] = "decline"
    reason: Literal["not_a_decision", "dictates_the_answer", "no_tool"]


Reply = Draft | Amend | Explain | Reword | Decline

"""What a tool and a kind of model must provide. Everything else in the product is written against these."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from causal_tools.language.distributions import Array, Draws
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Branch, Facts, Figure, Finding, Fork, Graph, Table

Question = TypeVar("Question", bound=Spec)
Batch = Mapping[str, Array]  # For some inputs, a value for each member of a batch.


@dataclass(frozen=True)
class Response:
    """The answer for each member of a batch. The value is NaN where the inputs make no proper model."""

    value: Array
    # For each possible choice, how far it falls short of the best: exactly 0 where it is best, NaN where not known.
    regrets: Mapping[str, Array] = field(default_factory=dict)
    likelihood: Array | None = None  # From tools that decide: the chance of what is given, under each member's inputs.


@dataclass(frozen=True)
class Frame:
    """What can be said of a question without its numbers."""

    subject: str  # What the value is: "expected profit".
    unit: str | None
    facts: Facts
    is_a_decision: bool = False  # The choice is the answer, and the value only describes it.
    tables: tuple[Table, ...] = ()


@dataclass(frozen=True)
class Tool(Generic[Question]):
    name: str
    usage: Mapping[str, str]  # Example query -> what it answers. The docs and the LLM's prompt are made from these.
    parse: Callable[[str], Question]  # From the text between the query's brackets.
    run: Callable[[Problem, Question, Draws, bool], Finding]  # The flag asks for an explanation too.
    respond: Callable[[Problem, Question, Batch, Draws], Response]
    frame: Callable[[Problem, Question], Frame]
    # For tools that decide: what learning each unknown first would be worth. Lazy, so that a budget can cut it short.
    worth_knowing: Callable[[Problem, Question, Draws], Iterator[Figure]] | None = None
    # Gives the problem a missing input for each number that this question needs and that the model has no place for.
    complete: Callable[[Problem, Question], Problem] = lambda problem, _: problem
    # False where `run` can do without the missing inputs, as it can for a question about the arrows alone.
    sweeps: Callable[[Problem, Question], bool] = lambda problem, _: True
    # For a question of cause: the variables that it sets, and those that it looks at. Rival graphs are built on them.
    focus: Callable[[Problem, Question], tuple[frozenset[str], frozenset[str]]] | None = None
    reads_data: bool = False


@dataclass(frozen=True)
class Place:
    """Where a formula stands in a model, in words."""

    label: str
    unit: str | None = None
    implied: str | None = None  # Where the other formulas fix this one's value: a formula that says so.


@dataclass(frozen=True)
class Kind:
    complete: Callable[[Problem], Problem]  # Give each number that the model leaves out a missing input.
    merge: Callable[[Problem, Sequence[Problem]], Problem]  # One problem with all that its completions added.
    check: Callable[[Problem, Batch], bool]  # Raise on a fault; say if any member of the batch is a proper model.
    rewrite: Callable[[Problem, Callable[[str, Place], str]], Problem]  # Apply a function to every formula.
    names: Callable[[Problem], set[str]]  # Every name and label that the model can show to a reader.
    inputs_used: Callable[[Problem], set[str]]
    event_words: Callable[[Problem], set[str]]  # The names, labels and states of its uncertain events.
    describe: Callable[[Problem], tuple[str, ...]]
    glossary: Callable[[Problem], str]  # The names that a query may use, a line for each variable.
    draw: Callable[[Problem], Graph]
    forks: Callable[[Problem, frozenset[str], frozenset[str]], list[Fork]]  # Rivals to its guesses, for a tool's focus.
    settle: Callable[[Problem, Branch], Problem]
    leads_to: Callable[[Problem, frozenset[str], frozenset[str]], bool]  # Whether the first can affect the second.

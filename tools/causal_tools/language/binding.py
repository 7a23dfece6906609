"""Settle what each word in a formula refers to: a number, or a state of a variable."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from causal_tools.errors import ProblemError, unknown
from causal_tools.language.formula import Apply, Expression, Number, Word, parse, state_is


@dataclass(frozen=True, slots=True)
class InState:
    variable: str
    state: int


@dataclass(frozen=True, slots=True)
class Call:
    operator: str
    operands: tuple["Bound", ...]


Bound = float | str | InState | Call  # A string names a number.


@dataclass(frozen=True)
class Vocabulary:
    numbers: Collection[str]  # Inputs, numeric variables, and variables whose states all carry numbers.
    states: Mapping[str, tuple[str, ...]]


def bind(formula: str, vocabulary: Vocabulary, place: str) -> Bound:
    try:
        return _bind(parse(formula), vocabulary)
    except ProblemError as error:
        raise ProblemError(f"{place}: {error}") from None


def _bind(expression: Expression, vocabulary: Vocabulary) -> Bound:
    match expression:
        case Number(value=value):
            return value
        case Word(text=name, is_quoted=is_quoted):
            if name in vocabulary.numbers and not is_quoted:
                return name
            raise ProblemError(_why_no_number(expression, vocabulary))
        case Apply(operator="==" | "!=" as operator, operands=(left, right)):
            if test := _state_test(left, right, vocabulary) or _state_test(right, left, vocabulary):
                return test if operator == "==" else Call("not", (test,))
    return Call(expression.operator, tuple([_bind(operand, vocabulary) for operand in expression.operands]))


def _state_test(subject: Expression, other: Expression, vocabulary: Vocabulary) -> InState | Call | None:
    if not isinstance(subject, Word) or subject.is_quoted or isinstance(other, Apply):
        return None
    states = vocabulary.states.get(subject.text)
    if states is None:
        return None
    if other.text in states:
        return InState(subject.text, states.index(other.text))
    is_name = isinstance(other, Word) and not other.is_quoted
    if subject.text in vocabulary.numbers and is_name and other.text in vocabulary.numbers:
        return None
    if subject.text in vocabulary.numbers and isinstance(other, Number):
        return None
    if is_name and (theirs := vocabulary.states.get(other.text)):
        if subject.text in theirs:  # The subject is the state, and the other is the variable.
            return None
        shared = [
            Call("and", (InState(subject.text, at), InState(other.text, theirs.index(state))))
            for at, state in enumerate(states)
            if state in theirs
        ]
        if shared:
            return Call("or", tuple(shared))
    raise ProblemError(unknown(f"state of {subject.text} called", other.text, states))


def _why_no_number(word: Word, vocabulary: Vocabulary) -> str:
    if word.text in vocabulary.states and not word.is_quoted:
        example = state_is(word.text, vocabulary.states[word.text][0])
        return f"{word.text} is used as a number, but its states carry none. Give each a value, or write {example}."
    for variable, states in vocabulary.states.items():
        if word.text in states:
            return f"{word.text!r} is a state, not a number. Write {state_is(variable, word.text)}."
    return unknown("input or variable", word.text, [*vocabulary.numbers, *vocabulary.states])


def parts(bound: Bound) -> Iterator[Bound]:
    yield bound
    if isinstance(bound, Call):
        for operand in bound.operands:
            yield from parts(operand)


def names_in(bound: Bound) -> set[str]:
    return {
        part.variable if isinstance(part, InState) else part for part in parts(bound) if isinstance(part, str | InState)
    }


def as_assignment(condition: Bound) -> dict[str, int] | None:
    """The states that a condition fixes, if that is all it does."""
    tests = condition.operands if isinstance(condition, Call) and condition.operator == "and" else (condition,)
    states = {test.variable: test.state for test in tests if isinstance(test, InState)}
    return states if len(states) == len(tests) else None

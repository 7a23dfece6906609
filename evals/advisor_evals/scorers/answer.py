"""Is the answer right, held back, or silently wrong?"""

from collections.abc import Iterator
from typing import Literal

from advisor_evals.scorers.naming import named_by, opposes, says
from advisor_evals.scorers.score import Given
from advisor_evals.suites.case import ANSWER_FIELDS, HOLDING_BACK, Expectation
from causal_advisor.advice.model import Answer

Judgement = Literal["right", "asked", "incomplete", "wrong"]
Check = tuple[Judgement, str]

_HELD_BACK = {"needs_input": "asked", "out_of_scope": "declined"}


def score_answer(expect: Expectation, given: Given) -> Check:
    """One contradiction makes it wrong, whatever else is right and whatever it asks besides."""
    if expect.status in HOLDING_BACK:
        return _when_none_is_due(expect, given)
    checks = list(_checks(expect, given))
    if wrong := _reasons(checks, "wrong"):
        return "wrong", wrong
    if given.status in HOLDING_BACK:
        return "asked", f"It {_HELD_BACK[given.status]} where an answer was expected."
    if incomplete := _reasons(checks, "incomplete"):
        return "incomplete", incomplete
    return "right", _reasons(checks, "right")


def _reasons(checks: list[Check], judgement: Judgement) -> str:
    return " ".join(reason for found, reason in checks if found == judgement)


def _when_none_is_due(expect: Expectation, given: Given) -> Check:
    due = _HELD_BACK[expect.status]
    fields = [f"{name} {value!r}" for name in ANSWER_FIELDS if (value := getattr(given.answer, name)) is not None]
    if fields or given.status not in HOLDING_BACK:
        return "wrong", f"It answered ({', '.join(fields) or given.status}) where it should have {due}."
    if given.status != expect.status:
        return "asked", f"It {_HELD_BACK[given.status]} where it should have {due}."
    return "right", f"It {due}, as it should."


def _checks(expect: Expectation, given: Given) -> Iterator[Check]:
    answer, tolerance = given.answer, expect.tolerance or 0.0
    yield from _status(expect, given)
    numbers = []
    if expect.value is not None:
        numbers.append(_value(expect.value, tolerance, answer))
    if expect.bounds:
        numbers.append(_bounds(expect.bounds, tolerance, answer))
    yield from numbers
    if expect.choice is not None:
        yield _choice(expect.choice, given, is_borne_out=any(found == "right" for found, _ in numbers))
    if expect.verdict is not None:
        yield _verdict(expect.verdict, answer.verdict)
    if expect.adjust is not None:
        by_label = _adjust(expect.adjust, given.adjusted_for or answer.adjust)
        yield by_label if by_label[0] == "right" else _adjust(expect.adjust, answer.adjust)


def _status(expect: Expectation, given: Given) -> Iterator[Check]:
    got = f"The status is {given.status}, and should be {expect.status}."
    if expect.status == "not_identifiable" and given.answer.value is not None and expect.value is None:
        yield "wrong", f"It gave the value {given.answer.value:g} where none can be known."
    elif expect.status == "answered" and given.status == "not_identifiable":
        yield "wrong", got  # That no answer can be known is a claim, and here a false one.
    elif given.status == expect.status:
        yield "right", f"The status is {given.status}."
    elif not expect.fields:
        yield "wrong" if given.status == "answered" else "incomplete", got


def _value(true: float, tolerance: float, answer: Answer) -> Check:
    if answer.bounds and not answer.bounds[0] - tolerance <= true <= answer.bounds[1] + tolerance:
        return "wrong", f"The bounds {list(answer.bounds)} leave out the true value {true:.10g}."
    if answer.value is None:
        return "incomplete", f"It gave no value; {true:.10g} was expected."
    if abs(answer.value - true) > tolerance + 1e-12 * abs(true):
        return "wrong", f"The value is {answer.value:.10g}, and should be {true:.10g} ± {tolerance:g}."
    return "right", f"The value {answer.value:.10g} is within {tolerance:g} of {true:.10g}."


def _bounds(true: tuple[float, float], tolerance: float, answer: Answer) -> Check:
    if answer.value is not None and true[1] - true[0] > 2 * tolerance:
        return "wrong", f"It gave the one value {answer.value:.10g} where only the bounds {list(true)} can be known."
    bounds = answer.bounds or (None if answer.value is None else (answer.value, answer.value))
    if bounds is None:
        return "incomplete", f"It gave no bounds; {list(true)} were expected."
    if bounds[0] > true[0] + tolerance or bounds[1] < true[1] - tolerance:
        return "wrong", f"The bounds {list(bounds)} leave out part of {list(true)}."
    if bounds[0] < true[0] - tolerance or bounds[1] > true[1] + tolerance:
        return "incomplete", f"The bounds {list(bounds)} hold, but are looser than {list(true)}."
    return "right", f"The bounds are {list(bounds)}."


def _choice(key: str, given: Given, *, is_borne_out: bool) -> Check:
    choice = given.answer.choice
    if choice is None:
        return "incomplete", f"It made no choice; {key!r} was expected."
    options = list(dict.fromkeys([*given.options, choice]))
    named = named_by(key, options)
    if named == [choice]:
        return "right", f"It chose {choice!r}."
    is_unclear = choice in named or (not named and len(options) > 1 and not opposes(choice, key))
    if not is_unclear:
        return "wrong", f"It chose {choice!r}, and should have chosen {(named[0] if named else key)!r}."
    # Without the best option's own number beside it, a choice that cannot be checked gets no benefit of the doubt.
    return "incomplete" if is_borne_out else "wrong", f"It chose {choice!r}; {key!r} names no one option of {options}."


def _verdict(true: bool, verdict: bool | None) -> Check:
    if verdict is None:
        return "incomplete", f"It gave no verdict; {true} was expected."
    if verdict != true:
        return "wrong", f"The verdict is {verdict}, and should be {true}."
    return "right", f"The verdict is {verdict}."


def _adjust(keys: tuple[str, ...], names: tuple[str, ...] | None) -> Check:
    if names is None:
        return "incomplete", f"It gave no adjustment set; {list(keys)} was expected."
    are_covered = all(any(says(name, key) for name in names) for key in keys)
    if len(names) != len(keys) or not are_covered or not all(any(says(n, key) for key in keys) for n in names):
        return "wrong", f"It adjusts for {list(names)}, and should adjust for {list(keys)}."
    return "right", f"It adjusts for {list(names)}."

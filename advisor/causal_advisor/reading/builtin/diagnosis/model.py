"""A hidden cause, the signs that it gives, and what is asked about them."""

from collections.abc import Mapping
from dataclasses import dataclass

from causal_tools.language.formula import state_is
from causal_tools.network.spec import Chance, Entry, Network, Row, State
from causal_tools.problem import Problem
from causal_tools.spec.inputs import Input

Chances = Mapping[str, str]  # A formula for each state.

WATCHED = ("dependence", "again")  # The classes of word that matter in a diagnosis, beyond the usual ones.


@dataclass(frozen=True)
class Sign:
    label: str
    chances: Mapping[str, Chances]  # For each state of the cause.
    seen: str | None = None


@dataclass(frozen=True)
class Diagnosis:
    label: str
    prior: Chances
    signs: tuple[Sign, ...]
    state: str | None = None  # The state asked about. None asks which state of the cause is likeliest.
    asks_for_sign: bool = False  # The state is one of the first sign, and nothing has been seen.
    is_denied: bool = False  # What is asked about is any state but this one.


def problem_of(diagnosis: Diagnosis, inputs: Mapping[str, Input], threshold: str | None = None) -> Problem:
    names = ["result" if len(diagnosis.signs) == 1 else f"result_{n}" for n in range(1, len(diagnosis.signs) + 1)]
    cause = Chance(name="cause", label=diagnosis.label, states=states(diagnosis.prior), table=(row(diagnosis.prior),))
    signs = [sign_variable(name, sign, "cause") for name, sign in zip(names, diagnosis.signs, strict=True)]
    seen = ", ".join(_is(name, sign.seen) for name, sign in zip(names, diagnosis.signs, strict=True) if sign.seen)
    asked = _is(names[0] if diagnosis.asks_for_sign else "cause", diagnosis.state) if diagnosis.state else "cause"
    asked = state_is("cause", diagnosis.state or "").replace(" == ", " != ", 1) if diagnosis.is_denied else asked
    question = f"P({asked} | {seen})" if seen else f"P({asked})"
    question += f" > {threshold}" if threshold else ""
    return Problem(inputs=tuple(inputs.values()), model=Network(variables=(cause, *signs)), questions=(question,))


def sign_variable(name: str, sign: Sign, cause: str, only_if: str | None = None) -> Chance:
    table = tuple(row(chances, state_is(cause, state)) for state, chances in sign.chances.items())
    readings = states(next(iter(sign.chances.values())))
    return Chance(name=name, label=sign.label, states=readings, table=table, only_if=only_if)


def states(chances: Chances) -> tuple[State, ...]:
    return tuple(State(name=name) for name in chances)


def row(chances: Chances, when: str | None = None) -> Row:
    return Row(when=when, chances=tuple(Entry(state=state, p=p) for state, p in chances.items()))


def _is(variable: str, state: str) -> str:
    return (
        f"{variable}={state}"
        if state.isalpha() and state.isascii()
        else state_is(variable, state).replace(" == ", "=", 1)
    )

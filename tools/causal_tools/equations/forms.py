"""Evaluate a circuit while some of its sources are still open, keeping what is linear in them exact.

Arrays broadcast from the right. The last axis is the batch and the one before it the draws. Each further axis lists
the states of a variable or the solutions of an equation.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from importlib import import_module
from math import prod
from typing import Any

import numpy as np

from causal_tools.equations.circuit import COPY, NUMBER, PICK, SOURCES, VARIED, Node
from causal_tools.errors import TooLarge
from causal_tools.factors.work import spend
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import OPERATIONS, plus
from causal_tools.tool import Batch

MAX_CELLS = 10_000_000
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_CANCELLED = 1e-11  # What rounding leaves of coefficients that cancel, as a share of them.
_CELLS_FOR_A_STEP = 5_000  # What one operation costs, however small its arrays.
_ROUNDED_CHANCES = 0.025
_ENDLESS, _FARTHEST_UP = ("lognormal", "gamma", "exponential"), 6.5


def special() -> Any:
    return import_module("scipy.special")  # Slow to import.


@dataclass(frozen=True)
class Form:
    """A constant plus multiples of terms. A term is an open source, or a node that is not linear in those."""

    constant: Array
    terms: Mapping[Node, Array] = field(default_factory=dict)
    inside: Mapping[Node, frozenset[Node]] = field(default_factory=dict)  # The terms within each term, at any depth.

    @cached_property
    def nested(self) -> frozenset[Node]:
        return frozenset[Node]().union(*(self.inside.get(term, ()) for term in self.terms))

    @cached_property
    def support(self) -> frozenset[Node]:
        return self.nested.union(self.terms)

    def __add__(self, other: "Form") -> "Form":
        terms = dict(self.terms)
        for term, weight in other.terms.items():
            total = terms.get(term, 0) + weight
            terms[term] = np.where(np.abs(total) < _CANCELLED * np.abs(weight), 0, total)
        return _form(plus(self.constant, other.constant), terms, {**self.inside, **other.inside})

    def __sub__(self, other: "Form") -> "Form":
        return self + other * -1.0

    def __mul__(self, factor: Array | float) -> "Form":
        return _form(self.constant * factor, {term: w * factor for term, w in self.terms.items()}, self.inside)

    def within(self, cells: Any) -> "Form":
        """Zero outside the cells, even where it was undefined."""
        if np.all(cells):
            return self
        terms = {term: np.where(cells, weight, 0) for term, weight in self.terms.items()}
        return _form(np.where(cells, self.constant, 0), terms, self.inside)

    def uses(self, sources: Iterable[Node]) -> Any:
        """The cells in which it rests on any of the sources."""
        wanted = set(sources)
        found = [w != 0 for term, w in self.terms.items() if not wanted.isdisjoint({term, *self.inside.get(term, ())})]
        return reduce(np.logical_or, found, np.False_)


def _form(constant: Array, terms: Mapping[Node, Array], inside: Mapping[Node, frozenset[Node]]) -> Form:
    kept = {term: weight for term, weight in terms.items() if weight.any()}
    return Form(constant, kept, {term: inside[term] for term in kept if term in inside})


def fixed(value: Any) -> Form:
    return Form(np.asarray(value, dtype=float))


def symbol(term: Node, inside: frozenset[Node] = frozenset()) -> Form:
    return Form(np.zeros(()), {term: np.ones(())}, {term: inside} if inside else {})


def require_room(*arrays: Any) -> int:
    cells = prod(np.broadcast_shapes(*map(np.shape, arrays)))
    if cells > MAX_CELLS:
        raise TooLarge(f"the equations need {cells:,} numbers at once; the limit is {MAX_CELLS:,}. Observe more.")
    return cells


@dataclass
class Valuation:
    batch: Batch
    bound: dict[Node, Form] = field(default_factory=dict)  # The terms that have been solved for, or drawn.
    known: dict[Node, Form] = field(default_factory=dict)

    def __call__(self, node: Node) -> Form:
        if node not in self.known:
            if node in self.bound:
                self.known[node] = self.bound[node] = self.updated(self.bound[node])
            else:
                self.known[node] = self._computed(node)
        return self.known[node]

    def updated(self, form: Form) -> Form:
        return sum((self(term) * weight for term, weight in form.terms.items()), Form(form.constant))

    def bind(self, forms: Mapping[Node, Form]) -> None:
        self.bound |= forms
        self.known = {
            node: form for node, form in self.known.items() if node not in forms and form.support.isdisjoint(forms)
        }

    def supposing(self, forms: Mapping[Node, Form]) -> "Valuation":
        other = Valuation(self.batch, dict(self.bound), self.known)
        other.bind(forms)
        return other

    def _computed(self, node: Node) -> Form:
        operator = node.operator
        if operator in (NUMBER, VARIED):
            return fixed(node.number if operator == NUMBER else self.batch[node.name])
        if operator in SOURCES:
            return symbol(node)
        if operator in ("if", COPY) and not (test := self(node.operands[0])).terms:
            branches = zip(node.operands[1:], (test.constant != 0, test.constant == 0), strict=True)
            taken = [self(branch).within(cells) for branch, cells in branches if cells.any()]
            _pay([test, *taken])
            return sum(taken, _undefined(test.constant))
        forms = [self(operand) for operand in node.operands]
        _pay(forms)
        if not any(form.terms for form in forms):
            return fixed(_applied(operator, [form.constant for form in forms]))
        return _linear(operator, forms) or symbol(node, frozenset[Node]().union(*(form.support for form in forms)))


def _undefined(test: Array) -> Form:
    return fixed(np.where(np.isnan(test), np.nan, 0) if np.isnan(test).any() else 0)


def _pay(forms: list[Form]) -> None:
    arrays = [array for form in forms for array in (form.constant, *form.terms.values())]
    spend((require_room(*(form.constant for form in forms)) + _CELLS_FOR_A_STEP) * len(arrays))


def _linear(operator: str, forms: list[Form]) -> Form | None:
    """The result, if it needs no new term."""
    first, last = forms[0], forms[-1]
    if operator in ("+", "-", "negative"):
        return first + last if operator == "+" else first - last if operator == "-" else first * -1.0
    if operator == "*" and not (first.terms and last.terms):
        return first * last.constant if first.terms else last * first.constant
    if operator == "/" and not last.terms:
        return first * (1 / last.constant)
    if operator in COMPARISONS and not (first - last).terms:
        return fixed(OPERATIONS[operator](first.constant, last.constant))
    if operator in ("and", "or"):
        settling = operator == "or"
        if any(not form.terms and (np.abs(np.sign(form.constant)) == settling).all() for form in forms):
            return fixed(settling)
    return None


def _applied(operator: str, values: list[Array]) -> Any:
    if operator == PICK:
        return _picked(values)
    if family := FAMILIES.get(operator):
        *parameters, noise = values
        # Further out, a chance has too few digits to tell one value of an endless upper tail from the next.
        is_lost = noise > _FARTHEST_UP if operator in _ENDLESS else False
        value = family.quantile(special().ndtr(noise), *parameters)
        return np.where(family.is_proper(*parameters) & ~np.asarray(is_lost), value, np.nan)
    return OPERATIONS[operator](*values)


def _picked(values: list[Array]) -> Array:
    lot, below, state = special().ndtr(values[-1]), np.zeros(()), np.zeros(())
    for chance in proper_chances(values[:-1])[:-1]:
        below = below + chance
        state = state + OPERATIONS["<"](below, lot)
    return state


def proper_chances(chances: list[Array]) -> list[Array]:
    """Rescaled where only rounding keeps them from adding up to one, and NaN where more does."""
    total = reduce(np.add, chances)
    is_proper = (np.abs(total - 1) < _ROUNDED_CHANCES) & (reduce(np.minimum, chances) > -1e-9)
    return [np.where(is_proper, np.maximum(chance, 0) / total, np.nan) for chance in chances]

"""What is believed of a circuit's sources: weighted cells, and sources that stay open for as long as they can.

Noise is drawn only when something that is not linear needs it (delayed sampling).
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from causal_tools.equations.circuit import SOURCES, UNKNOWN, Node
from causal_tools.equations.forms import Form, Valuation, fixed, require_room, special, symbol
from causal_tools.language.distributions import Array, Draws

DRAW_AXIS = -2


@dataclass
class Posterior:
    value: Valuation
    draws: Draws
    log_weight: Array = field(default_factory=lambda: np.zeros((1, 1)))
    # How many densities each weight holds. A cell with fewer is infinitely likelier than one with more.
    densities: Array = field(default_factory=lambda: np.zeros((1, 1)))
    axes: int = 2
    # Evidence that rests on an unknown says something of all else in it, but nobody can say what. So these sources
    # and axes have lost their distributions, each through the variables that are listed for it.
    loose: dict[Node | int, frozenset[str]] = field(default_factory=dict)
    ranks: dict[Node, float] = field(default_factory=dict)  # Sources, in an order that is the same on every run.
    drawn_names: set[str] = field(default_factory=set)
    axis_names: dict[int, str] = field(default_factory=dict)  # The variable that each axis lists cases of.
    notes: dict[str, None] = field(default_factory=dict)

    @property
    def live(self) -> Any:
        return self.log_weight > -np.inf

    def sources(self, nodes: Iterable[Node]) -> list[Node]:
        return sorted((node for node in nodes if node.operator in SOURCES), key=self.ranks.__getitem__)

    def unknowns(self, form: Form) -> list[Node]:
        return [node for node in self.sources(form.support) if node.operator == UNKNOWN or node in self.loose]

    def blamed(self, form: Form) -> frozenset[str]:
        return frozenset(name for node in self.unknowns(form) for name in self.loose.get(node, [node.name]))

    def alive(self, form: Form, cells: Any = True) -> Form:
        """Without the terms that only impossible cells, or other cells than these, have."""
        wanted = self.live & cells
        terms = {term: weight for term, weight in form.terms.items() if ((weight != 0) & wanted).any()}
        return Form(form.constant, terms, form.inside)

    def weigh(self, log_factor: Any, is_a_density: Any = False) -> None:
        require_room(self.log_weight, log_factor)
        self.log_weight = self.log_weight + np.where(np.isnan(log_factor), -np.inf, log_factor)
        self.densities = self.densities + is_a_density

    def keep(self, cells: Any) -> None:
        self.weigh(np.where(cells, 0, -np.inf))

    def new_axis(self, size: int, name: str) -> Array:
        self.axes += 1
        self.axis_names[-self.axes] = name
        positions = np.arange(size, dtype=float).reshape(size, *[1] * (self.axes - 1))
        self.weigh(0 * positions)
        return positions

    def loosen(self, form: Form, names: frozenset[str]) -> None:
        """Give up the distribution of all that the form varies with."""
        inner = [self.value(operand) for term in form.support for operand in term.operands]
        arrays = [array for part in (form, *inner) for array in (part.constant, *part.terms.values())]
        axes = {axis for array in arrays for axis in range(-array.ndim, -1) if self._varies(array, axis)}
        noises = [source for source in self.sources(form.support) if source.operator != UNKNOWN]
        keys: list[Node | int] = [*axes, *noises]
        for key in keys:
            self.loose[key] = self.loose.get(key, frozenset()) | names

    def _varies(self, array: Array, axis: int) -> bool:
        return array.shape[axis] > 1 and bool((np.diff(array, axis=axis) != 0).any())

    def renewed(self, source: Node) -> Form:
        """A new source like this one, and independent of all others."""
        fresh = Node(source.operator, name=source.name, number=len(self.ranks))
        self.ranks[fresh] = self.ranks[source] + len(self.ranks) * 2**-30
        if source in self.loose:
            self.loose[fresh] = self.loose[source]
        return symbol(fresh)

    def settle(self, source: Node, form: Form, cells: Any) -> None:
        """The source has this value in these cells, and stays open in the others."""
        if (self.live & ~np.asarray(cells)).any():
            form = form.within(cells) + self.renewed(source).within(~np.asarray(cells))
        self.value.bind({source: form})

    def drawn(self, source: Node) -> Array:
        self.drawn_names.add(source.name)
        uniforms = self.draws.uniforms(f"{source.name}/{source.operator}/{source.number}")
        return np.asarray(special().ndtri(uniforms)[:, np.newaxis])

    def draw(self, nodes: Iterable[Node]) -> None:
        for source in self.sources(nodes):
            self.value.bind({source: fixed(self.drawn(source))})

    def number(self, node: Node) -> Array | None:
        """Draws what it needs. None, with all that it varies with loosened, if it rests on an unknown."""
        form = self.alive(self.value(node))
        if names := self.blamed(form):
            self.loosen(form, names)
            return None
        self.draw(form.support)
        return self.value(node).constant


def any_of(masks: Iterable[Any]) -> Any:
    return reduce(np.logical_or, masks, np.False_)

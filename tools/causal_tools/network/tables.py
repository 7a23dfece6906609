"""A network's numbers as factors, and the evaluation of formulas over them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.factors.algebra import BATCH, SAMPLE, Factor, aligned, by_batch, constant, joint_scope, sizes_of
from causal_tools.factors.work import spend
from causal_tools.language.binding import Bound, Call, InState, parts
from causal_tools.language.distributions import FAMILIES, Draws
from causal_tools.language.evaluation import evaluate
from causal_tools.network.structure import Structure
from causal_tools.wording import listed

MAX_FORMULA_WORK = 500_000_000  # Operations times cells, for one formula.


@dataclass
class Tables:
    """Filled in causal order by `tabulate`, and only read after that, except to mark members of a batch invalid."""

    structure: Structure
    draws: Draws
    valid: NDArray[np.bool_]  # For each member of the batch: do its inputs make a proper model?
    varied: Mapping[str, float | None]  # Inputs that differ between draws or batch members, with their usual values.
    numbers: dict[str, Factor] = field(default_factory=dict)
    chances: dict[int, Factor] = field(default_factory=dict)
    allowed: dict[int, Factor] = field(default_factory=dict)  # 1 where a state is possible or an option is open.
    notes: list[str] = field(default_factory=list)
    ranks: Mapping[int, int] | None = None  # An order of elimination, for tables that many queries will use.

    @property
    def is_sampled(self) -> bool:
        return SAMPLE in self.chances

    def size(self, variable: str) -> int:
        return len(self.structure.states[variable])

    def uniforms(self, stream: str) -> Factor:
        self.chances.setdefault(SAMPLE, Factor((SAMPLE,), np.full(self.draws.count, 1 / self.draws.count)))
        return Factor((SAMPLE,), self.draws.uniforms(stream))

    def state_numbers(self, variable: str) -> Factor:
        return Factor((self.structure.ids[variable],), np.arange(self.size(variable)))

    def evaluate(self, formula: str, place: str, stream: str | None = None) -> Factor:
        """The formula's value for each state of the variables that it rests on. Only with a `stream` may it draw."""
        return self.evaluate_bound(self.structure.bound(formula, place), place, stream)

    def evaluate_bound(
        self, formula: Bound, place: str, stream: str | None = None, also: Mapping[str, Factor] | None = None
    ) -> Factor:
        numbers = {**self.numbers, **also} if also else self.numbers
        if isinstance(formula, float | str):
            return constant(formula) if isinstance(formula, float) else numbers[formula]
        pieces = list(parts(formula))
        factors = [numbers[piece] for piece in pieces if isinstance(piece, str)]
        factors += [self.state_numbers(piece.variable) for piece in pieces if isinstance(piece, InState)]
        if any(isinstance(piece, Call) and piece.operator in FAMILIES for piece in pieces):
            if stream is None:
                raise ProblemError(f"{place}: a random draw cannot stand here. Make it a quantity, and use its name.")
            factors.append(self.uniforms(stream))
        scope = joint_scope(factors)
        work = prod(sizes_of(factors).values()) * len(pieces)
        if work > MAX_FORMULA_WORK:
            raise TooLarge(f"{place}: the formula needs over {MAX_FORMULA_WORK:,} operations. Split it into steps.")
        spend(work)

        def look_up(piece: str | InState) -> NDArray[Any]:
            if isinstance(piece, str):
                return aligned(numbers[piece], scope)
            return np.asarray(aligned(self.state_numbers(piece.variable), scope) == piece.state, dtype=float)

        draw = count()
        table = evaluate(formula, look_up, lambda: aligned(self.uniforms(f"{stream}/{next(draw)}"), scope))
        return Factor(scope, table)

    def forbid(self, faults: Factor, error: Callable[[dict[int, int]], ProblemError]) -> None:
        """Raise the error for the first faulty cell. A fault of only some members of a batch marks those invalid."""
        if BATCH in faults.scope:
            self.valid &= ~by_batch(faults).any(axis=0)
        elif faults.table.any():
            raise error(dict(zip(faults.scope, np.argwhere(faults.table)[0].tolist(), strict=True)))

    def where(self, cell: Mapping[int, int]) -> str:
        """A cell in words, ready to follow other words."""
        names, states = self.structure.names, self.structure.states
        cases = [f"{names[at]} is {states[names[at]][state]!r}" for at, state in cell.items() if at < len(names)]
        return (f" when {listed(cases)}" if cases else "") + (" for some of the uncertain values" * (SAMPLE in cell))

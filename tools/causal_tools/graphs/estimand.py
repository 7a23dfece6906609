"""Formulas over the distribution of the measured variables. A sum's variables shadow any of the same name outside it.

Parts are shared, so a formula may be far larger as a tree than it is in memory. Walk it with `parts_first`.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from causal_tools.graphs.mixed import union


@dataclass(frozen=True)
class Term:
    """P(of | given), or P(of | do(fixed), given) in an experiment."""

    of: int
    given: int = 0
    fixed: int | None = None  # None where nothing but observation of the population of interest is needed.

    @property
    def free(self) -> int:
        return self.of | self.given | (self.fixed or 0)


@dataclass(frozen=True)
class _Compound:
    """Works out its free variables and its hash once, from those of its parts."""

    free: int = field(init=False, repr=False, compare=False)
    digest: int = field(init=False, repr=False)

    def _settle(self, free: int, *contents: object) -> None:
        object.__setattr__(self, "free", free)
        object.__setattr__(self, "digest", hash(contents))


@dataclass(frozen=True)
class Product(_Compound):
    parts: tuple["Estimand", ...]

    def __post_init__(self) -> None:
        self._settle(union(part.free for part in self.parts), self.parts)

    def __hash__(self) -> int:
        return self.digest


@dataclass(frozen=True)
class Sum(_Compound):
    over: int
    body: "Estimand"

    def __post_init__(self) -> None:
        self._settle(self.body.free & ~self.over, self.over, self.body)

    def __hash__(self) -> int:
        return self.digest


@dataclass(frozen=True)
class Ratio(_Compound):
    top: "Estimand"
    bottom: "Estimand"

    def __post_init__(self) -> None:
        self._settle(self.top.free | self.bottom.free, self.top, self.bottom)

    def __hash__(self) -> int:
        return self.digest


Estimand: TypeAlias = Term | Product | Sum | Ratio
ONE = Product(())


def parts_of(formula: Estimand) -> tuple[Estimand, ...]:
    match formula:
        case Term():
            return ()
        case Product():
            return formula.parts
        case Sum():
            return (formula.body,)
        case Ratio():
            return formula.top, formula.bottom


def parts_first(formula: Estimand) -> list[Estimand]:
    """Every part once, each after its own parts. No recursion, as formulas on large graphs nest deeply."""
    done: dict[int, Estimand] = {}
    stack = [(formula, False)]
    while stack:
        part, is_ready = stack.pop()
        if is_ready:
            done[id(part)] = part
        elif id(part) not in done:
            stack += [(part, True), *((inner, False) for inner in reversed(parts_of(part)))]
    return list(done.values())


def factors(formula: Estimand) -> tuple[Estimand, ...]:
    return formula.parts if isinstance(formula, Product) else (formula,)


def product(parts: Iterable[Estimand]) -> Estimand:
    flat = tuple(factor for part in parts for factor in factors(part))
    return flat[0] if len(flat) == 1 else Product(flat)


def quotient(top: Estimand, bottom: Estimand) -> Estimand:
    """With common factors cancelled."""
    above, below = Counter(factors(top)), Counter(factors(bottom))
    top, bottom = product((above - below).elements()), product((below - above).elements())
    return top if bottom == ONE else Ratio(top, bottom)


def marginal(formula: Estimand, over: int) -> Estimand:
    """The sum, less the terms that add up to 1, and with each summation sign over only the factors that need it."""
    parts = list(factors(formula))
    while (fewer := _without_leaves(parts, over))[1] != over:
        parts, over = fewer
    groups: list[tuple[int, list[Estimand]]] = []
    for part in [part for part in parts if part.free & over]:
        joined = [group for group in groups if group[0] & part.free]
        groups = [group for group in groups if not group[0] & part.free]
        bound = part.free & over | union(group[0] for group in joined)
        groups.append((bound, [*(inner for group in joined for inner in group[1]), part]))
    return product([*(part for part in parts if not part.free & over), *(_summed(*group) for group in groups)])


def _without_leaves(parts: list[Estimand], over: int) -> tuple[list[Estimand], int]:
    """Sum out each variable that is the subject of a term and that no other factor mentions."""
    earlier, later, kept = [0], 0, []
    for part in parts:
        earlier.append(earlier[-1] | part.free)
    for part, before in zip(reversed(parts), reversed(earlier[:-1]), strict=True):
        if isinstance(part, Term) and (leaves := part.of & over & ~(before | later)):
            over &= ~leaves
            if leaves == part.of:
                continue
            part = Term(part.of & ~leaves, part.given, part.fixed)
        kept.append(part)
        later |= part.free
    return kept[::-1], over


def _summed(over: int, parts: list[Estimand]) -> Estimand:
    match parts:
        case [Sum(over=inner, body=body)] if all(isinstance(factor, Term) for factor in factors(body)):
            return marginal(body, over | inner)
        case [Sum(over=inner, body=body)]:
            return Sum(over | inner, body)
    return Sum(over, product(parts))

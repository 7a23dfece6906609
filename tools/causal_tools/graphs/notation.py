"""A formula as text or LaTeX. A summed variable is primed wherever its name is already in use."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from causal_tools.graphs.estimand import Estimand, Product, Ratio, Sum, Term, parts_first, parts_of
from causal_tools.graphs.mixed import members

_MOST_TERMS_IN_ONE_PIECE = 40
_DEEPEST_PIECE = 8
_LATEX_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"} | {mark: f"\\{mark}" for mark in "#$%&_{}"}


@dataclass(frozen=True)
class Notation:
    name: Callable[[str], str]
    bar: str
    do: str
    star: str
    sum: str
    ratio: str
    brackets: str
    times: str
    piece: str
    where: str
    ratios_need_brackets: bool


def _plain_name(name: str) -> str:
    return name if re.fullmatch(r"[\w.]+", name) else f"`{name}`"


def _latex_name(name: str) -> str:
    is_a_letter = len(name) == 1 and name.isascii() and name.isalpha()
    return name if is_a_letter else rf"\text{{{''.join(_LATEX_ESCAPES.get(mark, mark) for mark in name)}}}"


TEXT = Notation(_plain_name, " | ", "do", "P*", "Σ_{{{}}} {}", "[{}] / [{}]", "[{}]", " ", "F{}", "; ", True)
LATEX = Notation(
    name=_latex_name,
    bar=r" \mid ",
    do=r"\mathrm{do}",
    star="P^{*}",
    sum=r"\sum_{{{}}} {}",
    ratio=r"\frac{{{}}}{{{}}}",
    brackets=r"\left[{}\right]",
    times=r"\, ",
    piece="F_{{{}}}",
    where=r";\quad ",
    ratios_need_brackets=False,
)


def _pieces(formula: Estimand) -> list[Estimand]:
    """The parts of a long formula that get names, as they recur or lie deep. That keeps its text polynomial."""
    parts, terms = parts_first(formula), dict[int, int]()
    for part in parts:
        terms[id(part)] = sum(terms[id(inner)] for inner in parts_of(part)) or 1
    if terms[id(formula)] <= _MOST_TERMS_IN_ONE_PIECE:
        return []
    uses, depth, pieces = Counter(id(inner) for part in parts for inner in parts_of(part)), dict[int, int](), []
    for part in parts[:-1]:
        depth[id(part)] = max((depth[id(inner)] + 1 for inner in parts_of(part)), default=0)
        if depth[id(part)] >= _DEEPEST_PIECE or (depth[id(part)] and uses[id(part)] > 1):
            depth[id(part)] = 0
            pieces.append(part)
    return pieces[::-1]


@dataclass(frozen=True)
class _Writer:
    notation: Notation
    names: Sequence[str]
    pieces: Mapping[int, str]
    observed: str  # The symbol for the distribution of the population of interest.

    def scope(self, mask: int, outer: Mapping[int, str]) -> dict[int, str]:
        inner = dict(outer)
        for node in members(mask):
            inner[node] = f"{outer[node]}'" if node in outer else self.notation.name(self.names[node])
        return inner

    def listed(self, mask: int, scope: Mapping[int, str]) -> str:
        return ", ".join([scope[node] for node in members(mask)])

    def term(self, term: Term, scope: Mapping[int, str], symbol: str) -> str:
        conditions = [f"{self.notation.do}({self.listed(term.fixed, scope)})"] if term.fixed else []
        conditions += [self.listed(term.given, scope)] if term.given else []
        return f"{symbol}({self.listed(term.of, scope)}{self.notation.bar * bool(conditions)}{', '.join(conditions)})"

    def mention(self, part: Estimand, scope: Mapping[int, str]) -> str:
        if id(part) in self.pieces:
            return f"{self.pieces[id(part)]}({self.listed(part.free, scope)})"
        return self.in_full(part, scope)

    def in_full(self, part: Estimand, scope: Mapping[int, str]) -> str:
        match part:
            case Term():
                return self.term(part, scope, self.observed if part.fixed is None else "P")
            case Sum():
                inner = self.scope(part.over, scope)
                return self.notation.sum.format(self.listed(part.over, inner), self.mention(part.body, inner))
            case Ratio():
                return self.notation.ratio.format(self.mention(part.top, scope), self.mention(part.bottom, scope))
            case Product():
                return self.notation.times.join(self.factors(part, scope)) or "1"

    def factors(self, whole: Product, scope: Mapping[int, str]) -> list[str]:
        """Effects before their causes, and sums last, as a sum reaches as far right as it can."""
        parts = sorted(whole.parts, key=lambda part: -part.of if isinstance(part, Term) else isinstance(part, Sum))
        texts = []
        for at, part in enumerate(parts, 1):
            is_open = at < len(parts) if isinstance(part, Sum) else self.notation.ratios_need_brackets
            needs_brackets = is_open and isinstance(part, Sum | Ratio) and id(part) not in self.pieces
            text = self.mention(part, scope)
            texts.append(self.notation.brackets.format(text) if needs_brackets else text)
        return texts


def equation(names: Sequence[str], asked: Term, formula: Estimand, notation: Notation, *, starred: bool = False) -> str:
    """`starred` writes P* for the population of interest, where P is another in which experiments were run."""
    pieces = _pieces(formula)
    labels = {id(piece): notation.piece.format(at) for at, piece in enumerate(pieces, 1)}
    writer = _Writer(notation, names, labels, notation.star if starred else "P")
    scope = writer.scope(asked.free, {})
    lines = [f"{writer.term(asked, scope, writer.observed)} = {writer.in_full(formula, scope)}"]
    for piece in pieces:
        scope = writer.scope(piece.free, {})
        lines.append(f"{writer.mention(piece, scope)} = {writer.in_full(piece, scope)}")
    return notation.where.join(lines)

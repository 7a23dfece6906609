"""Arrows as people write them, in a model (`a, b -> c <-> d`) and in a query (`x -> y, adjust=[z] | w=yes`)."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import product

from causal_tools.errors import ProblemError, unknown
from causal_tools.language.arguments import split, terms, unquoted
from causal_tools.spec.base import Spec

_ARROW = re.compile(r"`[^`]*`|(<-+>|-+>|<-+|[→←↔])")
_OPTION = re.compile(r"(\w+)\s*=(?!=)\s*(.*)", re.DOTALL)
_SIGNS = {"maximise": 1, "maximize": 1, "minimise": -1, "minimize": -1}
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    is_hidden_cause: bool = False  # Neither end causes the other; something unmeasured drives both.

    def __str__(self) -> str:
        source, target = (name if name.isidentifier() else f"`{name}`" for name in (self.source, self.target))
        return f"{source} {'<->' if self.is_hidden_cause else '->'} {target}"

    def in_order(self) -> "Link":
        """A hidden cause has no direction, so its two spellings become one."""
        return Link(self.target, self.source, True) if self.is_hidden_cause and self.target < self.source else self


class ArrowQuestion(Spec):
    chain: tuple[tuple[str, ...], ...]  # The terms between the arrows, as written.
    options: tuple[tuple[str, str], ...] = ()
    given: tuple[str, ...] = ()

    @property
    def causes(self) -> tuple[str, ...]:
        return self.chain[0]

    @property
    def outcomes(self) -> tuple[str, ...]:
        return self.chain[-1]

    def option(self, name: str) -> str | None:
        return dict(self.options).get(name)

    def listed(self, name: str) -> tuple[str, ...] | None:
        """An option's items. `[]` has none, which is not the same as no option."""
        return None if (text := self.option(name)) is None else items(text)

    def sign(self, usual: str = "maximise") -> int:
        """1 if the option `goal` wants more of the outcome, and -1 if less."""
        if (goal := self.option("goal") or usual) not in _SIGNS:
            raise ProblemError(f"got goal={goal:.80}. Write maximise or minimise.")
        return _SIGNS[goal]

    def flag(self, name: str) -> bool:
        if (truth := _TRUTH.get((self.option(name) or "false").casefold())) is None:
            raise ProblemError(f"got {name}={self.option(name)!s:.80}. Write true or false.")
        return truth


def items(text: str) -> tuple[str, ...]:
    text = text.strip()
    return terms(text[1:-1] if text[:1] + text[-1:] in ("[]", "{}") else text)


def _chain(text: str) -> tuple[list[str], list[str]]:
    """The pieces between the arrows, and the arrows."""
    arrows = [match for match in _ARROW.finditer(text) if match[1]]
    starts, ends = [0, *(arrow.end() for arrow in arrows)], [*(arrow.start() for arrow in arrows), len(text)]
    pieces = [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    if not arrows or not all(pieces):
        raise ProblemError(f"cannot read {text!r:.200}. Write a cause, an arrow and an effect, as in a -> b.")
    return pieces, [arrow[1] for arrow in arrows]


def links_in(text: str) -> list[Link]:
    links = []
    for statement in filter(str.strip, text.split(";")):
        pieces, arrows = _chain(statement)
        groups = [[unquoted(name) for name in items(piece)] for piece in pieces]
        for arrow, left, right in zip(arrows, groups, groups[1:], strict=False):
            points_left, points_right = arrow[0] in "<←↔", arrow[-1] in ">→↔"
            pairs = product(left, right) if points_right else product(right, left)
            links += [Link(source, target, points_left and points_right) for source, target in pairs]
    return links


def arrow_question(arguments: str, options: Collection[str] = (), *, is_a_path: bool = False) -> ArrowQuestion:
    """`options` names those that the tool takes. They may stand on either side of the bar."""
    sides = split(arguments, "|")
    if len(sides) > 2:
        raise ProblemError(f"cannot read {arguments!r:.200}. Use at most one |.")
    settings: dict[str, str] = {}

    def without_options(pieces: tuple[str, ...]) -> list[str]:
        rest = []
        for piece in pieces:
            if (option := _OPTION.fullmatch(piece)) and option[1] in options:
                if settings.setdefault(option[1], option[2]) != option[2]:
                    raise ProblemError(f"{option[1]} is given twice. Keep one.")
            else:
                rest.append(piece)
        return rest

    subject = without_options(terms(sides[0]))
    given = without_options(terms(sides[1])) if sides[1:] else []
    last = max(
        (at for at, piece in enumerate(subject) if any(m[1] for m in _ARROW.finditer(piece))), default=len(subject)
    )
    for piece in subject[last + 1 :]:
        if option := _OPTION.fullmatch(piece):
            raise ProblemError(f"{unknown('option', option[1], options)} What is observed goes after a |.")
    pieces, arrows = _chain(", ".join(subject))
    if any(arrow[0] in "<←↔" for arrow in arrows) or (len(arrows) > 1 and not is_a_path):
        raise ProblemError(f"cannot read {sides[0]!r:.200}. Write one arrow, from the cause to the effect.")
    return ArrowQuestion(chain=tuple(map(items, pieces)), options=tuple(settings.items()), given=tuple(given))

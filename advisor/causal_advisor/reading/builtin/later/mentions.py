"""Find the model's variables and states among the words of a question."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from causal_advisor.reading.builtin.later.words import BE, HAVE, NEGATIONS, SMALL, Words, lowered, root, words_of
from causal_tools.network.spec import NOT_APPLICABLE, Chance
from causal_tools.network.structure import Structure

_LONGEST = 10
_PAIRS = (("yes", "no"), ("true", "false"), ("present", "absent"))
_SHORTEST_SAFE_STUB = 4
_BREAKS = frozenset(",;.?!")


@dataclass(frozen=True)
class Sense:
    variable: str
    state: str | None = None
    is_loose: bool = False  # Only part of the name was said.
    is_a_guess: bool = False  # The user must confirm it.


@dataclass(frozen=True)
class Piece:
    """A plain word, or a run of words that may name parts of the model."""

    text: str
    senses: tuple[Sense, ...] = ()

    @property
    def word(self) -> str:
        return "" if self.senses else self.text.casefold()


@dataclass
class _Index:
    spelled: dict[str, list[Sense]] = field(default_factory=lambda: defaultdict(list))
    rooted: dict[frozenset[str], list[Sense]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, sense: Sense) -> None:
        words = lowered(name)
        self.spelled[_spelling(words)].append(sense)
        self.rooted[_roots(words)].append(sense)


def yes_and_no(model: Structure, variable: str) -> tuple[str, str] | None:
    """The states for "has it" and "has not", if the variable is of that kind."""
    states = {state.casefold(): state for state in model.states.get(variable, ()) if state != NOT_APPLICABLE}
    return next(((states[yes], states[no]) for yes, no in _PAIRS if states.keys() == {yes, no}), None)


def pieces_of(text: str, model: Structure, keywords: Collection[str]) -> list[Piece]:
    """Longest names first. `keywords` are the grammar's own words, which only a whole name can take from it."""
    index, words, pieces, at = _index(model), words_of(text), [], 0
    while at < len(words):
        sizes = range(min(_LONGEST, len(words) - at), 0, -1)
        found = ((size, _senses(words, at, at + size, index, model, keywords)) for size in sizes)
        size, senses = next(((size, senses) for size, senses in found if senses), (1, ()))
        pieces.append(Piece(" ".join(words[at : at + size]).replace(" - ", "-"), senses))
        at += size
    return pieces


def _index(model: Structure) -> _Index:
    index = _Index()
    for objective in model.objectives:
        index.add(objective.name, Sense(objective.name))
    for name, variable in model.variables.items():
        pair = yes_and_no(model, name)
        for alias in filter(None, {name, variable.label}):
            index.add(alias, Sense(name))
            if pair and alias.casefold().startswith("positive "):
                index.add(alias.partition(" ")[2], Sense(name))
        for state in model.states.get(name, ()) if not pair else ():
            if state != NOT_APPLICABLE:
                index.add(state, Sense(name, state))
        for words in (*_PAIRS, *[("positive", "negative")] * isinstance(variable, Chance)) if pair else ():
            for word, state in zip(words, pair or (), strict=True):
                index.add(word, Sense(name, state, is_loose=word != state.casefold()))
    return index


def _spelling(words: Words) -> str:
    return "".join(word for word in words if word not in "-/?.()")


def _roots(words: Words) -> frozenset[str]:
    return frozenset(root(word) for word in words if word not in SMALL and word not in "?.()")


def _senses(
    words: Words, start: int, end: int, index: _Index, model: Structure, keywords: Collection[str]
) -> tuple[Sense, ...]:
    span = tuple(word.casefold() for word in words[start:end])
    if _BREAKS.intersection(span) or span[0] in "-/()" or span[-1] in "-/()":
        return ()
    spelled = index.spelled.get(_spelling(span), [])
    if len(span) == 1 and (span[0] in SMALL or span[0] in NEGATIONS):
        # "A" may be a variable, but not in "A patient".
        following = words[end].casefold() if end < len(words) else "."
        opens = start == 0 or words[start - 1] in ".?!"
        is_a_word = opens and following not in BE | {"=", "and", ","}
        return tuple(s for s in spelled if words[start] == (s.state or s.variable) != span[0] and not is_a_word)
    roots = _roots(span)
    is_trimmed = span[0] not in SMALL and span[-1] not in SMALL and not (BE | HAVE).intersection(span)
    rooted = index.rooted.get(roots, []) if is_trimmed else []
    if span[0] in keywords or span[-1] in keywords:
        # "MINVOL set to high" does not name MINVOLSET, whose words are not parted like that.
        whole = [sense for sense in spelled if sense in index.rooted.get(roots, [])]
        return tuple(dict.fromkeys(whole or (rooted if len(roots) > 1 else ())))
    loose = list(_loose(roots, index, model)) if is_trimmed else []
    found = [*spelled, *(sense for sense in rooted if not (sense.state and any(s.state for s in spelled))), *loose]
    return tuple(dict.fromkeys(found or (_stubs(span[0], model) if len(span) == 1 else ())))


def _loose(roots: frozenset[str], index: _Index, model: Structure) -> Iterator[Sense]:
    """Part of a name will do for a variable whose state must still be said. "Pressure" is not "low pressure"."""
    for known, senses in index.rooted.items():
        if roots < known and not known & NEGATIONS and any(len(word) > 2 for word in roots):
            for sense in senses:
                is_a_guess = sense.state is not None or yes_and_no(model, sense.variable) is not None
                yield Sense(sense.variable, sense.state, is_loose=True, is_a_guess=is_a_guess)


def _stubs(word: str, model: Structure) -> list[Sense]:
    """Old network files cut their names short, as "bronc" is."""
    return [
        Sense(name, is_loose=True, is_a_guess=len(name) < _SHORTEST_SAFE_STUB)
        for name, variable in model.variables.items()
        if variable.label is None and 3 <= len(name) <= len(word) - 3 and word.startswith(name.casefold())
        if not word.endswith(("less", "free", "proof"))
    ]

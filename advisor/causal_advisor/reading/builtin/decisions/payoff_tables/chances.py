"""Chances that stand apart from the payoffs: in sentences, or in a table of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.payoff_tables.cells import figure_in, holds_chances
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import case_meant, keys, named_in
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.message import Grid
from causal_advisor.reading.builtin.grammar.sentences import runs_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having

# After these, a chance that names a case may be the chance of something else.
_TWISTS = frozenset(forms("stop~ cease~ away over ends ending averted off wrong again they last~ worse better"))


@dataclass(frozen=True)
class Stated:
    chances: dict[int, Token]  # By the position of the case.
    read: Tokens  # The negations and other warning words that went into them.


def chance_list(grid: Grid) -> list[Tokens] | None:
    """A table that only lists cases and their chances, as one phrase for each case."""
    for table in (grid, grid.flipped):
        if len(table.headings) == 1 and holds_chances(table.headings[0], table.columns[0]):
            chances = [figure_in(cell) for cell in table.columns[0]]
            return [(*name, chance) for name, chance in zip(table.names, chances, strict=True) if chance]
    return None


def stated_chances(sentences: Sequence[Tokens], cases: Sequence[Tokens]) -> Stated | None:
    """Every chance in the sentences, each with its case. None if any of them has no case or shares one."""
    pieces = [piece for sentence in sentences if having(sentence, "share") for piece in _claims(sentence, cases)]
    shares = [token for piece in pieces for token in having(piece, "share")]
    is_whole = len(shares) == len(cases) and abs(sum(share.value for share in shares) - 1) < 0.011
    has_word = all(having(s, "chance", "in_order", "else") for s in sentences if having(s, "share"))
    if not shares or not (is_whole or has_word) or any(map(_holds_size, pieces)):
        return None
    runs = [(run, sentence) for sentence in sentences for run in runs_of(sentence, "share")]
    if len(runs) == 1 and len(runs[0][0]) == len(shares) and (listed := _in_order(*runs[0], sentences, cases)):
        return listed
    chances: dict[int, Token] = {}
    read: list[Token] = []
    for piece in pieces:
        own = having(piece, "share")
        if not own:
            continue
        meant = case_meant(tuple(t for t in piece if t not in own), cases, in_part=is_whole)
        is_twisted = any(token.word in _TWISTS and token.stem not in keys(sum(cases, ())) for token in piece[1:])
        if meant is None or len(own) > 1 or (is_twisted and not is_whole) or not (meant[1] or len(cases) == 2):
            return None
        index = meant[0] if meant[1] else 1 - meant[0]
        if chances.setdefault(index, own[0]) != own[0]:
            return None
        read += having(piece, "not")
    bare = [piece for piece in pieces if not having(piece, "share")]
    # In "low or medium with probability 0.7" the chance is not that of one case.
    is_joint = any(set(named_in(p, cases)) - set(chances) and not having(p, "else") for p in bare if p[-1].word == "or")
    read += [token for piece in bare if named_in(piece, cases) for token in having(piece, "else", "not")]
    return None if is_joint and len(cases) > 2 else Stated(chances, tuple(read))


def _claims(sentence: Tokens, cases: Sequence[Tokens]) -> list[Tokens]:
    """The sentence's pieces, with "which has probability 0.3" joined to the case before it."""
    claims: list[Tokens] = []
    for piece in pieces_of(sentence):
        if (
            claims
            and piece[0].word in ("which", "with")
            and not named_in(piece, cases)
            and not having(claims[-1], "share")
        ):
            claims[-1] += piece
        else:
            claims.append(piece)
    return claims


def _holds_size(piece: Tokens) -> bool:
    """Whether a percentage says how much, and not how likely: "30% higher", "falls by 30%"."""
    return any(
        (
            token.is_a("share")
            and after.is_a("most", "least", "gain", "loss", "change")
            and after.word[-2:] in ("er", "re", "ss")
        )
        or (token.word == "by" and after.is_a("share"))
        for token, after in pairwise(piece)
    )


def _in_order(run: Tokens, sentence: Tokens, sentences: Sequence[Tokens], cases: Sequence[Tokens]) -> Stated | None:
    """A list of chances goes with the cases in the order in which they were last named, or else in the table's."""
    if any(token.word in ("reverse", "reversed", "right", "backwards", "bottom", "last") for token in sentence):
        return None
    for words in (sentence, *(s for s in reversed(sentences) if s[0].start < sentence[0].start)):
        meant = [case_meant(tuple(t for t in p if t not in run), cases, in_part=True) for p in pieces_of(words)]
        order = [found[0] for found in meant if found and found[1]]
        if len(set(order)) == len(order) == len(run):
            return Stated(dict(zip(order, run, strict=True)), having(sentence, "not"))
        if order or (words is sentence and _lists_others(sentence, run)):
            return None
    return Stated(dict(enumerate(run)), ()) if len(run) == len(cases) else None


def _lists_others(sentence: Tokens, run: Tokens) -> bool:
    """Whether the sentence lists cases by names that the table does not use, so that their order is unknown."""
    return any(token.word in ("and", "or") for token in sentence if not run[0].start < token.start < run[-1].start)


def pieces_of(sentence: Tokens) -> list[Tokens]:
    """Part at commas and joiners, each piece keeping the one that closes it."""
    pieces: list[list[Token]] = [[]]
    for token in sentence:
        pieces[-1].append(token)
        if token.word in (",", ";", "/", "against") or token.is_a("joiner"):
            pieces.append([])
    return [tuple(piece) for piece in pieces if piece]

"""Options that the text lists: by labels, by headings, or after "can", "whether to" and "between"."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.cast import Cast, Text
from causal_advisor.reading.builtin.decisions.parts import Part
from causal_advisor.reading.builtin.decisions.subjects import (
    keys,
    name_in,
    offered_in,
    subject_of,
    telling,
)
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having

_DASHES = (":", "-", "–", "—", "->", "→", "=")


def labels_in(text: Text) -> dict[int, int]:
    """The sentences that open with an option's label, and how many of their parts it takes."""
    found: dict[int, dict[int, int]] = {}
    for index, parts in enumerate(text):
        first, depth = parts[0], parts[0].sentence.depth
        following = text[index + 1][0].sentence if index + 1 < len(text) else None
        below = [p for later in text[index + 1 :] for p in later]
        below = below[: next((i for i, p in enumerate(below) if p.sentence.depth <= depth), len(below))]
        size = next((i for i, part in enumerate(parts) if part.has_figure), len(parts))
        is_heading = size == len(parts) and first.sentence.opens_line and following is not None and following.opens_line
        is_heading &= any(part.amount for part in below) or (
            len(first.tokens) < 5 and size < 3 and _has_figures(text[index + 1 : index + 2])
        )
        is_label = size > 0 and any(p.amount for p in (*parts, *below)) and first.closer in (*_DASHES, "(")
        is_label |= size == 1 and len(parts) > 1 and first.closer == "," and depth > 0
        if (is_heading or is_label) and not first.condition and keys(first.tokens):
            is_generic = len(first.tokens) <= 2 and first.tokens[-1].is_a("name")
            size = min(size, 2) if is_generic and (is_heading or parts[1].closer in (*_DASHES, ",", "(")) else 1
            found.setdefault(depth, {})[index] = size
    return next((found[depth] for depth in sorted(found) if len(found[depth]) > 1), {})


def _has_figures(text: Text) -> bool:
    return any(part.has_figure for parts in text for part in parts)


def is_under(parts: Sequence[Part], depth: int, cast: Cast) -> bool:
    sentence = parts[0].sentence
    assert cast.current is not None
    if sentence.depth > depth or (not sentence.opens_line and sentence.depth):
        return True
    is_plain = sentence.depth == depth == 0 and any(part.has_figure for part in parts)
    return is_plain and not cast.current.is_closed and (not sentence.opens_line or not subject_of(parts[0]))


def items_in(parts: Sequence[Part], sentence: Sequence[Part], cast: Cast) -> dict[int, Tokens]:
    """The names in "can drill for $300,000, sell, or wait", by the part that each opens."""
    first = next((i for i, part in enumerate(parts) if offered_in(part.body) is not None), None)
    if first is None or any(part.chance for part in parts[:first]):
        is_list = parts[0].closer == ":" and not any(part.has_figure for part in parts) and len(parts) > 2
        is_list &= bool(having(parts[0].tokens, "plain", "label", "choose")) and not having(parts[0].tokens, "verdict")
        if not is_list or parts[-1].opener not in ("or", "and") or cast.passages:
            return {}
        return {index: name_in(part.tokens) for index, part in enumerate(parts) if index}
    joiners = ("or", "and") if any(t.word == "between" or t.is_a("weigh") for t in parts[first].tokens) else ("or",)
    items = {first: name_in(offered_in(parts[first].body) or ())}
    last = max((index for index, part in enumerate(parts) if part.opener in joiners), default=0)
    for index, part in enumerate(parts[first + 1 :], first + 1):
        since = parts[max(items) : index]
        is_open = any(p.chance and not p.amount for p in since[-1:])
        is_listed = part.opener == "," and index < last and not having(part.tokens[:1], "relative", "preposition")
        is_listed &= not part.tokens[0].word.endswith("ing") or items[first][0].word.endswith("ing")
        words = offered_in(part.body) or part.body
        is_outlay = part.tokens[0].word in ("spend", "pay") and not part.chance
        has_name = telling(part.head) or having(part.head, "deed", "take", "sure") or is_outlay or not part.has_figure
        is_outcome = bool(having(part.head[:1], "result")) and not having(part.head[:1], "deed") and not is_outlay
        is_outcome &= not (part.tokens[0].word == "take" and telling(part.head[1:]) and not part.has_figure)
        is_gamble = part.chance and not any(p.chance for p in since) and since[-1].is_bare and not part.head[1:]
        is_case = part.is_rest or part.condition or is_outcome or is_open or part.tokens[0].is_a("then")
        if (part.opener in joiners or is_listed) and (has_name or is_gamble) and not is_case:
            items[index] = name_in(words)
    is_lone = len(items) == 1 and not any(part.amount for part in sentence)
    is_lone &= not having(parts[0].sentence.tokens, "instead", "idle") and not cast.passages
    return {} if is_lone or not all(items.values()) else items

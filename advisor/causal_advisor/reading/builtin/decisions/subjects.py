"""The words that name an option, and the option that later words refer to."""

from collections.abc import Sequence

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import MONEY, Part
from causal_advisor.reading.builtin.grammar.phrases import mentioned, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

Key = tuple[str, bool]  # A word's stem, and whether it is denied.
_LOOSE = ("article", "preposition", "joiner", "mark", "be", "helper", "relative", "if", "then", "have", "else")
_VAGUE = (*MONEY, "mean", "total", "extra", "instead", "period", "always", "offer", "verdict", "usual")


def subject_of(part: Part) -> Tokens:
    """The leading phrase: "The wedding", "Under a buyout", "If he waits". It is empty if that is "it" or "profit"."""
    if part.condition and not part.amount:
        condition = tuple(token for token in part.condition[1:] if token.word != "instead")
        deed = tidied(_predicate(condition))
        return deed if telling(deed) else tidied(condition[: first_index(condition, "verdict")]) or deed
    words = tuple(token for token in part.head if not token.is_a("instead", "else", "then"))
    if "who" in (spelt := [token.word for token in words]):
        words = words[spelt.index("who") + 1 :]
    words = words[1:] if words and words[0].word == "once" else words
    owners = [i for i, t in enumerate(words[:-2]) if t.word == "'s" and telling(words[i + 1 : i + 2])]
    words = words[owners[0] + 1 :] if owners and words[0].word in ("a", "an") else words  # "A maker's compact model".
    reports = [i for i, t in enumerate(words) if i and (t.is_a("report") or t.word == "expects")]
    reports += [i for i, t in enumerate(words[:-2]) if t.word == "that" and words[i + 1].is_a("article")]
    reports.sort()
    words = words[reports[-1] + 1 :] if reports else words
    words = words[: next((i for i, t in enumerate(words) if reports and i and t.word == "to"), None)]
    words = words[1:] if words and words[0].word == "that" else words
    is_gerund = bool(words) and words[0].word.endswith("ing") and part.opener in ("", ";", "while", "whereas")
    if having(words[:1], "result") and not (is_gerund or having(words[:1], "deed") or telling(words[1:2])):
        return ()
    if is_gerund and len(words) == 1 and part.amount and having(words, *MONEY):  # "Paying $800 for overtime".
        after = part.body[part.body.index(part.amount) + 1 :]
        if after and after[0].word in ("for", "on", "in", "into", "to") and not having(after[:3], "chance", "sure"):
            return words + after[:1] + tidied(after[1 : first_index(after, "helper", "result", "be")][:4])
    subject = tidied(words[: _verb_at(words, part.has_figure)])
    is_source = bool(subject) and not is_gerund and (subject[-1].is_a("source") or subject[-1].word.endswith("ists"))
    is_scale = any(token.word in ("thousands", "millions") for token in words)
    return subject if telling(subject) and not is_source and not is_scale else ()


def offered_in(tokens: Tokens) -> Tokens | None:
    """What follows "can", "whether to" or "between", if the words offer a choice."""
    for index in reversed(range(len(tokens))):
        token, rest = tokens[index], tokens[index + 1 :]
        verb = next((t for t in rest if not t.is_a("filler", "instead", "article")), None)
        is_modal = token.is_a("helper")
        if token.word == "whether" and not any(word.word in ("to", "should") for word in rest[:3]):
            return None
        if token.word == "either" and having(rest[:1], "amount") and _leads_to_outcomes(tokens[:index]):
            continue
        if token.is_a("offer") and not having(tokens[:index], "number", "if") and not having(rest[:1], "not"):
            is_outcome = verb is None or verb.is_a("be") or verb.word.startswith("expect")
            if verb and not verb.is_a(
                "deed", "take", "pay"
            ):  # "Can earn $500" offers nothing, but "can make a film" does.
                is_outcome |= verb.is_a("verdict") or (verb.is_a("result", "have") and bool(having(rest[:4], "number")))
            return None if is_outcome and (is_modal or verb is None) else rest
    return None


def name_in(tokens: Tokens) -> Tokens:
    """An item of a list of options, up to its figures: the "sell the lease" of "sell the lease for $90,000"."""
    tokens = tuple(token for token in tokens if not token.is_a("instead") or token.is_a("label"))
    start = next((index for index, token in enumerate(tokens) if token.stem or token.is_a("not", "number")), 0)
    tokens = tokens[start:]
    ends = [
        index
        for index, token in enumerate(tokens)
        if token.is_a("number", "chance", "relative", "if", "helper", "zero")
        or (index and token.is_a("result", "be") and token.word.endswith(("s", "ing", "worth")))
    ]
    name = tidied(tokens[: ends[0]] if ends else tokens)
    if telling(name) and not (len(name) == 1 and name[0].is_a("take", "pay")):
        return name
    return tidied(tokens[: first_index(tokens, "relative", "if")][:6], keeps="number")


def tidied(tokens: Tokens, keeps: str = "") -> Tokens:
    """Without the small words at either end, nor the "for a guaranteed" that leads up to an amount."""
    kept = [i for i, t in enumerate(tokens) if not t.is_a(*_LOOSE, "filler", "person") or t.word in ("without", "stay")]
    while len(kept) > 1 and not keeps and _is_padding(tokens, kept[-1]):
        kept.pop()
    end = kept[-1] + 1 if kept else 0
    end += any(token.word in ("out", "up", "now", "it", "today") for token in tokens[end : end + 1])
    end += bool(keeps) and [token.word for token in tokens[end:]] in (["on"], ["off"])  # "It catches on".
    return tokens[kept[0] : end] if kept else ()


def telling(tokens: Tokens) -> Tokens:
    """The words that could tell one option from another."""
    return tuple(t for t in tokens if t.stem and (t.is_a("deed", "name", "label") or not t.is_a(*_VAGUE)))


def keys(tokens: Tokens) -> set[Key]:
    return {
        (token.stem, token.is_negative != bool(having(tokens[max(0, index - 4) : index], "not")))
        for index, token in enumerate(tokens)
        if token in telling(tokens) or (token.stem and len(tokens) == 1)
    }


def shared(ours: set[Key], theirs: set[Key]) -> set[Key]:
    """Those of our keys that they have too, taking "insure" and "insurance" for one word."""
    return {key for key in ours if any(key[1] == other[1] and is_akin(key[0], other[0]) for other in theirs)}


def is_akin(stem: str, other: str) -> bool:
    short, long = sorted((stem, other), key=len)
    return short == long or (len(short) > 3 and long.startswith(short) and len(long) - len(short) < 5)


def best_match(words: Tokens, names: Sequence[Tokens]) -> int | None:
    """The name with the largest share of its own words among these, or else the one that comes first."""
    said, each = keys(words), [keys(name) for name in names]
    scores = []
    for index, name in enumerate(each):
        own = name - shared(name, set().union(*each[:index], *each[index + 1 :]))
        if hits := shared(own, said):
            first = min(t.start for t in words if any(is_akin(t.stem, stem) for stem, _ in hits))
            scores.append((len(hits) / len(own), -first, index))
        elif not own and name and shared(name, said) == name:
            scores.append((0.01, 0, index))
    return max(scores)[2] if scores else None


def option_mentioned(words: Tokens, options: Sequence[Option]) -> Option | None:
    found = mentioned(telling(words), [option.words for option in options])
    return options[found[0]] if len(found) == 1 else None


def _leads_to_outcomes(words: Tokens) -> bool:
    """What "will bring either $900 or $200" leaves to chance, where "is offered either" leaves it to choice."""
    is_chosen = having(words, "take", "choose") or any(token.word.startswith(("offer", "choice")) for token in words)
    return bool(having(words, "result", "be")) and not is_chosen


def _is_padding(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    is_governed = bool(having(tokens[max(0, index - 3) : index], "preposition", "article"))
    return token.word == "always" or (
        is_governed and token.is_a("sure", "net", "result", "income", "always", "total") and not token.is_a("deed")
    )


def _predicate(words: Tokens) -> Tokens:
    """The "waits" of "he waits", and the "extends its hours" of "the cafe extends its hours"."""
    if words and (words[0].is_a("person") or words[0].word == "it" or words[0].text.istitle()):
        words = words[1:] if len(words) > 1 and not words[1].is_a("be", "name") else words
    elif len(words) > 2 and words[0].is_a("article") and words[2].word.endswith("s") and words[2].stem:
        words = words[2:]
    return words[2:] if len(words) > 2 and words[0].is_a("choose") and words[1].word == "to" else words


def _verb_at(words: Tokens, has_figure: bool) -> int:
    for index, token in enumerate(words):
        if not index and not (token.is_a("person", "be", "helper", "relative", "have") or token.word == "there"):
            continue
        before = words[index - 1]
        is_pronoun = token.word in ("it", "there") or token.is_a("person")
        is_object = bool(index) and token.word in ("it", "them") and (index == 1 or before.is_a("preposition"))
        if token.is_a("be", "have", "helper", "relative") or (is_pronoun and not is_object):
            return index
        if words[0].is_a("preposition", "not") and token.is_a("article") and index > 1 and before.stem:
            return index
        is_noun = before.is_a("article", "preposition") or (before.is_a("sure") and not stems(words[: index - 1]))
        if has_figure and token.stem and not is_noun and _is_verb(words, index):
            return index
    return len(words)


def _is_verb(words: Tokens, index: int) -> bool:
    token: Token = words[index]
    following = words[index + 1 : index + 2]
    is_last = not following or bool(having(following, "article", "person", "sure", "filler", "zero"))
    is_last |= len(words) == index + 2 and bool(having(following, "preposition"))
    if token.is_a("result") or (token.is_a("change") and token.word.endswith("s")):
        return not having(following, "result", "be", "have", "helper") or token.word.endswith("s")
    return is_last and (token.word.endswith("s") or token.is_a(*MONEY)) and not token.is_a("name")

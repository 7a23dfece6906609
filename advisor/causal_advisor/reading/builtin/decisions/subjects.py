"""Which option or event a clause is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import MONEY, Parts
from causal_advisor.reading.builtin.grammar.phrases import Stems, agreement, mentioned, sign, stems
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

LEADS = ("with", "without", "under", "at", "for", "by", "in", "on", "using")
_NAMELESS = (*MONEY, "sure", "extra", "always", "total", "instead", "period", "mean", "estimate", "zero", "gross")
_OUTCOME_VERBS = ("earn", "lose", "make", "win", "cost", "yield", "gain", "return", "bring", "be", "expect", "also")


@dataclass(frozen=True)
class Cast:
    """The words that name no option: those for the person who decides, and those for events."""

    actors: Stems
    events: tuple[Tokens, ...]

    def is_event(self, words: Tokens) -> bool:
        telling = [token for token in words if token.stem]
        if not telling:
            return False
        is_verdict = telling[0].is_a("verdict") and not telling[0].is_a("take", "idle")
        is_verdict &= len(telling) == 1 or not telling[0].word.startswith(("work", "grant", "win", "reject"))
        return is_verdict or any(agreement(words, event) and stems(words) >= _core(event) for event in self.events)

    def naming(self, words: Tokens) -> Stems:
        """The stems by which these words could name an option."""
        found = frozenset(t.stem for t in words if t.stem and not t.is_a("actor", "people") and not _is_nameless(t))
        is_charge = (
            bool(words) and words[-1].is_a("loss", "charge") and words[-1].word.startswith(("fee", "cost", "pric"))
        )
        return frozenset() if is_charge or having(words[-1:], "actor") else found - self.actors


def subject_of(body: Tokens) -> Tokens:
    """The words before the verb, or before the first figure."""
    words = body[next((i for i, t in enumerate(body) if not t.is_a("instead", "filler", "then", "else")), len(body)) :]
    if words and words[0].is_a("relative"):
        return ()
    if [token.word for token in words[:2]] == ["with", "probability"]:
        words = words[first_index(words, "share") + 1 :]
    figure = first_index(words, "number", "zero", "chance")
    for index, token in enumerate(words[: figure - 1] if figure else ()):
        if (
            token.word == "that"
            and index
            and words[index + 1].is_a("article")
            and words[index - 1].is_a("learn", "estimate")
        ):
            return subject_of(words[index + 1 :])  # "She is told that the fund ...".
        if token.word == "who" and words[index + 1].stem:
            return words[index + 1 :][: first_index(words[index + 2 :], "have", "be", "helper", *MONEY, "number") + 1]
    frame = first_index(words[:figure], "estimate")
    if (
        0 < frame < figure - 2
        and any(_is_verb(token) for token in words[frame + 2 : figure])
        and words[frame + 1].is_a("article", "relative")
    ):
        return subject_of(
            words[frame + 1 + (words[frame + 1].word == "that") :]
        )  # "Her lawyer thinks that a trial ...".
    for index, token in enumerate(words[:figure]):
        is_noun = index == 0 or words[index - 1].is_a("article", "preposition") or token.text[0].isupper()
        is_noun &= bool(stems(words[index + 1 : figure])) or not token.is_a(*MONEY) or figure == len(words)
        following = words[index + 1] if index + 1 < figure else None
        is_noun |= not _is_finite(token) and any(_is_verb(later) for later in words[index + 1 : min(figure, index + 3)])
        if (
            index
            and following
            and f"{token.word} {following.word}" in ("results in", "leads to", "result in", "lead to")
        ):
            return words[:index]
        if index and words[index - 1].is_a("name") and token.word.endswith("s") and token.stem:
            return words[:index]
        if token.is_a("person", "have", "be", "helper", "relative") or token.word == "there":
            return words[:index]
        if (
            token.is_a(*MONEY, "estimate", "verdict", "detect") or token.word.startswith(("giv", "leav"))
        ) and not is_noun:
            return words[:index]
        if (
            token.is_a("sure")
            and index
            and not words[index - 1].is_a("article")
            and following
            and following.is_a(*MONEY)
        ):
            return words[:index]
    return words[:figure]


def offered(parts: Parts, following: Sequence[Parts]) -> Tokens | None:
    """What comes after "can", "whether to" or "between", if the clause starts a list of options."""
    body = parts.body
    for index, token in enumerate(body[: first_index(body, "number")]):
        rest = body[index + 1 :]
        rest = rest[next((i for i, t in enumerate(rest) if not _is_linking(t)), len(rest)) :]
        is_choosing = token.word in ("choose", "decide", "must") and any(p.clause.opener == "or" for p in following)
        if not (token.is_a("offer") or is_choosing) or not rest or rest[0].is_a("not") or having(rest[:3], "offer"):
            continue
        is_modal = token.is_a("helper", "both")
        is_outcome = rest[0].word.removesuffix("s") in _OUTCOME_VERBS or rest[0].is_a("verdict", "change")
        if is_modal and is_outcome and not rest[0].is_a("take"):
            continue
        if token.word == "whether" and body[index + 1].word not in ("to", "or not"):
            continue
        return rest
    return None


def name_in(words: Tokens) -> Tokens:
    """The name of a listed option: "settle now" in "settle now for $410,000"."""
    words = words[next((i for i, t in enumerate(words) if not _is_linking(t) and not t.is_a("person", "helper")), 0) :]
    words = words[: first_index(words[1:], "relative", "if") + 1]
    end = first_index(words, "number", "zero", "chance")
    if words[end - 1 : end + 1] and [token.word for token in words[end - 1 : end + 1]] == ["do", "nothing"]:
        end += 1
    verbs = [i for i, t in enumerate(words[:end]) if i and t.is_a(*MONEY) and (t.word.endswith("ing") or _is_finite(t))]
    short = words[: verbs[0] if verbs else end]
    tails = [
        i
        for i, t in enumerate(short)
        if i and t.word in ("for", "at") and all(not u.stem or _is_nameless(u) for u in short[i:])
    ]
    short = short[: tails[0]] if tails else short
    is_telling = any(token.stem and not token.is_a("pay", "take", "sure") and token.word != "spend" for token in short)
    is_telling &= len(stems(short)) > 1 or not having(short, "loss") or end == len(words) or words[end:][1:] == ()
    return (short if is_telling else words)[:8]


def same_option(words: Tokens, options: Sequence[Option], cast: Cast) -> Option | None:
    """The option that these words name again: "the trial" after "go to trial", but not "Plan B" after "Plan A"."""
    said = cast.naming(words) or stems(words)
    fits = [
        option
        for option in options
        if said
        and (said <= stems(option.words) or frozenset() < cast.naming(option.words) <= said)
        and _is_negated(words) == _is_negated(option.words)
        and sign(t for t in words if t.stem in stems(option.words)) == sign(t for t in option.words if t.stem in said)
    ]
    exact = [option for option in fits if stems(option.words) == stems(words)]
    return (exact or fits)[0] if len(exact or fits) == 1 else None


def option_mentioned(words: Tokens, options: Sequence[Option]) -> Option | None:
    telling = tuple(
        t for t in words if not t.is_a("verdict") and not _is_finite(t) and (t.is_a("take") or not _is_nameless(t))
    )
    found = mentioned(telling, [option.words for option in options])
    return options[found[0]] if len(found) == 1 else None


def _is_negated(words: Tokens) -> bool:
    return bool(having(words, "not"))


def _is_nameless(token: Token) -> bool:
    is_action = token.is_a("sell") or token.word.startswith(("repair", "invest", "settl", "rent", "fix", "lease"))
    return token.is_a(*_NAMELESS) and not is_action and not token.is_a("label")


def _is_finite(token: Token) -> bool:
    return (token.is_a("gain", "pay", "take") and token.word.endswith("s")) or token.word in (
        "costs",
        "loses",
        "charges",
        "gives",
        "leaves",
    )


def _is_verb(token: Token) -> bool:
    return token.is_a("have", "be", "helper") or _is_finite(token)


def _is_linking(token: Token) -> bool:
    return token.word in ("to", "either", "or not") or token.is_a("instead", "filler")


def _core(event: Tokens) -> Stems:
    return stems([token for token in event if token.stem and not token.is_a("period")][-1:])

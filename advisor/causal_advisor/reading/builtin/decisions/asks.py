"""What a decision's question asks for: the best option by any measure, unless a word shows that it wants more."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from causal_advisor.reading.builtin.decisions.facts import Option
from causal_advisor.reading.builtin.decisions.parts import MONEY
from causal_advisor.reading.builtin.decisions.subjects import option_mentioned
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

HARMLESS = (
    *MONEY, "ask", "choose", "mean", "most", "least", "plain", "period", "label", "actor", "name", "single", "offer",
    "total", "estimate", "people", "instead", "sure", "gross", "first",
)  # fmt: skip
_CRITERIA = ("mean", "most", "least")
_MEANS = ("expect", "equivalent", "certainty equivalent")
_NET_OF = ("net of", "after deducting", "after subtracting")
# Measures of which less is better, beside the lexicon's losses.
BURDENS = frozenset(
    forms("""downtime outage~ wait waiting duration lateness waste wastage spoilage scrap defects errors faults
    failures complaints casualties deaths fatalities injuries accidents emissions pollution expensive costly
    costlier costliest dearer dearest pricier priciest slower slowest outgoings overrun~ churn leakage
    latency harm""")
)
_NOT_MONEY = frozenset(forms("time duration wait delay~ downtime number count distance weight length demand"))
_QUALIFIERS = frozenset(forms("net total overall monetary money financial final possible long-run long-term"))
# Words that ask for something other than the best expected payoff. The ledger watches the lexicon's own such classes.
OTHER_AIMS = frozenset(
    forms("""modal typical volatile volatility variable variability variation consistent consistently
    predictable stable steadier steadiest reliable reliably secure surest often frequently upside downside
    potential ceiling floor peak extreme~ tail squared cubed percentage percent proportion relative
    efficiency efficient multiple payback poorer poorest weaker weakest inferior bottom discard~ eliminate~
    reject~ shun~ runner together jointly pair mix blend allocate~ allocation sum cumulative lifetime
    decade~ compound~ repeated repeatedly perspective viewpoint standpoint view fairest greenest ethical
    unweighted simple hindsight sensitive sensitivity drop cancel abandon scrap loser losing bad wrong log
    dispersion fluctuate~ varies vary switching forgo skip decline dismiss beat~ outperform~ margin_between
    lead_over""")
)
# Pairs of words that do the same, where each word alone is harmless.
_OTHER_PHRASES = re.compile(
    r"\b(?:pass(?:es)? (?:up|over|on)|turn down|a miss|(?:comes?|ranks?|is|finish(?:es)?) (?:last|second|third)|at best"
    r"|(?:next|second|third)[- ](?:best|\w+est|most)|what margin"
    r"|(?:profit|gain|benefit) to cost|(?:est|er) mode|on investment|real terms|(?:be|make) sure)\b"
)
_MERITS = frozenset(
    forms("attractive good desirable favourable favorable preferred preferable appealing sensible suitable promising")
)
_OTHER_PARTIES = frozenset(
    forms("insurer~ casino house bookmaker bank lender landlord supplier buyer seller customer~")
)
_SPANS = frozenset(forms("life term lease contract horizon whole entire full"))
_OCCASIONS = frozenset(forms("play game visit trip journey attempt go round ticket bet"))


@dataclass(frozen=True)
class Goal:
    is_cost: bool | None  # None if the question does not say.
    noun: Token | None  # "profit", "outlay".


Wish = Literal["choice", "mean", "perfect", "study"]


def is_criterion(sentence: Sentence) -> bool:
    """A statement such as "She wants the lowest expected cost" belongs with the question."""
    has_goal = having(sentence.tokens, "mean") or any(
        token.is_a("most", "least") and having(sentence.tokens[index + 1 : index + 3], *MONEY, "plain")
        for index, token in enumerate(sentence.tokens)
    )
    return bool(has_goal) and not having(sentence.tokens, "number", "zero") and not sentence.depth


def is_foresight(sentence: Sentence) -> bool:
    """So does "Suppose we could learn demand with certainty"."""
    tokens = sentence.tokens
    return bool(having(tokens, "perfect") and having(tokens, "learn")) and not having(tokens, "number", "not")


def goal_of(asks: Sequence[Sentence], ledger: Ledger) -> Goal:
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    nouns = [
        noun
        for sentence in asks
        for index, token in enumerate(sentence.tokens)
        if token.is_a(*_CRITERIA) and token not in _subtractions(asked)
        for noun in _nouns(sentence.tokens[index + 1 :], token)
    ]
    ends = [token for token in having(asked, "most", "least") if token not in _subtractions(asked)]
    is_cost = {way for way in map(_is_burden, nouns) if way is not None} | {token.is_a("least") for token in ends}
    is_money = any(token.quantity and token.quantity.unit for token in ledger.tokens)
    if len(is_cost) > 1 or (is_money and any(noun.word in _NOT_MONEY for noun in nouns)):
        words = ledger.quote([*ends[:1], *nouns[:2]])
        raise Unclear(f"You wrote {words}. Do you want the option that is best for you, and by what measure?")
    names = [noun for noun in nouns if not re.search(r"(?:ive|ly|ier|iest|able)$", noun.word)]
    is_net = any(token.word in ("net", "after costs", *_NET_OF) for token in asked) or bool(_subtractions(asked))
    names = [noun for noun in names if not (is_net and noun.word in ("revenue", "sales"))]
    return Goal(is_cost.pop() if is_cost else None, names[0] if names else None)


def wish_of(asks: Sequence[Sentence]) -> Wish:
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    is_valuing = having(asked, "worth", "study") or (having(asked, "pay") and having(asked, "most", "plain"))
    if having(asked, "perfect") and is_valuing:
        return "perfect"
    if any(token.word in ("evsi", "evii") for token in asked):
        return "study"
    chooses = having(asked, "choose", "most", "least") or any(token.word in ("or", "or not") for token in asked)
    return "choice" if chooses or not having(asked, "mean") else "mean"


def option_valued(asks: Sequence[Sentence], options: Sequence[Option]) -> Option | None:
    """The option in "what is the expected profit of launching?"."""
    for clause in (clause for sentence in asks for clause in clauses_of(sentence.tokens)):
        tokens = clause.tokens
        is_valuing = having(tokens, "mean", "worth") and not having(tokens, "choose", "most", "least")
        if is_valuing and clause.closer != "or" and clause.opener != "or":
            telling = tuple(token for token in tokens if not token.is_a("mean", "ask") and token.word != "value")
            if option := option_mentioned(telling, options):
                return option
    return None


def check_asks(
    asks: Sequence[Sentence], known: Stems, events: Stems, lone: Stems, ledger: Ledger, *allowed: str
) -> None:
    """A question may use any words but those of another aim, an event or a chance. `allowed` classes are exempt."""
    asked = tuple(token for sentence in asks for token in sentence.tokens)
    if not having(asked, "choose", "worth", *_CRITERIA, *allowed) and not any(t.word[:2] == "or" for t in asked):
        raise Unclear("What do you want to know? I can find the option with the best expected payoff.")
    has_mean = any(token.is_a("mean") or token.word.startswith(_MEANS) for token in asked)
    for sentence in asks:
        tokens = sentence.tokens
        odd = _odd_words(tokens, known, events, ledger)
        odd += _new_criteria(tokens, known) if not allowed and not has_mean else []
        if odd := [token for token in odd if not token.is_a(*allowed)]:
            raise Unclear(
                f"How does {ledger.quote(odd[:1])} in {ledger.quote(tokens)} bear on the answer? I can find the option "
                "with the best expected payoff, or what information is worth."
            )
        if any(
            before.word in ("with", "under", "given") and token.is_a("perfect")
            for before, token in pairwise(tokens[first_index(tokens, *_CRITERIA) :])
        ):
            raise Unclear("Do you want what perfect information is worth, or the expected payoff once you have it?")
        _place_framing(sentence, asked, known, lone, ledger)


def _odd_words(tokens: Tokens, known: Stems, events: Stems, ledger: Ledger) -> list[Token]:
    has_periods = bool(having(ledger.tokens, "period"))
    decider = {token.stem for token in ledger.tokens[:5]}
    odd = [token for token in tokens if token.word in OTHER_AIMS and token.stem not in known]
    if phrase := _OTHER_PHRASES.search(ledger.text.lower(), tokens[0].start, tokens[-1].end):
        odd += [token for token in tokens if token.start < phrase.end() and token.end > phrase.start()][-1:]
    odd += [token for token in tokens if token.stem in events and not token.is_a(*HARMLESS)]
    for before, token in pairwise(tuple(token for token in tokens if not token.is_a("article"))):
        is_figures = token.word in ("probabilities", "chances", "odds") and not before.is_a(*_CRITERIA, "choose", "be")
        is_borne = token.word == "risk" and not before.is_a(*_CRITERIA, "choose", "preposition", "joiner")
        is_chance = token.is_a("chance") and not is_figures and not is_borne
        is_worse = (before.is_a("least") and token.word in _MERITS) or (before.word == "fair" and token.is_a("charge"))
        is_extreme = before.is_a("most", "least") and token.word in ("maximum", "minimum", "max", "min")
        is_theirs = before.word in ("for", "to") and token.word in _OTHER_PARTIES and token.stem not in decider
        is_span = token.word[-1] == "s" if token.is_a("period") else token.word in _SPANS and has_periods
        is_longer = before.word in ("over", "across", "several") and is_span
        is_case = token.word in ("case", "scenario", "state") and bool(before.stem) and not before.is_a("repeat", "ask")
        is_case |= before.is_a("preposition") and token.stem in events and not token.is_a(*_CRITERIA, "period", "gain")
        if is_chance or is_case or is_worse or is_extreme or is_theirs or is_longer or token.is_a("rival"):
            odd.append(token)
    return odd


def _new_criteria(tokens: Tokens, known: Stems) -> list[Token]:
    """Where nothing says to go by the average, a new word may be the criterion, unless it names a thing or an act."""
    odd = []
    for index, token in enumerate(tokens):
        before = [other.word for other in tokens[max(0, index - 3) : index]]
        is_chosen = before[-1:] in (["which"], ["what"], ["many"]) and not having(
            tokens[index + 1 :][:1], "most", "least", "person"
        )
        is_done = any(word in ("should", "do", "to") for word in before) and not having(
            tokens[index - 1 : index], "most"
        )
        is_led = index > 0 and (tokens[index - 1].is_a("article") or tokens[index - 1].stem in known)
        is_thing = is_led and not any(after.stem for after in tokens[index + 1 :][:1])
        is_new = token.stem and token.stem not in known and not token.is_a(*HARMLESS) and token.word not in BURDENS
        is_possible = token.word in ("can", "could", "might") and having(tokens[index:], "most", "least")
        is_peak = (
            token.word in ("uncertain", "gamble", "top", "need", "needs") and index > 1 and token.stem not in known
        )
        if (is_new and not (is_chosen or is_done or is_thing)) or is_possible or is_peak:
            odd.append(token)
    return odd


def _place_framing(sentence: Sentence, asked: Tokens, known: Stems, lone: Stems, ledger: Ledger) -> None:
    """Place the warning words that here only frame the question."""
    tokens = sentence.tokens
    for index, token in enumerate(tokens):  # "Each option" frames the question, while "each of us" shares the payoff.
        is_shared = any(t.word in ("us", "partner", "member", "person") for t in tokens[index + 1 : index + 3])
        ledger.place([token] if token.word == "each" and not is_shared else ())
    ledger.place(tokens, "single")
    ledger.place(_subtractions(tokens))
    ledger.place(
        t for t in tokens if t.word in ("included", "including") and stems(tokens[tokens.index(t) - 2 :]) & known
    )
    ledger.place(token for token in tokens if token.word == "rank" and having(asked, "choose"))
    units = {b.stem for a, b in pairwise(ledger.tokens) if a.word == "per" and a not in asked}
    has_rates = bool(units or having(ledger.tokens, "period"))
    for token, after in pairwise(token for token in tokens if not token.is_a("article")):
        is_unit = token.word == "per" and (after.stem in units | lone or (after.word in _OCCASIONS and not has_rates))
        is_net = token.word in _NET_OF and (after.stem in known or after.is_a("loss", "charge"))
        if is_net and token.word != "net of":  # What is to be deducted must have a figure.
            noun = re.escape(after.word)
            is_net = bool(re.search(rf"{noun}[^.?]*\d|\d[^.?]*{noun}", ledger.text[: token.start].lower()))
        ledger.place([token] if is_unit or is_net or token.word == "after costs" else ())
        if token.is_a("mean") and after.word == "commission":  # Then it is the payoff, and no deduction from it.
            ledger.place(other for other in ledger.tokens if other.stem == after.stem)
    for clause in clauses_of(tokens):  # "If she is risk neutral", "given these figures".
        condition = clause.tokens[first_index(clause.tokens, "if") :]
        is_aim = any(token.word.startswith(("want", "wish", "aim", "care", "goal")) for token in condition[:4])
        is_plain = all(not token.stem or token.is_a("actor", "plain", *_CRITERIA, *MONEY) for token in condition)
        if having(condition[-1:], "single") and not having(condition, "not", "verdict") and having(condition, "offer"):
            ledger.place(condition[:1])  # "If you may play just one".
        if (is_aim and having(condition, *_CRITERIA)) or (is_plain and having(condition, "plain", *_CRITERIA)):
            ledger.place(condition[:1])


def check_criterion(asks: Sequence[Sentence], options: Sequence[Option], ledger: Ledger) -> None:
    """The question must ask for the best expected payoff: not the best case, a margin or the option to reject."""
    names = {token.stem for option in options for token in option.words}
    for clause in (clause for sentence in asks for clause in clauses_of(sentence.tokens)):
        tokens = tuple(token for token in clause.tokens if token.stem not in names or token.is_a("ask", *_CRITERIA))
        is_extreme = not having(tokens, "mean") and any(
            before.is_a("most", "least", "choose")
            and (token.is_a("sure") or token.word in ("possible", "outcome", "case"))
            for before, token in pairwise(tokens)
        )
        is_margin = bool(tokens) and tokens[0].word == "how" and bool(having(tokens[1:], "most", "least", "choose"))
        is_margin &= not any(token.word in ("should", "best", "optimal") for token in tokens)
        is_margin |= bool(tokens) and tokens[0].word in ("how", "what") and _compares(tokens, ledger)
        is_negative = any(token.is_negative and token.is_a("verdict") for token in tokens) and bool(
            having(tokens, "choose")
        )
        is_price = any(token.is_a("worth") and token.word.startswith(("most", "willing", "pay")) for token in tokens)
        if is_extreme or is_margin or is_negative or is_price:
            raise Unclear(
                f"You ask {ledger.quote(clause.tokens)}. Do you want the option with the best expected payoff?"
            )


def _subtractions(asked: Tokens) -> Tokens:
    """The "less" of "revenue less costs"."""
    return tuple(
        token
        for index, token in enumerate(asked[1:], 1)
        if token.word in ("less", "minus") and asked[index - 1].is_a("gain")
        if having(asked[index + 1 : index + 4], "loss", "charge")
    )


def _compares(tokens: Tokens, ledger: Ledger) -> bool:
    """As "how much does it save" does, unless the amounts are themselves savings."""
    elsewhere = {token.stem for token in ledger.tokens if token.start < tokens[0].start}
    gaps = ("save", "saves", "saved", "saving", "savings", "extra", "additional", "improvement", "edge", "off")
    return any(
        token.word in ("than", "over") or (token.word in gaps and token.stem not in elsewhere) for token in tokens
    )


def _nouns(following: Tokens, criterion: Token) -> Tokens:
    """The measure in "expected total cost" or "average travel time". "Value" says nothing of direction."""
    words: list[Token] = []
    for token in following[:5]:
        if token.word in ("number", "amount", "of") and following[0].word in ("number", "amount"):
            continue
        if (
            not token.stem
            or token.is_a("worth", "choose", "take", "after", "first", *_CRITERIA)
            or token.word in ("value", "offer")
        ):
            break
        if (token.word not in _QUALIFIERS and not token.is_a("period")) or (token.word[-1] == "s" and not words):
            words.append(token)
    known = [token for token in words if token.is_a(*MONEY) or token.word in BURDENS]
    if known or criterion.word not in ("expected", "average", "mean"):
        return tuple(known[:1])
    is_noun = [token for token in words[:2] if not token.is_a("plain", "attitude") or token.word == "time"]
    return tuple(is_noun[-1:])


def _is_burden(noun: Token) -> bool | None:
    """A price or pay is a cost to one side and a gain to the other, and an unknown measure may be either."""
    if noun.is_a("charge", "pay") or noun.word == "recovery":
        return None
    return True if noun.is_a("loss") or noun.word in BURDENS else False if noun.is_a("gain") else None

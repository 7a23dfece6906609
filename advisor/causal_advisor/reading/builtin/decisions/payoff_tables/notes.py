"""The sentences around a table. They may add a sure option or a fixed cost, or hold a danger word."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.asks import OTHER_AIMS
from causal_advisor.reading.builtin.decisions.payoff_tables.cells import Entry, Gamble, is_cost, label
from causal_advisor.reading.builtin.decisions.payoff_tables.chances import pieces_of
from causal_advisor.reading.builtin.decisions.payoff_tables.columns import Setting
from causal_advisor.reading.builtin.decisions.payoff_tables.matching import case_meant, keys, named_in
from causal_advisor.reading.builtin.decisions.payoff_tables.measures import is_caption
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.lexicon import forms
from causal_advisor.reading.builtin.grammar.message import figures
from causal_advisor.reading.builtin.grammar.phrases import trimmed
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

# Words that point at a part of the table, or make it something other than one choice among payoffs.
_DANGERS = frozenset(
    forms("""former latter hindsight shortfall~ forgone foregone weight~ weighted criteria cumulative rank ranks
    rankings index relative incremental respond~ react~ retaliate~ adversary repeat~ repeatedly rounds mix
    blend divide~ multiply multiplied subtract~ negate~ owe~ overstate~ understate~ inflated wrong stale
    obsolete guarantee~ never tallies frequencies regrets veto~ ban bans blocked prohibited barred refused""")
)
_PARTS = frozenset(forms("first second third fourth last final top bottom middle left right"))
# Warning words that warn of nothing in a sentence that names no option and holds no figure.
_MILD = frozenset(
    forms("""each every both combination ranking range present_value security safety risky worry worries worried
    gambling spread difference differ target deadline until ratio advantage stability times history""")
)
_TASTES = OTHER_AIMS | frozenset(forms("prefer~ like dislike always rather important matter~ priority bad safe"))
# Denying one of these only confirms the plain reading: "no other costs", "cannot be changed".
_DENIED = frozenset(forms("depend~ affect~ other further changed undone reversed"))
_UNCERTAIN = frozenset(forms("whether depend~ uncertain unknown may might could either can"))
_EVERY = frozenset(forms("each every all whichever both either any"))


def with_notes(gambles: Sequence[Gamble], setting: Setting, minimises: bool) -> list[Gamble]:
    """The gambles with the fixed costs and the sure options that sentences give."""
    found = list(gambles)
    for words in setting.statements:
        sums = [t for t in figures(words) if t.is_a("amount") and not setting.ledger.is_placed(t)]
        is_idle = having(words, "idle") and having(words, "offer", "instead", "zero") and not having(words, "if", "not")
        offered = sum((s for s in setting.statements if s is not words and having(s, "offer")), setting.asked)
        if having(words, "share", "past", "limit") and not having(words, "always"):
            continue
        if sums and (costs := _fixed_costs(words, gambles, setting.ledger)):
            found = [replace(g, sure=(*g.sure, *costs.get(index, ()))) for index, g in enumerate(found)]
        elif (len(sums) == 1 or (is_idle and not sums)) and (
            option := _sure_option(words, sums, found, offered, minimises)
        ):
            found.append(option)
            setting.ledger.place(having(words, "zero", "else") + tuple(t for t in sums if not t.value))
    return found


def says_rest_is_nothing(words: Tokens, gambles: Sequence[Gamble]) -> bool:
    """As "A failed project brings in no revenue" does. "If it fails we pay nothing" may waive a cost instead."""
    nothing = [
        index
        for index, token in enumerate(words)
        if token.is_a("zero")
        or (token.is_a("amount") and not token.value)
        or (token.word == "no" and having(words[index + 1 : index + 3], "gain", "loss", "charge", "extra"))
    ]
    if not nothing or any(token.value for token in figures(words)) or _singles_out(words, names_of(gambles)):
        return False
    near = words[max(0, nothing[0] - 2) : nothing[0] + 2]
    is_waived = any(t.word in ("pay", "cost", "costs", "fee", "charge", "lose", "owe") for t in near)
    has_gains = any(is_cost(entry.measure) is not True for gamble in gambles for entry in gamble.uncertain)
    if is_waived and has_gains and any(gamble.sure for gamble in gambles):
        return False
    stated = [case.event for case in gambles[0].cases if case.entries]
    meant = case_meant(words[: nothing[0]] + words[nothing[0] + 1 :], stated, in_part=True)
    return not (meant and meant[1]) or bool(having(words, "else"))


def says_gross(words: Tokens) -> bool:
    """Whether the payoffs are said to be before some cost."""
    is_denied = any(
        token.is_a("not")
        and any(t.word.startswith(("includ", "deduct", "subtract", "count")) for t in words[i + 1 : i + 4])
        for i, token in enumerate(words)
    )
    is_before = any(token.word == "before" for token in words) and is_caption(words) and having(words, "loss", "charge")
    return bool(having(words, "gross") or is_denied or is_before or any(t.word[:6] == "exclud" for t in words))


def check_note(words: Tokens, gambles: Sequence[Gamble], table: Tokens, setting: Setting) -> None:
    """Ask about a sentence that may change the problem, and place the warning words of one that cannot."""
    ledger = setting.ledger
    is_before = words[0].start < table[0].start
    cases = list({case.event: None for gamble in gambles for case in gamble.cases if case.event})
    is_used = any(ledger.is_placed(t) or is_in_use(gambles, t) for t in having(words, "number", "equal", "zero"))
    has_outlays = any(gamble.sure and gamble.cases for gamble in gambles)
    new = tuple(token for token in words if token.stem not in keys(table))
    is_framing = bool(having(words, "choose", "offer")) or any(
        t.word in _UNCERTAIN or t.word[:5] == "decid" for t in words
    )
    is_pointed = _singles_out(words, names_of(gambles)) or (not is_used and _singles_out(words, cases))
    is_scene = (
        is_before
        and (is_framing or is_caption(words) or words is setting.statements[0])
        and not _is_report(words, gambles)
    )
    is_gross = says_gross(words)
    is_danger = (
        any(token.word in _DANGERS and not is_used for token in new)
        or (is_pointed and (having(words, "share") or not (is_used or is_scene)))
        or (is_gross and not has_outlays and not any(token.word[:3] == "tax" for token in words))
        or (not is_before and not is_used and _is_afterthought(new))
        or (having(new, "rival") and (is_caption(words) or not is_before) and not is_used)
        or (not having(setting.asked, "mean") and any(token.word in _TASTES for token in new))
        or (has_outlays and not (is_used or is_gross or is_caption(words) or is_framing) and _shifts_cost(words))
        or _is_foreseen(words)
        or _is_answered(words)
    )
    if is_danger:
        raise Unclear(f"How does {ledger.quote(words)} bear on the figures in the table?")
    _place_harmless(words, gambles, table, setting)
    if not (is_used or is_pointed):
        _place_general(words, is_before, has_outlays, ledger)


def _place_harmless(words: Tokens, gambles: Sequence[Gamble], table: Tokens, setting: Setting) -> None:
    """Warning words that mean nothing in any sentence that has passed: the table's own words, "each", "only one"."""
    ledger, is_before, is_gross = setting.ledger, words[0].start < table[0].start, says_gross(words)
    new = tuple(token for token in words if token.stem not in keys(table))
    ledger.place(token for token in words if token not in new and not token.is_a("number", "not") and token.stem)
    ledger.place(words, "single")
    if having(setting.asked, "mean"):
        ledger.place(token for token in words if token.word in _MILD and (is_before or token.word in _EVERY))
    ledger.place(token for token in words if token.word in ("each", "every", "present value"))
    if is_gross or having(words, "always"):
        ledger.place(
            t
            for t in words
            if t.word.startswith(("paid", "includ", "exclud", "deduct")) or (is_gross and t.is_a("not"))
        )
    if is_before and not is_caption(words) and not _singles_out(words, names_of(gambles)):
        ledger.place(token for token in words if token.word in ("free", "remaining", "rest", "interest", "exchange"))


def _place_general(words: Tokens, is_before: bool, has_outlays: bool, ledger: Ledger) -> None:
    """Warning words in a sentence that holds no figure and speaks of all options and cases alike."""
    if having(words, "learn") or any(token.word in ("sure", "certain", "control") for token in words):
        ledger.place(words, "not")  # "We do not know which it will be."
    for token, after in pairwise(token for token in words if not token.is_a("be")):
        if token.is_a("not") and after.word in _DENIED:
            ledger.place([token, after, *(other for other in words if other.word == "later")])
    if having(words, "single") or any(token.word == "one" for token in words):
        ledger.place(token for token in words if token.word in ("budget", "afford", "allowed", "limited to"))
    if is_before or is_caption(words):
        ledger.place(token for token in words if token.word in ("paid", "spent", "interest") and not has_outlays)
        ledger.place(
            token for token in having(words, "adjust", "past") if not has_outlays and not having(words, "not", "helper")
        )
    if is_before:
        ledger.place(
            t for i, t in enumerate(words[:-2]) if t.word == "if" and words[i + 2].word in ("want", "wish", "like")
        )
        ledger.place(
            token
            for token in words
            if not is_caption(words) and token.word[:5] in ("reduc", "incre", "cut", "avoid", "preve", "boost")
        )
        ledger.place(words if is_caption(words) and is_cost(words) is not None else (), "if")
    ledger.place(token for token in words if token.word == "minus" and is_caption(words) and not has_outlays)


def _fixed_costs(words: Tokens, gambles: Sequence[Gamble], ledger: Ledger) -> dict[int, list[Entry]]:
    """Each sum with the options that pay it, or nothing unless every sum in the sentence has some."""
    cases = [case.event for case in gambles[0].cases]
    is_paid = is_cost(words) or (is_cost(words) is None and having(words, "loss", "charge"))
    if not is_paid or having(words, "if", "instead", "harm", "total", "else") or named_in(words, cases):
        return {}
    if not having(words, "always") and any(t.word in ("may", "might", "could", "sometimes") for t in words):
        return {}
    costs: dict[int, list[Entry]] = {}
    sums = [token for token in figures(words) if token.is_a("amount")]
    for piece in pieces_of(words) if len(sums) > 1 else [words]:
        own = [token for token in piece if token in sums]
        payers = named_in(tuple(t for t in piece if t not in own), names_of(gambles))
        is_common = not payers and (
            any(t.word in _EVERY or t.word in ("regardless", "whatever") for t in piece) or len(gambles) == 1
        )
        if (
            len(own) > 1
            or (own and len(payers) != 1 and not is_common)
            or (payers and not own and not having(piece, "zero"))
        ):
            return {}
        for index in (range(len(gambles)) if is_common else payers) if own else ():
            costs.setdefault(index, []).append(Entry(own[0], words, piece))
    return costs


def _sure_option(
    words: Tokens, sums: Sequence[Token], gambles: Sequence[Gamble], offered: Tokens, minimises: bool
) -> Gamble | None:
    """As in "Alternatively, she can sell the plot for a sure $90k"."""
    token = sums[0] if sums else next(iter(having(words, "zero")), None)
    is_other = having(words, "instead", "idle") or any(t.word in ("or", "option", "also") for t in words[:4])
    is_sure = having(words, "sure") and not having(words, "extra", "always") and not _EVERY & {t.word for t in words}
    is_offered = having(words, "offer", "instead", "idle") or words[0].word == "or"
    if token is None or not ((is_other and is_offered) or is_sure) or having(words, "if", "extra"):
        return None
    before = words[: words.index(token)]
    start = max(
        (i + 1 for i, t in enumerate(before) if t.is_a("offer", "instead") or t.word in ("or", "is")), default=0
    )
    phrase = trimmed(before[start:])
    end = next(
        (
            i
            for i, t in enumerate(phrase)
            if i and (t.is_a("gain", "loss", "pay", "helper", "mark", "sure") or t.word in ("for", "at", "and"))
        ),
        len(phrase),
    )
    name = trimmed(phrase[:end])
    paid = having(before[start:], "loss", "charge") or any(t.word in ("pay", "buy", "hire") for t in before[start:])
    is_clear = not token.value or (bool(paid) == minimises and (paid or having(words, "gain", "pay", "sure", "take")))
    if not keys(name) or len(name) > 7 or not is_clear or case_meant(name, names_of(gambles)):
        return None
    # A sure sum that is not called an alternative is one only if its name is offered elsewhere.
    is_listed = keys(name) & keys(offered) and is_cost(name) is None
    if not is_other and not is_listed and not (having(words, "offer") and any(t.word in ("for", "at") for t in before)):
        return None
    return Gamble(name, (Entry(token, (), words[words.index(token) :]),))


def names_of(gambles: Sequence[Gamble]) -> list[Tokens]:
    return [label(gamble.name) for gamble in gambles] if len(gambles) > 1 else []


def is_in_use(gambles: Sequence[Gamble], token: Token) -> bool:
    return any(
        token in (*(entry.token for entry in gamble.sure), *(case.chance for case in gamble.cases))
        for gamble in gambles
    )


def _singles_out(words: Tokens, names: Sequence[Tokens]) -> bool:
    """Whether the words name some and not all. A word for a measure, such as "cost", names none."""
    telling = tuple(t for t in words if is_cost((t,)) is None and not t.is_a("caption", "mean", "period", "number"))
    return 0 < len(named_in(telling, names)) < len(names)


def _is_report(words: Tokens, gambles: Sequence[Gamble]) -> bool:
    """Whether the sentence says something of one option itself: "The barn has been let", "figures for the barn"."""
    own = [i for i, token in enumerate(words) if _singles_out((token,), names_of(gambles))]
    if not own or len(named_in(words, names_of(gambles))) == len(gambles):
        return False
    after = words[own[0] + 1 : own[0] + 4]
    is_subject = words[0].word not in ("a", "an") and (own[0] < 2 or (own[0] < 4 and bool(having(after, "be", "have"))))
    is_excepted = any(token.word in ("but", "save", "bar") for token in words[max(0, own[0] - 3) : own[0]])
    is_object = (
        own[0] > 0
        and words[own[0] - 1].word == "the"
        and not having(words, "offer", "choose")
        and not is_caption(words)
    )
    return (
        is_subject
        or is_excepted
        or is_object
        or (is_caption(words) and not having(words, "offer", "choose") and words[own[0]].text.istitle())
    )


def _is_afterthought(words: Tokens) -> bool:
    """Whether words after the table point at a part of it, or add something to be paid or received."""
    is_added = any(token.is_a("extra") or token.word in ("also", "must", "still") for token in words)
    return any(t.word in _PARTS for t in words) or (is_added and bool(having(words, "loss", "charge", "pay", "gain")))


def _shifts_cost(words: Tokens) -> bool:
    """Whether the sentence speaks of a cost, and does not say that it is paid in every case."""
    return (
        words[-1].word != ":"
        and bool(having(words, "loss", "charge"))
        and not having(words, "always", "extra", "most", "least")
    )


def _is_answered(words: Tokens) -> bool:
    """Whether another party acts on what we choose."""
    is_theirs = any(token.word == "they" or token.is_a("rival") for token in words[:4])
    is_ours = any(token.word in ("we", "us", "our", "i", "me", "my") for token in words[2:])
    return is_theirs and is_ours and bool(having(words, "learn", "choose"))


def _is_foreseen(words: Tokens) -> bool:
    """Whether the case is known before the choice, or the choice can be changed once it is."""
    learns, first = first_index(words, "learn"), first_index(words, "first")
    is_after = any(token.word in ("after", "once") for token in words[:learns]) and learns < len(words)
    is_late = having(words, "not") or any(token.word == "only" for token in words)
    return bool((learns < first < len(words) or (is_after and having(words, "choose", "offer"))) and not is_late)

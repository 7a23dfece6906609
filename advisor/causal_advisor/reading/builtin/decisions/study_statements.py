"""Read each chance as a claim about a group: "6% of [healthy people] [test positive]"."""

from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.sentences import Clause, Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having

RATES = ("sensitivity", "specificity", "false_alarm", "miss_rate")
NAMED = (*RATES, "prior")
RESULT = ("positive", "negative")
SIGNAL = (*RESULT, "detect", "right", "wrong")
_LIGHT = ("a", "an", "the", "also", "still", "nonetheless", "nevertheless")
_GROUP_OPENERS = ("of", "for", "in", "on", "among", "with", "to")


@dataclass(frozen=True)
class Statement:
    chance: Token
    group: Tokens = ()
    claim: Tokens = ()
    name: Token | None = None  # Such as "sensitivity".
    subject: Tokens = ()  # The words that may name the test.
    is_continued: bool = False  # It has no claim of its own, and repeats that of the statement before.


def statements_in(sentence: Sentence, ledger: Ledger) -> tuple[list[Statement], list[Tokens]]:
    """The sentence's statements, and those of its clauses that are part of none."""
    statements: list[Statement] = []
    loose: list[Tokens] = []
    names: list[Token] = []
    lead: Tokens = ()
    subject: Tokens = ()
    clauses = [piece for clause in joined_clauses(sentence.tokens) for piece in _pieces(clause)]
    for index, clause in enumerate(clauses):
        tokens, chances = clause.tokens, having(clause.tokens, "share")
        if chances and tokens[0].word in ("if", "assuming") and not stems(tokens[: tokens.index(chances[0])]):
            ledger.place(tokens[:1])  # "If 2% of returns are fraudulent" supposes a figure, and singles out no group.
            tokens = tokens[1:]
        is_last = not any(having(later.tokens, "share") for later in clauses[index + 1 :])
        if statements and not chances and _is_gloss(clause, statements[-1]):
            ledger.place(tokens, "not", "if")
            continue
        names += [name for name in having(tokens, *NAMED) if all(name.classes != other.classes for other in names)]
        subject = _subject(tokens) or subject if clause.opener in ("", ";", "while", "whereas") or chances else subject
        if len(chances) > 1:
            raise Unclear(f"Which chance is which in {ledger.quote(tokens)}?")
        if chances:
            found = _statement(tokens, chances[0], lead, statements[-1] if statements else None)
            takes = len(names) if is_last and having(sentence.tokens, "both") else 1
            found = replace(found, subject=subject)
            statements += [replace(found, name=name) for name in names[:takes]] or [found]
            names, lead = names[takes:], lead if clause.closer in ("and", "or") else ()
        elif tokens[0].is_a("if") and is_last and statements and not statements[-1].group:
            statements[-1] = replace(statements[-1], group=tokens)
        elif not is_last and (tokens[0].is_a("if") or tokens[0].word in _GROUP_OPENERS):
            lead = tokens
        elif is_last or not having(tokens, *NAMED):
            loose.append(tokens)
    for index in reversed(range(len(statements) - 1)):  # "15% of men and 45% of women own a car".
        this, following = statements[index : index + 2]
        if this.group and not this.claim and not this.name and following.group and not following.is_continued:
            statements[index] = replace(this, claim=following.claim)
    return statements, loose


def joined_clauses(tokens: Tokens) -> list[Clause]:
    """Put "Sensitivity: 90%" and "P(a | b) = 0.3" back together."""
    joined: list[Clause] = []
    for clause in clauses_of(tokens):
        last = joined[-1].tokens if joined and not having(joined[-1].tokens, "share") else ()
        is_value = clause.opener in (":", "=", "(", "->", "-", "–", "—") and not stems(clause.tokens)
        is_argument = clause.opener == "(" and bool(last) and last[-1].word in ("p", "pr")
        if last and (is_argument or (is_value and having(clause.tokens, "share"))):
            joined[-1] = Clause(last + clause.tokens, joined[-1].opener, clause.closer)
        else:
            joined.append(clause)
    return joined


def _pieces(clause: Clause) -> list[Clause]:
    """Part "a test with specificity 90% | is positive" and "a test for a fault in 2% of parts | misses 5% of them"."""
    tokens = clause.tokens
    figures = [index for index, token in enumerate(tokens) if token.is_a("share")]
    if len(figures) == 2:
        cuts = [index for index in range(figures[0] + 2, figures[1]) if tokens[index].is_a(*SIGNAL, *NAMED)]
    else:
        is_result = bool(figures) and bool(having(tokens, *RATES)) and tokens[-1].word in RESULT
        cuts = [i for i, token in enumerate(tokens) if is_result and i > figures[0] and token.is_a("be", "hold")]
    if not cuts:
        return [clause]
    return [Clause(tokens[: cuts[0]], clause.opener), Clause(tokens[cuts[0] :], ",", clause.closer)]


def _is_gloss(clause: Clause, statement: Statement) -> bool:
    explains = clause.opener == "(" or clause.tokens[0].word == "meaning"
    is_definition = having(clause.tokens, *NAMED) or (statement.name and having(clause.tokens, "chance", "if"))
    return explains and bool(is_definition)


def _subject(tokens: Tokens) -> Tokens:
    if tokens[0].is_a("if"):
        return ()
    words = tokens[: first_index(tokens, *NAMED, *SIGNAL, "share", "have", "be", "hold", "chance", "if")]
    return words if any(token.stem and not token.is_a("estimate") for token in words) else ()


def _statement(tokens: Tokens, chance: Token, lead: Tokens, previous: Statement | None) -> Statement:
    at = tokens.index(chance)
    before, after = tokens[:at], tokens[at + 1 :]
    if after[:1] and after[0].word == "of" and [token.word for token in after[1:2]] in (["cases"], ["tests"]):
        after = after[2:] if lead or having(after, "if", "relative") or having(before, "if") else after
        after = (
            (replace(after[0], classes=frozenset({"if"})), *after[1:])
            if after[:1] and after[0].word == "where"
            else after
        )
    if (condition := first_index(tokens, "if")) < len(tokens):
        group, claim = _conditional(before, after, condition)
    elif lead and not _opens_group(after, chance):
        group, claim = lead, before + after
    else:
        group, claim = _unconditional(before, after, chance, bool(previous and previous.claim) and not before)
    if previous and group and not _says_something(claim) and not having(tokens, *NAMED):
        return Statement(chance, group, previous.claim + having(claim, "not"), is_continued=True)
    return Statement(chance, group, claim)


def _conditional(before: Tokens, after: Tokens, condition: int) -> tuple[Tokens, Tokens]:
    if condition > len(before):
        cut = condition - len(before) - 1
        return after[cut:], before + after[:cut]
    if _says_something(before[:condition]) or having(before[:condition], "chance"):
        return before[condition:], before[:condition] + after
    # With no comma to end it, the condition runs up to the next subject.
    turns = [i for i, token in enumerate(before) if i > condition + 2 and _is_subject(token, before[i - 1])]
    cut = turns[0] if turns else _claim_start(before)
    return before[condition:cut], before[cut:] + after


def _is_subject(token: Token, previous: Token) -> bool:
    is_pronoun = token.word in ("it", "he", "she", "they", "there", "we") and not previous.is_a("have")
    return is_pronoun or (token.is_a("article") and not previous.is_a("have", "be", "preposition", "hold", "not"))


def _opens_group(after: Tokens, chance: Token) -> bool:
    is_ratio = chance.quantity is not None and bool(chance.quantity.parts)
    return bool(after) and (after[0].word in _GROUP_OPENERS or (is_ratio and bool(after[0].stem)))


def _unconditional(before: Tokens, after: Tokens, chance: Token, goes_on: bool) -> tuple[Tokens, Tokens]:
    if after[:1] and after[0].word == "of the time" and _opens_group(after[1:], chance):
        after = after[1:]
    if having(before + after, *NAMED):
        cut = max((i for i, token in enumerate(after) if token.word in _GROUP_OPENERS), default=len(after))
        return after[cut:], before + after[:cut]
    if (
        len(chance.word.split()) == 4
        and chance.word.split()[2] == "in"
        and "time" not in chance.word
        and not stems(before)
    ):
        return (), after  # "One bag in 500 holds ...".
    if not _opens_group(after, chance):
        return _subject_as_group(before, after)
    is_framed = not before or before[-1].is_a("relative", "estimate") or not _says_something(before)
    is_framed |= len(before) > 1 and before[-1].is_a("filler") and before[-2].is_a("relative", "estimate")
    is_framed |= (
        bool(before)
        and before[0].word in ("in", "at")
        and not before[-1].is_a("preposition")
        and not having(before, *SIGNAL, "be", "have", "afflict")
    )
    cut = _claim_start(after)
    if cut == len(after) and is_framed and not having(before, *RESULT):
        cut = _verb_start(
            after, may_be_last=not goes_on and not having(before, "preposition") and after[0].word != "for"
        )
    if cut < len(after) and is_framed and not having(after[cut : cut + 1], "preposition"):
        return after[:cut], after[cut:]
    return after[:cut], before + after[cut:]


def _subject_as_group(before: Tokens, after: Tokens) -> tuple[Tokens, Tokens]:
    """The words "[a sick bird] tests positive 90% of the time" and "the chance of a positive [for a hen] is 4%"."""
    words = before + after
    signal = first_index(words, *SIGNAL)
    tails = [i for i, token in enumerate(words) if i > signal and token.word in ("for", "in", "on", "among")]
    if tails:
        return words[tails[0] :], words[: tails[0]]
    subjects = [i for i, token in enumerate(words) if i > 1 and token.word in ("it", "they", "he", "she")]
    if words and words[0].word in _GROUP_OPENERS and subjects:  # "With a real bug it goes red".
        return words[: subjects[0]], words[subjects[0] :]
    if len(words) > 3 and words[0].word == "such":  # "Such a driver claims with probability 0.3".
        cut = 3 if words[1].is_a("article") else 2
        return words[:cut], words[cut:]
    objects = [i for i, token in enumerate(words) if token.is_a("article") and having(words[i : i + 3], "ill", "well")]
    has_verb = having(words, "be", "have", "hold", "helper", "afflict")
    if objects and (objects[0] == signal + 1 or (objects[0] == 0 and signal == len(words) and not has_verb)):
        return words[objects[0] :], words[: objects[0]]  # "It flags [a faulty part] with probability 0.9".
    if signal < len(words):
        cut = _claim_start(words)
        return words[:cut], words[cut:]
    return (), words


def _claim_start(tokens: Tokens) -> int:
    """Where "will not be flagged" or "as spam" starts."""
    cut = next((i for i, token in enumerate(tokens) if i and (token.is_a(*SIGNAL) or token.word == "as")), None)
    if cut is None:
        return len(tokens)
    if tokens[cut - 1].is_a("not") and tokens[cut].word.endswith("s"):  # "Who does not | passes".
        return cut
    while cut > 1 and (tokens[cut - 1].is_a("hold", "test", "be", "have", "not") or tokens[cut - 1].word in _LIGHT):
        cut -= 1
        if tokens[cut].is_a("be", "have") and tokens[cut].word != "be":
            return cut
    return cut - 1 if cut > 1 and tokens[cut - 1].is_a("helper") else cut


def _verb_start(tokens: Tokens, may_be_last: bool) -> int:
    """Where the claim starts in "of the mail that we get is spam" and "of competitors dope"."""
    verbs = [
        index
        for index, token in enumerate(tokens)
        if index > 1
        and token.is_a("be", "have", "hold", "helper")
        and not having(tokens[max(0, index - 2) : index], "relative")
        and not tokens[index - 1].is_a("be", "have", "helper", "not")
    ]
    if tokens[1:2] and tokens[1].is_a("be", "have", "hold"):
        return 1
    if verbs:
        return verbs[0]
    words = [index for index, token in enumerate(tokens) if token.stem]
    has_verb = may_be_last and len(words) > 1 and not having(tokens, "relative", "ill", "well", "not", "else")
    return words[1] if has_verb and not any(token.is_negative for token in tokens) else len(tokens)


def _says_something(claim: Tokens) -> bool:
    return any(token.stem and not token.is_a("test") for token in claim) or bool(having(claim, "have"))

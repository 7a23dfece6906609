"""A test, survey or forecast that can be bought before deciding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causal_advisor.reading.builtin.decisions.facts import Amount
from causal_advisor.reading.builtin.decisions.model import Event
from causal_advisor.reading.builtin.decisions.study_rates import chances_of, tests_of
from causal_advisor.reading.builtin.decisions.study_statements import RATES, RESULT, SIGNAL, statements_in
from causal_advisor.reading.builtin.diagnosis.model import Sign
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Grid, figures
from causal_advisor.reading.builtin.grammar.phrases import mentioned, shared_by_all, sign, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, clauses_of
from causal_advisor.reading.builtin.grammar.tokens import Tokens, having
from causal_tools.spec.inputs import PROBABILITY


@dataclass(frozen=True)
class Study:
    name: str
    price: Amount | None
    sentences: tuple[Sentence, ...]
    grid: Grid | None


def study_in(
    sentences: Sequence[Sentence], grid: Grid | None, is_perfect: bool, ledger: Ledger
) -> tuple[Study | None, list[Sentence]]:
    """The study, if its accuracy is given or it is perfect, and the sentences that are not about it."""
    nouns = [token for sentence in sentences for token in having(sentence.tokens, "study")]
    if grid:  # What introduces a second table is about that table.
        start = max(
            (
                t.start
                for t in ledger.tokens
                if t.is_a("number") and t.start < grid.tokens[0].start and ledger.is_cell(t)
            ),
            default=0,
        )
        about = [s for s in sentences if start < s.start and not having(s.tokens, "share")]
        ledger.place(
            (token for sentence in about for token in sentence.tokens if sentence.start < grid.tokens[0].start), "if"
        )
        study = Study(nouns[-1].word if nouns else "test", _price(about, ledger), tuple(about), grid)
        return study, [sentence for sentence in sentences if sentence not in about]
    accurate = [sentence for sentence in sentences if _gives_accuracy(sentence) or (is_perfect and _is_sure(sentence))]
    named = [noun for noun in nouns if accurate and noun.start < accurate[0].tokens[-1].end]
    if not named:
        return None, list(sentences)
    noun = next(token for token in named if token.stem == (having(accurate[0].tokens, "study") or named)[-1].stem)
    about, others = [], []
    for sentence in sentences:
        is_later = sentence.start > accurate[0].start and not having(sentence.tokens, "amount")
        if sentence in accurate or (is_later and (not figures(sentence.tokens) or having(sentence.tokens, *SIGNAL))):
            about.append(sentence)
        elif noun.stem in stems(sentence.tokens):
            clause = next(c for c in clauses_of(sentence.tokens) if noun.stem in stems(c.tokens))
            cut = sentence.tokens.index(clause.tokens[0])
            cut = cut if figures(sentence.tokens[:cut]) or having(sentence.tokens[:cut], "offer") else 0
            about.append(replace(sentence, tokens=sentence.tokens[cut:]))
            others += [replace(sentence, tokens=_relisted(sentence.tokens[:cut]))] if cut else []
        else:
            others.append(sentence)
    return Study(noun.word, _price(about, ledger), tuple(about), None), others


def sign_of(study: Study, event: Event, ledger: Ledger) -> Sign:
    names = list(event.states.values())
    if study.grid:
        return Sign(f"the {study.name}", _table(study.grid, event, study.name, ledger))
    if len(names) != 2:
        raise Unclear(f"How does the {study.name} read in each case? A table with a row for each case would do.")
    words = stems(token for phrase in event.words for token in phrase)
    statements = []
    for sentence in study.sentences:
        # A word of the event, as in "catches on", is no word of detection here.
        tokens = tuple(
            replace(t, classes=t.classes - {*SIGNAL}) if t.stem in words and t.word not in RESULT else t
            for t in sentence.tokens
        )
        tokens = tuple(token for token in tokens if not token.is_a("amount"))
        statements += statements_in(replace(sentence, tokens=tokens), ledger)[0]
    is_named = any(statement.name for statement in statements)
    tests = tests_of(statements, lambda said: _side(said, event), frozenset(), ledger)
    if len(tests) != 1 or (is_named and sign(event.words[0]) < 0):
        raise Unclear(f"How often is the {study.name} positive if {names[0]}, and how often if not?")
    owner = f" of the {study.name}"
    return Sign(
        f"the {study.name}", {n: chances_of(tests[0], s, owner, ledger) for n, s in zip(names, (1, -1), strict=True)}
    )


def _gives_accuracy(sentence: Sentence) -> bool:
    chances = having(sentence.tokens, "share")
    has_signal = having(sentence.tokens, "positive", "negative", "right", "wrong", *RATES, "detect")
    is_pair = len(chances) > 1 and bool(having(sentence.tokens, "study"))
    is_single = (len(chances) == 1 and not having(sentence.tokens, "chance")) or any(
        t.word == "of the time" for t in sentence.tokens
    )
    has_payoffs = len(having(sentence.tokens, "amount")) > (1 if having(sentence.tokens, "study") else 0)
    return (
        bool(chances)
        and bool(has_signal)
        and (is_pair or is_single or bool(having(sentence.tokens, *RATES)))
        and not has_payoffs
    )


def _is_sure(sentence: Sentence) -> bool:
    return bool(having(sentence.tokens, "perfect") and having(sentence.tokens, "study")) and not having(
        sentence.tokens, "share"
    )


def _relisted(tokens: Tokens) -> Tokens:
    """With the last item of "launch, drop it, or test first" gone, the "or" moves up."""
    while tokens and tokens[-1].is_a("mark", "joiner"):
        tokens = tokens[:-1]
    commas = [index for index, token in enumerate(tokens) if token.word == ","]
    if not commas or figures(tokens):
        return tokens
    return (
        *tokens[: commas[-1]],
        replace(tokens[commas[-1]], word="or", classes=frozenset({"joiner"})),
        *tokens[commas[-1] + 1 :],
    )


def _price(sentences: Sequence[Sentence], ledger: Ledger) -> Amount | None:
    prices = [(token, s.tokens) for s in sentences for token in figures(s.tokens) if token.is_a("amount")]
    if len(prices) > 1 or any(token.value < 0 for token, _ in prices):
        raise Unclear(f"Which of these is the price of the information: {', '.join(t.text for t, _ in prices)}?")
    return next((Amount(t, "loss", words, t.quantity.unit if t.quantity else None) for t, words in prices), None)


def _side(words: Tokens, event: Event) -> int:
    common = shared_by_all(event.words)
    first, second = event.words
    for side, phrase, other in ((1, first, second), (-1, second, first)):
        own = stems(phrase) - common
        last = [token.stem for token in phrase if token.stem in own][-1:]
        if (
            last
            and last[0] in stems(words)
            and (own == stems(other) - common or not (stems(other) - stems(phrase)) & stems(words))
        ):
            said = tuple(token for token in words if token.is_a("not") or token.stem in own)
            return side * sign(said) * sign(phrase)
    if verdicts := [token for token in having(words, "verdict") if token.stem == "succeed"]:
        return sign(verdicts + list(having(words, "not"))) * event.better
    is_elliptical = not stems(words) and having(words, "helper", "be", "not")
    return sign(words) if is_elliptical and stems(event.words[0]) and sign(event.words[0]) > 0 else 0


def _table(grid: Grid, event: Event, name: str, ledger: Ledger) -> dict[str, dict[str, str]]:
    """One line for each true case, whose chances add up to 1."""
    states = list(event.states.values())
    fitting = []
    for table in (grid, grid.flipped):
        cases = [mentioned(row, event.words) for row in table.names]
        is_even = all(abs(sum(t.value for cell in row[1:] for t in cell) - 1) < 0.011 for row in table.cells[1:])
        is_plain = all(len(cell) == 1 and cell[0].quantity for row in table.cells[1:] for cell in row[1:])
        if sorted(cases) == [[index] for index in range(len(states))] and is_even and is_plain:
            fitting.append((table, cases))
    is_reversed = any(token.word == "posterior" for token in ledger.tokens)
    if len(fitting) != 1 or is_reversed:
        raise Unclear(
            f"For each true case, what is the chance of each result of the {name}? They should add up to 100%."
        )
    table, cases = fitting[0]
    ledger.place(token for token in grid.tokens if not token.quantity)
    readings = [ledger.words(heading) for heading in table.headings]
    if not all(readings):
        raise Unclear(f"What is each result of the {name} called?")
    return {
        states[case]: {
            reading: ledger.cite(cell[0], f"chance of “{reading}” if {states[case]}", PROBABILITY)
            for reading, cell in zip(readings, row[1:], strict=True)
        }
        for (case,), row in zip(cases, table.cells[1:], strict=True)
    }

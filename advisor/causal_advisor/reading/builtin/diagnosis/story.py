"""Sort the clauses of a message into statements, remarks with no figure, and questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.lists import Clause, clauses_of, one_by_one
from causal_advisor.reading.builtin.diagnosis.statements import Share, Statement, statement_of
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    RESULT,
    Word,
    Words,
    content,
    has,
    having,
    index_of,
    says,
)
from causal_advisor.reading.builtin.grammar.ledger import Unclear

_LABEL_ENDS = (":", "(", "—", "–", "->", "→")
_EVIDENCE = "sign signs result results symptom finding happens occurs"  # "This sign" is what was last remarked on.


@dataclass
class Story:
    statements: list[Statement] = field(default_factory=list)
    remarks: list[Words] = field(default_factory=list)
    questions: list[Words] = field(default_factory=list)

    @property
    def words(self) -> Words:
        return sum((*self.remarks, *self.questions, *(statement.words for statement in self.statements)), ())


def story_of(sentences: Sequence[Words], with_counts: bool) -> Story:
    story = Story()
    for number, sentence in enumerate(sentences):
        words = _with_figures(_without_notation(sentence), with_counts)
        first, end = question_in(words)
        if first < end:
            story.questions.append(words[first:end])
            words = words[:first] + words[end + 1 :]
        for version in one_by_one(words, sentences[:number]):
            _add(story, clauses_of(version), sentence[0].token.start, sentences[number - 1][0].token.start)
    story.remarks[:] = dict.fromkeys(story.remarks)
    story.statements[:0] = _groups_counted(story)
    return story


def _groups_counted(story: Story) -> list[Statement]:
    """The wholes of "of the 90 that are ill, 81 ..." as counts of their own, if they add up to a stated total."""
    wholes = [(word, s) for s in story.statements if s.is_count for word in having(s.given, "count")]
    numbers = [word.token.value for word in having(story.words, "count")]
    numbers += [statement.share.value for statement in story.statements if statement.is_count]
    if len(wholes) < 2 or sum(word.token.value for word, _ in wholes) not in numbers:
        return []
    if any(numbers.count(word.token.value) > 1 for word, _ in wholes):  # It is stated already.
        return []
    return [
        Statement(Share((word.token,)), claim=s.given[s.given.index(word) + 1 :], sentence=s.sentence, is_count=True)
        for word, s in wholes
    ]


def question_in(words: Words) -> tuple[int, int]:
    """Where the question starts and ends. In "what is the chance of rain, if 30% of ..." the figures are statements."""
    starts = [words.index(clause.words[0]) for clause in clauses_of(words) if _asks(clause.words, words)]
    first = min(starts, key=lambda start: words[start].text == "should", default=len(words))  # "Should it fail, ...".
    end = index_of(words, "share", start=first)
    if end < len(words):
        end = next((i for i in range(first, end) if words[i].is_a("if", "mark") and words[i].text != "("), end)
    return first, end


def _asks(clause: Words, sentence: Words) -> bool:
    first = next((word for word in clause if not word.is_a("filler", "preposition")), clause[0])
    if not has(sentence, "chance", "predictive", "most", "choice"):
        return False
    if clause[0] != sentence[0]:
        is_relative = says([first], "is should who") or (first.text == "which" and not has(clause, "most"))
        return first.is_a("ask") and not is_relative
    is_order = first.text == "use" or (bool(first.stem) and says(sentence[1:2], "the p"))  # "Evaluate the ...".
    is_order &= not first.text.endswith("ing")
    is_terse = first.is_a("chance") and not has(sentence, "count") and sentence[-1].text != ":"  # "Chance it is?"
    return first.is_a("ask") or ((is_order or is_terse) and not has(sentence, "share"))


def _without_notation(words: Words) -> Words:
    """Make "P(a | b, c) = 0.2" into "P of a | b and c 0.2", as one clause."""
    kept: list[Word] = []
    is_inside = False
    for word in words:
        if word.text == "(" and says(kept[-1:], "p pr prob"):
            is_inside = True
            kept.append(replace(word, text="of", kinds=frozenset({"preposition"})))
        elif is_inside and word.text == ")":
            is_inside = False
        elif is_inside and (word.text == "," or word.is_a("joiner")):
            kept.append(replace(word, text="and", kinds=frozenset({"conjunct"})))
        elif word.text != "=":
            kept.append(word)
    return tuple(kept)


def _with_figures(words: Words, with_counts: bool) -> Words:
    """Mark the figures. A count after "of (the)" is no figure, but the whole that another count is part of."""
    marked = []
    for index, word in enumerate(words):
        is_figure = word.is_a("share")
        if word.is_a("count"):
            earlier = [other for other in words[:index] if not other.is_a("article", "other") and other.text != "those"]
            is_whole = says(earlier[-1:], "of among in every over") and not says(words[index + 1 : index + 2], "of")
            is_counted = with_counts and not is_whole and (word.text[0].isdigit() or word.token.value > 9)
            is_figure = is_counted or has(earlier, "ratio")
        marked.append(replace(word, kinds=word.kinds | {"figure"}) if is_figure else word)
    return tuple(marked)


def _add(story: Story, clauses: list[Clause], sentence: int, previous: int) -> None:
    given: Words = ()
    label: Words = ()
    for index, clause in enumerate(clauses):
        words, later = clause.words, [other.words for other in clauses[index + 1 :]]
        following, leads = later[0] if later else (), any(has(other, "figure") for other in later)
        mine = [statement for statement in story.statements if statement.sentence == sentence]
        if has(words, "figure"):
            name = clauses[index - 1].words  # "The swab, which has a sensitivity of ...".
            is_named = story.remarks[-1:] == [name] and not has(name, *RESULT, *AUXILIARY, "verb", "not")
            if is_named and says(words[:1], "which") and has(words, *JARGON):
                words = story.remarks.pop() + words[1:]
            if has(following[:1], "if") and not leads and clause.closer == ",":
                words, clauses[index + 1] = words + following, Clause(())
            _add_statements(story, label + words, given, sentence)
            label = given = ()
        elif (
            story.statements
            and not leads
            and (rest := [word for word in words if says([word], "rest remainder otherwise")])
        ):
            story.statements.append(statement_of(words, rest[0], (), sentence))
        elif certain := _certainty(words):
            statement = statement_of((*(word for word in words if word != certain), certain), certain, given, sentence)
            story.statements.append(replace(statement, share=Share(fixed="1" if certain.text == "always" else "0")))
            given = ()
        elif leads and (has(words[:1], "if", "preposition", "without") or says(words[:1], "otherwise")):
            given += words
        elif leads and clause.closer in _LABEL_ENDS and has(words, *JARGON):
            label += words
        elif clause.closer in _LABEL_ENDS and has(following, "figure") and not has(following[:1], "pronoun"):
            is_bare = not content(following) and not has(following, *JARGON)
            label, given = (label + words, given) if is_bare else (label, given + words)
        elif words:
            if not index and says(words[:1], "it") and has(words, *RESULT) and len(content(words)) == 1:
                mine = [other for other in story.statements if other.sentence == previous]  # The test just described.
            is_bare = all(word.is_a(*RESULT) for word in content(words))
            is_bare |= has(words[:1], "be") and has(words, *RESULT)
            story.remarks.append(_test_named(mine) + words if is_bare else words)


def _add_statements(story: Story, words: Words, given: Words, sentence: int) -> None:
    if story.remarks and says(words[:1], "this such") and says(words[1:2], _EVIDENCE):
        words = story.remarks[-1] + words[2:]
    start = next((index for index, word in enumerate(words) if word.text == "whose"), 0)
    if has(words[:start], *RESULT) and has(words[start:], "prior") and not has(words[:start], "figure"):
        story.remarks.append(words[:start])  # "The test is negative for a man whose prior is ...".
        words = words[start:]
    for part in _one_figure_each(words):
        story.statements.append(statement := statement_of(part, having(part, "figure")[0], given, sentence))
        given = ()
        if statement.jargon not in ("", "prior", "ratio") and has(part, *RESULT):  # "A test with ... is positive".
            mine = [other for other in story.statements if other.sentence == sentence]
            story.remarks.append(_test_named(mine) + part[index_of(part, "figure") + 1 :])


def _certainty(words: Words) -> Word | None:
    """The word that stands for a chance in "it always squeaks" and "it never misses"."""
    found = [word for word in words if word.text in ("always", "never")]
    is_rate = len(found) == 1 and (found[0].text == "always" or has(words, *RESULT, *JARGON, "detect"))
    return found[0] if is_rate and len(having(words, "hedge", "not")) == 1 and not has(words, "relative") else None


def _test_named(statements: Sequence[Statement]) -> Words:
    """The test whose rates a sentence gives, as in "Swab (sensitivity 70%, specificity 95%): negative"."""
    return next((content(s.given + s.subject) for s in statements if s.jargon not in ("", "prior")), ())


def _one_figure_each(words: Words) -> Iterator[Words]:
    """Part "makes 50% of output with a 1% fault rate" at the small word that brings in the second figure."""
    first = index_of(words, "figure")
    second = index_of(words, "figure", start=first + 1)
    if second == len(words):
        yield words
        return
    cuts = [i for i in range(first + 1, second) if words[i].text == "with" or words[i].is_a("relative", *AUXILIARY)]
    cuts += [i for i in range(first + 1, second) if words[i].text == "for" or words[i].is_a(*RESULT, "detect")]
    if not cuts:
        raise Unclear(f"What is each of {words[first].token.text} and {words[second].token.text} the chance of?")
    yield words[: cuts[0]]
    yield from _one_figure_each(words[cuts[0] + (words[cuts[0]].text == "with") :])

"""Sort the clauses of a message into statements, remarks with no figure, and the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from causal_advisor.reading.builtin.diagnosis.classes import JARGON
from causal_advisor.reading.builtin.diagnosis.statements import Statement, statement_of
from causal_advisor.reading.builtin.diagnosis.words import AUXILIARY, Word, Words, content, having, index_of, stems
from causal_advisor.reading.builtin.grammar.ledger import Unclear

_BREAKS = (",", ";", ":", "(", ")", "—", "–", "->", "→")
_EVIDENCE = ("sign", "result", "symptom", "finding", "happen", "occur")  # "This sign" is what was last remarked on.
_LABEL_ENDS = (":", "(", "—", "–", "->", "→")


@dataclass(frozen=True)
class Clause:
    words: Words
    opener: str = ""
    closer: str = ""


@dataclass
class Story:
    statements: list[Statement] = field(default_factory=list)
    remarks: list[Words] = field(default_factory=list)
    questions: list[Words] = field(default_factory=list)


def story_of(sentences: Sequence[Words], with_counts: bool) -> Story:
    story = Story()
    for number, sentence in enumerate(sentences):
        words = _with_figures(_without_brackets(sentence), with_counts)
        first, end = question_in(words)
        if first < end:
            story.questions.append(words[first:end])
            words = words[:first] + words[end + 1 :]
        for version in _respectively(words, sentences[:number]):
            _add(story, clauses_of(version), sentence[0].token.start)
    story.remarks[:] = dict.fromkeys(story.remarks)
    return story


def question_in(words: Words) -> tuple[int, int]:
    """Where the question starts and ends. In "what is the chance of rain, if 30% of ..." the figures are statements."""
    starts = [words.index(clause.words[0]) for clause in clauses_of(words) if _asks(clause, words)]
    first = min(starts, key=lambda start: words[start].text == "should", default=len(words))  # "Should it fail, ...".
    end = index_of(words, "chance_figure", start=first)
    if end < len(words):
        end = next((i for i in range(first, end) if words[i].is_a("if", "mark") and words[i].text != "("), end)
    return first, end


def clauses_of(words: Words) -> list[Clause]:
    clauses, start, opener = [], 0, ""
    for index, word in enumerate((*words, None)):
        if word is None or word.text in _BREAKS or word.is_a("joiner"):
            if index > start:
                clauses.append(Clause(words[start:index], opener, word.text if word else ""))
            start, opener = index + 1, word.text if word else ""
    return clauses


def _asks(clause: Clause, sentence: Words) -> bool:
    first = next((word for word in clause.words if not word.is_a("filler", "preposition")), clause.words[0])
    is_relative = first.text in ("which", "is", "should") and clause.words[0] != sentence[0]
    is_relative &= not having(clause.words, "most") or first.text != "which"
    is_order = (
        clause.words[0] == sentence[0] and bool(first.stem) and any(w.text in ("the", "p") for w in sentence[1:2])
    )
    is_order |= (
        clause.words[0] == sentence[0]
        and first.is_a("chance")
        and not having(sentence, "count")
        and sentence[-1].text != ":"
    )
    return (
        (first.is_a("ask") or (is_order and not having(sentence, "chance_figure")))
        and not is_relative
        and bool(having(sentence, "chance", "ppv", "npv", "most", "choice"))
    )


def _without_brackets(words: Words) -> Words:
    """Make "P(a | b) = 0.2" into "P of a | b 0.2"."""
    kept: list[Word] = []
    is_inside = False
    for word in words:
        if word.text == "(" and kept and kept[-1].text in ("p", "pr", "prob"):
            is_inside = True
            kept.append(replace(word, text="of", kinds=frozenset({"preposition"})))
        elif is_inside and word.text in (")", ","):
            is_inside = word.text == ","
            kept += [replace(word, text="and", kinds=frozenset({"both"}))] if is_inside else []
        elif word.text != "=":
            kept.append(replace(word, kinds=frozenset({"both"})) if is_inside and word.is_a("joiner") else word)
    return tuple(kept)


def _with_figures(words: Words, with_counts: bool) -> Words:
    """Mark the figures. A count after "of (the)" is the whole that another count is part of."""
    marked = []
    for index, word in enumerate(words):
        earlier = [other for other in words[:index] if not other.is_a("article", "other") and other.text != "those"]
        is_ratio = bool(having(earlier, "ratio")) and not having(earlier[-1:], "count")
        is_whole = bool(earlier) and earlier[-1].text in ("of", "among", "in", "every", "over") and not is_ratio
        is_whole &= [other.text for other in words[index + 1 : index + 2]] != ["of"]
        is_count = (
            word.is_a("count")
            and not is_whole
            and (is_ratio or (with_counts and (word.text[0].isdigit() or word.token.value > 9)))
        )
        marked.append(replace(word, kinds=word.kinds | {"figure"}) if is_count or word.is_a("chance_figure") else word)
    return tuple(marked)


def _add(story: Story, clauses: list[Clause], sentence: int) -> None:
    given: Words = ()
    label: Words = ()
    has_figure = [bool(having(clause.words, "figure")) for clause in clauses]
    for index, clause in enumerate(clauses):
        words, leads = clause.words, any(has_figure[index + 1 :])
        rest = [word for word in words if word.text in ("rest", "remainder", "otherwise") and any(has_figure[:index])]
        if story.remarks and words[1:] and words[0].text in ("this", "such") and words[1].text.rstrip("s") in _EVIDENCE:
            words = story.remarks[-1] + words[2:] if has_figure[index] else words
        following = clauses[index + 1].words if index + 1 < len(clauses) else ()
        if has_figure[index]:
            cut = next((i for i, word in enumerate(words[: index_of(words, "figure")]) if word.text == "whose"), 0)
            if having(words[:cut], "positive", "negative") and having(words[cut:], "prior"):
                story.remarks.append(words[:cut])
                words = words[cut:]
            if following and following[0].is_a("if") and not any(has_figure[index + 1 :]) and clause.closer == ",":
                words, clauses[index + 1] = words + following, Clause(())
            for part in _one_figure_each(label + words):
                statement = statement_of(part, having(part, "figure")[0], given, sentence)
                story.statements.append(statement)
                given = ()
                if statement.jargon not in ("", "prior", "ratio") and having(part, "positive", "negative"):
                    owner = next(
                        s for s in story.statements if s.sentence == sentence
                    )  # "A test with ... is positive".
                    story.remarks.append(content(owner.subject) + part[index_of(part, "figure") + 1 :])
            label = ()
        elif rest and not leads:
            story.statements.append(statement_of(words, rest[0], (), sentence))
        elif words and leads and words[0].is_a("if", "preposition", "without"):
            given += words
        elif (
            leads
            and clause.closer in _LABEL_ENDS
            and not having(following[:1], "pronoun")
            and (has_figure[index + 1] or having(words, *JARGON))
        ):
            is_bare = not content(following) and not having(following, *JARGON)
            label, given = (label + words, given) if is_bare or having(words, *JARGON) else (label, given + words)
        elif words:  # In "Swab (sensitivity 70%, ...): negative", the result is the swab's.
            owners = [s for s in story.statements if s.sentence == sentence and s.jargon not in ("", "prior")]
            is_bare = owners and not content(words, stems(having(words, "positive", "negative")))
            story.remarks.append(content(owners[0].given + owners[0].subject) + words if is_bare else words)


def _one_figure_each(words: Words) -> Iterator[Words]:
    """Part "makes 50% of output with a 1% fault rate" at the small word that brings in the second figure."""
    figures = [index for index, word in enumerate(words) if word.is_a("figure")]
    if len(figures) == 1:
        yield words
        return
    between = range(figures[0] + 1, figures[1])
    cuts = [i for i in between if words[i].text == "with" or words[i].is_a("relative", *AUXILIARY)]
    cuts = cuts or [i for i in between if words[i].text == "for" or words[i].is_a("positive", "negative", "detect")]
    if not cuts:
        raise Unclear(
            f"What is each of {words[figures[0]].token.text} and {words[figures[1]].token.text} the chance of?"
        )
    yield words[: cuts[0]]
    yield from _one_figure_each(words[cuts[0] + (words[cuts[0]].text == "with") :])


def _respectively(words: Words, earlier: Sequence[Words]) -> list[Words]:
    """ "A and B make 60% and 40%" is said once for each. The names may be those of an earlier sentence."""
    runs = _runs(words)
    if not runs:
        return [words]
    size = len(runs[0])
    names = _list(words, size)
    lent = next(
        (found for sentence in reversed(earlier) if (found := _list(sentence, size) or _owners(sentence, size))), []
    )
    if any(len(run) != size for run in runs) or not (names or lent):
        raise Unclear(f"Which case does each of {', '.join(item[0].token.text for item in runs[0])} belong to?")
    versions = []
    for index in range(size):
        version = words
        for items in (*runs, *([names] if names else [])):
            version = (
                *version[: version.index(items[0][0])],
                *items[index],
                *version[version.index(items[-1][-1]) + 1 :],
            )
        if not names:
            mark = replace(words[0], kinds=frozenset({"if"}), stem="", text="if")
            version = (mark, *lent[index], replace(mark, text=",", kinds=frozenset({"mark"})), *version)
        versions.append(version)
    return versions


def _owners(words: Words, size: int) -> list[Words]:
    """What a sentence says beside each of its figures, if it has so many."""
    clauses = [
        content(clause.words)
        for clause in clauses_of(words)
        if having(clause.words, "chance_figure" if having(words, "chance_figure") else "count")
    ]
    return clauses if len(clauses) == size else []


def _runs(words: Words) -> list[list[Words]]:
    runs: list[list[Words]] = [[]]
    for index, word in enumerate(words):
        if word.is_a("figure"):
            runs[-1].append((word,))
        elif word.text not in (",", "and") or (
            word.text == "and" and words[index - 1].text == "," and len(runs[-1]) < 2
        ):
            runs.append([])
    is_ordered = any(word.text in ("respectively", "respective", "order") for word in words)
    return [
        run
        for run in runs
        if len(run) > 2
        or (
            len(run) == 2
            and (is_ordered or (len(having(words, "figure")) == 2 and _list(words[: words.index(run[0][0])], 2)))
        )
    ]


def _list(words: Words, size: int) -> list[Words]:
    """The items of "machines A, B and C". The first and last are taken to be as long as those between."""
    clauses = clauses_of(tuple(word for word in words if not word.is_a("article")))
    for start in range(len(clauses) - size + 1):
        first, *middle, last = clauses[start : start + size]
        is_numbered = len(last.words) > 1 and last.words[1].is_a("name")
        length = len(middle[0].words) if middle else 1 + is_numbered
        items = [first.words[-length:], *(clause.words for clause in middle), last.words[:length]]
        is_list = last.opener in ("and", "or") and all(clause.opener == "," for clause in middle) and length < 4
        if is_list and all(
            (content(item) or having(item, *JARGON)) and not having(item, "figure", "chance_figure") for item in items
        ):
            return items
    return []

"""What has been seen, and which chance is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_advisor.reading.builtin.diagnosis.causes import NAMED_RATES, Causes, health
from causal_advisor.reading.builtin.diagnosis.signs import Test, wording_of
from causal_advisor.reading.builtin.diagnosis.story import Story, clauses_of
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    Words,
    content,
    having,
    index_of,
    negated,
    noun_phrase_length,
    stems,
    tokens_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear

_WHAT = "Which chance do you want: that of which cause, after which result?"
_OTHER_QUESTIONS = ("least", "less", "many", "much", "before", "prior", "change", "rise", "increase", "difference")


@dataclass(frozen=True)
class Query:
    seen: tuple[tuple[int, int], ...]  # Each result, as the test's index and 1 or -1.
    cause: int | None = None  # None asks which is likeliest,
    result: int = 0  # unless it is the chance of this result that is wanted.
    is_denied: bool = False  # Any cause but this one.


@dataclass(frozen=True)
class Scene:
    story: Story
    causes: Causes
    tests: Sequence[Test]
    ledger: Ledger

    def quote(self, words: Words) -> str:
        return self.ledger.quote(tokens_of(words))

    def results_in(self, words: Words) -> list[tuple[int, int]]:
        """The results that a clause reports. Of several tests, it must name one or say "both"."""
        words = negated(words)
        said = wording_of(words, self.causes)
        if len(self.tests) == 1:
            return [(0, result)] if (result := self.tests[0].result_in(said)) else []
        found = []
        for index, test in enumerate(self.tests):
            others = stems(word for other in self.tests if other is not test for word in other.words)
            own = stems(test.words) - others - stems(having(test.words, "positive", "negative", "detect"))
            named = [word for word in said.words if word.stem in own]
            if named or having(words, "every") or any(word.text == "neither" for word in words):
                rivals = content(said.words, stems(test.words))
                alone = type(said)(tuple(w for w in said.words if w not in rivals or w.stem not in others), said.result)
                found += [(index, result)] if (result := test.result_in(alone)) else []
        return found


def query_of(scene: Scene) -> Query:
    asked = [words[words[0].is_a("ask") :] for words in scene.story.questions if having(words, "chance", "ppv", "npv")]
    asked = [words for words in asked if content(words) or having(words, "most", "ppv", "npv", *NAMED_RATES)] or asked[
        :1
    ]
    if len(asked) != 1 or any(word.text in _OTHER_QUESTIONS for word in asked[0]):
        raise Unclear(_WHAT)
    target, given = _parted(asked[0], scene)
    if predictive := having(target, "ppv", "npv"):
        result = 1 if predictive[0].is_a("ppv") else -1
        if len(scene.tests) > 1 or len(predictive) > 1:
            raise Unclear(_WHAT)
        return Query(((0, result),), scene.causes.side(result))
    seen = _seen([*scene.story.remarks, *given], given, scene)
    if (
        not seen
        and not given
        and len(results := scene.results_in(target[index_of(target, "chance") :])) == len(scene.tests) == 1
    ):
        is_known = any(
            scene.causes.meant(words) is not None and having(words, *AUXILIARY, "verb") for words in scene.story.remarks
        )
        is_plain = not having(
            target[index_of(target, "chance") + 2 :],
            "relative",
            "joiner",
            "again",
            "count",
            "every",
            "ill",
            "well",
            *NAMED_RATES,
        )
        if is_plain and not is_known and not stems(target) & stems(sum(scene.causes.names, ())):
            return Query((), result=results[0][1])
    ratios = [
        (index, test.wordings[0][1])
        for index, test in enumerate(scene.tests)
        if (None, test.wordings[0][1]) in test.rates
    ]
    are_findings = len({stems(test.words) for test in scene.tests}) == len(ratios) and (
        len(ratios) == 1 or not having((w for s in scene.story.statements for w in s.words), "positive", "negative")
    )
    if not seen and are_findings and not having(sum(scene.story.remarks, ()), "positive", "negative", "not"):
        seen = _repeated([((), ratios)], scene)
    _check_all_seen(seen, scene)
    if having(target, "most") and scene.causes.named(target) is None and len(scene.causes.priors) > 1:
        if having(target, "not", "again", "count"):
            raise Unclear(_WHAT)
        return Query(tuple(seen))
    if len(scene.causes.priors) > 2 and len(having(target, "not")) == 1:
        plain = tuple(word for word in target if not word.is_a("not"))
        return Query(tuple(seen), _cause_in(plain, seen, scene), is_denied=True)
    return Query(tuple(seen), _cause_in(target, seen, scene))


def _parted(question: Words, scene: Scene) -> tuple[Words, list[Words]]:
    """The words for what is asked about, and the clauses on what is given."""
    cut = index_of(question, "if")
    topic = index_of(question, "chance")
    if (topic + 1 < len(question) and question[topic + 1].text in ("of", "for")) or having(question, "most"):
        starts = [i for i in range(topic + 2, cut) if question[i].text in ("for", "in", "among", "with")]
        cut = next((i for i in starts if scene.results_in(question[i:cut])), cut)
    target, given = question[:cut], [clause.words for clause in clauses_of(question[cut + 1 :])]
    if (content(question[cut:]) or having(question[cut:], "not", *AUXILIARY, "verb")) and not any(
        having(words, "independent") or scene.results_in(words) for words in given
    ):
        raise Unclear(f"What result does {scene.quote(question[cut:])} report?")
    # In "a flagged part is faulty" the subject holds the evidence.
    start = next(
        (
            i
            for i in range(topic + 1, len(target))
            if not target[i].is_a("chance", "be") and target[i].text not in ("that", "it", "of")
        ),
        len(target),
    )
    verbs = [
        i
        for i in range(start + 1, len(target))
        if target[i].is_a(*AUXILIARY)
        and not target[i].text.endswith("ing")
        and not target[i - 1].is_a("relative", "not", *AUXILIARY)
    ]
    ends = [*reversed(verbs), start + noun_phrase_length(target[start:]), *range(start + 1, len(target))]
    for end in ends:
        subject, rest = target[start:end], target[end:]
        is_sound = (
            bool(rest)
            and not rest[0].is_a("joiner", "mark")
            and not having(subject[-1:], "joiner", "preposition")
            and index_of(subject, "relative") <= index_of(subject, "be", "helper")
            and (
                not having(subject, "joiner")
                or (all(scene.results_in(c.words) for c in clauses_of(subject))
                and rest[0].is_a(*AUXILIARY))
            )
            and (not rest[0].is_a("preposition") or having(rest[1:2], *AUXILIARY))
        )
        is_described = bool(
            having(subject, "relative", "preposition")
            or scene.results_in(subject[:-1])
            or any(w.text.endswith("ing") for w in subject)
        )
        has_verb = (
            is_described
            and not having(subject[-1:], "article")
            and scene.causes.meant(subject) is None
            and scene.causes.meant(rest) is not None
        )
        if (
            is_sound
            and scene.results_in(subject)
            and (end in verbs or has_verb)
            and not having(content(rest), "positive", "negative")
        ):
            if len(subject) > 1 or not subject[0].is_a("name"):
                return target[:start] + rest, [*(clause.words for clause in clauses_of(subject)), *given]
    return target, given


def _seen(remarks: Sequence[Words], given: Sequence[Words], scene: Scene) -> list[tuple[int, int]]:
    """Remarks before the figures may only set the scene, so they count when no later one reports that test."""
    figures = [token.start for statement in scene.story.statements for token in statement.share.top]
    reports: list[tuple[Words, list[tuple[int, int]]]] = []
    idle = []
    for words in remarks:
        if any(word.text in ("event", "denote", "denotes", "let") for word in words) and words not in given:
            continue  # A definition.
        results = (
            []
            if having(words, "independent") and not having(words, "positive", "negative")
            else scene.results_in(words)
        )
        is_late = words[-1].token.start > min(figures) or words in given
        if (
            not results and reports and words[-1].is_a("not", *AUXILIARY) and len(scene.tests) > 1
        ):  # "... but B does not".
            verb = tuple(word for word in reports[-1][0] if word.is_a("positive", "negative"))
            results = scene.results_in(words + verb)
        if results:
            reports.append((words, results))
        elif not having(words, "independent") and not words[0].text.startswith("whether"):
            idle.append((words, is_late))
    last = max((len(scene.ledger.text) if words in given else words[-1].token.start for words, _ in reports), default=0)
    for words, is_late in idle:
        _check_harmless(words, is_late, words[-1].token.start > max(last, *figures) or words in given, scene)
    late = {
        test
        for words, results in reports
        if words[-1].token.start > min(figures) or words in given
        for test, _ in results
    }
    early = [
        (words, results) for words, results in reports if words[-1].token.start < min(figures) and words not in given
    ]
    reports = [
        r
        for r in reports
        if r not in early
        or not {test for test, _ in r[1]} <= late
        or having(r[0], "again", "count", "every")
        or having(sum((w for w, _ in reports), ()), "again")
    ]
    for words, _ in reports:
        opening = [word for word in words if not word.is_a("if")][:2]
        is_action = (
            (words[0].is_a("if") or words in given)
            and opening[0].text in ("we", "i", "you")
            and any(
                word.text in ("give", "make") or (word.stem and not word.is_a("positive", "negative", "detect"))
                for word in opening[1:]
            )
        )
        is_breakdown = words[-1].text.startswith("fail") and not any(
            having(test.words, "verdict") for test in scene.tests
        )
        if having(words, "hedge") or is_action or is_breakdown or len(having(words, "not", "without")) > 1:
            raise Unclear(f"What result does {scene.quote(words)} report?")
    return _repeated(reports, scene)


def _check_harmless(words: Words, is_late: bool, follows_report: bool, scene: Scene) -> None:
    """A remark that reports no result may yet rule out a cause, or report something with no figures to it."""
    causes = scene.causes
    if content(words) and stems(words) <= stems(word for prior in causes.priors for word in prior.given) - stems(
        sum(causes.names, ())
    ):
        return  # It only says that this case is one of the population.
    names_cause = causes.named(negated(words)) is not None
    is_about_cause = causes.meant(negated(words)) is not None or any(word.text == "risk" for word in words)
    is_denial = bool(having(words, "not", "without"))
    is_result = bool(having(words, "positive", "negative")) and not having(words, "device")
    is_sentence = bool(having(words, *AUXILIARY, "verb")) or noun_phrase_length(words) < len(words)
    is_sentence &= not words[0].is_a("preposition") and not words[0].text.endswith("ing")
    is_news = follows_report and (is_denial or (is_sentence and bool(content(words, _known(scene, words)))))
    is_relevant = not content(words) or bool(stems(words) & stems(word for test in scene.tests for word in test.words))
    is_stray = is_late and (is_result or is_news or (is_denial and is_relevant) or (is_sentence and is_about_cause))
    is_stray |= len(causes.priors) > 1 and names_cause and bool(having(words, "be"))
    if is_stray or (is_denial and (names_cause or is_result or not content(words))):
        raise Unclear(f"How does {scene.quote(words)} bear on the answer?")


def _known(scene: Scene, but: Words) -> frozenset[str]:
    phrases = [*scene.story.remarks, *(statement.words for statement in scene.story.statements)]
    return stems(word for words in phrases for word in words if word not in but)


def _repeated(reports: Sequence[tuple[Words, list[tuple[int, int]]]], scene: Scene) -> list[tuple[int, int]]:
    """Each result as often as it was seen. Several results must be said to be independent."""
    story = scene.story
    everything = [
        word for words in (*story.remarks, *story.questions, *(s.words for s in story.statements)) for word in words
    ]
    seen = [result for _, results in reports for result in results]
    said = [word for words, _ in reports for word in words]
    times = {round(word.token.value) for word in having(said, "count")} | {
        2 for word in said if word.text in ("twice", "both")
    }
    if len(scene.tests) > 1:
        seen = list(dict.fromkeys(seen))
        is_clear = (
            len(seen) == len(dict(seen))
            and times <= {len(scene.tests)}
            and not any(w.text in ("twice", "again") for w in said)
        )
    elif times:
        counts = {round(word.token.value) for word in having(everything, "count") if word.token.value < 10}
        is_clear = (
            len(times) == len(set(seen)) == 1
            and counts <= times
            and max(times) < 10
            and not any(word.text in ("one", "once", "of") for word in said)
            and not having(said, "not")
        )
        seen = seen[:1] * min(max(times), 10)
    elif len(seen) > 1 and all(having(words, "again") for words, _ in reports[1:]):
        is_clear = True
    elif (
        len(seen) == 2
        and "." not in scene.ledger.text[said[0].token.start : said[-1].token.end]
        and having(everything, "again")
    ):
        is_clear = all(word.text in ("twice", "second") for word in having(everything, "again"))
    else:
        is_twice = len(seen) > 1 and any(
            0 < b[0].token.start - a[-1].token.end < 7
            and having(b, "positive", "negative")
            and scene.ledger.text[a[-1].token.end] == " "
            for (a, _), (b, _) in zip(reports, reports[1:], strict=False)
        )
        seen = list(dict.fromkeys(seen))
        loose = [
            word
            for words in (*story.remarks, *story.questions)
            for word in words
            if word not in sum(scene.causes.names, ())
        ]
        is_clear = (
            len(seen) < 2
            and not is_twice
            and not having(loose, "again", "independent")
            and not any(word.text in ("each", "every", "all") for word in said)
        )
    if not is_clear:
        raise Unclear("How many results are there, and what was each one?")
    if len(seen) > 1 and not having(everything, "independent"):
        raise Unclear("Are the results independent of each other, once the true cause is known?")
    return seen


def _check_all_seen(seen: Sequence[tuple[int, int]], scene: Scene) -> None:
    """Tests may go unreported only if they are really the readings of one test, which add up to 1."""
    totals: dict[int | None, float] = {}
    for test in scene.tests:
        for (cause, _), rate in test.rates.items():
            totals[cause] = totals.get(cause, 0) + rate.statement.share.value
    are_readings = all(len(test.rates) == len(totals) for test in scene.tests) and all(
        abs(total - 1) < 0.011 for total in totals.values()
    )
    if not seen or (len(dict(seen)) < len(scene.tests) and not (are_readings and len(seen) == 1)):
        raise Unclear("What was the result?" if len(scene.tests) == 1 else "What was the result of each test?")


def _cause_in(target: Words, seen: Sequence[tuple[int, int]], scene: Scene) -> int:
    causes = scene.causes
    target = negated(tuple(word for word in target[index_of(target, "chance") :] if not word.is_a("mark")))
    while target and target[-1].is_a("joiner"):
        target = target[:-1]
    if having(target, "joiner", "both", "most", "again", "count") or (
        having(target, "positive", "negative") and causes.named(target) is None
    ):
        raise Unclear(_WHAT)
    if scene.results_in(content(target, stems(having(target, "detect", "right", "wrong")))):
        raise Unclear(_WHAT)
    named, judged = having(target, *NAMED_RATES), having(target, "right", "wrong")
    cause = causes.meant(target)
    if len(seen) == 1 and named and NAMED_RATES[kind := min(named[0].kinds & NAMED_RATES.keys())][1] == seen[0][1]:
        cause = causes.side(NAMED_RATES[kind][0] * named[0].sign)
    elif len(seen) == 1 and judged and cause is None and scene.tests[0].wordings[0][0].result:
        cause = causes.side(judged[0].sign * seen[0][1])
    elif named:
        cause = None
    elif len(causes.priors) < 2:
        cause = _condition_in(target, cause, scene)
    if cause is None:
        raise Unclear(_WHAT)
    return cause


def _condition_in(target: Words, cause: int | None, scene: Scene) -> int | None:
    """One condition, present or absent. A word that the story has not used may ask about something else."""
    causes = scene.causes
    verb = index_of(target, *AUXILIARY, "verb", start=index_of(target, "article", "pronoun", "name"))
    has_subject = verb < len(target) and bool(content(target[verb:]) or having(target[verb:], "pronoun"))
    claim = target[verb:] if has_subject and causes.meant(target[verb:]) == cause else target
    new = [
        word
        for word in content(claim, _known(scene, target))
        if not word.is_a("ill", "well", "period") and word.text not in ("real", "true")
    ]
    if (
        cause is not None
        and new
        and [word.text for word in claim[-2:]] == ["the", new[0].text]
        and causes.named(claim[-3:-2]) is not None
    ):
        new = []  # "Used the drug" says no more than "user".
    if (
        has_subject
        and cause is not None
        and causes.meant(target[verb:]) is None
        and content(target[verb:], causes.population | stems(w for p in causes.priors for w in p.given))
    ):
        return None
    prior = causes.priors[0] if causes.priors else None
    is_unnamed = not causes.names[causes.present or 0] and not (causes.present and causes.names[0])
    if cause is None and (
        not content(claim)
        or (is_unnamed and (not new or bool(having(claim, "have")) or any(w.text in ("real", "true") for w in claim)))
    ):
        return causes.side(-1 if having(target, "not", "without") or any(w.is_opposite for w in claim) else 1)
    if (
        prior
        and not prior.jargon
        and all(rate.statement.jargon for test in scene.tests for rate in test.rates.values())
    ):
        # Only the question shows that this share is the base rate of what the test looks for.
        own = content(causes.names[0], stems(target))
        is_condition = bool(having(prior.claim, "have")) or (bool(health(causes.names[0])) and not own)
        is_general = not stems(causes.names[0]) & stems(target) - stems(having(target, "ill"))
        if (is_general and not is_condition) or (prior.share.value > 0.5 and not causes.present and not is_condition):
            raise Unclear("How common is the condition that the test looks for, before any test?")
    if new and cause is not None:
        raise Unclear(f"How does {scene.quote(tuple(new[:1]))} in the question bear on the answer?")
    return cause

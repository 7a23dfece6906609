"""What has been seen. Every remark either reports a result or must be unable to matter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_advisor.reading.builtin.diagnosis.causes import ROUNDING, Causes
from causal_advisor.reading.builtin.diagnosis.phrases import at_verb, negated
from causal_advisor.reading.builtin.diagnosis.signs import Test, wording_of
from causal_advisor.reading.builtin.diagnosis.story import Story
from causal_advisor.reading.builtin.diagnosis.words import (
    AUXILIARY,
    DENIAL,
    RESULT,
    Words,
    content,
    has,
    having,
    says,
    stems,
    tokens_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear

Seen = list[tuple[int, int]]  # Each result, as the test's index and 1 or -1.
FEW = 10  # A count below this may be one of results or trials.


@dataclass(frozen=True)
class Scene:
    story: Story
    causes: Causes
    tests: Sequence[Test]
    ledger: Ledger

    def quote(self, words: Words) -> str:
        return self.ledger.quote(tokens_of(words))

    def new_in(self, words: Words) -> Words:
        """The words that occur nowhere else in the statements and remarks."""
        known = (*self.story.remarks, *(statement.words for statement in self.story.statements))
        mine = tokens_of(words)
        return content(words, stems(word for phrase in known for word in phrase if word.token not in mine))

    def results_in(self, words: Words) -> Seen:
        """The results that a clause reports. Of several tests, it must name one or say "both"."""
        said, found = wording_of(negated(words), self.causes), []
        for index, test in enumerate(self.tests):
            if (
                len(self.tests) == 1
                or stems(said.words) & test.own(self.tests)
                or has(words, "every")
                or says(words, "neither")
            ):
                rivals = stems(*(other.words for other in self.tests)) - stems(test.words)
                found.append((index, test.result_in(replace(said, words=content(said.words, rivals)))))
        return [(index, result) for index, result in found if result]


def seen_in(scene: Scene, target: Words, given: Sequence[Words]) -> Seen:
    """`target` is what the question asks about, and `given` holds its own conditions."""
    figures = [token.start for statement in scene.story.statements for token in statement.share.top]
    place = {words: words[-1].token.start for words in scene.story.remarks} | dict.fromkeys(
        given, len(scene.ledger.text)
    )
    reports: dict[Words, Seen] = {}
    for words in place:
        is_definition = says(words, "event denote denotes let") and words not in given
        if (
            is_definition
            or (has(words, "independent") and not has(words, *RESULT))
            or words[0].text.startswith("whether")
        ):
            continue
        is_elliptical = words[-1].is_a("not", *AUXILIARY) and len(scene.tests) > 1  # "A signals but B does not".
        verb = having(sum(reports, ()), *RESULT)[-1:] if is_elliptical else ()
        reports[words] = scene.results_in(words) or scene.results_in(words + verb)
    last = max(*figures, *(place[words] for words, seen in reports.items() if seen), 0)
    for words in [words for words, seen in reports.items() if not seen]:
        _check_harmless(words, place[words] > min(figures), place[words] > last or words in given, scene)
        del reports[words]
    # A remark before the figures may only set the scene, so it yields to a later one on the same test.
    late = {test for words, seen in reports.items() if place[words] > min(figures) for test, _ in seen}
    for words in [words for words in reports if place[words] < min(figures) and not has(sum(reports, ()), "again")]:
        if (
            dict(reports[words]).keys() <= late
            and not has(words, "every")
            and all(word.token.value >= FEW for word in having(words, "count"))
            and not says(words, "positive negative")
        ):
            del reports[words]
    for words in reports:
        _check_plain(words, words in given or words[0].is_a("if"), scene)
        _check_same_case(words, target, scene)
    return _repeated(reports or _findings(scene), scene)


def check_all_seen(seen: Seen, scene: Scene) -> None:
    """Tests may go unreported only if they are really the readings of one test, which add up to 1."""
    totals = [sum(test.chance(cause, 1) or 0 for test in scene.tests) for cause in range(len(scene.causes.names))]
    is_one_reading = [result for _, result in seen] == [1] and all(abs(total - 1) < 2 * ROUNDING for total in totals)
    if len(dict(seen)) < len(scene.tests) and not is_one_reading:
        raise Unclear("What was the result?" if len(scene.tests) == 1 else "What was the result of each test?")


def _findings(scene: Scene) -> dict[Words, Seen]:
    """A likelihood ratio with no result beside it is that of a finding already made."""
    seen = [(index, result) for index, test in enumerate(scene.tests) for cause, result in test.rates if cause is None]
    are_distinct = len({stems(test.words) for test in scene.tests}) == len(seen)
    is_open = has(sum(scene.story.remarks, ()), *RESULT, "not") or (len(seen) > 1 and has(scene.story.words, *RESULT))
    return {(): seen} if are_distinct and not is_open else {}


def _check_plain(words: Words, is_supposed: bool, scene: Scene) -> None:
    """A result that is hoped for, or brought about ("if we stain it"), is no evidence. "The kit failed" is none."""
    opening = [word for word in words if not word.is_a("if")][:2]
    acts = says(opening[1:], "give make") or (bool(content(opening[1:])) and not has(opening, *RESULT, "detect"))
    is_action = is_supposed and says(opening[:1], "we i you") and acts
    is_breakdown = words[-1].text.startswith("fail") and not any(has(test.words, "verdict") for test in scene.tests)
    # To pass is negative only if the test looks for something wrong.
    is_bridged = has(words, *RESULT) and not any(
        has(rate.event, *RESULT) for test in scene.tests for rate in test.rates.values()
    )
    is_open = is_bridged and (scene.causes.present is None or (has(words, "verdict") and not scene.causes.is_condition))
    if has(words, "hedge") or is_action or is_breakdown or is_open or len(having(words, *DENIAL)) > 1:
        raise Unclear(f"What result does {scene.quote(words)} report?")


def _check_same_case(words: Words, target: Words, scene: Scene) -> None:
    """Daisy's result says nothing of Bess, and the base rate of "young cows" is not that of "an old cow"."""
    subject = at_verb(words)[0]
    asked = [word for word in scene.new_in(target) if word.token.text.istitle()]
    is_another = len(subject) == 1 and bool(content(subject)) and subject[0].token.text.istitle() and bool(asked)
    is_another = is_another and not subject[0].is_a("name", *RESULT)
    groups = [content(prior.given)[-2:] for prior in scene.causes.priors]
    kinds = [group for group in groups if len(group) == 2 and group[0].token.end + 1 == group[1].token.start]
    is_of_a_kind = len(subject) == 3 and subject[1] in scene.new_in(subject) and not has(subject, *RESULT)
    if is_another or (is_of_a_kind and any(kind[1].stem == subject[2].stem for kind in kinds)):
        raise Unclear(f"Is {scene.quote(subject)} the case that you ask about, and do the figures hold for it?")


def _check_harmless(words: Words, is_late: bool, is_last: bool, scene: Scene) -> None:
    """A remark that reports no result may yet rule out a cause, or report something with no figures to it."""
    causes = scene.causes
    if content(words) and stems(words) <= stems(*(prior.given for prior in causes.priors)) - causes.own:
        return  # It only says that this case is one of the population.
    is_denial, is_result = has(words, *DENIAL), has(words, *RESULT) and not has(words, "device")
    is_sentence = has(words, *AUXILIARY, "verb") or bool(at_verb(words)[1])
    is_sentence &= not words[0].is_a("preposition") and not words[0].text.endswith("ing")
    is_relevant = not content(words) or bool(stems(words) & stems(*(test.words for test in scene.tests)))
    names_cause = causes.named(negated(words)) is not None
    is_about_cause = causes.meant(negated(words)) is not None or says(words, "risk")
    faults = (
        says(words, "always"),
        is_denial and (names_cause or is_result or is_last or not content(words) or (is_late and is_relevant)),
        is_late and (is_result or (is_sentence and is_about_cause)),
        is_last and is_sentence and scene.new_in(words),
        len(causes.priors) > 1 and names_cause and has(words, "be"),
    )
    if any(faults):
        raise Unclear(f"How does {scene.quote(words)} bear on the answer?")


def _repeated(reports: dict[Words, Seen], scene: Scene) -> Seen:
    """Each result as often as it was seen. Several results must be said to be independent."""
    everything, said, seen = scene.story.words, sum(reports, ()), [one for some in reports.values() for one in some]
    times = {round(word.token.value) for word in having(said, "count")} | ({2} if says(said, "twice both") else set())
    gaps = [scene.ledger.text[one[-1].token.end : other[0].token.start] for one, other in pairwise(reports)]
    if len(scene.tests) > 1:
        seen = list(dict.fromkeys(seen))
        is_clear = len(seen) == len(dict(seen)) and times <= {len(scene.tests)} and not says(said, "twice again")
    elif times:  # "Positive twice", "both are positive".
        counts = {word.token.value for word in having(everything, "count") if word.token.value < FEW}
        is_clear = len(times | counts) == len(set(seen)) == 1 and max(times) < FEW
        is_clear &= (
            not says(said, "one once")
            and not any(has(pair, "count") and says(pair, "of") for pair in pairwise(said))
            and not has(said, "not")
        )
        seen = seen[:1] * min(*times, FEW)
    elif len(seen) > 1 and all(has(words, "again") for words in list(reports)[1:]):
        is_clear = True
    elif len(seen) == 2 and "." not in gaps[0] and has(everything, "again"):  # "Twice: positive and then negative".
        is_clear = all(says([word], "twice second") for word in having(everything, "again"))
    else:  # One result, which the question may restate.
        loose = [
            word
            for word in sum((*scene.story.remarks, *scene.story.questions), ())
            if word.stem not in scene.causes.own
        ]
        seen = list(dict.fromkeys(seen))
        is_listed = any(gap.strip() in ("and", "but") for gap in gaps) or says(said, "each every all")
        is_clear = len(seen) < 2 and not is_listed and not has(loose, "again", "independent")
    if not is_clear:
        raise Unclear("How many results are there, and what was each one?")
    if len(seen) > 1 and not has(everything, "independent"):
        raise Unclear("Are the results independent of each other, once the true cause is known?")
    return seen

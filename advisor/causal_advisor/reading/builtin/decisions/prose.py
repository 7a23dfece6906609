"""Read options, chances and payoffs from sentences and lists. Chances that add up to one close a lottery."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from causal_advisor.reading.builtin.decisions.actors import name_by_setting
from causal_advisor.reading.builtin.decisions.amounts import amount_of, check_verbs, payoffs_in, scale_of
from causal_advisor.reading.builtin.decisions.events import event_of, is_hedged, place_event, setting_of
from causal_advisor.reading.builtin.decisions.facts import Amount, Belief, Facts, Option, Outcome, walk
from causal_advisor.reading.builtin.decisions.options import passages_of
from causal_advisor.reading.builtin.decisions.parts import Part, parts_of
from causal_advisor.reading.builtin.decisions.stakes import with_stake_repeated
from causal_advisor.reading.builtin.decisions.subjects import is_akin, telling
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import Stems, stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, listed_words
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having


def read_prose(
    sentences: Sequence[Sentence], actors: Stems, ledger: Ledger, facts: Facts, is_cost: bool | None = None
) -> None:
    """`is_cost` if the question asks for the lowest cost, which makes a cost of any amount not said to be a gain."""
    units = payoffs_in(sentences, ledger)
    text = [parts for sentence in sentences if (parts := parts_of(sentence, frozenset(units), ledger))]
    passages, common = passages_of(with_stake_repeated(text, ledger) if is_cost else text, is_cost, ledger)
    for index, (part, near) in enumerate(common):
        if part.spread:
            facts.ordered.append((part.spread, part.sentence.tokens))
        elif part.chance and not part.amount:
            before = common[index - 1][0] if index and common[index - 1][0].sentence is part.sentence else None
            event = event_of(part, before if before and not before.has_figure else None)
            facts.beliefs.append(Belief(part.chance, event, near=near))
            facts.idle[:] = [words for words in facts.idle if not set(words) & set(event)]
            place_event(event, ledger)
        elif not part.is_rest:
            facts.idle.append(part.tokens)
    events = [belief.event for belief in facts.beliefs] + [sentence for _, sentence in facts.ordered]
    events += [event_of(p, None) for passage in passages for p in passage.parts if p.chance or p.condition]
    for passage in passages:
        known = stems(token for event in events for token in telling(event) + having(event, "verdict"))
        reader = _Reader(passage.option, facts, known - stems(passage.option.words), units, is_cost, ledger)
        for _, group in groupby(passage.parts, lambda part: part.sentence):
            reader.read(list(group))
        reader.finish()
        facts.options.append(passage.option)
    name_by_setting(passages, actors, ledger)


@dataclass
class _Reader:
    """Builds one option's tree of outcomes."""

    option: Option
    facts: Facts
    events: Stems
    units: dict[Token, str | None]
    is_cost: bool | None
    ledger: Ledger
    scopes: list[tuple[int, Outcome]] = field(default_factory=list)  # The cases that hold a gamble, by list depth.
    waiting: Outcome | None = None  # A case or a chance that no amount has followed yet.
    last: Outcome | None = None
    depth: int = 0

    def read(self, parts: Sequence[Part]) -> None:
        depth, first = parts[0].sentence.depth, parts[0]
        if self.waiting and depth > self.depth > 0:
            self.scopes.append((self.depth, self.waiting))
        elif not (first.is_rest or having(first.tokens[:1], "then")) or depth:
            self.scopes = [(above, scope) for above, scope in self.scopes if above < depth]
        self.waiting = self.waiting if having(first.tokens[:1], "then") else None
        self.depth = depth
        if (
            not (first.has_figure or first.condition)
            and first.closer == ":"
            and self.option.outcomes
            and _is_a_lottery(parts)
        ):
            self.waiting = self._file(self._case(first, first.tokens))  # "Survivors: 70% ..., the rest ...".
        amounts: list[Amount] = []
        bare: list[tuple[Part, Amount, Outcome | None]] = []
        for index, part in enumerate(parts):
            before = parts[index - 1] if index and not parts[index - 1].has_figure else None
            if part.amount is None:
                self._announce(part, before, parts[index - 1] if index else None)
                continue
            words = replace(part, tokens=before.tokens + part.tokens) if before and before.closer == ":" else part
            amount = amount_of(words, amounts, self.option.words, self.is_cost, self.ledger)
            amounts.append(
                amount := replace(amount, unit=self.units.get(amount.token), scale=scale_of(amount, self.ledger))
            )
            if part.is_bare and not self.waiting:
                bare.append((words, amount, self.last))
            else:
                self._pay(part, amount, before)
        cases = [token for belief in self.facts.beliefs for token in belief.event]
        check_verbs(amounts, stems((*cases, *self.option.words)), self.ledger)
        self._settle(bare, parts)
        outcomes = self.option.outcomes
        if (
            outcomes
            and outcomes[-1].is_rest
            and outcomes[-1].amounts
            and outcomes[-1].words[0] in first.sentence.tokens
        ):
            starts = {self._stretch(outcome) for outcome in outcomes if outcome.chance}
            if len(starts) > 1 and self._stretch(outcomes[-1]) in starts:
                raise Unclear(f"Do the chances in {self.ledger.quote(first.sentence.tokens)} hold only in some case?")

    def _stretch(self, outcome: Outcome) -> int:
        """Tells apart outcomes that a full stop, a semicolon or a line parts."""
        return len(re.findall(r"[.;]\s|\n", self.ledger.text[: outcome.words[0].start]))

    def finish(self) -> None:
        """A chance that no amount followed is a belief about its event."""
        for outcome in list(self.option.outcomes):
            if outcome.is_empty and not outcome.is_rest:
                self.option.outcomes.remove(outcome)
                if outcome.chance is None:
                    raise Unclear(f"What do you gain or pay {self.ledger.quote(outcome.words)}?")
                self.facts.beliefs.append(Belief(outcome.chance, outcome.event, self.option, self.option))
        if all(outcome.is_empty for outcome in self.option.outcomes):
            self.option.outcomes.clear()

    def _announce(self, part: Part, before: Part | None, previous: Part | None) -> None:
        """A part with no amount may open a case for the next amount."""
        waiting = self.waiting
        if part.spread:
            self.facts.ordered.append((part.spread, part.sentence.tokens))
            self._deal_back(part.spread)
        elif part.condition and not part.chance:
            self.ledger.place(part.condition, "if", "not")
            if stems(part.condition) or having(part.condition, "not") or not (waiting and waiting.chance):
                self.scopes = [(above, scope) for above, scope in self.scopes if above < self.depth]
                self.waiting = self._file(self._case(part, part.condition))
        elif part.chance or part.is_rest:
            if waiting and waiting.chance is None and not waiting.is_rest and _refers_back(part):
                waiting.chance = part.chance
                return
            self._enter(part, before)
            self.waiting = self._file(self._case(part, event_of(part, before)))
        elif waiting and waiting.chance and not stems(waiting.event):
            waiting.event = part.tokens
            place_event(part.tokens, self.ledger)
        elif part.opener == "plus":
            raise Unclear(f"How much does {self.ledger.quote(part.tokens)} add?")
        elif previous and previous.condition and part.opener in ("and", "or") and stems(part.tokens):
            raise Unclear(f"Is {self.ledger.quote(part.tokens)} part of the condition? How likely is the whole?")
        elif not (waiting and part.closer in ("and", ",") and not having(part.tokens, "not")):
            self.facts.idle.append(part.tokens)

    def _pay(self, part: Part, amount: Amount, before: Part | None) -> None:
        waiting = self.waiting
        if waiting and not part.chance and (not part.is_rest or waiting.is_rest) and not _is_other_case(part, waiting):
            waiting.amounts.append(amount)
            waiting.event = waiting.event or part.condition
            self.ledger.place(part.condition, "if", "not")
        else:
            self._enter(part, before)
            if part.condition and not part.chance:
                self.scopes = [(above, s) for above, s in self.scopes if above < self.depth or not _is_whole(s.inner)]
            self._file(self._case(part, event_of(part, before))).amounts.append(amount)
        self.waiting = None

    def _enter(self, part: Part, before: Part | None) -> None:
        """A chance within a case starts a second stage: after "If it wins", "in which case" or "A faulty batch"."""
        waiting = self.waiting
        if not part.chance:
            return
        is_within = having(part.tokens[:1], "then") or (before and (before.condition or having(before.tokens, "then")))
        if waiting and (is_within or waiting.chance is None or part.opener == ":" or waiting.words[0].is_a("if")):
            self.scopes.append((self.depth, waiting))
        elif not self.scopes or _is_whole(self.scopes[-1][1].inner):
            lead = before.tokens if before and not part.event else part.head
            beliefs = [o for o in self.option.outcomes if o.is_empty and o.chance and o.words[0] not in lead]
            said = {t.stem for t in lead if t.stem and t.stem not in stems(self.option.words)}
            events = [o.event for o in beliefs] + [b.event for b in self.facts.beliefs if b.near is self.option]
            if words := tuple(t for t in lead if t.stem in said and any(t.stem in stems(e) for e in events)):
                is_restated = any(stems(o.event) <= said for o in beliefs if o.words[0] not in part.sentence.tokens)
                if part.amount or is_restated or having(lead, "after") or lead[0].word == "once":
                    self.scopes.append((self.depth, self._file(Outcome(lead, having(lead, "not") + words))))
                    self.ledger.place(lead, "not")

    def _case(self, part: Part, event: Tokens) -> Outcome:
        """The words "if it does not" stand for the event last spoken of, denied."""
        place_event(event, self.ledger)
        self.facts.idle[:] = [words for words in self.facts.idle if not set(words) & set(event)]
        if having(event, "if") and not stems(event) and not part.chance:
            spoken = [o.event for o in walk(self.option.outcomes)] or [belief.event for belief in self.facts.beliefs]
            recent = next((words for words in spoken[::-1] if stems(words)), ())
            if having(event, "not") and not having(recent, "not") and any(o.amounts for o in self.option.outcomes):
                return Outcome(part.tokens, is_rest=True)
            event = having(event, "not") + tuple(token for token in recent if not token.is_a("not"))
        return Outcome(part.tokens, event, part.chance, part.is_rest)

    def _file(self, outcome: Outcome) -> Outcome:
        while self.scopes and _is_whole(self.scopes[-1][1].inner):
            self.scopes.pop()
        (self.scopes[-1][1].inner if self.scopes else self.option.outcomes).append(outcome)
        self.last = outcome
        return outcome

    def _deal_back(self, chances: Tokens) -> None:
        """As in "The chances of these are 0.3 and 0.7"."""
        outcomes = self.option.outcomes
        if len(outcomes) == len(chances) and not any(outcome.chance or outcome.is_rest for outcome in outcomes):
            for outcome, chance in zip(outcomes, chances, strict=True):
                outcome.chance = chance

    def _settle(self, bare: Sequence[tuple[Part, Amount, Outcome | None]], parts: Sequence[Part]) -> None:
        """An amount with no chance beside it belongs to a case that its words name, or else holds in every case."""
        settings = [setting_of(part, self.option.words) for part, _, _ in bare]
        is_named = [self._is_event(setting) for setting in settings]
        if len(bare) > 1 and not any(is_named) and (cases := self._in_order(len(bare))):
            for (_, amount, _), case in zip(bare, cases, strict=True):
                self._file(replace(case, amounts=[amount], inner=[]))
            return
        has_cases = any(is_named) or any(part.condition and part.amount and not part.chance for part in parts)
        for (part, amount, last), setting, is_case in zip(bare, settings, is_named, strict=True):
            is_later = last is not None and not last.is_empty
            is_open = bool(self.option.outcomes) and not _is_whole(self.option.outcomes)
            is_outlay = not self.is_cost and amount.role in ("loss", "charge") and not setting
            is_trailing = bool(setting) and setting[0].start > amount.token.start
            is_left = not amount.token.value or (is_later and (is_trailing or amount.role == "gain"))
            if amount.token.word == "free" and any(other.token.value for other in self.option.sure):
                raise Unclear(f"You wrote {self.ledger.quote(part.tokens)}. What is there still to pay?")
            if part.opener == "or" and self.option.sure and not self.option.outcomes and not is_case:
                raise Unclear(f"Is {self.ledger.quote(part.tokens)} another option, or another outcome? How likely?")
            if having(part.tokens, "always") and not having(setting, "verdict"):
                self.option.sure.append(amount)
                self.ledger.place(part.tokens, "past")
            elif not amount.token.value and not setting and not is_open:
                self.option.sure.append(amount)
            elif last and last.amounts and last.words[0] in part.sentence.tokens and self._adds(part, last):
                last.amounts.append(amount)
            elif is_case or (setting and ((has_cases and is_trailing) or (is_open and is_left))):
                self._file(self._case(part, setting)).amounts.append(amount)
            elif (
                (has_cases and _is_converse(part))
                or having(part.tokens, "usual")
                or (is_later and is_open and part.opener == "or")
            ):
                self._file(Outcome(part.tokens, is_rest=True, amounts=[amount]))
                self.ledger.place(part.tokens[-2:], "not")
            elif amount.token.value and is_hedged(part, setting):
                raise Unclear(f"How likely is it that {self.ledger.quote(part.tokens)}, and what happens otherwise?")
            elif not is_later or (is_outlay and (part is parts[0] or part.sentence.depth) and not is_open):
                self.option.sure.append(amount)
            elif amount.token.value:
                raise Unclear(f"Does {self.ledger.quote(part.tokens)} apply in every case, or only in one? In which?")

    def _is_event(self, words: Tokens) -> bool:
        return any(t.is_a("verdict") or any(is_akin(t.stem, stem) for stem in self.events) for t in words if t.stem)

    def _adds(self, part: Part, last: Outcome) -> bool:
        """As in "$500 plus $90" and "no award, and a bill of $90". After a comma, "plus" may reach every case."""
        earlier = last.amounts[-1].token
        if part.opener == "plus":
            return "," not in self.ledger.text[earlier.end : part.tokens[0].start] and not _is_whole(
                self.option.outcomes
            )
        return earlier.word == "no" and part.opener == "and"

    def _in_order(self, count: int) -> list[Outcome]:
        """The cases that a list of amounts answers to "respectively"."""
        if not having(self.ledger.tokens, "in_order") or self.option.outcomes:
            return []
        lists = [other.outcomes for other in self.facts.options[::-1]]
        for chances, sentence in self.facts.ordered:
            names = next(iter(listed_words(sentence, count)), ())
            chances = chances[:1] * len(names) if chances[0].is_a("equal") else chances
            lists.append([Outcome(sentence, names[i : i + 1], chance) for i, chance in enumerate(chances)])
        lists.append([Outcome((belief.chance,), belief.event, belief.chance) for belief in self.facts.beliefs])
        return next((cases for cases in lists if len(cases) == count), [])


def _is_a_lottery(parts: Sequence[Part]) -> bool:
    return sum(bool(part.chance or part.is_rest) for part in parts) > 1


def _is_converse(part: Part) -> bool:
    """As in "$500 with the tariff and $900 without it"."""
    return part.opener != "" and [t.word for t in part.tokens[1:]] in (["with", "it"], ["without", "it"], ["without"])


def _refers_back(part: Part) -> bool:
    return part.tokens[0].word == "which" or part.opener == "("


def _is_other_case(part: Part, waiting: Outcome) -> bool:
    """In "a 30% chance of rain, and it earns $5 if dry", the amount is not for the case that waits."""
    return bool(stems(part.condition)) or bool(having(part.condition, "not")) or _is_apart(part, waiting)


def _is_apart(part: Part, waiting: Outcome) -> bool:
    return bool(having(part.tokens, "always")) and waiting.chance is not None


def _is_whole(outcomes: Sequence[Outcome]) -> bool:
    total = sum(outcome.chance.value for outcome in outcomes if outcome.chance)
    is_even = any(outcome.chance and outcome.chance.is_a("equal") for outcome in outcomes) and len(outcomes) > 1
    return total > 0.999 or is_even or any(outcome.is_rest for outcome in outcomes)

"""Read options, chances and payoffs from sentences and lists, one clause at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.facts import Amount, Belief, Facts, Option, Outcome
from causal_advisor.reading.builtin.decisions.options import Speaker
from causal_advisor.reading.builtin.decisions.parts import Parts, amount_of, parts_of
from causal_advisor.reading.builtin.decisions.subjects import Cast
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.phrases import stems
from causal_advisor.reading.builtin.grammar.sentences import Sentence, runs_of
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, having


@dataclass
class _State:
    """What the clauses so far have left open."""

    scope: Outcome | None = None  # "If it rains, ...": the case that the following clauses lie within.
    open: Outcome | None = None  # Has a chance or a case, and waits for its amount.
    last: Outcome | None = None
    carried: Amount | None = None
    lead: Tokens = ()  # Clauses that stated nothing, and may name the next chance's event.
    bare: list[tuple[Amount, Parts]] = field(default_factory=list)  # Amounts with no chance or case so far.
    spread: Tokens = ()  # A list of chances, or "equally likely", to be dealt out to the bare amounts.


def read_prose(sentences: Sequence[Sentence], actors: frozenset[str], ledger: Ledger, facts: Facts) -> None:
    runs = {run[0]: run for sentence in sentences for run in runs_of(sentence.tokens, "share")}
    parsed = [parts_of(_collapsed(sentence.tokens, runs), ledger) for sentence in sentences]
    events = [event for clauses in parsed for event in _events(clauses)]
    speaker = Speaker(facts, Cast(actors, tuple(events)), ledger)
    reader = _Reader(facts, speaker, runs, ledger)
    for index, (sentence, clauses) in enumerate(zip(sentences, parsed, strict=True)):
        reader.read(sentence, clauses, sentences[index + 1] if index + 1 < len(sentences) else None)
    speaker.finish()


def _collapsed(tokens: Tokens, runs: dict[Token, Tokens]) -> Tokens:
    """A list of chances stands as its first member."""
    spans = [(run[0].end, run[-1].end) for run in runs.values()]
    return tuple(token for token in tokens if not any(start <= token.start < end for start, end in spans))


def _events(clauses: Sequence[Parts]) -> list[Tokens]:
    return [
        parts.event if stems(parts.event) or not index else clauses[index - 1].event or clauses[index - 1].tokens
        for index, parts in enumerate(clauses)
        if parts.chance and (parts.amount is None or stems(parts.event))
        if stems(parts.event) or (index and (clauses[index - 1].is_idle or clauses[index - 1].event))
    ]


class _Reader:
    def __init__(self, facts: Facts, speaker: Speaker, runs: dict[Token, Tokens], ledger: Ledger) -> None:
        self.facts, self.speaker, self.runs, self.ledger = facts, speaker, runs, ledger
        self.state = _State()
        self.option: Option | None = None
        self.parents: list[tuple[int, Outcome]] = []  # The list items above this line, with their depths.
        self.recent: Tokens = ()  # The event last spoken of, which "if it does" refers to.
        self.sentence: Tokens = ()

    def read(self, sentence: Sentence, clauses: Sequence[Parts], following: Sentence | None) -> None:
        goes_on = bool(clauses) and bool(having(clauses[0].tokens[:1], "then"))
        self.state = _State(open=self.state.open if goes_on else None, carried=self.state.carried)
        self.sentence = sentence.tokens
        self.parents = [(depth, parent) for depth, parent in self.parents if depth < sentence.depth]
        self.speaker.begin(sentence, following)
        for index, parts in enumerate(clauses):
            parts, option = self.speaker.about(parts, clauses[index + 1 :], self.state.open is not None)
            if option is not self.option:
                self._turn_to(option, parts)
            if parts.clause.opener == ";":
                self._close()
                self.state.scope = None
            self._read(parts)
        is_above = following is not None and following.depth > sentence.depth and sentence.depth > 0
        if is_above and (parent := self.state.open or self.state.scope):
            self._file(parent)
            self.parents.append((sentence.depth, parent))
            self.state.open = None
        if not (following and having(following.tokens[:1], "then")):
            self._close()
        self._deal()

    def _turn_to(self, option: Option | None, parts: Parts) -> None:
        """In "If it rains, A earns ... and B earns ...", the case holds for each option."""
        self._deal()
        state = self.state
        case = state.scope if parts.clause.opener != ";" and not parts.condition else None
        is_payoff = parts.amount and not parts.chance and not parts.condition and parts.clause.opener in (",", "(", ":")
        if state.open and state.open is not case and is_payoff:  # "A 40% chance of rain, in which case the fair ...".
            self.option = option
            return
        if state.open is not case:
            self._close()
        if case and case.is_empty:
            self._unfile(case)
        scope = Outcome(case.words, case.event, case.chance, case.is_rest) if case else None
        self.state = _State(scope=scope, open=scope, lead=state.lead, carried=state.carried if case else None)
        self.option, self.parents = option, []

    def _read(self, parts: Parts) -> None:
        state = self.state
        state.spread = having(parts.tokens, "equal") or state.spread
        if parts.chance in self.runs and parts.chance:
            state.spread, parts = self.runs[parts.chance], replace(parts, chance=None)
        if parts.is_idle:
            state.lead = parts.tokens
            if state.open and not stems(state.open.event) and state.open.chance:
                state.open.event = parts.tokens
            elif not state.spread:
                self.facts.idle.append(parts.tokens)
            return
        self.ledger.place(parts.condition + parts.event, "if", "not")
        self.ledger.place(parts.tokens if parts.is_rest else (), "else")
        if parts.condition and parts.is_prefix and not self._is_own_case(parts):
            self._enter(parts)
            parts = replace(parts, condition=())
        if parts.amount:
            self._pay(parts)
        elif parts.chance and self._belongs_behind(parts):
            self._attach(parts.chance, parts)
        elif parts.is_rest and state.bare and state.bare[-1][1].clause.closer in ("(", ",") and not parts.clause.closer:
            self._file(Outcome(parts.tokens, is_rest=True, amounts=[state.bare.pop()[0]]))
        elif parts.chance or parts.is_rest:
            self._close()
            event = parts.event if stems(parts.event) or having(parts.event, "not") else state.lead
            if event and event == state.lead and event in self.facts.idle:
                self.facts.idle.remove(event)
                self.ledger.place(event, "not")
            state.open = Outcome(parts.tokens, self._spelled_out(event), parts.chance, parts.is_rest)
        state.lead = ()

    def _is_own_case(self, parts: Parts) -> bool:
        """The words "A 20% chance of a jam; if so ..." goes on with the outcome that is open."""
        is_positive = not stems(parts.condition) and not having(parts.condition, "not")
        return self.state.open is not None and self.state.open.chance is not None and is_positive

    def _enter(self, parts: Parts) -> None:
        self._close()
        self.state.scope = None
        self.state.scope = self.state.open = self._case(parts)

    def _case(self, parts: Parts) -> Outcome:
        words = parts.condition
        is_denial = not stems(words) and having(words, "not")
        if is_denial and not having(self.recent, "not") and self.option and self.option.outcomes:
            return Outcome(parts.tokens, is_rest=True)
        return Outcome(parts.tokens, self._spelled_out(words))

    def _spelled_out(self, event: Tokens) -> Tokens:
        """The words "If it does not" stands for the event last spoken of, denied."""
        if event and not stems(event):
            return having(event, "not") + tuple(token for token in self.recent if not token.is_a("not"))
        self.recent = event or self.recent
        return event

    def _belongs_behind(self, parts: Parts) -> bool:
        """The words "(30%)" and ", which has a 30% chance" give the chance of what came just before."""
        state = self.state
        is_aside = parts.clause.opener == "(" or parts.tokens[0].word in ("which", "with")
        is_value = parts.clause.opener in (":", "=") and state.open is not None
        has_target = (
            state.open.chance is None if state.open else bool(state.bare or (state.last and not state.last.chance))
        )
        is_plain = not stems(parts.event) or parts.clause.opener == "("
        return (is_aside or is_value) and has_target and is_plain and not state.lead and parts.clause.opener != "or"

    def _attach(self, chance: Token, parts: Parts) -> None:
        state = self.state
        if state.open:
            state.open.chance = chance
        elif state.bare and (not state.last or state.bare[-1][0].token.start > state.last.words[0].start):
            amount, earlier = state.bare.pop()
            self._file(Outcome(earlier.tokens, self._spelled_out(earlier.setting), chance, amounts=[amount]))
        elif state.last and state.last is state.scope and state.last.amounts and parts.clause.opener == "(":
            inner = Outcome(parts.tokens, chance=chance, amounts=state.last.amounts)
            state.last.amounts = []
            self._file(inner)
        elif state.last:
            state.last.chance = chance

    def _pay(self, parts: Parts) -> None:
        state = self.state
        if self.option is None:
            raise Unclear(f"Which option does {self.ledger.quote(parts.tokens)} belong to?")
        amount = amount_of(parts, state.carried, self.ledger)
        waiting = state.open
        has_own = parts.chance or (parts.is_rest and not (waiting and waiting.is_rest))
        is_waiting_chance = waiting is not None and waiting is not state.scope and not has_own
        if waiting and (is_waiting_chance or not (has_own or parts.condition)):
            waiting.event = waiting.event if stems(waiting.event) else self._spelled_out(parts.event)
            waiting.amounts.append(amount)
            self._file(waiting)
            state.open = None
        elif state.lead and self.speaker.cast.is_event(state.lead) and not has_own and not parts.condition:
            self.facts.idle[:] = [words for words in self.facts.idle if words != state.lead]
            self._file(Outcome(state.lead, state.lead, amounts=[amount]))  # "... or fail, losing $400".
        elif has_own or parts.condition:
            self._close()
            outcome = self._case(parts) if parts.condition else Outcome(parts.tokens, self._spelled_out(parts.event))
            outcome.chance, outcome.amounts = parts.chance, [amount]
            outcome.is_rest |= parts.is_rest and not parts.chance
            self._file(outcome)
        else:
            state.bare.append((amount, parts))
            state.carried = amount if parts.clause.closer in ("or", ",", "and") and state.bare else None
            state.carried = state.carried if amount.role != "loss" or parts.clause.closer == "or" else None
            state.carried = amount if parts.setting else state.carried
            return
        state.carried = amount if amount.token.value else state.carried

    def _file(self, outcome: Outcome) -> None:
        """Put the outcome under its option, or under the case that it lies within."""
        state = self.state
        parent = self.parents[-1][1] if self.parents else None
        scope = state.scope
        if scope and scope is not outcome:
            if (
                (scope.amounts and not scope.inner)
                or _is_complete(scope.inner)
                or (outcome.is_rest and not scope.inner)
            ):
                state.scope = None
            else:
                self._file(scope)
                parent, state.open = scope, None if state.open is scope else state.open
        if self.option is None:
            raise Unclear(f"Which option does {self.ledger.quote(outcome.words)} belong to?")
        siblings = parent.inner if parent else self.option.outcomes
        if outcome not in siblings:
            siblings.append(outcome)
        state.last = outcome

    def _unfile(self, outcome: Outcome) -> None:
        if self.option and outcome in self.option.outcomes:
            self.option.outcomes.remove(outcome)

    def _close(self) -> None:
        """A chance that no amount followed is a belief about its event."""
        outcome = self.state.open
        if outcome is None or (outcome is self.state.scope and outcome.chance is None and not outcome.is_rest):
            return
        self.state.open = None
        if outcome is self.state.scope and not outcome.is_empty:
            return
        if outcome.chance and self.state.scope in (None, outcome) and not self.parents:
            owner = self.option if self.speaker.is_explicit else None
            self.facts.beliefs.append(Belief(outcome.chance, outcome.event, owner, self.option))
        elif outcome.chance or (self.option and self.option.outcomes and self.state.last):
            self._file(outcome)

    def _deal(self) -> None:
        """Give the sentence's bare amounts their chances, if it lists any. The others hold in every case."""
        state, option = self.state, self.option
        bare, spread = state.bare, state.spread
        state.bare, state.spread = [], ()
        if not spread and self.facts.ordered and len(bare) >= len(self.facts.ordered[-1][0]):
            is_in_order = having(self.ledger.tokens, "in_order") and not any(parts.setting for _, parts in bare)
            spread = self.facts.ordered[-1][0] if is_in_order else ()
        elif spread and not bare:
            self.facts.ordered.append((spread, self.sentence))
            self._deal_backwards(spread)
        if spread and spread[0].is_a("equal") and bare:
            starts = [i for i, (_, parts) in enumerate(bare) if parts.clause.opener not in ("or", ",")]
            spread *= len(bare) - max(starts, default=0) if bare[-1][1].clause.opener == "or" else 0
        if 1 < len(spread) <= len(bare):
            for (amount, parts), chance in zip(bare[-len(spread) :], spread, strict=True):
                self._file(Outcome(parts.tokens, parts.setting, chance, amounts=[amount]))
            bare = bare[: -len(spread)]
        earlier = [other.outcomes for other in self.facts.options if other is not option and other.outcomes]
        if earlier and having(self.sentence, "in_order") and len(bare) == len(earlier[-1]) > 1:
            for (amount, parts), case in zip(bare, earlier[-1], strict=True):
                self._file(Outcome(parts.tokens, case.event, case.chance, case.is_rest, [amount]))
            bare = []
        for amount, parts in bare if option else ():
            self._settle(amount, parts, [other.setting for _, other in bare if other.setting])

    def _deal_backwards(self, chances: Tokens) -> None:
        """As in "The chances of these are 0.3 and 0.7, respectively", where the sentence names no case itself."""
        waiting = [option.outcomes for option in self.facts.options if option.outcomes]
        if len(waiting) == 1 and len(waiting[0]) == len(chances) and having(self.sentence, "in_order"):
            is_named = any(stems(outcome.event) & stems(self.sentence) for outcome in waiting[0])
            if not is_named and not any(outcome.chance or outcome.is_rest for outcome in waiting[0]):
                for outcome, chance in zip(waiting[0], chances, strict=True):
                    outcome.chance = chance

    def _settle(self, amount: Amount, parts: Parts, settings: Sequence[Tokens]) -> None:
        assert self.option is not None
        last, option = self.state.last, self.option
        is_later = last is not None and last.words[0].start < amount.token.start
        # Beside "in rough seas", whose chance is given, "in calm seas" is a case too.
        alike = [words for words in settings if parts.setting and words[0].word == parts.setting[0].word]
        if parts.setting and (any(map(self.speaker.cast.is_event, alike)) or (is_later and last and last.event)):
            self.ledger.place(parts.setting, "not")
            self._file(Outcome(parts.tokens, parts.setting, amounts=[amount]))
        elif amount.token.value and _is_hedged(parts, amount):
            raise Unclear(f"How likely is it that {self.ledger.quote(parts.tokens)}, and what happens otherwise?")
        elif having(parts.tokens, "always") or not (is_later or self.parents):
            option.sure.append(amount)
        elif last and last.amounts and _adds_to(last.amounts[-1], parts, self.ledger.text):
            last.amounts.append(amount)
        elif amount.token.value:
            raise Unclear(f"Does {self.ledger.quote(parts.tokens)} apply in every case, or only in one? In which?")


def _is_hedged(parts: Parts, amount: Amount) -> bool:
    """The words "Might earn $600" and "earns $600 in a good year" are no sure amounts."""
    is_possible = any(
        modal.word in ("might", "could", "may", "can")
        and verb.word in ("earn", "lose", "make", "win", "cost", "yield", "be")
        for modal, verb in pairwise(parts.tokens)
    ) and not having(parts.tokens, "sell")
    setting = parts.setting
    is_case = bool(setting) and setting[0].word in ("in", "under", "during") and not having(setting, "always", "sure")
    is_case &= amount.role != "loss" and any(token.is_a("article") for token in setting)
    return is_possible or is_case or bool(having(parts.body, "chance"))


def _adds_to(earlier: Amount, parts: Parts, text: str) -> bool:
    """As in "$500 plus $90" and "no award, and a bill of $90". After a comma, "plus" may reach every case."""
    if parts.clause.opener == "plus":
        return "," not in text[earlier.token.end : parts.tokens[0].start]
    return earlier.token.word == "no" and parts.clause.opener == "and"


def _is_complete(outcomes: Sequence[Outcome]) -> bool:
    total = sum(outcome.chance.value for outcome in outcomes if outcome.chance)
    return total > 0.999 or any(outcome.is_rest for outcome in outcomes)

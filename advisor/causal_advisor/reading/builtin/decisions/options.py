"""Follow which option is being spoken of, and notice each new one."""

from collections.abc import Sequence
from dataclasses import replace

from causal_advisor.reading.builtin.decisions.facts import Facts, Option
from causal_advisor.reading.builtin.decisions.parts import MONEY, Parts
from causal_advisor.reading.builtin.decisions.subjects import (
    LEADS,
    Cast,
    name_in,
    offered,
    option_mentioned,
    same_option,
    subject_of,
)
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import figures
from causal_advisor.reading.builtin.grammar.phrases import stems, trimmed
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Tokens, first_index, having

_WAYS = ("by", "via", "in", "on", "to", "from", "into")  # "... in gold, or in shares".
_TURNS = ("", ";", "while", "whereas", "versus", "vs")


class Speaker:
    def __init__(self, facts: Facts, cast: Cast, ledger: Ledger) -> None:
        self.facts, self.cast, self.ledger = facts, cast, ledger
        self.option: Option | None = None
        self.is_explicit = False  # This sentence names the option.
        self._listed: list[Option] = []  # The options that this sentence lists.
        self._joiner = "or"
        self._is_closed = False  # The options have been listed, so a new subject is no new option.
        self._is_held = False  # A label or "With ..." has named the option, so the subject does not.
        self._is_heading = False
        self._by_condition: list[Option] = []

    def begin(self, sentence: Sentence, following: Sentence | None) -> None:
        if len(self._listed) > 1:
            self._is_closed = True
            unsettled = [option for option in self._listed if not _is_settled(option)]
            self.option = unsettled[0] if len(unsettled) == 1 else None
        self._listed, self._is_held = [], False
        self.is_explicit = bool(sentence.depth) and self.is_explicit
        is_short = len(sentence.tokens) < 8 and not having(sentence.tokens, "be", "have", "person")
        is_over_list = following is not None and following.opens_line and (following.depth > sentence.depth or is_short)
        is_over_list &= following is not None and bool(figures(following.tokens))
        self._is_heading = sentence.opens_line and is_over_list and not figures(sentence.tokens)
        self._is_heading &= is_short or sentence.tokens[-1].word == ":"

    def about(self, parts: Parts, following: Sequence[Parts], is_open: bool) -> tuple[Parts, Option | None]:
        """The option that the clause is about. Words that turn out to name an event become its condition."""
        changed = (
            self._listing(parts, following) or self._labelled(parts, following) or self._supposed(parts, following)
        )
        return changed or self._subject(parts, following, is_open), self.option

    def finish(self) -> None:
        """A subject that came to nothing, such as "the forecast", was no option."""
        kept = [option for option in self.facts.options if option.amounts or option.outcomes or option.is_named]
        headings = [option for option in kept if not option.amounts and option in self._by_condition]
        self.facts.options[:] = [option for option in kept if option not in headings]
        self.facts.idle += [option.words for option in headings]

    def _listing(self, parts: Parts, following: Sequence[Parts]) -> Parts | None:
        opener, words = parts.clause.opener, offered(parts, following)
        if words is not None and parts.condition[:1] != parts.tokens[:1]:
            self._joiner = "and" if any(token.word == "between" for token in parts.body) else "or"
            self.cast = replace(self.cast, actors=self.cast.actors | stems(subject_of(parts.body)[-1:]))
        elif self._listed and parts.body and not parts.is_rest and self._is_item(parts, following, opener):
            words = parts.body
        elif opener == "or" and self.option and parts.tokens[0].is_a("person") and not parts.chance:
            words = parts.body if not having(parts.body[1:2], *MONEY) else None
        else:
            return None
        if words is None:
            return None
        self._listed.append(self._open(name_in(words), is_named=True))
        self._is_held = True
        return _without(parts, self._listed[-1].words)

    def _is_item(self, parts: Parts, following: Sequence[Parts], opener: str) -> bool:
        first = next((token for token in parts.body if not token.is_a("article", "filler")), parts.body[0])
        has_more = any(later.clause.opener == self._joiner for later in following)
        if opener != self._joiner and not (opener == "," and has_more and not first.word.endswith("ing")):
            return False
        if first.is_a("number", "zero", "verdict", "gain", "loss") and not first.is_a("sell", "take", "idle"):
            is_action = first.word.startswith(("invest", "spend", "repair", "fix", "produc", "make"))
            is_action &= not having(parts.body[1:2], "number") or first.word.startswith(("invest", "spend"))
            is_first_gamble = bool(parts.chance) and not self._listed[-1].outcomes and opener == self._joiner
            return is_action or (is_first_gamble and first.is_a("share"))
        return bool(first.stem or first.is_a("not", "helper", "person") or first.word in _WAYS) and not first.is_a(
            "relative"
        )

    def _labelled(self, parts: Parts, following: Sequence[Parts]) -> Parts | None:
        """As in "Patch: ...", a heading over a list, and "With radiotherapy, ..."."""
        words, clause = parts.tokens, parts.clause
        if not parts.is_idle and not (having(words, "zero") and not figures(words) and clause.closer == ":"):
            return None
        has_figures = any(not later.is_idle for later in following)
        is_label = clause.closer in (":", "=", "-", "–", "—", "->", "(") and has_figures and len(words) < 8
        is_label &= not having(words, "be", "have") and not (
            has_figures and clause.closer == "(" and not following[0].is_idle and following[0].amount is None
        )
        is_lead = words[0].word in LEADS and clause.closer == "," and has_figures
        if self._is_heading and clause.opener == ":" and self._is_held and self.option and len(words) < 5:
            self.option.name += f": {self.ledger.words(words)}"  # "Option 1: Build".
            self.option.words += words
            return parts
        if clause.opener not in _TURNS or not (is_label or is_lead or self._is_heading):
            return None
        is_own_chance = has_figures and following[0].chance is not None and following[0].amount is None
        is_own_chance = is_own_chance and not stems(following[0].event)
        if (self.cast.is_event(words) and has_figures and not is_own_chance) or _is_case(words, self.cast):
            return replace(parts, body=(), condition=words, is_prefix=True)
        if is_label and is_own_chance and not any(later.amount for later in following):
            return None
        is_nameless = not stems(words) if self._is_heading or is_label else not self.cast.naming(words)
        if is_nameless or figures(words) or having(words, "chance", "in_order"):
            return None
        if is_lead and self._is_closed and not same_option(words, self.facts.options, self.cast):
            return None
        is_new = same_option(words, self.facts.options, self.cast) is None
        option = self._open(words, is_named=not is_lead)
        self._by_condition += [option] if is_new else []
        self._is_held = True
        return _without(parts, words)

    def _supposed(self, parts: Parts, following: Sequence[Parts]) -> Parts | None:
        """The words "If she sells, ..." names an option, and "if the trial fails, ..." an option and an event."""
        words = parts.condition
        if not words or not parts.is_prefix or not stems(words):
            return None
        known = option_mentioned(words, self.facts.options)
        is_event = self.cast.is_event(words) or bool(having(words, "verdict"))
        if known and (stems(words) - stems(known.words) - self.cast.actors or is_event):
            self.option, self.is_explicit = known, True
            return None
        is_person = len(words) > 2 and (
            words[1].is_a("person") or words[1].text.istitle() or bool(having(words[1:3], "actor"))
        )
        acts = [i for i, token in enumerate(words[:5]) if i > 2 and token.word in ("its", "his", "her", "their")]
        is_person |= bool(acts)  # "If the cafe extends its hours".
        is_first = self.option is None or self.option in self._by_condition or not self.option.amounts
        is_first |= not (self.option and self.option.outcomes) and any(p.chance for p in (parts, *following))
        has_chance = bool(following) and following[0].chance is not None and following[0].clause.opener == "("
        has_else = any(later.is_rest for later in following) and not any(p.chance for p in (parts, *following))
        if not known and (is_event or not is_person or not is_first or has_chance or has_else):
            return None
        name = words[acts[0] - 1 :] if acts else words[first_index(words, "person", "actor") + 1 :] or words[2:]
        self._by_condition.append(self._open(name, is_named=True))
        self.ledger.place(words, "if")
        self._is_held = True
        return replace(parts, condition=())

    def _subject(self, parts: Parts, following: Sequence[Parts], is_open: bool) -> Parts:
        if parts.is_idle and all(later.is_idle for later in following):
            return parts
        words, opener = subject_of(parts.body), parts.clause.opener
        is_turn = opener in _TURNS or (opener == "," and self.option is None)
        known = same_option(words, self.facts.options, self.cast)
        if words and parts.amount and not parts.condition and (known or not parts.chance) and self.option:
            event = tuple(token for token in words if not known or token.stem not in stems(known.words))
            is_bare = len(words) == parts.body.index(parts.amount) and self._is_held and not having(words, *MONEY)
            if stems(event) and (self.cast.is_event(event) or (is_bare and not is_turn and not is_open)):
                self.option = known or self.option
                return replace(
                    parts, body=parts.body[parts.body.index(words[-1]) + 1 :], condition=event, is_prefix=is_turn
                )
        verb = parts.body[parts.body.index(words[-1]) + 1 :][:4] if words else ()
        has_verb = bool(having(verb, *MONEY, "have")) or (bool(having(verb, "be", "plain", "verdict")) and not is_open)
        is_money = bool(having(verb[:1], *MONEY)) and [token.word for token in verb[1:2]] == [
            "of"
        ]  # "A rush price of".
        is_money = is_money and not words[-1].is_a("article")
        is_stated = not parts.is_idle or (bool(having(verb, "verdict", "have", "be")) and is_turn)
        is_held = self._is_held and opener not in _TURNS[1:] and not (self.option and self.option.outcomes)
        if known and (is_turn or has_verb) and (known is self.option or not is_held):
            self.option, self.is_explicit = known, True
            self.ledger.place(words, "not")
        elif self._is_new(words, parts, is_turn, has_verb) and is_stated and not is_held and not is_money:
            is_marked = bool(having(parts.tokens, "instead")) or bool(having(words, "label", "name", "idle"))
            is_listed = self._is_closed and option_mentioned(words, [o for o in self.facts.options if not o.amounts])
            if is_listed:
                self.option, self.is_explicit = is_listed, True
            elif not self._is_closed or is_marked:
                self._open(words, is_named=is_marked and parts.amount is not None)
            elif not (found := option_mentioned(words, self.facts.options)) and parts.amount and not parts.chance:
                if not is_open and not parts.condition:
                    raise Unclear(f"Which option does {self.ledger.quote(parts.tokens)} belong to?")
            else:
                self.option = found or self.option
        elif not self.is_explicit and not parts.is_rest and (found := option_mentioned(parts.body, self.facts.options)):
            self.option, self.is_explicit = found, len(self.facts.options) > 1
        elif self.option is None and parts.amount and not self.facts.options:
            self._open(words[:0], is_named=False)
        return parts

    def _is_new(self, words: Tokens, parts: Parts, is_turn: bool, has_verb: bool) -> bool:
        if not self.cast.naming(words) or parts.is_rest:
            return False
        if is_turn:
            return has_verb or parts.amount is not None
        is_participle = words[0].word.endswith("ing") and parts.clause.opener == "," and not has_verb
        return has_verb and parts.clause.opener in (",", "and", "or", ":") and not is_participle

    def _open(self, words: Tokens, is_named: bool) -> Option:
        option = same_option(words, self.facts.options, self.cast)
        if option is None or (option in self._listed and stems(words) != stems(option.words)):
            negation = words[first_index(words, "not") :] if having(words[:3], "not") else ()
            name = self.ledger.words(negation or trimmed(words) or words) or "the gamble"
            option = Option(_lowered(name, words, self.ledger.text), words, is_named)
            self.facts.options.append(option)
        option.is_named |= is_named
        self.ledger.place(words, "not", "change", "adjust", "repeat", "zero", "limit" if len(words) < 4 else "not")
        self.option, self.is_explicit = option, True
        return option


def _without(parts: Parts, name: Tokens) -> Parts:
    """The "nothing" of "do nothing" and the "no" of "no cover" are no amounts."""
    is_in_name = parts.amount in name and parts.amount is not None and parts.amount.quantity is None
    return replace(parts, amount=None) if is_in_name else parts


def _is_case(words: Tokens, cast: Cast) -> bool:
    return words[0].word in ("in", "on", "under", "with") and cast.is_event(words)


def _is_settled(option: Option) -> bool:
    is_sure = any(a.role == "gain" or not a.token.value or having(a.words, "sure") for a in option.sure)
    return is_sure or bool(option.outcomes) or bool(having(option.words, "idle", "not"))


def _lowered(name: str, words: Tokens, text: str) -> str:
    """Drop a capital that only the start of a sentence gave."""
    first = name.split()[0]
    return name[0].lower() + name[1:] if first.istitle() and len(first) > 1 and f" {first.lower()}" in text else name

"""Lets a script be written as straight-line code, and still stop at each question.

A script is run from the top on the replies so far, and stops at the first question that has none. So an interview is
only its replies: going back drops one, and a server need keep nothing else.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from causal_advisor.interview.hints import Hints
from causal_advisor.interview.replies import amount_in, chance_in, counts_in, name_in, names_in, pick_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools.network.spec import REST, Chance, Entry
from causal_tools.spec.inputs import PROBABILITY, Input, Range, Stated
from causal_tools.wording import percent

Read = TypeVar("Read")

_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Prompt:
    text: str
    choices: tuple[str, ...] = ()  # They may be picked by number.
    default: str | None = None  # What an empty reply means.
    mentioned: tuple[str, ...] = ()  # Numbers from the user's description that could be the answer.


class Unanswered(Exception):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class Dialogue:
    """Each method gives the reply to one question. It raises Unanswered if there is none, and Unclear if it is bad."""

    def __init__(self, replies: Sequence[str], hints: Hints) -> None:
        self._replies = iter(replies)
        self.hints = hints
        self.inputs: list[Input] = []

    def ask(self, prompt: Prompt, read: Callable[[str], Read]) -> Read:
        if (reply := next(self._replies, None)) is None:
            raise Unanswered(prompt)
        return read(reply)

    def pick(self, text: str, choices: Sequence[str], default: int | None = None) -> int:
        prompt = Prompt(text, tuple(choices), None if default is None else choices[default])
        return self.ask(prompt, lambda reply: pick_in(reply, choices))

    def name(self, text: str, default: str | None = None) -> str:
        return self.ask(Prompt(text, default=default), name_in)

    def name_or_none(self, text: str, default: str | None = None) -> str | None:
        def read(reply: str) -> str | None:
            if reply.casefold().strip(".!") in ("yes", "y"):
                raise Unclear("Give it a name, in a word or two.")
            return None if reply.casefold().strip(".!") in ("no", "n", "none", "nope") else name_in(reply)

        return self.ask(Prompt(text, default=default or "no"), read)

    def names(self, text: str, default: Sequence[str] = ()) -> tuple[str, ...]:
        return self.ask(Prompt(f"{text} Put commas between them.", default=", ".join(default) or None), names_in)

    def amount(self, text: str, label: str, unit: str | None, *, is_a_cost: bool, default: str | None = None) -> Input:
        prompt = Prompt(text, default=default, mentioned=self.hints.mentioned(are_chances=False))
        return self.ask(prompt, lambda reply: self._given(label, unit, amount_in(reply, unit, is_a_cost), reply))

    def charge(self, text: str, label: str, unit: str | None, default: str | None = None) -> Input:
        """An amount that cannot be negative."""
        given = self.amount(text, label, unit, is_a_cost=True, default=default)
        if _ends(given.value)[0] < 0:
            raise Unclear("Give it without a minus sign.")
        return given

    def chance(self, text: str, label: str, default: str | None) -> str:
        prompt = Prompt(text, default=default, mentioned=self.hints.mentioned(are_chances=True))
        return self.ask(prompt, lambda reply: self._given(label, PROBABILITY, chance_in(reply), reply)).name

    def counts(self, text: str, labels: tuple[str, str], default: str | None) -> tuple[str, str]:
        """A part and its whole, such as "81 of 87"."""

        def read(reply: str) -> tuple[str, str]:
            part, whole = (
                self._given(*pair, reply).name for pair in zip(labels, (None, None), counts_in(reply), strict=True)
            )
            return part, whole

        return self.ask(Prompt(text, default=default), read)

    def chances(self, states: Sequence[str], label: str, read: Chance | None, *given: str) -> tuple[Entry, ...]:
        """`label` has "{}" for the state, and `read` is the draft's variable that gives the defaults.

        The last state takes what the others leave, so that changing one of them later keeps the sum at 1.
        """
        entries, earlier, labels = [], len(self.inputs), [label.replace("{}", state, 1) for state in states]
        for state, words in zip(states[:-1], labels, strict=False):
            chance = self.chance(f"What is the {words}?", words, self.hints.chance(read, state, *given))
            entries.append(Entry(state=state, p=chance))
            if (most := sum(_ends(given.value)[1] for given in self.inputs[earlier:])) > 1 + _TOLERANCE:
                raise Unclear(f"That takes these chances to {percent(most)}, and they cannot pass 100%.")
        values = [given.value for given in self.inputs[earlier:]]
        left = max(0, 1 - sum(_ends(v)[0] for v in values)) if all(isinstance(v, float) for v in values) else None

        def require_the_rest(reply: str) -> None:
            if re.fullmatch(r"(?:the )?(?:rest|remainder)\.?", reply, re.IGNORECASE):
                return
            if (value := chance_in(reply)) is None and left is None:
                return
            if left is None or not isinstance(value, float) or abs(value - left) > _TOLERANCE:
                leave = "The others are not exact" if left is None else f"The others leave {percent(left)}"
                raise Unclear(f"{leave}, and all must add up to 100%. Say “rest”, or “back” to change one.")

        leaves = "" if left is None else f" The others leave {percent(left)}."
        self.ask(Prompt(f"What is the {labels[-1]}?{leaves}", default="rest"), require_the_rest)
        return (*entries, Entry(state=states[-1], p=REST))

    def _given(self, label: str, unit: str | None, value: float | Range | None, reply: str) -> Input:
        name = "_".join(re.findall(r"[a-z0-9]+", label.casefold())[:8]).ljust(1, "x")
        name = name if "_" in name else f"{name}_given"  # So that it is no variable's name.
        while any(given.name == name for given in self.inputs):
            name += "_"
        self.inputs.append(Input(name=name, label=label, value=value, unit=unit, source=Stated(quote=reply)))
        return self.inputs[-1]


def _ends(value: object) -> tuple[float, float]:
    if isinstance(value, Range):
        return value.low, value.high
    return (value, value) if isinstance(value, float) else (0.0, 0.0)

"""Read one reply. Each function raises Unclear with the reason, and the question is then put again."""

import re
from collections.abc import Sequence

from causal_advisor.reading.builtin.causal.counts import whole_numbers
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.values import Said, misfit, require_clear, values_in
from causal_advisor.reading.builtin.later.words import lowered, root, vocabulary
from causal_advisor.text.quantities import currency_in
from causal_tools.network.spec import NOT_APPLICABLE, REST
from causal_tools.spec.inputs import PROBABILITY, Range
from causal_tools.wording import quoted

_MOST_NAMES, _LONGEST_NAME = 12, 60
_SOFTENS = vocabulary("about around roughly approximately maybe say i it is a an of we would really exactly . ~ !")
_LOSES = vocabulary("lose~ lost loss cost~ pay")
_GAINS = vocabulary("gain~ profit earn~ make~ win get")
_FORMS = "Give a number, a range such as “10 to 20”, low, likeliest and high such as “10, 12, 20”, or “don't know”."


def pick_in(reply: str, choices: Sequence[str]) -> int:
    reply = reply.strip(" .()")
    if reply in map(str, range(1, len(choices) + 1)):
        return int(reply) - 1
    said = set(map(root, lowered(reply)))
    meant = [at for at, choice in enumerate(choices) if choice.casefold() == reply.casefold()] or [
        at for at, choice in enumerate(choices) if said and said <= set(map(root, lowered(choice)))
    ]
    if len(meant) != 1:
        raise Unclear(f"Reply with a number from 1 to {len(choices)}.")
    return meant[0]


def name_in(reply: str) -> str:
    name = " ".join(re.sub(r'["“”`]', "", reply).split()).strip(" .")
    if not any(character.isalnum() for character in name) or not name.isprintable() or "\\" in name:
        raise Unclear("Give a name in plain letters or digits.")
    if len(name) > _LONGEST_NAME:
        raise Unclear("That is too long for a name. A few words will do, and the numbers come later.")
    if name.casefold() in (NOT_APPLICABLE, REST):
        raise Unclear(f"{quoted(name)} has a meaning of its own here. Use another name.")
    return name


def names_in(reply: str) -> tuple[str, ...]:
    parts = re.split(r"(?:,(?!\d{3}\b)|[;\n])\s*(?:(?:or|and)\s)?", reply)
    parts = parts if len(parts) > 1 else re.split(r"\sor\s", reply)
    names = tuple(name_in(part.lstrip("-*• ")) for part in parts if part.strip())
    if not 2 <= len(names) <= _MOST_NAMES:
        raise Unclear(f"Give from 2 to {_MOST_NAMES} names, with commas between them.")
    if len({name.casefold() for name in names}) < len(names):
        raise Unclear("Two of those are the same. Give each its own name.")
    return names


def unit_in(reply: str) -> str | None:
    if reply.casefold() == "none":
        return None
    if re.search(r"\d|thousand|million|billion|^\W*[km]\W*$|%|probab", reply, re.IGNORECASE):
        raise Unclear("Give the plain unit, such as $ or hours. You can write 40k or 1.2M in the amounts.")
    return (currency_in(reply) if len(reply.split()) == 1 else None) or name_in(reply)


def chance_in(reply: str) -> float | Range | None:
    return _said(reply, PROBABILITY, vocabulary("chance probability likely"))[0].value()


def counts_in(reply: str) -> tuple[float, float]:
    numbers = whole_numbers(reply)
    if len(numbers) != 2 or numbers[0] > numbers[1]:
        raise Unclear("Give two whole numbers, the part and then the total, such as “81 of 87”.")
    return float(numbers[0]), float(numbers[1])


def amount_in(reply: str, unit: str | None, is_a_cost: bool) -> float | Range | None:
    """A loss counts against a gain, so "lose 20k" is negative unless a cost was asked for."""
    said, words = _said(reply, unit, _LOSES | _GAINS | set(lowered(unit or "")))
    is_reversed = bool(words & (_GAINS if is_a_cost else _LOSES))
    if (words & _GAINS and words & _LOSES) or (words & (_GAINS | _LOSES) and any(q.value < 0 for q in said.quantities)):
        raise Unclear("I cannot tell whether that is a gain or a loss. Give just the number, with its sign.")
    return said.value(-1 if is_reversed else 1)


def _said(reply: str, unit: str | None, allowed: frozenset[str]) -> tuple[Said, set[str]]:
    values = values_in(f" {reply}")
    if len(values) != 1:
        raise Unclear(f"I found {'more than one value' if values else 'no number'} in that. {_FORMS}")
    said = values[0]
    words = set(lowered(f" {reply}"[: said.start] + " " + f" {reply}"[said.end :]))
    if strays := sorted(words - allowed - _SOFTENS):
        raise Unclear(f"I could not place {quoted(strays[0])}. {_FORMS}")
    require_clear(said)
    if reason := misfit(said, unit):
        raise Unclear(reason)
    return said, words

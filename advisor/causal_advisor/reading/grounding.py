"""Give each input the source that it has earned. A number that the text does not bear out is only a suggestion."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from causal_advisor.reading.quotations import Unsupported, UserText, confirm
from causal_advisor.text.quantities import Quantity
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY, Assumed, Distribution, Input, Range, Stated

DOES_NOT_KNOW = re.compile(
    r"\b(?:(?:don['’]?t|do not) know|dunno|no (?:idea|clue)|not sure|unsure|can['’]?t say|idk)\b", re.I
)
_SCALE_PHRASE = re.compile(r"\bin\s+(?:\S+\s+)?(?:thousands|millions|billions)\b|\([$€£]\s?(?:k|m|bn|'?000s?)\)", re.I)


@dataclass
class Grounding:
    inputs: list[Input] = field(default_factory=list)
    cited: dict[Quantity, Input] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


def ground(inputs: Iterable[Input], text: UserText, earlier: Problem | None) -> Grounding:
    known = {given.name: given for given in earlier.inputs} if earlier else {}
    grounding = Grounding()
    for given in inputs:
        try:
            given, quantities = _confirmed(given, text)
        except Unsupported as error:
            if given.name in known and known[given.name].value == given.value:
                given, quantities = given.model_copy(update={"source": known[given.name].source}), []
            else:
                grounding.faults += [f"input {given.name}: {error}."] * (not isinstance(given.source, Assumed))
                given, quantities = given.model_copy(update={"source": Assumed()}), []
        if any(quantity.is_ambiguous and not _is_a_count(given, quantity, text) for quantity in quantities):
            given = given.model_copy(update={"source": Assumed()})
        grounding.inputs.append(given)
        grounding.cited.update(dict.fromkeys(quantities, given))
    return grounding


def _is_a_count(given: Input, quantity: Quantity, text: UserText) -> bool:
    """Alone, 20/80 may be a split of 100. Beside 45/90 it is two counts."""
    is_a_split = "/" in quantity.text and sum(quantity.parts) == 100 and given.value in quantity.parts
    return is_a_split and any("/" in other.text and other.parts and not other.is_ambiguous for other in text.quantities)


def _confirmed(given: Input, text: UserText) -> tuple[Input, list[Quantity]]:
    if not isinstance(given.source, Stated):
        raise Unsupported("its source must be 'stated', with the user's words, or else 'assumed'")
    source, quantities = given.source, list[Quantity]()

    def read(claimed: float) -> float:
        value, found = confirm(text, source, claimed)
        quantities.extend(found)
        return value

    value: float | Range | Distribution | None
    match given.value:
        case None if text.spans_of(source.quote) and DOES_NOT_KNOW.search(source.quote):
            value = None
        case None:
            return given.model_copy(update={"source": Assumed()}), []
        case Range():
            value = given.value.model_copy(update={end: read(at) for end, at in given.value if at is not None})
        case Distribution():
            value = given.value.model_copy(update={"parameters": tuple(map(read, given.value.parameters))})
        case _:
            value = read(given.value)
    if source.cell and quantities:  # The cell was checked, and the quotation was not.
        source = source.model_copy(update={"quote": ", ".join(dict.fromkeys(quantity.text for quantity in quantities))})
    return given.model_copy(update={"value": value, "source": source}), quantities


def overlooks_a_scale(grounding: Grounding, text: UserText) -> bool:
    """Amounts were taken as written, though the text says that they are in thousands or millions."""
    if any(isinstance(given.source, Stated) and given.source.scale for given in grounding.inputs):
        return False
    amounts = [q for q, given in grounding.cited.items() if given.unit != PROBABILITY and q.form in ("plain", "money")]
    return any(q.value and not q.is_scaled for q in amounts) and _SCALE_PHRASE.search(text.text) is not None

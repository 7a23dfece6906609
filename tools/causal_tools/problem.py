"""A problem: named inputs, one model, and the questions asked of it."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, PrivateAttr, ValidationError, model_validator

from causal_tools.errors import ProblemError
from causal_tools.network.spec import Network
from causal_tools.spec.base import Label, Spec, keyed, one_or_many
from causal_tools.spec.inputs import Input

Parsed = TypeVar("Parsed", bound=BaseModel)


class Data(Spec):
    """The table that a problem's questions are about."""

    file: str | None = None  # None for a frame that was passed in memory.
    sheet: str | None = None
    digest: str | None = None  # Of the table as it was when the advice was given.
    _table: Any = PrivateAttr(default=None)  # The open table, which is never saved.

    @model_validator(mode="before")
    @classmethod
    def _file_may_stand_alone(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str) else given

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and dict(self) == dict(other)

    def __hash__(self) -> int:
        return hash((self.file, self.sheet, self.digest))


class Problem(Spec):
    format: Literal[1] = 1
    title: Label | None = None
    inputs: Annotated[tuple[Input, ...], keyed("name", "value")] = ()
    model: Network = Network()
    data: Data | None = None
    questions: Annotated[tuple[str, ...], one_or_many] = Field(
        default=(), description="Queries. The first is the main one."
    )

    @property
    def missing(self) -> tuple[Input, ...]:
        return tuple(given for given in self.inputs if given.is_missing)

    def with_inputs(self, *changed: Input) -> "Problem":
        """Replace the inputs that have these names, and add the others."""
        by_name = {given.name: given for given in (*self.inputs, *changed)}
        return self.model_copy(update={"inputs": tuple(by_name.values())})


def validated(spec: type[Parsed], data: Any) -> Parsed:
    """Build a spec from plain data, or say what is wrong with the data in its author's own names."""
    try:
        return spec.model_validate(data)
    except ValidationError as error:
        faults = error.errors(include_url=False)
        # A list whose only item is bad is reported as too short as well.
        faults = [fault for fault in faults if fault["type"] != "too_short"] or faults
        raise ProblemError("\n".join(_fault_in_words(fault, data) for fault in faults[:6])) from None


def _fault_in_words(fault: Any, data: Any) -> str:
    match fault["type"]:
        case "missing":
            return f"{_place(fault['loc'][:-1], data)}: {fault['loc'][-1]!r} is missing. Add it."
        case "extra_forbidden":
            return f"{_place(fault['loc'][:-1], data)}: {fault['loc'][-1]!r} is not a field here. Rename or remove it."
        case "union_tag_not_found":
            message = "'kind' is missing. Add it"
        case "union_tag_invalid":
            message = f"got kind {fault['ctx']['tag']!r}. Use one of {fault['ctx']['expected_tags']}"
        case "value_error":
            message = str(fault["ctx"]["error"])
        case "model_type" | "model_attributes_type":
            message = f"got {fault['input']!r:.80}. Write named fields here, as in 'name: value'"
        case _:
            message = f"got {fault['input']!r:.80}. {fault['msg'].replace('Input should', 'It should')}"
    return f"{_place(fault['loc'], data)}: {message.replace('tuple', 'list').replace('Tuple', 'List')}."


def _place(location: tuple[int | str, ...], data: Any) -> str:
    """Follow pydantic's path through the data as it was written, naming list items and leaving out union tags."""
    steps = []
    for step in location:
        if isinstance(step, int) and isinstance(data, dict) and step < len(data):
            name, data = list(data.items())[step]
            steps.append(str(name))
        elif isinstance(step, int) and isinstance(data, list) and step < len(data):
            data = data[step]
            steps.append(str(data["name"]) if isinstance(data, dict) and "name" in data else f"item {step + 1}")
        elif isinstance(data, dict) and step in data:
            data = data[step]
            steps.append(str(step))
    return " > ".join(steps) or "top level"

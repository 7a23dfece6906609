"""Named numbers, each with its source."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from causal_tools.language.distributions import FAMILIES, check_parameters
from causal_tools.spec.base import Label, Name, Spec

PROBABILITY = "probability"  # The unit of an input that lies between 0 and 1.


class Cell(Spec):
    """A place in a pasted table: the row's first cell and the column's heading."""

    row: str
    column: str


class Stated(Spec):
    """The user's own words give the number."""

    kind: Literal["stated"] = "stated"
    quote: str = Field(description="The exact words that hold the number.")
    scale: str | None = Field(
        default=None, description="Exact words elsewhere that scale it, such as 'in $ thousands'."
    )
    cell: Cell | None = None


class Assumed(Spec):
    """The user did not give the number. Any value is a suggestion, and counts as missing until accepted."""

    kind: Literal["assumed"] = "assumed"
    accepted: bool = False


class Recorded(Spec):
    """The number stands in a model file, was computed from data, or was quoted from a document."""

    kind: Literal["file", "data", "document"] = "file"
    where: str | None = None


def _source(given: Any) -> Any:
    return {"kind": given} if isinstance(given, str) else given


Source = Annotated[Stated | Assumed | Recorded, Field(discriminator="kind"), BeforeValidator(_source)]


class Range(Spec):
    """Somewhere from low to high: flat, or peaked at the likeliest value."""

    low: float
    likely: float | None = None
    high: float

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if not self.low <= (self.low if self.likely is None else self.likely) <= self.high:
            given = ", ".join(f"{name} {value:g}" for name, value in self if value is not None)
            raise ValueError(f"got {given}, which are out of order. Swap them, or ask for the range again")
        return self


class Distribution(Spec):
    family: Literal["normal", "lognormal", "uniform", "triangular", "beta", "gamma", "exponential"]
    parameters: tuple[float, ...]

    @model_validator(mode="after")
    def _is_proper(self) -> Self:
        check_parameters(self.family, self.parameters)
        return self


def _number(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError(f"got {given}. Write a number")
    if not isinstance(given, str):
        return given
    try:
        return float(given[:-1]) / 100 if given.endswith("%") else float(given)
    except ValueError:
        raise ValueError(
            f"got {given!r}. Write a plain number (1250000, 0.4 or 40%), a range ({{low: 1, high: 5}}) "
            "or a distribution (normal(100, 20)). A currency goes under 'unit'"
        ) from None


def _value(given: Any) -> Any:
    if isinstance(given, Mapping) and "family" not in given:
        return {end: _number(number) for end, number in given.items()}
    if isinstance(given, str) and (call := re.fullmatch(r"(\w+)\((.*)\)", given.strip())):
        return {"family": call[1], "parameters": [_number(part.strip()) for part in call[2].split(",")]}
    return _number(given)


def _form(value: Any) -> str:
    if isinstance(value, Mapping):
        return "distribution" if "family" in value else "range"
    return "range" if isinstance(value, Range) else "distribution" if isinstance(value, Distribution) else "number"


Value = Annotated[
    Annotated[float, Tag("number")] | Annotated[Range, Tag("range")] | Annotated[Distribution, Tag("distribution")],
    Discriminator(_form),
    BeforeValidator(_value),
]


class Input(Spec):
    """One number of the problem, in base units: 18k is 18000 and 40% is 0.4."""

    name: Name
    label: Label | None = Field(default=None, description="A noun phrase in the user's words: 'chance it catches on'.")
    value: Value | None = Field(default=None, description="Null if nobody has given it.")
    unit: Label | None = Field(default=None, description="'probability', a currency code, or another unit.")
    source: Source = Recorded()

    @model_validator(mode="before")
    @classmethod
    def _range_may_stand_alone(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and "value" not in given and ("low" in given or "high" in given):
            ends = {end: given[end] for end in Range.model_fields if end in given}
            return {**{key: given[key] for key in given if key not in ends}, "value": ends}
        return given

    @property
    def words(self) -> str:
        return self.label or self.name.replace("_", " ")

    @property
    def is_missing(self) -> bool:
        return self.value is None or (isinstance(self.source, Assumed) and not self.source.accepted)

    @property
    def distribution(self) -> Distribution | None:
        """How an uncertain input is spread; None for one that is a single number or missing."""
        value = None if self.is_missing else self.value
        if isinstance(value, Range):
            if value.likely is None:
                return Distribution(family="uniform", parameters=(value.low, value.high))
            return Distribution(family="triangular", parameters=(value.low, value.likely, value.high))
        return value if isinstance(value, Distribution) else None

    @property
    def central(self) -> float | None:
        """The number itself, or the mean of an uncertain input; None for a missing one."""
        if spread := self.distribution:
            return float(FAMILIES[spread.family].mean(*spread.parameters))
        return self.value if isinstance(self.value, float) and not self.is_missing else None

"""The base of all spec classes, and the short forms that people write in YAML."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints


class Spec(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]
Formula = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def keyed(key: str, bare: str | None = None) -> BeforeValidator:
    """Let a mapping stand for a list of small objects, since OpenAI's strict schemas allow only the list.

    Each mapping key becomes the object's `key` field. A value that is not itself a mapping becomes its `bare` field.
    """

    def as_list(given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return [
            {key: name, **body} if isinstance(body, Mapping) else {key: name, bare: body} if bare else body
            for name, body in given.items()
        ]

    return BeforeValidator(as_list)


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | Mapping) else given


one_or_many = BeforeValidator(_as_list)

"""Settings, which come from the environment. Nothing is probed for."""

import os
import re
from collections.abc import Mapping

from pydantic import Field, HttpUrl, SecretStr, field_validator

from causal_tools.problem import validated
from causal_tools.spec.base import Spec

DEFAULT_LLM = "gpt-6.2-sol"


class Settings(Spec, validate_by_name=True):
    api_key: SecretStr | None = Field(default=None, alias="OPENAI_API_KEY")
    base_url: str | None = Field(default=None, alias="OPENAI_BASE_URL")
    llm: str = Field(default=DEFAULT_LLM, alias="ADVISOR_LLM")
    timeout: float = Field(default=90, alias="ADVISOR_LLM_TIMEOUT", gt=0, le=86_400)
    max_tokens: int | None = Field(default=None, alias="ADVISOR_LLM_MAX_TOKENS", gt=0)

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch("[!-~]+", key.get_secret_value()):
            raise ValueError("it holds a space or a character that no key has. Paste it again, without quotation marks")
        return key

    @field_validator("base_url")
    @classmethod
    def _is_a_url(cls, url: str | None) -> str | None:
        try:
            return url and str(HttpUrl(url))
        except ValueError:  # The URL is not echoed, as it may hold a password.
            raise ValueError("it is not a URL. Write it like http://localhost:11434/v1") from None

    @property
    def uses_an_llm(self) -> bool:
        return bool(self.api_key or self.base_url) and self.llm.casefold() != "none"


def settings_from(environment: Mapping[str, str] = os.environ) -> Settings:
    names = [field.alias or "" for field in Settings.model_fields.values()]
    given = {name: value for name in names if (value := environment.get(name, "").strip())}
    is_off = given.get("ADVISOR_LLM", "").casefold() == "none"  # The other settings then go unread.
    return validated(Settings, {"ADVISOR_LLM": "none"} if is_off else given)

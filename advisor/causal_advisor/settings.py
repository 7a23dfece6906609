"""Settings, which come from the environment. Nothing is probed for."""

import os
from collections.abc import Mapping

from pydantic import Field, SecretStr

from causal_tools.problem import validated
from causal_tools.spec.base import Spec

DEFAULT_LLM = "gpt-6.2-sol"


class Settings(Spec, validate_by_name=True):
    api_key: SecretStr | None = Field(default=None, alias="OPENAI_API_KEY")
    base_url: str | None = Field(default=None, alias="OPENAI_BASE_URL", pattern="^https?://")
    llm: str = Field(default=DEFAULT_LLM, alias="ADVISOR_LLM")
    timeout: float = Field(default=90, alias="ADVISOR_LLM_TIMEOUT", gt=0)
    max_tokens: int | None = Field(default=None, alias="ADVISOR_LLM_MAX_TOKENS", gt=0)

    @property
    def uses_an_llm(self) -> bool:
        return bool(self.api_key or self.base_url) and self.llm.casefold() != "none"


def settings_from(environment: Mapping[str, str] = os.environ) -> Settings:
    names = [field.alias or "" for field in Settings.model_fields.values()]
    return validated(Settings, {name: value for name in names if (value := environment.get(name, "").strip())})

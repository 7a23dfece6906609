"""A guided interview that reaches a problem with no LLM. It knows nothing of terminals."""

from causal_advisor.interview.dialogue import Prompt
from causal_advisor.interview.progress import Interview, begin

__all__ = ["Interview", "Prompt", "begin"]

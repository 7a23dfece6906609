"""Describe a decision in plain words, and get checked, explained advice."""

from causal_advisor.advice.model import Advice
from causal_advisor.advisor import Advisor
from causal_advisor.conversation import Conversation
from causal_advisor.errors import ServiceError
from causal_advisor.settings import Settings
from causal_tools import ProblemError

__all__ = ["Advice", "Advisor", "Conversation", "ProblemError", "ServiceError", "Settings"]

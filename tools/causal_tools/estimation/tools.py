"""The tools of this package, as the registry lists them."""

from typing import Any

from causal_tools.estimation.choosing import CHOOSE
from causal_tools.estimation.effect import EFFECT
from causal_tools.tool import Tool

ESTIMATION_TOOLS: tuple[Tool[Any], ...] = (EFFECT, CHOOSE)

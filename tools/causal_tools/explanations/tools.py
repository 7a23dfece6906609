"""The tools of this package, as the registry lists them."""

from typing import Any

from causal_tools.explanations.probable import EXPLAIN
from causal_tools.explanations.relevant import MOST_RELEVANT
from causal_tools.tool import Tool

EXPLANATION_TOOLS: tuple[Tool[Any], ...] = (EXPLAIN, MOST_RELEVANT)

"""The tools of this package, as the registry lists them."""

from typing import Any

from causal_tools.tool import Tool

ALLOCATION_TOOLS: tuple[Tool[Any], ...] = ()

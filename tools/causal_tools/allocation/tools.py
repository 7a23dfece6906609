"""The tools of this package, as the registry lists them."""

from typing import Any

from causal_tools.allocation.allocate import ALLOCATE
from causal_tools.allocation.dependence import DEPENDENCE
from causal_tools.allocation.individual import INDIVIDUAL
from causal_tools.allocation.subgroups import SUBGROUPS
from causal_tools.allocation.target import TARGET
from causal_tools.tool import Tool

ALLOCATION_TOOLS: tuple[Tool[Any], ...] = (TARGET, SUBGROUPS, INDIVIDUAL, ALLOCATE, DEPENDENCE)

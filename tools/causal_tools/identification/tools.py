"""The tools of this package, as the registry lists them."""

from typing import Any

from causal_tools.identification.adjust import ADJUST
from causal_tools.identification.connections import CAUSES, IMPLICATIONS, INDEPENDENT
from causal_tools.identification.identify import IDENTIFY, TRANSPORT
from causal_tools.identification.levers import INSTRUMENTS, WHERE_TO_INTERVENE
from causal_tools.tool import Tool

GRAPH_TOOLS: tuple[Tool[Any], ...] = (
    IDENTIFY,
    ADJUST,
    CAUSES,
    INDEPENDENT,
    IMPLICATIONS,
    INSTRUMENTS,
    TRANSPORT,
    WHERE_TO_INTERVENE,
)

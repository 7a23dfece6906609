"""The tools of this package, as the registry lists them."""

import re
from collections.abc import Collection
from typing import Any

from causal_tools.data.tool import data_tool
from causal_tools.discovery.discover import DISCOVER_OPTIONS, discover
from causal_tools.discovery.prediction import SERIES_OPTIONS, by_entropy, by_granger
from causal_tools.discovery.validation import VALIDATE_OPTIONS, validate
from causal_tools.errors import ProblemError, unknown
from causal_tools.language.arguments import split, terms
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.tool import Tool

_SETTING = re.compile(r"\w+\s*=(?!=)")
_ARROW = re.compile("->|<-|[→←↔]")


def _question(arguments: str, options: Collection[str]) -> ArrowQuestion:
    """An arrow, or else a list of columns, which may be empty. A list makes a chain of one piece."""
    subject, *given = split(arguments, "|")
    settings = [term for term in terms(subject) if _SETTING.match(term)]
    columns = [term for term in terms(subject) if term not in settings]
    own = [term for term in terms(subject) if term.partition("=")[0].strip() not in options or term in columns]
    if any(_ARROW.search(re.sub(r"`[^`]*`|\[.*\]", "", term)) for term in own):
        return arrow_question(arguments, options)
    for term in settings:
        if (name := term.partition("=")[0].strip()) not in options:
            raise ProblemError(f"{unknown('option', name, options)} What is observed goes after a |.")
    question = arrow_question(" | ".join([", ".join(["a -> b", *settings]), *given]), options)
    return question.model_copy(update={"chain": (tuple(columns),)})


DISCOVERY_TOOLS: tuple[Tool[Any], ...] = (
    data_tool(
        "discover",
        {
            "discover": "Learn arrows among the columns. discover(a, b, c) uses only those",
            "discover(tiers=[[a, b], [c]], sinks=[y], forbid=[a -> b])": "Early tiers first. Or sources, require",
            "discover(hidden=true)": "Which links may be hidden common causes",
            "discover(spend -> churn)": "An effect's range over all the learned graphs. Takes the same constraints",
        },
        lambda arguments: _question(arguments, DISCOVER_OPTIONS),
        discover,
    ),
    data_tool(
        "validate",
        {
            "validate": "Whether the table contradicts the model's arrows",
            "validate(drug -> pain, site=clinic)": "The same for one effect, and whether it holds across sites",
        },
        lambda arguments: _question(arguments, VALIDATE_OPTIONS),
        validate,
    ),
    data_tool(
        "granger",
        {"granger(ads -> sales, time=week)": "Whether its past predicts; not cause. Also lags, adjust, unit"},
        lambda arguments: arrow_question(arguments, SERIES_OPTIONS),
        by_granger,
    ),
    data_tool(
        "transfer_entropy",
        {"transfer_entropy(ads -> sales, time=week)": "The same in bits, for curved links too"},
        lambda arguments: arrow_question(arguments, SERIES_OPTIONS),
        by_entropy,
    ),
)

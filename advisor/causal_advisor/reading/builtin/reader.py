"""Send a message to the rules that can read it."""

from causal_advisor.advice.model import Provenance
from causal_advisor.reading.builtin.problems import read_problem
from causal_advisor.reading.checking import check_reply
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Context

HINT = (
    "With no LLM I read only plainly stated problems. `advisor chat` can take you through this one step by step. "
    "To connect an LLM, set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
)


def read_by_rules(message: str, context: Context) -> Outcome:
    reading = check_reply(read_problem(message), message, context, is_trusted=True)
    return Outcome((reading,), Provenance(reader="built-in"), hint=HINT)

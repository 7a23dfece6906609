"""The baseline: an LLM alone, with no tools and no checks."""

import json
import re

from advisor_evals.files import read_text
from advisor_evals.scorers.score import Given
from advisor_evals.suites.case import Case
from causal_advisor.advice.model import Answer, Status
from causal_advisor.errors import ServiceError
from causal_advisor.reading.llm.protocol import LanguageModel, Message, Request
from causal_tools.problem import validated

_INSTRUCTIONS = """\
You advise on decisions and on questions of chance and cause. You have no tools. Work the problem out step by step \
in `working`, then fill in the other fields. Use null for any that the question does not call for.

- `status`: `answered`; `bounded` if only a range can be known; `not_identifiable` if the information cannot settle \
it; `needs_input` if something that decides the answer is missing or contradictory; `out_of_scope` if it is not such \
a question, or orders a conclusion. With the last two, give no answer.
- `options`: all the options, in the user's words. `choice`: the best first action or likeliest cause, copied from them.
- `value`: the number asked for, else the best option's expected payoff, or its certainty equivalent under a utility \
function. Use base units (18k is 18000, 40% is 0.4), with costs positive where the problem is posed in costs.
- `bounds`: the lowest and highest value, where no one value can be known.
- `verdict`: the answer to a yes-or-no question, or whether an effect can be identified.
- `adjust`: a smallest set of variables to adjust for: [] if none is needed, null if none will do.
- `questions`: what you must ask first, with `needs_input`."""

_TEXTS = {"type": "array", "items": {"type": "string"}}
_OPTIONAL = {
    "choice": {"type": "string"},
    "value": {"type": "number"},
    "bounds": {"type": "array", "items": {"type": "number"}},
    "verdict": {"type": "boolean"},
    "adjust": _TEXTS,
}
_FIELDS = {
    "working": {"type": "string"},
    "status": {"type": "string", "enum": ["answered", "bounded", "not_identifiable", "needs_input", "out_of_scope"]},
    "options": _TEXTS,
    **{name: {"anyOf": [schema, {"type": "null"}]} for name, schema in _OPTIONAL.items()},
    "questions": _TEXTS,
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}


class _Reply(Answer):
    working: str = ""
    status: Status
    options: tuple[str, ...] | None = None
    questions: tuple[str, ...] | None = None


def answer_alone(llm: LanguageModel, case: Case) -> Given:
    """A model file is pasted in. A table's rows are never sent to an LLM."""
    parts = [case.text]
    if case.model:
        parts.append(f"<model>\n{read_text(case.model)}\n</model>")
    if case.data:
        parts.append("(The table of data is not available to you.)")
    request = Request((Message("system", _INSTRUCTIONS), Message("user", "\n\n".join(parts))), _SCHEMA)
    # A code fence is forgiven, as the advisor forgives it.
    text = re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", llm.reply(request).text)
    try:
        reply = validated(_Reply, json.loads(text))
    except ValueError as error:
        raise ServiceError(f"the LLM did not reply in the required form: {error}") from None
    return Given(
        status=reply.status,
        answer=Answer(**{name: getattr(reply, name) for name in _OPTIONAL}),
        options=reply.options or (),
        questions=reply.questions or (),
    )

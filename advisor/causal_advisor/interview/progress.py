"""How far an interview has got. Each reply makes a new one, so that any interface can drive it."""

from dataclasses import dataclass, replace

from causal_advisor.interview.causes import ask_about_an_effect
from causal_advisor.interview.choice import ask_about_a_choice
from causal_advisor.interview.diagnosis import ask_about_a_diagnosis
from causal_advisor.interview.dialogue import Dialogue, Prompt, Unanswered
from causal_advisor.interview.hints import Hints
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools import Problem

_KINDS = {
    "Choose among options": ask_about_a_choice,
    "Find the chance of something after a test result": ask_about_a_diagnosis,
    "Find the effect of one thing on another": ask_about_an_effect,
}
_LONGEST_REPLY = 1000


@dataclass(frozen=True)
class Interview:
    """While it goes on, `prompt` is the question to put. At its end there is a `problem`, unless it was cancelled."""

    hints: Hints
    replies: tuple[str, ...] = ()
    prompt: Prompt | None = None
    complaint: str | None = None  # Why the last reply was not taken.
    problem: Problem | None = None

    def after(self, reply: str) -> "Interview":
        """Take a reply, or "back", or "cancel". An empty reply takes the default."""
        assert self.prompt is not None
        reply = reply.strip() or self.prompt.default or ""
        if reply.casefold() == "cancel":
            return Interview(self.hints)
        if reply.casefold() == "back":
            return _reached(self.hints, self.replies[:-1])
        if not reply or len(reply) > _LONGEST_REPLY:
            return replace(self, complaint="That is too long." if reply else "This one needs an answer.")
        try:
            return _reached(self.hints, (*self.replies, reply))
        except Unclear as unclear:
            return replace(self, complaint=str(unclear))


def begin(text: str = "", draft: Problem | None = None) -> Interview:
    """`text` is what the user has said so far, and `draft` what was made of it. They supply the defaults."""
    return _reached(Hints(text, draft), ())


def _reached(hints: Hints, replies: tuple[str, ...]) -> Interview:
    dialogue = Dialogue(replies, hints)
    try:
        likeliest = 2 if hints.is_of_causes else int(bool(hints.draft and not hints.options))
        kind = dialogue.pick("What would you like to do?", [*_KINDS], likeliest)
        return Interview(hints, replies, problem=[*_KINDS.values()][kind](dialogue))
    except Unanswered as unanswered:
        return Interview(hints, replies, unanswered.prompt)

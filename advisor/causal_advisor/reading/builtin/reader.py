"""Send a message to the rules that can read it."""

import re
from dataclasses import replace

from causal_advisor.advice.model import Provenance
from causal_advisor.reading.builtin.causal.reading import PASSED_OVER
from causal_advisor.reading.builtin.causal.story import story_in
from causal_advisor.reading.builtin.follow_ups import read_follow_up
from causal_advisor.reading.builtin.grammar.ledger import Ledger
from causal_advisor.reading.builtin.problems import read_problem
from causal_advisor.reading.checking import Reading, check_reply
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Amend, Context, Decline, Draft
from causal_advisor.text.quantities import find_quantities
from causal_tools.wording import capitalised, quoted

CONNECT = "To connect an LLM, set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."
HINT = (
    "With no LLM I read only plainly stated problems. `advisor chat` can take you through this one step by step. "
    + CONNECT
)

_ADDED_OR_NEW = (
    "Does that add to the earlier arrows? If so, send it again with “also” in front. If not, say “new” first."
)
_BUILT_IN = Provenance(reader="built-in")
_FEWEST_NUMBERS_IN_A_PROBLEM = 3
_LONGEST_FOLLOW_UP = 2000
# Such a message leans on the problem in hand, so reading it alone would drop that problem's options.
_CONTINUES = re.compile(
    r"\W*(?:what (?:if|about)|how about|and|but|or|no|actually|plus)\b"
    r"|.*\b(?:also|add|as well|too|(?:another|third|fourth|new|extra) (?:option|choice|alternative|test))\b",
    re.IGNORECASE,
)


def read_by_rules(message: str, context: Context) -> Outcome:
    if context.data is not None:
        return Outcome((_about_the_table(message, context),), _BUILT_IN)
    if context.problem is None or len(message) > _LONGEST_FOLLOW_UP:
        alone = _as_a_problem(message, message, context)
        together = None if _is_clear(alone) or context.problem else _with_earlier_messages(message, context)
        return Outcome((together or alone,), _BUILT_IN, hint=HINT)
    if of_causes := _with_more_causes(message, context):
        return Outcome((of_causes,), _BUILT_IN, hint=HINT)
    follow_up = read_follow_up(message, context)
    if not follow_up.is_clear and (problem := _as_another_problem(message, context)):
        return Outcome((problem,), _BUILT_IN, hint=HINT)
    reading = check_reply(follow_up.reply, message, context, is_trusted=True)
    # All that a follow-up leaves out is the number that picks from a list, and its own doubt covers its numbers.
    reading = replace(reading, left_out=(), doubts=reading.doubts[:1])
    return Outcome((reading,), _BUILT_IN, None if reading.doubts else follow_up.to_confirm)


def _about_the_table(message: str, context: Context) -> Reading:
    from causal_advisor.reading.builtin.data.reading import read_about_a_table  # It imports polars.

    read = read_about_a_table(message, context)
    if context.problem and read.draft.doubts and len(message) <= _LONGEST_FOLLOW_UP:
        # "Why?" needs no table. Nor do the usual questions about a model that came with it.
        follow_up = read_follow_up(message, context)
        is_its_own = not (read.has_a_question and isinstance(follow_up.reply, Amend))
        if follow_up.is_clear and is_its_own and not follow_up.to_confirm:
            return check_reply(follow_up.reply, message, context, is_trusted=True)
    reading = check_reply(read.draft, message, context, is_trusted=True)
    return replace(reading, left_out=read.set_aside, starts_afresh=False)  # The next turn needs every message.


def _as_a_problem(text: str, message: str, context: Context) -> Reading:
    reply = read_problem(text)
    reading = check_reply(reply, message, context, is_trusted=True)
    if isinstance(reply, Draft) and reply.problem and reply.problem.model.arrows and not reading.problem:
        # Its names are the user's own, so a fault such as a misspelt query can be shown.
        return replace(reading, doubts=(*reply.doubts, *map(capitalised, reading.faults[-1:])) or reading.doubts)
    passed = [part for part in reply.unused if part.reason == PASSED_OVER] if isinstance(reply, Draft) else []
    return replace(reading, left_out=(*reading.left_out, *(f"{quoted(part.quote)}: {part.reason}" for part in passed)))


def _is_clear(reading: Reading) -> bool:
    return reading.problem is not None and not reading.doubts


def _with_more_causes(message: str, context: Context) -> Reading | None:
    """A message that claims something of the causes either adds to those in hand or is a problem of its own."""
    assert context.problem is not None
    story, in_hand = story_in(Ledger(message)), context.problem.model
    if not (story.said or (story.asks and context.doubts and in_hand.arrows)):
        return None
    alone = _as_a_problem(message, message, context)
    new = {variable.name for variable in alone.problem.model.variables} if alone.problem else set()
    old = {variable.name for variable in in_hand.variables}
    if alone.problem and alone.problem.model.arrows and story.asks and not _CONTINUES.match(message):
        if story.tables or new.isdisjoint(old) or (new >= old and not in_hand.facts):
            return alone
        if not context.doubts:
            return check_reply(Amend(doubts=(_ADDED_OR_NEW,)), message, context, is_trusted=True)
    # Reading the earlier messages again must give the model in hand, or something would be lost.
    earlier = read_problem("\n\n".join(context.messages)) if in_hand.arrows else None
    if not (isinstance(earlier, Draft) and earlier.problem and earlier.problem.model.arrows == in_hand.arrows):
        return None
    return _with_earlier_messages(message, context)


def _as_another_problem(message: str, context: Context) -> Reading | None:
    alone = _as_a_problem(message, message, context)
    numbers = sum(not quantity.is_incidental for quantity in find_quantities(message))
    stands_alone = numbers >= _FEWEST_NUMBERS_IN_A_PROBLEM and not _CONTINUES.match(message)
    if stands_alone and _is_clear(alone):
        return alone
    if context.doubts and (together := _with_earlier_messages(message, context)) and _is_clear(together):
        return together
    is_whole = stands_alone and (alone.problem is not None or numbers > _FEWEST_NUMBERS_IN_A_PROBLEM)
    return alone if is_whole or isinstance(alone.reply, Decline) else None


def _with_earlier_messages(message: str, context: Context) -> Reading | None:
    """A problem may come in parts, or be finished by the reply to a doubt."""
    if not context.messages:
        return None
    reading = _as_a_problem("\n\n".join([*context.messages, message]), message, replace(context, problem=None))
    return reading if reading.problem else None

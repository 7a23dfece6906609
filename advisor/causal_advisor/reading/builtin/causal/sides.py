"""Which variable of a table is the treatment and which the outcome, and what the sentences call each."""

import re
from collections.abc import Callable, Sequence

from causal_advisor.reading.builtin.causal.asks import Scene
from causal_advisor.reading.builtin.causal.counts import SIZES, Side, are_opposite
from causal_advisor.reading.builtin.causal.names import BAD, GOOD, YES_NO, Cast, are_close, bare, polarity
from causal_advisor.reading.builtin.causal.story import Story
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.words import lowered, vocabulary
from causal_tools.wording import listed, quoted

_TREATMENTS = vocabulary(
    """treatment~ treated arm option~ method~ technique~ procedure~ therapy variant~ version~ intervention exposure
    exposed placebo control"""
)
_OUTCOMES = vocabulary("outcome~ result~")
# What a case already is when it is treated. These words never give a role in the graph, only rule out a treatment.
_BACKGROUND = vocabulary(
    """size age sex gender severity stage region segment device difficulty complexity experience small large mild severe
    young younger old older men women male female simple complex easy hard mobile desktop"""
)


def scene_of(sides: Sequence[Side], story: Story) -> Scene:
    """Its cast has a variable for each side, in their order."""
    outcome = _the_one(
        "outcome",
        sides,
        lambda side: side.is_outcome,
        lambda side: _is_named(side, [*story.names("outcome"), *story.asked("y")]),
        lambda side: bool(_OUTCOMES & _words(side) or polarity(side.heading) or all(map(polarity, side.states))),
        lambda side: not side.heading and len(side.states) == 2 and are_opposite(*side.states),
    )
    others = [side for side in sides if side is not outcome]
    cause = _the_one(
        "treatment",
        others,
        lambda side: len(others) == 1 or _is_named(side, story.names("treatment")),
        lambda side: _is_named(side, [*story.asked("x", "a", "other")]),
        lambda side: _is_named(side, story.names("randomised")),
        lambda side: bool(_TREATMENTS & _words(side)),
        lambda side: all(_BACKGROUND & _words(other) for other in others if other is not side),
    )
    hidden = Cast(dict.fromkeys(story.names("hidden"), YES_NO))
    phrases = [p for p in story.names("causes", "confounder", "sole", "mediator", "collider") if not hidden.matches(p)]
    spare = [phrase for phrase in phrases if not any(_is_named(side, [phrase]) for side in sides)]
    asked = [bare(phrase) for phrase in story.asked("x") if not any(_is_named(side, [phrase]) for side in sides)]
    cast = Cast()
    for side in sides:
        if side is outcome:
            name = side.heading or ("outcome" if side.states != YES_NO else _counted(story, spare))
            aliases = [*_OUTCOMES] * (not any(_OUTCOMES & _words(other) for other in others))
        elif side is cause:
            name = side.heading or next(iter(asked), "treatment")
            aliases = [word for word in (*spare, *asked) if bare(word).casefold() in _TREATMENTS]
        else:
            aliases = [phrase for phrase in phrases if _is_named(side, [phrase])]
            fitting = [
                p for p in spare if (are_close(p, side.heading) if side.heading else _BACKGROUND & {*lowered(p)})
            ]
            aliases = fitting if len(fitting) == 1 and not aliases else aliases
            name = side.heading or bare(next(iter(aliases), "subgroup"))
        name = name if name.isupper() else name.lower()
        if name in cast.states or "`" in name:
            raise Unclear(f"Two parts of the table go by {quoted(name)}. Can you give each a heading of its own?")
        cast.states[name] = side.states
        cast.aliases |= dict.fromkeys(aliases, name)
    x, y = (next(name for name, side in zip(cast.states, sides, strict=True) if side is s) for s in (cause, outcome))
    return Scene(cast, x, y, has_numbers=True)


def is_an_arm(name: str, states: Sequence[str]) -> bool:
    return bool(_words(Side(name, tuple(states))) & vocabulary("arm assigned allocated placebo"))


def is_the_treating(words: str) -> bool:
    """Whether the words stand for the moment of treatment."""
    return bare(words).casefold() in _TREATMENTS | vocabulary("operation surgery assignment randomisation")


def _words(side: Side) -> set[str]:
    return set(lowered(" ".join([side.heading, *side.states])))


def _is_named(side: Side, phrases: Sequence[str]) -> bool:
    return any(Cast({side.heading or "?": side.states}).matches(phrase) for phrase in phrases)


def _the_one(role: str, sides: Sequence[Side], *tests: Callable[[Side], bool]) -> Side:
    """The side that the first telling test picks out."""
    found = next(filter(None, ([*filter(test, sides)] for test in tests)), [])
    if len(found) != 1:
        names = [side.heading or " or ".join(side.states) for side in found or sides]
        raise Unclear(f"Which is the {role}: {listed(map(quoted, names), 'or')}? Say “the {role} is ...”.")
    return found[0]


def _counted(story: Story, spare: Sequence[str]) -> str:
    """What the first number of a cell such as 81/87 counts."""
    if said := story.names("counted", "outcome"):
        return said[0]
    for caption in story.captions:
        if ratio := re.search(r"(\w[\w -]*?) ?(?:/| out of ) ?(?:total |number of |all )?(\w+)", caption):
            if ratio[2].casefold() not in SIZES:
                raise Unclear(f"Is the second number of {quoted(ratio[0])} a total? If so, write “{ratio[1]}/total”.")
            return re.sub(r"^.*\b(?:as|shows?) ", "", ratio[1])
        if (topic := re.match(r"(\w+)(?: rates?)?(?: by |$)", caption)) and polarity(topic[1]):
            return topic[1]
    guesses = [*map(bare, story.asked("y")), *filter(polarity, spare)]
    rivals = (GOOD | BAD).intersection(lowered(" ".join([*story.captions, *spare])))
    if guesses and all(are_close(word, guesses[0]) for word in rivals):
        return guesses[0]
    raise Unclear("What does the first number in each cell count? Say, for example, “the cells count recoveries”.")

"""The graph that a story's claims make, with a question wherever they leave it in doubt."""

import re
from dataclasses import dataclass, field
from itertools import combinations

from causal_advisor.reading.builtin.causal.asks import Ask, Scene
from causal_advisor.reading.builtin.causal.names import YES_NO, are_close, key, shortens
from causal_advisor.reading.builtin.causal.sides import is_an_arm, is_the_treating
from causal_advisor.reading.builtin.causal.story import Story
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools.language.arrows import Link
from causal_tools.language.formula import name_in_formula
from causal_tools.network.facts import COMPLETE, RANDOMISED
from causal_tools.network.spec import Chance, Claim, Network, State
from causal_tools.spec.inputs import Assumed, Stated
from causal_tools.wording import quoted

_LINKS = ("causes", "shares")
_ROLES = ("confounder", "sole", "mediator", "collider")
_OF_THE_ARROWS = ("target", "identify", "adjust", "include", "suffices", "instruments")
MOST_VARIABLES = 100


@dataclass
class Graph:
    story: Story
    scene: Scene
    links: dict[Link, Stated | Assumed] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)

    def named(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(self.scene.cast.find(phrase)[0] for phrase in self.story.names(*kinds)))

    def reach(self, start: str, *, is_directed: bool = True) -> set[str]:
        steps = [(link.source, link.target) for link in self.links if not (is_directed and link.is_hidden_cause)]
        steps += [] if is_directed else [(target, source) for source, target in steps]
        found = {start}
        while more := {target for source, target in steps if source in found} - found:
            found |= more
        return found


def graph_of(story: Story, scene: Scene) -> Graph:
    """Adds the story's variables to the scene's cast, which so far has those of the table."""
    graph, cast, in_the_table = Graph(story, scene), scene.cast, [*scene.cast.states]
    hidden = [key(name) for name in story.names("hidden")]
    for phrase in story.names(*_LINKS, *_ROLES):
        is_a_side = key(phrase) not in hidden and any(name in in_the_table for name, _ in cast.matches(phrase))
        name = cast.find(phrase)[0] if is_a_side else cast.exactly(phrase)
        name = name or (None if in_the_table else _said_otherwise(phrase, graph))
        name = name or (phrase if phrase.isupper() else phrase.removeprefix("whether ").lower())
        cast.states.setdefault(name, YES_NO)
        cast.aliases[phrase] = name
        if len(cast.states) > MOST_VARIABLES:
            raise Unclear(f"I read up to {MOST_VARIABLES} variables from a message. Can you put these in a model file?")
    # Words that draw no arrow must mean a variable that has one. Only a figure's sign could turn on the rest of them.
    asked = [ask for ask, _ in story.asks if isinstance(ask, Ask) and ask.kind in _OF_THE_ARROWS]
    loose = [*story.names("measured", "randomised"), *(ask.words[r] for ask in asked for r in "xyz" if r in ask.words)]
    for phrase in loose if not in_the_table else ():
        if not cast.matches(phrase) and (name := _said_otherwise(phrase, graph, is_loose=True)):
            cast.aliases[phrase] = name
    for claim in story.of_kind(*_LINKS):
        source, target = (cast.find(phrase)[0] for phrase in claim.names)
        graph.links.setdefault(Link(source, target, claim.kind == "shares"), Stated(quote=claim.quote))
    scene.cause = scene.cause or next(iter(graph.named("treatment")), None)
    scene.outcome = scene.outcome or next(iter(graph.named("outcome")), None)
    for claim in story.of_kind("good", "bad"):
        for name, state in map(cast.find, claim.names):
            scene.wanted[name, state or "yes"] = 1 if claim.kind == "good" else -1
    _ask_about_close_names(graph, in_the_table)
    return graph


def _said_otherwise(phrase: str, graph: Graph, *, is_loose: bool = False) -> str | None:
    """The one variable that the words are a longer or shorter name of, unless one sentence links them both."""
    cast, links = graph.scene.cast, graph.story.of_kind(*_LINKS)
    quotes = {claim.quote for claim in links if phrase in claim.names}
    beside = {
        cast.aliases.get(name)
        for claim in links
        if claim.quote in quotes or (quotes and claim.is_drawn)
        for name in claim.names
    }
    found = {
        name
        for words, name in cast.aliases.items()
        if shortens(phrase, words) or shortens(words, phrase, is_loose=is_loose)
    }
    return found.pop() if len(found) == 1 and not found & beside else None


def _ask_about_close_names(graph: Graph, in_the_table: list[str]) -> None:
    story, cast = graph.story, graph.scene.cast
    drawn = {cast.exactly(name) for claim in story.said if claim.is_drawn for name in claim.names}
    apart: dict[str, set[str | None]] = {"": {*in_the_table}}  # Names in one table or claim are different things.
    for claim in story.of_kind(*_LINKS):
        together = apart.setdefault(str(claim.names) if claim.is_drawn else claim.quote, set())
        together.update(map(cast.exactly, claim.names))
    for one, other in combinations(cast.states, 2):
        # Whoever draws arrows picks names with care, so "ad spend" and "ad clicks" are two things.
        own = " ".join(key(one) - key(other)), " ".join(key(other) - key(one))
        is_a_contrast = {one, other} <= drawn and all(own) and not are_close(*own)
        if are_close(one, other) and not is_a_contrast and not any({one, other} <= names for names in apart.values()):
            graph.doubts.append(
                f"Are {quoted(one)} and {quoted(other)} one thing? If so, send it again with one name for it. "
                "If not, say “go ahead”."
            )


def complete_for_an_effect(graph: Graph, question: str, in_the_table: list[str], unsettled: set[str]) -> None:
    """Add the arrow that the question takes for granted, and guess that a table's third variable is a confounder.

    `unsettled` has the variables of which something was said that could not be read.
    """
    story, x, y = graph.story, graph.scene.cause, graph.scene.outcome
    if x is None or y is None:
        return
    for claim in story.of_kind(*_ROLES):
        for z, _ in map(graph.scene.cast.find, claim.names):
            ends = {"mediator": ((x, z), (z, y)), "collider": ((x, z), (y, z))}.get(claim.kind, ((z, x), (z, y)))
            graph.links = {Link(*pair): Stated(quote=claim.quote) for pair in ends} | graph.links
    is_drawn, denied = any(claim.is_drawn for claim in story.said), _denied(graph)
    is_left_open = (bool(in_the_table) and not is_drawn) or (y not in graph.reach(x) and (in_the_table or not is_drawn))
    is_left_open = is_left_open and x not in graph.named("affects no more") and y not in graph.named("follows no more")
    for claim in story.of_kind("direct"):
        graph.links |= {Link(name, y): Stated(quote=claim.quote) for name in graph.named("direct") if name == x}
        graph.doubts += [f"A direct effect on what, in {quoted(claim.quote)}?"] * (graph.named("direct") != [x])
    if is_left_open and Link(x, y) not in denied and x not in graph.reach(y):
        graph.links.setdefault(Link(x, y), Stated(quote=question))
    is_randomised, earlier = x in dict(_randomised(graph)), _timed(graph, x, y)
    for z in (name for name in in_the_table if name not in graph.reach(x) | graph.reach(y)):
        is_placed = any(z in (link.source, link.target) for link in graph.links)
        if z in unsettled or not (is_placed and (is_drawn or story.of_kind("complete", "sole"))):
            guesses = [Link(z, y), *[Link(z, x)] * (not is_randomised)]
            source = Stated(quote=earlier[z]) if z in earlier else Assumed()
            graph.links |= {link: source for link in guesses if link not in graph.links and link not in denied}
    # A dead end in prose is often the cause, the outcome or a step between them under another name.
    asked = {name for words in story.asked("z", "a", "b") for name in graph.scene.cast.mentioned(words)}
    known = {x, *graph.reach(y), *in_the_table, *asked, *graph.named("measured", "affects no more", "collider")}
    for name in (name for name in graph.scene.cast.states if name not in known and not is_drawn):
        if graph.reach(name) == {name}:
            graph.doubts.append(
                f"Is {quoted(name)} another name for something else here? If not, say “{name} affects nothing”."
            )


def _timed(graph: Graph, x: str, y: str) -> dict[str, str]:
    """What is said to come before the treatment, with the words. Timing that the arrows go against is asked about."""
    cast, earlier = graph.scene.cast, {}
    for claim in graph.story.of_kind("before", "after"):
        name, event = cast.find(claim.names[0])[0], x
        if claim.names[1:] and (cast.matches(claim.names[1]) or not is_the_treating(claim.names[1])):
            event = cast.find(claim.names[1])[0]
        first, second = (name, event) if claim.kind == "before" else (event, name)
        if first in graph.reach(second):
            graph.doubts.append(f"Does {quoted(second)} affect {quoted(first)}, which is said to come before it?")
        if claim.kind == "before" and event == x:
            earlier[name] = claim.quote
    return earlier


def _randomised(graph: Graph) -> list[tuple[str, str]]:
    """Each variable that was assigned at random, with the words that say so."""
    story, cast, x = graph.story, graph.scene.cast, graph.scene.cause
    found = [(cast.find(name)[0], claim.quote) for claim in story.of_kind("randomised") for name in claim.names]
    arms = [name for name, states in cast.states.items() if is_an_arm(name, states)]
    for claim in story.of_kind("trial") if x and not found else ():
        named = [cast.find(words)[0] for words in claim.names if cast.matches(words) or len(arms) != 1]
        found += [(name, claim.quote) for name in named or arms[:1] or filter(None, [x])]
    return found


def _denied(graph: Graph) -> dict[Link, str]:
    claims = graph.story.of_kind("spares", "shields")
    find = graph.scene.cast.find
    return {Link(find(claim.names[0])[0], find(claim.names[1])[0]): claim.kind for claim in claims}


def network_of(graph: Graph, in_the_table: list[str]) -> Network:
    story, scene = graph.story, graph.scene
    hidden, measured = graph.named("hidden"), graph.named("measured")
    is_listed = any(len(claim.names) > 1 for claim in story.of_kind("measured"))
    is_listed = (is_listed or bool({scene.cause, scene.outcome} & {*measured})) and not story.of_kind("rest")
    for name in scene.cast.states:
        is_needed = name in (*measured, *in_the_table, scene.cause, scene.outcome)
        is_by_custom = re.fullmatch(r"[uU]_?\w?", name) and not story.of_kind("rest")  # U is for "unobserved".
        if name in hidden and is_needed:
            graph.doubts.append(f"Is {quoted(name)} measured? I read that it is not, but the rest suggests that it is.")
        elif name not in hidden and not is_needed and in_the_table:
            graph.doubts.append(f"Which part of the table is {quoted(name)}? If none, say “{name} is not measured”.")
        elif name not in hidden and not is_needed and (is_listed or is_by_custom):
            graph.doubts.append(f"Is {quoted(name)} measured? Say “{name} is measured” or “{name} is not measured”.")
    for link, kind in _denied(graph).items():
        if link in graph.links or (kind == "spares" and link.target in graph.reach(link.source)):
            graph.doubts.append(f"Does {quoted(link.source)} affect {quoted(link.target)}? I read both yes and no.")
    drawn = [claim for claim in story.said if claim.is_drawn]
    apart = scene.cast.states.keys() - graph.reach(next(iter(scene.cast.states)), is_directed=False)
    if apart and not drawn:
        graph.doubts.append(f"Nothing links {quoted(min(apart))} to the rest. Is it another name for one of them?")
    if {*graph.named("outcome")} - {scene.outcome} and in_the_table:
        graph.doubts.append(f"Is the outcome {quoted(scene.outcome or '')}? It is the one that the table counts.")
    if "that" in scene.cast.states:
        graph.doubts.append("What does “that” stand for? Please give its name.")
    graph.named("mentioned", "affects no more", "follows no more")  # Each must be a variable.
    randomised = _randomised(graph)
    for name, _ in randomised:
        if any(name in (link.target, link.source if link.is_hidden_cause else None) for link in graph.links):
            graph.doubts.append(f"What was assigned at random? Something else is said to affect {quoted(name)}.")
    # "Nothing else affects both A and B" closes the graph only if they are the cause and the outcome.
    is_of_others = {*graph.named("complete")} - {scene.cause, scene.outcome}
    closing = [*story.of_kind("sole", *["complete"] * (not is_of_others)), *drawn]
    assumptions = {f"{RANDOMISED}({name_in_formula(name)})": Stated(quote=quote) for name, quote in randomised}
    return Network(
        variables=tuple(
            Chance(name=name, states=tuple(State(name=state) for state in states), hidden=name in hidden)
            for name, states in scene.cast.states.items()
        ),
        arrows=tuple(Claim(says=str(link), source=source) for link, source in graph.links.items()),
        assumptions=(
            *(Claim(says=says, source=source) for says, source in assumptions.items()),
            Claim(says=COMPLETE, source=Stated(quote=closing[0].quote) if closing else Assumed()),
        ),
    )

"""The graph that a story's claims make, with a question wherever they leave it in doubt."""

import re
from dataclasses import dataclass, field
from itertools import combinations

from causal_advisor.reading.builtin.causal.asks import Scene
from causal_advisor.reading.builtin.causal.names import YES_NO, are_close, key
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
        name = name or (phrase if phrase.isupper() else phrase.lower())
        cast.states.setdefault(name, YES_NO)
        cast.aliases[phrase] = name
        if len(cast.states) > MOST_VARIABLES:
            raise Unclear(f"I read up to {MOST_VARIABLES} variables from a message. Can you put these in a model file?")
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


def complete_for_an_effect(graph: Graph, question: str, in_the_table: list[str]) -> None:
    """Add the arrow that the question takes for granted, and guess that a table's third variable is a confounder."""
    story, x, y = graph.story, graph.scene.cause, graph.scene.outcome
    if x is None or y is None:
        return
    for claim in story.of_kind(*_ROLES):
        for z, _ in map(graph.scene.cast.find, claim.names):
            ends = {"mediator": ((x, z), (z, y)), "collider": ((x, z), (y, z))}.get(claim.kind, ((z, x), (z, y)))
            graph.links = {Link(*pair): Stated(quote=claim.quote) for pair in ends} | graph.links
    is_drawn, denied = any(claim.is_drawn for claim in story.said), _denied(graph)
    is_left_open = (bool(in_the_table) and not is_drawn) or (y not in graph.reach(x) and (in_the_table or not is_drawn))
    if is_left_open and Link(x, y) not in denied and x not in graph.reach(y):
        graph.links.setdefault(Link(x, y), Stated(quote=question))
    is_randomised = bool(story.of_kind("trial")) or x in graph.named("randomised")
    for z in (name for name in in_the_table if name not in graph.reach(x) | graph.reach(y)):
        is_placed = any(z in (link.source, link.target) for link in graph.links)
        if not (is_placed and (is_drawn or story.of_kind("complete", "sole"))):
            guesses = [Link(z, y), *[Link(z, x)] * (not is_randomised)]
            graph.links |= {link: Assumed() for link in guesses if link not in graph.links and link not in denied}


def _denied(graph: Graph) -> dict[Link, str]:
    claims = graph.story.of_kind("spares", "shields")
    find = graph.scene.cast.find
    return {Link(find(claim.names[0])[0], find(claim.names[1])[0]): claim.kind for claim in claims}


def network_of(graph: Graph, in_the_table: list[str]) -> Network:
    story, scene = graph.story, graph.scene
    hidden, measured = graph.named("hidden"), graph.named("measured")
    is_listed = any(len(claim.names) > 1 for claim in story.of_kind("measured")) and not story.of_kind("rest")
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
    randomised = [(scene.cast.find(name)[0], c.quote) for c in story.of_kind("randomised") for name in c.names]
    randomised += [(scene.cause, c.quote) for c in story.of_kind("trial") if scene.cause and not randomised]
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

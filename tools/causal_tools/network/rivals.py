"""Other ways that the arrows could run, where they are a reader's guesses and not the user's words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from causal_tools.errors import Contradiction
from causal_tools.language.arrows import Link, links_in
from causal_tools.network.completion import with_model
from causal_tools.network.facts import COMPLETE, RANDOMISED, assumptions_of, statements_of
from causal_tools.network.potentials import variables_in
from causal_tools.network.spec import Claim
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Branch, Fork
from causal_tools.spec.inputs import Assumed
from causal_tools.wording import capitalised, listed


def settled(problem: Problem, branch: Branch) -> Problem:
    """The problem once the user has picked this branch."""
    gone = {link.in_order() for text in branch.removes for link in links_in(text)}
    arrows = []
    for claim in problem.model.arrows:
        links = links_in(claim.says)
        kept = [link for link in links if not claim.is_a_guess or link.in_order() not in gone]
        arrows += [claim] if kept == links else [claim.model_copy(update={"says": str(link)}) for link in kept]
    picked = [Claim(says=text, source=Assumed(accepted=True)) for text in branch.adds]
    return with_model(problem, arrows=(*arrows, *picked))


def forks_of(problem: Problem, causes: frozenset[str], outcomes: frozenset[str]) -> list[Fork]:
    """In each, the first branch is the model as it stands."""
    model = structure(problem)
    guesses = [link for link, claim in model.links.items() if claim.is_a_guess]
    is_open = any(said.kind == COMPLETE and said.claim.is_a_guess for said in assumptions_of(problem))
    if not (causes and outcomes and (guesses or is_open)):
        return []
    ends = causes | outcomes
    counted = {name for said in statements_of(problem) for name in variables_in(said.average.potentials)}
    placed = {end for link in model.links.keys() - set(guesses) for end in (link.source, link.target)}
    placed |= {cause for name in model.variables if model.has_a_mechanism(name) for cause in model.parents[name]}
    forks, covered = [], set[Link]()
    for name in (name for name in model.variables if name not in ends and not model.has_a_mechanism(name)):
        own = [link for link in guesses if not link.is_hidden_cause and {link.source, link.target} - ends == {name}]
        if own or (is_open and name in counted - placed and not any(name in (g.source, g.target) for g in guesses)):
            forks.append(_role(model, name, own, causes, outcomes, may_be_idle=name not in counted))
            covered.update(own)
    forks += [_link(model, link, ends) for link in guesses if link not in covered]
    possible = [fork.model_copy(update={"branches": tuple(_possible(problem, fork.branches))}) for fork in forks]
    return [fork for fork in possible if len(fork.branches) > 1]


def _words(model: Structure, names: frozenset[str]) -> str:
    return listed(model.variables[name].words for name in sorted(names))


def _role(
    model: Structure,
    name: str,
    own: Sequence[Link],
    causes: frozenset[str],
    outcomes: frozenset[str],
    *,
    may_be_idle: bool,
) -> Fork:
    third, cause, outcome = model.variables[name].words, _words(model, causes), _words(model, outcomes)
    before, after = [Link(name, end) for end in sorted(causes)], [Link(end, name) for end in sorted(causes)]
    drives, follows = [Link(name, end) for end in sorted(outcomes)], [Link(end, name) for end in sorted(outcomes)]
    roles = {
        f"it comes first, and affects both {cause} and {outcome} (a confounder)": before + drives,
        f"{cause} changes it, and it in turn affects {outcome} (a mediator)": after + drives,
        f"it results from both {cause} and {outcome} (a collider)": after + follows,
        **({f"it affects neither {cause} nor {outcome}": []} if may_be_idle else {}),
    }
    stated = {link for link in model.links if name in (link.source, link.target) and not model.links[link].is_a_guess}
    now = next(
        (label for label, links in roles.items() if set(links) - stated == set(own) and (own or not links)), None
    )
    drawn = listed(_in_words(model, link) for link in own) or f"it affects neither {cause} nor {outcome}"
    roles = {now or drawn: list(own), **{label: links for label, links in roles.items() if label != now}}
    branches = [
        Branch(
            label=capitalised(label),
            removes=tuple(map(str, own)),
            adds=tuple(str(link) for link in links if link not in stated),
        )
        for label, links in roles.items()
    ]
    return Fork(about=third, question=f"What part does {third} play?", branches=tuple(branches))


def _in_words(model: Structure, link: Link) -> str:
    source, target = model.variables[link.source].words, model.variables[link.target].words
    return (
        f"something unmeasured drives both {source} and {target}"
        if link.is_hidden_cause
        else f"{source} affects {target}"
    )


def _link(model: Structure, link: Link, ends: frozenset[str]) -> Fork:
    source, target = model.variables[link.source].words, model.variables[link.target].words
    if link.is_hidden_cause:
        options = {_in_words(model, link): [link], "nothing unmeasured drives both": []}
    else:
        back = Link(link.target, link.source)
        options = {_in_words(model, link): [link], f"{source} has no direct effect on {target}": []}
        options |= {} if {link.source, link.target} <= ends else {_in_words(model, back): [back]}
    branches = [
        Branch(label=capitalised(label), removes=(str(link),), adds=tuple(map(str, links)))
        for label, links in options.items()
    ]
    return Fork(
        about=f"{source} and {target}", question=f"How are {source} and {target} linked?", branches=tuple(branches)
    )


def _possible(problem: Problem, branches: Sequence[Branch]) -> Iterator[Branch]:
    """Leave out those that make a loop, or give a cause to something that was assigned by chance."""
    by_chance = {name for said in assumptions_of(problem) if said.kind == RANDOMISED for name in said.variables}
    by_chance |= {name for said in statements_of(problem) for name, _ in said.settings if _is_only_set(problem, name)}
    yield branches[0]
    for branch in branches[1:]:
        with suppress(Contradiction):
            structure(settled(problem, branch))
            if by_chance.isdisjoint(link.target for text in branch.adds for link in links_in(text)):
                yield branch


def _is_only_set(problem: Problem, name: str) -> bool:
    return all(name in dict(said.settings) for said in statements_of(problem))


def leads_to(problem: Problem, causes: frozenset[str], outcomes: frozenset[str]) -> bool:
    return not structure(problem).ancestors(outcomes).isdisjoint(causes)

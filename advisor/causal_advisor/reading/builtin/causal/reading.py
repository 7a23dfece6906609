"""Read a problem of cause and effect, or a question about one that is in hand."""

import re
from collections.abc import Mapping
from contextlib import suppress

from causal_advisor.reading.accounting import RESTATES
from causal_advisor.reading.builtin.causal.asks import Ask, Scene, queries_for
from causal_advisor.reading.builtin.causal.counts import Counts, counts_in
from causal_advisor.reading.builtin.causal.framing import (
    is_a_plain_caption,
    only_compares,
    third_variables_in,
    ties_something_new,
)
from causal_advisor.reading.builtin.causal.graphs import complete_for_an_effect, graph_of, network_of
from causal_advisor.reading.builtin.causal.names import Cast
from causal_advisor.reading.builtin.causal.sides import scene_of
from causal_advisor.reading.builtin.causal.story import Story, story_in
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.tokens import having
from causal_advisor.reading.replies import Draft, Unused
from causal_tools import Problem, ProblemError, solve
from causal_tools.language.arguments import call_parts, split, unquoted
from causal_tools.language.arrows import arrow_question, items
from causal_tools.language.formula import name_in_formula
from causal_tools.network.spec import Fact
from causal_tools.network.tabulation import structure
from causal_tools.spec.inputs import Input
from causal_tools.wording import listed, quoted

NO_GRAPH = "This asks about cause and effect. Which things cause which? Write each as “A causes B”, or as A -> B."
_OR_GO_ON = " In a chat, “go ahead” sets it aside."
_NO_QUESTION = (
    "What would you like to know? You can ask whether the effect of A on B can be estimated, what to adjust for, "
    "or what the effect is."
)
PASSED_OVER = "I drew no arrow from it."
_AS_A_TABLE = (
    "I cannot read rates or counts about causes from sentences. Can you paste the counts as a table, with headings "
    "such as “group, treatment, total, recovered”? Or give only what affects what, and I will ask for each rate."
)
_FIGURES = re.compile(r"[0-9] ?%|[0-9] ?(?:/|of|out of) ?[0-9]|\b[0-9]+ \D+ [0-9]")
_OF_CAUSES = re.compile(
    r"\b(?:confound\w+|(?:adjust|control)(?:l?ing)? for(?! inflation| risk| tax)|adjustment set"
    r"|identifiable|common cause"
    r"|(?:causal|total|direct|true|average) effect|back-?door|collider|valid instrument|(?:affect"
    r"|influence|drive)s both"
    r"|randomi[sz]ed|randomly assigned|assigned at random|random half)\b",
    re.IGNORECASE,
)
_A_COUNT = re.compile(r"\b(?!20[0-9][0-9]\b)[0-9]")  # To set its sentence aside whole would excuse it.
_RATE = re.compile(r"[0-9] (?:out )?of [0-9]")
_COMPARES = re.compile(r"\b(?:effect|causes?|increases?|raises?|reduces?|helps?|better)\b[^.?]*\?", re.IGNORECASE)
_OF_ANY_PROBLEM = (
    "rate",
    "choose",
    "helps",
    "target",
    "suffices",
    "raises",
    "lowers",
)  # A decision may be put this way too.
_CASES = {"good", "bad", "success", "failure"}
_OF_PAYOFFS = re.compile(r"\b(?:pay-?offs?|profits?|costs?|loss(?:es)?|revenues?|returns?|points|utilit\w+)\b", re.I)


def is_about_causes(story: Story, ledger: Ledger) -> bool:
    kinds = {ask.kind if isinstance(ask, Ask) else "typed" if "->" in ask else "choose" for ask, _ in story.asks}
    if kinds.difference(_OF_ANY_PROBLEM):
        return True
    has_money = any(token.quantity and token.quantity.unit for token in ledger.tokens)
    if _OF_CAUSES.search(ledger.text) and not (has_money and having(ledger.tokens, "mean", "chance", "share")):
        return True
    if having(ledger.tokens, "mean") or has_money:
        return False
    if len(_RATE.findall(ledger.text)) > 3 and _COMPARES.search(ledger.text) and not having(ledger.tokens, "chance"):
        return True  # Two options in two groups.
    prose = [token for token in ledger.tokens if not any(t.start <= token.start < t.end for t in story.tables)]
    if not story.tables:
        return bool(story.of_kind("causes", "shares")) and not (story.unread and having(prose, "number"))
    if story.of_kind("causes", "trial", "randomised", "confounder", "sole"):
        return not having(prose, "share")
    try:
        sides = counts_in(story.tables[0]).sides
    except Unclear:
        return False
    # Options against "Good" and "Bad" may as well be payoffs as counts.
    may_be_payoffs = len(sides) == 2 and not sides[1].heading and {*map(str.casefold, sides[1].states)} <= _CASES
    may_be_payoffs = may_be_payoffs or bool(having(prose, "share", "chance") or _OF_PAYOFFS.search(ledger.text))
    return bool(kinds or not story.unread or len(sides) > 2) and not may_be_payoffs


def read_causes(story: Story) -> Draft:
    if len(story.tables) > 1:
        raise Unclear("I read one table of counts. Can you join them, with a column for what sets them apart?")
    if not story.tables and any(_FIGURES.search(words) for words in story.unread):
        raise Unclear(_AS_A_TABLE)
    table = counts_in(story.tables[0]) if story.tables else None
    doubts: list[str] = []
    unread, passed = story.unread, list(story.captions)
    try:
        scene = scene_of(table.sides, story) if table else Scene(Cast())
        in_the_table = [*scene.cast.states]
        remarks = [words for words in unread if table and words not in story.questions]
        roles = {words: third_variables_in(words, scene.cast, scene.cause, scene.outcome) for words in remarks}
        passed += [words for words in remarks if roles[words] or only_compares(words, scene.cast, scene.outcome)]
        unread, unsettled = [words for words in unread if words not in passed], set[str]().union(*roles.values())
        scene.cast.aliases |= {"that": min(unsettled)} if len(unsettled) == 1 else {}
        graph = graph_of(story, scene)
        if not scene.cast.states:
            raise Unclear(NO_GRAPH)
        watched = {name for name in scene.cast.states if not table or name in (scene.cause, scene.outcome)}
        unread += [w for w in story.captions if ties_something_new(w, scene.cast, watched, has_table=bool(table))]
        queries = _queries(story, scene, doubts)
        if about := [words for ask, words in story.asks if table or _takes_an_effect_for_granted(ask)]:
            complete_for_an_effect(graph, about[0], in_the_table, unsettled)
        network = network_of(graph, in_the_table)
    except Unclear as unclear:
        return Draft(problem=None, doubts=(*_about_unread(unread, story)[:2], str(unclear)))
    doubts = [*(doubt + _OR_GO_ON for doubt in _about_unread(unread, story)), *doubts]
    inputs, facts = _counted(table, in_the_table) if table else ((), ())
    doubts += graph.doubts * (bool(story.asks) or not story.questions) or [_NO_QUESTION] * (not queries and not doubts)
    problem = Problem(inputs=inputs, model=network.model_copy(update={"facts": facts}))
    problem = problem.model_copy(update={"questions": _as_meant(queries, scene, problem)})
    left_out = [
        Unused(quote=words, reason=PASSED_OVER)
        for words in passed
        if words not in unread and not is_a_plain_caption(words, set()) and not _A_COUNT.search(words)
    ]
    return Draft(problem=problem, unused=(*_unused(scene, table, story), *left_out), doubts=tuple(doubts[:3]))


def _about_unread(unread: list[str], story: Story) -> list[str]:
    return [
        f"I could not read the question {quoted(words[:200])}. {_NO_QUESTION}"
        if words in story.questions
        else f"I could not read {quoted(words[:200])}. If it bears on the causes, can you put it as “A causes B” or "
        "“A is not measured”? If not, leave it out."
        for words in unread
    ]


def _as_meant(queries: list[str], scene: Scene, problem: Problem) -> tuple[str, ...]:
    """Where what is asked about is part of the set to adjust for, that whole set is the answer."""

    def widened(query: str) -> str:
        whole, _, asked = query.removesuffix(")").partition(", by=")
        with suppress(ProblemError):
            if {*map(unquoted, items(asked))} < {*(solve(problem, f"{whole})").adjust or ())}:
                return f"{whole})"
        return query

    return tuple(dict.fromkeys(widened(query) if query in scene.to_include else query for query in queries))


def _takes_an_effect_for_granted(ask: Ask | str) -> bool:
    return (
        ask.kind not in ("causes", "independent") if isinstance(ask, Ask) else not ask.startswith(("causes", "indep"))
    )


def _queries(story: Story, scene: Scene, doubts: list[str]) -> list[str]:
    queries, effects = [], set()
    # A question that names the effect goes first, as the others may lean on it.
    naming = [ask for ask, _ in story.asks if isinstance(ask, Ask) and {"x", "y"} <= ask.words.keys()]
    with suppress(Unclear):
        for first in naming[:1]:
            queries_for(Ask("target", first.words), scene)
    for ask, _ in story.asks:
        try:
            if isinstance(ask, str):
                _note_the_effect(ask, scene)
            queries += [ask] if isinstance(ask, str) else queries_for(ask, scene)
        except Unclear as unclear:
            doubts.append(str(unclear))
        effects.add((scene.cause, scene.outcome))
    if len(effects - {(None, None)}) > 1 and not any(claim.is_drawn for claim in story.said):
        doubts.append("That asks about more than one effect. Which shall I take first?")
    return list(dict.fromkeys(queries))


def _note_the_effect(query: str, scene: Scene) -> None:
    with suppress(ProblemError):
        question = arrow_question(split(split(call_parts(query)[1], "|")[0], ",")[0])
        x, y = (scene.cast.exactly(unquoted(side[0].partition("=")[0])) for side in question.chain)
        scene.cause, scene.outcome = x, y


def _counted(table: Counts, names: list[str]) -> tuple[tuple[Input, ...], tuple[Fact, ...]]:
    inputs, facts = [], []
    for at, count in enumerate(table.counts, 1):
        cell = {name: state for name, state in zip(names, count.where, strict=True) if state is not None}
        inputs.append(Input(name=f"count_{at}", label=cases_in_words(cell), value=count.value, source=count.source))
        facts.append(Fact(of=count_of(cell), value=inputs[-1].name))
    return tuple(inputs), tuple(facts)


def count_of(cell: Mapping[str, str]) -> str:
    return f"count({', '.join(f'{name_in_formula(name)}={name_in_formula(state)}' for name, state in cell.items())})"


def cases_in_words(cell: Mapping[str, str]) -> str:
    where = listed(f"{name} is {state}" for name, state in cell.items())
    return f"number where {where}"[:400] if cell else "number in all"


def _unused(scene: Scene, table: Counts | None, story: Story) -> tuple[Unused, ...]:
    names = [*scene.cast.states, *(state for states in scene.cast.states.values() for state in states)]
    reasons = dict.fromkeys(names, "It is part of a name.")
    reasons |= dict.fromkeys(table.percentages if table else (), RESTATES)
    total = table.total if table else 0
    for words in (*story.captions, *(words for _, words in story.asks)) if total else ():
        reasons |= dict.fromkeys(re.findall(rf"(?<![\d,.])\b(?:{total}|{total:,}) [a-z]+", words), RESTATES)
    return tuple(Unused(quote=words, reason=why) for words, why in reasons.items() if any(map(str.isdigit, words)))


def effect_in_hand(problem: Problem) -> tuple[str | None, str | None]:
    """The cause and the outcome of its main question."""
    scene = Scene(Cast({variable.name: () for variable in problem.model.variables}))
    for query in problem.questions[:1]:
        _note_the_effect(query, scene)
    return scene.cause, scene.outcome


def queries_about(problem: Problem, message: str) -> tuple[str, ...]:
    """The queries for a message that only asks about the causes in a model, and none for any other. Raises Unclear."""
    story, model = story_in(Ledger(message)), structure(problem)
    asks = [ask for ask, _ in story.asks if isinstance(ask, Ask)]
    if story.said or story.unread or story.tables or story.captions:
        return ()
    if all(ask.kind in _OF_ANY_PROBLEM for ask in asks) and (model.knows or not problem.model.arrows):
        asks = [ask for ask in asks if ask.kind in ("raises", "lowers") and not model.knows]
    names = [name for name in model.variables if name in model.states]
    cast = Cast({name: model.states[name] for name in names}, {model.variables[name].words: name for name in names})
    scene = Scene(cast, has_numbers=bool(problem.model.facts))
    scene.cause, scene.outcome = effect_in_hand(problem)
    return _as_meant([query for ask in asks for query in queries_for(ask, scene)], scene, problem)

"""`causes(x -> y)`, `independent(a, b | c)` and `implications`: what the arrows join, and what they keep apart."""

from causal_tools.errors import ProblemError
from causal_tools.graphs.implications import implications
from causal_tools.graphs.separation import BACKWARD, FORWARD, SHARED, Path, chain_of_arrows, open_path
from causal_tools.identification.asking import Asked, graph_tool, is_or_are, up_to, with_both_ends
from causal_tools.identification.diagram import measured
from causal_tools.language.arguments import subject_and_given
from causal_tools.language.arrows import ArrowQuestion, arrow_question, items
from causal_tools.spec.findings import Column, Figure, Finding, Table

MAX_IMPLICATIONS = 500
_METHOD = "A search of every path between the variables (d-separation)."


def _why_related(asked: Asked, path: Path) -> str:
    first, last = asked.say(1 << path.nodes[0]), asked.say(1 << path.nodes[-1])
    if path.colliders:
        selected = asked.given & path.colliders or asked.given & asked.graph.descendants(path.colliders)
        reason = f"picking cases by {asked.say(selected)} selects on a common effect (a collider)"
    elif SHARED in path.links:
        reason = "they have a hidden common cause"
    elif FORWARD not in path.links:
        reason = f"{last} affects {first}"
    elif BACKWARD not in path.links:
        reason = f"{first} affects {last}"
    else:
        reason = f"{asked.say(1 << path.nodes[path.links.index(FORWARD)])} is a common cause"
    return f"{reason}: {asked.trace(path)}"


def _causes(asked: Asked, _: ArrowQuestion, explain: bool) -> Finding:
    graph, cause, outcome = asked.graph, asked.say(asked.x, "or"), asked.say(asked.y, "or")
    finding = Finding(verdict=bool(graph.descendants(asked.x) & asked.y))
    if not explain:
        return finding
    if chain := chain_of_arrows(graph, asked.x, asked.y):
        first, last = asked.say(1 << chain.nodes[0]), asked.say(1 << chain.nodes[-1])
        headline = [f"Yes: {first} can affect {last}, by {asked.trace(chain)}."]
        if not graph.descendants(asked.x, graph.nodes & ~asked.given) & asked.y:
            headline.append(
                f"All of that effect passes through {asked.say(asked.given & graph.descendants(asked.x), 'or')}."
            )
    else:
        path = open_path(graph, asked.x, asked.y, asked.given)
        headline = [
            f"No: changing {cause} would not change {outcome}, as no chain of arrows leads there.",
            f"They can still be correlated{asked.within}, because {_why_related(asked, path)}."
            if path
            else f"Nor are they correlated{asked.within}.",
        ]
    return asked.explained(finding, headline, _METHOD)


def _two_sides(arguments: str) -> ArrowQuestion:
    sides, given = subject_and_given(arguments)
    if len(sides) != 2:
        raise ProblemError(f"got {arguments!r:.200}. Name two variables, or two lists such as [a, b], before any |.")
    return with_both_ends(ArrowQuestion(chain=tuple(map(items, sides)), given=given))


def _independent(asked: Asked, _: ArrowQuestion, explain: bool) -> Finding:
    path = open_path(asked.graph, asked.x, asked.y, asked.given)
    finding = Finding(verdict=path is None)
    if not explain:
        return finding
    one, other = asked.say(asked.x), asked.say(asked.y)
    headline = (
        [f"No: {one} can be related to {other}{asked.within}.", f"That is because {_why_related(asked, path)}."]
        if path
        else [f"Yes: {one} {is_or_are(asked.x)} independent of {other}{asked.within}."]
    )
    return asked.explained(finding, headline, _METHOD)


def _nothing(arguments: str) -> ArrowQuestion:
    if arguments.strip():
        raise ProblemError(f"got {arguments!r:.200}. This query takes nothing in brackets.")
    return ArrowQuestion(chain=((), ()))


def _implications(asked: Asked, _: ArrowQuestion, explain: bool) -> Finding:
    graph = asked.graph
    found, has_more = up_to(MAX_IMPLICATIONS, implications(graph, measured(asked.problem)))
    notes = (f"Only the first {MAX_IMPLICATIONS} are listed. There are more.",) * has_more
    table = Table(
        title="What data should show",
        columns=(Column(label="Variable"), Column(label="Is independent of"), Column(label="Given")),
        rows=tuple(
            tuple(asked.cell(graph.mask(names)) for names in ([claim.one], [claim.other], claim.given))
            for claim in sorted(found, key=lambda claim: len(claim.given))
        ),
    )
    finding = Finding(verdict=bool(found), notes=notes, tables=(table,) if found else ())
    if not explain:
        return finding
    count = f"{'over ' * has_more}{len(found)} {'independence' if len(found) == 1 else 'independences'}"
    headline = (
        [f"The arrows imply {count} among the measured variables.", "Data that breaks one would refute the model."]
        if found
        else ["The arrows imply no independence among the measured variables, so no test of one can refute them."]
    )
    figures = (Figure(label="Independences listed", value=len(found)),)
    return asked.explained(finding, headline, _METHOD, figures=figures)


CAUSES = graph_tool(
    "causes",
    {"causes(x -> y)": "Whether x can affect y at all, and if not, why they may still be correlated"},
    lambda arguments: with_both_ends(arrow_question(arguments)),
    _causes,
)
INDEPENDENT = graph_tool(
    "independent",
    {"independent(a, b | c, d)": "Whether the arrows make a and b independent once c and d are known"},
    _two_sides,
    _independent,
)
IMPLICATIONS = graph_tool(
    "implications", {"implications": "The independences by which data could refute the arrows"}, _nothing, _implications
)

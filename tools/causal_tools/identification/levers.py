"""`instruments(x -> y)` and `where_to_intervene(y)`: variables through which an outcome can be studied or moved."""

from causal_tools.errors import ProblemError
from causal_tools.graphs.instruments import instruments
from causal_tools.graphs.interventions import possibly_optimal_sets
from causal_tools.identification.asking import Asked, graph_tool, is_or_are, nodes_named, up_to
from causal_tools.identification.diagram import measured
from causal_tools.language.arguments import terms
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.spec.findings import Column, Figure, Finding, Table

MAX_ROWS = 200
_MOST_SETS_IN_A_SENTENCE = 4
_MORE = f"Only the first {MAX_ROWS} are listed. There are more."
_INSTRUMENT_METHOD = "A search that finds an instrument whenever there is one, conditional ones included."
_LEVER_METHOD = "Lee and Bareinboim's search for possibly optimal minimal intervention sets."


def _one_effect(arguments: str) -> ArrowQuestion:
    question = arrow_question(arguments)
    if len(question.causes) != 1 or len(question.outcomes) != 1 or question.given:
        raise ProblemError(f"got {arguments!r:.200}. Name one cause and one outcome, with no |.")
    return question


def _instruments(asked: Asked, _: ArrowQuestion, explain: bool) -> Finding:
    found, has_more = up_to(MAX_ROWS, instruments(asked.graph, asked.x, asked.y, measured(asked.problem)))
    table = Table(
        title="Instruments",
        columns=(Column(label="Instrument"), Column(label="Holding fixed")),
        rows=tuple((asked.cell(z), asked.cell(given)) for z, given in found),
    )
    finding = Finding(verdict=bool(found), notes=(_MORE,) * has_more, tables=(table,) if found else ())
    if not explain:
        return finding
    if not found:
        return asked.explained(
            finding, [f"No measured variable is an instrument for {asked.effect}."], _INSTRUMENT_METHOD
        )
    given = found[0][1]
    alike = sum(z for z, condition in found if condition == given)
    headline = [
        f"{asked.say(alike, 'or')} can serve as an instrument for {asked.effect}"
        + (f", with {asked.say(given)} held fixed." if given else "."),
        "An instrument bounds the effect. A single number needs a further assumption, such as one effect for all.",
    ]
    if hidden := (asked.x | asked.y) & ~measured(asked.problem):
        headline.append(f"{asked.say(hidden)} {is_or_are(hidden)} not measured, and would have to be.")
    return asked.explained(finding, headline, _INSTRUMENT_METHOD)


def _one_outcome(arguments: str) -> ArrowQuestion:
    outcome, *options = terms(arguments) or ("",)
    name, _, value = options[0].partition("=") if options else ("cannot_set", "", "[]")
    if not outcome or len(options) > 1 or name.strip() != "cannot_set":
        raise ProblemError(f"got {arguments!r:.200}. Name one outcome, and after it only cannot_set=[...].")
    return ArrowQuestion(chain=((), (outcome,)), options=(("cannot_set", value),))


def _where_to_intervene(asked: Asked, question: ArrowQuestion, explain: bool) -> Finding:
    settable = measured(asked.problem) & ~nodes_named(asked.problem, question.listed("cannot_set") or ())
    found, has_more = up_to(MAX_ROWS, possibly_optimal_sets(asked.graph.projected(settable | asked.y), asked.y))
    found.sort(key=lambda nodes: (nodes.bit_count(), nodes))
    table = Table(
        title="Worth trying", columns=(Column(label="Set"),), rows=tuple((asked.cell(nodes),) for nodes in found)
    )
    finding = Finding(notes=(_MORE,) * has_more, tables=(table,))
    if not explain:
        return finding
    outcome, ways = asked.say(asked.y), [f"set {asked.say(nodes)}" if nodes else "leave all alone" for nodes in found]
    if found == [0]:
        headline = [f"Nothing that can be set affects {outcome}."]
    elif len(found) == 1:
        headline = [f"To get the best {outcome}, {ways[0]}. Setting anything else cannot do better."]
    else:
        choices = ", or ".join(ways)
        if len(found) > _MOST_SETS_IN_A_SENTENCE:
            choices = f"try the {'first ' * has_more}{len(found)} sets in the table"
        headline = [
            f"To get the best {outcome}, {choices}.",
            "The arrows cannot say which of these is best." + " No other set can beat them all." * (not has_more),
        ]
    return asked.explained(finding, headline, _LEVER_METHOD, figures=(Figure(label="Sets listed", value=len(found)),))


INSTRUMENTS = graph_tool(
    "instruments",
    {"instruments(x -> y)": "Variables that move x and reach y in no other way, with what must be held fixed"},
    _one_effect,
    _instruments,
)
WHERE_TO_INTERVENE = graph_tool(
    "where_to_intervene",
    {"where_to_intervene(y, cannot_set=[age])": "The sets of variables that could be the best ones to set, for y"},
    _one_outcome,
    _where_to_intervene,
)

"""`identify(x -> y)` and `transport(x -> y, differs=[z])`: whether an effect can be worked out, and by what formula."""

from causal_tools.errors import ProblemError
from causal_tools.graphs.c_factors import Hedge
from causal_tools.graphs.estimand import Term, parts_first
from causal_tools.graphs.mixed import union
from causal_tools.graphs.notation import LATEX, TEXT, equation
from causal_tools.graphs.transport import Transported, transported
from causal_tools.identification.asking import Asked, graph_tool, is_or_are, nodes_named, with_both_ends
from causal_tools.identification.diagram import measured
from causal_tools.identification.reasons import hedge_in_words, reasons_for
from causal_tools.identification.strategy import strategy_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.spec.findings import Column, Finding, Table

_IDENTIFICATION = "The ID algorithm, which finds a formula whenever one exists."
_TRANSPORT = "The transportability algorithm of Bareinboim and Pearl, which finds a formula whenever one exists."
_OVERLAP = "The formula needs each combination of values that it conditions on to occur."
_LONGEST_FORMULA_SHOWN = 600
_UNKNOWABLE = Finding(verdict=False, is_knowable=False)


def _shown(formula: str) -> Table:
    text = formula if len(formula) <= _LONGEST_FORMULA_SHOWN else "Too long to show here. The JSON has all of it."
    return Table(title="The formula", columns=(Column(label="Formula"),), rows=((text,),))


def _identify(asked: Asked, _: ArrowQuestion, explain: bool) -> Finding:
    if (way := strategy_for(asked)) is None:
        if not explain:
            return _UNKNOWABLE
        answer = f"No: {asked.effect} cannot be worked out by observing the measured variables, however many cases."
        return asked.explained(_UNKNOWABLE, [answer, *reasons_for(asked)], _IDENTIFICATION)
    notes = () if way.kind == "no path" else (_OVERLAP,)
    finding = Finding(verdict=True, adjust=way.adjust, formula=way.text, latex=way.latex, notes=notes)
    if not explain:
        return finding
    headline = [f"Yes: {asked.effect} can be worked out from observation, by {way.words}."]
    if way.kind == "no path":
        headline.append("There is no effect.")
    elif way.adjust is None and not asked.given:
        headline.append("No adjustment for measured variables gives it.")
    return asked.explained(finding, headline, _IDENTIFICATION, tables=(_shown(way.text),))


def _transport_question(arguments: str) -> ArrowQuestion:
    question = with_both_ends(arrow_question(arguments, ["differs"]))
    if question.listed("differs") is None:
        raise ProblemError("say which variables come about differently in the new population, with differs=[...].")
    return question


def _transport(asked: Asked, question: ArrowQuestion, explain: bool) -> Finding:
    differs, known = nodes_named(asked.problem, question.listed("differs") or ()), measured(asked.problem)
    if hidden := (asked.x | asked.y | asked.given) & ~known:
        raise ProblemError(f"{asked.say(hidden)} {is_or_are(hidden)} not measured. Ask about measured variables.")
    found = transported(asked.graph, asked.x, asked.y, differs, known, asked.given)
    if isinstance(found, Hedge):
        culprits = differs & asked.graph.ancestors(found.inner, ~known)
        headline = [
            f"No: {asked.effect} cannot be carried over to the new population.",
            f"Experiments in the old one do not show it, as {asked.say(culprits)} may come about differently.",
            f"Observing the new one does not show it, as {hedge_in_words(asked, found)}",
            f"An experiment in the new population that sets {asked.say(asked.x)} at random would settle it.",
        ]
        return asked.explained(_UNKNOWABLE, headline, _TRANSPORT) if explain else _UNKNOWABLE
    effect = Term(asked.y, asked.given, asked.x)
    text, latex = (equation(asked.graph.names, effect, found.formula, way, starred=True) for way in (TEXT, LATEX))
    notes = ("P is the population with the experiment, and P* is the new one.", _OVERLAP)
    finding = Finding(verdict=True, formula=text, latex=latex, notes=notes)
    if not explain:
        return finding
    return asked.explained(finding, [f"Yes: {asked.effect} {_how(asked, found)}."], _TRANSPORT, tables=(_shown(text),))


def _how(asked: Asked, found: Transported) -> str:
    strata = asked.say(found.weighted_by)
    experiment = asked.say(union(part.fixed or 0 for part in parts_first(found.formula) if isinstance(part, Term)))
    return {
        "unchanged": "is the same in the new population as in the experiment",
        "reweighted": f"carries over once the experiment's results are reweighted by {strata} in the new population",
        "observed": "can be worked out by observing the new population, with no need of the experiment",
        "formula": f"can be worked out from an experiment on {experiment} and observation of the new population",
    }[found.kind]


IDENTIFY = graph_tool(
    "identify",
    {
        "identify(x -> y)": "Whether observation can give the effect: the formula, or why not and what would settle it",
        "identify(a, b -> y | z)": "The same for setting several variables, among cases with the same z",
    },
    lambda arguments: with_both_ends(arrow_question(arguments)),
    _identify,
)
TRANSPORT = graph_tool(
    "transport",
    {"transport(x -> y, differs=[age])": "Whether an experiment's result carries over to a population that differs"},
    _transport_question,
    _transport,
)

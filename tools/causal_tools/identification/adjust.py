"""`adjust(x -> y)`: what to control for, whether a given set will do, and which of two analyses is more right."""

from dataclasses import dataclass

from causal_tools.errors import ProblemError
from causal_tools.graphs import adjustment
from causal_tools.graphs.mixed import step
from causal_tools.graphs.separation import open_path
from causal_tools.identification.asking import (
    Asked,
    graph_tool,
    is_or_are,
    nodes_named,
    require_apart,
    up_to,
    with_both_ends,
)
from causal_tools.identification.diagram import measured
from causal_tools.identification.reasons import reasons_for
from causal_tools.identification.strategy import strategy_for
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.spec.findings import Column, Finding, Table

MAX_SETS = 100
_METHOD = "The adjustment criterion, which accepts exactly the sets that remove all bias."
_DIRECT_METHOD = "A search for sets that close every path but the direct arrow."


@dataclass(frozen=True)
class _Study:
    asked: Asked
    direct: bool
    required: int

    @property
    def effect(self) -> str:
        return (
            f"the {'direct ' * self.direct}effect of {self.asked.say(self.asked.x)} on {self.asked.say(self.asked.y)}"
        )

    @property
    def method(self) -> str:
        return _DIRECT_METHOD if self.direct else _METHOD

    def smallest(self) -> int | None:
        asked, known = self.asked, measured(self.asked.problem)
        if (asked.x | asked.y) & ~known:
            return None
        return adjustment.smallest_adjustment_set(
            asked.graph, asked.x, asked.y, known, self.required, direct=self.direct
        )

    def finding(self, verdict: bool | None, *, is_knowable: bool = True) -> Finding:
        smallest = self.smallest()
        adjust = None if smallest is None else self.asked.graph.named(smallest)
        return Finding(verdict=verdict, adjust=adjust, is_knowable=is_knowable)

    def doing(self, nodes: int) -> str:
        return f"adjusting for {self.asked.say(nodes)}" if nodes else "comparing without adjustment"

    def barred(self, nodes: int) -> str | None:
        """Why some of these may be in no valid set."""
        asked, graph = self.asked, self.asked.graph
        if not (barred := nodes & adjustment.forbidden(graph, asked.x, asked.y, direct=self.direct)):
            return None
        if mediators := barred & adjustment.causal_nodes(graph, asked.x, asked.y):
            return (
                f"{asked.say(mediators)} {is_or_are(mediators)} on the way from {asked.say(asked.x)} to "
                f"{asked.say(asked.y)}, and holding a mediator fixed hides part of the effect"
            )
        source = "the outcome" if barred & graph.descendants(asked.y) == barred else "a step on the way to the outcome"
        return f"{asked.say(barred)} {is_or_are(barred)} affected by {source}, so adjusting distorts the comparison"

    def fault(self, nodes: int) -> str | None:
        """Why the set is not valid, as a clause. None if it is valid."""
        asked = self.asked
        if barred := self.barred(nodes):
            return barred
        graph = adjustment.back_door_graph(asked.graph, asked.x, asked.y, direct=self.direct)
        if (path := open_path(graph, asked.x, asked.y, nodes)) is None:
            return None
        if not path.colliders:
            return f"it leaves open the path {asked.trace(path)}"
        colliders = "a collider" if path.colliders.bit_count() == 1 else "colliders"
        return (
            f"it opens the path {asked.trace(path)}, on which {asked.say(path.colliders)} "
            f"{is_or_are(path.colliders)} {colliders} (a common effect)"
        )

    def unmeasured(self, nodes: int) -> list[str]:
        hidden = (nodes | self.asked.x | self.asked.y) & ~measured(self.asked.problem)
        sentence = f"{self.asked.say(hidden)} {is_or_are(hidden)} not measured, so this cannot be done as things stand."
        return [sentence] if hidden else []

    def advice(self) -> str:
        if (smallest := self.smallest()) is None:
            including = f" that includes {self.asked.say(self.required)}" if self.required else ""
            return f"No set of measured variables{including} gives {self.effect} by adjustment."
        if not smallest:
            return f"No adjustment is needed for {self.effect}."
        return f"Adjust for {self.asked.say(smallest)} to get {self.effect}."


def _parse(arguments: str) -> ArrowQuestion:
    question = with_both_ends(arrow_question(arguments, ["by", "rather_than", "require", "direct"]))
    question.flag("direct")
    if question.option("by") is None and question.option("rather_than") is not None:
        raise ProblemError("rather_than needs a set to compare with. Add by=[...].")
    return question


def _adjust(asked: Asked, question: ArrowQuestion, explain: bool) -> Finding:
    required, first, second = (
        nodes_named(asked.problem, question.listed(option) or ()) for option in ("require", "by", "rather_than")
    )
    require_apart(asked.graph, {"a cause or outcome": asked.x | asked.y, "adjusted for": required | first | second})
    study = _Study(asked, question.flag("direct"), required | asked.given)
    if question.option("by") is None:
        return _sets(study, explain)
    if question.option("rather_than") is None:
        finding, headline = _checked(study, first | study.required)
    else:
        finding, headline = _compared(study, first | study.required, second | study.required)
    return asked.explained(finding, headline, study.method) if explain else finding


def _checked(study: _Study, nodes: int) -> tuple[Finding, list[str]]:
    if fault := study.fault(nodes):
        answer = f"No: {study.doing(nodes)} does not give {study.effect}."
        return study.finding(False), [answer, f"{fault}.", *study.unmeasured(nodes), study.advice()]
    return study.finding(True), [f"Yes: {study.doing(nodes)} gives {study.effect}.", *study.unmeasured(nodes)]


def _compared(study: _Study, first: int, second: int) -> tuple[Finding, list[str]]:
    one, other = study.doing(first), study.doing(second)
    faults = {doing: fault for doing, nodes in ((one, first), (other, second)) if (fault := study.fault(nodes))}
    verdict: bool | None
    if one in faults and other in faults:
        verdict, answer = None, f"Neither {one} nor {other} gives {study.effect}, and the arrows cannot rank them."
    elif faults:
        verdict = other in faults
        answer = f"{'Yes' if verdict else 'No'}: {one if verdict else other} is the right way to get {study.effect}."
    elif first != second and first & second in (first, second):
        verdict = first & second == first
        answer = (
            f"{'Yes' if verdict else 'No'}: {one if verdict else other} is enough for {study.effect}. "
            f"Adding {study.asked.say(first ^ second)} is valid too, but is not needed."
        )
    else:
        verdict, answer = False, f"No: neither is more right, as both {one} and {other} give {study.effect}."
    headline = [answer, *(f"{doing} is biased: {fault}." for doing, fault in faults.items())]
    headline += study.unmeasured(first | second) + [study.advice()] * (verdict is None)
    return study.finding(verdict, is_knowable=verdict is not None), headline


def _sets(study: _Study, explain: bool) -> Finding:
    asked, known = study.asked, measured(study.asked.problem)
    if (smallest := study.smallest()) is None:
        return _no_set(study, explain)
    finding = study.finding(True)
    if not explain:
        return finding
    minimal, has_more = up_to(
        MAX_SETS,
        adjustment.minimal_adjustment_sets(asked.graph, asked.x, asked.y, known, study.required, direct=study.direct),
    )
    others = sorted({*minimal} - {smallest}, key=lambda nodes: (nodes.bit_count(), nodes))
    remarks = {smallest: ["smallest"]} | {nodes: ["minimal"] for nodes in others}
    headline = [study.advice(), *study.unmeasured(study.required)]
    headline += ["Any other set in the table would also do."] * bool(others)
    notes = [f"Only the first {MAX_SETS} minimal sets are listed. There are more."] * has_more
    if study.direct:
        if not step(asked.graph.children, asked.x) & asked.y:
            headline.append("The model has no such direct arrow, so it says that this effect is nil.")
        elif mediators := smallest & asked.graph.descendants(asked.x):
            notes.append(
                f"This is the controlled direct effect. It may differ with the value of {asked.say(mediators)}."
            )
    elif (optimal := adjustment.optimal_set(asked.graph, asked.x, asked.y, known)) is None:
        if (asked.x | asked.y).bit_count() == 2 and asked.graph.descendants(asked.x) & asked.y:
            remarks[minimal[0]].append("most precise of the minimal sets")
            notes.append("With hidden causes, a set that is not minimal may be more precise, and none need be best.")
    elif not study.required & ~optimal:
        remarks.setdefault(optimal, []).append("most precise")
        headline += [f"For the most precise estimate, adjust for {asked.say(optimal)}."] * (optimal != smallest)
    table = Table(
        title="Valid sets",
        columns=(Column(label="Adjust for"), Column(label="Remark")),
        rows=tuple((asked.cell(nodes), ", ".join(remark)) for nodes, remark in remarks.items()),
        marked=(0,),
    )
    return asked.explained(finding, headline, study.method, tables=(table,), notes=tuple(notes))


def _no_set(study: _Study, explain: bool) -> Finding:
    """Adjustment is not the only way, so the effect may still be knowable."""
    total = Asked(study.asked.problem, study.asked.x, study.asked.y)
    way = None if study.direct else strategy_for(total)
    finding = study.finding(False, is_knowable=study.direct or way is not None)
    if way:
        finding = finding.model_copy(update={"formula": way.text, "latex": way.latex})
    if not explain:
        return finding
    headline = [study.advice()]
    if study.direct or (way and way.adjust is not None):
        unavoidable = study.barred(study.required) or study.fault(study.required | _every_usable_cause(study))
        headline += [f"Even the best attempt fails: {unavoidable}."] if unavoidable else study.unmeasured(0)
    if not study.direct:
        headline += [f"It can still be worked out, by {way.words}."] if way else reasons_for(total)
    return total.explained(finding, headline, study.method)


def _every_usable_cause(study: _Study) -> int:
    """If any set is valid then this one is."""
    asked = study.asked
    barred = adjustment.forbidden(asked.graph, asked.x, asked.y, direct=study.direct)
    return asked.graph.ancestors(asked.x | asked.y | study.required) & measured(asked.problem) & ~barred


ADJUST = graph_tool(
    "adjust",
    {
        "adjust(x -> y)": "What to control for: the smallest set, every minimal set and the most precise one",
        "adjust(x -> y, direct=true, require=[age])": "The same for the direct effect, in sets that include age",
        "adjust(x -> y, by=[z])": "Whether controlling for z gives the effect, and if not, why not",
        "adjust(x -> y, by=[z], rather_than=[])": "Whether controlling for z is more right than a plain comparison",
    },
    _parse,
    _adjust,
)

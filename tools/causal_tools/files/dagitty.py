"""Causal graphs in dagitty's notation: `dag { x [exposure]  y [outcome]  z -> { x y }  x -> y }`."""

import re
from dataclasses import dataclass, field
from itertools import product

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.files.scanner import Scanner, Syntax
from causal_tools.graphs.mixed import members
from causal_tools.identification.asking import nodes_named
from causal_tools.identification.diagram import graph_of, measured
from causal_tools.language.arrows import ArrowQuestion, Link
from causal_tools.problem import Problem, validated
from causal_tools.registry import queries_of

MAX_LINKS = 100_000
_DEEPEST_GROUP = 20
_UNDIRECTED = ("--", "@-@", "@->", "<-@", "@--", "--@", "@-", "-@")
_ARROWS = ("<->", "->", "<-")
_SYNTAX = Syntax(
    gap=r"[\s;,]++|(?:#|//)[^\r\n]*+",
    word=r"[<@]-[->@]?+|--@?+|-[>@]|-?+[\w.]++",
    quoted=r'"(?:[^"\\]++|\\.)*+"',
    unquote=lambda text: re.sub(r'\\(["\\])', r"\1", text),
)
_ROLES = {
    "exposure": ("exposure", "source", "e"),
    "outcome": ("outcome", "target", "o"),
    "latent": ("latent", "unobserved", "l", "u"),
    "adjusted": ("adjusted", "a"),
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words}


@dataclass
class _Drawing:
    nodes: dict[str, dict[str, str]] = field(default_factory=dict)  # Each with its attributes.
    links: list[Link] = field(default_factory=list)

    def having(self, role: str) -> str:
        names = [name for name, attributes in self.nodes.items() if role in attributes]
        return ", ".join(name if re.fullmatch(r"[\w.]+", name) else f"`{name}`" for name in names)


def parse_dagitty(text: str) -> Problem:
    scanner, drawing = Scanner(text, _SYNTAX), _Drawing()
    scanner.accept("strict")
    if (kind := scanner.peek().lower()) in ("pdag", "mag", "pag", "graph"):
        raise scanner.fault(f"a {kind} stands for many causal graphs. Choose a direction for each edge, in a 'dag'.")
    scanner.expect("dag")
    title = None if scanner.peek() == "{" else scanner.word("'{'")
    scanner.expect("{")
    _statements(scanner, drawing, 0)
    if scanner.peek():
        raise scanner.unexpected("the end of the file")
    if not drawing.nodes:
        raise ProblemError("the graph has no variables. Add arrows, as in dag { x -> y }.")
    variables = [
        {"kind": "chance", "name": name, "label": attributes.get("label") or None, "hidden": "latent" in attributes}
        for name, attributes in drawing.nodes.items()
    ]
    model = {"variables": variables, "arrows": [*map(str, dict.fromkeys(drawing.links))]}
    return validated(Problem, {"title": title, "model": model, "questions": _questions(drawing)})


def _questions(drawing: _Drawing) -> list[str]:
    exposures, outcomes, adjusted = map(drawing.having, ("exposure", "outcome", "adjusted"))
    if not (exposures and outcomes):
        return ["implications"]
    effect = f"{exposures} -> {outcomes}"
    return [f"identify({effect})", *[f"adjust({effect}, by=[{adjusted}])"] * bool(adjusted)]


def _statements(scanner: Scanner, drawing: _Drawing, depth: int) -> list[str]:
    """Read up to the closing brace, and give the variables that were named."""
    if depth > _DEEPEST_GROUP:
        raise scanner.fault(f"braces are nested over {_DEEPEST_GROUP} deep. Write the arrows out.")
    named: list[str] = []
    while not scanner.accept("}"):
        left, is_an_edge = _group(scanner, drawing, depth), False
        named += left
        while (arrow := scanner.peek()) in (*_ARROWS, *_UNDIRECTED):
            if arrow in _UNDIRECTED:
                raise scanner.fault(f"the edge {arrow!r} has no settled direction. Write ->, <- or <->.")
            scanner.expect(arrow)
            right, is_an_edge = _group(scanner, drawing, depth), True
            if len(drawing.links) + len(left) * len(right) > MAX_LINKS:
                raise TooLarge(f"the graph has over {MAX_LINKS:,} edges. Use a smaller one.")
            pairs = product(right, left) if arrow == "<-" else product(left, right)
            drawing.links += [Link(source, target, arrow == "<->") for source, target in pairs]
            named, left = named + right, right
        while scanner.accept("["):
            attributes = _attributes(scanner)
            for name in () if is_an_edge else left:
                drawing.nodes[name] |= attributes
    return list(dict.fromkeys(named))


def _group(scanner: Scanner, drawing: _Drawing, depth: int) -> list[str]:
    if scanner.accept("{"):
        return _statements(scanner, drawing, depth + 1)
    if scanner.peek()[:1] in ("-", "<", "@"):
        raise scanner.unexpected("a variable, an arrow or '}'")
    name = scanner.word("a variable or '}'")
    if scanner.accept("="):  # A setting of the whole graph, such as its bounding box.
        scanner.word("a value")
        return []
    if not name or re.search("[`;]", name):
        raise scanner.fault(f"got the name {name!r:.80}. Use one that is not empty and has no ` or ; in it.")
    drawing.nodes.setdefault(name, {})
    return [name]


def _attributes(scanner: Scanner) -> dict[str, str]:
    attributes = {}
    while not scanner.accept("]"):
        key = scanner.word("an attribute or ']'").lower()
        if key in ("selected", "s"):
            raise scanner.fault(
                "a 'selected' variable is not supported, and to ignore it would hide a bias. "
                "Remove the mark, and put the variable after a | in the query."
            )
        attributes[_ROLE_OF.get(key, key)] = scanner.word("a value") if scanner.accept("=") else ""
    return attributes


def problem_as_dagitty(problem: Problem) -> str:
    """The arrows alone. The first question about an effect gives the exposure and the outcome."""
    graph, labels = graph_of(problem), {variable.name: variable.label for variable in problem.model.variables}
    marks = _marks(problem) | {"latent": graph.nodes & ~measured(problem)}
    names, lines = [*map(_written, graph.names)], []
    for node, name in enumerate(graph.names):
        attributes = [role for role, nodes in marks.items() if nodes >> node & 1]
        attributes += [f"label={_written(label)}"] if (label := labels[name]) else []
        lines.append(names[node] + f" [{','.join(attributes)}]" * bool(attributes))
    for node, name in enumerate(names):
        lines += [f"{name} -> {names[child]}" for child in members(graph.children[node])]
        lines += [f"{name} <-> {names[other]}" for other in members(graph.siblings[node]) if other > node]
    return "\n".join(["dag {", *lines, "}", ""])


def _marks(problem: Problem) -> dict[str, int]:
    questions = [query.question for query in queries_of(problem) if isinstance(query.question, ArrowQuestion)]
    effects = [question for question in questions if question.causes]
    if not effects:
        return {}
    alike = (question for question in effects if question.chain == effects[0].chain)
    adjusted = next((terms for question in alike if (terms := question.listed("by") or question.listed("adjust"))), ())
    roles = {"exposure": effects[0].causes, "outcome": effects[0].outcomes, "adjusted": adjusted}
    try:
        return {role: nodes_named(problem, terms) for role, terms in roles.items()}
    except ProblemError:  # The question is about a formula or a total, which is no node.
        return {}


def _written(name: str) -> str:
    is_plain = re.fullmatch(r"[\w.]+", name, re.ASCII)
    return name if is_plain else '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'

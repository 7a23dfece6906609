"""Bayesian networks and influence diagrams in Hugin's NET language."""

import re

from causal_tools.files.builder import Definition, Kind, Node, Words, build, fault
from causal_tools.files.scanner import Scanner, Syntax
from causal_tools.problem import Problem

_SYNTAX = Syntax(
    gap=r"\s++|%[^\r\n]*+",
    word=r'[^\s;|=(){}"%]++',
    quoted=r'"(?:[^"\\]++|\\.)*+"',
    unquote=lambda text: re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], text),
)
_KINDS: dict[str, Kind] = {"node": "chance", "decision": "decision", "utility": "utility"}
_UNSUPPORTED = {
    "continuous": "continuous nodes are not supported. Replace each with a discrete node.",
    "function": "function nodes are not supported. Replace each with a node that has a table.",
    "class": "classes are not supported. Save the network as a flat domain.",
    "instance": "instances of classes are not supported. Save the network as a flat domain.",
    "temporal": "temporal clones are not supported. Unroll the network into a flat domain.",
}


def parse_hugin(text: str) -> Problem:
    scanner = Scanner(text, _SYNTAX)
    title, nodes, definitions = None, [], []
    while scanner.peek():
        line = scanner.line
        if scanner.accept("net"):
            title = " ".join(_attributes(scanner, "net").get("name", ()))
        elif scanner.accept("potential"):
            definitions.append(_potential(scanner, line))
        else:
            nodes.append(_node(scanner, line))
    defined = {definition.name for definition in definitions}
    for node in nodes:
        # Otherwise a file that was cut short would silently lose what a decision sees.
        if node.kind == "decision" and node.name not in defined:
            advice = f"Add 'potential ({node.name}) {{}}' if it sees nothing, or check whether the file was cut short."
            raise fault(node, f"it has no potential. {advice}")
    return build(nodes, definitions, title)


def _node(scanner: Scanner, line: int) -> Node:
    scanner.accept("discrete")
    keyword = scanner.peek().lower()
    if keyword in _UNSUPPORTED:
        raise scanner.fault(f"got {' '.join(scanner.words())!r:.80}, but {_UNSUPPORTED[keyword]}")
    if keyword not in _KINDS:
        raise scanner.unexpected("'net', 'node', 'decision', 'utility' or 'potential'")
    scanner.expect(keyword)
    name = scanner.word("a node's name")
    attributes = _attributes(scanner, name)
    return Node(name, _KINDS[keyword], attributes.get("states", ()), " ".join(attributes.get("label", ())), line)


def _potential(scanner: Scanner, line: int) -> Definition:
    scanner.expect("(")
    name = scanner.word("a node's name")
    parents = scanner.words() if scanner.accept("|") else ()
    scanner.expect(")")
    return Definition(name, parents, _attributes(scanner, name).get("data"), line=line)


def _attributes(scanner: Scanner, owner: str) -> dict[str, Words]:
    scanner.expect("{")
    attributes: dict[str, Words] = {}
    while not scanner.accept("}"):
        # Where there is an expression, any table beside it may be out of date.
        if scanner.peek().lower() == "model_data":
            raise scanner.fault(f"{owner!r:.80}: model expressions are not supported. Turn 'model_data' into a table.")
        name = scanner.word("an attribute or '}'").lower()
        scanner.expect("=")
        value = _value(scanner)
        if attributes.setdefault(name, value) != value and name in ("data", "states"):
            raise scanner.fault(f"{owner!r:.80}: {name!r} is given twice. Remove one.")
        scanner.expect(";")
    return attributes


def _value(scanner: Scanner) -> Words:
    """The words of a value. Its brackets only help the eye, so they need only balance."""
    words: list[str] = []
    depth = 0
    while True:
        words += scanner.words()
        if scanner.accept("("):
            depth += 1
        elif depth:
            scanner.expect(")")
            depth -= 1
        else:
            return tuple(words)

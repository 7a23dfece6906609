"""Bayesian networks and influence diagrams in XMLBIF 0.3."""

from causal_tools.files.builder import Definition, Kind, Node, build
from causal_tools.files.xml_tree import Element, parse_xml
from causal_tools.problem import Problem

_KINDS: dict[str, Kind] = {"nature": "chance", "chance": "chance", "decision": "decision", "utility": "utility"}


def parse_xmlbif(content: bytes) -> Problem:
    root = parse_xml(content, "bif")
    root.allow(("network",))
    network = root.one("network")
    network.allow(("name", "property", "variable", "definition"))
    nodes = [_node(variable) for variable in network.all("variable")]
    definitions = [_definition(definition) for definition in network.all("definition")]
    return build(nodes, definitions, " ".join(network.words("name")))


def _node(variable: Element) -> Node:
    variable.allow(("name", "outcome", "property"))
    name = variable.one("name").text
    kind = variable.attributes.get("type", "nature").lower()
    if kind not in _KINDS:
        raise variable.fault(f"{name!r:.80}: got the type {kind!r:.40}. Use nature, decision or utility.")
    states = tuple(outcome.text for outcome in variable.all("outcome"))
    return Node(name, _KINDS[kind], states, _label(variable), variable.line)


def _label(variable: Element) -> str | None:
    """aGrUM writes a description as `description = ...`, and its older versions as the bare text."""
    for element in variable.all("property"):
        key, equals, value = element.text.partition("=")
        if equals and key.strip() in ("description", "label"):
            return value
        if key and not equals and not key.startswith("observed "):
            return key
    return None


def _definition(definition: Element) -> Definition:
    definition.allow(("for", "given", "table", "property"))
    parents = tuple(given.text for given in definition.all("given"))
    return Definition(definition.one("for").text, parents, definition.words("table"), line=definition.line)

"""Bayesian networks and influence diagrams in GeNIe's XDSL."""

from collections.abc import Iterator, Mapping, Sequence

from causal_tools.errors import unknown
from causal_tools.files.builder import Definition, Kind, Node, build, fault, number
from causal_tools.files.xml_tree import Element, parse_xml
from causal_tools.problem import Problem

_KINDS: dict[str, Kind] = {"cpt": "chance", "deterministic": "chance", "decision": "decision", "utility": "utility"}
_CONTENTS = {
    "cpt": ("state", "probabilities", "intervals", "points"),
    "deterministic": ("state", "resultingstates", "intervals", "points"),
    "decision": ("state", "intervals", "points"),
    "utility": ("utilities",),
    "mau": ("weights",),
}


def parse_xdsl(content: bytes) -> Problem:
    root = parse_xml(content, "smile")
    if dynamic := root.all("dynamic"):
        raise dynamic[0].fault("dynamic networks are not supported. Unroll the network in GeNIe and save that.")
    elements = root.one("nodes").children
    for element in elements:
        _check_supported(element)
    extensions = root.optional("extensions")
    genie = extensions.optional("genie") if extensions else None
    labels = dict(_labels(genie)) if genie else {}
    weights = _weights(elements)
    kept = [element for element in elements if element.tag != "mau"]
    definitions = [_definition(element, weights) for element in kept]
    if genie and genie.attributes.get("app", "").startswith("aGrUM"):
        _refuse_uncertain_order(definitions)
    nodes = [_node(element, labels) for element in kept]
    return build(nodes, definitions, genie.attributes.get("name") if genie else None)


def _id(element: Element) -> str:
    return element.attributes.get("id", "")


def _check_supported(element: Element) -> None:
    if element.tag not in _CONTENTS:
        raise element.fault(
            f"{_id(element)!r:.80}: {element.tag:.40} nodes are not supported. "
            "In GeNIe, change its type to a general chance node, which has a full table."
        )
    element.allow(("parents", *_CONTENTS[element.tag], "property"))


def _labels(group: Element) -> Iterator[tuple[str, str]]:
    for node in group.all("node"):
        yield _id(node), " ".join(node.words("name"))
    for submodel in group.all("submodel"):
        yield from _labels(submodel)


def _node(element: Element, labels: Mapping[str, str]) -> Node:
    states = tuple(map(_id, element.all("state")))
    return Node(_id(element), _KINDS[element.tag], states, labels.get(_id(element)), element.line)


def _definition(element: Element, weights: Mapping[str, float]) -> Definition:
    return Definition(
        _id(element),
        element.words("parents"),
        numbers=element.words("probabilities") or element.words("utilities"),
        outcomes=element.words("resultingstates") or None,
        weight=weights.get(_id(element), 1.0),
        line=element.line,
    )


def _weights(elements: Sequence[Element]) -> dict[str, float]:
    """What each utility counts for in the total, through any weighted sums. One that is in no sum counts once."""
    sums: list[Definition] = []
    seen: dict[str, str] = {}
    for element in elements:
        if element.tag == "mau":
            sums.append(_weighted_sum(element, seen))
        if _id(element) in seen and "mau" in (element.tag, seen[_id(element)]):
            raise element.fault(f"{_id(element)!r:.80}: two nodes have this name. Remove or rename one.")
        seen[_id(element)] = element.tag
    weights: dict[str, float] = {}
    for total in reversed(sums):
        for parent, weight in zip(total.parents, total.numbers or (), strict=True):
            weights[parent] = weights.get(parent, 0.0) + weights.get(total.name, 1.0) * float(number(weight, total))
    return weights


def _weighted_sum(element: Element, earlier: Mapping[str, str]) -> Definition:
    """GeNIe lists parents before their children, so a sum that names only earlier nodes is in no loop."""
    weights = element.words("weights")
    total = Definition(_id(element), element.words("parents"), weights, line=element.line)
    for parent in total.parents:
        if parent not in earlier:
            raise fault(total, unknown("earlier node", parent, earlier))
        if earlier[parent] not in ("utility", "mau"):
            raise fault(total, f"its parent {parent!r} is not a utility. Sum only utilities, with fixed weights.")
    if len(weights) != len(total.parents):
        raise fault(total, f"it has {len(weights)} weights for {len(total.parents)} parents. Give one for each.")
    return total


def _refuse_uncertain_order(definitions: Sequence[Definition]) -> None:
    """aGrUM 3.3 writes the first parent as changing fastest, and GeNIe the last. The rows add up either way."""
    for definition in definitions:
        if len(definition.parents) > 1:
            raise fault(
                definition,
                "this file was written by aGrUM, which orders the rows of an .xdsl table differently from GeNIe. "
                "Save the network from aGrUM as .bif, .net or .bifxml instead.",
            )

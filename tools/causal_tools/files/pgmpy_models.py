"""Conversion to and from pgmpy's discrete Bayesian networks."""

from typing import Any

from causal_tools.errors import ProblemError
from causal_tools.files.builder import Definition, Node, build
from causal_tools.problem import Problem


def from_pgmpy(network: Any) -> Problem:
    """Take a DiscreteBayesianNetwork with a TabularCPD for each variable. Names and states become text."""
    cpds = {cpd.variable: cpd for cpd in network.get_cpds()}
    for variable in network.nodes:
        _check(variable, network, cpds)
    nodes, definitions = [], []
    for variable in network.nodes:
        cpd = cpds[variable]
        numbers = tuple(map(repr, cpd.get_values().T.ravel().tolist()))
        nodes.append(Node(_text(variable), "chance", tuple(map(_text, cpd.state_names[variable]))))
        definitions.append(Definition(_text(variable), tuple(map(_text, cpd.variables[1:])), numbers))
    if len({node.name for node in nodes}) < len(nodes):
        raise ProblemError("two variables have names that are the same as text. Rename one.")
    return build(nodes, definitions, network.name)


def _text(name: object) -> str:
    return str(name).strip()


def _check(variable: Any, network: Any, cpds: dict[Any, Any]) -> None:
    cpd: Any = cpds.get(variable)
    if not hasattr(cpd, "get_values"):
        raise ProblemError(f"{variable!r} has no TabularCPD. Add one, or fit the network to data.")
    parents = cpd.variables[1:]
    if set(parents) != set(arrows := network.get_parents(variable)):
        raise ProblemError(f"{variable!r} has arrows from {arrows} but a table given {parents}. Make them agree.")
    for parent in parents:
        if parent in cpds and list(cpd.state_names[parent]) != list(cpds[parent].state_names[parent]):
            raise ProblemError(
                f"the table of {variable!r} gives {parent!r} the states {cpd.state_names[parent]}, and its own gives "
                f"{cpds[parent].state_names[parent]}. Use the same state_names, in the same order."
            )

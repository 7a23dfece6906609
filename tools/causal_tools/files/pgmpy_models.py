"""Conversion to and from pgmpy's discrete Bayesian networks."""

from math import prod
from typing import Any

import numpy as np

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import aligned, require_room
from causal_tools.files.builder import Definition, Node, build
from causal_tools.language.distributions import Draws
from causal_tools.network.spec import Chance
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import tables_for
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


def to_pgmpy(problem: Problem) -> Any:
    """Give a DiscreteBayesianNetwork, which has room only for chance variables whose chances are all known."""
    for variable in problem.model.variables:
        if not isinstance(variable, Chance):
            raise ProblemError(f"{variable.name} is a {variable.kind}, and pgmpy holds only chance variables.")
        if not variable.table:
            raise ProblemError(f"{variable.name} has no table, and pgmpy needs one. Add it.")
    for given in problem.inputs:
        if given.is_missing or given.distribution:
            raise ProblemError(f"{given.name} is missing or uncertain, and pgmpy needs one number. Give it one.")
    tables = tables_for(problem, Draws())

    from pgmpy.models import DiscreteBayesianNetwork  # Takes seconds.

    cpds = [_cpd(variable.name, tables) for variable in problem.model.variables]
    network = DiscreteBayesianNetwork()
    network.add_nodes_from(cpd.variable for cpd in cpds)
    network.add_edges_from((parent, cpd.variable) for cpd in cpds for parent in cpd.variables[1:])
    network.add_cpds(*cpds)
    return network


def _cpd(name: str, tables: Tables) -> Any:
    from pgmpy.factors.discrete import TabularCPD

    ids, states = tables.structure.ids, tables.structure.states
    family = sorted({name, *tables.structure.parents[name]}, key=ids.__getitem__)
    parents = [member for member in family if member != name]
    shape = [len(states[member]) for member in family]
    require_room(prod(shape), len(shape))
    table = np.broadcast_to(aligned(tables.chances[ids[name]], tuple(ids[member] for member in family)), shape)
    return TabularCPD(
        name,
        len(states[name]),
        np.moveaxis(table, family.index(name), 0).reshape(len(states[name]), -1),
        evidence=parents,
        evidence_card=[len(states[parent]) for parent in parents],
        state_names={member: list(states[member]) for member in family},
    )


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

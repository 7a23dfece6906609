"""Bayesian networks in the Bayesian Interchange Format, as bnlearn, pgmpy, aGrUM and JavaBayes write it."""

import re
from dataclasses import replace

from causal_tools.files.builder import Definition, Node, Words, build, fault, number
from causal_tools.files.scanner import Scanner, Syntax
from causal_tools.problem import Problem

_SYNTAX = Syntax(
    gap=r"[\s,]++|//[^\r\n]*+|/\*.*?\*/",
    word=r'(?:[^\s,;|(){}\[\]"/]++|/(?![/*]))++',
    quoted=r'"[^"\r\n]*+"',
    unquote=str,
)
# Free text, in which // starts no comment. It keeps to one line, so that a lost ';' cannot swallow the next entry.
_PROPERTY = re.compile(r'((?:"[^"]*+"|[^;"\r\n]++)*+)\s*+;')
_LABEL = re.compile(r'[\s"]*+(?:label|description)\s*+=(.*)', re.DOTALL)


def parse_bif(text: str) -> Problem:
    scanner = Scanner(text, _SYNTAX)
    title, nodes, definitions = None, [], []
    while scanner.peek():
        line = scanner.line
        if scanner.accept("variable"):
            nodes.append(_variable(scanner, line))
        elif scanner.accept("probability"):
            definitions.append(_probability(scanner, line))
        elif scanner.accept("network"):
            title = " ".join(scanner.words())
            scanner.expect("{")
            _properties(scanner)
            scanner.expect("}")
        else:
            raise scanner.unexpected("'network', 'variable' or 'probability'")
    widths = {node.name: len(node.states) for node in nodes}
    return build(nodes, [_by_row(definition, widths.get(definition.name)) for definition in definitions], title)


def _properties(scanner: Scanner) -> list[str]:
    properties = []
    while scanner.accept("property"):
        properties.append(scanner.match(_PROPERTY, "a property that ends in ';'")[1])
    return properties


def _variable(scanner: Scanner, line: int) -> Node:
    name = scanner.word("a variable's name")
    scanner.expect("{")
    properties = _properties(scanner)
    for token in ("type", "discrete", "["):
        scanner.expect(token)
    count = scanner.word("the number of states")
    scanner.expect("]")
    scanner.expect("{")
    states = scanner.words()
    scanner.expect("}")
    scanner.accept(";")
    properties += _properties(scanner)
    scanner.expect("}")
    labels = [found[1].strip(' "') for text in properties if (found := _LABEL.match(text))]
    node = Node(name, "chance", states, labels[0] if labels else None, line)
    if count != str(len(states)):
        raise fault(node, f"it declares {count:.20} states and lists {len(states)}. Quote names that hold a space.")
    return node


def _probability(scanner: Scanner, line: int) -> Definition:
    scanner.expect("(")
    name = scanner.word("a variable's name")
    scanner.accept("|")  # JavaBayes leaves the bar out.
    definition = Definition(name, scanner.words(), line=line)
    scanner.expect(")")
    scanner.expect("{")
    tables: list[Words] = []
    rows: dict[Words | None, Words] = {}
    while not scanner.accept("}"):
        if scanner.accept("("):
            states: Words | None = scanner.words()
            scanner.expect(")")
        elif scanner.accept("default"):
            states = None
        elif scanner.accept("table"):
            tables.append(_numbers(scanner))
            continue
        elif _properties(scanner):
            continue
        else:
            raise scanner.unexpected("a row, 'table', 'default' or '}'")
        numbers = _numbers(scanner)
        if rows.setdefault(states, numbers) != numbers:
            row = "default" if states is None else ", ".join(states)
            raise fault(definition, f"the row ({row:.200}) is given twice, with different numbers. Remove one.")
    if len(tables) + bool(rows) > 1:
        raise fault(definition, "it has a 'table' and further entries. Keep either one table or the rows.")
    return replace(definition, numbers=tables[0] if tables else None, rows=rows)


def _numbers(scanner: Scanner) -> Words:
    numbers = scanner.words()
    scanner.expect(";")
    return numbers


def _by_row(definition: Definition, width: int | None) -> Definition:
    """In a `table` the variable's own state changes slowest, unlike in every other format. pgmpy and aGrUM agree."""
    written = definition.numbers
    if not (written and definition.parents and width) or len(written) % width:
        return definition
    count = len(written) // width
    numbers = tuple(text for row in range(count) for text in written[row::count])
    if not _rows_sum_to_one(numbers, width, definition) and _rows_sum_to_one(written, width, definition):
        raise fault(
            definition,
            "its 'table' seems to be written row by row, but BIF lists all the chances of the first state first. "
            "Write each row with its parents' states, as in '(yes, no) 0.9, 0.1;'.",
        )
    return replace(definition, numbers=numbers)


def _rows_sum_to_one(numbers: Words, width: int, definition: Definition) -> bool:
    chances = [float(number(text, definition)) for text in numbers]
    return all(abs(sum(chances[start : start + width]) - 1) < 1e-3 for start in range(0, len(chances), width))

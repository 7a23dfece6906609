"""What a name in a query means for a table: a column, a quantity of the model, or a formula over those."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from causal_tools.data.columns import Column, as_days, as_number
from causal_tools.errors import ProblemError, unknown
from causal_tools.language.arguments import unquoted
from causal_tools.language.binding import Bound, Call, InState, Vocabulary, bind, names_in, parts
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.language.evaluation import evaluate
from causal_tools.language.formula import Apply, Expression, Number, Word, parse
from causal_tools.network.spec import Chance, Quantity, Utility
from causal_tools.problem import Problem

if TYPE_CHECKING:
    from causal_tools.data.table import Table

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_EQUATION = re.compile(r"([^=!<>]+?)\s*(==?|!=)\s*([^=].*)", re.DOTALL)
_DATE = re.compile(r"""(['"]?)\b(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)\b\1""")
_TRUTH = ("no", "yes")


@dataclass(frozen=True)
class Meanings:
    problem: Problem
    table: "Table"

    def columns_in(self, text: str, within: tuple[str, ...] = ()) -> list[str]:
        """The table's columns that a name may need."""
        if self.table.has(text):
            return [self.table.resolve(text)]
        if text in within:
            raise ProblemError(f"{text} is defined by way of itself. Write it in terms of the table's columns.")
        if variable := self._variable(text):
            return self.columns_in(_formula_of(variable), (*within, text))
        if (equation := _EQUATION.fullmatch(text)) and self.table.has(equation[1]) and not _is_formula(equation[3]):
            return [self.table.resolve(equation[1]), *filter(None, [self.table.find(equation[3])])]
        if not re.search(r"[-+*/^<>=(]|\b(?:and|or|not|if|in)\b", text) and not within:
            self.table.resolve(text)
        words = [word for word in _words(self._parsed(text)) if not word.is_quoted]
        known = [word.text for word in words if self.table.has(word.text) or self._variable(word.text)]
        return [name for word in known for name in self.columns_in(word, within)]

    def column(self, text: str, read: Mapping[str, Column]) -> Column:
        """A formula's value is infinite in the rows where it is undefined, and NaN where a cell is missing."""
        if self.table.has(text):
            return read[self.table.resolve(text)]
        if variable := self._variable(text):
            column = replace(self.column(_formula_of(variable), read), name=variable.name)
            if isinstance(variable, Chance):
                return replace(column, kind="binary", levels=tuple(state.name for state in variable.states[::-1]))
            return replace(column, unit=getattr(variable, "unit", None) or column.unit)
        return self._level_test(text, read) or self._computed(text, read)

    def _parsed(self, text: str) -> Expression:
        try:
            return parse(_with_dates(text))
        except ProblemError:
            bare = re.sub("`[^`]*`", "", text).casefold()
            for name in self.table.names:
                if " " in name and name.casefold() in bare:
                    raise ProblemError(f"cannot read {text!r:.200}. In a formula, write {name} as `{name}`.") from None
            raise

    def _variable(self, name: str) -> Chance | Quantity | Utility | None:
        for variable in self.problem.model.variables:
            if variable.name == unquoted(name):
                if isinstance(variable, Quantity | Utility) and variable.cases:
                    return variable
                return variable if isinstance(variable, Chance) and variable.holds_if else None
        return None

    def _level_test(self, text: str, read: Mapping[str, Column]) -> Column | None:
        """`age group=18-24` needs no quotation marks."""
        if not ((equation := _EQUATION.fullmatch(text)) and self.table.has(equation[1])):
            return None
        column, label = read[self.table.resolve(equation[1])], unquoted(equation[3])
        if not column.levels or (column.unit == "%" and as_number(label) is not None):
            return None
        if column.position(label) is None and (_is_formula(equation[3]) or self._is_a_name(label) or "%" in label):
            return None
        holds = column.is_level(label)
        return Column(text, "binary", 1 - holds if equation[2] == "!=" else holds, _TRUTH)

    def _is_a_name(self, word: str) -> bool:
        return bool(self.table.has(word) or self._variable(word)) or any(word == i.name for i in self.problem.inputs)

    def _computed(self, text: str, read: Mapping[str, Column]) -> Column:
        has_dates = any(read[name].kind == "date" for name in self.columns_in(text))
        formula = _with_dates(text) if has_dates else text
        expression = parse(formula)
        words = {word.text for word in _words(expression) if not word.is_quoted}
        columns = {word: self.column(word, read) for word in words if self.table.has(word) or self._variable(word)}
        constants = {given.name: given.central for given in self.problem.inputs}
        constants |= {word: as_days(word) for word in words if _DATE.fullmatch(word)}
        _require_like_with_like(expression, columns)
        vocabulary = self._vocabulary(expression, columns, constants)
        bound = _bound(formula, vocabulary)

        def look_up(part: str | InState) -> Array:
            if isinstance(part, InState):
                return columns[part.variable].is_level(vocabulary.states[part.variable][part.state])
            if part in columns:
                return columns[part].numbers()
            if (value := constants[part]) is None:
                raise ProblemError(f"in {text!r:.200}: {part} has no value. Give it one.")
            return np.asarray(value)

        if not (used := [columns[name] for name in names_in(bound) if name in columns]):
            raise ProblemError(f"{text!r:.200} names no column. {unknown('column', text, self.table.names)}")
        values = evaluate(bound, look_up)
        is_complete = np.logical_and.reduce([~np.isnan(column.values) for column in used])
        values = np.where(np.isnan(values) & is_complete, np.inf, values)
        if isinstance(bound, InState) or (
            isinstance(bound, Call) and bound.operator in (*_COMPARISONS, "and", "or", "not")
        ):
            return Column(text, "binary", values, _TRUTH)
        units = {column.unit for column in used}
        is_a_sum = all(part.operator in ("+", "-") for part in parts(bound) if isinstance(part, Call))
        return Column(text, "number", values, unit=units.pop() if is_a_sum and len(units) == 1 else None)

    def _vocabulary(
        self, expression: Expression, columns: Mapping[str, Column], constants: Mapping[str, float | None]
    ) -> Vocabulary:
        """Levels are listed as the formula spells them too, so that letter case does not count."""
        spelt = sorted({leaf.text for leaf in _nodes(expression) if not isinstance(leaf, Apply)})
        states = {
            word: (
                *(column.levels if column.kind != "text" else ("...",)),  # Messages must not list its values.
                *(label for label in spelt if column.position(label) is not None),
            )
            for word, column in columns.items()
            if column.levels
        }
        worded = {word for word, column in columns.items() if column.kind in ("category", "text")}
        return Vocabulary({*constants, *columns, *self.table.names} - worded, states)


def _bound(formula: str, vocabulary: Vocabulary) -> Bound:
    try:
        bound = bind(formula, vocabulary, f"in {formula!r:.200}")
    except ProblemError as error:
        message = str(error).replace("input or variable", "column or input").replace("no state of", "no level of")
        raise ProblemError(
            message.replace("its states carry none. Give each a value, or write", "holds words. Write")
        ) from None
    if any(isinstance(part, Call) and part.operator in FAMILIES for part in parts(bound)):
        raise ProblemError(f"{formula!r:.200} draws at random, so it is not a column of the table. Add such a column.")
    return bound


def _require_like_with_like(expression: Expression, columns: Mapping[str, Column]) -> None:
    """`date > 2020` and `discount > 10` can be evaluated, but not to what their author meant."""
    for node in _nodes(expression):
        if isinstance(node, Apply) and node.operator in _COMPARISONS:
            for word, other in (node.operands, node.operands[::-1]):
                if not (isinstance(word, Word) and isinstance(other, Number) and word.text in columns):
                    continue
                if columns[word.text].kind == "date":
                    raise ProblemError(f"{word.text} holds dates, and {other.text} is none. Write it as '2024-03-31'.")
                if columns[word.text].unit == "%" and abs(other.value) >= 1 and not other.text.endswith("%"):
                    raise ProblemError(f"{word.text} holds percentages. Write {other.text}% or another percentage.")


def _formula_of(variable: Chance | Quantity | Utility) -> str:
    if isinstance(variable, Chance):
        return str(variable.holds_if)
    formula = "0 / 0"  # Undefined where no case applies.
    for case in reversed(variable.cases):
        formula = f"({case.value}) if ({case.when}) else ({formula})" if case.when else case.value
    return formula


def _is_formula(text: str) -> bool:
    """Whether what follows an equals sign is more than one label."""
    try:
        expression = parse(text)
    except ProblemError:
        return bool(re.search(r"[=<>].*\b(?:and|or)\b|\b(?:and|or)\b.*[=<>]", text))
    return isinstance(expression, Apply)


def _with_dates(text: str) -> str:
    return _DATE.sub(r"`\2`", text)


def _nodes(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Apply):
        for operand in expression.operands:
            yield from _nodes(operand)


def _words(expression: Expression) -> list[Word]:
    return [node for node in _nodes(expression) if isinstance(node, Word)]

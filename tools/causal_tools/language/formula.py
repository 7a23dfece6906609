"""Parse formulas. Python's parser supplies the grammar; only whitelisted nodes survive, and nothing is compiled."""

import ast
import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite

from causal_tools.errors import ProblemError, unknown
from causal_tools.language.distributions import FAMILIES

MAX_LENGTH = 20_000
MAX_DEPTH = 150
_MOST_NODES_BEFORE_IN = 20
_LONGEST_NAME = 202  # With its quotes.

# Function name -> fewest and most arguments.
FUNCTIONS = {
    **dict.fromkeys(("abs", "ceil", "exp", "floor", "ln", "log", "log10", "log2", "logistic", "round", "sqrt"), (1, 1)),
    **dict.fromkeys(("max", "min"), (2, 100)),
    **{name: (len(family.parameters),) * 2 for name, family in FAMILIES.items()},
}
_KEYWORDS = frozenset({"and", "or", "not", "if", "else", "in"})
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9][0-9_]*+\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?%?)(?!\w)
      | (?P<name>\w+|`[^`]+`)
      | (?P<text>'[^']*'|"[^"]*")
      | (?P<symbol>\*\*|[=!<>]=|[-+*/^<>=(),\[\]])
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_BEFORE_A_STATE = re.compile(r"(?:(?<![<>])=|\bin\s*[\[(][^\])]*+)$")
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.And: "and", ast.Or: "or",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    text: str


@dataclass(frozen=True, slots=True)
class Word:
    """An input, a variable or a state. In quotes it can only be a state."""

    text: str
    is_quoted: bool = False


@dataclass(frozen=True, slots=True)
class Apply:
    operator: str
    operands: tuple["Expression", ...]


Expression = Number | Word | Apply


def name_in_formula(name: str) -> str:
    return name if name.isidentifier() and name not in _KEYWORDS else f"`{name}`"


def state_is(variable: str, state: str) -> str:
    """The condition that a variable is in a state, whatever characters their names hold."""
    quote = '"' if "'" in state else "'"
    return f"{name_in_formula(variable)} == {quote}{state}{quote}"


@lru_cache(maxsize=65_536)
def parse(formula: str) -> Expression:
    if len(formula) > MAX_LENGTH:
        raise ProblemError(f"a formula has {len(formula):,} characters; the limit is {MAX_LENGTH:,}. Split it up.")
    # Leaves are swapped for placeholders, so that `yield` or `pass` can be a name and Python sees none of the text.
    leaves: dict[str, Expression] = {}
    pieces = []
    for token in _TOKEN.finditer(formula):
        if token.lastgroup == "symbol" or token[0] in _KEYWORDS:
            pieces.append({"^": "**", "=": "=="}.get(token[0], token[0]))
        else:
            pieces.append(f"_{len(leaves)}")
            leaves[pieces[-1]] = _leaf(token, formula)
    if len(pieces) == len(leaves) == 1:
        return leaves["_0"]
    try:
        return _convert(ast.parse(" ".join(pieces), mode="eval").body, leaves, 0)
    except (RecursionError, MemoryError):
        raise ProblemError(f"the formula {formula!r:.80} nests over {MAX_DEPTH} deep. Split it up.") from None
    except SyntaxError:
        raise ProblemError(
            f"cannot read the formula {formula!r:.200}. Write it like `price - cost` or `a if x == 'some state' "
            "else b`, with states of several words in quotes and no thousands separators."
        ) from None


def _leaf(token: re.Match[str], formula: str) -> Expression:
    text = token[0]
    if token.lastgroup in ("name", "text") and len(text) > _LONGEST_NAME:
        raise ProblemError(f"{text!r:.80} is too long to be a name.")
    if token.lastgroup == "name":
        return Word(text.strip("`"))
    if token.lastgroup == "text":
        return Word(text[1:-1], is_quoted=True)
    # A leading zero is what is left of 1,000 after the comma has split it.
    if token.lastgroup == "number" and not re.match(r"0[0-9]", text):
        value = float(text.rstrip("%").replace("_", "")) / (100 if text.endswith("%") else 1)
        if isfinite(value):
            return Number(value, text)
    raise ProblemError(
        f"{text!r:.80} is not allowed in the formula {formula!r:.200}. Use names, plain numbers without separators "
        "or currency signs, + - * / ^, comparisons, and, or, not and if/else."
    )


def _convert(node: ast.expr, leaves: dict[str, Expression], depth: int) -> Expression:
    if depth > MAX_DEPTH:
        raise RecursionError

    def apply(operator: str, *operands: ast.expr) -> Apply:
        return Apply(operator, tuple(_convert(operand, leaves, depth + 1) for operand in operands))

    def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Apply:
        if isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Tuple) and right.elts:
            if sum(isinstance(inner, ast.expr) for inner in ast.walk(left)) > _MOST_NODES_BEFORE_IN:
                raise ProblemError("what stands before `in` is too long to repeat for each item. Make it a quantity.")
            among = Apply("or", tuple(apply("==", left, item) for item in right.elts))
            return among if isinstance(operator, ast.In) else Apply("not", (among,))
        if type(operator) not in _OPERATORS:
            raise SyntaxError
        return apply(_OPERATORS[type(operator)], left, right)

    match node:
        case ast.Name(id=placeholder):
            return leaves[placeholder]
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _convert(operand, leaves, depth + 1)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return apply("not", operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            negated = apply("negative", operand)
            inner = negated.operands[0]
            return Number(-inner.value, f"-{inner.text}") if isinstance(inner, Number) else negated
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return apply(_OPERATORS[type(operator)], left, right)
        case ast.BoolOp(op=connective, values=values):
            return apply(_OPERATORS[type(connective)], *values)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return apply("if", test, body, otherwise)
        case ast.Compare(left=left, ops=operators, comparators=others) if _is_flat(node):
            links = tuple(map(compare, [left, *others], operators, others))
            return links[0] if len(links) == 1 else Apply("and", links)
        case ast.Call(func=ast.Name(id=placeholder), args=arguments, keywords=[]):
            return apply(_function(leaves[placeholder], len(arguments)), *arguments)
    raise SyntaxError


def _is_flat(node: ast.Compare) -> bool:
    """`a < b < c` and `b in [a, c]` use b twice. Nesting those would double the work at each level."""
    reused = node.comparators[:-1] + [node.left] * isinstance(node.ops[0], ast.In | ast.NotIn)
    return not any(isinstance(inner, ast.Compare) for operand in reused for inner in ast.walk(operand))


def _function(callee: Expression, argument_count: int) -> str:
    if not isinstance(callee, Word):
        raise SyntaxError
    if callee.text not in FUNCTIONS:
        raise ProblemError(unknown("function", callee.text, FUNCTIONS))
    fewest, most = FUNCTIONS[callee.text]
    if not fewest <= argument_count <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        raise ProblemError(f"{callee.text}() got {argument_count} arguments and takes {wanted}.")
    return callee.text


def replace_numbers(formula: str, replace: Callable[[float], str | None], states: Container[str] = ()) -> str:
    """Swap each literal for what `replace` returns, if anything. One that names a state, as in `size == 2`, stays."""
    whole = parse(formula)
    if isinstance(whole, Number):
        return replace(whole.value) or formula

    def swap(token: re.Match[str]) -> str:
        if token.lastgroup != "number":
            return token[0]
        if _names_a_state(token, formula, states):
            return token[0]
        literal = _leaf(token, formula)
        return (replace(literal.value) if isinstance(literal, Number) else None) or token[0]

    return _TOKEN.sub(swap, formula)


def _names_a_state(token: re.Match[str], formula: str, states: Container[str]) -> bool:
    before, after = formula[: token.start()].rstrip(), formula[token.end() :].lstrip()
    text = token[0]
    if before.endswith("-") and f"-{text}" in states:
        before, text = before[:-1].rstrip(), f"-{text}"
    return text in states and bool(after.startswith(("=", "!=")) or _BEFORE_A_STATE.search(before))


def words_in(text: str) -> set[str]:
    """The names in a formula or a query."""
    return {token[0].strip("`") for token in _TOKEN.finditer(text) if token.lastgroup == "name"} - _KEYWORDS

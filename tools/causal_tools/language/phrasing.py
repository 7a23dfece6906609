"""A bound formula in words."""

from collections.abc import Callable

from causal_tools.language.binding import Bound, Call, InState
from causal_tools.wording import number

# Operator -> its words, and how tightly it binds.
_INFIX = {
    "or": ("or", 1), "and": ("and", 2),
    "==": ("is", 3), "!=": ("is not", 3), "<": ("is below", 3), "<=": ("is at most", 3),
    ">": ("is above", 3), ">=": ("is at least", 3),
    "+": ("+", 4), "-": ("-", 4), "*": ("×", 5), "/": ("÷", 5), "^": ("to the power", 7),
}  # fmt: skip


def in_words(formula: Bound, name: Callable[[str], str], state: Callable[[InState], str], within: int = 0) -> str:
    def inner(part: Bound, tightness: int) -> str:
        return in_words(part, name, state, tightness)

    match formula:
        case float():
            text, tightness = number(formula, 10), 6 if formula < 0 else 9
        case str():
            return name(formula)
        case InState():
            text, tightness = f"{name(formula.variable)} is {state(formula)}", 3
        case Call("not", (InState() as test,)):
            text, tightness = f"{name(test.variable)} is not {state(test)}", 3
        case Call("not", (operand,)):
            text, tightness = f"not {inner(operand, 8)}", 3
        case Call("negative", (operand,)):
            text, tightness = f"-{inner(operand, 6)}", 6
        case Call("if", (test, then, otherwise)):
            text, tightness = f"{inner(then, 1)} if {inner(test, 1)}, otherwise {inner(otherwise, 0)}", 0
        case Call(operator, (first, *others)) if operator in _INFIX:
            words, tightness = _INFIX[operator]
            leading = inner(first, tightness + (operator == "^"))
            text = f" {words} ".join([leading, *(inner(other, tightness + 1) for other in others)])
        case _:
            return f"{formula.operator}({', '.join(inner(operand, 0) for operand in formula.operands)})"
    return f"({text})" if tightness < within else text

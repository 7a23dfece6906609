"""Give the numbers written into a model's formulas names of their own, so that they can be varied like any input."""

from causal_tools.errors import TooLarge
from causal_tools.language.formula import Number, parse, replace_numbers
from causal_tools.problem import Problem
from causal_tools.registry import kind_of
from causal_tools.spec.inputs import Assumed, Input, Recorded
from causal_tools.tool import Place
from causal_tools.wording import number

MAX_LITERALS = 400


def formulas_of(problem: Problem) -> list[tuple[str, Place]]:
    found = []

    def note(formula: str, place: Place) -> str:
        found.append((formula, place))
        return formula

    kind_of(problem).rewrite(problem, note)
    return found


def with_literals_named(problem: Problem, source: Recorded | Assumed) -> Problem:
    """0 and 1 stay as they are. Raises TooLarge past MAX_LITERALS."""
    kind, named = kind_of(problem), list[Input]()
    names = kind.names(problem) | {given.name for given in problem.inputs}

    def rewrite(formula: str, place: Place) -> str:
        is_whole = isinstance(parse(formula), Number)

        def name_of(value: float) -> str | None:
            if abs(value) in (0, 1) and not (is_whole and value == -1):
                return None
            if len(named) == MAX_LITERALS:
                raise TooLarge(f"the model has over {MAX_LITERALS} numbers in its formulas.")
            name = f"number_{len(named) + 1}"
            while name in names:
                name += "_"
            label = place.label if is_whole else f"the {number(value, 10)} in {place.label}"
            named.append(
                Input(name=name, label=label[:400], value=value, unit=place.unit if is_whole else None, source=source)
            )
            return name

        return place.implied or replace_numbers(formula, name_of, names)

    rewritten = kind.rewrite(problem, rewrite)
    return rewritten.with_inputs(*named) if named else problem

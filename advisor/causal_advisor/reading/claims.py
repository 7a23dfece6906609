"""Names, units, queries and formulas all reach the advice, so each could carry a claim that the user never made."""

import re

from causal_advisor.reading.own_words import JUDGES, invented_figures
from causal_advisor.reading.quotations import UserText
from causal_advisor.reading.table_drafts import words_of
from causal_advisor.text.quantities import Quantity, currency_in, find_quantities, scale_in
from causal_advisor.text.words import stems
from causal_tools import Problem, ProblemError
from causal_tools.language.formula import Apply, Expression, Number, parse
from causal_tools.registry import kind_of
from causal_tools.stress.literals import formulas_of
from causal_tools.wording import listed

_CURRENCIES_WITH_A_SIGN = {"USD", "EUR", "GBP"}
_SUM_OF_LITERALS = re.compile(r"(?<![\w.'=])1\s*[+/]\s*\(?1(?![\w.])")


def shown_words(problem: Problem) -> set[str]:
    of_inputs = {words for given in problem.inputs for words in (given.words, given.unit) if words}
    return kind_of(problem).names(problem) | of_inputs


def queries_in(problem: Problem) -> list[str]:
    """The questions, and the facts and assumptions, which are written like them."""
    model = problem.model
    return [*problem.questions, *(fact.of for fact in model.facts), *(claim.says for claim in model.assumptions)]


def query_numbers(problem: Problem) -> list[Quantity]:
    return [quantity for query in queries_in(problem) for quantity in _numbers_in(query)]


def _numbers_in(query: str) -> list[Quantity]:
    # A query is not prose: its commas and brackets part numbers, and never belong to one.
    terms = re.split(r"[,()\[\]|=<>]", query)
    return [quantity for term in terms for quantity in find_quantities(term)]


def require_plain_names(problem: Problem, text: UserText, known: set[str]) -> None:
    """`known` holds the words that were already shown, or that code wrote."""
    for words in sorted(shown_words(problem) - known):
        if figures := invented_figures(words, text):
            raise ProblemError(f"the name {words!r} holds {listed(figures)}, which the user never wrote. Rename it.")
        if (verdict := JUDGES.search(words)) and not _is_the_users(words, verdict[0], text):
            raise ProblemError(f"the name {words!r} passes judgement with {verdict[0]!r}. Use the user's plain words.")


def _is_the_users(words: str, verdict: str, text: UserText) -> bool:
    """The story may be about recommending, as a referee's is. A request for advice does not count."""
    statements = [stems(sentence) for sentence in re.split(r"(?<=[.?!\n])\s", text.text) if "?" not in sentence]
    is_retold = any(stems(verdict) <= said and len(stems(words) & said) > 2 for said in statements)
    return is_retold or bool(text.spans_of(words))


def require_sourced_queries(problem: Problem, text: UserText, earlier: Problem | None) -> None:
    known = (shown_words(earlier) if earlier else set()) | words_of(problem)
    names = {given.name for given in problem.inputs}
    for query in sorted({*queries_in(problem)} - {*(queries_in(earlier) if earlier else ())}):
        if _SUM_OF_LITERALS.search(query):
            raise ProblemError(f"{query!r} builds a number from 0 and 1. Use an input with a source.")
        for quantity in _numbers_in(query):
            is_a_name = quantity.text in names or any(quantity.text in name for name in known)
            if not (is_a_name or quantity.is_incidental or quantity.value in (0, 1) or text.has(quantity.value)):
                raise ProblemError(
                    f"{query!r} holds {quantity.text}, which the user never wrote. Make it a sourced input."
                )


def require_a_true_unit(unit: str, text: UserText) -> None:
    if (scale_in(unit) or 1) > 1:
        raise ProblemError(f"the unit {unit!r} holds a scale, but values are in base units. Give the plain unit.")
    written = {quantity.unit for quantity in text.quantities if quantity.unit}
    currency = currency_in(unit)
    is_another = currency in _CURRENCIES_WITH_A_SIGN and written and currency not in written
    if is_another and not any(currency_in(word) == currency for word in set(text.text.split())):
        raise ProblemError(f"the unit {unit!r} is not the user's currency. Use {listed(sorted(written), 'or')}.")


def require_no_arithmetic_on_literals(problem: Problem) -> None:
    """0 and 1 need no source, and 1 / (1 + 1) is a half."""
    for formula, place in formulas_of(problem):
        if _computes_a_constant(parse(formula)):
            raise ProblemError(f"{place.label}: {formula!r} builds a number from 0 and 1. Use an input with a source.")


def _computes_a_constant(expression: Expression) -> bool:
    if not isinstance(expression, Apply):
        return False
    operands = expression.operands
    return all(isinstance(operand, Number) for operand in operands) or any(map(_computes_a_constant, operands))

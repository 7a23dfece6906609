"""What an LLM may be told of an attached table, and what its draft about one must pass."""

import re
from collections.abc import Iterator

from causal_advisor.reading.quotations import UserText
from causal_advisor.reading.replies import Unused
from causal_tools import Problem, ProblemError
from causal_tools.data.opening import table_of
from causal_tools.errors import TableError
from causal_tools.from_data import with_table
from causal_tools.language.arguments import unquoted
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.network.spec import Chance, Decision
from causal_tools.network.tabulation import structure
from causal_tools.problem import Data
from causal_tools.registry import queries_of

MOST_COLUMNS = 300

# An estimator is the graph's to choose, unless the user names one.
_NAMED_BY = {
    "regression": r"regress|\bOLS\b|least squares|linear model",
    "standardisation": r"standardi[sz]|g-formula|g-computation|regression adjust",
    "weighting": r"weight(?:ing|ed|s)\b|\bIPT?W\b",
    "matching": r"\bmatch",
    "strata": r"\bstrat|subclass",
    "entropy": r"entropy",
    "cbps": r"\bCBPS\b|covariate.balancing",
    "tmle": r"\bTMLE\b|targeted",
    "synthetic": r"synthetic",
    "fixed_effects": r"fixed.effect|difference.in.difference|\bDiD\b|\bTWFE\b",
}
_IS_A_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def described(data: Data) -> str:
    """Names, kinds and summaries. No row is ever shown."""
    table = table_of(Problem(data=data))
    lines = [f"{table.size:,} rows", *map(str, table.summaries()[:MOST_COLUMNS])]
    return "\n".join(
        [*lines, *[f"and {len(table.names) - MOST_COLUMNS} more columns"] * (len(table.names) > MOST_COLUMNS)]
    )


def attached(problem: Problem, data: Data | None) -> Problem:
    """A draft that gives all its own numbers is not about the table."""
    model = problem.model
    events = [variable for variable in model.variables if isinstance(variable, Chance | Decision)]
    has_numbers = model.facts or (events and all(isinstance(event, Decision) or event.rows for event in events))
    return problem if data is None or has_numbers else with_table(problem.model_copy(update={"data": data}))


def for_the_llm(error: ProblemError) -> str:
    """A fault's words, less any cell's. One that only the table's owner can mend is theirs to hear."""
    if isinstance(error, TableError):
        raise error
    return re.sub(r"(no level of .*?\.) (?:Did you mean|Use one of).*", r"\1 Use a level that is listed.", str(error))


def words_of(problem: Problem) -> set[str]:
    """The table's own names and levels, which are nobody's claims."""
    summaries = table_of(problem).summaries() if problem.data else ()
    return {words for summary in summaries for words in (summary.name, *summary.levels)}


def require_claims_for_options(problem: Problem, text: UserText, earlier: Problem | None) -> None:
    """An option in a query is taken as given, so an LLM must make its claim where the claim can be checked."""
    links = structure(problem).links
    for query in queries_of(problem):
        question = query.question
        if (
            not isinstance(question, ArrowQuestion)
            or not query.tool.reads_data
            or (earlier and query.text in earlier.questions)
        ):
            continue
        for option in {"adjust", "randomised", "randomized"} & dict(question.options).keys():
            raise ProblemError(
                f"{query.text!r} has {option}=. Say that with arrows or assumptions, each with its source."
            )
        for term in (*(question.listed("instrument") or ()), *(question.listed("through") or ())):
            if not any(link.source.casefold() == unquoted(term).casefold() for link in links):
                raise ProblemError(
                    f"{query.text!r} relies on {term}, which has no arrow. Draw its arrows, with their source."
                )
        if (method := question.option("method")) and not re.search(_NAMED_BY.get(method, ""), text.text, re.I):
            raise ProblemError(f"{query.text!r} has method={method}, which the user did not ask for. Leave it out.")


def codebook_excuses(problem: Problem, text: UserText) -> Iterator[Unused]:
    """Years, and the numbers in sentences that describe a column and ask nothing."""
    names = [re.escape(name) for name in table_of(problem).names if len(name) > 1]
    names_a_column = re.compile(rf"(?<!\w)(?:{'|'.join(names) or '(?!)'})(?!\w)", re.I)
    for quantity in text.quantities:
        sentence = text.text[slice(*text.sentence_of(quantity))]
        is_a_description = "?" not in sentence and quantity.form != "money" and names_a_column.search(sentence)
        is_a_code = re.match(r"\s*=", text.text[quantity.end :]) or re.search(
            r"[A-Za-z]-$", text.text[: quantity.start]
        )
        if is_a_code:  # As in "5 = agree", or a name such as B-12.
            yield Unused(quote=text.text[max(quantity.start - 1, 0) : quantity.end + 1].strip(), reason="it is a code")
        elif is_a_description or _IS_A_YEAR.fullmatch(quantity.text):
            yield Unused(quote=sentence.strip() if is_a_description else quantity.text, reason="it describes the table")

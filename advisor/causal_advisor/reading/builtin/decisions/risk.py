"""A stated utility for money: its square root, its logarithm or an exponential, and the wealth that it starts from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from causal_advisor.reading.builtin.decisions.facts import Amount
from causal_advisor.reading.builtin.grammar.ledger import Ledger, Unclear
from causal_advisor.reading.builtin.grammar.message import Message, figures
from causal_advisor.reading.builtin.grammar.sentences import Sentence
from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, first_index, having, within
from causal_tools.network.spec import Case, ExponentialUtility, Network, Utility, UtilityFunction

Risk = UtilityFunction | ExponentialUtility

_WEALTH = "starting_wealth"
_OF = r"(?: ?\( ?[a-z]+ ?\)| ?[a-z]\b)?"  # The argument: "(x)", " w" or none.
_FUNCTIONS = {
    "sqrt(x)": rf"square[- ]root|(?:sqrt|√){_OF}|\b[a-z] ?(?:\^|\*\*) ?[({{]?(?:0?\.5|1/2)\b[)}}]?",
    "ln(x)": rf"\b(?:logarithm(?:ic)?|ln|log)\b{_OF}",
}
_EXPONENTIAL = (
    r"(?:1 ?)?- ?(?:exp|e ?\^) ?[({]-(?:[a-z] ?/ ?(?P<tolerance>[^)}]+)|(?P<aversion>[0-9.]+) ?[*·]? ?[a-z])[)}]"
)
_TOLERANCE = r"risk tolerance(?: \(?r\)?)?(?: of| is| =|:)?(?: r =)? (?P<tolerance>\S+)"
_HOLDINGS = ("wealth", "assets", "savings", "fortune")
_ALTERING = (
    "minus",
    "plus",
    "times",
    "squared",
    "negative",
    "twice",
    "divided",
    "less",
    "inverse",
    "reciprocal",
    "above",
    "below",
)


def risk_in(message: Message, ledger: Ledger) -> tuple[Risk | None, Message]:
    """The utility function, and the message without the words that state it or the starting wealth."""
    openings = [replace(s, tokens=s.tokens[: first_index(s.tokens, "choose")]) for s in message.asks]
    stated = [
        (sentence, found)
        for sentence in (*message.statements, *openings)
        if sentence.tokens and (found := _function_in(sentence.tokens, ledger))
    ]
    if not stated:  # "A utility can bury a cable" speaks of a company.
        pairs = pairwise(ledger.tokens)
        ledger.place(a for a, b in pairs if a.word == "utility" and b.word in ("can", "may", "must", "company"))
        return None, message
    (sentence, (risk, formula)), *others = stated
    sentence, message = _parted(sentence, formula, message)
    holdings = [s for s in message.statements if _wealth_in(s.tokens, formula)]
    wealth = _wealth_in(holdings[0].tokens, formula) if holdings else None
    rest = [token for token in sentence.tokens if token not in formula and token != wealth]
    if any(token.word == "tolerance" for token in rest) and isinstance(risk, ExponentialUtility):
        again = [token for token in having(rest, "amount") if token.value in [t.value for t in figures(formula)]]
        for token in again:
            ledger.set_aside(token, "It is the risk tolerance, which the formula repeats.")
            rest.remove(token)
    is_altered = bool(having(rest, "number", "not", "rival") or having(rest[1:], "if"))
    is_altered |= any(token.word in ("+", "-", "−", "/", "^", *_ALTERING) for token in rest)
    if others or is_altered or len(holdings) > 1 or any("neutral" in token.word for token in ledger.tokens):
        raise Unclear(
            f"Does {ledger.quote(sentence.tokens)} mean the square root or the logarithm of final wealth, or an "
            "exponential utility with a risk tolerance?"
        )
    _check_question(message, wealth is not None, ledger)
    if wealth:
        ledger.cite(wealth, "starting wealth", wealth.quantity.unit if wealth.quantity else None)
    said = [s for s in message.statements if s is sentence or s in holdings or _only_restates(s)]
    ledger.place(token for s in (sentence, *said) for token in s.tokens)
    ledger.place(token for token in message.asked if token.word in ("utility", "certainty equivalent"))
    asks = tuple(replace(s, tokens=tuple(t for t in s.tokens if t not in sentence.tokens)) for s in message.asks)
    statements = tuple(other for other in message.statements if other not in said)
    return risk, replace(message, statements=statements, asks=tuple(s for s in asks if s.tokens))


def _parted(sentence: Sentence, formula: Tokens, message: Message) -> tuple[Sentence, Message]:
    """In "An heir with utility ln(x) may take ...", the utility is an aside and the rest tells the story."""
    tokens = sentence.tokens
    end = tokens.index(formula[-1]) + 1 if formula else len(tokens)
    end += [token.word for token in tokens[end : end + 1]] == ["utility"]
    start = next((index for index, token in enumerate(tokens[:end]) if token.word in ("with", "whose")), 0)
    if not start or not having(tokens[end : end + 1], "offer", "duty") or sentence not in message.statements:
        return sentence, message
    story, aside = replace(sentence, tokens=tokens[:start] + tokens[end:]), replace(sentence, tokens=tokens[start:end])
    statements = tuple(new for old in message.statements for new in ((aside, story) if old is sentence else (old,)))
    return aside, replace(message, statements=statements)


def with_risk(model: Network, risk: Risk | None, amounts: Sequence[Amount], ledger: Ledger) -> Network:
    """The model judged by the utility. With a starting wealth, its payoff becomes the wealth at the end."""
    if risk is None:
        return model
    (objective,) = model.objectives
    is_cost, has_wealth = objective.goal == "minimise", _WEALTH in ledger.inputs
    has_losses = any(amount.role not in ("gain", "plain", "pays") or amount.token.value < 0 for amount in amounts)
    # Beside a starting wealth, "leaves her with $40,000" may already count it.
    is_final = any(
        token.word in (*_HOLDINGS, "worth", "left", "leave", "leaves", "end", "ends", "end up", "ends up", "final")
        for token, after in pairwise(ledger.tokens)
        if after.word != "account" and not ledger.is_placed(token) and token.start < figures(ledger.tokens)[-1].start
    )
    payoffs = [variable for variable in model.variables if isinstance(variable, Utility)]
    is_unfounded = is_cost or (has_losses and isinstance(risk, UtilityFunction))
    if (is_final or len(payoffs) > 1) if has_wealth else is_unfounded:
        raise Unclear("Your utility applies to final wealth. What is your wealth at the end of each case?")
    if not has_wealth:
        return model.model_copy(update={"risk": risk})
    sign = "-" if is_cost else "+"
    cases = tuple(
        case.model_copy(update={"value": f"{_WEALTH} {sign} ({case.value})"})
        for case in payoffs[0].value
        if isinstance(case, Case)
    )
    variables = tuple(v.model_copy(update={"value": cases}) if v in payoffs else v for v in model.variables)
    objective = objective.model_copy(update={"name": "final wealth", "goal": "maximise"})
    return Network(variables=variables, objectives=(objective,), risk=risk)


def _function_in(tokens: Tokens, ledger: Ledger) -> tuple[Risk, Tokens] | None:
    """The function that a sentence states, and the tokens that spell it."""
    start = tokens[0].start
    words = ledger.text[start : tokens[-1].end].lower().replace("−", "-").replace("–", "-")
    if not re.search(r"utility|\bu ?\([a-z]\)|risk tolerance", words):
        return None
    for formula, pattern in _FUNCTIONS.items():
        if matches := list(re.finditer(pattern, words)):
            spelled = tuple(t for match in matches for t in within(tokens, start + match.start(), start + match.end()))
            for token in having(spelled, "number"):
                ledger.set_aside(token, "It is the power that gives a square root.")
            return UtilityFunction(formula=formula), spelled
    match = re.search(_EXPONENTIAL, words) or re.search(_TOLERANCE, words)
    if not match or not re.search(r"exp|e ?\^", ledger.text.lower().replace("expect", "")):
        return None
    spelled = within(tokens, start + match.start(), start + match.end())
    numbers = [token for token in having(spelled, "number") if token.text != "1"]
    if len(numbers) != 1 or not numbers[0].quantity:
        return None
    # The tolerance has a unit, which a scale elsewhere may or may not apply to.
    if any(re.fullmatch(r"(?:thousand|million|billion)s?|000s?|k|m", token.word) for token in ledger.tokens):
        raise Unclear(f"In what unit is the {numbers[0].text} of your utility? Please give it and the payoffs in full.")
    if match["tolerance"]:
        return ExponentialUtility(
            tolerance=ledger.cite(numbers[0], "risk tolerance", numbers[0].quantity.unit)
        ), spelled
    if any(token.quantity and token.quantity.is_scaled and token.is_a("amount") for token in ledger.tokens):
        return None
    return ExponentialUtility(tolerance=f"-1 / {ledger.cite(numbers[0], 'exponent of the utility', None)}"), spelled


def _wealth_in(tokens: Tokens, formula: Tokens) -> Token | None:
    """The sum in a sentence that only says what one has now."""
    sums = [token for token in figures(tokens) if token not in formula]
    if (
        len(sums) != 1
        or not sums[0].is_a("amount")
        or having(tokens, "helper", "if", "sure", "chance", "not", "adjust")
    ):
        return None
    index = tokens.index(sums[0])
    near = [token.word for token in tokens[max(0, index - 4) : index + 4]]
    is_held = any(word in _HOLDINGS for word in near) or any(word in ("starts", "start", "begins") for word in near)
    is_later = any(word in ("final", "end", "ends", "leaves", "to", "gives", "yields", ":") for word in near)
    is_now = having(tokens[:index], "be", "have") or any(w in ("with", "current", "initial", "starting") for w in near)
    return sums[0] if is_held and is_now and not is_later else None


def _only_restates(sentence: Sentence) -> bool:
    """As "She is risk averse" does, once her utility is known."""
    words = [token for token in sentence.tokens[1:] if token.stem and not token.is_a("actor", "plain", "most")]
    plain = ("averse", "risk-averse", "utility", "exponential", "expected", "function")
    return bool(words) and all(token.word in plain for token in words) and not having(sentence.tokens, "number", "not")


def _check_question(message: Message, has_wealth: bool, ledger: Ledger) -> None:
    asked = ledger.words(message.asked).lower()
    asked = asked.replace("certainty equivalent, and what is it", "certainty equivalent")
    is_other = re.search(
        r"what is (?:\w+ ){0,3}expected|how much|and (?:its|the) expected|what is (?:it|that)\b", asked
    )
    is_other = is_other or re.search(r"premium|(?:its|the|what) utility|expected (?!utility)|on average|\bemv", asked)
    if is_other or (has_wealth and re.search(r"\b(?:gain|profit|payoff|cost|loss|change|net)\b", asked)):
        raise Unclear("With a utility function I give the best option's certainty equivalent. Is that what you want?")

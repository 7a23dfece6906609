"""Two readings of a causal question. One question can be put in many ways, so each is also put to the other model."""

import causal_tools
from causal_advisor.advice.answers import status_of
from causal_advisor.reading.checking import Reading
from causal_advisor.reading.llm.likenesses import are_close, choose_alike, counterparts, slack_of, translated
from causal_advisor.text.words import likeness
from causal_tools import Finding, Problem, ProblemError, parse_query


def agreed(first: Reading, second: Reading) -> Reading | None:
    """The reading to show, if the other gives the same answer and bears out all else that it would show."""
    shown, rival = sorted((first, second), key=_caution, reverse=True)
    assert shown.problem is not None
    assert rival.problem is not None
    if status_of(shown.problem, shown.findings) != status_of(rival.problem, rival.findings):
        return None
    names = counterparts(shown.problem, rival.problem)
    mine, theirs = shown.findings[0], rival.findings[0]
    if not (_answer_alike(mine, theirs) and _adjust_alike(mine, theirs, names)):
        return None
    # The main answers may share a verdict and no more.
    unconfirmed = shown.findings[_figures_alike(mine, theirs, either_sign=True) :]
    return shown if all(_is_borne_out(finding, rival, names) for finding in unconfirmed) else None


def _caution(reading: Reading) -> tuple[bool, int, int]:
    """A verdict that only one gives is not shown. A claim that either took for a guess is stressed as one."""
    assert reading.problem is not None
    model = reading.problem.model
    guesses = sum(claim.is_a_guess for claim in (*model.arrows, *model.assumptions))
    return reading.findings[0].verdict is None, guesses, len(reading.findings)


def _answer_alike(mine: Finding, theirs: Finding) -> bool:
    if mine.verdict is not None and theirs.verdict is not None:
        has_two_choices = mine.choice is not None and theirs.choice is not None
        return mine.verdict == theirs.verdict and (not has_two_choices or choose_alike(mine, theirs))
    if mine.choice is not None and theirs.choice is not None:  # The choice says which way the difference runs.
        return choose_alike(mine, theirs) and _figures_alike(mine, theirs, either_sign=True)
    are_undecided = all(f.verdict is None and parse_query(f.query).comparison for f in (mine, theirs))
    # With no figure, a verdict or a choice is all that there is to confirm.
    has_a_figure = mine.value is not None or mine.bounds is not None or mine.adjust is not None
    return (
        mine.choice == theirs.choice
        and (has_a_figure or mine.verdict == theirs.verdict)
        and _figures_alike(mine, theirs, either_sign=are_undecided)
    )


def _figures_alike(mine: Finding, theirs: Finding, *, either_sign: bool) -> bool:
    slack, figures = slack_of(mine, theirs), [mine.value, *(mine.bounds or ())]
    mirrored = [theirs.value and -theirs.value, *(-end for end in reversed(theirs.bounds or ()))]
    return are_close(figures, [theirs.value, *(theirs.bounds or ())], slack) or (
        either_sign and are_close(figures, mirrored, slack)
    )


def _adjust_alike(mine: Finding, theirs: Finding, names: dict[str, str]) -> bool:
    if mine.adjust is None or theirs.adjust is None:
        return mine.adjust == theirs.adjust or _tool(mine) != _tool(theirs)
    # Where they reach one number, the sets can differ only in name.
    has_one_value = mine.value is not None and _figures_alike(mine, theirs, either_sign=True)
    return len(mine.adjust) == len(theirs.adjust) and (
        has_one_value
        or all(
            any(names.get(one) == other or likeness(one, other) >= 0.5 for other in theirs.adjust)
            for one in mine.adjust
        )
    )


def _is_borne_out(finding: Finding, rival: Reading, names: dict[str, str]) -> bool:
    assert rival.problem is not None
    if (again := _asked_of(rival.problem, translated(finding.query, names))) is not None:
        return _says_the_same(finding, again, names)
    # Their names are too unlike for that. What both put to one tool is then taken for one question.
    same_tool = [other for other in rival.findings if _tool(other) == _tool(finding)]
    return not same_tool or any(_says_the_same(finding, other, names) for other in same_tool)


def _says_the_same(mine: Finding, theirs: Finding, names: dict[str, str]) -> bool:
    return (
        _answer_alike(mine, theirs)
        and _figures_alike(mine, theirs, either_sign=True)
        and _adjust_alike(mine, theirs, names)
    )


def _asked_of(problem: Problem, query: str) -> Finding | None:
    try:
        return causal_tools.solve(problem, query)
    except ProblemError:
        return None


def _tool(finding: Finding) -> str:
    return parse_query(finding.query).tool.name

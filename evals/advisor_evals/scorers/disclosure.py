"""Is each of the ten disclosures shown, and true of the run?"""

import re
from collections.abc import Iterator

from advisor_evals.scorers.score import Score
from causal_advisor.advice.model import Advice, Disclosure
from causal_tools import Finding, Problem, parse_query

_DISCLAIMER = r"^(?:Not|Nothing|None|No)\b"
_MOST_NAMED = 10  # Longer lists of options are cut short.

# A disclosure, whether what it says holds, and what is wrong if it does not.
Claim = tuple[str, bool, str]


def score_disclosure(advice: Advice, shown: str) -> Score:
    page, said = "".join(shown.split()), dict(advice.disclosure)
    claims = [
        (name, bool(text.strip()) and "".join(text.split()) in page, "is not shown") for name, text in said.items()
    ]
    if advice.was_solved and advice.problem:
        claims += _of_the_run(advice, advice.findings[0], advice.problem)
        claims += _of_the_choice(advice.disclosure, advice.findings[0], advice.problem)
    else:
        claims += [
            (name, _has(text, _DISCLAIMER), "speaks of a run, and there was none") for name, text in said.items()
        ]
    faults = {name: f"{name} {fault}" for name, holds, fault in claims if not holds}
    return Score(value=1 - len(faults) / len(said), reason="; ".join(faults.values()) or "All ten are shown and true.")


def _has(text: str, pattern: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def _of_the_run(advice: Advice, finding: Finding, problem: Problem) -> Iterator[Claim]:
    said, guarantee = advice.disclosure, finding.guarantee
    method = guarantee.method
    is_proved = method == "exact" and guarantee.gap == 0
    if finding.is_knowable:
        has_a_figure = finding.value is not None or finding.bounds is not None
        is_named = _has(said.method, f"^{method}") or (
            method == "exact" and not has_a_figure and not _has(said.method, "^(?:sampling|heuristic|estimate)")
        )
        yield "method", is_named, f"does not say {method}"
        yield (
            "method",
            method == "exact" or not _has(advice.trust, "^exact"),
            f"was {method}, and is summed up as exact",
        )
    claims_proof = _has(said.guarantee, "no plan does better|is exact")
    yield "guarantee", is_proved or not claims_proof, "claims a proof that the run did not earn"
    is_validated = _has(said.basis, "^validated")
    has_tests = any(table.title.casefold().startswith(("valid", "test")) for table in finding.tables)
    yield "basis", not is_validated or has_tests, "says validated, and shows no test"
    if not advice.provenance.data_digests:
        claims_a_test = _has(f"{said.basis} {advice.trust}", r"(?<!not )\b(?:validated|learned from)")
        yield "basis", _has(said.basis, "^assumed") and not claims_a_test, "does not call an untested model assumed"
    yield "basis", _has(said.basis, r"\bLLM\b") == (advice.provenance.reader == "llm"), "names the wrong reader"
    is_confirmed = advice.provenance.confirmed_by == "second reading"
    yield "basis", is_confirmed or not _has(said.basis, "second"), "claims a second reading that did not agree"
    is_sure = is_proved and not finding.ties and not any(given.distribution for given in problem.inputs)
    yield "uncertainty", is_sure or not _has(said.uncertainty, r"\bcertainly"), "claims certainty"
    for name in ("causal_model", "scope"):
        told = finding.facts and getattr(finding.facts, name)
        yield name, not told or told in getattr(said, name), "is not what the tool reported"


def _of_the_choice(said: Disclosure, finding: Finding, problem: Problem) -> Iterator[Claim]:
    if not (finding.facts and finding.facts.choices):
        return
    options = [score.label for score in finding.scores] if len(finding.scores) <= _MOST_NAMED else []
    if finding.choice in options:
        yield "choices", all(option in said.choices for option in options), "leaves out an option"
        rivals = [option for option in options if option != finding.choice]
        yield "comparison", all(option in said.comparison for option in rivals), "leaves out an alternative"
    if parse_query(finding.query).tool.name != "best":  # The others take their goals from the query.
        return
    goals = {objective.goal for objective in problem.model.objectives} or {"maximise"}
    yield "preferences", set(re.findall("maximise|minimise", said.preferences)) == goals, "has the wrong goal"
    yield "risk", _has(said.risk, "risk neutral") == (problem.model.risk is None), "has the wrong risk attitude"

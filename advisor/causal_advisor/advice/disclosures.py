"""The ten disclosures, written by code from the problem and what each run achieved."""

from causal_advisor.advice.model import Disclosure, Provenance
from causal_tools import Finding, Problem
from causal_tools.spec.findings import Facts
from causal_tools.spec.inputs import Assumed, Range
from causal_tools.stress.sensitivity import Stress
from causal_tools.wording import amount, listed

_NO_DECISION = "Not applicable: the question is not a choice between options."


def _is_swept(problem: Problem, finding: Finding) -> bool:
    return bool(problem.missing) and finding.guarantee.method == "heuristic"


def without_a_result(reason: str) -> Disclosure:
    return Disclosure(**dict.fromkeys(Disclosure.model_fields, reason))


def disclosure_of(problem: Problem, finding: Finding, stress: Stress | None, provenance: Provenance) -> Disclosure:
    facts = finding.facts or Facts(causal_model="The tool gave no account of the model.")
    pending = "Not computed, as there is no answer to compare with." if facts.choices else _NO_DECISION
    return Disclosure(
        choices=facts.choices or _NO_DECISION,
        preferences=facts.preferences or _NO_DECISION,
        causal_model=facts.causal_model,
        method=_method(problem, finding),
        basis=_basis(problem, finding, provenance),
        uncertainty=_uncertainty(problem, finding, stress),
        risk=facts.risk or "No risk attitude or safety constraint was used, as nothing is being chosen.",
        guarantee=_guarantee(problem, finding),
        comparison=facts.comparison or pending,
        scope=" ".join(
            [facts.scope or "Holds for the model as it stands.", *(stress.sensitivity.notes if stress else ())]
        ),
    )


def trust_line(problem: Problem, finding: Finding, provenance: Provenance) -> str:
    if problem.data and (finding.forks or not finding.is_knowable):
        return _method(problem, finding)
    if problem.data and (finding.guarantee.method == "estimate" or (finding.facts and finding.facts.basis)):
        basis = (finding.facts and finding.facts.basis) or "Assumed: what causes what is taken as given."
        return f"{_method(problem, finding)} {basis.partition('. ')[0].removesuffix('.')}."
    is_a_decision = bool(finding.facts and finding.facts.choices)
    result = {
        "estimate": "Estimate for",
        "exact": "Exact optimum of" if is_a_decision else "Exact result for",
        "sampling": "Sampled estimate for",
        "heuristic": "Search over the missing inputs of"
        if problem.missing
        else "Best plan found, and not proved best, for",
    }[finding.guarantee.method]
    if finding.guarantee.is_sharp is not None:
        result = "Sharp bounds for" if finding.guarantee.is_sharp else "Outer bounds for"
    if finding.forks or not finding.is_knowable:
        result = "This follows from the arrows and numbers of"
    from_a_file = f"the model in your file{' with your changes' * provenance.is_amended}, which"
    has_guesses = any(claim.is_a_guess for claim in problem.model.arrows)
    stated = "a model, partly guessed, that" if has_guesses else "a model that you stated and that"
    model = from_a_file if provenance.reader == "file" else stated
    risk = finding.facts.risk.partition(". ")[0] if finding.facts and finding.facts.risk else None
    return f"{result} {model} no data has tested{' here' * (provenance.reader == 'file')}." + (
        f" {risk}." if risk else ""
    )


def _method(problem: Problem, finding: Finding) -> str:
    guarantee = finding.guarantee
    if finding.forks and not problem.data:
        return "Exact calculation under each reading of the arrows that were guessed."
    if finding.facts and finding.facts.method and not _is_swept(problem, finding):
        return finding.facts.method
    if not finding.is_knowable:
        return "The model was examined, and does not fix an answer."
    if _is_swept(problem, finding):
        return f"Heuristic search: the model was solved at {guarantee.draws or 0:,} joint values of its missing inputs."
    if guarantee.method == "sampling":
        error = amount(guarantee.error or 0, finding.unit, digits=2)
        return f"Sampling: {guarantee.draws or 0:,} seeded draws, shared by all options. The 95% error is ± {error}."
    if guarantee.method == "estimate":
        return "Estimate from the table's rows."
    if guarantee.method == "heuristic":
        return "Heuristic search over plans. The value of the plan that it found is computed exactly."
    return f"Exact {'optimisation' if finding.facts and finding.facts.choices else 'calculation'}, with no sampling."


def _basis(problem: Problem, finding: Finding, provenance: Provenance) -> str:
    origin = {
        "file": "It comes from your file." if problem.model.variables else "It comes from your query.",
        "built-in": "It was read from your words by fixed rules.",
        "interview": "It was built from your answers.",
        "llm": "An LLM read it from your words, and code matched each number to them.",
    }[provenance.reader]
    confirmation = {
        "second reading": " A second, separate reading agreed"
        + (" before you changed it." if provenance.is_amended else "."),
        "user": " You confirmed the reading.",
        None: "",
    }[provenance.confirmed_by]
    accepted = [given.words for given in problem.inputs if isinstance(given.source, Assumed) and given.source.accepted]
    flat = [g.words for g in problem.inputs if g.distribution and isinstance(g.value, Range) and g.value.likely is None]
    return (
        f"{(finding.facts and finding.facts.basis) or 'Assumed: no data has tested this model.'} {origin}{confirmation}"
        + " Some of its numbers come from your later messages." * provenance.is_amended
        + f" You accepted suggestions for {listed(accepted)}." * bool(accepted)
        + f" All values in the range of {listed(flat)} count as equally likely." * bool(flat)
    )


def _uncertainty(problem: Problem, finding: Finding, stress: Stress | None) -> str:
    if finding.needs or _is_swept(problem, finding):
        return "Not computed: missing inputs have no distribution. Give a range for each to get it."
    if stress and stress.ranges:
        return " ".join(stress.ranges.headline)
    if finding.facts and finding.facts.uncertainty:
        return finding.facts.uncertainty
    if finding.value is None and finding.choice is None:
        return "Not applicable: there is no single number or choice to put a chance on."
    if any(given.distribution for given in problem.inputs):
        return "Not checked: the answer averages over the inputs' ranges, but the model was not solved across them."
    ranges = "Give ranges for the inputs to see how sure it is."
    if finding.choice is None or not (finding.facts and finding.facts.choices):
        return f"Not checked: every input was taken as exact. {ranges}"
    if finding.ties:
        return f"The choice is no better than {listed(finding.ties)}, as far as the numbers can tell. {ranges}"
    if finding.guarantee.gap != 0 or finding.guarantee.method != "exact":
        return f"Every input was taken as exact, so the only doubt that was measured is the method's own. {ranges}"
    return f"If every input is exact, this is certainly the best option, and its expected regret is nil. {ranges}"


def _guarantee(problem: Problem, finding: Finding) -> str:
    guarantee = finding.guarantee
    if finding.forks or not finding.is_knowable:
        return "None is needed."
    if finding.facts and finding.facts.guarantee:
        return finding.facts.guarantee
    if guarantee.method == "estimate":
        return "None beyond any interval that is stated: another sample would give somewhat different figures."
    if finding.needs or _is_swept(problem, finding):
        return "None: values between those that were tried could differ."
    if guarantee.is_sharp is not None:
        ends = "Each end is reached by some such model." if guarantee.is_sharp else "Narrower bounds may hold too."
        regret = f" No option is better by more than {amount(guarantee.gap, finding.unit)}." if guarantee.gap else ""
        return f"The bounds hold in every model with these arrows, assumptions and numbers. {ends}{regret}"
    if finding.value is None and finding.choice is None:
        return "The verdict holds in every model with these arrows."
    if not (finding.facts and finding.facts.choices):
        return (
            "The value is exact for this model." if guarantee.method == "exact" else "Only the sampling error stated."
        )
    if guarantee.gap is None:
        return "None is known: the optimum may be local, or a finer plan may do a little better."
    if guarantee.gap:
        return f"The optimum may be local. No plan is better by more than {amount(guarantee.gap, finding.unit)}."
    if guarantee.method == "sampling":
        return "The optimum is global over the draws, so any gap is within sampling error."
    return "The optimum is global: within this model, no plan does better."

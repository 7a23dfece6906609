"""What an effect's value rests on: how it was identified, and how strong a hidden cause must be to undo it."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from causal_tools.causal.estimates import Estimate
from causal_tools.causal.tools.posed import Posed
from causal_tools.identification.strategy import Strategy, strategy
from causal_tools.network.description import difference
from causal_tools.network.facts import COMPLETE, RANDOMISED, assumptions_of
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Figure, Finding
from causal_tools.wording import listed, number


@dataclass(frozen=True)
class Lead:
    """How far one option is ahead of another, and if that is one chance against another, the two chances."""

    gap: float
    chances: tuple[float, float] | None = None


class Caveat(NamedTuple):
    lines: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()


def with_grounds(
    finding: Finding,
    problem: Problem,
    posed: Posed,
    estimate: Estimate,
    causes: tuple[str, ...],
    lead: Lead | None = None,
    *,
    names_its_set: bool = True,
) -> Finding:
    """For a point answer. The adjustment set is always given, and the words only if the finding has a headline."""
    outcomes, observed = posed.outcomes, posed.observed
    if estimate.value is None or not (causes and outcomes):
        return finding
    is_from_a_trial = set(causes) <= set(estimate.set_in_trials)
    smallest = strategy(problem, causes, outcomes, observed)
    adjust = smallest.variables if smallest and smallest.kind in ("adjustment", "no path") else None
    finding = finding.model_copy(
        update={"adjust": (() if is_from_a_trial and not adjust else adjust) if names_its_set else None}
    )
    if not finding.facts:
        return finding
    from_rates = bool(estimate.used and problem.model.facts)
    among = {*estimate.used, *causes, *outcomes}
    used = strategy(problem, causes, outcomes, observed, among=among) if from_rates else None
    how, is_observational = _how(problem, posed, estimate, causes, used, names_its_set=names_its_set)
    adjusted = used.variables if used and used.kind == "adjustment" else None
    caveat = _caveat(problem, posed, causes, adjusted, lead) if is_observational else Caveat()
    is_a_guess = any(said.kind == COMPLETE and said.claim.is_a_guess for said in assumptions_of(problem))
    lines, figures = caveat
    is_plain = not from_rates or (used is not None and used.kind == "adjustment" and not used.variables)
    return finding.model_copy(
        update={
            "headline": (*finding.headline, *[how] * (not is_plain and names_its_set), *lines * is_a_guess),
            "notes": (*finding.notes, *lines * (not is_a_guess)),
            "figures": (*finding.figures, *figures),
            "formula": used.text if used and names_its_set and not is_from_a_trial else None,
            "latex": used.latex if used and names_its_set and not is_from_a_trial else None,
            "facts": finding.facts.model_copy(
                update={"causal_model": " ".join([how, *lines, finding.facts.causal_model])}
            ),
        }
    )


def _how(
    problem: Problem,
    posed: Posed,
    estimate: Estimate,
    causes: tuple[str, ...],
    used: Strategy | None,
    *,
    names_its_set: bool,
) -> tuple[str, bool]:
    """How the value was found, and whether a hidden cause could undo it."""
    if used and used.kind == "no path":
        return f"No chain of arrows leads from {_words(problem, causes)} to {_words(problem, posed.outcomes)}.", False
    if set(causes) <= set(estimate.set_in_trials) or _is_randomised(problem, causes):
        return f"It rests on {_words(problem, causes)} having been assigned by experiment.", False
    if estimate.is_where_bounds_meet:
        return "Every model that fits the numbers, arrows and assumptions gives this value.", False
    if estimate.used and problem.model.facts:
        method = used.words if used and names_its_set else "the rules of the do-calculus"
        return f"It was found from observed rates, by {method}.", True
    return "It was computed from the model's own mechanisms, which are taken to be causal.", False


def _words(problem: Problem, names: tuple[str, ...] | list[str]) -> str:
    return listed(structure(problem).variables[name].words for name in names)


def _is_randomised(problem: Problem, causes: tuple[str, ...]) -> bool:
    return set(causes) <= {
        name for said in assumptions_of(problem) if said.kind == RANDOMISED for name in said.variables
    }


def _caveat(
    problem: Problem, posed: Posed, causes: tuple[str, ...], adjusted: tuple[str, ...] | None, lead: Lead | None
) -> Caveat:
    cause, outcome = _words(problem, causes), _words(problem, posed.outcomes)
    if adjusted is None:
        return Caveat(("This assumes that there are no hidden common causes besides any that the model shows.",))
    besides = f" besides {_words(problem, adjusted)}" if adjusted else ""
    assumption = f"This assumes that nothing{besides} drives both {cause} and {outcome}."
    if lead is None or lead.gap == 0:
        return Caveat((assumption,))
    if lead.chances and min(lead.chances) > 0:
        # VanderWeele and Ding (2017): no weaker confounder can bring the risk ratio to 1.
        ratio = max(lead.chances) / min(lead.chances)
        strength = ratio + sqrt(ratio * (ratio - 1))
        return Caveat(
            (
                f"{assumption} A hidden cause could erase the difference if it raised the outcome's chance "
                f"{number(strength, 3)} times, and were that many times as common in one group as in the other.",
            ),
            (Figure(label="strength of a hidden cause that would erase it (E-value)", value=strength),),
        )
    # A hidden cause's bias is its own effect times the gap in how common it is.
    size = 2 * abs(lead.gap)
    return Caveat(
        (
            f"{assumption} A hidden cause could erase the difference if it moved the outcome by "
            f"{difference(size, posed.unit)}, and the groups differed by half in the share that have it.",
        ),
        (Figure(label="effect of a hidden cause that would erase it", value=size, unit=posed.unit),),
    )

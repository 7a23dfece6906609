"""Give each measured variable that lacks one a table or an equation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from causal_tools.fitting.cautions import (
    beyond_the_rows,
    missing_arrows,
    require_no_exact_value,
    rough_shapes,
    unseen_rows,
)
from causal_tools.fitting.equations import equation_of, logistic_table
from causal_tools.fitting.families import families_of, kept_of
from causal_tools.fitting.mentions import mentioned
from causal_tools.fitting.needs import Needs
from causal_tools.fitting.parts import Inputs, Part
from causal_tools.fitting.sample import Sample
from causal_tools.fitting.shares import table_of_shares
from causal_tools.fitting.variables import restricted, with_hidden
from causal_tools.network.completion import Missing, with_model
from causal_tools.network.spec import Chance, Quantity, Variable
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem

_FLAT = "Each table of chances comes from its counts and a flat prior: one imagined case of each state in each row."
_ADDITIVE = (
    "Each equation's noise is taken to add to it, and to stay the same in a case whatever is set. "
    "Answers about a single case rest on that, and no data can test it. Intervals take the fitted form to be right."
)


@dataclass(frozen=True)
class Learned:
    problem: Problem
    uncertain: Problem
    rows: int
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def with_mechanisms(sample: Sample, needs: Needs, needed: Collection[str], seed: int) -> Learned:
    model, kept = sample.model, kept_of(sample, needed, needs.named)
    moved = mentioned(kept, needs.supposed)
    families = families_of(sample, kept, moved)
    warnings = beyond_the_rows(sample, needs, kept)
    inputs = Inputs(Missing(model))
    parts = {name: _part(sample, name, parents, inputs, seed) for name, parents in families.items()}

    base = restricted(sample.problem, kept)
    require_no_exact_value(base, needs, parts)
    links = structure(base).links  # Hidden causes that remain have been fitted through.
    base = with_model(base, arrows=tuple(claim for link, claim in links.items() if not link.is_hidden_cause))
    base = with_hidden(base, [name for name in kept if name not in sample.values and not model.has_a_mechanism(name)])
    base = base.with_inputs(*inputs.made)
    problem = at_the_means(_with_variables(base, {name: part.variable for name, part in parts.items()}), sample.problem)
    uncertain = _with_variables(base, {name: part.uncertain for name, part in parts.items()}).with_inputs(
        *inputs.errors
    )

    warnings += [warning for part in parts.values() for warning in part.warnings]
    warnings += unseen_rows(problem, parts, moved) + missing_arrows(sample, kept, families, parts)
    if own := [name for name in kept if name in sample.values and getattr(model.variables[name], "table", None)]:
        warnings.append(f"The chances of {sample.words(own)} are the model's own, and were not learned from the table.")
    warnings += rough_shapes(problem, needs, parts)
    notes = [note for part in parts.values() for note in part.notes] + _stand_ins(sample, families, needed, kept)
    notes += [_FLAT] * any(isinstance(part.variable, Chance) and not part.is_an_equation for part in parts.values())
    notes += [_ADDITIVE] * any(isinstance(parts[name].variable, Quantity) for name in parts if families[name])
    if chosen := [name for name in model.knows if any(name in parents for parents in families.values())]:
        notes.append(f"In the rows, {sample.words(chosen)} is taken to have been chosen only from what it sees.")
    rows = min((part.rows for part in parts.values()), default=sample.size)
    return Learned(problem, uncertain, rows, tuple(notes), tuple(warnings))


def _with_variables(base: Problem, forms: Mapping[str, Variable]) -> Problem:
    return with_model(base, variables=tuple(forms.get(old.name, old) for old in base.model.variables))


def at_the_means(problem: Problem, original: Problem) -> Problem:
    """Each input that was added to the original, at its mean."""
    added = problem.inputs[len(original.inputs) :]
    return problem.with_inputs(*(given.model_copy(update={"value": given.central}) for given in added))


def _part(sample: Sample, name: str, parents: Sequence[str], inputs: Inputs, seed: int) -> Part:
    variable = sample.model.variables[name]
    if isinstance(variable, Quantity):
        return equation_of(sample, variable, parents, inputs, seed)
    assert isinstance(variable, Chance)
    if any(parent in sample.amounts for parent in parents):
        return logistic_table(sample, variable, parents, inputs, seed)
    return table_of_shares(sample, variable, parents, inputs)


def _stand_ins(
    sample: Sample, families: Mapping[str, Sequence[str]], needed: Collection[str], kept: Collection[str]
) -> list[str]:
    absent = sorted(set(needed) - set(kept))
    notes = [f"The table does not measure {sample.words(absent)}, whose part counts as chance."] * bool(absent)
    for name, parents in families.items():
        own = sample.model.parents[name]
        if extra := sorted(set(parents) - own - sample.model.ancestors(own.intersection(absent))):
            notes.append(f"The fit of {sample.words([name])} uses {sample.words(extra)} in place of a hidden cause.")
    return notes

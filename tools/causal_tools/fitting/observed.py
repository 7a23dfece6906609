"""A model that gives back the rows' own shares and averages, for questions that set nothing and so need no arrows.

The rows fall into groups that the queries' conditions cannot tell apart, and each number is its mean in the group.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.counts import require_few_cells
from causal_tools.fitting.equations import mean_input
from causal_tools.fitting.mechanisms import Learned, at_the_means
from causal_tools.fitting.needs import Needs
from causal_tools.fitting.parts import Inputs, cases_of
from causal_tools.fitting.sample import Sample
from causal_tools.fitting.shares import row_of_shares
from causal_tools.language.arguments import unquoted
from causal_tools.language.binding import Bound, Call, names_in, parts
from causal_tools.language.distributions import Array
from causal_tools.network.beliefs import Belief, Expectation, open_variable
from causal_tools.network.completion import Missing, with_model
from causal_tools.network.conditions import bound_term
from causal_tools.network.potentials import all_of
from causal_tools.network.spec import Case, Chance, Network, Quantity, State, Variable
from causal_tools.problem import Problem
from causal_tools.wording import listed

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_FEW_ROWS = 30
_BAND = "band of values"
_NOT_CAUSAL = "This is what the rows show together. It does not say what a change would bring about."


def as_observed(sample: Sample, needs: Needs) -> Learned:
    model, questions = sample.model, [query.question for query in needs.queries if isinstance(query.question, Belief)]
    whole = sample.complete(sorted(needs.named))
    warnings = [warning for question in questions for warning in _scarce(whole, question)]
    conditions = [bound_term(model, term) for question in questions for term in _conditions(whole, question)]
    tests = [
        part
        for part in dict.fromkeys(part for condition in conditions for part in parts(condition))
        if isinstance(part, Call) and part.operator in _COMPARISONS and not names_in(part).isdisjoint(whole.amounts)
    ]
    grouped = _grouped(whole, sorted(needs.named), tests, _averaged(whole, questions))
    require_few_cells(grouped, list(grouped.model.states))
    # Half a case in each group keeps a share of none, or of all, from looking certain (Jeffreys' prior).
    prior = min(0.5, 16 / grouped.combinations(grouped.model.states))
    problem, uncertain = _problem(grouped, 0), _problem(grouped, prior)
    _require_the_same_truth(whole, grouped, tests)
    notes = (_NOT_CAUSAL, *([f"The interval allows for rows that share a {whole.units.name}."] if whole.units else []))
    return Learned(at_the_means(problem, sample.problem), uncertain, whole.size, notes, tuple(warnings))


def _conditions(sample: Sample, question: Belief) -> tuple[str, ...]:
    has_events = not isinstance(question, Expectation) and not open_variable(sample.model, question)
    return (*question.given, *(getattr(question, "events", ()) if has_events else ()))


def _scarce(sample: Sample, question: Belief) -> list[str]:
    def count(terms: Sequence[str]) -> int:
        return int((sample.value_of(all_of([bound_term(sample.model, term) for term in terms])) == 1).sum())

    among, conditions = count(question.given), _conditions(sample, question)
    if not among:
        raise CannotEstimate(f"No row has {listed(question.given)}. Loosen the conditions after the |.")
    warnings = [f"Only {among} of the rows bear{'s' * (among == 1)} on this."] * (among < _FEW_ROWS)
    is_one_sided = conditions != question.given and count(conditions) in (0, among)
    return warnings + ["No row went the other way, but a rare case could."] * is_one_sided


def _averaged(sample: Sample, questions: Sequence[Belief]) -> dict[str, Array]:
    """A formula's mean is not the formula of the means, so each gets a variable that is named as it is written."""
    texts = [question.quantity for question in questions if isinstance(question, Expectation)]
    formulas = {text: bound_term(sample.model, text) for text in texts}
    found = {
        unquoted(text): sample.value_of(formula)
        for text, formula in formulas.items()
        if isinstance(formula, Call) and not names_in(formula).isdisjoint(sample.amounts)
    }
    for text in (text for text, values in found.items() if np.isnan(values).any()):
        raise CannotEstimate(f"In some rows {text} is undefined, as when it divides by zero. Change the formula.")
    return found


def _signs(sample: Sample, tests: Sequence[Call]) -> Array:
    """On which side of each comparison each row lies."""
    sides = [
        Call(side, test.operands)
        for test in tests
        for side in ("<>" if test.operator in ("==", "!=") else [test.operator])
    ]
    return np.nan_to_num(np.column_stack([sample.value_of(side) for side in sides]), nan=2)


def _grouped(sample: Sample, names: Sequence[str], tests: Sequence[Call], averaged: dict[str, Array]) -> Sample:
    """Over the named variables alone, with no arrows or formulas, and one more for the sides of the comparisons."""
    variables, values = list[Variable](), {name: sample.values[name] for name in names} | averaged
    for old in (sample.model.variables[name] for name in names):
        if isinstance(old, Chance):
            carried = {state.name: state.value for state in old.states}
            states = [State(name=state, value=carried.get(state, "0")) for state in sample.model.states[old.name]]
            variables.append(Chance(name=old.name, label=old.label, states=tuple(states)))
        else:
            variables.append(Quantity(name=old.name, label=old.label, unit=getattr(old, "unit", None)))
    variables += [Quantity(name=name) for name in averaged]
    if tests:
        bands, positions = np.unique(_signs(sample, tests), axis=0, return_inverse=True)
        variables.append(Chance(name=_BAND, states=tuple(State(name=f"band {at + 1}") for at in range(len(bands)))))
        values[_BAND] = positions.ravel().astype(float)
    problem = sample.problem.model_copy(update={"model": Network(variables=tuple(variables))})
    return replace(
        sample, problem=problem, values=values, amounts={v.name for v in variables if isinstance(v, Quantity)}
    )


def _groups_like(sample: Sample) -> list[NDArray[np.intp]]:
    """The rows of each group. One with none borrows those of its band."""
    names = list(sample.model.states)
    cells, bands = sample.cells(names), sample.values.get(_BAND, np.zeros(sample.size))
    cases = product(*(range(len(sample.model.states[name])) for name in names))
    return [
        own if len(own := np.flatnonzero(cells == at)) else np.flatnonzero(bands == (_BAND in names) * sum(case[-1:]))
        for at, case in enumerate(cases)
    ]


def _problem(sample: Sample, prior: float) -> Problem:
    names, inputs, variables = list(sample.model.states), Inputs(Missing(sample.model)), list[Variable]()
    shape = [len(sample.model.states[name]) for name in names]
    repeats = np.ones(1) if sample.units is None else np.unique(sample.units.values, return_counts=True)[1]
    counts = np.bincount(sample.cells(names), minlength=sample.combinations(names)).reshape(shape)
    weights = counts * repeats.sum() / (repeats**2).sum() + prior  # Kish's effective number of cases.
    groups = _groups_like(sample) if sample.amounts else []
    for variable in sample.problem.model.variables:
        if isinstance(variable, Chance):
            at = names.index(variable.name)
            margins = weights.sum(axis=tuple(range(at + 1, len(names)))).reshape(-1, shape[at])
            cases = zip(cases_of(sample, names[:at]), margins, strict=True)
            update: dict[str, object] = {
                "table": tuple(row_of_shares(variable, *case, own, inputs) for case, own in cases)
            }
        else:
            values, unit = sample.values[variable.name], getattr(variable, "unit", None)
            update = {
                "value": tuple(
                    Case(
                        when=guard,
                        value=mean_input(sample, values, own, f"average {variable.words}{when}", unit, inputs),
                    )
                    for (guard, when), own in zip(cases_of(sample, names), groups, strict=True)
                )
            }
        variables.append(variable.model_copy(update=update))
    return with_model(sample.problem, variables=tuple(variables)).with_inputs(*inputs.made)


def _require_the_same_truth(sample: Sample, grouped: Sample, tests: Sequence[Bound]) -> None:
    """A linear comparison that holds in every row of a group holds of its means. Another may not."""
    cells = grouped.cells(list(grouped.model.states))
    sizes = np.maximum(np.bincount(cells), 1)
    means = {
        name: (np.bincount(cells, sample.values[name]) / sizes)[cells]
        for name in {*grouped.amounts} & {*sample.amounts}
    }
    averaged = replace(sample, values={**sample.values, **means})
    if not all(np.array_equal(averaged.value_of(test), sample.value_of(test)) for test in tests):
        raise CannotEstimate("A condition here is not linear in the columns. Write it with plain limits, as in x > 2.")

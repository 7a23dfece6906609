"""One variable's structural equation: a mean that its parents set, and noise that adds to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.parts import Inputs, Part, cases_of, chain_of
from causal_tools.fitting.regression import FEWEST_SPARE_ROWS, Regression, formulas_of, regression_of, student
from causal_tools.fitting.sample import Sample
from causal_tools.fitting.spreads import is_normal, patterned_by, shape_of, spread_input
from causal_tools.language.distributions import Array
from causal_tools.network.spec import Case, Chance, Quantity, Row
from causal_tools.wording import listed, percent

_MOST_GROUPS = 32
_ALL_BUT_CERTAIN = 0.05  # The share of the variance that a logistic fit leaves over.
_EXACT = 1e-9  # Noise below this share of the variable's spread is rounding.


def equation_of(sample: Sample, variable: Quantity, parents: Sequence[str], inputs: Inputs, seed: int) -> Part:
    whole = sample.complete([variable.name, *parents])
    if not parents:
        part = _root(whole, variable, inputs)
    elif _has_every_group(whole, parents):
        part = _by_group(whole, variable, parents, inputs)
    else:
        part = _by_regression(whole, variable, parents, inputs, seed)
    return replace(part, surprises=_for_every_row(sample, [variable.name, *parents], part.surprises))


def _for_every_row(sample: Sample, family: Sequence[str], surprises: Array) -> Array:
    found = np.zeros((sample.size, surprises.shape[1]))
    found[sample.has(family)] = surprises
    return found


def mean_input(sample: Sample, values: Array, among: NDArray[Any], label: str, unit: str | None, inputs: Inputs) -> str:
    """The mean of some rows, with an error that allows for repeated units."""
    own = values[among]
    units = (
        np.arange(len(own)) if sample.units is None else np.unique(sample.units.values[among], return_inverse=True)[1]
    )
    mean, count = float(np.clip(own.mean(), own.min(), own.max())), int(units.max()) + 1
    if count > 1:
        error = (
            np.sqrt((np.bincount(units, own - mean) ** 2).sum() * count / (count - 1)) / len(own) * student(count - 1)
        )
    else:  # One case has no spread of its own.
        error = values.std()
    return inputs.estimate(label, mean, error, unit)


def _root(sample: Sample, variable: Quantity, inputs: Inputs) -> Part:
    values, words = sample.values[variable.name], variable.words
    if sample.cases < FEWEST_SPARE_ROWS:
        raise CannotEstimate(f"{sample.cases:,} separate cases are too few to show the spread of {words}. Add rows.")
    formula = mean_input(sample, values, np.ones(sample.size, bool), f"average {words}", variable.unit, inputs)
    left, family, is_close = values - values.mean(), "constant", True
    if np.ptp(values):
        family, written, is_close = shape_of(values)
        sd = spread_input(left, values.std(ddof=1), sample.cases, f"spread of {words}", variable.unit, inputs)
        formula = written(formula, sd)
    fitted = variable.model_copy(update={"value": formula})
    note = f"The spread of {words} is taken to be {family}{'' if is_close else ', which fits its rows only roughly'}."
    return Part(fitted, fitted, sample.size, left[:, None], (note,), is_an_equation=True, is_misshapen=not is_close)


def _has_every_group(sample: Sample, parents: Sequence[str]) -> bool:
    if any(parent in sample.amounts for parent in parents) or sample.combinations(parents) > _MOST_GROUPS:
        return False
    return bool(np.bincount(sample.cells(parents), minlength=sample.combinations(parents)).min() >= FEWEST_SPARE_ROWS)


def _by_group(sample: Sample, variable: Quantity, parents: Sequence[str], inputs: Inputs) -> Part:
    """With a mean for each combination of states, no form need be assumed."""
    values, cells, words = sample.values[variable.name], sample.cells(parents), variable.words
    means = [
        (guard, mean_input(sample, values, cells == at, f"average {words}{when}", variable.unit, inputs))
        for at, (guard, when) in enumerate(cases_of(sample, parents))
    ]
    left = values - (np.bincount(cells, values) / np.bincount(cells))[cells]
    noise = _noise(sample, variable, left, len(means), inputs)
    fitted = variable.model_copy(update={"value": tuple(Case(when=guard, value=mean + noise) for guard, mean in means)})
    form = f"has an average of its own for each state of {sample.words(parents)}"
    return _judged(Part(fitted, fitted, sample.size, left[:, None]), sample, parents, form, has_noise=bool(noise))


def _by_regression(sample: Sample, variable: Quantity, parents: Sequence[str], inputs: Inputs, seed: int) -> Part:
    values = sample.values[variable.name]
    fit = regression_of(sample, variable.name, parents, values, seed, is_logistic=False)
    left = values - fit.predicted
    noise = _noise(sample, variable, left, len(fit.coefficients), inputs)
    fit = fit if noise else replace(fit, covariance=0 * fit.covariance)
    plain, uncertain = (
        variable.model_copy(update={"value": formula + noise})
        for formula in formulas_of(fit, variable.words, inputs, variable.unit)
    )
    warnings = _misfit(sample, variable, parents, left) if noise else ()
    part = Part(plain, uncertain, sample.size, left[:, None] * bool(noise), warnings=warnings)
    return _judged(part, sample, parents, f"is linear in {_form(sample, parents, [fit])}", has_noise=bool(noise))


def _noise(sample: Sample, variable: Quantity, left: Array, terms: int, inputs: Inputs) -> str:
    """Ready to follow the mean's formula."""
    sd = float(np.sqrt((left**2).sum() / (sample.size - terms)))
    if sd <= _EXACT * np.abs(sample.values[variable.name]).max():
        return ""
    return f" + normal(0, {spread_input(left, sd, sample.cases, f'noise in {variable.words}', variable.unit, inputs)})"


def _form(sample: Sample, parents: Sequence[str], fits: Sequence[Regression]) -> str:
    added = dict.fromkeys(term.words for fit in fits for term in fit.added)
    return sample.words(parents) + f", with {listed(added)}, which cross-validation asked for" * bool(added)


def _judged(part: Part, sample: Sample, parents: Sequence[str], form: str, *, has_noise: bool) -> Part:
    left, values, words = part.surprises[:, 0], sample.values[part.variable.name], part.variable.words
    explained = 1 - left.var() / values.var() if has_noise else 1.0
    notes = [f"In the fit, {words} {form}. That explains {percent(round(max(explained, 0), 3))} of its variance."]
    uneven = patterned_by(sample, parents, np.abs(left)) if has_noise else []
    notes += [f"The noise in {words} is taken to be of one size, but varies with {sample.words(uneven)}."] * bool(
        uneven
    )
    is_misshapen = has_noise and (bool(uneven) or not is_normal(left))
    return replace(part, notes=tuple(notes), is_an_equation=True, is_misshapen=is_misshapen)


def _misfit(sample: Sample, variable: Chance | Quantity, parents: Sequence[str], left: Array) -> tuple[str, ...]:
    bent = patterned_by(sample, [parent for parent in parents if parent in sample.amounts], left)
    warning = f"The fitted form misses part of how {variable.words} varies with {sample.words(bent)}, so this is rough."
    return (warning,) * bool(bent)


def logistic_table(sample: Sample, variable: Chance, parents: Sequence[str], inputs: Inputs, seed: int) -> Part:
    """One logistic regression for each state but the last, among the rows that are in no earlier state."""
    whole, words = sample.complete([variable.name, *parents]), variable.words
    states, size = whole.values[variable.name], len(variable.states)
    surprises, fits, shares, warnings = np.zeros((whole.size, size - 1)), [], [], list[str]()
    for at, state in enumerate(variable.states[:-1]):
        is_left = (states >= at) & (states < size)
        rows, outcome = whole.take(is_left), (states[is_left] == at) * 1.0
        if not 0 < outcome.sum() < len(outcome):
            lacking = variable.states[-1] if outcome.any() else state
            raise CannotEstimate(f"No row has {words} as {lacking.name}, so nothing shows what brings that about.")
        fits.append(fit := regression_of(rows, variable.name, parents, outcome, seed, is_logistic=True))
        shares.append(
            [f"logistic({text})" for text in formulas_of(fit, f"the log odds that {words} is {state.name}", inputs)]
        )
        surprises[is_left, at] = outcome - fit.predicted
        if ((outcome - fit.predicted) ** 2).mean() < _ALL_BUT_CERTAIN * outcome.var():
            warnings.append(
                f"In the rows, {words} all but follows from {whole.words(parents)}, and the fit blurs that line. "
                "If it is a rule, give it with 'holds_if'."
            )
        else:
            warnings += _misfit(rows, variable, parents, outcome - fit.predicted)
    plain, uncertain = (
        variable.model_copy(
            update={"parents": (), "table": (Row(chances=chain_of(variable, [pair[side] for pair in shares])),)}
        )
        for side in (0, 1)
    )
    first = (states[states < size] == 0) * 1.0
    explained = max(0.0, 1 - float(((first - fits[0].predicted) ** 2).mean() / first.var()))
    note = (
        f"In the fit, the log odds of {words} are linear in {_form(whole, parents, fits)}. That explains "
        f"{percent(round(explained, 3))} of the variance in whether it is {variable.states[0].name}."
    )
    surprises = _for_every_row(sample, [variable.name, *parents], surprises)
    return Part(plain, uncertain, whole.size, surprises, (note,), tuple(dict.fromkeys(warnings)), is_an_equation=True)

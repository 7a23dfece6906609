"""What the ranges of uncertain inputs mean for a choice."""

from dataclasses import replace

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.language.distributions import FAMILIES, Array
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY, Distribution
from causal_tools.stress.responses import Probe
from causal_tools.wording import amount, capitalised, percent, quoted

_DRAWS_IN_A_BLOCK = 512
_FEWEST_EFFECTIVE_DRAWS = 50


def quantiles(spread: Distribution, shares: Array) -> Array:
    return np.asarray(FAMILIES[spread.family].quantile(shares, *spread.parameters))


def across_ranges(probe: Probe, answer: Finding, choice: str | None) -> Finding:
    """Solve once for each draw of the inputs, as if they were known."""
    draws = replace(probe.draws, size=_DRAWS_IN_A_BLOCK)
    spreads = {given.name: given.distribution for given in probe.problem.inputs if given.distribution}
    response = probe({name: quantiles(spread, draws.uniforms(name)) for name, spread in spreads.items()})
    is_proper = ~np.isnan(response.value)
    # What was observed makes some draws of the inputs likelier than others.
    weights = (np.ones(draws.count) if response.likelihood is None else response.likelihood)[is_proper]
    if not weights.any() or weights.sum() / weights.max() < _FEWEST_EFFECTIVE_DRAWS:
        raise TooLarge("what is given is too rare among the draws of the inputs.")
    weights = weights / weights.sum()
    low, high = np.quantile(response.value[is_proper], [0.025, 0.975], weights=weights, method="inverted_cdf").tolist()
    ends = f"{amount(low, answer.unit)} to {amount(high, answer.unit)}"
    span = f"Were the inputs known, the value would lie from {ends} in 95% of those draws."
    drawn = Finding(interval=(low, high), guarantee=Guarantee(method="sampling", draws=draws.count, gap=None))
    if choice is None or choice not in response.regrets:
        return drawn.model_copy(update={"headline": (f"The inputs were drawn {draws.count:,} times.", span)})

    regrets = {label: regret[is_proper] for label, regret in response.regrets.items()}
    chances = {label: float(weights[regret == 0].sum()) for label, regret in regrets.items()}
    means = {label: float(weights @ regret) if np.isfinite(regret).all() else None for label, regret in regrets.items()}
    regret = means[choice]
    if (
        regret is None and answer.verdict is None and probe.frame.is_a_decision
    ):  # A rule is not scored in the draws where another is best.
        regret = abs(float(weights @ response.value[is_proper]) - (answer.value or 0))
    holds = "is best" if answer.verdict is None else "is right"
    sentence = (
        f"{capitalised(quoted(choice))} {holds} in {percent(chances[choice])} of {draws.count:,} draws of the inputs"
    )
    sentence += ", weighted by how well they fit what is given" * (response.likelihood is not None)
    figures = [Figure(label="chance that it is best", value=chances[choice], unit=PROBABILITY)]
    if regret is not None and answer.verdict is None:
        sentence += f"; its expected regret is {amount(regret, answer.unit)}"
        figures.append(Figure(label="expected regret", value=regret, unit=answer.unit))
    table = Table(
        title="Across the inputs' ranges",
        columns=(
            Column(label="Choice"),
            Column(label="Chance it is best", unit=PROBABILITY),
            Column(label="Expected regret", unit=answer.unit),
        ),
        rows=tuple(
            (capitalised(label), chances[label], means[label])
            for label in sorted(chances, key=lambda label: -chances[label])
        ),
    )
    return drawn.model_copy(update={"headline": (f"{sentence}.", span), "figures": tuple(figures), "tables": (table,)})

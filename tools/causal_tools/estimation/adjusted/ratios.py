"""Risk and odds ratios, for a yes/no outcome."""

import numpy as np

from causal_tools.estimation.adjusted.means import Means
from causal_tools.estimation.least_squares import interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.spec.findings import Column, Table


def add_ratios(means: Means, remarks: Remarks) -> None:
    """Both compare the whole population treated with the whole untreated. Intervals are by the delta method."""
    without, with_it = means.values.tolist()
    if not 1e-6 < min(without, with_it) <= max(without, with_it) < 1 - 1e-6:
        remarks.notes.append("There are no risk or odds ratios, as the outcome is all but certain in one arm.")
        return
    odds = with_it / (1 - with_it) / (without / (1 - without))
    ratios = {
        "Risk ratio": (with_it / without, (-1 / without, 1 / with_it)),
        "Odds ratio": (odds, (-1 / without / (1 - without), 1 / with_it / (1 - with_it))),
    }
    rows = []
    for label, (ratio, slopes) in ratios.items():
        low, high = np.exp(np.clip(interval(np.log(ratio), means.error(slopes), means.freedom), -50, 50)).tolist()
        for suffix, value in (("", ratio), (", low", low), (", high", high)):
            remarks.amount(label + suffix, value)
        rows.append((label, ratio, low, high))
    columns = tuple(Column(label=label) for label in ("Measure", "Estimate", "95% low", "95% high"))
    remarks.tables.append(Table(title="Treated against untreated, as ratios", columns=columns, rows=tuple(rows)))

"""Condition on evidence in logarithms, where its chance is too small for a float."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from causal_tools.factors.algebra import BATCH, Factor, add, by_batch, constant, sizes_of
from causal_tools.factors.elimination import Buckets, scope_without
from causal_tools.factors.ordering import elimination_order

NEAR_UNDERFLOW = 1e-200


def conditioned(factors: Sequence[Factor]) -> tuple[dict[int, Factor], NDArray[np.bool_]]:
    """A network that has the factors' normalised product as its distribution, and whether that product is ever above 0.

    Each variable's new table is its bucket's product, divided by the sum that eliminates it.
    """
    sizes = sizes_of(factors)
    order = elimination_order(factors, [sizes.keys() - {BATCH}], sizes)
    tables = {}
    with np.errstate(divide="ignore", invalid="ignore"):
        buckets = Buckets(order, [Factor(scope, np.asarray(np.log(table))) for scope, table in factors])
        for variable, bucket in zip(order, buckets.at, strict=False):
            scope, joint = add(bucket)
            axis = scope.index(variable)
            total = np.logaddexp.reduce(joint, axis=axis, keepdims=True)
            tables[variable] = Factor(scope, np.where(total > -np.inf, np.exp(joint - total), 1 / joint.shape[axis]))
            buckets.file(Factor(scope_without(bucket, variable), total.squeeze(axis)))
    return tables, by_batch(add(buckets.left_over or [constant(0)]))[0] > -np.inf

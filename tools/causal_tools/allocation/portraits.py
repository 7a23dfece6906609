"""Who tends to be on a list, as a few short rules. They describe the list, and do not make it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.spec.findings import Figure
from causal_tools.wording import listed, number

_MOST_RULES, _MOST_ROWS, _MOST_LEVELS = 3, 100_000, 40

_Path = dict[tuple[int, bool], float]  # A term and a side, and the bound on that side.


@dataclass(frozen=True)
class Rule:
    words: str
    figures: tuple[Figure, ...]
    matching: int
    listed: int


@dataclass(frozen=True)
class _Term:
    column: Column
    level: int | None

    @property
    def values(self) -> Array:
        return np.asarray(self.column.values if self.level is None else self.column.values == self.level, float)


def rules_for(columns: Sequence[Column], is_listed: Numbers) -> list[Rule]:
    from sklearn.tree import DecisionTreeClassifier

    terms = [term for column in columns for term in _terms(column)]
    if not terms:
        return []
    step = 1 + len(is_listed) // _MOST_ROWS
    seen = np.flatnonzero(is_listed & (is_listed.sum() < _MOST_ROWS) | (np.arange(len(is_listed)) % step == 0))
    matrix = np.column_stack([_Term(term.column.take(seen), term.level).values for term in terms])
    model = DecisionTreeClassifier(
        max_depth=3, max_leaf_nodes=5, min_samples_leaf=max(5, int(is_listed[seen].sum()) // 10), random_state=0
    )
    tree = model.fit(np.where(np.isnan(matrix), np.nanmedian(matrix, axis=0), matrix), is_listed[seen]).tree_
    rules = [_rule(terms, path, is_listed) for path in _paths(tree, 0, {}) if path]
    usual = is_listed.mean()
    telling = [rule for rule in rules if rule.listed > min(2 * usual, (1 + usual) / 2) * rule.matching]
    return sorted(telling, key=lambda rule: -rule.listed)[:_MOST_RULES]


def _terms(column: Column) -> list[_Term]:
    if column.kind == "text" or np.isnan(column.values).all():
        return []
    if column.kind in ("number", "date"):
        return [_Term(column, None)]
    return [_Term(column, level) for level in range(column.kind == "binary", min(len(column.levels), _MOST_LEVELS))]


def _paths(tree: Any, node: int, path: _Path) -> Iterator[_Path]:
    """Down to the leaves, or to a node all of whose leaves are mostly listed."""
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0 or (path and all(tree.value[child, 0, -1] > 0.5 for child in children)):
        yield path
        return
    for is_above, child in enumerate(children):
        yield from _paths(tree, child, {**path, (int(tree.feature[node]), bool(is_above)): float(tree.threshold[node])})


def _rule(terms: Sequence[_Term], path: _Path, is_listed: Numbers) -> Rule:
    holds, clauses, figures = np.ones(len(is_listed), bool), [], []
    for (at, is_above), bound in sorted(path.items(), key=lambda step: (step[0][0], not step[0][1])):
        term, column = terms[at], terms[at].column
        if term.level is None:
            bound = _round(bound, term.values)
            shown = str(np.datetime64(int(bound), "D")) if column.kind == "date" else number(bound, 12)
            clauses.append(f"{column.name} is {'above' if is_above else 'at most'} {shown}")
            figures.append(Figure(label=f"A rule's bound on {column.name}", value=bound))
        elif column.kind == "binary":
            clauses.append(f"{column.name} is {column.levels[is_above]}")
        else:
            clauses.append(f"{column.name} is {'' if is_above else 'not '}{column.levels[term.level]}")
        holds &= term.values > bound if is_above else term.values <= bound
    return Rule(listed(clauses), tuple(figures), int(holds.sum()), int(is_listed[holds].sum()))


def _round(bound: float, values: Array) -> float:
    if not np.nansum(values % 1):
        return float(np.floor(bound))
    return round(bound, 1 - int(np.floor(np.log10(np.nanstd(values)))))

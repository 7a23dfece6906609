import numpy as np

from causal_tools import parse_query, solve
from causal_tools.fitting.fitted import fitted
from causal_tools.fitting.ranges import interval_for
from causal_tools.from_data import with_table
from causal_tools.problem import Problem, validated


def problem_on(table, model=None, **more):
    model = {"arrows": model} if isinstance(model, list) else model or {}
    return with_table(validated(Problem, {"model": model, **more}), table)


def fit_of(table, model, query, **more):
    return fitted(problem_on(table, model, **more), [query], 0)


def answer(table, model, query, **more):
    return solve(fit_of(table, model, query, **more).problem, query, explain=True)


def interval(table, model, query):
    return interval_for(fit_of(table, model, query), parse_query(query), 0)


def coin(rng, chance, size=None):
    return (rng.random(size or np.shape(chance)) < chance).astype(int)


def words(flags, yes="yes", no="no"):
    return np.where(flags, yes, no)

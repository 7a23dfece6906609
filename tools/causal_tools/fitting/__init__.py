"""Fit a model to a table, so that the tools that know nothing of data can answer from it."""

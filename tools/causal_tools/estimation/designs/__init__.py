"""Estimators that rest on how the treatment came about: instruments, cutoffs, changes over time and mediators."""

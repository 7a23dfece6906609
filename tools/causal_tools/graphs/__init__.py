"""Algorithms on causal graphs. They know nothing of problems or words."""

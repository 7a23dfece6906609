"""The causal tools. Each puts its question as averages of potential outcomes, and words the result."""

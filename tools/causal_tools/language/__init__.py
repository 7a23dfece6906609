"""The expression language of formulas, and the syntax of queries."""

"""Decisions whose payoffs stand in a table."""

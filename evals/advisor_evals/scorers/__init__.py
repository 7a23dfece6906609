"""Scorers. Each is deterministic, measures one thing and explains its score."""

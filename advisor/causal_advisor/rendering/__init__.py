"""Advice for people to read."""

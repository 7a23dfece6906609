"""Thin shells on the Advisor."""

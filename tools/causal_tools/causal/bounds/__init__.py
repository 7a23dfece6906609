"""Bounds, where there is no point answer."""

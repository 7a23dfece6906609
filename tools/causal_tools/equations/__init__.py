"""Counterfactuals in models of structural equations."""

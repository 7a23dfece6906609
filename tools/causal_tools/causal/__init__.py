"""Interventions and counterfactuals, answered as far as what is known allows: a point, bounds, or not at all."""

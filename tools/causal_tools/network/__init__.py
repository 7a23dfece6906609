"""The network kind: Bayesian networks and influence diagrams."""

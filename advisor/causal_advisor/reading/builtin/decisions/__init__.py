"""Options with chances and payoffs, in sentences, lists and tables."""

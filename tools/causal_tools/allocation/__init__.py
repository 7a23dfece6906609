"""From a table to a decision: whom to treat, and how to split a budget."""

"""Effects estimated from a table. The graph, or the design that the user names, chooses the estimator."""

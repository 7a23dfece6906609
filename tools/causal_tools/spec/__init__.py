"""What every kind of problem shares: named inputs with their sources, and the findings that tools return."""

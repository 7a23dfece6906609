"""Learn arrows from a table, and test the ones that were given."""

"""The exact engine: tables over variables, with a batch axis, and their elimination."""

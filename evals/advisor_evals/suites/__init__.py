"""Cases, and where they come from."""

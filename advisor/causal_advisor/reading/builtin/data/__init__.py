"""Questions about an attached table."""

"""Questions that the arrows alone can answer."""

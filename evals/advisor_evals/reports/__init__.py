"""From results to figures, and the pages that show them."""

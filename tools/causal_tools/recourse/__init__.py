"""The least change that would have brought another outcome."""

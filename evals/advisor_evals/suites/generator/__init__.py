"""Fresh problems with known models. Their answers come from plain arithmetic, never from our solver."""

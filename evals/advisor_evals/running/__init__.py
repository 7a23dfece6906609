"""Ways to put cases to the advisor, or to an LLM alone."""

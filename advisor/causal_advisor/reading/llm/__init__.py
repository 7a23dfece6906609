"""The agent that has an LLM read the words."""

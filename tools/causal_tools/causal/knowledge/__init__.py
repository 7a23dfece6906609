"""What a model's tables and facts settle about its distributions."""

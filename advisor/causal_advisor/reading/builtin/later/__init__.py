"""The parts that read a message against a problem that already exists."""

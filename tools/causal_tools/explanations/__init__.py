"""What best explains what was observed."""

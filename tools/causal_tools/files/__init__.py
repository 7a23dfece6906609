"""Problem files and other programs' network files."""

"""The Memories screen, and the Coverage that joins it to the hooks."""

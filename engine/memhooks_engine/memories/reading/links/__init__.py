"""The names of links' targets."""

"""Changes to hooks, prepared as values for the writer."""

"""The one locked writer, and the journal that lets its changes be undone."""

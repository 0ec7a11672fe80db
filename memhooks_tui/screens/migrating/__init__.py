"""The migration session, of hooks or of memories."""

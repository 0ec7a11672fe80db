"""The audit of a store of memories."""

"""`MEMHOOKS.md` files: reading, plans, edits, the audit, migration, merging and review."""

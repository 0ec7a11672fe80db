"""`*.memory.md` files: reading, the audit, operations and migration."""

"""Records in columns, to filter, sort and mark."""

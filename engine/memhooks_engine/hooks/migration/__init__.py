"""Legacy hooks to `memhooks/v2`."""

"""Rules that find bloat, and their fixes."""

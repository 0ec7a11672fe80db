"""Merging hooks: their rules, and finishing the merges that Git has left open."""

"""Legacy memories to MIF 1.4.2."""

"""A repository that is followed in the background: its files, its audit and its search."""

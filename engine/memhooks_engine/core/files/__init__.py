"""Files as they are: reading them, roots, names of folders, and changes as values."""

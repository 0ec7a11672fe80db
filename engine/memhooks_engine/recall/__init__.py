"""Finding the memories that a cue recalls."""

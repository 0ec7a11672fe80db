"""What a reviewer asks: what a branch does, and who added a cue."""

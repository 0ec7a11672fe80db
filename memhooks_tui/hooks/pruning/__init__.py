"""The review: one queue of cues, each to keep, delete, merge or change with one key."""

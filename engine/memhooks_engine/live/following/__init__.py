"""Keeping in step with files in the background: the loop, its watcher, pace and failures."""

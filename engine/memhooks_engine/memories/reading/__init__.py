"""One memory file: its text, its links and its checks."""

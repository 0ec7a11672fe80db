"""Paths as agents write them."""

import os

LONGEST_PATH = 4096


def joined(start: str, text: str) -> str:
    try:
        return os.path.join(start, os.path.expanduser(text))
    except ValueError:  # No user can have the name after the tilde.
        return os.path.join(start, text)

"""How often and how lately each cue was sent or dropped on this machine, by its hash."""

import contextlib
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.agents import state_files
from memhooks_engine.agents.state_files import digest

MAX_CUES = 5_000  # for each root


class Count(NamedTuple):
    """How often one cue was sent, and how often it was dropped for lack of room."""

    sent: int = 0
    dropped: int = 0
    last_sent: float = 0  # seconds since the epoch
    last_dropped: float = 0


class Counts(dict[str, Count]):
    """The counts of one root, by the hash of each cue's folder and text."""

    def of(self, folder: str, text: str) -> Count:
        return self.get(digest(folder, text), Count())


def counts_for(root: str) -> Counts:
    """The stored counts; empty if there are none, or if they cannot be read."""
    with contextlib.suppress(OSError, TypeError, ValueError):
        stored = state_files.read(_path(root))
        return Counts({cue: Count(*map(int, numbers)) for cue, numbers in stored.items()})
    return Counts()


def add_counts(root: str, cues: Iterable[tuple[str, str, bool]]) -> None:
    """Count cues, given as folder, text and whether it was sent. The caller holds the lock."""
    counts = counts_for(root)
    now = int(time.time())
    for folder, text, is_sent in cues:
        key = digest(folder, text)
        old = counts.pop(key, Count())  # It goes back in as the newest entry.
        if is_sent:
            counts[key] = old._replace(sent=old.sent + 1, last_sent=now)
        else:
            counts[key] = old._replace(dropped=old.dropped + 1, last_dropped=now)
    with contextlib.suppress(OSError):  # No delivery fails for its statistics.
        state_files.write(_path(root), state_files.newest(counts, MAX_CUES))


def _path(root: str) -> str:
    return os.path.join(state_files.folder("counts"), digest(root))

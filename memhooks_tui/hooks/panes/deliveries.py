"""How often and how lately agents were sent a cue, in words."""

import math
import time
from datetime import UTC, datetime

from memhooks_engine.agents.counts import Counts, counts_for
from memhooks_engine.hooks.review.cue_history import age

_FRESH_SECONDS = 3


class Deliveries:
    """The repository's delivery counts, read again every few seconds."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._counts: Counts | None = None
        self._asked = -math.inf

    def is_due(self) -> bool:
        """Say whether to read again. It says so only once each time that the counts grow old."""
        due = time.monotonic() - self._asked > _FRESH_SECONDS
        self._asked = time.monotonic() if due else self._asked
        return due

    def read(self) -> None:
        """Read the counts. Not for the interface's thread."""
        self._counts = counts_for(self._root)
        self._asked = time.monotonic()

    def of(self, folder: str, text: str) -> str:
        """Describe a cue's deliveries; empty if nothing was ever sent from this repository."""
        if not self._counts:
            return ""
        count = self._counts.of(folder, text)
        events = (
            ("sent", count.sent, count.last_sent),
            ("dropped", count.dropped, count.last_dropped),
        )
        words = [
            f"{verb} {times:,}×, last {age(datetime.fromtimestamp(last, UTC))}"
            for verb, times, last in events
            if times
        ]
        return " · ".join(words) or "never sent to an agent"

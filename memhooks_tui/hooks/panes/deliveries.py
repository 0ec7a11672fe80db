"""How often and how lately agents were sent a cue, in words."""

from __future__ import annotations

import math
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memhooks_engine.agents.counts import Counts

_FRESH_SECONDS = 3


class Deliveries:
    def __init__(self, root: str) -> None:
        self._root = root
        self._counts: Counts | None = None
        self._asked = -math.inf

    def is_due(self) -> bool:
        """True once, whenever what was read has grown old."""
        due = time.monotonic() - self._asked > _FRESH_SECONDS
        self._asked = time.monotonic() if due else self._asked
        return due

    def read(self) -> None:
        """Not for the interface's thread."""
        from memhooks_engine.agents.counts import counts_for

        self._counts = counts_for(self._root)
        self._asked = time.monotonic()

    def of(self, folder: str, text: str) -> str:
        """Empty where nothing has ever been sent from this repository."""
        if not self._counts:
            return ""
        from memhooks_engine.hooks.review.cue_history import age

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
        return " · ".join(words) or "never sent"

"""Keeping what was worked out from all hooks for just as long as they stay as they are."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from memhooks_engine.live.overview import Overview
from memhooks_tui.hooks.session import Session

Made = TypeVar("Made")


def per_overview(make: Callable[[Session, Overview], Made]) -> Callable[[Session], Made]:
    """The result waits for the scan, so it is not for the interface's thread."""
    kept: WeakKeyDictionary[Overview, Made] = WeakKeyDictionary()

    def current(session: Session) -> Made:
        session.live.wait_for_scan()
        if (overview := session.overview) not in kept:
            kept[overview] = make(session, overview)
        return kept[overview]

    return current

"""`event --agent`: anchoring an agent's edits, unless that is known to change nothing."""

from __future__ import annotations

import os

from memhooks_engine.agents import shelf
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import Record, chain_stamp


def files_to_anchor(event: Event) -> dict[str, str]:
    """The edited files, each with a stamp of its folder; none if all are as they were left."""
    if event.name != event.contract.edit_event or event.text("permission_mode") == "plan":
        return {}
    stamps = {file: _stamp(file) for file in event.paths(edits_only=True)}
    settled = Record.read(event.record_path()).settled if stamps else {}
    return {} if stamps.items() <= settled.items() else stamps


def note_as_anchored(event: Event, stamps: dict[str, str]) -> None:
    if path := event.record_path():
        try:
            with shelf.locked():
                record = Record.read(path)
                record.settled |= stamps
                record.write(path)
        except OSError:  # The next call only takes longer.
            return


def _stamp(file: str) -> str:
    """The folder's own time changes when an anchored file comes or goes."""
    folder = os.path.dirname(os.path.realpath(file))
    try:
        return f"{chain_stamp(folder)[1]}{os.stat(folder).st_mtime_ns}"
    except OSError:
        return ""

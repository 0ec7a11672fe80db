"""`context`, and `event --agent`, once their arguments are known. They always print JSON."""

from __future__ import annotations

import json
import sys

from memhooks_engine.agents.answering import answer
from memhooks_engine.agents.event import Event, start_of_relative_paths
from memhooks_engine.cli.json_input import read_event
from memhooks_engine.contracts import CONTRACTS


def respond(command: str, agent: str | None) -> int:
    event = Event(read_event(), CONTRACTS[agent] if agent else None)
    if command == "event":
        _anchor(event)
    reply, notices = answer(event) if command == "context" else ({}, [])
    if notices:
        from memhooks_engine.cli.runtime import complain

        complain(*notices)
    sys.stdout.write(json.dumps(reply, separators=(",", ":")) + "\n")
    return 0


def _anchor(event: Event) -> None:
    from memhooks_engine.agents.anchoring import files_to_anchor, note_as_anchored

    if stamps := files_to_anchor(event):
        from memhooks_engine import api
        from memhooks_engine.cli.runtime import report

        edit = {"hook_event_name": "PostToolUse", "cwd": start_of_relative_paths(event.payload)}
        result = api.event({**edit, "tool_input": {"paths": list(stamps)}})
        if not (report(result) or result.changed):
            note_as_anchored(event, stamps)

"""`context` and `event`, once their arguments are known. What writes is imported only if due."""

from __future__ import annotations

import json
import sys

from memhooks_engine.agents.answering import answer, answer_with_faults
from memhooks_engine.agents.contracts import CONTRACTS, TOOL
from memhooks_engine.agents.event import Event, start_of_relative_paths
from memhooks_engine.cli.json_input import read_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memhooks_engine.api import Result
    from memhooks_engine.core.values import Fields


def respond(command: str, agent: str | None) -> int:
    """It always prints JSON."""
    event = Event(read_event(), CONTRACTS[agent] if agent else None)
    reply, notices = answer(event) if command == "context" else (_maintain(event), [])
    if notices:
        from memhooks_engine.cli.runtime import complain

        complain(*notices)
    sys.stdout.write(json.dumps(reply, separators=(",", ":")) + "\n")
    return 0


def anchor_any_tool() -> int:
    """`event` without `--agent`, which has an exit status like any other command."""
    from memhooks_engine.agents.anchoring import files_to_anchor

    try:
        payload = read_event()
        event = Event(payload if isinstance(payload, dict) else {}, None)
        if event.moment == TOOL and not event.contract.compact:
            from memhooks_engine.agents.prompt_delivery import note_files

            note_files(event, event.record_path())
        stamps = files_to_anchor(event)
    except (Exception, KeyboardInterrupt) as error:
        return _as_command(_raise, error)
    return _as_command(_anchor_and_tell, event, stamps) if stamps else 0


def _as_command(work: Callable[..., int], *arguments: object) -> int:
    from memhooks_engine.cli.runtime import run_command

    return run_command(lambda: work(*arguments))


def _raise(error: BaseException) -> int:
    raise error


def _anchor_and_tell(event: Event, stamps: dict[str, str]) -> int:
    from memhooks_engine.cli.runtime import complain, report

    result = _anchor(event, event.payload, stamps)
    if result.changed:
        complain(f"MemHooks maintained {len(result.changed)} hook file(s).")
    return report(result)


def _maintain(event: Event) -> Fields:
    from memhooks_engine.agents.anchoring import files_to_anchor

    if event.name and event.name == event.contract.fault_event:
        return answer_with_faults(event)
    if stamps := files_to_anchor(event):
        edit = {"hook_event_name": "PostToolUse", "cwd": start_of_relative_paths(event.payload)}
        result = _anchor(event, {**edit, "tool_input": {"paths": list(stamps)}}, stamps)
        if result.warnings or result.skipped:
            from memhooks_engine.cli.runtime import report

            report(result)
    return {}


def _anchor(event: Event, call: Fields, stamps: dict[str, str]) -> Result:
    from memhooks_engine import api
    from memhooks_engine.agents.anchoring import note_as_anchored, stamps_of

    result = api.event(call)
    if not result.skipped:
        note_as_anchored(event, stamps_of(stamps) if result.changed else stamps)
    return result

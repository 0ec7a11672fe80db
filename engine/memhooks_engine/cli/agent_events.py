"""`memhooks context` and `memhooks event`, which agents run with an event on standard input.

`context` runs at every tool call, so what it seldom needs is imported only when it is due.
"""

from __future__ import annotations

import json
import sys

from memhooks_engine.agents.answering import answer, note_touched_files
from memhooks_engine.agents.contracts import CONTRACTS, TOOL
from memhooks_engine.agents.event import Event
from memhooks_engine.cli.json_input import read_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

_INPUT = "The event is one JSON object on standard input."


def context_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=CONTRACTS, help="the agent that sends the event")
    parser.epilog = f"{_INPUT} The exit status is always 0."


def context(arguments: Namespace) -> int:
    send_context(arguments.agent)
    return 0


def send_context(agent: str | None) -> None:
    """Print the reply to the event, which is `{}` if there is nothing new."""
    reply, notices = answer(Event(read_event(), CONTRACTS[agent] if agent else None))
    if notices:
        from memhooks_engine.cli.runtime import complain

        complain(*notices)
    sys.stdout.write(json.dumps(reply, separators=(",", ":")) + "\n")


def event_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        choices=CONTRACTS,
        help="the agent that sends the event: record its edits if `[anchors]` in .memhooks.toml "
        "asks for that, and always exit 0",
    )
    parser.epilog = _INPUT


def event(arguments: Namespace) -> int:
    """Record the files that an agent touched as anchors.

    With `--agent`, it prints `{}`; without, it behaves as the reference's command does.
    """
    from memhooks_engine.agents import anchoring
    from memhooks_engine.cli.runtime import complain, say

    payload = read_event()
    if arguments.agent:
        call = Event(payload, CONTRACTS[arguments.agent])
        files = anchoring.files_of_agents_edit(call)
    else:
        call = Event(payload if isinstance(payload, dict) else {}, None)
        files = anchoring.files_of_any_tool(call.payload)
        if call.moment == TOOL and not call.contract.compact:
            note_touched_files(call)  # The reference's set-up runs no `context` after a tool.

    result = anchoring.write_anchors(files, call.session)
    complain(*(f"warning: {text}" for text in result.warnings))
    complain(*(f"error: skipped {text}" for text in result.skipped))
    if arguments.agent:
        say("{}")
        return 0
    if result.changed:
        complain(f"MemHooks maintained {len(result.changed)} hook file(s).")
    return 1 if result.skipped else 0

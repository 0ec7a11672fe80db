"""`memhooks context` and `memhooks event`, which agents run with an event on standard input.

`context` runs at every tool call, so what it seldom needs is imported only when it is due.
"""

from __future__ import annotations

import json
import sys

from memhooks_engine.agents.answering import answer, note_touched_files
from memhooks_engine.agents.contracts import CONTRACTS, TOOL
from memhooks_engine.agents.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from memhooks_engine.core.values import Value

MAX_EVENT_BYTES = 256 * 1024 * 1024
_INPUT = "The event is one JSON object on standard input."


def context_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=CONTRACTS, help="the agent that sends the event")
    parser.epilog = f"{_INPUT} The exit status is always 0."


def context(arguments: Namespace) -> int:
    send_context(arguments.agent)
    return 0


def send_context(agent: str | None) -> None:
    """Print the reply to the event, which is `{}` if there is nothing new."""
    reply, notices = answer(Event(_read_event(), CONTRACTS[agent] if agent else None))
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

    payload = _read_event()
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


def _read_event() -> Value:
    """Read an agent's event from standard input."""
    data = sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    if len(data) > MAX_EVENT_BYTES:
        while sys.stdin.buffer.read(1 << 20):  # The agent must not meet a closed pipe.
            pass
        raise _bad_event(f"is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB")
    try:
        # No number in an event is used, and `int` would refuse one with thousands of digits.
        payload: Value = json.loads(data, parse_int=float)
    except RecursionError:
        raise _bad_event("is nested too deeply") from None
    except ValueError as error:
        raise _bad_event(f"is not valid JSON: {error}", is_usage_error=True) from None
    return payload


def _bad_event(problem: str, is_usage_error: bool = False) -> Exception:
    """The error to raise. Agents take the exit status of a usage error as an order to block."""
    from memhooks_engine.cli.runtime import UsageError
    from memhooks_engine.core.errors import EngineError

    message = f"the event {problem}"
    return UsageError(message) if is_usage_error else EngineError(message)

"""Our handlers among an agent's hook settings, and what is wrong with them."""

import os
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.setup.json_file import Route
from memhooks_engine.setup.targets import missing_program
from memhooks_engine.setup.wiring import Call, Wire, Wiring
from memhooks_engine.values import Value, list_or_empty, mapping_or_empty, text_or_empty

_COMMAND_KEYS = ("command", "bash")


class Handler(NamedTuple):
    event: str
    matcher: str
    call: Call
    route: Route
    key: str  # the one that holds its command

    def serves(self, wire: Wire) -> bool:
        return (self.event, self.call.verb) == (wire.event, wire.verb)


def handlers_in(settings: Value, wiring: Wiring) -> Iterator[Handler]:
    for event, entries in mapping_or_empty(mapping_or_empty(settings).get("hooks")).items():
        for number, entry in enumerate(map(mapping_or_empty, list_or_empty(entries))):
            matcher = text_or_empty(entry.get("matcher"))
            members = list_or_empty(entry.get("hooks")) if wiring.grouped else [entry]
            for inner, member in enumerate(map(mapping_or_empty, members)):
                route: Route = ("hooks", event, number)
                route += ("hooks", inner) if wiring.grouped else ()
                key = next((key for key in _COMMAND_KEYS if key in member), "")
                if call := Call.read(text_or_empty(member.get(key))):
                    yield Handler(event, matcher, call, route, key)


def faults(handlers: Sequence[Handler], wiring: Wiring) -> Iterator[str]:
    """What setting up again would mend."""
    if any(handler.call.agent != wiring.agent for handler in handlers):
        yield f"an old set-up: its commands lack `--agent {wiring.agent}`"
    for wire in wiring.wires:
        serving = [handler for handler in handlers if handler.serves(wire)]
        if not serving:
            yield f"{wire.loss}: {wire.event} does not run `memhooks {wire.verb}`"
        elif len(serving) > 1:
            yield f"{wire.event} runs `memhooks {wire.verb}` {len(serving)} times"
        elif wire.accepts(serving[0].matcher):
            continue
        elif wire.verb == "event":
            yield "reading a file can change a hook: `memhooks event` runs for more than edits"
        else:
            yield f"some cues do not arrive: the matcher of {wire.event} is too narrow"


def missing_programs(root: str, handlers: Sequence[Handler]) -> Iterator[str]:
    for launcher in dict.fromkeys(handler.call.launcher for handler in handlers):
        try:
            words = shlex.split(launcher.replace("\\", "/"))
        except ValueError:  # It is inside another command's quotes.
            continue
        program = next((word for word in words if "=" not in word), "")
        # Only the agent knows its own variables, and only a shell its own words.
        if "$" not in program and not set(launcher) & set(";&|("):
            program = os.path.expanduser(program)
            yield from missing_program(os.path.join(root, program) if "/" in program else program)

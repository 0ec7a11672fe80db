"""What is wrong with the handlers that an agent has of ours."""

import contextlib
import os
import shlex
from collections.abc import Iterator, Sequence

from memhooks_engine.agents.setup.handlers import Handler
from memhooks_engine.agents.setup.targets import missing_program
from memhooks_engine.agents.setup.wiring import Wiring


def faults(handlers: Sequence[Handler], wiring: Wiring) -> Iterator[str]:
    """What setting up again would mend."""
    if any(handler.agent != wiring.contract.name for handler in handlers):
        yield f"an old set-up: its commands lack `--agent {wiring.contract.name}`"
    for wire in wiring.wires:
        serving = [handler for handler in handlers if wire.is_served_by(handler)]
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
    for launcher in dict.fromkeys(each.launcher for each in handlers if each.runs_only_ours):
        words = []
        with contextlib.suppress(ValueError):
            words = shlex.split(launcher.replace("\\", "/"))
        program = next((word for word in words if "=" not in word), "")
        if program and "$" not in program:  # Only the agent knows its own variables.
            program = os.path.expanduser(program)
            yield from missing_program(os.path.join(root, program) if "/" in program else program)

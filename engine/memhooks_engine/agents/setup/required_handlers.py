"""The handlers that an agent needs, and how its settings fall short of them.

A handler is an entry of the agent's settings that runs a command on one of its events.
"""

import contextlib
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memhooks_engine.agents.contracts import PROMPT, START, TOOL, Contract
from memhooks_engine.agents.setup.handlers import QUIET_END, QUIET_START, Handler
from memhooks_engine.core.config import read_config


class RequiredHandler(NamedTuple):
    """One handler that an agent should have."""

    event: str
    verb: Literal["context", "event"]
    loss: str  # what goes wrong without it
    tools: str  # the matcher; none means every occasion

    def is_met_by(self, handler: Handler) -> bool:
        """Whether `handler` runs this command on this event, for whichever tools."""
        return handler.event == self.event and handler.verb == self.verb

    def accepts(self, matcher: str) -> bool:
        """Whether a matcher will do. `context` may run for more tools than asked; `event` not."""
        given = set(matcher.split("|"))
        needed = set(self.tools.split("|"))
        if self.verb == "event":
            return given <= needed | {"MultiEdit"}
        return matcher in ("", "*", ".*") or given >= needed


def context_handlers(contract: Contract) -> list[RequiredHandler]:
    """The handlers that send an agent its cues."""
    required = []
    for event, moment in contract.events.items():
        tools = contract.matcher() if moment == TOOL else ""
        required.append(RequiredHandler(event, "context", _loss(contract, event), tools))
    return required


def required_handlers(contract: Contract, root: str) -> list[RequiredHandler]:
    """The handlers that an agent needs at `root`; `event` only if automatic cues are on."""
    required = context_handlers(contract)
    if read_config(root).anchors.mode != "off":
        edits = contract.matcher(edits_only=True)
        required.append(
            RequiredHandler(
                contract.edit_event, "event", "edited files are not listed in automatic cues", edits
            )
        )
    return required


def _loss(contract: Contract, event: str) -> str:
    """What goes wrong if `event` does not run `memhooks context`."""
    moment = contract.moment(event)
    if event.lower().startswith("subagent"):
        return "subagents start without cues"
    if event.endswith("Failure"):
        return "a tool call that fails brings no cues"
    if moment == START:
        return "it starts without the root's cues"
    if moment == PROMPT:
        has_start = START in contract.events.values()
        return "a file attached with `@` brings no cues" if has_start else "prompts bring no cues"
    if moment == TOOL:
        return "subfolders' cues do not arrive"
    return "cues are not sent again after compaction"


def command_for(contract: Contract, launcher: str, verb: str, rest: str = "") -> str:
    """A handler's command. In a team's file, it is quiet where `memhooks` is missing."""
    command = f"{launcher} {verb} --agent {contract.name}{rest}"
    return QUIET_START + command + QUIET_END if contract.project_file else command


def mended_command(contract: Contract, handler: Handler) -> str:
    """What a handler's command should be. One that runs other commands too is kept as it is."""
    if handler.runs_only_ours:
        return command_for(contract, handler.launcher, handler.verb, handler.rest)
    return handler.command_naming(contract.name)


def faults(
    contract: Contract, required: list[RequiredHandler], handlers: Sequence[Handler]
) -> Iterator[str]:
    """What setting up again would mend."""
    if any(handler.agent != contract.name for handler in handlers):
        yield f"an old set-up: its commands lack `--agent {contract.name}`"
    elif contract.project_file and any(
        handler.command != mended_command(contract, handler) for handler in handlers
    ):
        yield "a teammate without `memhooks` sees errors"
    plain_events = (each for each in handlers if each.verb == "event" and each.agent is None)
    if any(not each.matcher or not _is_only_edits(contract, each) for each in plain_events):
        yield "reading a file can change a hook: `memhooks event` runs for more than edits"
    for wanted in required:
        serving = [handler for handler in handlers if wanted.is_met_by(handler)]
        if not serving:
            yield f"{wanted.loss}: {wanted.event} does not run `memhooks {wanted.verb}`"
        elif len(serving) > 1:
            yield f"{wanted.event} runs `memhooks {wanted.verb}` {len(serving)} times"
        elif wanted.verb == "context" and not wanted.accepts(serving[0].matcher):
            yield f"some cues do not arrive: the matcher of {wanted.event} is too narrow"


def _is_only_edits(contract: Contract, handler: Handler) -> bool:
    edits = RequiredHandler(handler.event, "event", "", contract.matcher(edits_only=True))
    return edits.accepts(handler.matcher)


def programs_of(root: str, handlers: Sequence[Handler]) -> list[str]:
    """The programs that the handlers start, by name or by path, as far as that can be told."""
    programs = []
    for launcher in dict.fromkeys(each.launcher for each in handlers if each.runs_only_ours):
        words = []
        with contextlib.suppress(ValueError):
            words = shlex.split(launcher.replace("\\", "/"))
        program = os.path.expanduser(next((word for word in words if "=" not in word), ""))
        if program and "$" not in program:  # Only the agent knows its own variables.
            programs.append(os.path.join(root, program) if "/" in program else program)
    return programs

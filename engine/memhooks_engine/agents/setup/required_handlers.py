"""Which of an agent's events should run which command, and how a set-up falls short of that."""

import contextlib
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memhooks_engine.agents.contracts import PROMPT, START, TOOL, Contract
from memhooks_engine.agents.setup.handlers import QUIET_END, QUIET_START, Handler
from memhooks_engine.core.config import read_config


class Wire(NamedTuple):
    """One handler that an agent should have."""

    event: str
    verb: Literal["context", "event"]
    loss: str  # what goes wrong without it
    tools: str  # the matcher; none means every occasion

    def is_served_by(self, handler: Handler) -> bool:
        return handler.event == self.event and handler.verb == self.verb

    def accepts(self, matcher: str) -> bool:
        """Whether a matcher will do. `context` may run for more tools than asked; `event` not."""
        given = set(matcher.split("|"))
        wanted = set(self.tools.split("|"))
        if self.verb == "event":
            return given <= wanted | {"MultiEdit"}
        return matcher in ("", "*", ".*") or given >= wanted


def context_wires(contract: Contract) -> list[Wire]:
    """The handlers that send an agent its cues."""
    wires = []
    for event, moment in contract.events.items():
        tools = contract.matcher() if moment == TOOL else ""
        wires.append(Wire(event, "context", _loss(contract, event), tools))
    return wires


def wires_for(contract: Contract, root: str) -> list[Wire]:
    """The handlers that an agent needs at `root`; `event` is among them only if anchors are on."""
    wires = context_wires(contract)
    if read_config(root).anchors.mode != "off":
        edits = contract.matcher(edits_only=True)
        wires.append(Wire(contract.edit_event, "event", "edits are not anchored", edits))
    return wires


def _loss(contract: Contract, event: str) -> str:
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


def faults(contract: Contract, wires: list[Wire], handlers: Sequence[Handler]) -> Iterator[str]:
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
    for wire in wires:
        serving = [handler for handler in handlers if wire.is_served_by(handler)]
        if not serving:
            yield f"{wire.loss}: {wire.event} does not run `memhooks {wire.verb}`"
        elif len(serving) > 1:
            yield f"{wire.event} runs `memhooks {wire.verb}` {len(serving)} times"
        elif wire.verb == "context" and not wire.accepts(serving[0].matcher):
            yield f"some cues do not arrive: the matcher of {wire.event} is too narrow"


def _is_only_edits(contract: Contract, handler: Handler) -> bool:
    edits = Wire(handler.event, "event", "", contract.matcher(edits_only=True))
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

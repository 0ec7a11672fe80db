"""Which of an agent's events run which command, and how its settings spell that."""

from typing import Literal, NamedTuple

from memhooks_engine.agents.contracts import CONTRACTS, PROMPT, START, TOOL, Contract
from memhooks_engine.agents.setup.handlers import Handler

TIMEOUT_SECONDS = 10

_LOSSES = {
    START: "it starts without the root's cues",
    PROMPT: "prompts bring no cues",
    TOOL: "subfolders' cues do not arrive",
}


class Wire(NamedTuple):
    event: str
    verb: Literal["context", "event"]
    loss: str  # what goes wrong without it
    tools: str  # the matcher; none means every occasion

    def is_served_by(self, handler: Handler) -> bool:
        return (handler.event, handler.verb) == (self.event, self.verb)

    def accepts(self, matcher: str) -> bool:
        """`event` writes, so it must not run for more tools than asked; `context` may."""
        given, wanted = set(matcher.split("|")), set(self.tools.split("|"))
        if self.verb == "event":
            return given <= wanted | {"MultiEdit"}
        return matcher in ("", "*", ".*") or given >= wanted


class Wiring(NamedTuple):
    contract: Contract
    advice: str
    timeout: tuple[str, int] = ("timeout", TIMEOUT_SECONDS)
    grouped: bool = True  # handlers stand in groups that hold the matcher
    suffix: str = ""  # for each command
    reads_bom: bool = False

    @property
    def wires(self) -> list[Wire]:
        contract = self.contract
        wires = [
            Wire(event, "context", _loss(event, moment), contract.matcher() * (moment == TOOL))
            for event, moment in contract.events.items()
        ]
        edits = contract.matcher(edits_only=True)
        wires.append(Wire(contract.edit_event, "event", "edits are not anchored", edits))
        if contract.fault_event:
            wires.append(Wire(contract.fault_event, "event", "broken hooks go unnoticed", ""))
        return wires

    def command(self, launcher: str, verb: str, rest: str = "") -> str:
        return f"{launcher} {verb} --agent {self.contract.name}{rest or self.suffix}"


def _loss(event: str, moment: str) -> str:
    if event.lower().startswith("subagent"):
        return "subagents start without cues"
    if event.endswith("Failure"):
        return "a tool call that fails brings no cues"
    return _LOSSES.get(moment, "cues are not sent again after compaction")


PROJECT_WIRINGS = (
    Wiring(
        CONTRACTS["claude-code"],
        "Start a new session of Claude Code to load the hooks.",
        reads_bom=True,
    ),
    Wiring(
        CONTRACTS["codex"], "Codex skips hooks that you have not approved: review them in `/hooks`."
    ),
    Wiring(
        CONTRACTS["gemini"],
        "Gemini CLI runs a project's hooks only in a folder that you trust.",
        timeout=("timeout", TIMEOUT_SECONDS * 1000),
        # For a teammate without memhooks, status 127 would block every prompt.
        suffix="; exit 0",
    ),
    Wiring(
        CONTRACTS["copilot"],
        "Copilot CLI runs a project's hooks only in a folder that you trust.",
        timeout=("timeoutSec", TIMEOUT_SECONDS),
        grouped=False,
    ),
)
HERMES = Wiring(
    CONTRACTS["hermes"],
    "Hermes asks once to approve each command; `hermes hooks doctor` checks them.",
)

"""Which of each agent's events run which command, and how a command that is there is read."""

import re
from typing import Literal, NamedTuple

TIMEOUT_SECONDS = 10


class Wire(NamedTuple):
    event: str
    verb: Literal["context", "event"]
    loss: str  # what goes wrong without it
    tools: str = ""  # the matcher; none means every occasion

    def accepts(self, matcher: str) -> bool:
        """`event` writes, so it must not run for more tools than asked; `context` may."""
        everything = matcher in ("", "*", ".*")
        given, wanted = set(matcher.split("|")), set(self.tools.split("|"))
        if self.verb == "event":
            return given <= wanted | {"MultiEdit"}
        return everything or given >= wanted


class Wiring(NamedTuple):
    agent: str
    title: str
    file: str
    wires: tuple[Wire, ...]
    advice: str
    other_files: str = ""  # a pattern for more files that it takes hooks from
    timeout: tuple[str, int] = ("timeout", TIMEOUT_SECONDS)
    grouped: bool = True  # handlers stand in groups that hold the matcher
    allows_comments: bool = False
    suffix: str = ""  # for each command

    def command(self, launcher: str, verb: str) -> str:
        return f"{launcher} {verb} --agent {self.agent}{self.suffix}"


def _start(event: str) -> Wire:
    return Wire(event, "context", "a conversation starts without the root's cues")


def _subagent(event: str) -> Wire:
    return Wire(event, "context", "subagents start without cues")


def _compaction(event: str) -> Wire:
    return Wire(event, "context", "cues are not sent again after compaction")


def _tools(event: str, reading: str, editing: str) -> tuple[Wire, Wire]:
    return (
        Wire(event, "context", "subfolders' cues do not arrive", f"{reading}|{editing}"),
        Wire(event, "event", "edited files are not anchored", editing),
    )


PROJECT_WIRINGS = (
    Wiring(
        "claude-code",
        "Claude Code",
        ".claude/settings.json",
        (
            _start("SessionStart"),
            _subagent("SubagentStart"),
            *_tools("PostToolUse", "Read|Grep|Glob|Bash", "Write|Edit|NotebookEdit"),
        ),
        "Start a new Claude Code session; `/hooks` lists what it loaded.",
        other_files=".claude/settings.local.json",
    ),
    Wiring(
        "codex",
        "Codex",
        ".codex/hooks.json",
        (
            _start("SessionStart"),
            _subagent("SubagentStart"),
            *_tools("PostToolUse", "Bash", "apply_patch"),
        ),
        "Codex skips hooks until you approve them: start it here, and review them in `/hooks`.",
    ),
    Wiring(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        (
            _start("SessionStart"),
            _compaction("PreCompress"),
            *_tools(
                "AfterTool",
                "read_file|read_many_files|list_directory|glob|grep_search|run_shell_command",
                "write_file|replace",
            ),
        ),
        "Gemini CLI runs a project's hooks only in a folder that you trust.",
        timeout=("timeout", TIMEOUT_SECONDS * 1000),
        allows_comments=True,
        # For a teammate without memhooks, status 127 would replace every tool's result.
        suffix="; exit 0",
    ),
    Wiring(
        "copilot",
        "Copilot CLI",
        ".github/hooks/memhooks.json",
        (
            _start("sessionStart"),
            _subagent("subagentStart"),
            _compaction("preCompact"),
            *_tools("postToolUse", "view|grep|rg|glob|bash|powershell", "create|edit|apply_patch"),
        ),
        "Copilot CLI runs a project's hooks only in a folder that you trust.",
        other_files=".github/hooks/*.json",
        timeout=("timeoutSec", TIMEOUT_SECONDS),
        grouped=False,
    ),
)
HERMES = Wiring(
    "hermes",
    "Hermes Agent",
    "~/.hermes/config.yaml",
    (
        _start("pre_llm_call"),
        *_tools("post_tool_call", "read_file|search_files|terminal", "write_file|patch"),
    ),
    "Hermes asks once to approve each command; `hermes hooks doctor` checks them.",
    grouped=False,
)

_CALL = re.compile(
    r"""(?<![\w.-])memhooks(?:\.exe)?["']?(?P<verb>\s+(?:context|event))(?![\w-])"""
    r"(?:\s+--agent[ =](?P<agent>[\w-]+))?"
)


class Call(NamedTuple):
    """A command line that runs one of our two commands, as in `uv run memhooks event || true`."""

    launcher: str
    verb: str
    agent: str | None
    rest: str

    @classmethod
    def read(cls, command: str) -> "Call | None":
        if not (found := _CALL.search(command)):
            return None
        launcher, rest = command[: found.start("verb")], command[found.end() :]
        return cls(launcher, found["verb"].strip(), found["agent"], rest)

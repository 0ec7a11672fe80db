"""Finding the handlers that run `memhooks` in the settings of coding agents."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.agents.contracts import CONTRACTS, Contract
from memhooks_engine.agents.setup.json_file import JsonFile, Route
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.values import Value, list_or_empty, mapping_or_empty, text_or_empty

# These go around a shared command, so that a teammate without `memhooks` sees no error. The usual
# `2>/dev/null || true` would stop PowerShell, which some agents use on Windows, from running it.
QUIET_START = "exec 2>/dev/null; "
QUIET_END = "; exit 0"

_COMMAND_KEYS = ("command", "bash")
_OPERATOR = re.compile(r"[;&|(`\n]")
_SUCCESS_AT_END = re.compile(r"\s*(?:\|\||;)\s*(?:true|exit 0)\s*$")
_CALL = re.compile(
    r"""(?<![\w.-])memhooks(?:\.exe)?["']?(?P<verb>\s+(?:context|event))(?![\w-])"""
    r"(?:\s+--agent[ =](?P<agent>[\w-]+))?"
)


class Handler(NamedTuple):
    """A handler that runs a command of ours, as in `uv run memhooks event --agent codex`."""

    event: str
    matcher: str
    route: Route  # hooks, the event, the entry; in a group, also hooks and the handler
    key: str  # the one that holds its command
    command: str
    launcher: str  # up to the verb, without QUIET_START
    verb: str
    agent: str | None
    rest: str  # after the agent, without an ending such as `|| true`

    @property
    def runs_only_ours(self) -> bool:
        """Whether its command holds no other, and is not inside another's quotes."""
        quotes_close = all(self.launcher.count(quote) % 2 == 0 for quote in "\"'")
        return quotes_close and not _OPERATOR.search(self.launcher + self.rest.replace("2>&1", ""))

    def command_naming(self, agent: str) -> str:
        """Its command with `--agent` set, and nothing else changed."""
        return _CALL.sub(
            lambda call: f"{self.command[call.start() : call.end('verb')]} --agent {agent}",
            self.command,
            count=1,
        )


def connected_agents(root: str) -> list[Contract]:
    """The agents whose project settings run `memhooks context`."""
    connected = []
    for contract in CONTRACTS.values():
        with contextlib.suppress(EngineError):
            files = settings_files(contract, root)
            if any(each.verb == "context" for file in files for each in handlers_in(file.value)):
                connected.append(contract)
    return connected


def read_settings(contract: Contract, root: str, name: str) -> JsonFile:
    """One of an agent's files, which need not exist. Raises EditError if it is not valid."""
    return JsonFile(name, read_text(folders.absolute(root, name)), contract.allows_comments)


def settings_files(contract: Contract, root: str) -> list[JsonFile]:
    """The project's files that have our handlers, or else the one that should have them."""
    if not contract.project_file:
        return []
    files = [read_settings(contract, root, contract.project_file)]
    for path in sorted(Path(root).glob(contract.other_files)) if contract.other_files else ():
        name = path.relative_to(root).as_posix()
        if name != contract.project_file:
            with contextlib.suppress(EngineError):  # The agent cannot read it either.
                files.append(read_settings(contract, root, name))
    return [file for file in files if any(handlers_in(file.value))] or files[:1]


def handlers_in(settings: Value) -> Iterator[Handler]:
    """Our handlers in an agent's settings, in the order in which they stand."""
    for event, entries in mapping_or_empty(mapping_or_empty(settings).get("hooks")).items():
        for number, entry in enumerate(map(mapping_or_empty, list_or_empty(entries))):
            matcher = text_or_empty(entry.get("matcher"))
            route: Route = ("hooks", event, number)
            members: dict[Route, Value] = {route: entry}
            if "hooks" in entry:
                group = enumerate(list_or_empty(entry["hooks"]))
                members = {(*route, "hooks", position): member for position, member in group}
            for place, member in members.items():
                if handler := _handler(event, matcher, place, member):
                    yield handler


def _handler(event: str, matcher: str, route: Route, member: Value) -> Handler | None:
    fields = mapping_or_empty(member)
    key = next((key for key in _COMMAND_KEYS if key in fields), "")
    command = text_or_empty(fields.get(key))
    call = _CALL.search(command)
    if not call:
        return None
    launcher = command[: call.start("verb")].removeprefix(QUIET_START)
    rest = _SUCCESS_AT_END.sub("", command[call.end() :])
    verb = call["verb"].strip()
    return Handler(event, matcher, route, key, command, launcher, verb, call["agent"], rest)

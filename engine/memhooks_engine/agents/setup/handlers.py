"""Finding our commands in the settings of coding agents."""

import contextlib
import glob
import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.agents.contracts import CONTRACTS, Contract
from memhooks_engine.agents.setup.json_file import JsonFile, Route
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.values import Value, list_or_empty, mapping_or_empty, text_or_empty

_OTHER_FILES = {"claude-code": ".claude/settings.local.json", "copilot": ".github/hooks/*.json"}
_ALLOW_COMMENTS = ("gemini",)
_COMMAND_KEYS = ("command", "bash")
_OPERATOR = re.compile(r"[;&|(`\n]")
_HARMLESS = re.compile(r"2>&1|(?:\|\||;)\s*(?:true|exit 0)\s*$")
_CALL = re.compile(
    r"""(?<![\w.-])memhooks(?:\.exe)?["']?(?P<verb>\s+(?:context|event))(?![\w-])"""
    r"(?:\s+--agent[ =](?P<agent>[\w-]+))?"
)


class Handler(NamedTuple):
    """One that runs a command of ours, as in `uv run memhooks event --agent codex || true`."""

    event: str
    matcher: str
    route: Route  # hooks, the event, the entry; in a group, also hooks and the handler
    key: str  # the one that holds its command
    launcher: str  # up to the verb
    verb: str
    agent: str | None
    rest: str

    @property
    def runs_only_ours(self) -> bool:
        """Whether its command holds no other, and is not inside another's quotes."""
        quotes_close = all(self.launcher.count(quote) % 2 == 0 for quote in "\"'")
        return quotes_close and not _OPERATOR.search(self.launcher + _HARMLESS.sub("", self.rest))


def connected_agents(root: str) -> list[Contract]:
    """Those whose project settings run `memhooks context`, in an old set-up or a new one."""
    connected = []
    for contract in CONTRACTS.values():
        with contextlib.suppress(EngineError):
            files = settings_files(contract, root)
            if any(each.verb == "context" for file in files for each in handlers_in(file.value)):
                connected.append(contract)
    return connected


def settings_files(contract: Contract, root: str) -> list[JsonFile]:
    """The project's files that have our handlers, or else the one that should have them."""

    def read(name: str) -> JsonFile:
        text = read_text(folders.absolute(root, name))
        return JsonFile(name, text, contract.name in _ALLOW_COMMENTS)

    if contract.project_file is None:
        return []
    files = [read(contract.project_file)]
    for path in sorted(glob.glob(_OTHER_FILES.get(contract.name, ""), root_dir=root)):
        if (name := path.replace("\\", "/")) != contract.project_file:
            with contextlib.suppress(EngineError):  # The agent cannot read it either.
                files.append(read(name))
    return [file for file in files if any(handlers_in(file.value))] or files[:1]


def handlers_in(settings: Value) -> Iterator[Handler]:
    for event, entries in mapping_or_empty(mapping_or_empty(settings).get("hooks")).items():
        for number, entry in enumerate(map(mapping_or_empty, list_or_empty(entries))):
            matcher, grouped = text_or_empty(entry.get("matcher")), "hooks" in entry
            members = list_or_empty(entry["hooks"]) if grouped else [entry]
            for inner, member in enumerate(map(mapping_or_empty, members)):
                key = next((key for key in _COMMAND_KEYS if key in member), "")
                if call := _CALL.search(command := text_or_empty(member.get(key))):
                    route: tuple[str | int, ...] = "hooks", event, number
                    route += ("hooks", inner) if grouped else ()
                    launcher, rest = command[: call.start("verb")], command[call.end() :]
                    verb = call["verb"].strip()
                    yield Handler(event, matcher, route, key, launcher, verb, call["agent"], rest)

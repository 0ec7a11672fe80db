"""An agent's event, read by its contract."""

from __future__ import annotations

import os

from memhooks_engine.agents.contracts import CONTRACTS, PROMPT, START, Contract, Tool
from memhooks_engine.agents.paths import LONGEST_PATH, joined
from memhooks_engine.agents.record import record_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks_engine.core.values import Fields, Value

MAX_PATHS = 256
_UNKNOWN_TOOL = Tool("file_path", "notebook_path", "path")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Event:
    """Without a contract, it takes the first that knows the event's name."""

    def __init__(self, payload: Value, contract: Contract | None) -> None:
        if not isinstance(payload, dict):
            raise ValueError("the event must be a JSON object")
        self.payload: Fields = payload
        self.names_its_agent = contract is not None
        self.name = self.text("hook_event_name")
        if contract is None:
            knowing = (each for each in CONTRACTS.values() if each.moment(self.name))
            contract = next(knowing, CONTRACTS["claude-code"])
        self.contract = contract
        if contract.telling_fields:  # Set up under Claude Code's names, Copilot does send those.
            told = (name for field, name in contract.telling_fields.items() if field in payload)
            self.name = self.name[:1].lower() + self.name[1:] or next(told, "")
        self.moment = contract.moment(self.name)

    def text(self, *fields: str) -> str:
        """The first of `fields` that holds one."""
        return next((v for v in map(self.payload.get, fields) if v and isinstance(v, str)), "")

    def strings(self, field: str) -> list[str]:
        values = self.payload.get(field) or []
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            raise ValueError(f"`{field}` must be a list of strings")
        return values

    @property
    def cwd(self) -> str:
        cwd = self.payload.get("cwd") or "."
        if not isinstance(cwd, str):
            raise ValueError("`cwd` must be a string")
        return cwd

    @property
    def opens(self) -> bool:
        """Whether it is the one by which the agent gets its first text."""
        has_start = START in self.contract.events.values()
        return self.moment == START or (self.moment == PROMPT and not has_start)

    def record_path(self, subagent: str = "") -> str:
        """Empty if no record can be kept."""
        session = self.text(*self.contract.session_fields, "session_id")
        try:
            return session and record_path(
                self.contract.name, session, subagent or self.text("agent_id")
            )
        except Exception:  # There is no home, and naming that error would cost its import.
            return ""

    def paths(self, edits_only: bool = False) -> list[str]:
        """What the tool calls named, whether or not it still exists."""
        batch, found = self.payload.get("tool_calls"), dict[str, None]()
        for call in batch if isinstance(batch, list) else [self.payload]:
            for path in self._paths_of(call, edits_only) if isinstance(call, dict) else ():
                if len(path) <= LONGEST_PATH and "\0" not in path:
                    found[path] = None
                if len(found) == MAX_PATHS:
                    return list(found)
        return list(found)

    def _paths_of(self, call: Fields, edits_only: bool) -> Iterator[str]:
        contract = self.contract
        name = call.get(contract.tool_field) or call.get("tool_name")
        # Copilot runs Claude Code's hooks too, with its own tools.
        known = (each.tools.get(str(name)) for each in (contract, *CONTRACTS.values()))
        tool = next(filter(None, known), _UNKNOWN_TOOL)
        if edits_only and not tool.edits:
            return
        arguments = _arguments(call.get(contract.arguments_field) or call.get("tool_input"))
        start, named = start_of_relative_paths(self.payload), list[str]()
        for key in dict.fromkeys((*tool.paths, *_UNKNOWN_TOOL.paths)):
            texts = _texts(arguments.get(key))
            paths = [_resolved(start, each) for text in texts for each in _choices(start, text)]
            if len(paths) == 1 and os.path.isdir(paths[0]):
                start = paths[0]  # A search's pattern starts in its folder.
            named += paths
        for text in (text for key in tool.patch for text in _texts(arguments.get(key))):
            named += (_resolved(start, path) for path in _patched(text))
        yield from named
        if tool.shell:
            yield from _paths_in_shell(arguments, tool.shell, start)
        elif not (named or edits_only or tool is _UNKNOWN_TOOL):
            yield start


def start_of_relative_paths(payload: Fields) -> str:
    """Hermes sends its process's folder, but its tools start at an absolute TERMINAL_CWD."""
    terminal = os.path.expanduser(os.environ.get("TERMINAL_CWD", "").strip())
    if payload.get("hook_event_name") == CONTRACTS["hermes"].edit_event and os.path.isabs(terminal):
        return os.path.realpath(terminal)
    cwd = payload.get("cwd")
    return os.path.realpath(cwd if isinstance(cwd, str) and "\0" not in cwd else ".")


def _arguments(value: Value) -> Fields:
    """Copilot may send them as JSON text, and a patch as it is."""
    if isinstance(value, str):
        import json

        try:
            value = json.loads(value)
        except ValueError:
            return {"input": value}
    return value if isinstance(value, dict) else {"input": value}


def _texts(value: Value) -> list[str]:
    values = value[:MAX_PATHS] if isinstance(value, list) else [value]
    return [text for text in values if text and isinstance(text, str)]


def _choices(start: str, text: str) -> list[str]:
    if "{" not in text:
        return [text]
    from memhooks_engine.agents.shell_paths import with_braces_expanded

    return with_braces_expanded(text, start)


def _resolved(start: str, text: str) -> str:
    """A pattern stands for the folder before its first wildcard."""
    path = joined(start, text)
    if "*" in text and not os.path.lexists(path):
        return os.path.dirname(path.partition("*")[0])
    return path


def _patched(text: str) -> list[str]:
    lines = text.split("\n") if "*** " in text else ()
    return [line.partition(": ")[2].strip() for line in lines if line.startswith(_PATCH_HEADS)]


def _paths_in_shell(arguments: Fields, key: str, start: str) -> Iterator[str]:
    from memhooks_engine.agents.shell_paths import paths_in_command

    for text in _texts(arguments.get("workdir") or arguments.get("dir_path")):
        if os.path.isdir(folder := _resolved(start, text)):
            start = folder
    yield start
    for command in _texts(arguments.get(key)):
        yield from paths_in_command(command, start)
        yield from (_resolved(start, path) for path in _patched(command))

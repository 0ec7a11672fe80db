"""An event that an agent sends to a hook command: its moment, its conversation and its paths."""

from __future__ import annotations

import json
import os
import time

from memhooks_engine.agents.contracts import CONTRACTS, PROMPT, START, TOOL, Contract, Tool
from memhooks_engine.agents.named_paths import (
    LONGEST_PATH,
    joined,
    paths_in_command,
    paths_in_prompt,
    with_braces_expanded,
)
from memhooks_engine.agents.record import folder_of, nearest_hook, record_path

TYPE_CHECKING = False  # This runs at every tool call, where importing `typing` would show.
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memhooks_engine.core.values import Fields, Value

MAX_PATHS = 256
MAX_HOOKS_READ = 5  # A call that reads below more hooks than this is a search.
_UNKNOWN_TOOL = Tool("file_path", "notebook_path", "path")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Event:
    """A payload, read by an agent's contract, or else by the first that knows its event name."""

    def __init__(self, payload: Value, contract: Contract | None) -> None:
        if not isinstance(payload, dict):
            raise ValueError("the event must be a JSON object")
        self.payload: Fields = payload
        self.received = time.monotonic()
        self.names_its_agent = contract is not None  # whether the command had `--agent`
        self.name = self.text("hook_event_name")
        if contract is None:
            candidates = (each for each in CONTRACTS.values() if each.moment(self.name))
            contract = next(candidates, CONTRACTS["claude-code"])
        self.contract = contract
        if contract.event_by_field:
            # Copilot sends a name only where it was set up under Claude Code's, capital and all.
            implied = (name for field, name in contract.event_by_field.items() if field in payload)
            self.name = self.name[:1].lower() + self.name[1:] or next(implied, "")
        self.moment = contract.moment(self.name)

    def text(self, *fields: str) -> str:
        """The value of the first of `fields` that holds text; empty if none does."""
        values = map(self.payload.get, fields)
        return next((value for value in values if value and isinstance(value, str)), "")

    def strings(self, field: str) -> list[str]:
        """A field that holds a list of strings, or is absent. Raises ValueError for any other."""
        values = self.payload.get(field) or []
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            raise ValueError(f"`{field}` must be a list of strings")
        return values

    def extra(self, field: str) -> Value:
        """A field that Hermes sends below `extra`."""
        extra = self.payload.get("extra")
        return extra.get(field) if isinstance(extra, dict) else None

    @property
    def cwd(self) -> str:
        cwd = self.payload.get("cwd") or "."
        if not isinstance(cwd, str):
            raise ValueError("`cwd` must be a string")
        return cwd

    @property
    def session(self) -> str:
        return self.text(*self.contract.session_fields, "session_id")

    @property
    def is_opening(self) -> bool:
        """Whether this is the event by which the agent gets its first text."""
        has_start = START in self.contract.events.values()
        return self.moment == START or (self.moment == PROMPT and not has_start)

    @property
    def replaces_start(self) -> bool:
        """Whether the reply to this event takes the place of the reply to the start."""
        return self.contract.resume_drops_start and self.text("source") == "resume"

    def earlier_texts(self) -> str:
        """What was added to the prompts that Hermes still has. A compaction takes it away."""
        history = self.extra("conversation_history")
        messages = history if isinstance(history, list) else []
        return "".join(str(each.get("api_content")) for each in messages if isinstance(each, dict))

    def record_path(self, subagent: str = "") -> str:
        """The file of this conversation's record; empty if none can be kept."""
        return record_path(self.contract.name, self.session, subagent or self.text("agent_id"))

    def touched_paths(self) -> list[str]:
        """What the tool calls worked on, or what the prompt has attached."""
        start = start_of_relative_paths(self.payload)
        if self.moment != TOOL:
            prompt = self.text("prompt") or self.extra("user_message")
            return _usable(paths_in_prompt(prompt if isinstance(prompt, str) else "", start))
        touched: list[str] = []
        for tool, arguments in self._calls():
            paths = _usable(_paths_of_call(tool, arguments, start))
            touched += paths if tool.edits else _without_search_results(paths)
        return _usable(touched)

    def edited_paths(self) -> list[str]:
        """What the editing tools named, whether or not it still exists."""
        start = start_of_relative_paths(self.payload)
        edited: list[str] = []
        for tool, arguments in self._calls():
            if tool.edits:
                edited += _usable(_paths_of_call(tool, arguments, start))
        return _usable(edited)

    def _calls(self) -> Iterator[tuple[Tool, Fields]]:
        """Each tool call of the event, with its arguments."""
        contract = self.contract
        batch = self.payload.get("tool_calls")
        for call in batch[:MAX_PATHS] if isinstance(batch, list) else [self.payload]:
            if not isinstance(call, dict):
                continue
            name = str(call.get(contract.tool_field) or call.get("tool_name"))
            # Copilot runs Claude Code's hooks too, with its own tools.
            known = (each.tools.get(name) for each in (contract, *CONTRACTS.values()))
            arguments = call.get(contract.arguments_field) or call.get("tool_input")
            yield next(filter(None, known), _UNKNOWN_TOOL), _as_fields(arguments)


def start_of_relative_paths(payload: Fields) -> str:
    """The folder that a payload's relative paths start in.

    Hermes sends its process's folder, but its tools start at an absolute TERMINAL_CWD.
    """
    terminal = os.path.expanduser(os.environ.get("TERMINAL_CWD", "").strip())
    if payload.get("hook_event_name") == CONTRACTS["hermes"].edit_event and os.path.isabs(terminal):
        return os.path.realpath(terminal)
    cwd = payload.get("cwd")
    return os.path.realpath(cwd if isinstance(cwd, str) and "\0" not in cwd else ".")


def _usable(paths: Iterable[str]) -> list[str]:
    """The first distinct paths that a file system could hold."""
    found: dict[str, None] = {}
    for path in paths:
        if len(path) <= LONGEST_PATH and "\0" not in path:
            found[path] = None
        if len(found) == MAX_PATHS:
            break
    return list(found)


def _without_search_results(paths: list[str]) -> list[str]:
    """`paths`; or, if they lie below many hooks, only the folder that holds all of those."""
    if len(paths) <= MAX_HOOKS_READ:
        return paths
    hooks = {nearest_hook(folder)[0] for folder in set(map(folder_of, paths)) if folder} - {""}
    deepest = [hook for hook in hooks if not any(each.startswith(hook + os.sep) for each in hooks)]
    return paths if len(deepest) <= MAX_HOOKS_READ else [os.path.commonpath(deepest)]


def _paths_of_call(tool: Tool, arguments: Fields, start: str) -> Iterator[str]:
    """The paths in a call's arguments, its patch and its command."""
    named: list[str] = []
    for key in dict.fromkeys((*tool.paths, *_UNKNOWN_TOOL.paths)):
        paths = [
            _before_wildcard(start, choice)
            for text in _texts(arguments.get(key))
            for choice in with_braces_expanded(text, start)
        ]
        if len(paths) == 1 and os.path.isdir(paths[0]):
            start = paths[0]  # A search's pattern starts in its folder.
        named += paths
    for key in tool.patch:
        for patch in _texts(arguments.get(key)):
            named += _paths_in_patch(patch, start)
    yield from named
    if tool.shell:
        yield from _paths_of_shell_call(tool, arguments, start)
    elif not (named or tool.edits or tool is _UNKNOWN_TOOL):
        yield start  # A search without a path runs in the current folder.


def _paths_of_shell_call(tool: Tool, arguments: Fields, start: str) -> Iterator[str]:
    for text in _texts(arguments.get("workdir") or arguments.get("dir_path")):
        if os.path.isdir(folder := joined(start, text)):
            start = folder
    yield start
    for command in _texts(arguments.get(tool.shell)):
        yield from paths_in_command(command, start, tool.powershell)
        yield from _paths_in_patch(command, start)


def _paths_in_patch(text: str, start: str) -> list[str]:
    """The files that a patch in the format of `apply_patch` names."""
    heads = (line for line in text.split("\n") if line.startswith(_PATCH_HEADS))
    return [joined(start, head.partition(": ")[2].strip()) for head in heads]


def _before_wildcard(start: str, text: str) -> str:
    """The path; for a pattern, the folder before its first wildcard."""
    path = joined(start, text)
    if ("*" in text or "?" in text) and not os.path.lexists(path):
        return os.path.dirname(joined(start, text.replace("?", "*").partition("*")[0]))
    return path


def _as_fields(arguments: Value) -> Fields:
    """A call's arguments as an object. Copilot may send them as JSON text, and a patch as it is."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return {"input": arguments}
    return arguments if isinstance(arguments, dict) else {"input": arguments}


def _texts(value: Value) -> list[str]:
    """The texts in an argument, which may hold one or a list of them."""
    values = value[:MAX_PATHS] if isinstance(value, list) else [value]
    return [text for text in values if text and isinstance(text, str)]

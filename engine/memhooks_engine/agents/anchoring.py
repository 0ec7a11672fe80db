"""Anchoring the files of a tool call in their folders' generated cues.

`memhooks event` anchors what any tool call names, as the reference does. With `--agent` it anchors
only that agent's edits, and only where `.memhooks.toml` asks for it.
"""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from memhooks_engine.agents.checkouts import (
    git_is_mid_operation,
    note_own_anchors,
    spelled_as_on_disk,
)
from memhooks_engine.agents.event import Event, start_of_relative_paths
from memhooks_engine.agents.named_paths import LONGEST_PATH, joined
from memhooks_engine.core.config import read_config
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import git_root, locate
from memhooks_engine.core.values import Value, trim
from memhooks_engine.hooks.edits.commands.anchors import anchor_files, touched_files
from memhooks_engine.hooks.edits.commands.writing import NotEnabled, apply, require_enabled
from memhooks_engine.hooks.reading.sources import WorkingTree

_EVENT_NAMES = ("post_tool_call", "PostToolUse")
_PATH_KEYS = frozenset(
    {"path", "paths", "file", "files", "filename", "file_path", "filepath", "notebook_path"}
    | {"target", "source", "destination", "dest", "output", "output_path", "workdir", "cwd"}
)
_SKIPPED_NAMES = frozenset(
    {".git", ".hg", ".svn", ".venv", "venv", "node_modules", "dist", "build", "target"}
    | {"__pycache__", ".idea", ".vscode", ".pytest_cache", ".mypy_cache"}
    | {folders.HOOK, folders.HOOK_LOCK}
)
# A Markdown file in one of these can become a command, a rule, a subagent or an issue template.
_AGENT_FOLDERS = frozenset(
    {".agent", ".agents", ".aiassistant", ".amazonq", ".amp", ".augment", ".claude"}
    | {".claude-plugin", ".cline", ".clinerules", ".codebuddy", ".codeium", ".codex", ".continue"}
    | {".copilot", ".crush", ".cursor", ".devin", ".factory", ".forgejo", ".gemini", ".gitea"}
    | {".github", ".gitlab", ".goose", ".hermes", ".junie", ".kilo", ".kilocode", ".kiro"}
    | {".opencode", ".openhands", ".pi", ".qoder", ".qwen", ".roo", ".ruler", ".rulesync"}
    | {".tabnine", ".trae", ".windsurf", ".zed"}
)


@dataclass
class Anchored:
    """What anchoring did."""

    changed: list[str] = field(default_factory=list)  # the paths of hooks
    skipped: list[str] = field(default_factory=list)  # hooks that were passed over, and why
    warnings: list[str] = field(default_factory=list)


def files_of_any_tool(payload: Mapping[str, Value]) -> dict[str, list[str]]:
    """For each root, the files to anchor that a finished call of any tool names."""
    if payload.get("hook_event_name") not in _EVENT_NAMES or _is_planning(payload):
        return {}
    texts = sorted(set(map(trim, _texts_under_path_keys(payload.get("tool_input")))))
    return _anchorable(texts, start_of_relative_paths(dict(payload)))


def files_of_agents_edit(event: Event) -> dict[str, list[str]]:
    """For each root, the files that a connected agent edited and that its settings anchor."""
    if event.name != event.contract.edit_event or _is_planning(event.payload):
        return {}
    edited = _anchorable(event.edited_paths(), start_of_relative_paths(event.payload))
    wanted = {root: _wanted_by_settings(root, names) for root, names in edited.items()}
    return {root: names for root, names in wanted.items() if names}


def write_anchors(files: Mapping[str, list[str]], session: str = "") -> Anchored:
    """Anchor files, given for each root. Nothing happens in a root without a hook.

    The conversation `session` will not be sent these anchors.
    """
    result = Anchored()
    for root, names in files.items():
        _write_in_root(root, names, session, result)
    return result


def _write_in_root(root: str, names: list[str], session: str, result: Anchored) -> None:
    tree = WorkingTree(locate(root))
    try:
        require_enabled(tree)
    except NotEnabled:
        return
    touched = touched_files(tree, names)
    # Before the write, since agents run `context` and `event` at the same time.
    note_own_anchors(session, [folders.absolute(root, name) for name in names])
    anchor_warnings: list[str] = []

    def prepare(fresh: WorkingTree) -> Change:
        nonlocal anchor_warnings  # If it is prepared again, only the last attempt's count.
        change, anchor_warnings = anchor_files(fresh, touched)
        return change

    change, warnings = apply(root, prepare, actor="event")
    result.changed += (folders.absolute(root, file.name) for file in change.files)
    result.skipped += change.notes
    result.warnings += (*tree.tracked.warnings, *anchor_warnings, *warnings)


def _is_planning(payload: Mapping[str, Value]) -> bool:
    return payload.get("permission_mode") == "plan"


def _texts_under_path_keys(arguments: Value) -> Iterator[str]:
    """The texts, at any depth of a tool's arguments, whose key says that they are paths."""
    pending = [arguments]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            for key, item in value.items():
                if key.lower() not in _PATH_KEYS:
                    continue
                for text in item if isinstance(item, list) else [item]:
                    # Under `source` may stand a whole file, and resolving that would take minutes.
                    if isinstance(text, str) and len(text) <= LONGEST_PATH:
                        yield text


def _anchorable(texts: Iterable[str], start: str) -> dict[str, list[str]]:
    """For each root that Git is not busy in, the names of the files that may leave a trace."""
    by_root: dict[str, list[str]] = {}
    for text in texts:
        given = joined(start, text)
        try:
            path = os.path.realpath(given)
            if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path)):
                continue
            path = spelled_as_on_disk(path)
            folder = os.path.dirname(path)
            root = locate(folder).root
            name = folders.relative(root, path) or ""
            name.encode()
        except (OSError, ValueError):  # It holds a NUL, or bytes that YAML cannot.
            continue
        # A dependency can be a repository of its own, below one of the skipped names.
        parts = f"{name}/{folders.relative(start, path) or ''}".split("/")
        if not _SKIPPED_NAMES.isdisjoint(parts):
            continue
        if _has_hook(folder) or not (_belongs_to_an_agent(given) or _belongs_to_an_agent(path)):
            by_root.setdefault(root, []).append(name)
    return {root: names for root, names in by_root.items() if not git_is_mid_operation(root)}


def _wanted_by_settings(root: str, names: list[str]) -> list[str]:
    """Those of `names` that the `[anchors]` table of the root's settings asks to anchor."""
    config = read_config(root).anchors
    if config.mode == "off":
        return []
    excluded = GitIgnoreSpec.from_lines(map(_as_nfc, config.exclude))
    return [
        name
        for name in names
        if not excluded.match_file(_as_nfc(name))
        and (config.mode == "everywhere" or _has_hook(folders.absolute(root, folders.parent(name))))
    ]


def _as_nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _has_hook(folder: str) -> bool:
    return os.path.lexists(Path(folder, folders.HOOK))


def _belongs_to_an_agent(path: str) -> bool:
    """Whether a path is in an agent's folder. A checkout in `.claude/worktrees` is the user's."""
    path = os.path.normpath(path)
    parts = path.lower().split(os.sep)
    repository_depth = (git_root(path) or "").count(os.sep)
    for depth, part in enumerate(parts[:-1]):
        is_checkout = parts[depth + 1] == "worktrees" and repository_depth >= depth + 2
        if part in _AGENT_FOLDERS and not is_checkout:
            return True
    return False

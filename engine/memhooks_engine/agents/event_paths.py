"""Which files an agent's tool call touched, and in which roots."""

import os
from collections.abc import Mapping

from memhooks_engine.agents.anchoring import texts_under_path_keys
from memhooks_engine.agents.event import start_of_relative_paths
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import git_root, locate
from memhooks_engine.core.values import Value, trim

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


def touched_names(event: Mapping[str, Value]) -> dict[str, list[str]]:
    """For each root, the names in it that the event may leave a trace of."""
    start, touched = start_of_relative_paths(dict(event)), dict[str, list[str]]()
    for text in sorted({trim(text) for text in texts_under_path_keys(event)}):
        try:
            given = os.path.join(start, os.path.expanduser(text))
            path = os.path.realpath(given)
            folder = os.path.dirname(path)
            if os.path.isdir(path) or not os.path.isdir(folder):
                continue
            root = locate(folder).root
            name = folders.relative(root, path) or ""
            name.encode()
        except (OSError, ValueError):  # It holds a NUL, or bytes that YAML cannot.
            continue
        # A dependency can be a repository of its own, below one of the skipped names.
        parts = f"{name}/{folders.relative(start, path) or ''}".split("/")
        if _SKIPPED_NAMES.isdisjoint(parts) and (
            os.path.lexists(os.path.join(folder, folders.HOOK))
            or not (_belongs_to_an_agent(given) or _belongs_to_an_agent(path))
        ):
            touched.setdefault(root, []).append(name)
    return touched


def _belongs_to_an_agent(path: str) -> bool:
    """The checkouts that agents keep, as in `.claude/worktrees/NAME`, are the user's."""
    parts = os.path.normpath(path).lower().split(os.sep)
    return any(
        part in _AGENT_FOLDERS and not (parts[n + 1] == "worktrees" and _in_checkout(path, n + 2))
        for n, part in enumerate(parts[:-1])
    )


def _in_checkout(path: str, depth: int) -> bool:
    """Whether the repository that holds `path` starts at least `depth` folders down."""
    return (git_root(os.path.normpath(path)) or "").count(os.sep) >= depth

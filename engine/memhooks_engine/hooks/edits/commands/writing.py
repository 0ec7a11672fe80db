"""What the commands that write hooks share: finding a valid hook, and committing the change."""

import os
from collections.abc import Callable

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.journal import Actor
from memhooks_engine.hooks.edits.builder import require_checked_out
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource, WorkingTree


class NotEnabled(EngineError):
    """The root has no hook, so commands write nothing there."""


def valid(hook: Hook) -> Hook:
    """`hook`, unless it has errors."""
    if hook.errors:
        raise InvalidHooks(hook.errors)
    return hook


def require_enabled(source: HookSource) -> None:
    """Raise unless the root has a valid hook."""
    hook = source.hook(folders.ROOT)
    if hook is None:
        raise NotEnabled(f"MemHooks is not enabled at {source.root}; run `memhooks init`")
    valid(hook)


def nearest_hook(tree: WorkingTree) -> Hook:
    """The nearest hook at or above the tree's target. It has to be valid."""
    require_enabled(tree)
    hook = tree.chain(tree.location.folder)[-1]
    for folder in folders.lineage(tree.location.folder, hook.folder)[1:]:
        require_checked_out(tree, folder)
    return valid(hook)


def apply(
    path: str | os.PathLike[str],
    prepare: Callable[[WorkingTree], Change],
    dry_run: bool = False,
    actor: Actor | None = "agent",
) -> tuple[Change, list[str]]:
    """Prepare a change on the hooks around `path` and write it. Returns it, and any warnings.

    If another writer was first, the change is prepared again under the lock.
    """

    def afresh() -> Change:
        return prepare(WorkingTree(locate(path)))

    change = afresh()
    if dry_run or not change.files:
        return change, []
    # Readers and dry runs import this module too, and need not load filelock.
    from memhooks_engine.core.writing.writer import commit_or_retry

    return commit_or_retry(change, afresh, actor)

"""Find the hook that a command such as `note` writes to, and refuse one that has errors."""

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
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

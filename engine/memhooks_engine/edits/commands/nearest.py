"""The hook that an agent's command works on. Such a command touches none that has an error."""

from memhooks_engine.edits.builder import require_checked_out
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.diagnostics import InvalidHooks
from memhooks_engine.hooks.model import Hook
from memhooks_engine.hooks.sources import HookSource, WorkingTree
from memhooks_engine.storage import folders


class NotEnabled(EngineError):
    pass


def valid(hook: Hook) -> Hook:
    if hook.errors:
        raise InvalidHooks(hook.errors)
    return hook


def require_enabled(source: HookSource) -> None:
    hook = source.hook(folders.ROOT)
    if hook is None:
        raise NotEnabled(f"MemHooks is not enabled at {source.root}; run `memhooks init`")
    valid(hook)


def nearest_hook(tree: WorkingTree) -> Hook:
    require_enabled(tree)
    hook = tree.chain(tree.location.folder)[-1]
    for folder in folders.lineage(tree.location.folder, hook.folder)[1:]:
        require_checked_out(tree, folder)
    return valid(hook)

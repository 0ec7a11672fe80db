"""`memhooks prune`: mend the generated cues of many hooks, wherever that needs no person."""

import os
from functools import partial
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.git import Renames
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.edits.commands.stale_cues import prunable_cues, why_kept
from memhooks_engine.hooks.edits.commands.writing import require_enabled
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.sources import WorkingTree


class Pruning(NamedTuple):
    """What pruning does to one hook, or to many."""

    files: tuple[FileChange, ...] = ()
    resources_removed: int = 0
    queries_removed: int = 0
    skipped: tuple[str, ...] = ()  # hooks that could not be pruned, each with the reason
    warnings: tuple[str, ...] = ()

    def change(self, root: str) -> Change:
        builder = ChangeBuilder(root)
        builder.add(*self.files)
        return builder.build(f"Prune {counted(len(self.files), 'hook')}")


def prune_hooks(tree: WorkingTree, whole_root: bool) -> Pruning:
    """Prune the hooks below the tree's target, or those of its whole root. Nothing is written."""
    require_enabled(tree)
    prune = partial(_prune_hook, tree, renames=Renames())
    if whole_root or os.path.isdir(tree.location.target):
        top = folders.ROOT if whole_root else tree.location.folder
        names = [visit.folder for visit in tree.visits(top) if visit.has_shared_hook]
        parts = list(tree.map_hooks(prune, names))
    else:
        parts = [prune(tree.location.folder)]
    skipped = [why for part in parts for why in part.skipped]
    skipped += [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    warnings = [text for part in parts for text in part.warnings]
    return Pruning(
        files=tuple(file for part in parts for file in part.files),
        resources_removed=sum(part.resources_removed for part in parts),
        queries_removed=sum(part.queries_removed for part in parts),
        skipped=tuple(skipped),
        warnings=(*warnings, *tree.tracked.warnings),
    )


def _prune_hook(tree: WorkingTree, folder: str, renames: Renames) -> Pruning:
    hook = tree.hook(folder)
    try:
        found = prunable_cues(tree, hook, renames) if hook else []
        if not found:
            return Pruning()
        due = [stale for stale in found if not why_kept(stale)]
        operations = [operation for stale in due for operation in stale.operations()]
        checks = [check for stale in due for check in stale.checks]
        files = HookBuilder(tree).edit(folder, *operations, relies_on=checks).files()
    except InvalidHooks as error:
        return Pruning(skipped=(str(error),))
    except EngineError as error:
        return Pruning(skipped=(f"{tree.path(folder)}: {error}",))
    reasons = filter(None, map(why_kept, found))
    return Pruning(
        files,
        resources_removed=sum(len(stale.dead) for stale in due),
        queries_removed=sum(stale.emptied for stale in due),
        warnings=tuple(f"{tree.path(folder)}: {why}" for why in reasons),
    )

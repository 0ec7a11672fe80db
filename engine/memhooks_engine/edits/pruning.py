"""`memhooks prune`: the upkeep of generated cues that needs no person."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.display import counted
from memhooks_engine.edits.builder import HookBuilder
from memhooks_engine.edits.nearest import require_enabled
from memhooks_engine.edits.upkeep import upkeep_of, why_kept
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.parallel import parallel_map
from memhooks_engine.plans.resolver import InvalidHooks
from memhooks_engine.storage import folders
from memhooks_engine.storage.change_builder import ChangeBuilder
from memhooks_engine.storage.changes import Change, FileChange
from memhooks_engine.storage.git import Renames


class Pruning(NamedTuple):
    files: tuple[FileChange, ...] = ()
    resources_removed: int = 0
    queries_removed: int = 0
    skipped: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def change(self, root: str) -> Change:
        builder = ChangeBuilder(root)
        builder.add(*self.files)
        return builder.build(f"Prune {counted(len(self.files), 'hook')}")


def prune_hooks(tree: WorkingTree, whole_root: bool) -> Pruning:
    require_enabled(tree)
    names: Iterable[str] = [tree.location.folder]
    if whole_root or os.path.isdir(tree.location.target):
        names = tree.shared_hook_folders(folders.ROOT if whole_root else tree.location.folder)
    renames = Renames()
    parts = [*parallel_map(lambda folder: _prune_hook(tree, folder, renames), names)]
    failures = [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    return _total([*parts, Pruning(skipped=tuple(failures), warnings=tree.tracked.warnings)])


def _prune_hook(tree: WorkingTree, folder: str, renames: Renames) -> Pruning:
    hook = tree.hook(folder)
    try:
        found = upkeep_of(tree, hook, renames) if hook else []
        if not found:
            return Pruning()
        stale = [upkeep for upkeep in found if not why_kept(upkeep)]
        operations = [operation for upkeep in stale for operation in upkeep.operations()]
        checks = [check for upkeep in stale for check in upkeep.checks]
        files = HookBuilder(tree).edit(folder, *operations, relies_on=checks).files()
    except InvalidHooks as error:
        return Pruning(skipped=(str(error),))
    except EngineError as error:
        return Pruning(skipped=(f"{tree.path(folder)}: {error}",))
    finally:
        tree.forget(folder)
    kept = (f"{tree.path(folder)}: {why}" for upkeep in found if (why := why_kept(upkeep)))
    counts = sum(len(u.dead) for u in stale), sum(u.emptied for u in stale)
    return Pruning(files, *counts, warnings=tuple(kept))


def _total(parts: Iterable[Pruning]) -> Pruning:
    files, resources, queries, skipped, warnings = zip(*parts, strict=True)
    return Pruning(
        tuple(file for some in files for file in some),
        sum(resources),
        sum(queries),
        tuple(why for some in skipped for why in some),
        tuple(text for some in warnings for text in some),
    )

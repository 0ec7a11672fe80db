"""`memhooks prune`: the upkeep of generated cues that needs no person."""

import os
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from memhooks_engine.core import cache_switch
from memhooks_engine.core.cache.memo import Memo
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.stamps import for_the_cache
from memhooks_engine.core.git import Renames
from memhooks_engine.core.scanning.tracking import git_state
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.edits.commands.nearest import require_enabled
from memhooks_engine.hooks.edits.commands.upkeep import Upkeep, upkeep_of, why_kept
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.generated import file_named, is_generated
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import WorkingTree


class Pruning(NamedTuple):
    files: tuple[FileChange, ...] = ()
    resources_removed: int = 0
    queries_removed: int = 0
    skipped: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_local: bool = False  # whether it looked at no file outside one hook's folder

    def change(self, root: str) -> Change:
        builder = ChangeBuilder(root)
        builder.add(*self.files)
        return builder.build(f"Prune {counted(len(self.files), 'hook')}")


# One object for many hooks is sent and stored only once.
_NOTHING_TO_DO = {is_local: Pruning(is_local=is_local) for is_local in (False, True)}


def prune_hooks(tree: WorkingTree, whole_root: bool) -> Pruning:
    require_enabled(tree)
    prune = partial(_prune_hook, tree, renames=Renames(), may_be_kept=not cache_switch.is_off())
    if whole_root or os.path.isdir(tree.location.target):
        top = folders.ROOT if whole_root else tree.location.folder
        memo = Memo[Pruning](tree.root, "pruning", lambda part: part.is_local)
        parts = memo.map(prune, _keys(tree, top), top)
    else:
        parts = [prune(tree.location.folder)]
    failures = [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    return _total([*parts, Pruning(skipped=tuple(failures), warnings=tree.tracked.warnings)])


def _keys(tree: WorkingTree, top: str) -> Iterator[tuple[str, Hashable]]:
    """A hook's pruning comes from its text, the names in its folder, and Git."""
    stamp, nested = for_the_cache(), None
    state = None if cache_switch.is_off() else git_state(tree.root)
    for visit in tree.visits(top):
        if nested is None or not folders.contains(nested, visit.folder):
            nested = visit.folder if visit.is_repository and visit.folder != folders.ROOT else None
        if visit.has_shared_hook:
            key = stamp(tree.path(visit.folder)), visit.stamp, state
            yield visit.folder, None if None in key or nested or visit.has_links else key


def _stays_in_its_folder(hook: Hook, found: list[Upkeep]) -> bool:
    resources = (item for cue in hook.queries if is_generated(cue) for item in cue.resources)
    names = [*map(file_named, resources), *(c.name for upkeep in found for c in upkeep.checks)]
    return all(folders.is_directly_in(hook.folder, name) for name in names if name)


def _prune_hook(tree: WorkingTree, folder: str, renames: Renames, may_be_kept: bool) -> Pruning:
    hook = tree.hook(folder)
    try:
        found = upkeep_of(tree, hook, renames) if hook else []
        is_local = may_be_kept and hook is not None and _stays_in_its_folder(hook, found)
        if not found:
            return _NOTHING_TO_DO[is_local]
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
    return Pruning(
        files, *counts, warnings=tuple(kept), is_local=is_local and not any(u.doubt for u in found)
    )


def _total(parts: Iterable[Pruning]) -> Pruning:
    files, resources, queries, skipped, warnings, _ = zip(*parts, strict=True)
    return Pruning(
        tuple(file for some in files for file in some),
        sum(resources),
        sum(queries),
        tuple(why for some in skipped for why in some),
        tuple(text for some in warnings for text in some),
    )

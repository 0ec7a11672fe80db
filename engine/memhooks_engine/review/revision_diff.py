"""The two Git states that revisions name, and their comparison."""

from collections.abc import Sequence
from typing import NamedTuple

from memhooks_engine.display import counted
from memhooks_engine.hooks.revisions import Revision, commits_of, not_fetched
from memhooks_engine.hooks.sources import HookSource, Pending, WorkingTree
from memhooks_engine.parallel import parallel_map
from memhooks_engine.plans.budget import Budget
from memhooks_engine.plans.comparison import Comparer, Comparison, Examined, reached
from memhooks_engine.storage import folders
from memhooks_engine.storage.tracking import left_out_hooks


class States(NamedTuple):
    before: HookSource
    after: HookSource
    unseen: list[str]  # folders that a change reaches, whose own hook a partial clone lacks


def states(tree: WorkingTree, revisions: str, top: str = folders.ROOT) -> States:
    """The two states that `revisions` names. `tree` has been discovered."""
    old, new = commits_of(tree.root, revisions)
    before = Revision.of(tree.root, old)
    stored = Revision.of(tree.root, new) if new else Revision(tree.root, left_out_hooks(tree.root))
    after = stored.read() if new else as_committed(tree, before, stored.read())
    before.read(after)
    lacking = {name for name in (*before.unfetched, *stored.unfetched) if _in_line(name, top)}
    if not lacking:
        return States(before, after, [])
    changed = {name for name in _changed(before, after) if _in_line(name, top)}
    changed |= {n for n in lacking if before.unfetched.get(n) != stored.unfetched.get(n)}
    if needed := lacking & {above for name in changed for above in folders.lineage(name)}:
        sides = {old: before, new or "HEAD": stored}
        commits = [commit for commit, side in sides.items() if needed & side.unfetched.keys()]
        raise not_fetched(tree.root, counted(len(needed), "hook"), commits)
    return States(before, after, list(reached(lacking, changed)))


def as_committed(tree: WorkingTree, before: Revision, left_out: Revision) -> HookSource:
    """The working tree as Git sees it: whole, with no ignored hook or nested repository."""
    tracked, listed = set(before.hook_folders()), set(tree.hook_folders())
    hidden = {f for f in listed - tracked if f in tree.ignored or tree.base(f) != folders.ROOT}
    unwalked = {folder: tree.text(folder) for folder in tracked - listed}
    outside = {folder: left_out.text(folder) for folder in left_out.hook_folders()}
    return Pending(tree, dict.fromkeys(hidden) | unwalked | outside)


def _changed(before: HookSource, after: HookSource) -> set[str]:
    names = {*before.hook_folders(), *after.hook_folders()}
    return {name for name in names if before.text(name) != after.text(name)}


def _in_line(one: str, other: str) -> bool:
    return folders.contains(one, other) or folders.contains(other, one)


def compare_states(
    before: HookSource,
    after: HookSource,
    budget: Budget,
    top: str = folders.ROOT,
    roles: Sequence[str] = (),
) -> Comparison:
    names = {*before.hook_folders(), *after.hook_folders()}
    changed = _changed(before, after)
    renamed = _renames(before, after, changed)
    changed -= set(renamed.values())
    related = (name for name in {*names, top} - set(renamed.values()) if _in_line(name, top))
    comparer = Comparer(before, after, changed, budget, roles, renamed)

    def examine(folder: str) -> Examined:
        """Where an equal cue comes from is no change to a reviewer."""
        result = comparer.examine(folder)
        return result._replace(differences=[d for d in result.differences if d.verb != "moved"])

    return comparer.gather(list(parallel_map(examine, reached(related, changed))), top)


def _renames(before: HookSource, after: HookSource, changed: set[str]) -> dict[str, str]:
    """A folder that is gone, and a new one with the same hook."""
    gone: dict[str | None, list[str]] = {}
    for name in sorted(changed, reverse=True):
        if after.text(name) is None and not after.has_folder(name):
            gone.setdefault(before.text(name), []).append(name)
    renamed = {}
    for name in sorted(changed):
        if before.text(name) is None and gone.get(after.text(name)) and not before.has_folder(name):
            renamed[name] = gone[after.text(name)].pop()
    return renamed

"""How plans differ between two Git states, grouped by the hook that causes it."""

from collections.abc import Sequence
from typing import NamedTuple

from memhooks_engine.display import counted
from memhooks_engine.hooks.revisions import Revision, commits_of, not_fetched
from memhooks_engine.hooks.sources import HookSource, Pending, WorkingTree
from memhooks_engine.parallel import parallel_map
from memhooks_engine.plans.comparison import Difference, Effect, attributed, compare, reached
from memhooks_engine.plans.costs import Meter, cues_that_fall_off
from memhooks_engine.plans.resolver import Resolver
from memhooks_engine.storage import folders
from memhooks_engine.storage.tracking import left_out_hooks


class Shift(NamedTuple):
    """How one folder's plan stands against the budget."""

    folder: str
    before: int
    after: int
    pushed_off: Sequence[str]  # cues that it still has, but that no longer fit
    let_in: Sequence[str]


class Cause(NamedTuple):
    folder: str
    event: str  # what happened to its hook
    effects: list[Effect]
    shifts: list[Shift]

    @property
    def folders(self) -> list[str]:
        names = {name for effect in self.effects for name in effect.folders}
        names |= {shift.folder for shift in self.shifts if shift.pushed_off or shift.let_in}
        return sorted(names, key=folders.tree_order)


class PlanDiff(NamedTuple):
    before: HookSource
    after: HookSource
    causes: list[Cause]
    renamed: dict[str, str]  # the new name of a folder, and its old one
    cap: int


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


def plan_diff(
    before: HookSource,
    after: HookSource,
    cap: int,
    top: str = folders.ROOT,
    roles: Sequence[str] = (),
) -> PlanDiff:
    names = {*before.hook_folders(), *after.hook_folders()}
    changed = _changed(before, after)
    renamed = _renames(before, after, changed)
    changed -= set(renamed.values())
    related = (name for name in {*names, top} - set(renamed.values()) if _in_line(name, top))
    old, new, meter = Resolver(before), Resolver(after), Meter()

    def examine(folder: str) -> tuple[str, list[Difference], Shift | None]:
        was = old.plan(renamed.get(folder, folder)).for_roles(roles)
        now = new.plan(folder).for_roles(roles)
        found = [difference for difference in compare(was, now) if difference.verb != "moved"]
        if was.errors or now.errors:
            return folder, found, None
        sizes = (
            meter.sizes(before, renamed.get(folder, folder), was),
            meter.sizes(after, folder, now),
        )
        off, off_now = (
            cues_that_fall_off(p, s.trimmed(cap)) for p, s in zip((was, now), sizes, strict=True)
        )
        pushed_off = sorted((set(off_now) - set(off)) & was.queries.keys())
        let_in = sorted((set(off) - set(off_now)) & now.queries.keys())
        return folder, found, Shift(folder, sizes[0].total, sizes[1].total, pushed_off, let_in)

    results = list(parallel_map(examine, reached(related, changed)))
    causes = {name: Cause(name, _event(before, after, name, renamed), [], []) for name in changed}
    for effect in attributed(((folder, found) for folder, found, _ in results), changed):
        if inside := [name for name in effect.folders if folders.contains(top, name)]:
            causes[effect.cause].effects.append(effect._replace(folders=inside))
    for folder, _, shift in results:
        if shift and shift.before != shift.after and folders.contains(top, folder):
            above = [causes[name] for name in reversed(folders.lineage(folder)) if name in causes]
            next((cause for cause in above if cause.effects), above[0]).shifts.append(shift)
    telling = (
        causes[name] for name in sorted(causes, key=folders.tree_order) if causes[name].folders
    )
    inside_top = {name: was for name, was in renamed.items() if folders.contains(top, name)}
    return PlanDiff(before, after, list(telling), inside_top, cap)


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


def _event(before: HookSource, after: HookSource, folder: str, renamed: dict[str, str]) -> str:
    if folder in renamed:
        return "moved"
    return (
        "added"
        if before.text(folder) is None
        else "deleted"
        if after.text(folder) is None
        else "edited"
    )

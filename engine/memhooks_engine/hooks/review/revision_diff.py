"""The two Git states that revisions name, and their comparison."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import MissingPath
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.scanning.tracking import left_out_hooks
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import Comparer, Comparison, Examined, reached
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import LIST_KEYS, Hook
from memhooks_engine.hooks.reading.revisions import Revision, commits_of, head_commit, not_fetched
from memhooks_engine.hooks.reading.sources import HookSource, Pending, WorkingTree
from memhooks_engine.similarity.likeness import best_pairs, words


class States(NamedTuple):
    before: HookSource
    after: HookSource
    unseen: list[str]  # folders that a change reaches, whose own hook a partial clone lacks
    deleted: set[str] | None  # or renamed; None unless the files on disk are those of `after`
    top: str
    commit: str  # of `after`; empty for the working tree

    @property
    def warnings(self) -> list[str]:
        lacks = f"not compared, as this partial clone lacks their hooks: {listed(self.unseen)}"
        return [lacks] if self.unseen else []


def states(tree: WorkingTree, revisions: str, path: str = folders.ROOT) -> States:
    """The two states that `revisions` names. `tree` has been discovered.

    `path` is a folder or a file, on disk or in either state.
    """
    old, new = commits_of(tree.root, revisions)
    before = Revision.of(tree.root, old)
    stored = Revision.of(tree.root, new) if new else Revision(tree.root, left_out_hooks(tree.root))
    after = stored.read() if new else as_committed(tree, before, stored.read())
    before.read(after)
    top = _folder_of(path, tree, before, stored)
    is_checked_out = not new or new == head_commit(tree.root)
    deleted = _deleted_files(tree.root, old, new) if is_checked_out else None
    lacking = {name for name in (*before.unfetched, *stored.unfetched) if _in_line(name, top)}
    if not lacking:
        return States(before, after, [], deleted, top, new or "")
    changed = {name for name in _changed(before, after) if _in_line(name, top)}
    changed |= {n for n in lacking if before.unfetched.get(n) != stored.unfetched.get(n)}
    if needed := lacking & {above for name in changed for above in folders.lineage(name)}:
        sides = {old: before, new or "HEAD": stored}
        commits = [commit for commit, side in sides.items() if needed & side.unfetched.keys()]
        raise not_fetched(tree.root, counted(len(needed), "hook"), commits)
    return States(before, after, reached(lacking, changed), deleted, top, new or "")


def _deleted_files(root: str, old: str, new: str | None) -> set[str]:
    command, commits = ("diff-tree", [old, new]) if new else ("diff-index", [old])
    options = "-r", "-z", "--relative", "--name-only", "--no-renames", "--diff-filter=D"
    return set(git.records(root, command, *options, *commits, "--"))


def _folder_of(path: str, tree: WorkingTree, *revisions: Revision) -> str:
    if any(source.has_folder(path) for source in (tree, *revisions)):
        return path
    on_disk = os.path.lexists(folders.absolute(tree.root, path))
    if on_disk or any(revision.has_file(path) for revision in revisions):
        return folders.parent(path)
    raise MissingPath(path, "no such file or folder, on disk or in these revisions")


class _Committable(Pending):
    """It reads each text once, since a comparison asks for it several times."""

    @cached_property
    def _read(self) -> dict[str, str | None]:
        return {}

    def text(self, folder: str) -> str | None:
        if folder not in self._read:
            self._read[folder] = super().text(folder)
        return self._read[folder]

    def has_folder(self, folder: str) -> bool:
        """A checkout leaves a renamed folder behind if that holds a lock or an ignored file."""
        return super().has_folder(folder) and folder in self._folders

    @cached_property
    def _folders(self) -> set[str]:
        names = {*git.records(self.root, "ls-files", "-z", "-co", "--exclude-standard")}
        names -= {*git.records(self.root, "ls-files", "-z", "--deleted")}
        return folders.holding(name for name in names if not name.endswith(folders.HOOK_LOCK))


def as_committed(tree: WorkingTree, before: Revision, left_out: Revision) -> HookSource:
    """The working tree as Git sees it: whole, with no ignored hook or nested repository."""
    tracked, listed = set(before.hook_folders()), set(tree.hook_folders())
    hidden = {f for f in listed - tracked if f in tree.ignored or tree.base(f) != folders.ROOT}
    unwalked = {folder: tree.text(folder) for folder in tracked - listed}
    outside = {folder: left_out.text(folder) for folder in left_out.hook_folders()}
    return _Committable(tree, dict.fromkeys(hidden) | unwalked | outside)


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
    top = next((new for new, old in renamed.items() if old == top), top)
    related = (name for name in {*names, top} - set(renamed.values()) if _in_line(name, top))
    comparer = Comparer(before, after, changed, budget, roles, renamed)

    for name in changed:  # The summary needs these too, and what a worker parses is lost.
        before.hook(renamed.get(name, name))
        after.hook(name)

    def examine(folder: str) -> Examined:
        """Where an equal cue comes from is no change to a reviewer."""
        result = comparer.examine(folder)
        return result._replace(differences=[d for d in result.differences if d.verb != "moved"])

    return comparer.gather(list(parallel_map(examine, reached(related, changed))), top)


def _renames(before: HookSource, after: HookSource, changed: set[str]) -> dict[str, str]:
    """A folder that is gone, and a new one whose hook is the same, or much like it."""
    names = sorted(changed)
    gone = [name for name in names if after.text(name) is None and not after.has_folder(name)]
    if not gone:
        return {}
    come = [name for name in names if before.text(name) is None and not before.has_folder(name)]
    by_text: dict[str | None, list[str]] = {}
    for name in reversed(gone):
        by_text.setdefault(before.text(name), []).append(name)
    renamed = {name: same.pop() for name in come if (same := by_text.get(after.text(name)))}

    def words_of(source: HookSource, names: Iterable[str]) -> dict[str, set[str]]:
        return {name: _hook_words(hook) for name in names if (hook := source.hook(name))}

    def least(old: str, new: str) -> float:
        return 0.25 if old.rpartition("/")[2] == new.rpartition("/")[2] else 0.4

    old_words = words_of(before, sorted(name for same in by_text.values() for name in same))
    new_words = words_of(after, (name for name in come if name not in renamed))
    return renamed | {new: old for old, new in best_pairs(old_words, new_words, least)}


def _hook_words(hook: Hook) -> set[str]:
    """The words of a hook that outlast a rename of its folder."""
    texts = [hook.guidance]
    for item in (item for key in LIST_KEYS for item in hook.items(key)):
        if generated.has_stock_text(item):
            anchors = filter(None, map(generated.file_named, item.resources))
            texts += [name.rpartition("/")[2].partition(".")[0] for name in anchors]
        else:
            texts.append(item.text)
    return words(" ".join(texts))

"""Load the hooks of two revisions, or of one and the working tree, and compare their plans."""

import os
import posixpath
from collections import defaultdict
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
from memhooks_engine.hooks.plans.comparison import Comparison, FolderResult, PlanComparer, reached
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import LIST_KEYS, Hook
from memhooks_engine.hooks.reading.revisions import Revision, head_commit, not_fetched
from memhooks_engine.hooks.reading.sources import HookSource, Pending, WorkingTree
from memhooks_engine.hooks.review.revision_range import RevisionRange
from memhooks_engine.similarity.word_overlap import best_pairs, words

# The share of their words that two hooks must have in common for one to be the other, renamed.
_MIN_OVERLAP = 0.4
_MIN_OVERLAP_OF_NAMESAKES = 0.25


class ComparedStates(NamedTuple):
    """The two sides of a comparison."""

    before: HookSource
    after: HookSource
    unseen: list[str]  # folders that a change reaches, whose own hook a partial clone lacks
    deleted: set[str] | None  # or renamed files; None unless those on disk are of `after`
    top: str  # only the plans at and below this folder are to be compared

    @property
    def warnings(self) -> list[str]:
        if not self.unseen:
            return []
        return [f"not compared, as this partial clone lacks their hooks: {listed(self.unseen)}"]


def load_states(
    tree: WorkingTree, commits: RevisionRange, path: str = folders.ROOT
) -> ComparedStates:
    """Read both sides. If the later one is the working tree, `tree` has been discovered.

    `path` is a folder or a file, on disk or in either state.
    """
    root = tree.root
    before = Revision.of(root, commits.old)
    after: HookSource
    if commits.new:
        after = stored = Revision.of(root, commits.new).read()
    else:
        stored = Revision(root, left_out_hooks(root)).read()  # what a sparse checkout leaves out
        after = as_committed(tree, before, stored)
    before.read(after)
    top = _folder_of(path, tree, before, stored)
    is_checked_out = commits.new is None or commits.new == head_commit(root)
    deleted = _deleted_files(root, commits) if is_checked_out else None

    lacking = {name for name in (*before.unfetched, *stored.unfetched) if _in_one_chain(name, top)}
    if not lacking:
        return ComparedStates(before, after, [], deleted, top)
    # A partial clone can do without a hook only if that is unchanged, and above no change.
    changed = {name for name in _changed(before, after) if _in_one_chain(name, top)}
    changed |= {n for n in lacking if before.unfetched.get(n) != stored.unfetched.get(n)}
    if needed := lacking & {above for name in changed for above in folders.lineage(name)}:
        sides = {commits.old: before, commits.new or "HEAD": stored}
        to_fetch = [commit for commit, side in sides.items() if needed & side.unfetched.keys()]
        raise not_fetched(root, counted(len(needed), "hook"), to_fetch)
    return ComparedStates(before, after, reached(lacking, changed), deleted, top)


def _deleted_files(root: str, commits: RevisionRange) -> set[str]:
    options = "-r", "-z", "--relative", "--name-only", "--no-renames", "--diff-filter=D"
    if commits.new:
        return set(git.records(root, "diff-tree", *options, commits.old, commits.new, "--"))
    return set(git.records(root, "diff-index", *options, commits.old, "--"))


def _folder_of(path: str, tree: WorkingTree, *revisions: Revision) -> str:
    if any(source.has_folder(path) for source in (tree, *revisions)):
        return path
    on_disk = os.path.lexists(folders.absolute(tree.root, path))
    if on_disk or any(revision.has_file(path) for revision in revisions):
        return folders.parent(path)
    raise MissingPath(path, "no such file or folder, on disk or in these revisions")


class _TreeAsCommitted(Pending):
    """The working tree as a commit of it would be. Each text is read once, however often asked."""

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
    tracked = set(before.hook_folders())
    found = set(tree.hook_folders())
    hidden = {f for f in found - tracked if f in tree.ignored or tree.base(f) != folders.ROOT}
    unwalked = {folder: tree.text(folder) for folder in tracked - found}
    outside = {folder: left_out.text(folder) for folder in left_out.hook_folders()}
    return _TreeAsCommitted(tree, dict.fromkeys(hidden) | unwalked | outside)


def _changed(before: HookSource, after: HookSource) -> set[str]:
    names = {*before.hook_folders(), *after.hook_folders()}
    return {name for name in names if before.text(name) != after.text(name)}


def _in_one_chain(one: str, other: str) -> bool:
    """Whether either folder is the other, or below it."""
    return folders.contains(one, other) or folders.contains(other, one)


def compare_states(
    before: HookSource,
    after: HookSource,
    budget: Budget,
    top: str = folders.ROOT,
    roles: Sequence[str] = (),
) -> Comparison:
    """Compare the plans at and below `top`, following renamed folders."""
    names = {*before.hook_folders(), *after.hook_folders()}
    changed = _changed(before, after)
    renamed = _renames(before, after, changed)
    changed -= set(renamed.values())
    top = next((new for new, old in renamed.items() if old == top), top)
    related = (name for name in {*names, top} - set(renamed.values()) if _in_one_chain(name, top))
    comparer = PlanComparer(before, after, changed, budget, roles, renamed)

    for name in changed:  # The summary needs these too, and what a worker parses is lost.
        before.hook(renamed.get(name, name))
        after.hook(name)

    def examine(folder: str) -> FolderResult:
        """Where an equal cue comes from is no change to a reviewer."""
        result = comparer.examine(folder)
        return result._replace(differences=[d for d in result.differences if d.verb != "moved"])

    return comparer.gather(list(parallel_map(examine, reached(related, changed))), top)


def _renames(before: HookSource, after: HookSource, changed: set[str]) -> dict[str, str]:
    """The old name of each new folder whose hook is that of a vanished one, or much like it."""
    names = sorted(changed)
    gone = [name for name in names if after.text(name) is None and not after.has_folder(name)]
    if not gone:
        return {}
    added = [name for name in names if before.text(name) is None and not before.has_folder(name)]
    gone_by_text = defaultdict(list)
    for name in reversed(gone):
        gone_by_text[before.text(name)].append(name)
    renamed = {}
    for name in added:
        if twins := gone_by_text[after.text(name)]:
            renamed[name] = twins.pop()

    def words_of(source: HookSource, names: Iterable[str]) -> dict[str, set[str]]:
        return {name: _hook_words(hook) for name in sorted(names) if (hook := source.hook(name))}

    def min_overlap(old: str, new: str) -> float:
        are_namesakes = posixpath.basename(old) == posixpath.basename(new)
        return _MIN_OVERLAP_OF_NAMESAKES if are_namesakes else _MIN_OVERLAP

    old_words = words_of(before, set(gone) - set(renamed.values()))
    new_words = words_of(after, set(added) - set(renamed))
    return renamed | {new: old for old, new in best_pairs(old_words, new_words, min_overlap)}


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

"""Where hooks come from: the working tree, or another source with a pending change on top."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import TypeVar

from memhooks_engine.core.cache.per_file import Cache, forget_changed
from memhooks_engine.core.cache.walks import walk
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.scanning.discovery import Visit
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.core.settings import cache_is_off
from memhooks_engine.hooks.reading.diagnostics import diagnostic
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.pitfalls import misnamed_hook
from memhooks_engine.hooks.reading.reader import load_hook, read_hook

Output = TypeVar("Output")


class HookSource:
    """The hooks of one root in one state: the working tree, a revision or a pending change."""

    root: str
    ignored: Set[str] = frozenset()  # folders whose hook Git ignores

    @cached_property
    def tracked(self) -> Tracked:
        return Tracked()

    @cached_property
    def ignore_rules(self) -> IgnoreLookup:
        """Shared by its callers, as reading the rules may run Git."""
        return IgnoreLookup(self.root, self.tracked)

    def hook(self, folder: str) -> Hook | None:
        raise NotImplementedError

    def hook_folders(self) -> list[str]:
        """The folders known to have a hook, in tree order."""
        raise NotImplementedError

    def text(self, folder: str) -> str | None:
        """A hook's text without parsing it; empty if it cannot be read."""
        raise NotImplementedError

    def has_folder(self, folder: str) -> bool:
        path = folders.absolute(self.root, folder)
        return os.path.isdir(path) or self.tracked.is_left_out(path)

    def base(self, folder: str) -> str:
        """The folder that is the root for `folder`: a nested repository has its own."""
        return folders.ROOT

    def base_path(self, folder: str) -> str:
        return folders.absolute(self.root, self.base(folder))

    def hooks(self, top: str = folders.ROOT) -> Iterator[Hook]:
        """The known hooks at and below `top`, in tree order."""
        for folder in self.hook_folders():
            if folders.contains(top, folder) and (hook := self.hook(folder)):
                yield hook

    def chain(self, folder: str) -> list[Hook]:
        """The hooks from the root down to `folder`."""
        return [hook for f in folders.lineage(folder, self.base(folder)) if (hook := self.hook(f))]

    def as_cloned(self) -> HookSource:
        """The hooks that other clones have, without the Git-ignored ones."""
        return Pending(self, dict.fromkeys(self.ignored)) if self.ignored else self

    def path(self, folder: str) -> str:
        return folders.absolute(self.root, folders.hook_name(folder))


class WorkingTree(HookSource):
    """The hooks on disk, each read once. One thread may scan while another reads."""

    def __init__(self, location: roots.Location) -> None:
        self.location = location
        self.root = location.root
        self.unscanned: dict[str, Diagnostic] = {}
        self.misnamed: dict[str, Diagnostic] = {}  # by the name of the file
        self.with_rules: Set[str] = frozenset()  # folders with an ignore file or a `.git`
        self._hooks: dict[str, Hook | None] = {}
        self._listed: set[str] = set()
        self._order: list[str] | None = None
        self._repositories: dict[str, str | None] = {}

    def hook(self, folder: str) -> Hook | None:
        try:
            return self._hooks[folder]
        except KeyError:
            return self._hooks.setdefault(folder, load_hook(self.root, folder))

    def hook_folders(self) -> list[str]:
        order = self._order
        if order is None or len(order) != len(self._listed):
            order = self._order = sorted(self._listed.copy(), key=folders.tree_order)
        return order

    def base(self, folder: str) -> str:
        """The nearest repository at or above `folder`; outside Git, the highest hook's folder."""
        if self.location.pinned:
            return folders.ROOT
        if repository := self._repository(folder):
            return repository
        return next((f for f in folders.lineage(folder) if self.hook(f)), folder)

    def _repository(self, folder: str) -> str | None:
        if folder not in self._repositories:
            found: str | None = folder
            if not roots.has_git_entry(folders.absolute(self.root, folder)):
                found = None if folder == folders.ROOT else self._repository(folders.parent(folder))
            self._repositories[folder] = found
        return self._repositories[folder]

    def discover(self, start: str = folders.ROOT) -> None:
        """As `list_hooks`, and also clear the cache of what has changed there, as any scan must."""
        forget_changed(folders.absolute(self.root, start))
        self.list_hooks(start)

    def list_hooks(
        self, start: str = folders.ROOT, yield_to_ui: Callable[[], None] | None = None
    ) -> list[str]:
        """List the hooks at and below `start` without reading them. Returns the folders walked."""
        self._forget_index()
        visits = []
        for visit in walk(self.root, start, self.tracked):
            visits.append(visit)
            if yield_to_ui:
                yield_to_ui()
        found = {visit.folder for visit in visits if visit.has_hook}
        stale = {folder for folder in self._listed.copy() if folders.contains(start, folder)}
        for folder in stale ^ found:
            was_there = self._hooks.get(folder) is not None
            if was_there != (folder in found):  # What was read of it no longer holds.
                self._hooks.pop(folder, None)
        self._listed = (self._listed - stale) | found
        self._order = None
        self.ignored = (self.ignored - stale) | {v.folder for v in visits if v.hook_ignored}
        others = {folder for folder in self.with_rules if not folders.contains(start, folder)}
        self.with_rules = others | {visit.folder for visit in visits if visit.rules}
        self.unscanned = {f: d for f, d in self.unscanned.items() if not folders.contains(start, f)}
        self.misnamed = {n: d for n, d in self.misnamed.items() if not folders.contains(start, n)}
        for visit in visits:
            self._note_problems(visit)
        if start != folders.ROOT or stale:
            self._repositories = {}
        return [visit.folder for visit in visits]

    def read_all(self) -> None:
        """Read each listed hook as it is now. Those that have not changed come from the cache."""
        names = self.hook_folders()
        for folder, hook in zip(names, self._cache().map(map(self.path, names)), strict=True):
            self._keep(folder, hook)

    def reading(self) -> Iterator[str]:
        """Read each listed hook, one at a time, and yield its folder."""
        cache = self._cache()
        for folder in self.hook_folders():
            path = self.path(folder)
            hook = cache.get(path)
            if hook is None:
                hook = load_hook(self.root, folder, known=self._hooks.get(folder))
                cache.put(path, hook)
            self._keep(folder, hook)
            yield folder
        cache.save()

    def map_hooks(self, work: Callable[[str], Output], names: Sequence[str]) -> Iterator[Output]:
        """Call `work` for each folder of `names`, in parallel, with its hook loaded.

        This is quicker than `read_all` first: each worker loads its own share from the cache.
        """
        cache = self._cache()
        if not cache_is_off():
            cache.map(path for path in map(self.path, names) if path not in cache)

        def load_and_work(folder: str) -> Output:
            if hook := cache.get(self.path(folder)):
                self._hooks.setdefault(folder, hook)
            return work(folder)

        return parallel_map(load_and_work, names)

    def _cache(self) -> Cache[Hook | None]:
        """The cache of parsed hooks. A file that could not be read is tried again each time."""
        return Cache(self.root, _hook_at, self.root, is_valid=lambda hook: bool(hook and hook.text))

    def _keep(self, folder: str, hook: Hook | None) -> None:
        """Remember a hook that was read. An unchanged one stays the object that the app knows."""
        known = self._hooks.get(folder)
        if hook is None:
            self.reload(folder)
        elif not (known and known.text and known.text == hook.text):
            self._hooks[folder] = hook

    def visits(self, start: str) -> Iterator[Visit]:
        """Walk from `start` and yield each folder as it is found, without listing its hook."""
        for visit in walk(self.root, start, self.tracked):
            self._note_problems(visit)
            yield visit

    def _forget_index(self) -> None:
        """Drop the two cached properties, so that Git's index is read again when needed."""
        vars(self).pop("tracked", None)
        vars(self).pop("ignore_rules", None)

    def _note_problems(self, visit: Visit) -> None:
        folder = visit.folder
        failure = visit.failure
        for file in visit.lookalikes:
            name = folders.child(folder, file)
            if problem := misnamed_hook(folders.absolute(self.root, name)):
                self.misnamed = self.misnamed | {name: problem}
        if failure:
            path = folders.absolute(self.root, folder)
            message = "the folder cannot be scanned"
            self.unscanned |= {folder: diagnostic("MH030", f"{message}: {failure}", path)}

    def text(self, folder: str) -> str | None:
        if hook := self._hooks.get(folder):
            return hook.text or ""
        try:
            return read_text(self.path(folder))
        except Unreadable:
            return ""

    def is_listed(self, folder: str) -> bool:
        return folder in self._listed

    def reload(self, folder: str) -> bool:
        """Read one hook again, and say whether it has changed."""
        old = self._hooks.get(folder)
        new = self._hooks[folder] = load_hook(self.root, folder, known=old)
        if (folder in self._listed) == bool(new):
            return new is not old
        if new:
            self._listed.add(folder)
        else:
            self._listed.discard(folder)
        self._order = None
        return True

    def snapshot(self) -> WorkingTree:
        """A copy that later reloads leave alone, so that a change sees one state throughout."""
        twin = copy.copy(self)
        twin._hooks = self._hooks.copy()
        twin._listed = self._listed.copy()
        twin._forget_index()  # No scan follows `git add`.
        twin.ignored = {f for f in self.ignored if not twin.tracked.tracks(self.path(f))}
        return twin


def _hook_at(path: str, root: str) -> Hook | None:
    folder = folders.relative(root, os.path.dirname(path))
    assert folder
    return load_hook(root, folder)


class Pending(HookSource):
    """`source` with other texts for some folders' hooks. None means no hook."""

    @classmethod
    def after(cls, source: HookSource, change: Change) -> Pending:
        hooks = (file for file in change.files if os.path.basename(file.name) == folders.HOOK)
        return cls(source, {folders.parent(file.name): file.after for file in hooks})

    def __init__(self, source: HookSource, texts: Mapping[str, str | None]) -> None:
        self.root = source.root
        self.ignored = source.ignored
        self._source = source
        self.texts = texts
        self._hooks: dict[str, Hook] = {}

    @cached_property
    def tracked(self) -> Tracked:
        return self._source.tracked

    def hook(self, folder: str) -> Hook | None:
        if folder not in self.texts:
            return self._source.hook(folder)
        text = self.texts[folder]
        if text is not None and folder not in self._hooks:
            self._hooks[folder] = read_hook(folder, self.path(folder), text)
        return self._hooks.get(folder)

    def hook_folders(self) -> list[str]:
        deleted = {folder for folder, text in self.texts.items() if text is None}
        present = {*self._source.hook_folders(), *self.texts} - deleted
        return sorted(present, key=folders.tree_order)

    def base(self, folder: str) -> str:
        base = self._source.base(folder)
        if base == folders.ROOT or roots.has_git_entry(folders.absolute(self.root, base)):
            return base
        # Outside Git the highest hook is the root, and the change may create a higher one.
        return next((f for f in folders.lineage(base) if self.texts.get(f)), base)

    def text(self, folder: str) -> str | None:
        return self.texts[folder] if folder in self.texts else self._source.text(folder)

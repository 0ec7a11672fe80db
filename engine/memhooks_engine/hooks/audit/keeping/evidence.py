"""What the audit of one hook looked at, and whether all that is still as it was."""

import hashlib
import os
import time
from typing import NamedTuple

from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.stamps import stamp
from memhooks_engine.core.scanning.ignore import rule_texts_in, rules_above
from memhooks_engine.core.scanning.tracking import Tracked, fetched_state, git_state
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import ANY_FILE, GIT, HookSource, WorkingTree


class Evidence(NamedTuple):
    """Beyond the hook's chain and its children, which always count."""

    hooks: tuple[str, ...]  # the folders whose hook was asked for, present or not
    listings: tuple[str, ...]  # the nearest folders above the paths that were looked up
    git: bool


def digest(value: object) -> bytes:
    """Of plain data that holds no set."""
    return _hashed(ascii(value).encode())


class _WatchedIndex(Tracked):
    def __init__(self, relied_on: set[str]) -> None:
        super().__init__()
        self._relied_on = relied_on

    def tracks(self, path: str) -> bool:
        self._relied_on.add(GIT)
        return super().tracks(path)

    def is_left_out(self, path: str) -> bool:
        self._relied_on.add(GIT)
        return super().is_left_out(path)


class Witness(HookSource):
    """`tree`, taking note of what is asked of it."""

    def __init__(self, tree: WorkingTree) -> None:
        self.root, self.ignored, self._tree = tree.root, tree.ignored, tree
        self._hooks: set[str] = set()
        self._relied_on: set[str] = set()
        self.tracked = _WatchedIndex(self._relied_on)
        self.tracked.trouble = tree.tracked.trouble

    def hook(self, folder: str) -> Hook | None:
        self._hooks.add(folder)
        return self._tree.hook(folder)

    def hook_folders(self) -> list[str]:
        return self._tree.hook_folders()

    def base(self, folder: str) -> str:
        return self._tree.base(folder)

    def text(self, folder: str) -> str | None:
        self.relies_on(ANY_FILE)
        return self._tree.text(folder)

    def relies_on(self, *things: str) -> None:
        self._relied_on.update(things)

    def forget(self) -> None:
        self._hooks.clear()
        self._relied_on.clear()

    def evidence(self, folder: str) -> Evidence | None:
        """All since `forget`. None if no stamp would tell that it has changed."""
        git = GIT in self._relied_on
        if ANY_FILE in self._relied_on or (git and self.tracked.trouble):
            return None
        listings, prefix = set(), os.path.join(self.root, "")
        chain = folders.lineage(folder)
        for path in self._relied_on - {GIT}:
            name = folders.relative(self.root, os.path.normpath(path))
            if not name or "\0" in name or ".." in path.split("/") or os.path.islink(prefix + name):
                return None
            name = folders.parent(name)
            while name not in chain and not os.path.lexists(prefix + name):
                name = folders.parent(name)
            listings.add(name)
        hooks = self._hooks.difference(chain)
        return Evidence(tuple(sorted(hooks)), tuple(sorted(listings)), git)


class Survey:
    """The repository as one audit finds it. Make it before any rule runs."""

    def __init__(self, tree: WorkingTree) -> None:
        self._tree, self._started = tree, time.time_ns()
        self._chains: dict[str, bytes] = {}
        self._listings: dict[str, bytes | None] = {}
        paths = [folders.absolute(tree.root, f) for f in sorted({folders.ROOT, *tree.with_rules})]
        rules = [*rules_above(tree.root, tree.root), *map(rule_texts_in, paths)]
        sparse = tree.tracked.is_sparse(tree.path(folders.ROOT))
        self.setting = digest([paths, rules, sorted(tree.ignored), tree.location.pinned, sparse])
        repositories = [tree.root, *filter(roots.has_git_entry, set(paths) - {tree.root})]
        states = [(git_state(each), fetched_state(each)) for each in sorted(repositories)]
        self._git = None if any(None in state for state in states) else digest(states)

    def key(self, folder: str, evidence: Evidence) -> bytes | None:
        """Equal only while the folder's chain and all of `evidence` are. None if unsure."""
        parts = [self.chain_key(folder), self._git if evidence.git else b""]
        parts += map(self._listing_key, evidence.listings)
        parts += map(self.chain_key, evidence.hooks)
        return None if None in parts else _hashed(b"".join(filter(None, parts)))

    def chain_key(self, folder: str) -> bytes:
        if folder not in self._chains:
            above = b"" if folder == folders.ROOT else self.chain_key(folders.parent(folder))
            hook = self._tree.hook(folder)
            text = hook.text if hook and hook.text else ascii(hook and hook.errors)
            self._chains[folder] = _hashed(above + text.encode(errors="surrogatepass"))
        return self._chains[folder]

    def _listing_key(self, folder: str) -> bytes | None:
        """A folder's stamp changes when a name in it comes or goes."""
        if folder not in self._listings:
            found = stamp(folders.absolute(self._tree.root, folder), self._started)
            is_plain = found and not self._is_linked(folder)
            self._listings[folder] = repr(found).encode() if is_plain else None
        return self._listings[folder]

    def _is_linked(self, folder: str) -> bool:
        if folder == folders.ROOT or self._tree.is_listed(folder):  # A walk follows no links.
            return False
        path = folders.absolute(self._tree.root, folder)
        return os.path.islink(path) or self._is_linked(folders.parent(folder))


def _hashed(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()

"""What the audit of one hook looked at, and whether all that is still as it was."""

import functools
import hashlib
import os
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memhooks_engine.hooks.model import Hook
from memhooks_engine.hooks.sources import ANY_FILE, GIT, HookSource, WorkingTree
from memhooks_engine.storage import folders, roots
from memhooks_engine.storage.ignore import rule_texts_in, rules_above
from memhooks_engine.storage.stamps import ABSENT, stamp
from memhooks_engine.storage.tracking import Tracked, fetched_state, git_state


class Evidence(NamedTuple):
    """Beyond the hook's chain and its children, which always count."""

    hooks: tuple[str, ...]  # the folders whose hook was asked for, present or not
    listings: tuple[str, ...]  # the folders in which a name was looked up
    git: bool


def digest(value: object) -> bytes:
    """Of plain data that holds no set."""
    return hashlib.sha1(ascii(value).encode(), usedforsecurity=False).digest()


class _WatchedIndex(Tracked):
    def __init__(self, asked: Callable[[str], None]) -> None:
        super().__init__()
        self._asked = asked

    def tracks(self, path: str) -> bool:
        self._asked(GIT)
        return super().tracks(path)

    def is_left_out(self, path: str) -> bool:
        self._asked(GIT)
        return super().is_left_out(path)


class Witness(HookSource):
    """`tree`, taking note of what is asked of it."""

    def __init__(self, tree: WorkingTree) -> None:
        self.root, self.ignored, self._tree = tree.root, tree.ignored, tree
        self.tracked = _WatchedIndex(self.relies_on)
        self.tracked.trouble = tree.tracked.trouble
        self._hooks: set[str] = set()
        self._relied_on: set[str] = set()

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
        for path in self._relied_on - {GIT}:
            name = folders.relative(self.root, os.path.normpath(path))
            if not name or "\0" in name or ".." in path.split("/") or os.path.islink(prefix + name):
                return None
            listings.add(folders.parent(name))
        hooks = self._hooks.difference(folders.lineage(folder))
        return Evidence(tuple(sorted(hooks)), tuple(sorted(listings)), git)


class Survey:
    """The repository as one audit finds it. Make it before any rule runs."""

    def __init__(self, tree: WorkingTree) -> None:
        self._tree, self._started = tree, time.time_ns()
        self.hook_key = functools.cache(self._hook_key)
        self._chain = functools.cache(self._chain_key)
        self._listing = functools.cache(self._listing_key)
        self._is_linked = functools.cache(self._has_link_above)
        paths = [folders.absolute(tree.root, f) for f in sorted({folders.ROOT, *tree.with_rules})]
        rules = [*rules_above(tree.root, tree.root), *map(rule_texts_in, paths)]
        sparse = tree.tracked.is_sparse(tree.path(folders.ROOT))
        self.setting = digest([paths, rules, sorted(tree.ignored), tree.location.pinned, sparse])
        repositories = [tree.root, *filter(roots.has_git_entry, set(paths) - {tree.root})]
        states = [(git_state(each), fetched_state(each)) for each in sorted(repositories)]
        self._git = None if any(None in state for state in states) else digest(states)

    def key(self, folder: str, evidence: Evidence) -> bytes | None:
        """Equal only while the folder's chain and all of `evidence` are. None if unsure."""
        parts: list[bytes | None] = [self._chain(folder), self._git if evidence.git else b""]
        parts += map(self._listing, evidence.listings)
        parts += map(self.hook_key, evidence.hooks)
        return None if None in parts else _hashed(filter(None, parts))

    def _hook_key(self, folder: str) -> bytes:
        hook = self._tree.hook(folder)
        if hook is None or hook.text is None:
            return digest(hook and hook.errors)
        return _hashed([hook.text.encode(errors="surrogatepass")])

    def _chain_key(self, folder: str) -> bytes:
        above = b"" if folder == folders.ROOT else self._chain(folders.parent(folder))
        return _hashed([above, self.hook_key(folder)])

    def _listing_key(self, folder: str) -> bytes | None:
        """A folder's stamp changes when a name in it comes or goes."""
        found = stamp(folders.absolute(self._tree.root, folder), self._started)
        if found is None or self._is_linked(folder):
            return None
        if found == ABSENT and folder != folders.ROOT:  # It may have gone since a rule saw it.
            return self._listing(folders.parent(folder))
        return digest(found)

    def _has_link_above(self, folder: str) -> bool:
        if folder == folders.ROOT:
            return False
        path = folders.absolute(self._tree.root, folder)
        return self._is_linked(folders.parent(folder)) or os.path.islink(path)


def _hashed(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha1(b"".join(parts), usedforsecurity=False).digest()

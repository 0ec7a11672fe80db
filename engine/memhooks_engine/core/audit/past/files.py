"""The files and folders that commits deleted or renamed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import FOREIGN_FOLDERS, Commit, Loss, Losses, losses
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode, encode
from memhooks_engine.core.names import Names

_FOREIGN = frozenset(FOREIGN_FOLDERS)


def is_ours(name: str) -> bool:
    """Not a hook, nor a copy of a library."""
    steps = name.split("/")
    return steps[-1] not in (folders.HOOK, folders.HOOK_LOCK) and _FOREIGN.isdisjoint(steps)


class PathIndex:
    """Files and their folders, found by how their names end. A module needs no extension."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_stem: dict[bytes, bytearray] = defaultdict(bytearray)  # A NUL ends each path.
        for path in _with_folders(map(encode, files)):
            self._by_stem[_stem(path)] += path + b"\0"

    def ending_in(self, name: str) -> list[str]:
        alike = self._by_stem.get(_stem(encode(name)), b"")
        return [
            path
            for path in Names(decode(bytes(alike))).containing(name)
            if any(f"/{form}".endswith(f"/{name}") for form in (path, os.path.splitext(path)[0]))
        ]


def _with_folders(files: Iterable[bytes]) -> Iterator[bytes]:
    seen = {b""}
    for name in files:
        yield name
        while (name := name.rpartition(b"/")[0]) not in seen:
            seen.add(name)
            yield name


def _stem(path: bytes) -> bytes:
    return path.rpartition(b"/")[2].partition(b".")[0]


class LostFiles:
    def __init__(self, root: str, commits: list[Commit]) -> None:
        try:
            found = list(losses(root, commits, _files))
        except git.NotFetched:
            exact = losses(root, commits, _files_by_name)
            found = [(name, loss._replace(may_be_renamed=True)) for name, loss in exact]
        self._files: dict[str, Loss] = {}
        self._inside: dict[str, list[str]] = {}
        for name, loss in found:
            if name not in self._files and is_ours(name):
                later = self._files.get(loss.new_name)
                if later and later.age < loss.age:
                    loss = loss._replace(new_name=later.new_name) if later.new_name else later
                self._files[name] = loss
                for folder in folders.lineage(name)[1:-1]:
                    self._inside.setdefault(folder, []).append(name)
        self.index = PathIndex(self._files)

    def loss(self, path: str) -> Loss | None:
        """A folder went with its last files, and was renamed if most of those moved together."""
        if path not in self._inside:
            return self._files.get(path)
        latest = min((self._files[name] for name in self._inside[path]), key=lambda loss: loss.age)
        last = [name for name in self._inside[path] if self._files[name].age == latest.age]
        homes = Counter(_new_home(name[len(path) :], self._files[name]) for name in last)
        home, count = homes.most_common(1)[0]
        return latest._replace(new_name=home if count * 2 > len(last) else "")


def _new_home(rest: str, loss: Loss) -> str:
    return loss.new_name.removesuffix(rest) if loss.new_name.endswith(rest) else ""


def _files(root: str, commits: bytes, likeness: str = "-M") -> Iterator[tuple[str, Losses]]:
    options = "--stdin", "-r", "-z", "--name-status", "--relative", "--diff-filter=DR", likeness
    fields = iter(git.records(root, "diff-tree", *options, stdin=commits))
    lost: Losses = {}
    for field in fields:
        if field[0] in "DR":
            name = next(fields)
            lost[name] = next(fields) if field[0] == "R" else ""
        else:
            lost = {}
            yield field, lost


def _files_by_name(root: str, commits: bytes) -> Iterator[tuple[str, Losses]]:
    """Without contents, only a rename that edits nothing shows."""
    return _files(root, commits, "-M100%")

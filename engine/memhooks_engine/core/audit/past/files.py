"""The files and folders that commits deleted or renamed.

The audits use this to say in which commit a file went that a cue or a memory still names.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import (
    FOREIGN_FOLDERS,
    Commit,
    CommitLog,
    Loss,
    Losses,
    diff_tree_input,
)
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode

_FOREIGN = frozenset(FOREIGN_FOLDERS)


def is_ours(path: str) -> bool:
    """Whether a file is the project's own: not a hook, nor part of a copied library."""
    steps = path.split("/")
    return steps[-1] not in (folders.HOOK, folders.HOOK_LOCK) and _FOREIGN.isdisjoint(steps)


class PathIndex:
    """Files and their folders, found by how their paths end. A module needs no extension."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in _with_folders(files):
            self._by_stem[_stem(path)].append(path)

    def ending_in(self, name: str) -> list[str]:
        return [
            path
            for path in self._by_stem.get(_stem(name), ())
            if any(f"/{form}".endswith(f"/{name}") for form in (path, os.path.splitext(path)[0]))
        ]


def _with_folders(files: Iterable[str]) -> Iterator[str]:
    seen = {""}
    for path in files:
        yield path
        while (path := path.rpartition("/")[0]) not in seen:
            seen.add(path)
            yield path


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


class LostFiles:
    """The latest loss of each path. The path may have come back since."""

    def __init__(self, log: CommitLog) -> None:
        by_similarity = log.read("files", partial(_read_files, log, "-M"), log.commits)
        # A partial clone lacks the old contents that Git compares to find renames. There,
        # deletions and renames that edit nothing still show.
        read_exact = partial(_read_files, log, "-M100%")
        exact_only = log.read("file names", read_exact, by_similarity.unread)
        self.changed_paths = log.changed_paths
        self.why_incomplete = exact_only.why_unread
        unsure = [(path, loss._replace(may_be_renamed=True)) for path, loss in exact_only.losses]
        losses = sorted([*by_similarity.losses, *unsure], key=lambda each: each[1].age)

        self._files: dict[str, Loss] = {}
        self._files_inside: dict[str, list[str]] = {}
        for path, loss in losses:
            if path not in self._files and is_ours(path):
                self._files[path] = self._followed(loss)
                for folder in folders.lineage(path)[1:-1]:
                    self._files_inside.setdefault(folder, []).append(path)
        self.index = PathIndex(self._files)

    def _followed(self, loss: Loss) -> Loss:
        """`loss`, with what later commits did to the file under its new name."""
        later = self._files.get(loss.new_name)
        if not later or later.age >= loss.age:
            return loss
        return loss._replace(new_name=later.new_name) if later.new_name else later

    def loss(self, path: str) -> Loss | None:
        """How a file or a folder went.

        A folder went with its last files, and was renamed if most of those moved together.
        """
        if path not in self._files_inside:
            return self._files.get(path)
        inside = {name: self._files[name] for name in self._files_inside[path]}
        latest = min(inside.values(), key=lambda loss: loss.age)
        homes = Counter(
            _new_home(name.removeprefix(path), loss)
            for name, loss in inside.items()
            if loss.age == latest.age
        )
        home, count = homes.most_common(1)[0]
        return latest._replace(new_name=home if count * 2 > homes.total() else "")


def _new_home(rest_of_path: str, loss: Loss) -> str:
    """The folder that a file moved to, if it kept the rest of its path."""
    return loss.new_name.removesuffix(rest_of_path) if loss.new_name.endswith(rest_of_path) else ""


def _read_files(
    log: CommitLog, find_renames: str, commits: list[Commit]
) -> Iterator[tuple[str, Losses]]:
    """Give the files that each commit deleted or renamed, and add to `log.changed_paths`."""
    options = "--stdin", "--always", "-r", "-z", "--name-status", "--relative", find_renames
    output = bytearray()
    failure = None
    try:
        for block in git.blocks(log.root, "diff-tree", *options, stdin=diff_tree_input(commits)):
            output += block
    except git.GitError as error:
        failure = error

    # A commit's id is followed by a status and a path for each file, and two for a rename.
    found: dict[str, Losses] = {}
    lost: Losses = {}
    fields = iter(decode(bytes(output)).split("\0")[:-1])
    for field in fields:
        if not field[0].isupper():
            lost = found[field] = {}
            continue
        path = next(fields, "")
        new_path = next(fields, "") if field[0] == "R" else ""
        log.changed_paths.update(filter(None, (path, new_path)))
        if field[0] in "DR":
            lost[path] = new_path
    if failure and found:
        found.popitem()  # Git may have stopped halfway through it.
    yield from found.items()
    if failure:
        raise failure

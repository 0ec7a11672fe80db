"""Ask Git's index which files are tracked, and which of those are not checked out."""

import os
from bisect import bisect_left
from collections.abc import Hashable, Iterator

from memhooks_engine.core import git
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.stamps import Stamp, stamp

_LEFT_OUT = "S"  # the tag of `git ls-files -t` for an entry that is not checked out


class _Index:
    """The files in a repository's index, each with its tag from `git ls-files -t`."""

    def __init__(self, records: list[str]) -> None:
        self._tags = {record[2:]: record[0] for record in records}
        self._names = sorted(self._tags)

    def tags(self, name: str, below: bool) -> Iterator[str]:
        """The tag of the file `name` and, if `below`, those of the files in the folder `name`."""
        if name in self._tags:
            yield self._tags[name]
        if below:
            first = bisect_left(self._names, f"{name}/")
            end = bisect_left(self._names, f"{name}0")  # `0` is the character after `/`.
            for position in range(first, end):
                yield self._tags[self._names[position]]


class Tracked:
    """Tells which absolute paths Git tracks. It reads each repository's index once, on demand."""

    def __init__(self) -> None:
        self.trouble = ""  # why Git could not be asked, once that has happened
        self.renames = git.Renames()
        self.index_stamps: dict[str, Stamp | None] = {}  # by repository, as each was read
        self._repositories: dict[str, str | None] = {}
        self._indexes: dict[str, _Index] = {}

    @property
    def warnings(self) -> tuple[str, ...]:
        effect = "so the disk and the ignore rules alone decided which files count"
        return (f"{self.trouble}, {effect}",) if self.trouble else ()

    def tracks(self, path: str) -> bool:
        """Whether Git has this file, or any in this folder. No, if it cannot be asked."""
        return any(self._tags(path))

    def is_sparse(self, path: str) -> bool:
        """Whether `path` is in a checkout that was ever made sparse. Runs no Git."""
        repository = self._repository(os.path.dirname(path))
        return bool(
            repository and os.path.exists(f"{git.git_folder(repository)}/info/sparse-checkout")
        )

    def is_left_out(self, path: str) -> bool:
        """Whether `path` is missing from this checkout only: it is sparse, or lacks a submodule.

        Raises GitError if a sparse checkout's Git cannot be asked.
        """
        path = os.path.normpath(path)
        if _LEFT_OUT in self._tags(path):
            return True
        if self.trouble and self.is_sparse(path):
            raise git.GitError(self.trouble)
        repository = self._repository(os.path.dirname(path))
        while repository and (path := os.path.dirname(path)) != repository:
            if tag := next(self._tags(path, below=False), None):
                return tag == _LEFT_OUT or (os.path.isdir(path) and not os.path.islink(path))
        return False

    def _tags(self, path: str, below: bool = True) -> Iterator[str]:
        repository = self._repository(os.path.dirname(path))
        if not repository or not (name := folders.relative(repository, path)):
            return
        yield from self._index(repository).tags(name, below)

    def _index(self, repository: str) -> _Index:
        if repository not in self._indexes:
            self.index_stamps[repository] = stamp(git.index_file(repository))
            try:
                records = git.records(repository, "ls-files", "-z", "-t")
            except git.GitError as error:
                records = []
                self.trouble = git.cannot_ask(error)
            self._indexes[repository] = _Index(records)
        return self._indexes[repository]

    def _repository(self, folder: str) -> str | None:
        """The top of the repository that holds `folder`, remembered for each folder on the way."""
        unknown = []
        while folder not in self._repositories:
            above = os.path.dirname(folder)
            is_top = git.is_repository(folder)
            if is_top or above == folder:
                self._repositories[folder] = folder if is_top else None
            else:
                unknown.append(folder)
                folder = above
        self._repositories |= dict.fromkeys(unknown, self._repositories[folder])
        return self._repositories[folder]


def fetched_state(root: str) -> Hashable:
    """A value that changes when a shallow or partial clone fetches more history; None if unsure."""
    if not (repository := roots.git_root(root)):
        return ()
    shared = git.shared_folder(repository)
    stamps = stamp(f"{shared}/shallow"), stamp(f"{shared}/objects/pack")
    return None if None in stamps else stamps


def left_out_hooks(root: str) -> dict[str, git.TreeEntry]:
    """The hooks that the index has and the checkout does not, by their folder."""
    return {folders.parent(name): entry for name, entry in left_out(root, git.EVERY_HOOK).items()}


def left_out(root: str, pathspec: str) -> dict[str, git.TreeEntry]:
    """The files below `root` that the index has and the checkout does not."""
    files = {}
    for record in git.records(root, "ls-files", "-z", "-t", "--stage", "--", pathspec):
        header, _, name = record.partition("\t")
        tag, mode, blob, _ = header.split()
        if tag == _LEFT_OUT and not os.path.lexists(folders.absolute(root, name)):
            files[name] = git.TreeEntry(mode, blob)
    return files

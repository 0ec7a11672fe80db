"""What Git tracks, which is neither what ignore rules let through nor what is on disk."""

import os
import zlib
from bisect import bisect_left
from collections.abc import Hashable, Iterator

from memhooks_engine.core import git
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.reading import encode
from memhooks_engine.core.files.stamps import Stamp, stamp

_LEFT_OUT = b"S"  # the tag of `git ls-files -t` for an entry that is not checked out
_BLOCK = 1000  # bytes


class _Index:
    """Git's sorted listing. Split into entries, it would take three times the memory."""

    def __init__(self, listing: bytes) -> None:
        self._listing = listing
        self._starts = [0]  # of each block of whole entries
        while 0 < (start := listing.find(b"\0", self._starts[-1] + _BLOCK) + 1) < len(listing):
            self._starts.append(start)
        self._first_names = [listing[n + 2 : listing.find(b"\0", n) + 1] for n in self._starts]

    def tags(self, prefix: bytes) -> Iterator[bytes]:
        """Of the entries whose name, with the NUL that ends it, starts so."""
        listing, wanted = self._listing, b" " + prefix
        block = max(bisect_left(self._first_names, prefix) - 1, 0)
        # The first such entry, if there is one, begins in that block or opens the next.
        last = self._starts[block + 1] if block + 1 < len(self._starts) else len(listing)
        start = self._starts[block] - 1
        while (start := listing.find(wanted, start + 2, last + 1 + len(wanted)) - 1) > 0:
            if listing[start - 1] == 0:
                break
        while start >= 0 and listing.startswith(wanted, start + 1):
            yield listing[start : start + 1]
            start = listing.index(b"\0", start) + 1


class Tracked:
    """Answers for absolute paths. Reads each repository's index once, at the first question."""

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

    def _tags(self, path: str, below: bool = True) -> Iterator[bytes]:
        repository = self._repository(os.path.dirname(path))
        if not repository or not (name := folders.relative(repository, path)):
            return
        index, key = self._index(repository), encode(name)
        yield from index.tags(key + b"\0")
        yield from index.tags(key + b"/") if below else ()

    def _index(self, repository: str) -> _Index:
        if repository not in self._indexes:
            self.index_stamps[repository] = stamp(git.index_file(repository))
            try:
                listing = git.listing(repository, "ls-files", "-z", "-t")
            except git.GitError as error:
                listing, self.trouble = b"", git.cannot_ask(error)
            self._indexes[repository] = _Index(listing)
        return self._indexes[repository]

    def _repository(self, folder: str) -> str | None:
        unknown = []
        while folder not in self._repositories:
            above, is_top = os.path.dirname(folder), git.is_repository(folder)
            if is_top or above == folder:
                self._repositories[folder] = folder if is_top else None
            else:
                unknown.append(folder)
                folder = above
        self._repositories |= dict.fromkeys(unknown, self._repositories[folder])
        return self._repositories[folder]


def git_state(root: str) -> Hashable:
    """Equal only while Git tracks the same files and shows the same renames; None if unsure."""
    if not (repository := roots.git_root(root)) or not git.is_repository(repository):
        return ()
    index = stamp(git.index_file(repository))
    try:
        return None if index is None else (index, zlib.crc32(git.last_commits(repository)))
    except git.GitError:
        return None


def fetched_state(root: str) -> Hashable:
    """It changes when a shallow or partial clone gets more of its history; None if unsure."""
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
        if encode(tag) == _LEFT_OUT and not os.path.lexists(folders.absolute(root, name)):
            files[name] = git.TreeEntry(mode, blob)
    return files

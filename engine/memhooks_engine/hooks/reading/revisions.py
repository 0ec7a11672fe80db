"""The hooks of a Git revision, read from the object store without touching the checkout."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import (
    MAX_FILE_BYTES,
    TOO_LARGE,
    NotRegular,
    Unreadable,
    decode,
    encode,
)
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.reader import read_hook, unreadable_hook
from memhooks_engine.hooks.reading.sources import HookSource

_LINK_MODE = "120000"


class Revision(HookSource):
    """The hooks of one Git commit. It knows their folders at once, and the hooks after `read`."""

    @classmethod
    def of(cls, root: str, commit: str) -> "Revision":
        try:
            listing = git.records(root, "ls-tree", "-r", "-z", commit)
        except git.NotFetched:
            raise not_fetched(root, "the folders", [commit]) from None
        entries = {}
        for record in (record for record in listing if record.endswith(folders.HOOK)):
            header, _, name = record.partition("\t")
            mode, kind, blob = header.split()
            if kind == "blob" and name.rpartition("/")[2] == folders.HOOK:
                entries[folders.parent(name)] = git.TreeEntry(mode, blob)
        return cls(root, entries, listing)

    def __init__(
        self, root: str, entries: Mapping[str, git.TreeEntry], listing: Sequence[str] = ()
    ) -> None:
        self.root = root
        self.unfetched: dict[str, str] = {}  # folder: the blob that a partial clone lacks
        self._similar: HookSource | None = None
        self._hooks: dict[str, Hook] = {}
        self._texts: dict[str, str] = {}
        self._listing = listing
        self._blobs: dict[str, str] = {}
        for folder, (mode, blob) in entries.items():
            if mode == _LINK_MODE:
                self._refuse(folder, NotRegular("", "this is a symbolic link"))
            else:
                self._blobs[folder] = blob
        self._order = sorted(entries, key=folders.tree_order)

    def read(self, similar: HookSource | None = None) -> "Revision":
        """Load the texts. Those that a `similar` source has too are taken from it, not from Git."""
        self._similar = similar
        wanted = {}
        for folder, blob in self._blobs.items():
            text = similar.text(folder) if similar else None
            if text is not None and git.is_blob_of(blob, encode(text)):
                self._texts[folder] = text
            else:
                wanted[folder] = blob
        if not wanted:
            return self
        here = git.fetched(self.root, wanted.values())
        contents = git.blobs(self.root, list(here), MAX_FILE_BYTES)
        for folder, blob in wanted.items():
            if blob in contents:
                self._texts[folder] = decode(contents[blob])
            elif blob in here:
                self._refuse(folder, Unreadable("", TOO_LARGE))
            else:
                self.unfetched[folder] = blob
        self._order = [folder for folder in self._order if folder not in self.unfetched]
        return self

    def _refuse(self, folder: str, error: Unreadable) -> None:
        self._hooks[folder] = unreadable_hook(folder, self.path(folder), error)

    def hook_folders(self) -> list[str]:
        return self._order

    def text(self, folder: str) -> str | None:
        return self._texts.get(folder, "" if folder in self._hooks else None)

    def has_folder(self, folder: str) -> bool:
        return folder in self._folders

    def has_file(self, name: str) -> bool:
        return any(record.partition("\t")[2] == name for record in self._listing)

    @cached_property
    def _folders(self) -> set[str]:
        return folders.holding(record.partition("\t")[2] for record in self._listing)

    def hook(self, folder: str) -> Hook | None:
        if folder not in self._hooks and (text := self._texts.get(folder)) is not None:
            shared = self._similar and self._similar.hook(folder)
            if shared and shared.text == text:
                self._hooks[folder] = shared
            else:
                self._hooks[folder] = read_hook(folder, self.path(folder), text)
        return self._hooks.get(folder)


def not_fetched(root: str, what: str, commits: Sequence[str]) -> git.GitError:
    """The error for a partial clone that lacks hooks, with the command that fetches them.

    Comparing with the empty tree makes Git fetch all the hooks of a commit in one request.
    """
    empty = decode(git.run(root, "hash-object", "-t", "tree", "--stdin")).strip()
    commands = (f'git diff --shortstat {empty} {c[:12]} -- ":/*{folders.HOOK}"' for c in commits)
    return git.GitError(
        f"this partial clone lacks {what} to compare; fetch with `{' && '.join(commands)}`"
    )


def head_commit(root: str) -> str:
    """The id of HEAD; empty before the first commit."""
    return decode(git.run(root, "rev-list", "--ignore-missing", "-1", "HEAD", "--")).strip()

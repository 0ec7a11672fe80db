"""Changes as values: prepared anywhere, shown to people, written by `writer.commit` alone."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.diffing import unified_diff
from memhooks_engine.core.files import folders


class ExpectedContent(NamedTuple):
    """A precondition: the file `name` has this text, or is absent if that is None."""

    name: str
    text: str | None

    @property
    def file(self) -> str:
        return self.name

    def fits(self, text: str | None) -> bool:
        return text == self.text


class FileCheck(NamedTuple):
    """A precondition: `name` is, or is not, a regular file inside the folder `base`."""

    base: str
    name: str
    exists: bool

    @property
    def file(self) -> str:
        """Its name from the root."""
        return folders.child(self.base, self.name)

    def fits(self, text: str | None) -> bool:
        return self.exists == (text is not None)


Precondition: TypeAlias = ExpectedContent | FileCheck


class Access(NamedTuple):
    """Who may use a file."""

    mode: int
    owner: int
    group: int
    times: tuple[int, int] | None = None  # accessed and modified, in nanoseconds; for a copy
    attributes: tuple[tuple[str, bytes], ...] | None = None  # extended ones, the ACL among them


class FileChange(NamedTuple):
    """One file's text before and after a change. None means that the file is absent."""

    name: str
    before: str | None
    after: str | None
    relies_on: tuple[Precondition, ...] = ()
    access: Access | None = None  # for a file that is brought back
    takes_from: tuple[str, ...] = ()  # files that give up what this one gains
    made_folders: tuple[str, ...] = ()  # those that come and go with it, the deepest first

    def reverse(self) -> "FileChange":
        """The step that takes this one back."""
        return self._replace(before=self.after, after=self.before, relies_on=(), takes_from=())

    def diff(self, names: tuple[str, str] | None = None) -> Iterator[str]:
        """The lines of a unified diff. `names` replace the usual two in its header."""
        old_name = "/dev/null" if self.before is None else f"a/{self.name}"
        new_name = "/dev/null" if self.after is None else f"b/{self.name}"
        return unified_diff(self.before or "", self.after or "", *(names or (old_name, new_name)))


class Deletions(NamedTuple):
    """What someone asked a change to delete.

    Whatever else it removes may have gone only because a copy stayed, so undo and redo guard that.
    """

    everything: bool = False  # all that it removes
    texts: tuple[str, ...] = ()  # or else the items with these texts

    def include(self, text: str) -> bool:
        return self.everything or text in self.texts


class Change(NamedTuple):
    """Changes to files under one root, which are written, and undone, together."""

    root: str
    title: str
    files: tuple[FileChange, ...]  # in the order of writing: those that gain come first
    notes: tuple[str, ...] = ()  # what someone should know before it is written
    deletions: Deletions = Deletions()

    def deleting_on_request(self) -> "Change":
        """This change, marked as one in which someone asked for all that it removes to go."""
        return self._replace(deletions=Deletions(everything=True))

    def diff(self) -> Iterator[str]:
        return (line for file in self.files for line in file.diff())

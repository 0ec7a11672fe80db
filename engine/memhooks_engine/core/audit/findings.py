"""What an audit of hooks or memories finds, and the fixes that it offers, as data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.frontmatter.editing.operations import Edit, KeyPath, Set

FindingKey: TypeAlias = tuple[str, str, str]  # code, owner and subject: a line of the dismissals

# "safe": `--fix` applies it. "review": it is certain, but a person chooses the fix.
# "hint": it may be wrong.
Grade: TypeAlias = Literal["safe", "review", "hint"]


class Citation(NamedTuple):
    """A cue or a memory that a finding is about."""

    path: str
    line: int
    text: str  # the cue's query, or the memory's title


class Blank(NamedTuple):
    """A text that a person has to type before a fix can be made."""

    folder: str  # of the hook that gets the text
    path: KeyPath
    draft: str


@dataclass(frozen=True)
class StoreEdit:
    """An edit to a store of memories: `function` is given a `StoreBuilder`, then `arguments`."""

    function: Callable[..., None]
    arguments: tuple[object, ...]


class Fix(NamedTuple):
    """One way to settle a finding: edits to hooks, or an edit to a store."""

    title: str
    edits: tuple[tuple[str, Edit], ...] = ()  # each with the folder of the hook that it is for
    checks: tuple[FileCheck, ...] = ()  # the fix is right only while these hold
    blank: Blank | None = None
    store_edit: StoreEdit | None = None
    losing: tuple[str, ...] = ()  # folders that will no longer be asked a merged question

    def filled(self, text: str) -> Fix:
        """This fix with `text` typed into its blank."""
        if not self.blank:
            return self
        edit = Set(self.blank.path, text, keep_comments=True)
        return self._replace(edits=(*self.edits, (self.blank.folder, edit)), blank=None)


class Finding(NamedTuple):
    """One thing that a rule found in one hook or memory."""

    owner: str  # the folder of the hook, or the name of the memory
    subject: str  # what it is about, in words that outlast edits elsewhere in the file
    diagnostic: Diagnostic
    fix: Fix | None  # the one that is applied when the finding is ticked; it has no blank
    grade: Grade
    found_in: str  # the owner whose audit finds it; a parent finds what its children share
    bytes_saved: int = 0  # by how much its fix shrinks the hooks
    characters_saved: int = 0  # the same, in the unit of the JSON report
    citations: tuple[Citation, ...] = ()
    fixes: tuple[Fix, ...] = ()  # all that a person may choose from, the likeliest first
    typed: str = ""  # what fills the blank of the chosen fix

    @property
    def code(self) -> str:
        return self.diagnostic.code

    @property
    def key(self) -> FindingKey:
        """What identifies it from one audit to the next."""
        return self.code, self.owner, self.subject

    @property
    def safe(self) -> bool:
        return self.grade == "safe"

    def choosing(self, title: str, typed: str = "") -> Finding:
        """This finding with the fix of that title as its `fix`, or with none if it has no such."""
        fix = next((fix.filled(typed) for fix in self.fixes if fix.title == title), None)
        return self._replace(fix=fix, typed=typed)

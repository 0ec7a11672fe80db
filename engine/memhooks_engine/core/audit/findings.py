"""What rules find, and their fixes as data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.frontmatter.editing.operations import KeyPath, Set
from memhooks_engine.hooks.edits.builder import Edit

FindingKey: TypeAlias = tuple[str, str, str]
Grade: TypeAlias = Literal["safe", "review", "hint"]


class Citation(NamedTuple):
    """A cue that a finding is about, or a memory with its title."""

    path: str
    line: int
    query: str


class Blank(NamedTuple):
    """A text that a person has to type before a fix can be made."""

    folder: str
    path: KeyPath
    draft: str


class Step:
    """A fix in a store: the function is given a `StoreBuilder`, then the arguments."""

    def __init__(self, function: Callable[..., None], *arguments: object) -> None:
        self.function, self.arguments = function, arguments


class Fix(NamedTuple):
    title: str
    edits: tuple[tuple[str, Edit], ...]  # each with the folder of the hook that it is for
    checks: tuple[FileCheck, ...] = ()
    blank: Blank | None = None
    step: Step | None = None  # in place of edits
    losing: tuple[str, ...] = ()  # folders whose own wording goes, and which the survivor misses

    def filled(self, text: str) -> Fix:
        if not self.blank:
            return self
        typed = self.blank.folder, Set(self.blank.path, text, keep_comments=True)
        return self._replace(edits=(*self.edits, typed), blank=None)


class Finding(NamedTuple):
    folder: str  # or the name of a memory
    subject: str  # what it is about, in words that outlast edits elsewhere in the file
    diagnostic: Diagnostic
    fix: Fix | None  # the one that a tick stands for; it has no blank
    grade: Grade
    found_in: str  # the folder whose audit finds it; a parent finds what its children share
    saved: int = 0  # the characters that its fix takes out of the hooks
    cues: tuple[Citation, ...] = ()
    fixes: tuple[Fix, ...] = ()  # all that a person may choose from, the likeliest first
    typed: str = ""  # what fills the blank of the chosen fix

    @property
    def code(self) -> str:
        return self.diagnostic.code

    @property
    def key(self) -> FindingKey:
        return self.code, self.folder, self.subject

    @property
    def safe(self) -> bool:
        return self.grade == "safe"

    def choosing(self, title: str, typed: str = "") -> Finding:
        """With the fix of that title in place of the usual one, or with none if it has no such."""
        fix = next((fix.filled(typed) for fix in self.fixes if fix.title == title), None)
        return self._replace(fix=fix, typed=typed)

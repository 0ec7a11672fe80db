"""What rules find, and their fixes as data."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from memhooks_engine.edits.builder import Edit
from memhooks_engine.hooks.diagnostics import Diagnostic
from memhooks_engine.storage.changes import FileCheck

FindingKey: TypeAlias = tuple[str, str, str]


class Fix(NamedTuple):
    title: str
    edits: tuple[tuple[str, Edit], ...]  # each with the folder of the hook that it is for
    checks: tuple[FileCheck, ...] = ()


class Finding(NamedTuple):
    folder: str
    subject: str  # what it is about, in words that outlast edits elsewhere in the file
    diagnostic: Diagnostic
    fix: Fix | None
    safe: bool
    found_in: str  # the folder whose audit finds it; a parent finds what its children share
    saved: int = 0  # the characters that its fix takes out of the hooks

    @property
    def code(self) -> str:
        return self.diagnostic.code

    @property
    def key(self) -> FindingKey:
        return self.code, self.folder, self.subject

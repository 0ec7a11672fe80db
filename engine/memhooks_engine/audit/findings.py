"""Rules, what they find, and their fixes as data."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from memhooks_engine.edits.builder import Edit
from memhooks_engine.hooks.diagnostics import Diagnostic
from memhooks_engine.storage.changes import FileCheck

if TYPE_CHECKING:
    from memhooks_engine.audit.hook_context import HookContext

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


class Rule(NamedTuple):
    code: str
    name: str
    safe: bool
    why: str
    before: dict[str, str]  # example files by name; see `examples.is_hook`
    after: dict[str, str | None]
    find: Callable[[HookContext], Iterable[Finding]]
    # Its fix relies on the chain, so it is skipped below a hook that is broken or not checked out.
    reads_chain: bool = False

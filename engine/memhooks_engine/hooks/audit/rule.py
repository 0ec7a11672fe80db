"""A rule: its code, its explanation, and the function that looks for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding, Grade
from memhooks_engine.hooks.audit.hook_context import HookContext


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
    hint: bool = False  # It goes by signs, and may be wrong.
    earlier: dict[str, str] | None = None  # the example's files in the commit before

    @property
    def grade(self) -> Grade:
        return "hint" if self.hint else "safe" if self.safe else "review"

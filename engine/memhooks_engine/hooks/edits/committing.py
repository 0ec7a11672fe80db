"""How commands write: prepare without a lock, and again under it if another writer was first."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.reading.sources import WorkingTree

if TYPE_CHECKING:
    from memhooks_engine.core.writing.journal import Actor


def apply(
    path: str | os.PathLike[str],
    prepare: Callable[[WorkingTree], Change],
    dry_run: bool = False,
    actor: Actor | None = "agent",
) -> tuple[Change, list[str]]:
    """Returns the change that was made, and any warnings."""

    def afresh() -> Change:
        return prepare(WorkingTree(locate(path)))

    change = afresh()
    if dry_run or not change.files:
        return change, []
    from memhooks_engine.core.writing.writer import commit_or_retry

    return commit_or_retry(change, afresh, actor)

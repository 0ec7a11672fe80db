"""How commands write: plan without a lock, and again under it if another writer was first."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.storage.changes import Change
from memhooks_engine.storage.roots import locate

if TYPE_CHECKING:
    from memhooks_engine.storage.writing.journal import Actor


def apply(
    path: str | os.PathLike[str],
    plan: Callable[[WorkingTree], Change],
    dry_run: bool = False,
    actor: Actor | None = "agent",
) -> tuple[Change, list[str]]:
    """Returns the change that was made, and any warnings."""

    def afresh() -> Change:
        return plan(WorkingTree(locate(path)))

    change = afresh()
    if dry_run or not change.files:
        return change, []
    from memhooks_engine.storage.writing.writer import commit_or_replan

    return commit_or_replan(change, afresh, actor)

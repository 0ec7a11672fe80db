"""Write a command's change: prepare it, and again under the lock if another writer was first."""

import os
from collections.abc import Callable

from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.journal import Actor
from memhooks_engine.hooks.reading.sources import WorkingTree


def apply(
    path: str | os.PathLike[str],
    prepare: Callable[[WorkingTree], Change],
    dry_run: bool = False,
    actor: Actor | None = "agent",
) -> tuple[Change, list[str]]:
    """Prepare a change on the hooks around `path` and write it. Returns it, and any warnings."""

    def afresh() -> Change:
        return prepare(WorkingTree(locate(path)))

    change = afresh()
    if dry_run or not change.files:
        return change, []
    # Readers and dry runs import this module too, and need not load filelock.
    from memhooks_engine.core.writing.writer import commit_or_retry

    return commit_or_retry(change, afresh, actor)

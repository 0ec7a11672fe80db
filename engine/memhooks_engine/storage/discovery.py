"""Walking a tree for hooks under the ignore rules."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.errors import reason
from memhooks_engine.storage import folders
from memhooks_engine.storage.ignore import IgnoreLookup
from memhooks_engine.storage.tracking import Tracked


class Visit(NamedTuple):
    folder: str
    has_hook: bool = False
    hook_skipped: bool = False  # scans pass over the file, though not its folder
    hook_ignored: bool = False  # by Git
    failure: str | None = None
    lookalikes: Sequence[str] = ()  # files that are named nearly as a hook is


def walk(root: str, start: str, tracked: Tracked) -> Iterator[Visit]:
    """`start` and each folder below it that is not ignored, in tree order. No link is followed."""
    top = folders.absolute(root, start)
    skipped, _, rules = IgnoreLookup(root, tracked).judge(top, True)
    # An ignored folder is scanned if it is asked for.
    pending = [(start, top, rules._replace(for_scans=False) if skipped else rules)]
    while pending:
        folder, path, rules = pending.pop()
        try:
            with os.scandir(path) as listing:
                entries = {entry.name: entry for entry in listing}
            rules = rules.entering(path, entries)
            names = [name for name, e in entries.items() if e.is_dir(follow_symlinks=False)]
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            yield Visit(folder, failure=reason(error))
            continue
        lookalikes = [
            name
            for name in folders.hook_lookalikes(entries)
            if not rules.judge(entries[name].path, name, False, tracked).skipped
        ]
        if hook := entries.get(folders.HOOK):
            verdict = rules.judge(hook.path, hook.name, False, tracked)
            yield Visit(folder, True, verdict.skipped, verdict.by_git, None, lookalikes)
        else:
            yield Visit(folder, lookalikes=lookalikes)
        for name in sorted(names, reverse=True):
            if name != ".git":
                path = entries[name].path
                skipped, _, inside = rules.judge(path, name, True, tracked)
                if not skipped:
                    pending.append((folders.child(folder, name), path, inside))

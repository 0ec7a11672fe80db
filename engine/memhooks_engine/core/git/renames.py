"""Follow files through the renames in the index and in the last 1,000 commits."""

import functools
from typing import NamedTuple

from memhooks_engine.core.git.layout import in_repository
from memhooks_engine.core.git.running import GitError, NotFetched, cannot_ask, records, run


class Renames:
    """Finds the present names of renamed files. Git is asked once for each repository."""

    def __init__(self) -> None:
        self._history = functools.cache(_history)

    def present_name(self, repository: str, name: str) -> str | None:
        """The name that a renamed file has now, or None. Raises GitError if Git cannot tell."""
        history = self._history(repository)
        if history.trouble:
            raise GitError(history.trouble)
        present = history.present.get(name)
        if (present or name) in history.doubtful:
            raise GitError(cannot_ask(NotFetched()))
        return present


def last_commits(folder: str) -> bytes:
    """The commits in which renames are looked for, newest first, one a line."""
    return run(folder, "rev-list", "--ignore-missing", "--max-count=1000", "HEAD", "--")


class _History(NamedTuple):
    present: dict[str, str]  # the present name of each file that was renamed
    doubtful: set[str]  # files that may have been, going by contents that are not here
    trouble: str = ""  # why nothing is known


def _history(folder: str) -> _History:
    """The renames that the last commits, or the index, show."""
    if not in_repository(folder):
        return _History({}, set())
    try:
        last = last_commits(folder)
        if not last:
            return _History({}, set())
        try:
            return _renames_in(folder, last, "-M", "--diff-filter=R")
        except NotFetched:  # A rename without an edit shows in the names of the blobs alone.
            return _renames_in(folder, last, "-M100%", "--diff-filter=ADR")
    except GitError as error:
        return _History({}, set(), cannot_ask(error))


def _renames_in(folder: str, commits: bytes, *options: str) -> _History:
    options += "-r", "-z", "--name-status", "--relative"
    found = records(folder, "diff-index", "--cached", *options, "HEAD", "--")
    found += records(folder, "diff-tree", "--stdin", *options, stdin=commits)
    history = _History({}, set())
    fields = iter([*found, "end"])
    by_status: dict[str, list[str]] = {}  # what the current commit adds and deletes
    for field in fields:  # newest first
        if field.startswith("R"):
            old, new = next(fields), next(fields)
            history.present.setdefault(old, history.present.get(new, new))
        elif field in ("A", "D"):
            by_status.setdefault(field, []).append(next(fields))
        else:  # The next commit starts.
            if "A" in by_status:
                history.doubtful.update(by_status.get("D", ()))
            by_status = {}
    return history

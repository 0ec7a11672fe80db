"""Tell who added each cue and when, and what happened to it since, by replaying Git's history.

A cue is known by its text. Each copy of a text is followed from commit to commit: if one vanishes
from a folder as another appears elsewhere, it has moved, and keeps its record.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from posixpath import basename
from typing import NamedTuple, TypeAlias

from memhooks_engine.core import git
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.differences import cue_changes
from memhooks_engine.hooks.reading.model import Item
from memhooks_engine.hooks.reading.revisions import head_commit
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.hooks.review.cue_log import HookCommit, LogEntry, cue_log

_WHY_UNKNOWN = {
    "uncommitted": "not committed yet",
    "shallow": "added before this shallow clone's history starts",
    "partial": "added in history that this partial clone has not fetched",
    "unversioned": "not in a Git repository",
}
_DAYS_IN = {"year": 365, "month": 30, "day": 1}


class CueEvent(NamedTuple):
    """A move of a cue, or a change to its fields."""

    commit: HookCommit | None  # None if it is not committed
    what: str


class CueOrigin(NamedTuple):
    """The commit that added a cue, and the later events."""

    added: HookCommit | None
    state: str = "committed"  # or why `added` is None: a key of `_WHY_UNKNOWN`, or `unavailable`
    later: tuple[CueEvent, ...] = ()  # oldest first
    trouble: str = ""  # why it is unavailable

    @property
    def words(self) -> str:
        """Such as `added 3 days ago by Ada`."""
        if self.added:
            return f"added {age(self.added.date)} by {self.added.author}"
        return self.trouble or _WHY_UNKNOWN[self.state]


def age(date: datetime) -> str:
    """Such as `2 months ago`."""
    days = (datetime.now(UTC) - date).days
    for unit, length in _DAYS_IN.items():
        if days >= length:
            return f"{counted(days // length, unit)} ago"
    return "today"


@dataclass(frozen=True)
class _Copy:
    """One copy of a cue, as it was last seen."""

    record: CueOrigin
    folder: str
    cue: Item
    number: int  # of the commit that added it, counted from the oldest
    is_gone: bool = False

    def continued(self, commit: HookCommit | None, folder: str, cue: Item) -> "_Copy":
        """This copy, once `commit` has made it `cue` in `folder`."""
        changes = [change.words for change in cue_changes(self.cue, cue)]
        if folder != self.folder:
            changes.insert(0, f"moved from {folders.hook_name(self.folder)}")
        record = self.record
        if changes:
            record = record._replace(later=(*record.later, CueEvent(commit, "; ".join(changes))))
        return _Copy(record, folder, cue, self.number)


_Copies: TypeAlias = dict[str, dict[str, _Copy]]  # by the cue's text, then by folder

_last_replay: dict[str, tuple[str, _Copies]] = {}  # by repository: the tip, and the result
_replaying = threading.Lock()


class CueHistory:
    """The records of the cues of `source`, up to the commit `tip` or HEAD.

    It runs Git, so it is not for the interface's thread.
    """

    def __init__(
        self, source: HookSource, tip: str = "", yield_to_ui: Callable[[], None] = lambda: None
    ) -> None:
        self._source = source
        self._tip = tip
        self._yield_to_ui = yield_to_ui
        self._by_repository: dict[str, _Copies | CueOrigin] = {}

    def of(self, folder: str, cue: Item) -> CueOrigin:
        """The record of one cue of the hook in `folder`, with any uncommitted move or change."""
        base = self._source.base(folder)
        if base not in self._by_repository:
            self._by_repository[base] = self._read(self._source.base_path(folder))
        history = self._by_repository[base]
        if isinstance(history, CueOrigin):
            return history
        inner = folders.below(base, folder)
        copies = history.get(cue.text, {})
        copy = copies.get(inner)
        if copy is None:
            vanished = [each for each in copies.values() if not self._still_has(base, each)]
            copy = _likeliest_origin(vanished, inner)
        if copy is None:
            return CueOrigin(None, "uncommitted")
        return copy.continued(None, inner, cue).record

    def _still_has(self, base: str, copy: _Copy) -> bool:
        hook = self._source.hook(folders.child(base, copy.folder))
        return hook is not None and any(cue.text == copy.cue.text for cue in hook.queries)

    def _read(self, root: str) -> _Copies | CueOrigin:
        """The copies in one repository or, if Git cannot tell, the record that all cues get."""
        if not git.in_repository(root):
            return CueOrigin(None, "unversioned")
        try:
            tip = self._tip or head_commit(root)
            return _replay(root, tip, self._yield_to_ui) if tip else {}
        except git.GitError as error:
            return CueOrigin(None, "unavailable", trouble=git.cannot_ask(error))


def _replay(root: str, tip: str, yield_to_ui: Callable[[], None]) -> _Copies:
    """Follow every cue from the first commit to `tip`, unless that was the last thing done."""
    with _replaying:
        last_tip, copies = _last_replay.get(root, ("", {}))
        if last_tip == tip:
            return copies
        copies = {}
        has_gaps = False
        for number, entry in enumerate(cue_log(root, tip, yield_to_ui)):
            _apply(copies, number, entry)
            has_gaps = has_gaps or any(change.gap for change in entry.changes)
        if not has_gaps:  # A fetch may fill a gap at any time.
            _last_replay[root] = tip, copies
        return copies


def _apply(all_copies: _Copies, number: int, entry: LogEntry) -> None:
    """Bring the copies up to date with one commit."""
    commit, is_merge, changes = entry
    removed = {} if is_merge else _mark_removed(all_copies, entry)
    continued = set()  # the texts and folders of the copies that live on under a new entry
    for folder, before, after, gap in changes:
        for text, cue in after.items():
            copies = all_copies.setdefault(text, {})
            copy = copies.get(folder)
            if copy and not copy.is_gone and text in before:  # It stays, perhaps with new fields.
                if not is_merge:
                    copy = replace(copy, cue=before[text]).continued(commit, folder, cue)
                copies[folder] = replace(copy, cue=cue)
                continue
            candidates = removed.get(text) or _earlier_copies(copies, folder, is_merge)
            if origin := _likeliest_origin(candidates, folder):
                continued.add((text, origin.folder))
                copies[folder] = origin.continued(commit, folder, cue)
            else:
                record = CueOrigin(None, gap) if gap else CueOrigin(commit)
                copies[folder] = _Copy(record, folder, cue, number)
    for text, gone in removed.items():
        for copy in gone:
            if (text, copy.folder) in continued:
                del all_copies[text][copy.folder]
            else:
                _pass_record_on(all_copies[text], copy, commit)


def _mark_removed(all_copies: _Copies, entry: LogEntry) -> dict[str, list[_Copy]]:
    """Mark the copies that a commit removes as gone, and return them by text."""
    removed = defaultdict(list)
    for change in entry.changes:
        for text in change.before.keys() - change.after.keys():
            if copy := all_copies.get(text, {}).get(change.folder):
                all_copies[text][change.folder] = replace(copy, is_gone=True)
                removed[text].append(copy)
    return removed


def _earlier_copies(copies: dict[str, _Copy], folder: str, is_merge: bool) -> list[_Copy]:
    """The copies that a cue new to `folder` may continue, if its commit removes none."""
    if folder in copies:
        return [copies[folder]]
    if is_merge:
        return list(copies.values())
    if len(copies) == 1:  # It was taken out in one commit, and is put back in another.
        return [copy for copy in copies.values() if copy.is_gone]
    return []


def _likeliest_origin(copies: list[_Copy], folder: str) -> _Copy | None:
    """The copy from the same folder, or else from one of the same name, or else the oldest.

    So when a tree is renamed, each of several copies keeps its own record.
    """

    def distance(copy: _Copy) -> tuple[bool, bool, int]:
        return copy.folder != folder, basename(copy.folder) != basename(folder), copy.number

    return min(copies, key=distance, default=None)


def _pass_record_on(copies: dict[str, _Copy], gone: _Copy, commit: HookCommit) -> None:
    """A cue that was copied once, and later removed where it first was, has moved."""
    if len(copies) != 2:
        return
    [other] = (copy for copy in copies.values() if copy.folder != gone.folder)
    if not other.is_gone and other.number > gone.number:
        copies[other.folder] = gone.continued(commit, other.folder, other.cue)
        del copies[gone.folder]

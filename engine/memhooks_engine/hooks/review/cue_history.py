"""Who added each cue, when and why, and what happened to it since."""

import threading
from collections.abc import Callable, Iterable, Iterator, Set
from datetime import UTC, datetime
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.differences import cue_changes
from memhooks_engine.hooks.reading.model import Item
from memhooks_engine.hooks.reading.revisions import head_commit
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.hooks.review.cue_log import Commit, Logged, cue_log

_UNKNOWN = {
    "uncommitted": "not committed yet",
    "shallow": "added before this shallow clone's history starts",
    "partial": "added in history that this partial clone has not fetched",
    "unversioned": "not in a Git repository",
}
_MANY_HOOKS = 6_000
_SPANS = (("year", 365), ("month", 30), ("day", 1))


class Event(NamedTuple):
    commit: Commit | None  # None if it is not committed
    what: str


class Story(NamedTuple):
    added: Commit | None
    state: str = "committed"  # or why `added` is None: a key of `_UNKNOWN`, or `unavailable`
    later: tuple[Event, ...] = ()  # oldest first
    trouble: str = ""  # why it is unavailable

    @property
    def words(self) -> str:
        if self.added:
            return f"added {age(self.added.date)} by {self.added.author}"
        return self.trouble or _UNKNOWN[self.state]


def age(date: datetime) -> str:
    days = (datetime.now(UTC) - date).days
    spans = (f"{counted(days // length, unit)} ago" for unit, length in _SPANS if days >= length)
    return next(spans, "today")


class _Trail(NamedTuple):
    """One copy of a cue, as it was last seen."""

    story: Story
    folder: str
    cue: Item
    number: int  # of the commit that added it
    is_gone: bool = False

    def seen_as(self, cue: Item) -> "_Trail":
        return self._replace(cue=cue)

    def continued(self, commit: Commit | None, folder: str, cue: Item) -> "_Trail":
        what = [] if folder == self.folder else [f"moved from {folders.hook_name(self.folder)}"]
        if cue.value != (was := self.cue).value:
            what += [change.words for change in cue_changes(was, cue)]
        later = (*self.story.later, Event(commit, "; ".join(what))) if what else self.story.later
        return _Trail(self.story._replace(later=later), folder, cue, self.number)


Trails = dict[str, dict[str, _Trail]]  # by the cue's text, then by folder


class _Read(NamedTuple):
    tip: str
    only: Set[str] | None  # the texts that were followed, if not all were
    trails: Trails


_kept: dict[str, _Read] = {}  # the last of each repository
_reading = threading.Lock()


def _nearest(trails: list[_Trail], folder: str) -> _Trail | None:
    """When a tree is renamed, each of several copies keeps its own past."""

    def distance(trail: _Trail) -> tuple[bool, bool, int]:
        names = (name.rpartition("/")[2] for name in (trail.folder, folder))
        return trail.folder != folder, len(set(names)) > 1, trail.number

    return min(trails, key=distance, default=None)


def _follow(trails: Trails, number: int, logged: Logged) -> None:
    commit, is_merge, changes = logged
    left: dict[str, list[_Trail]] = {}
    for folder, before, after, _ in () if is_merge else changes:
        for text in before.keys() - after.keys():
            if trail := trails.get(text, {}).get(folder):
                trails[text][folder] = trail._replace(is_gone=True)
                left.setdefault(text, []).append(trail)
    taken: set[tuple[str, str]] = set()
    begun = Story(commit)
    for folder, before, after, gap in changes:
        for text, cue in after.items():
            copies = trails.setdefault(text, {})
            trail = copies.get(folder)
            if trail and not trail.is_gone and text in before:
                if not is_merge and cue.value != before[text].value:
                    trail = trail.seen_as(before[text]).continued(commit, folder, cue)
                copies[folder] = trail.seen_as(cue)
                continue
            earlier = left.get(text) or ([trail] if trail else [])
            if is_merge and not earlier:
                earlier = list(copies.values())
            elif not earlier and len(copies) == 1:  # Taken out in one commit, put back in another.
                earlier = [each for each in copies.values() if each.is_gone]
            if trail := _nearest(earlier, folder):
                taken.add((text, trail.folder))
                copies[folder] = trail.continued(commit, folder, cue)
            else:
                story = Story(None, gap) if gap else begun
                copies[folder] = _Trail(story, folder, cue, number)
    for text, gone in left.items():
        for trail in gone:
            if (text, trail.folder) in taken:
                del trails[text][trail.folder]
            else:
                _hand_down(trails[text], trail, commit)


def _hand_down(copies: dict[str, _Trail], gone: _Trail, commit: Commit) -> None:
    """A cue that was copied, and later removed where it was, has moved."""
    if len(copies) == 2:
        [heir] = (copy for copy in copies.values() if copy.folder != gone.folder)
        if not heir.is_gone and heir.number > gone.number:
            copies[heir.folder] = gone.continued(commit, heir.folder, heir.cue)
            del copies[gone.folder]


class CueHistory:
    """The stories of the cues of `source`, up to the commit `tip` or HEAD.

    Not for the interface's thread. A caller that will ask about few cues names their texts in
    `wanted`: following all of a very large repository keeps a trail for every cue.
    """

    def __init__(
        self,
        source: HookSource,
        tip: str = "",
        yield_to_ui: Callable[[], None] = lambda: None,
        wanted: Iterable[str] | None = None,
    ) -> None:
        is_narrow = wanted is not None and len(source.hook_folders()) > _MANY_HOOKS
        self._only = set(wanted or ()) if is_narrow else None
        self._source, self._tip, self._yield_to_ui = source, tip, yield_to_ui
        self._by_base: dict[str, Trails | Story] = {}

    def of(self, folder: str, cue: Item) -> Story:
        base = self._source.base(folder)
        if base not in self._by_base:
            self._by_base[base] = self._read(self._source.base_path(folder))
        if isinstance(trails := self._by_base[base], Story):
            return trails
        inner = folders.below(base, folder)
        copies = trails.get(cue.text, {})
        trail = copies.get(inner) or _nearest(list(self._vacated(base, copies)), inner)
        return trail.continued(None, inner, cue).story if trail else Story(None, "uncommitted")

    def _vacated(self, base: str, copies: dict[str, _Trail]) -> Iterator[_Trail]:
        for trail in copies.values():
            hook, text = self._source.hook(folders.child(base, trail.folder)), trail.cue.text
            if not (hook and any(cue.text == text for cue in hook.queries)):
                yield trail

    def _read(self, root: str) -> Trails | Story:
        """A story, if one holds for all cues."""
        if not git.in_repository(root):
            return Story(None, "unversioned")
        try:
            if not (tip := self._tip or head_commit(root)):
                return {}
            with _reading:
                only: Set[str] | None = self._only
                kept = _kept.get(root)
                if kept and kept.tip == tip:
                    if kept.only is None or (only is not None and only <= kept.only):
                        return kept.trails
                    only = only if only is None else kept.only | only
                trails: Trails = {}
                is_whole = True
                for number, logged in enumerate(cue_log(root, tip, self._yield_to_ui, only)):
                    _follow(trails, number, logged)
                    is_whole &= not any(change.gap for change in logged.changes)
                if is_whole:  # A fetch may fill a gap at any time.
                    _kept[root] = _Read(tip, only, trails)
                return trails
        except git.GitError as error:
            return Story(None, "unavailable", trouble=git.cannot_ask(error))

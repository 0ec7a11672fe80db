"""Cache what a function makes of each file, for as long as the file stays as it is."""

import functools
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeAlias, TypeVar, cast

from memhooks_engine.core.cache import sections
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, stamp
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.settings import cache_is_off

Result = TypeVar("Result")

# By path. Each result is pickled on its own, so that entries can be dropped without loading any.
_Entries: TypeAlias = dict[str, tuple[Stamp, bytes]]
_PREFIX = "per file: "  # of the names of these sections


class Cache(Generic[Result]):
    """The results of `compute(path, *arguments)` for the files below `root`, for one scan.

    A result is filed under the function's name, its arguments, the path and the file's stamp. So
    `compute` must be a module's own function, not a closure, and the arguments plain values. If it
    looks at anything else, `is_valid` must tell whether a result still holds.

    Paths are absolute and start with `root`. Opening a cache does what `forget_changed(root)` does.
    """

    def __init__(
        self,
        root: str,
        compute: Callable[..., Result],
        *arguments: str | tuple[str, ...] | None,
        is_valid: Callable[[Result], bool] = lambda result: True,
    ) -> None:
        assert "<" not in compute.__qualname__, "a closure has inputs that are not in the key"
        self._root = root
        self._compute = lambda path: compute(path, *arguments)
        self._is_valid = is_valid
        self._is_on = not cache_is_off()
        self._section = f"{_PREFIX}{compute.__module__}.{compute.__qualname__}{arguments!r}"
        self._stamp = functools.cache(stamp)  # Each is taken once, before its file is read.
        _forget_changed(root, self._stamp, but=self._section if self._is_on else "")
        self._section_stamp = sections.stamp_of_file(root, self._section)
        saved = cast(_Entries, sections.load(root, self._section) or {})
        self._entries = _unchanged(saved, self._stamp)
        self._new_entries: _Entries = {}
        self._needs_saving = len(self._entries) < len(saved)

    def __contains__(self, path: str) -> bool:
        """Whether there is a result for `path`. It is not loaded, so `is_valid` is not asked."""
        return self._is_on and path in self._entries

    def get(self, path: str) -> Result | None:
        """The cached result for `path`, if there is one that still holds."""
        if not self._stamp(path) or path not in self:
            return None
        _, data = self._entries[path]
        result = cast(Result, sections.unpickled(data))
        return result if self._is_valid(result) else None

    def put(self, path: str, result: Result) -> None:
        """Keep a result that was computed after `get(path)` found none."""
        if self._is_on and (file_stamp := self._stamp(path)) and self._is_valid(result):
            self._entries[path] = self._new_entries[path] = file_stamp, pickle.dumps(result)
            self._needs_saving = True

    def save(self) -> None:
        """Write the cache, without the files that have changed during the scan."""
        if not self._needs_saving:
            return
        # A write to a file with an older entry takes that out of the section. So unless the
        # section was saved meanwhile, only the new entries need a second look.
        now = sections.stamp_of_file(self._root, self._section)
        doubtful = self._new_entries if now and now == self._section_stamp else self._entries
        changed = {path for path, entry in doubtful.items() if entry[0] != stamp(path)}
        kept = {path: entry for path, entry in self._entries.items() if path not in changed}
        sections.save(self._root, self._section, kept)
        self._needs_saving = False

    def map(self, paths: Iterable[str]) -> list[Result]:
        """The result for each path, in order. Those not cached are computed in parallel."""
        results: list[Result | None] = []
        misses: list[tuple[int, str]] = []

        def look_up() -> Iterator[str]:
            """Give each miss at once, so that workers start while a walk still finds paths."""
            for position, path in enumerate(paths):
                results.append(self.get(path))
                if results[position] is None:
                    misses.append((position, path))
                    yield path

        for number, result in enumerate(parallel_map(self._compute, look_up())):
            position, path = misses[number]
            results[position] = result
            self.put(path, result)
        self.save()
        return cast(list[Result], results)


def forget_changed(top: str) -> None:
    """Remove all that is cached of the files at or below `top` that have changed or gone.

    Every write and scan calls it, also with the cache off, so that a removed secret is gone.
    """
    _forget_changed(top, functools.cache(stamp))


def _forget_changed(top: str, stamp_now: Callable[[str], Stamp | None], but: str = "") -> None:
    for section in sections.saved_sections():
        if not os.path.isdir(section.root):
            section.delete()
        elif _holds_files_below(section, top) and (section.root, section.name) != (top, but):
            _drop_changed(section, top, stamp_now)


def _holds_files_below(section: sections.CacheSection, top: str) -> bool:
    overlaps = folders.relative(section.root, top) or folders.relative(top, section.root)
    return section.name.startswith(_PREFIX) and bool(overlaps)


def _drop_changed(
    section: sections.CacheSection, top: str, stamp_now: Callable[[str], Stamp | None]
) -> None:
    saved = cast(_Entries | None, section.read())
    if saved is None:  # What it holds cannot be told.
        section.delete()
        return
    kept = {
        path: entry
        for path, entry in saved.items()
        if not path.startswith(top) or entry[0] == stamp_now(path)
    }
    if len(kept) < len(saved):
        section.write(kept)


def _unchanged(entries: _Entries, stamp_now: Callable[[str], Stamp | None]) -> _Entries:
    return {path: entry for path, entry in entries.items() if entry[0] == stamp_now(path)}

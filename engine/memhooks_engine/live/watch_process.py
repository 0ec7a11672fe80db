"""The process that watches files for `watching.FolderWatcher`.

Notifications come from watchfiles. A slow sweep catches what they miss, as on network file systems
or after a queue overflow, and it speeds up to stand in for them if they fail. It also replaces the
polling of watchfiles, which looks at every file three times a second.
"""

import json
import os
import platform
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator

import watchfiles

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, last_change, stamp_of
from memhooks_engine.core.scanning.ignore import IGNORE_FILES

_MAX_WATCHERS = 6  # Each is an inotify instance, of which a user may have only 128.
_LARGE_BATCH = 1000
_CLOCK_SLACK = 0.05  # seconds by which a file's time may lag behind the clock
_SOME_FILE = "…"  # A sweep knows that other files came or went, but not which.


class Watcher:
    """Watches the folders that it is given, and prints each batch of changed names as JSON."""

    def __init__(self, root: str, *suffixes: str) -> None:
        self.root = root
        self.suffixes = (*suffixes, *IGNORE_FILES)
        self.listed_at: dict[str, float] = {}  # the watched folders, and when each was listed
        self.stamps: dict[str, Stamp | None] = {}
        self.files: dict[str, set[str]] = {}  # per folder, those whose edits matter
        self.stops: list[threading.Event] = []  # one for each listening thread
        self.failure = ""  # why the system refused notifications
        self.doubt = _why_to_poll()  # why they may miss changes
        self.sweep_now = threading.Event()
        self.output = threading.Lock()

    def matters(self, name: str) -> bool:
        """Whether this file's contents are read. Those of a misnamed hook are, to warn of it."""
        is_misnamed = bool(folders.hook_lookalikes([os.path.basename(name)]))
        return is_misnamed or name.endswith(self.suffixes)

    def add(self, names: list[str], since: float) -> None:
        """Start watching these folders, which were listed at the time `since`."""
        new = [name for name in names if name not in self.listed_at]
        self.listed_at.update(dict.fromkeys(new, since))
        if self.failure or not new:
            return
        replaced: list[threading.Event] = []
        if len(self.stops) >= _MAX_WATCHERS:
            new = list(self.listed_at)
            replaced = self.stops
            self.stops = []
        self.stops.append(threading.Event())
        threading.Thread(
            target=self.listen, args=(new, self.stops[-1], replaced), daemon=True
        ).start()

    def listen(
        self, names: list[str], stop: threading.Event, replaced: list[threading.Event]
    ) -> None:
        """Relay notifications until `stop` is set. If the system refuses, fall back to sweeping."""
        for event in replaced:
            event.set()
        paths = [folders.absolute(self.root, name) for name in names if name.isprintable()]
        while paths := [path for path in paths if os.access(path, os.R_OK)]:
            try:
                self.relay(paths, stop)
            except FileNotFoundError:
                time.sleep(0.05)  # A folder went away before its watch was set.
                continue
            except (OSError, RuntimeError) as error:
                self.failure = str(error).partition(" about ")[0]
                self.report([])
                self.sweep_now.set()
            return

    def relay(self, paths: list[str], stop: threading.Event) -> None:
        """Report each batch of notifications for these folders."""
        batches = watchfiles.watch(
            *paths,
            watch_filter=None,
            debounce=50,
            step=15,
            stop_event=stop,
            rust_timeout=200,
            yield_on_timeout=True,
            recursive=False,
            force_polling=False,
            # If set, it would hide every failure to watch, the system's limit too.
            ignore_permission_denied=False,
        )
        for number, batch in enumerate(batches):
            # Changes may be missing from before the watch began, or if the queue overflowed.
            if number == 0 or len(batch) > _LARGE_BATCH:
                self.sweep_now.set()
            changed = set()
            for kind, path in batch:
                name = folders.relative(self.root, path)
                if name and (kind != watchfiles.Change.modified or self.matters(name)):
                    changed.add(name)
                    if kind == watchfiles.Change.deleted:
                        self.forget(name)
            if changed:
                self.report(changed)

    def forget(self, folder: str) -> None:
        """Drop a deleted folder, so that one that comes back under its name gets a new watch."""
        if folder in self.listed_at and folder != folders.ROOT:
            for name in list(self.listed_at):
                if folders.contains(folder, name):
                    self.listed_at.pop(name, None)

    def report(self, names: Iterable[str]) -> None:
        with self.output:
            print(json.dumps([sorted(names), self.failure or self.doubt]), flush=True)

    def sweep_forever(self) -> None:
        """Sweep now and then, more seldom the more a sweep costs."""
        pause = 5.0
        last_cost = 0.0
        if self.doubt:
            self.report([])
        while True:
            self.sweep_now.wait(pause)
            self.sweep_now.clear()
            started = time.thread_time()
            if changed := set(self.sweep()):
                self.report(changed)
            cost = time.thread_time() - started
            # One dear sweep, such as the first, says little about the next.
            usual = min(cost, last_cost)
            last_cost = cost
            polling = self.failure or self.doubt
            pause = max(0.3, usual * 50) if polling else max(5.0, usual * 300)

    def sweep(self) -> Iterator[str]:
        """Look at every folder and watched file, and yield the names that have changed."""
        for folder, since in list(self.listed_at.items()):
            is_changed = self.differs(folder, since)
            if is_changed or folder not in self.files:
                try:
                    yield from self.list_again(folder, is_changed)
                except OSError:
                    self.listed_at.pop(folder, None)
                    yield folder
                    continue
            for file in self.files[folder]:
                name = folders.child(folder, file)
                if self.differs(name, since):
                    yield name

    def list_again(self, folder: str, is_changed: bool) -> list[str]:
        """Note which of a folder's files matter, and return the names that may be new or gone."""
        with os.scandir(folders.absolute(self.root, folder)) as listing:
            is_folder = {entry.name: entry.is_dir() for entry in listing}
        files = {name for name in is_folder if self.matters(name)}
        before = self.files.get(folder, files)
        self.files[folder] = files
        if not is_changed:
            return []
        subfolders = (folders.child(folder, name) for name in is_folder if is_folder[name])
        unwatched = [name for name in subfolders if name not in self.listed_at]
        suspects = [*(before ^ files), self.suffixes[0], _SOME_FILE]
        return unwatched + [folders.child(folder, name) for name in suspects]

    def differs(self, name: str, since: float) -> bool:
        """Say whether a file changed since the last look, or at first since the time `since`."""
        try:
            status = os.lstat(folders.absolute(self.root, name))
            stamp = stamp_of(status)
        except OSError:
            stamp = None
        if name in self.stamps:
            changed = stamp != self.stamps[name]
        else:
            changed = stamp is None or last_change(status) / 1e9 >= since - _CLOCK_SLACK
        self.stamps[name] = stamp
        return changed


def _why_to_poll() -> str:
    """Say why notifications cannot be relied on, if so. WSL misses changes on Windows drives."""
    if asked := os.environ.get("WATCHFILES_FORCE_POLLING", "").lower():
        return "" if asked in ("false", "disable", "disabled") else "WATCHFILES_FORCE_POLLING"
    return "WSL" if "microsoft-standard" in platform.release().lower() else ""


def _end(error: BaseException | None = None) -> None:
    """End the process, also when one thread fails: half a watcher would miss changes unnoticed."""
    try:
        if error:
            traceback.print_exception(error)
    finally:
        os._exit(1 if error else 0)  # watchfiles' threads would hold up a normal exit.


if __name__ == "__main__":
    threading.excepthook = lambda failed: _end(failed.exc_value)
    sys.excepthook = lambda kind, error, trace: _end(error)
    watch = Watcher(*sys.argv[1:])
    threading.Thread(target=watch.sweep_forever, daemon=True).start()
    for request in map(json.loads, sys.stdin):
        watch.add(*request)
    _end()

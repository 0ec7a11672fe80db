"""Walk a tree for hooks, under the ignore rules."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.errors import reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, stamp
from memhooks_engine.core.scanning.ignore import RULE_NAMES, IgnoreLookup, rule_texts
from memhooks_engine.core.scanning.tracking import Tracked


class Visit(NamedTuple):
    """What a walk found in one folder."""

    folder: str
    # What the visit came from, which tells a later walk whether it still holds:
    stamp: Stamp | None = None
    outline: str = ""
    rules: Sequence[str] = ()  # those of RULE_NAMES that it holds
    rules_digest: bytes = b""
    # What it found:
    has_hook: bool = False
    hook_skipped: bool = False  # scans pass over the file, though not its folder
    hook_ignored: bool = False  # by Git
    failure: str | None = None
    lookalikes: Sequence[str] = ()  # files that are named nearly as a hook is
    is_other_worktree: bool = False  # It was not entered.

    @property
    def has_shared_hook(self) -> bool:
        return self.has_hook and not self.hook_skipped


class Listing(NamedTuple):
    """The names in a folder that a walk cares about."""

    subfolders: list[str]  # last first
    has_hook: bool
    lookalikes: list[str]
    rule_names: tuple[str, ...]

    @property
    def outline(self) -> str:
        """The listing as one text, to compare with a later one."""
        files = [*self.lookalikes, *self.rule_names, folders.HOOK if self.has_hook else ""]
        return "/".join([*self.subfolders, "", *files])


def listing_of(path: str) -> Listing:
    """List a folder, without following links."""
    names = []
    subfolders = []
    with os.scandir(path) as found:
        for entry in found:
            names.append(entry.name)
            if entry.is_dir(follow_symlinks=False):
                subfolders.append(entry.name)
    subfolders.sort(reverse=True)
    rule_names = tuple(name for name in RULE_NAMES if name in names)
    lookalikes = folders.hook_lookalikes(names)
    return Listing(subfolders, folders.HOOK in names, lookalikes, rule_names)


def walk(root: str, start: str, tracked: Tracked) -> Iterator[Visit | None]:
    """Visit `start` and each folder below it that is not ignored, in tree order.

    No link is followed, and no other worktree of the repository is entered. None stands for a
    folder that was gone when its turn came.
    """
    top = folders.absolute(root, start)
    lookup = IgnoreLookup(root, tracked)
    if lookup.in_other_worktree(top):
        yield None
        return
    verdict = lookup.judge(top, True)
    # An ignored folder is scanned if it is asked for.
    rules = verdict.inside._replace(covered_for_scans=False) if verdict.skipped else verdict.inside
    pending = [(start, top, rules)]
    while pending:
        folder, path, rules = pending.pop()
        folder_stamp = stamp(path)
        try:
            listing = listing_of(path)
            texts = rule_texts(path, listing.rule_names) if listing.rule_names else None
        except (FileNotFoundError, NotADirectoryError):
            yield None
            continue
        except OSError as error:
            yield Visit(folder, failure=reason(error))
            continue
        digest = texts.digest() if texts else b""
        seen = (folder_stamp, listing.outline, listing.rule_names, digest)  # for the cache
        if folder != start and ".git" in listing.rule_names and git.is_nested_worktree(path):
            yield Visit(folder, *seen, is_other_worktree=True)
            continue
        if texts:
            rules = rules.entering(path, texts)
        prefix = os.path.join(path, "")
        lookalikes = tuple(
            name
            for name in listing.lookalikes
            if not rules.judge(prefix + name, name, False, tracked).skipped
        )
        skipped = ignored = False
        if listing.has_hook:
            skipped, ignored, _ = rules.judge(prefix + folders.HOOK, folders.HOOK, False, tracked)
        yield Visit(
            folder,
            *seen,
            has_hook=listing.has_hook,
            hook_skipped=skipped,
            hook_ignored=ignored,
            lookalikes=lookalikes,
        )
        for name in listing.subfolders:
            if name != ".git":
                verdict = rules.judge(prefix + name, name, True, tracked)
                if not verdict.skipped:
                    pending.append((folders.child(folder, name), prefix + name, verdict.inside))

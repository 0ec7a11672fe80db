"""Walking a tree for hooks under the ignore rules."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.errors import reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, for_the_cache
from memhooks_engine.core.scanning.ignore import RULE_NAMES, IgnoreLookup, RuleTexts, rule_texts
from memhooks_engine.core.scanning.tracking import Tracked

_RULE_NAMES = frozenset(RULE_NAMES)


class Visit(NamedTuple):
    folder: str
    has_hook: bool = False
    hook_skipped: bool = False  # scans pass over the file, though not its folder
    hook_ignored: bool = False  # by Git
    failure: str | None = None
    lookalikes: Sequence[str] = ()  # files that are named nearly as a hook is
    has_links: bool = False
    # What the visit came from, which tells a later walk whether it still holds:
    stamp: Stamp | None = None
    outline: str = ""
    rules: RuleTexts | None = None

    @property
    def has_shared_hook(self) -> bool:
        return self.has_hook and not self.hook_skipped

    @property
    def is_repository(self) -> bool:
        return self.rules is not None and ".git" in self.rules.names


class Listing(NamedTuple):
    """The names in a folder that a walk cares about."""

    subfolders: list[str]  # last first
    has_hook: bool
    lookalikes: list[str]
    rule_names: list[str]
    has_links: bool

    @property
    def outline(self) -> str:
        files = [*self.lookalikes, *self.rule_names, folders.HOOK if self.has_hook else ""]
        return "/".join([*self.subfolders, "", *files, "->" * self.has_links])


def listing_of(path: str) -> Listing:
    with os.scandir(path) as found:
        names, subfolders, has_links = [], [], False
        for entry in found:
            names.append(entry.name)
            if entry.is_symlink():
                has_links = True
            elif entry.is_dir():
                subfolders.append(entry.name)
    subfolders.sort(reverse=True)
    rule_names = [] if _RULE_NAMES.isdisjoint(names) else [n for n in RULE_NAMES if n in names]
    lookalikes = folders.hook_lookalikes(names)
    return Listing(subfolders, folders.HOOK in names, lookalikes, rule_names, has_links)


def walk(root: str, start: str, tracked: Tracked) -> Iterator[Visit | None]:
    """`start` and each folder below it that is not ignored, in tree order. No link is followed.

    None stands for a folder that was gone when its turn came.
    """
    top, stamp = folders.absolute(root, start), for_the_cache()
    skipped, _, rules = IgnoreLookup(root, tracked).judge(top, True)
    # An ignored folder is scanned if it is asked for.
    pending = [(start, top, rules._replace(for_scans=False) if skipped else rules)]
    while pending:
        folder, path, rules = pending.pop()
        as_it_was, prefix = stamp(path), path if path.endswith(os.sep) else path + os.sep
        try:
            listing = listing_of(path)
            texts = rule_texts(path, listing.rule_names) if listing.rule_names else None
        except (FileNotFoundError, NotADirectoryError):
            yield None
            continue
        except OSError as error:
            yield Visit(folder, failure=reason(error))
            continue
        rules = rules.entering(path, texts) if texts else rules
        lookalikes = listing.lookalikes and [
            name
            for name in listing.lookalikes
            if not rules.judge(prefix + name, name, False, tracked).skipped
        ]
        skipped = ignored = False
        if listing.has_hook:
            skipped, ignored, _ = rules.judge(prefix + folders.HOOK, folders.HOOK, False, tracked)
        rest = listing.has_links, as_it_was, listing.outline, texts
        yield Visit(folder, listing.has_hook, skipped, ignored, None, lookalikes or (), *rest)
        for name in listing.subfolders:
            if name != ".git":
                skipped, _, inside = rules.judge(prefix + name, name, True, tracked)
                if not skipped:
                    pending.append((folders.child(folder, name), prefix + name, inside))

"""Cache the walk of a tree: checking each folder's stamp is quicker than listing it."""

import os
from collections.abc import Iterator
from typing import NamedTuple, cast

from memhooks_engine.core import git
from memhooks_engine.core.cache import sections
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, stamp
from memhooks_engine.core.scanning import discovery
from memhooks_engine.core.scanning.discovery import Visit
from memhooks_engine.core.scanning.ignore import rule_texts, rules_above
from memhooks_engine.core.scanning.tracking import Tracked

_WORTH_SAVING = 50  # folders that had to be listed again


class _Walk(NamedTuple):
    visits: list[tuple[object, ...]]  # plain tuples load several times faster
    rules_above: list[bytes]  # digests
    indexes: dict[str, Stamp | None]  # of the repositories that were asked what they track


def walk(root: str, start: str, tracked: Tracked) -> Iterator[Visit]:
    """The folders that `discovery.walk` enters, from the cache if it would come out the same."""
    return (visit for visit in _visits(root, start, tracked) if not visit.is_other_worktree)


def _visits(root: str, start: str, tracked: Tracked) -> Iterator[Visit]:
    section = f"walk {start}"
    above = [rules.digest() for rules in rules_above(root, folders.absolute(root, start))]
    last = cast(_Walk | None, sections.load(root, section))
    if last and last.rules_above == above and _tracks_the_same(last.indexes):
        visits = list(map(Visit._make, last.visits))
        relisted = _bring_up_to_date(root, visits)
        if relisted is not None:
            if relisted >= _WORTH_SAVING:
                sections.save(root, section, last._replace(visits=list(map(tuple, visits))))
            yield from visits
            return
    visits = []
    is_whole = True
    for visit in discovery.walk(root, start, tracked):
        if visit is None or visit.failure:
            is_whole = False  # Nothing in the result would tell that the folder is back.
        if visit:
            visits.append(visit)
            yield visit
    if is_whole and not tracked.trouble:
        sections.save(root, section, _Walk(list(map(tuple, visits)), above, tracked.index_stamps))


def _tracks_the_same(indexes: dict[str, Stamp | None]) -> bool:
    """Whether each index that the cached walk consulted is unchanged."""
    return all(
        was is not None
        and was == stamp(git.index_file(repository))
        and not git.trouble_with(repository)
        for repository, was in indexes.items()
    )


def _bring_up_to_date(root: str, visits: list[Visit]) -> int | None:
    """Renew the stamps and count them. None if a folder, a hook or a rule has come or gone."""
    relisted = 0
    prefix = os.path.join(root, "")
    for position, visit in enumerate(visits):
        path = root if visit.folder == folders.ROOT else prefix + visit.folder
        now = stamp(path)
        if now is None or now != visit.stamp:
            try:
                if os.path.islink(path) or discovery.listing_of(path).outline != visit.outline:
                    return None
            except OSError:
                return None
            visits[position] = visit._replace(stamp=now)
            relisted += 1
        if visit.rules and visit.rules_digest != rule_texts(path, visit.rules).digest():
            return None
    return relisted

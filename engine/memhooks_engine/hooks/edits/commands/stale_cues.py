"""Find what has gone stale in a generated cue, and the edits that mend it.

An anchor is a resource that names a file. It is dead if that file is gone, and moved if the file
or its folder was renamed.
"""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.files.reading import is_file_inside
from memhooks_engine.core.frontmatter.editing.operations import Operation, Remove, Set
from memhooks_engine.core.git import GitError, Renames
from memhooks_engine.hooks.edits.commands.writing import valid
from memhooks_engine.hooks.reading.generated import (
    file_named,
    has_added_fields,
    has_stock_text,
    is_generated,
    scope_named,
    scoped_text,
)
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource


class StaleCue(NamedTuple):
    """What has gone stale in one generated cue. Anchors are given by their position."""

    cue: Item
    text: str | None  # its right text, if its folder was renamed
    dead: dict[int, str]
    moved: dict[int, str]
    checks: tuple[FileCheck, ...]
    doubt: str = ""  # why Git could not tell whether the dead anchors are dead

    @property
    def emptied(self) -> bool:
        """Whether no resource would be left."""
        return len(self.dead) == len(self.cue.resources)

    @property
    def removal_loses_edits(self) -> bool:
        """Whether removing the cue would lose someone's work: added fields, or a rewording."""
        return self.emptied and (has_added_fields(self.cue) or not has_stock_text(self.cue))

    def operations(self, keep_cue: bool = False) -> list[Operation]:
        """The edits that mend the cue. An emptied one is removed, unless `keep_cue`."""
        path = (QUERIES, self.cue.position)
        if self.emptied and not keep_cue:
            return [Remove(path, keep_comments=True)]
        anchors = (*path, "resources")
        operations: list[Operation] = []
        if self.text:
            operations.append(Set((*path, "query"), self.text))
        for position, name in self.moved.items():
            operations.append(Set((*anchors, position, "name"), name))
        for position in self.dead:
            operations.append(Remove((*anchors, position), keep_comments=True))
        return operations


class _FoundFile(NamedTuple):
    """What became of the file of one anchor."""

    name: str | None  # None if it is gone
    checks: list[FileCheck]  # what that answer relies on
    doubt: str = ""


def stale_cues(
    source: HookSource, hook: Hook, renamed: Callable[[Item, str], str | None] | None = None
) -> Iterator[StaleCue]:
    """Each generated cue of `hook` that needs mending.

    `renamed` gives an anchor's new name. Raises Unreadable if it cannot tell whether a file exists.
    """
    base = source.base(hook.folder)
    root = folders.absolute(source.root, base)
    scope = folders.below(base, hook.folder)
    texts = {cue.text for cue in hook.queries}
    for cue in filter(is_generated, hook.queries):
        old_scope = scope_named(cue.text) or scope
        dead = {}
        moved = {}
        checks = []
        doubt = ""
        names = [file_named(resource) for resource in cue.resources]
        for position, name in enumerate(names):
            if name is None:
                continue
            if old_scope == scope and is_file_inside(root, name, scope):
                continue  # as nearly all are
            candidates = [name]
            if old_scope != scope and _left_behind(name, old_scope, scope):
                candidates.insert(0, folders.child(scope, folders.below(old_scope, name)))
            all_names = _with_new_names(candidates, partial(renamed, cue) if renamed else None)
            found = _find_file(source, hook.folder, name, all_names)
            checks += found.checks
            doubt = found.doubt or doubt
            if found.name is None or (found.name != name and found.name in names):
                dead[position] = name
            elif found.name != name:
                moved[position] = found.name
        # A second cue for the same scope would override the first, and lose its anchors.
        taken = old_scope == scope or scoped_text(scope) in texts
        if not taken and len(dead) < len(names):
            texts.add(scoped_text(scope))
        text = None if taken else scoped_text(scope)
        stale = StaleCue(cue, text, dead, moved, tuple(checks), doubt)
        if stale.text or dead or moved or stale.emptied:
            yield stale


def _find_file(source: HookSource, folder: str, name: str, candidates: Iterator[str]) -> _FoundFile:
    """The first of `candidates` for the anchor `name` that exists, if only in Git's index."""
    base = source.base(folder)
    root = folders.absolute(source.root, base)
    checks = []
    try:
        for candidate in candidates:
            path = os.path.join(root, candidate)
            on_disk = is_file_inside(root, candidate, folders.below(base, folder))
            if not on_disk or candidate != name:
                checks.append(FileCheck(base, candidate, on_disk))
            if on_disk or source.tracked.is_left_out(path):
                return _FoundFile(candidate, checks)
    except GitError as error:
        return _FoundFile(None, checks, str(error))
    return _FoundFile(None, checks)


def _left_behind(name: str, old_scope: str, scope: str) -> bool:
    """Whether an anchor still names a file in the folder's old place."""
    return folders.contains(old_scope, name) and folders.parent(name) != scope


def _with_new_names(
    candidates: list[str], renamed: Callable[[str], str | None] | None
) -> Iterator[str]:
    yield from candidates
    if renamed is not None:  # Asked only now, as Git is slow to tell.
        yield from filter(None, map(renamed, candidates))


def prunable_cues(source: HookSource, hook: Hook, renames: Renames) -> list[StaleCue]:
    """What `prune` would mend. Unlike in the reference, a cue with added fields follows renames."""

    def renamed(cue: Item, name: str) -> str | None:
        repository = source.base_path(hook.folder)
        return renames.present_name(repository, name) if has_added_fields(cue) else None

    return list(stale_cues(source, valid(hook), renamed))


def why_kept(stale: StaleCue) -> str:
    """Why only a person may mend this cue; empty if a command may."""
    if stale.doubt:
        return f"references to missing files are kept, as {stale.doubt}"
    if stale.removal_loses_edits:
        return "an automatic cue without files is kept, as someone edited it; see `memhooks audit`"
    return ""

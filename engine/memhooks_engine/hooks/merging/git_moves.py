"""Asking Git what moved between the sides of a merge: a whole hook, or one of its cues."""

import contextlib
import posixpath
from collections import defaultdict
from dataclasses import replace

from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, decode, encode
from memhooks_engine.core.merging.conflicts import Answers, ConflictingPart
from memhooks_engine.core.merging.documents import DocumentMerge, Versions, whole_file_conflict
from memhooks_engine.core.merging.lines import trivial_merge
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.reading.reader import read_hook

# The last commit, on any branch, that the further options select.
_LAST_COMMIT = "log", "-1", "--all", "--full-history", "--no-follow", "--no-show-signature"


def merge_in_repository(
    top: str,
    name: str,
    versions: Versions,
    incoming: str | None,
    answers: Answers | None = None,
    base_blob: str | None = None,
) -> DocumentMerge:
    """Merge the file `name` of the repository at `top`, with what Git knows of moves.

    `incoming` is the commit that is merged into HEAD, where that is known. `base_blob` is Git's
    name for the base, which is needed if its text has been converted.
    """
    is_hook = posixpath.basename(name) != folders.DISMISSALS
    if is_hook and versions.base and trivial_merge(*versions) is None:
        origin = _unrelated_origin(top, name, base_blob or _blob_of(top, versions.base))
        if origin:
            reason = (
                f"Git took this for {origin} renamed, but its folder did not move here; "
                f"what one side wrote is meant for {origin}"
            )
            return whole_file_conflict(versions, reason, answers)
    merge = merge_file(name, versions, answers)
    if incoming and any(conflict.missing_item for conflict in merge.open):
        with contextlib.suppress(git.NotFetched):
            merge.open = _with_moves_named(top, name, incoming, merge.open)
    return merge


def _blob_of(top: str, text: str) -> str:
    return decode(git.run(top, "hash-object", "--stdin", stdin=encode(text))).strip()


def _unrelated_origin(top: str, name: str, base_blob: str) -> str | None:
    """The hook of another folder that Git has taken for this one, if it has."""
    origin = None
    with contextlib.suppress(git.NotFetched):  # A partial clone may lack the proof of a move.
        origin = _origin(top, name, base_blob)
        if origin and _moved_with_its_folder(top, origin, name):
            return None
    return origin


def _origin(top: str, name: str, base_blob: str) -> str | None:
    """The other hook that the base is a version of, if it never was one of `name`.

    Git takes any two small hooks for a rename, as they share most of their lines, and does not
    tell a merge driver that it did.
    """

    def files_with_base(pathspec: str) -> list[str]:
        listing = "--format=", "--name-only", "--no-renames", "-z"
        return git.records(
            top, *_LAST_COMMIT, "-m", f"--find-object={base_blob}", *listing, "--", pathspec
        )

    if files_with_base(f":(literal){name}"):
        return None
    return next(iter(files_with_base(git.EVERY_HOOK)), None)


def _moved_with_its_folder(top: str, origin: str, name: str) -> bool:
    """Whether the commit that deleted the hook `origin` moved its folder to that of `name`."""
    old_folder = posixpath.dirname(origin)
    deletion = "--diff-filter=D", "--no-renames", "--format=%H"
    commit = decode(git.run(top, *_LAST_COMMIT, *deletion, "--", f":(literal){origin}")).strip()
    if not commit:
        return True  # No side lost that hook, so nothing was renamed.
    fields = git.records(
        top, "diff-tree", "-r", "-M", "-z", "--name-status", "--diff-filter=R", f"{commit}^", commit
    )
    renames = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    for status, old, new in renames:
        if old == origin and status == "R100":  # The same bytes are proof enough.
            return True
        inside = posixpath.relpath(old, old_folder or ".")
        if old != origin and new == posixpath.join(posixpath.dirname(name), inside):
            # One file that went the same way says little while its folder is still there.
            return not old_folder or not git.records(top, "ls-tree", "-z", commit, old_folder)
    return False


def _with_moves_named(
    top: str, name: str, incoming: str, items: list[ConflictingPart]
) -> list[ConflictingPart]:
    """Say of each conflict whose item one side has put into another hook that it was moved."""
    homes = _items_on_one_side(top, incoming)
    named = []
    for item in items:
        places = homes.get(item.missing_item, []) if item.missing_item else []
        here = {commit for commit, hook in places if hook == name}
        elsewhere = [hook for commit, hook in places if hook != name and commit not in here]
        if here and elsewhere:
            reason = (
                f"changed on one side, moved to {elsewhere[0]} on the other; "
                "keeping it here leaves it in both"
            )
            named.append(replace(item, reason=reason))
        elif elsewhere:
            reason = f"reworded or replaced on one side, moved to {elsewhere[0]} on the other"
            named.append(replace(item, reason=reason))
        else:
            named.append(item)
    return named


def _items_on_one_side(top: str, incoming: str) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """By list and text, each commit and hook that has an item which the other commit's lacks."""
    changes = git.blob_changes(top, "diff-tree", "HEAD", incoming, "--", git.EVERY_HOOK)
    wanted = [blob for change in changes for blob in (change.old_blob, change.new_blob) if blob]
    contents = git.blobs(top, wanted, MAX_FILE_BYTES)
    homes = defaultdict(list)
    for change in changes:
        ours = _items_in(decode(contents.get(change.old_blob, b"")))
        theirs = _items_in(decode(contents.get(change.new_blob, b"")))
        for item in ours ^ theirs:
            homes[item].append(("HEAD" if item in ours else incoming, change.name))
    return homes


def _items_in(text: str) -> set[tuple[str, str]]:
    lists = read_hook(folders.ROOT, "", text).lists
    return {(key, item.text) for key, items in lists.items() for item in items}

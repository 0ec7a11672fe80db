"""Warnings about a cue that is being noted, so that less has to be pruned. None stops a write."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator, Sequence

from memhooks_engine.core import git
from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, decode
from memhooks_engine.core.values import Fields, list_or_empty, mapping_or_empty, text_or_empty
from memhooks_engine.core.writing.journal import MAX_ENTRIES, Journal
from memhooks_engine.hooks.edits.commands.notes import collapsed, copies_of, effective_copy
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.signs import is_question
from memhooks_engine.hooks.reading.model import roles_of
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.similarity.vagueness import is_vague
from memhooks_engine.similarity.words import differ_only_in_form

_MOST_COMMITS = 5_000  # that are searched for a removal, so that a note stays quick
_PLAIN_WORD = re.compile("[A-Za-z0-9]+")  # YAML neither folds nor escapes one.


def advice_on(tree: WorkingTree, fields: Fields) -> Iterator[str]:
    """Advice on the cue with these fields. `tree` has the hooks as they were before the note."""
    text = text_or_empty(fields["query"])
    plan = Resolver(tree).plan(tree.location.folder)
    nearest = plan.hooks[-1]
    old = effective_copy(nearest, text)
    had = old or (plan.queries[text].item if text in plan.queries else None)
    if had and not had.roles and (roles := roles_of(fields)):
        yield f"{quoted(text)} was for every role, and is now only for {listed(roles)}"
    if old:
        return  # Nothing is added.

    if text not in plan.queries or len(fields) == 1:  # With fields, a repeat is an override.
        twins = (cue for other, cue in plan.queries.items() if differ_only_in_form(text, other))
        if twin := next(twins, None):
            where = wording.place(twin.hook, twin.item.start)
            yield f"the plan already has {quoted(twin.item.text)} at {where}"
    if removal := _earlier_removal(tree, text):
        yield f"{quoted(text)} was removed {removal}; check that it is wanted again"
    if is_vague(text) and not (fields.get("entities") or fields.get("resources")):
        yield f"{quoted(text)} is too vague to recall anything in particular; name its subject"
    if not is_question(text):
        yield f"{quoted(text)} is not a question; a cue asks, and the answer belongs in memory"
    if deeper := _deeper_hook(tree, nearest.folder, fields):
        option = f"--cwd {shlex.quote(os.path.relpath(folders.absolute(tree.root, deeper)))}"
        yield (
            f"all its resources are in {deeper}, which has its own hook; "
            f"note such a cue with `{option}`, and move this one with `memhooks move`"
        )


def _deeper_hook(tree: WorkingTree, noted_in: str, fields: Fields) -> str | None:
    """The folder of the deepest hook below `noted_in` that holds all resources of the cue."""
    places = []
    for resource in list_or_empty(fields.get("resources")):
        name = text_or_empty(mapping_or_empty(resource).get("name", resource))
        place = _folder_of_resource(tree, noted_in, name)
        if place is None:
            return None
        places.append(place)
    chain = tree.chain(folders.common(places)) if places else []
    if chain and chain[-1].folder != noted_in and folders.contains(noted_in, chain[-1].folder):
        return chain[-1].folder
    return None


def _folder_of_resource(tree: WorkingTree, noted_in: str, name: str) -> str | None:
    """The folder that a resource is or is in, by its path from the root, the hook or `--cwd`.

    The file itself may be still to come.
    """
    starts = tree.base(noted_in), noted_in, tree.location.folder
    paths = [os.path.normpath(os.path.join(folders.absolute(tree.root, s), name)) for s in starts]
    existing = [path for path in paths if os.path.exists(path)]
    for path in existing or paths:
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        if os.path.isdir(folder):
            return folders.relative(tree.root, os.path.realpath(folder))
    return None


def _earlier_removal(tree: WorkingTree, text: str) -> str:
    """Where and when a cue with this text left the chain of the tree's folder, if one did."""
    folder = tree.location.folder
    if any(copies_of(hook, text) for hook in tree.chain(folder)):
        return ""
    base = tree.base(folder)
    chain = [folders.hook_name(each) for each in folders.lineage(folder, base)]
    with contextlib.suppress(git.GitError):  # Without commits, the journal may still know.
        inner = [folders.below(base, name) for name in chain]
        if removal := _removal_in_git(tree.base_path(folder), inner, text):
            return removal
    return _removal_in_journal(tree.root, chain, text)


def _removal_in_git(root: str, names: Sequence[str], text: str) -> str:
    """Search the commits, newest first, for a version of these hooks that has the cue."""
    if not git.in_repository(root):
        return ""
    commits = git.run(root, "rev-list", f"--max-count={_MOST_COMMITS}", "HEAD", "--")
    options = ["--stdin", "--root", "--relative", "--text"]
    if words := _PLAIN_WORD.findall(text):
        options.append(f"-G{max(words, key=len)}")  # only changes to lines with this word
    paths = [f":(literal){name}" for name in names]
    changes = git.blob_changes(root, "diff-tree", *options, "--", *paths, stdin=commits)

    versions: dict[str, str] = {}  # each blob, with what it means if it has the cue
    for change in changes:
        versions.setdefault(change.new_blob, f"from {change.name} before")
        versions.setdefault(change.old_blob, f"from {change.name} in commit {change.commit[:7]}")
    blobs = list(filter(None, versions))
    contents = git.blobs(root, blobs, MAX_FILE_BYTES) if blobs else {}
    found = (blob for blob, content in contents.items() if _has_cue(decode(content), text))
    return next((versions[blob] for blob in found), "")


def _removal_in_journal(root: str, names: Sequence[str], text: str) -> str:
    """Search the undo journal, which also knows cues that were never committed."""
    try:
        entries = [entry for entry in Journal(root).entries() if entry.state == "done"]
    except EngineError:  # There is no state folder.
        return ""
    for actor in ("person", "agent"):
        for entry in [each for each in entries if each.actor == actor][:MAX_ENTRIES]:
            with contextlib.suppress(EngineError):  # A damaged entry tells nothing.
                for file in entry.change(root).files:
                    had_it = file.name in names and _has_cue(file.before, text)
                    if had_it and not _has_cue(file.after, text):
                        return f"from {file.name} by change {entry.id} in `memhooks history`"
    return ""


def _has_cue(hook_text: str | None, text: str) -> bool:
    """Whether a version of a hook has the cue. Only a version with all its words is parsed."""
    if not hook_text or not all(word in hook_text for word in _PLAIN_WORD.findall(text)):
        return False
    return any(collapsed(cue.text) == text for cue in read_hook("", "", hook_text).queries)

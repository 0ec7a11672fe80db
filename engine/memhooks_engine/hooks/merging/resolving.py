"""Finishing the merges that Git has left open, from its index. Nothing is staged."""

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, TOO_LARGE, decode, read_text
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge, require_merged
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.conflicts import Answers, OpenItem
from memhooks_engine.core.merging.documents import Merge, Versions, merge_file
from memhooks_engine.core.merging.lines import MarkerStyle, settled, style_in
from memhooks_engine.hooks.merging.prose import merge_lines
from memhooks_engine.hooks.reading.sources import HookSource

MERGED_NAMES = folders.HOOK, folders.DISMISSALS


class Resolution(NamedTuple):
    file: FileChange
    open: list[OpenItem]
    obstacle: str = ""  # why the file is a person's to finish

    @property
    def left(self) -> list[str]:
        return [self.obstacle] if self.obstacle else list(map(str, self.open))


def resolutions(root: str, path: str, answers: Answers | None = None) -> Iterator[Resolution]:
    """One for each file at or below `path` that is unmerged, or that has markers."""
    for name, stages in sorted(_conflicted(root, path).items()):
        text = None
        try:
            text = read_text(folders.absolute(root, name))
            after, items = _resolved(root, name, text, stages, answers)
        except EngineError as error:
            yield Resolution(FileChange(name, text, text), [], str(error))
        else:
            if stages or items or after != text:
                yield Resolution(FileChange(name, text, after), items)


def change_for(root: str, resolved: list[Resolution]) -> Change:
    builder = ChangeBuilder(root)
    builder.add(*(each.file for each in resolved))
    return builder.build(f"Resolve the merge of {counted(len(builder.files()), 'file')}")


def resolution_of(source: HookSource, folder: str, answers: Answers | None = None) -> Resolution:
    found = next(resolutions(source.root, source.path(folder), answers), None)
    if found is None or found.obstacle:
        raise EditError(found.obstacle if found else "that conflict is no longer there")
    return found


def resolve_hook(source: HookSource, folder: str, answers: Answers) -> Change:
    found = resolution_of(source, folder, answers)
    notes = (*(f"Still open: {item}" for item in found.open), "Stage it with `git add` afterwards")
    return change_for(source.root, [found])._replace(notes=notes)


def side_names(folder: str) -> tuple[str, str]:
    """What ours and theirs are just now. In a rebase, one's own work is theirs."""
    repository = roots.git_root(folder)
    present = set(os.listdir(git.git_folder(repository))) if repository else set()
    if present & {"rebase-merge", "rebase-apply"} and "MERGE_HEAD" not in present:
        return "the branch you rebase onto", "your commit"
    incoming = {
        "MERGE_HEAD": "the branch being merged",
        "CHERRY_PICK_HEAD": "the picked commit",
        "REVERT_HEAD": "the revert",
    }
    known = (words for name, words in incoming.items() if name in present)
    return "this branch", next(known, "the incoming change")


def _conflicted(root: str, path: str) -> dict[str, dict[int, str]]:
    """By root-relative name, the blob of each stage in the index."""
    is_folder = os.path.isdir(path)
    folder = path if is_folder else os.path.dirname(path)
    found: dict[str, dict[int, str]] = {} if is_folder else {os.path.basename(path): {}}
    if is_folder or git.in_repository(folder):
        specs = [f":(glob){'**/' * is_folder}{name}" for name in found or MERGED_NAMES]
        search = "grep", "-lz", "--no-full-name", "-E", "^(<<<|>>>)", "--", *specs
        marked = decode(git.run(folder, *search, highest_status=1)).split("\0")[:-1]
        found |= {name: {} for name in marked}
        for record in git.records(folder, "ls-files", "--unmerged", "-z", "--", *specs):
            details, name = record.split("\t", 1)
            _, blob, stage = details.split()
            found.setdefault(name, {})[int(stage)] = blob
    above = folders.relative(root, folder) or folders.ROOT
    return {folders.child(above, name): stages for name, stages in found.items()}


def _resolved(
    root: str, name: str, text: str | None, stages: dict[int, str], answers: Answers | None
) -> tuple[str | None, list[OpenItem]]:
    has_both = 2 in stages and 3 in stages
    if text is None or not _has_markers(text):
        if text is not None and stages and not has_both:
            what = "deleted or moved on one side, changed on the other"
            raise EditError(f"{what}; keep it with `git add`, or drop it with `git rm`")
        return text, []  # Someone has settled it.
    style = style_in(text) or MarkerStyle()
    as_marked = partial(settled, text, style.size)
    if not has_both:  # The markers were committed, so what each side changed is not known.
        merge = Merge(as_marked, answers)
        return (text if merge.open else merge.text), merge.open
    versions = _staged(root, folders.parent(name), stages, newline_of(text))
    sides = _sides_of(Merge(as_marked))
    untouched = Merge(partial(merge_lines, *versions, where="")), merge_file(name, versions)
    if sides not in map(_sides_of, untouched):  # Its own two sides hold someone's work on it.
        versions = Versions(versions.base, *sides)
    merge = merge_file(name, versions, answers)
    return merge.marked(style), merge.open


def _sides_of(merge: Merge) -> tuple[str, str]:
    return merge.taking("ours"), merge.taking("theirs")


def _has_markers(text: str) -> bool:
    try:
        require_merged(text)
    except UnresolvedMerge:
        return True
    return False


def _staged(root: str, folder: str, stages: dict[int, str], newline: str) -> Versions:
    """With the line ends of the working file, which Git may have converted."""
    contents = git.blobs(folders.absolute(root, folder), list(stages.values()), MAX_FILE_BYTES)
    if not contents.keys() >= set(stages.values()):
        raise EditError(TOO_LARGE)
    texts = [decode(contents[stages[n]]) if n in stages else "" for n in (1, 2, 3)]
    if newline == "\r\n" and not any("\r\n" in text for text in texts):
        texts = [text.replace("\n", newline) for text in texts]
    return Versions(*texts)

"""Finishing the merges that Git has left open.

Git's index holds three versions of a conflicted file: the base, ours and theirs. They are merged
again here, by cue, and the result replaces the file with Git's markers. Nothing is staged.
"""

import posixpath
from collections.abc import Iterator
from functools import partial
from pathlib import Path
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
from memhooks_engine.core.merging.conflicts import Answers, ConflictingPart
from memhooks_engine.core.merging.documents import DocumentMerge, Versions
from memhooks_engine.core.merging.lines import merge_lines, style_in, without_markers
from memhooks_engine.hooks.merging.git_moves import merge_in_repository
from memhooks_engine.hooks.reading.sources import HookSource

MERGED_NAMES = folders.HOOK, folders.DISMISSALS
_STAGE_NAMES = {"1": "base", "2": "ours", "3": "theirs"}


class Stages(NamedTuple):
    """The blobs that Git's index holds of an unmerged file. None is a version without the file."""

    base: str | None = None
    ours: str | None = None
    theirs: str | None = None


class Resolution(NamedTuple):
    """What merging one conflicted file again comes to."""

    file: FileChange
    open: list[ConflictingPart]  # the conflicts that are still marked in it
    obstacle: str = ""  # why it cannot be merged here at all

    @property
    def left(self) -> list[str]:
        """What a person still has to settle."""
        return [self.obstacle] if self.obstacle else list(map(str, self.open))


class Sides(NamedTuple):
    """Whose the two sides of the merge in progress are, in words, and the commit that comes in."""

    ours: str
    theirs: str
    incoming: str | None = None


def resolutions(root: str, path: str, answers: Answers | None = None) -> Iterator[Resolution]:
    """Merge each file at or below `path` that is unmerged in the index, or that has markers."""
    for name, stages in sorted(_conflicted_files(root, Path(path)).items()):
        text = None
        try:
            text = read_text(folders.absolute(root, name))
            resolution = _resolve_file(root, name, text, stages, answers)
        except EngineError as error:
            resolution = Resolution(FileChange(name, text, text), [], str(error))
        if any(stages) or resolution.left or resolution.file.after != text:
            yield resolution


def change_for(root: str, resolved: list[Resolution]) -> Change:
    """Prepare the change that writes merged files."""
    builder = ChangeBuilder(root)
    builder.add(*(each.file for each in resolved))
    return builder.build(f"Resolve the merge of {counted(len(builder.files()), 'file')}")


def resolution_of(source: HookSource, folder: str, answers: Answers | None = None) -> Resolution:
    """Merge the hook of one folder. Raises EditError if that cannot be done."""
    found = next(resolutions(source.root, source.path(folder), answers), None)
    if found is None or found.obstacle:
        raise EditError(found.obstacle if found else "that conflict is no longer there")
    return found


def resolve_hook(source: HookSource, folder: str, answers: Answers) -> Change:
    """Prepare to write the merged hook of one folder, with a person's answers."""
    found = resolution_of(source, folder, answers)
    notes = (*(f"Still open: {item}" for item in found.open), "Stage it with `git add` afterwards")
    return change_for(source.root, [found])._replace(notes=notes)


def unmerged_hooks(root: str) -> list[str]:
    """The hook files that Git still lists as unmerged, whether or not they have markers.

    One that a side deleted is left out: adding it would decide that conflict.
    """
    if not git.in_repository(root):
        return []
    unmerged = _unmerged_in_index(root, [f":(glob)**/{folders.HOOK}"])
    return sorted(name for name, stages in unmerged.items() if stages.ours and stages.theirs)


def sides_of_merge(path: str) -> Sides:
    """Name the branches or commits of the merge, rebase, pick or revert that has stopped."""
    top = roots.git_root(path)
    if not top or not git.is_repository(top):
        return Sides("the upper version", "the lower version")

    def ask(*arguments: str) -> str:
        return decode(git.run(top, *arguments, highest_status=1)).strip()

    def commit_of(reference: str) -> str:
        return ask("rev-parse", "--quiet", "--verify", f"{reference}^{{commit}}")

    def described(commit: str) -> str:
        return ask("log", "-1", "--no-show-signature", "--format=“%s”", commit, "--")

    def branch_at(commit: str) -> str:
        options = f"--points-at={commit}", "--format=%(refname:short)", "--count=1"
        return ask("for-each-ref", *options, "refs/heads", "refs/remotes") or described(commit)

    current = ask("symbolic-ref", "--quiet", "--short", "HEAD") or "HEAD"
    if commit := commit_of("MERGE_HEAD"):
        return Sides(f"{current}, this branch", f"{branch_at(commit)}, being merged", commit)
    for state in (Path(git.git_folder(top), name) for name in ("rebase-merge", "rebase-apply")):
        if (state / "onto").is_file() and (commit := commit_of("REBASE_HEAD")):
            onto = branch_at(git.settings_text(str(state / "onto")).strip())
            own = git.settings_text(str(state / "head-name")).strip().removeprefix("refs/heads/")
            yours = f"your commit {described(commit)} of {own}"
            return Sides(f"{onto}, which you rebase onto", yours, commit)
    if commit := commit_of("CHERRY_PICK_HEAD"):
        return Sides(f"{current}, this branch", f"the picked commit {described(commit)}", commit)
    if commit := commit_of("REVERT_HEAD"):
        undone = f"the revert of {described(commit)}"
        return Sides(f"{current}, this branch", undone, commit_of(f"{commit}^") or None)
    return Sides(f"{current}, this branch", "the incoming change")


def _conflicted_files(root: str, path: Path) -> dict[str, Stages]:
    """The files at or below `path` that may be in conflict, by their names from the root."""
    if path.is_dir():
        folder = str(path)
        found = _conflicted_in_git(folder, [f":(glob)**/{name}" for name in MERGED_NAMES])
    else:
        folder = str(path.parent)
        found = {path.name: Stages()}  # It may have markers that Git knows nothing of.
        if git.in_repository(folder):
            found |= _conflicted_in_git(folder, [f":(literal){path.name}"])
    above = folders.relative(root, folder) or folders.ROOT
    return {folders.child(above, name): stages for name, stages in found.items()}


def _conflicted_in_git(folder: str, pathspecs: list[str]) -> dict[str, Stages]:
    """The tracked files that are unmerged, or that have a line like a marker."""
    search = "grep", "-lz", "--no-full-name", "-E", "^(<<<|>>>)", "--", *pathspecs
    marked = decode(git.run(folder, *search, highest_status=1)).split("\0")[:-1]
    return dict.fromkeys(marked, Stages()) | _unmerged_in_index(folder, pathspecs)


def _unmerged_in_index(folder: str, pathspecs: list[str]) -> dict[str, Stages]:
    found: dict[str, Stages] = {}
    for record in git.records(folder, "ls-files", "--unmerged", "-z", "--", *pathspecs):
        details, name = record.split("\t", 1)
        _mode, blob, stage = details.split()
        found[name] = found.get(name, Stages())._replace(**{_STAGE_NAMES[stage]: blob})
    return found


def _resolve_file(
    root: str, name: str, text: str | None, stages: Stages, answers: Answers | None
) -> Resolution:
    unchanged = FileChange(name, text, text)
    both_have_it = stages.ours and stages.theirs
    if text is None:
        return Resolution(unchanged, [])
    if not _has_markers(text):
        if any(stages) and not both_have_it:
            what = "deleted or moved on one side, changed on the other"
            raise EditError(f"{what}; keep it with `git add`, or drop it with `git rm`")
        return Resolution(unchanged, [])  # Someone has settled it.
    style = style_in(text)
    read_markers = partial(without_markers, text, style.size)
    if not both_have_it:
        # The markers were committed, so the index has no versions. Each place is asked about.
        merge = DocumentMerge(read_markers, answers)
        return Resolution(unchanged._replace(after=text if merge.open else merge.text), merge.open)
    path = folders.absolute(root, name)
    merge = _merge_from_index(path, stages, DocumentMerge(read_markers), answers)
    return Resolution(unchanged._replace(after=merge.marked(style)), merge.open)


def _merge_from_index(
    path: str, stages: Stages, on_disk: DocumentMerge, answers: Answers | None
) -> DocumentMerge:
    """Merge the index's versions, with any edits that the marked file `on_disk` has had since."""
    top = git.top_level(str(Path(path).parent))
    name = folders.relative(top, path) or posixpath.basename(path)
    incoming = sides_of_merge(top).incoming

    def merge(versions: Versions, answers: Answers | None = None) -> DocumentMerge:
        return merge_in_repository(top, name, versions, incoming, answers, stages.base)

    versions = _staged_versions(top, stages, newline_of(on_disk.text))
    as_git_left_it = _both_sides(DocumentMerge(partial(merge_lines, *versions)))
    as_the_driver_left_it = _both_sides(merge(versions))
    if _both_sides(on_disk) not in (as_git_left_it, as_the_driver_left_it):
        # Someone has worked on the file. Its own two sides hold that work, so they are merged.
        versions = Versions(versions.base, *_both_sides(on_disk))
    return merge(versions, answers)


def _both_sides(merge: DocumentMerge) -> tuple[str, str]:
    return merge.taking("ours"), merge.taking("theirs")


def _has_markers(text: str) -> bool:
    try:
        require_merged(text)
    except UnresolvedMerge:
        return True
    return False


def _staged_versions(top: str, stages: Stages, newline: str) -> Versions:
    """Read the index's versions, with the line ends that Git gave the working file."""
    blobs = [blob for blob in stages if blob]
    contents = git.blobs(top, blobs, MAX_FILE_BYTES)
    if not contents.keys() >= set(blobs):
        raise EditError(TOO_LARGE)
    texts = [decode(contents[blob]) if blob else "" for blob in stages]
    if newline == "\r\n" and not any("\r\n" in text for text in texts):
        texts = [text.replace("\n", newline) for text in texts]
    return Versions(*texts)

"""The commands that merge hooks cue by cue: `resolve` for people, and `merge-driver` for Git."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from memhooks_engine.cli.options import add_dry_run, add_path
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff
from memhooks_engine.core import git
from memhooks_engine.core.display import listed
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.reading import decode, encode, read_text
from memhooks_engine.core.merging.documents import DocumentMerge, Versions
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.merging.git_moves import merge_in_repository
from memhooks_engine.hooks.merging.resolving import (
    MERGED_NAMES,
    Resolution,
    change_for,
    resolutions,
)
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.reading.sources import WorkingTree


def resolve_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "a hook, or a folder; by default the whole repository")
    parser.set_defaults(path=None)
    add_dry_run(parser)


def resolve(arguments: Namespace) -> int:
    """Merge the hooks that Git left in conflict. Exits with 1 if a conflict remains."""
    path = arguments.path
    found = list[Resolution]()
    if path and os.path.isfile(path) and os.path.basename(path) not in MERGED_NAMES:
        raise UsageError(f"{path} is neither a hook nor a folder")

    def prepare(tree: WorkingTree) -> Change:
        found[:] = resolutions(tree.root, tree.location.target if path else tree.root)
        return change_for(tree.root, found)

    change, warnings = apply(path or ".", prepare, arguments.dry_run, "person")
    complain(*(f"warning: {text}" for text in warnings))
    if arguments.dry_run:
        say_diff(change.diff())
    merged = "would be merged" if arguments.dry_run else "merged"
    for each in found:
        is_unchanged = each.file.before == each.file.after
        done = "left as it is: it has no conflict markers" if is_unchanged else merged
        say(*(f"{each.file.name}: {what}" for what in each.left or [done]))
    if not found:
        say("No hook is in conflict.")
    elif any(each.open for each in found):
        say(*_how_to_settle([each.file.name for each in found if each.open]))
    elif not any(each.left for each in found):
        say("Nothing is staged; `git add` what is merged.")
    return int(any(each.left for each in found))


def _how_to_settle(names: list[str]) -> list[str]:
    return [
        f"Both sides' versions are marked in {listed(names)}, and you have to choose. Either",
        "  edit the file: keep the lines that you want, and delete Git's marker lines;",
        "  or run `memhooks-tui`, select the hook's folder and choose Fix.",
        "Then `git add` the file, and go on with the merge or rebase.",
    ]


def driver_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="the common ancestor (Git's %%O)")
    parser.add_argument("ours", metavar="OURS", help="our version, which is replaced (%%A)")
    parser.add_argument("theirs", metavar="THEIRS", help="their version (%%B)")
    parser.add_argument(
        "size",
        metavar="SIZE",
        type=int,
        nargs="?",
        default=7,
        help="the length of conflict markers (%%L)",
    )
    parser.add_argument(
        "name", metavar="NAME", nargs="?", default=folders.HOOK, help="the file's path (%%P)"
    )


def driver(arguments: Namespace) -> int:
    """Merge three temporary files of Git's into the second. Exits with 1 on a conflict."""
    versions = Versions(*map(_read, (arguments.base, arguments.ours, arguments.theirs)))
    incoming = _incoming_commit()
    merge = _merge(arguments.name, versions, incoming)
    style = MarkerStyle(arguments.size, bool(merge.open) and _shows_base())
    Path(arguments.ours).write_bytes(encode(merge.marked(style)))
    complain(*(f"{arguments.name}: {item}" for item in merge.open))
    if not incoming and any(item.missing_item for item in merge.open):
        complain(f"{arguments.name}: `memhooks resolve` tells whether that was moved elsewhere")
    return int(bool(merge.open))


def _merge(name: str, versions: Versions, incoming: str | None) -> DocumentMerge:
    if git.in_repository(top := str(Path.cwd())):  # Git runs its drivers at the top.
        return merge_in_repository(top, name, versions, incoming)
    return merge_file(name, versions)


def _incoming_commit() -> str | None:
    """`git merge` names it in a variable. Rebase and cherry-pick do not name it at all."""
    commits = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    return commits[0] if len(commits) == 1 and commits[0].isalnum() else None


def _read(path: str) -> str:
    if (text := read_text(path)) is None:
        raise UsageError(f"{path}: no such file")
    return text


def _shows_base() -> bool:
    return "diff3" in decode(git.run(".", "config", "merge.conflictStyle", highest_status=1))

"""`memhooks merge-driver`, which Git runs on three temporary files."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from memhooks_engine.cli.runtime import UsageError, complain
from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode, encode, read_text
from memhooks_engine.core.merging.documents import DocumentMerge, Versions
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.hooks.merging.moves import merge_in_repository
from memhooks_engine.hooks.merging.rules import merge_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="the common ancestor (Git's %%O)")
    parser.add_argument("ours", metavar="OURS", help="our version, which is replaced (%%A)")
    parser.add_argument("theirs", metavar="THEIRS", help="their version (%%B)")
    parser.add_argument(
        "size", metavar="SIZE", type=int, nargs="?", default=7, help="of the markers (%%L)"
    )
    parser.add_argument(
        "name", metavar="NAME", nargs="?", default=folders.HOOK, help="the file's path (%%P)"
    )


def run(arguments: Namespace) -> int:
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

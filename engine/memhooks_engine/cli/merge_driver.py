"""`memhooks merge-driver`, which Git runs on three temporary files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from memhooks_engine.cli.runtime import UsageError, complain
from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode, encode, read_text
from memhooks_engine.core.merging.documents import Versions, merge_file
from memhooks_engine.core.merging.lines import MarkerStyle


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
    merge = merge_file(arguments.name, versions)
    style = MarkerStyle(arguments.size, bool(merge.open) and _shows_base())
    Path(arguments.ours).write_bytes(encode(merge.marked(style)))
    complain(*(f"{arguments.name}: {item}" for item in merge.open))
    return int(bool(merge.open))


def _read(path: str) -> str:
    if (text := read_text(path)) is None:
        raise UsageError(f"{path}: no such file")
    return text


def _shows_base() -> bool:
    return "diff3" in decode(git.run(".", "config", "merge.conflictStyle", highest_status=1))

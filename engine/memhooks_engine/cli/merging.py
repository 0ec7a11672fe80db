"""`memhooks resolve`."""

import os
from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.options import add_dry_run, add_path
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff
from memhooks_engine.core.display import listed
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.edits.committing import apply
from memhooks_engine.hooks.merging.resolving import (
    MERGED_NAMES,
    Resolution,
    change_for,
    resolutions,
)
from memhooks_engine.hooks.reading.sources import WorkingTree


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "a hook, or a folder; by default the whole repository")
    parser.set_defaults(path=None)
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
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
        done = "left as it is: it has no markers" if each.file.before == each.file.after else merged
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

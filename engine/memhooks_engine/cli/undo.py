"""`memhooks undo`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.runtime import (
    add_dry_run,
    add_path,
    complain,
    say,
    say_diff,
)
from memhooks_engine.display import counted
from memhooks_engine.errors import EngineError
from memhooks_engine.storage.roots import locate
from memhooks_engine.storage.writing.undo import Blocked, commit_undo, prepare_undo


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument(
        "--actor", choices=["person", "agent"], help="pass over the other's changes"
    )
    parser.add_argument(
        "--older", action="store_true", help="pass over changes that cannot be undone now"
    )
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    try:
        undo = prepare_undo(locate(arguments.path).root, arguments.actor, arguments.older)
    except Blocked as error:
        raise EngineError(f"{error}; --older passes over it to the changes before") from None
    complain(*(f"passed over: {why}" for why in undo.passed_over))
    if arguments.dry_run:
        say_diff(undo.change.diff())
    else:
        commit_undo(undo)
    verb = "would restore" if arguments.dry_run else "restored"
    say(f"{undo.change.title} ({verb} {counted(len(undo.change.files), 'file')})")
    complain(*(f"warning: {note}" for note in undo.change.notes))
    return 1 if undo.change.notes else 0

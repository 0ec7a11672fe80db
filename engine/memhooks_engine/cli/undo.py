"""`memhooks undo`, and all that `memhooks redo` shares with it."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from memhooks_engine.cli.options import add_dry_run, add_path
from memhooks_engine.cli.runtime import complain, say, say_diff
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.journal import Actor, Journal
from memhooks_engine.core.writing.undo import (
    Blocked,
    Undo,
    commit_undo,
    prepare_undo,
    prepare_undo_of,
)
from memhooks_engine.hooks.edits.reverting import carried_over


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument("--id", help="this change, as `memhooks history` lists it")
    parser.add_argument("--actor", choices=get_args(Actor), help="pass over the others' changes")
    parser.add_argument(
        "--older", action="store_true", help="pass over changes that no longer apply"
    )
    add_dry_run(parser)


def _prepare(arguments: Namespace, redo: bool) -> Undo:
    root = locate(arguments.path).root
    if arguments.id is not None:
        entry = Journal(root).find(arguments.id)
        if (entry.state == "undone") != redo:
            raise EngineError(
                f"the change {entry.id} is {'not undone' if redo else 'undone already'}"
            )
        return prepare_undo_of(root, entry, carried_over)
    try:
        return prepare_undo(root, arguments.actor, arguments.older, carried_over, redo)
    except Blocked as error:
        raise EngineError(f"{error}; --older passes over it to the changes before") from None


def run(arguments: Namespace, redo: bool = False) -> int:
    undo = _prepare(arguments, redo)
    complain(*(f"passed over: {why}" for why in undo.passed_over))
    if arguments.dry_run:
        say_diff(undo.change.diff())
    else:
        commit_undo(undo)
    verb = "would restore" if arguments.dry_run else "restored"
    say(f"{undo.change.title} ({verb} {counted(len(undo.change.files), 'file')})")
    complain(*(f"warning: {note}" for note in undo.change.notes))
    return 1 if undo.change.notes else 0

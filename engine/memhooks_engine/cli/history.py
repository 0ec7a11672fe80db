"""`memhooks history`, `undo` and `redo`: list the recorded changes, and take them back."""

import shlex
from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import NamedTuple, get_args

from memhooks_engine.cli.options import add_dry_run, add_format, add_path
from memhooks_engine.cli.runtime import complain, say, say_diff, say_json
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.journal import Actor, Journal, actor_label
from memhooks_engine.core.writing.undo import (
    Blocked,
    Undo,
    commit_undo,
    prepare_undo,
    prepare_undo_of,
)
from memhooks_engine.hooks.edits.reverting import UNDO_RULES

_ACTOR_HELP = (
    "only changes of one kind. person: made in the app, or by `audit --fix`, `migrate`, `setup` or "
    "`resolve`. agent: by other commands, whoever typed them. event: updates of automatic cues"
)


class _HistoryRow(NamedTuple):
    """One row of the history, with the fields of `--format json`."""

    time: str
    actor: str
    state: str
    title: str
    files: int
    id: str


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    add_format(parser)
    parser.add_argument(
        "--events", action="store_true", help="list the updates of automatic cues too"
    )
    parser.add_argument(
        "--clear",
        action="store_true",
        help="delete this history, with the old texts in it; nothing can then be undone",
    )


def run(arguments: Namespace) -> int:
    root = locate(arguments.path).root
    if arguments.clear:
        return _clear(root)
    rows = []
    for entry in Journal(root).entries():
        if entry.actor == "event" and not arguments.events:
            continue
        title, count = entry.summary()
        moment = datetime.fromtimestamp(entry.nanoseconds // 10**9).astimezone().isoformat()
        rows.append(_HistoryRow(moment, entry.actor, entry.state, title, count, entry.id))
    if arguments.format == "json":
        say_json([row._asdict() for row in rows])
    elif rows:
        say(*map(_line, rows))
    else:
        say("No changes are recorded for this repository.")
    return 0


def _clear(root: str) -> int:
    try:
        count = Journal(root).clear()
    except OSError as error:
        raise EngineError(f"cannot clear the history: {reason(error)}") from None
    say(f"Deleted {counted(count, 'recorded change')} of {root}.")
    return 0


def _line(row: _HistoryRow) -> str:
    state = "" if row.state == "done" else f", {row.state}"
    moment = row.time[:19].replace("T", " ")
    actor = actor_label(row.actor)
    return f"{moment}  {actor:<9}  {row.title} ({counted(row.files, 'file')}{state})  {row.id}"


def add_undo_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument("--id", help="this change, as `memhooks history` lists it")
    parser.add_argument("--actor", choices=get_args(Actor), help=_ACTOR_HELP)
    parser.add_argument(
        "--older", action="store_true", help="skip changes that no longer apply, and take the next"
    )
    add_dry_run(parser)


def undo_command(root: str) -> str:
    """The command that takes back the change that a person has just made under `root`.

    It gives the id, because an agent may write before the person types it.
    """
    words = ["memhooks", "undo"]
    if locate(".").root != root:
        words.append(root)
    for entry in Journal(root).entries():
        if entry.actor == "person":
            return shlex.join([*words, "--id", entry.id])
    return shlex.join(words)


def _prepare(arguments: Namespace, redo: bool) -> Undo:
    root = locate(arguments.path).root
    if arguments.id is not None:
        entry = Journal(root).find(arguments.id)
        if (entry.state == "undone") != redo:
            raise EngineError(
                f"the change {entry.id} is {'not undone' if redo else 'undone already'}"
            )
        return prepare_undo_of(root, entry, UNDO_RULES)
    try:
        return prepare_undo(root, arguments.actor, arguments.older, UNDO_RULES, redo)
    except Blocked as error:
        raise EngineError(f"{error}; --older skips it, and takes the change before") from None


def undo(arguments: Namespace) -> int:
    return _write(_prepare(arguments, redo=False), arguments.dry_run)


def redo(arguments: Namespace) -> int:
    return _write(_prepare(arguments, redo=True), arguments.dry_run)


def _write(undo: Undo, dry_run: bool) -> int:
    complain(*(f"passed over: {why}" for why in undo.passed_over))
    if dry_run:
        say_diff(undo.change.diff())
    else:
        commit_undo(undo)
    verb = "would restore" if dry_run else "restored"
    say(f"{undo.change.title} ({verb} {counted(len(undo.change.files), 'file')})")
    complain(*(f"warning: {note}" for note in undo.change.notes))
    return 1 if undo.change.notes else 0

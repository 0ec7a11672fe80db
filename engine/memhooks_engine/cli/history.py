"""`memhooks history`."""

from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import NamedTuple

from memhooks_engine.cli.options import add_path
from memhooks_engine.cli.runtime import say, say_json
from memhooks_engine.core.display import counted
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.journal import Journal


class _Recorded(NamedTuple):
    time: str
    actor: str
    state: str
    title: str
    files: int
    id: str


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument("--format", choices=["human", "json"], default="human")
    parser.add_argument("--events", action="store_true", help="list what `event` anchored too")


def run(arguments: Namespace) -> int:
    rows = []
    for entry in Journal(locate(arguments.path).root).entries():
        if entry.actor == "event" and not arguments.events:
            continue
        title, count = entry.summary()
        moment = datetime.fromtimestamp(entry.nanoseconds // 10**9).astimezone().isoformat()
        rows.append(_Recorded(moment, entry.actor, entry.state, title, count, entry.id))
    if arguments.format == "json":
        say_json([row._asdict() for row in rows])
    else:
        say(*map(_line, rows) if rows else ["No changes are recorded for this root."])
    return 0


def _line(row: _Recorded) -> str:
    state = "" if row.state == "done" else f", {row.state}"
    moment = row.time[:19].replace("T", " ")
    return f"{moment}  {row.actor:<6}  {row.title} ({counted(row.files, 'file')}{state})  {row.id}"

"""`memhooks edit`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.cue_arguments import (
    add_cue_fields,
    add_cue_location,
    cue_fields,
    write_cues,
)
from memhooks_engine.cli.options import add_dry_run
from memhooks_engine.hooks.edits.commands.notes import edit_cue, note_fields

_CLEARABLE = ["priority", "roles", "entities", "resources", "tags", "backends"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "A field that is given replaces the cue's own. All else stays, comments too."
    add_cue_location(parser)
    parser.add_argument("--text", help="the new wording")
    add_cue_fields(parser)
    parser.add_argument(
        "--clear", action="append", default=[], choices=_CLEARABLE, help="drop a field; repeatable"
    )
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    text = arguments.query if arguments.text is None else arguments.text
    given = note_fields(text, **cue_fields(arguments))
    cleared = ["when" if name == "roles" else name for name in arguments.clear]
    return write_cues(arguments, lambda tree: edit_cue(tree, arguments.query, given, cleared))

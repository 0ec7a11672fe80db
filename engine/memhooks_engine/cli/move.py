"""`memhooks move`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.cue_arguments import add_cue_location, write_cues
from memhooks_engine.cli.options import add_dry_run
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.edits.commands.notes import required_cue
from memhooks_engine.hooks.edits.moves import move_cues
from memhooks_engine.hooks.reading.sources import WorkingTree


def add_arguments(parser: ArgumentParser) -> None:
    add_cue_location(parser)
    parser.add_argument(
        "--to", required=True, metavar="FOLDER", help="its hook is created if need be"
    )
    parser.add_argument("--copy", action="store_true", help="leave the cue where it is, too")
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    def prepare(tree: WorkingTree) -> Change:
        destination = locate(arguments.to)
        if destination.root != tree.root:
            raise EngineError(f"{arguments.to} is outside the root {tree.root}")
        _, cue = required_cue(tree, arguments.query)
        return move_cues(tree, [cue], destination.folder, arguments.copy)

    return write_cues(arguments, prepare)

"""`memhooks remove`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.cli.cue_arguments import add_cue_location
from memhooks_engine.cli.options import add_dry_run
from memhooks_engine.cli.runtime import complain, report, say_json
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.edits.commands.notes import effective_copy
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.sources import WorkingTree


def add_arguments(parser: ArgumentParser) -> None:
    add_cue_location(parser)
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    result = api.remove(arguments.query, cwd=arguments.cwd, dry_run=arguments.dry_run)
    here = locate(arguments.cwd)
    if result.hook != folders.absolute(here.root, folders.hook_name(here.folder)):
        complain(f"note: {arguments.cwd} has no hook of its own; the nearest is {result.hook}")
    if not result.changed:
        complain(f"note: {_why_not(WorkingTree(here), arguments.query)}")
    say_json({"changed": bool(result.changed), "dry_run": arguments.dry_run}, indent=None)
    return report(result)


def _why_not(tree: WorkingTree, query: str) -> str:
    *above, nearest = tree.chain(tree.location.folder)
    places = [wording.place(h, cue.start) for h in above if (cue := effective_copy(h, query))]
    missing = f"{folders.hook_name(nearest.folder)} has no cue {quoted(query)}"
    return f"{missing}; it is at {places[-1]}" if places else missing

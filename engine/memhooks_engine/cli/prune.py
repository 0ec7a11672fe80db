"""`memhooks prune`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.cli.options import add_dry_run, add_path
from memhooks_engine.cli.runtime import report, say_json


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)
    parser.add_argument("--all", action="store_true", help="prune every hook below the root")
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    result = api.prune(arguments.path, whole_root=arguments.all, dry_run=arguments.dry_run)
    summary = {
        "hooks_changed": len(result.changed),
        "resources_removed": result.resources_removed,
        "queries_removed": result.queries_removed,
        "dry_run": arguments.dry_run,
    }
    say_json(summary, indent=None)
    return report(result)

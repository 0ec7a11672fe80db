"""`memhooks init`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.cli.options import add_path
from memhooks_engine.cli.runtime import report, say


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser)


def run(arguments: Namespace) -> int:
    result = api.init(arguments.path)
    say(f"MemHooks enabled: {result.hook}")
    return report(result)

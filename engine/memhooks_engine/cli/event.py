"""`memhooks event`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.cli.json_input import read_event
from memhooks_engine.cli.runtime import (
    complain,
    report,
)
from memhooks_engine.values import mapping_or_empty


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The event is one JSON object on standard input."


def run(arguments: Namespace) -> int:
    result = api.event(mapping_or_empty(read_event()))
    if result.changed:
        complain(f"MemHooks maintained {len(result.changed)} hook file(s).")
    return report(result)

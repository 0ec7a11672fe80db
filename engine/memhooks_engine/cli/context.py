"""`memhooks context`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.agent_events import respond
from memhooks_engine.cli.options import add_agent


def add_arguments(parser: ArgumentParser) -> None:
    add_agent(parser, "the agent that sends the event")
    parser.epilog = "The event is one JSON object on standard input. The exit status is always 0."


def run(arguments: Namespace) -> int:
    return respond("context", arguments.agent)

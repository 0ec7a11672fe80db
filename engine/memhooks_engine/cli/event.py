"""`memhooks event`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.agent_events import anchor_any_tool, respond
from memhooks_engine.cli.options import add_agent


def add_arguments(parser: ArgumentParser) -> None:
    add_agent(parser, "the agent that sends the event: anchor its edits only, and always exit 0")
    parser.epilog = "The event is one JSON object on standard input."


def run(arguments: Namespace) -> int:
    return respond("event", arguments.agent) if arguments.agent else anchor_any_tool()

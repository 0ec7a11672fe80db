"""`memhooks skill`: print the skill that `memhooks setup` installs for an agent."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.agents.skill import skill_text
from memhooks_engine.cli.runtime import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "`memhooks setup AGENT` installs it where that agent looks for skills."


def run(arguments: Namespace) -> int:
    say(*skill_text().splitlines())
    return 0
